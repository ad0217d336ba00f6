"""A drawing's formulas, written out as plain ones. They may call its own functions, and a place is a value.

With `f(x) = x^2` and `P = (a, f(a))`, `2*P` is the two formulas `2*P__x` and `2*P__y`.
"""

import re
from collections.abc import Iterator, Mapping

from renderers.formulas.parser import MAX_LENGTH, FormulaError

FUNCTION = re.compile(r"([^\W\d]\w*)\s*\(([^()]*)\)")
WORD = re.compile(r'"[^"]*"|(?<![\w.])[^\W\d]\w*(?:\.\w+)*(?:\s*\()?')
"""A name, or a function's name with its bracket. Text in quotes matches too, so that no name is found in it."""
OPENING, CLOSING = "({[", ")}]"


def unnested(text: str) -> str:
    """With all that is inside brackets or quotes blanked, so that a pattern finds only what stands outside them."""
    found, depth, is_quoted = [], 0, False
    for character in text:
        is_quoted ^= character == '"'
        depth -= character in CLOSING and not is_quoted
        found.append(character if not (depth or is_quoted) or (character == '"' and not depth) else "\0")
        depth += character in OPENING and not is_quoted
    return "".join(found)


def split(text: str, pattern: str = ",") -> list[str]:
    cuts = [found.span() for found in re.finditer(pattern, unnested(text))]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), len(text)]
    return [text[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def _brackets(text: str) -> Iterator[tuple[int, int]]:
    """Where each outermost pair of brackets opens, and where it closes."""
    return ((found.start(), found.end() - 1) for found in re.finditer(r"[({][\0]*[)}]", unnested(text)))


class Geometry:
    def __init__(self, lines: Mapping[str, str], known: set[str]) -> None:
        """`lines` has each formula by its name, or by `f(x)` for a function. `known` are the drawing's other names."""
        heads = {name: FUNCTION.fullmatch(name) for name in lines}
        self._functions = {head[1]: (split(head[2]), lines[name]) for name, head in heads.items() if head}
        self._constants = {"pi": "PI()", "e": "EXP(1)"}
        for name in (*lines, *known):
            self._constants.pop(name.lower(), None)
        self.points: set[str] = set()
        plain = {name: self._inlined(lines[name]) for name, head in heads.items() if not head}
        for _ in plain:
            self.points |= {name for name, text in plain.items() if len(self._apart(text)) == 2}

    def parts(self, formula: str) -> list[str]:
        """One plain formula, or for a place its x and its y. Raises FormulaError."""
        return self._apart(self._inlined(formula))

    def _inlined(self, text: str, depth: int = 0) -> str:
        if depth > 10 or len(text) > MAX_LENGTH:
            raise FormulaError("its functions call each other too deeply. To repeat a step, use a range and PREV.")
        call = next((word for word in WORD.finditer(text) if word[0].rstrip("( ") in self._functions), None)
        if not call:
            return text
        names, body = self._functions[name := call[0].rstrip("( ")]
        start, end = next(_brackets(text[call.end() - 1 :]), (1, 1))
        given = split(text[call.end() : call.end() - 1 + end])
        if start or len(given) != len(names):
            raise FormulaError(f"{name} is a function. Write {name}({','.join(names)}).")
        values = {own: f"({self._inlined(value, depth + 1)})" for own, value in zip(names, given, strict=True)}
        written = WORD.sub(lambda word: _as_given(word[0], values), body)
        rest = self._inlined(text[call.end() + end :], depth)
        return f"{text[: call.start()]}({self._inlined(written, depth + 1)}){rest}"

    def _apart(self, text: str) -> list[str]:
        x, y = (self._named(_side(text, at), "xy"[at]) for at in range(2))
        return [x] if x == y and _side(text, 0) == text else [x, y]

    def _named(self, text: str, side: str) -> str:
        def name(word: re.Match[str]) -> str:
            stem, _, part = word[0].partition(".")
            if stem in self.points and part.lower() in ("", "x", "y"):
                return f"{stem}__{part.lower() or side}"
            return self._constants.get(word[0].lower(), word[0])

        # In a drawing, -x^2 is negative, as it is in maths and unlike in Excel.
        return re.sub(r'"[^"]*"|\^', lambda sign: "**" if sign[0] == "^" else sign[0], WORD.sub(name, text))


def _as_given(word: str, values: Mapping[str, str]) -> str:
    """A function's argument may be a place, of which its formula takes `.x` or `.y`."""
    stem, _, part = word.partition(".")
    if stem not in values or not part:
        return values.get(word, word)
    inner = values[stem][1:-1]
    return f"{inner}.{part}" if inner.isidentifier() else _side(values[stem], part.lower() == "y")


def _side(text: str, at: int) -> str:
    """With the first or the second of each pair `(x, y)` in its place."""
    for start, end in reversed(list(_brackets(text))):
        items = split(text[start + 1 : end])
        is_pair = text[start] == "(" and len(items) == 2 and not re.search(r"\w\s*$", text[:start])
        text = text[: start + 1] + _side(items[at] if is_pair else text[start + 1 : end], at) + text[end:]
    return text
