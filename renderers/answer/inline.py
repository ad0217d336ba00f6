"""What a special sign in prose starts: an escape, code, maths or a figure."""

import re

from renderers import maths
from renderers.answer.parts import Figure, Mark, Segment
from renderers.formulas.parser import MAX_LENGTH

Found = tuple[list[Segment], int]
LONGEST = 4000
"""How far the end of maths or of inline code is looked for."""

ADDRESS = re.compile(r"""\]\([^)]*$|^\s*\[[^\]]*\]:\s*\S*$|(?://|www\.|mailto:)[^\s)>]*$|<\w+\s[^<>]*=[^<>]*$""")
TICKS = re.compile("`+")
FIGURE_SIGNS = re.compile(r'"[^"\n]*"|[{}"\n]')
FIGURE_IN_MATHS = re.compile(r"(?<![_^}\\A-Za-z\]])\{=(?!\s*\})")
"""After `_`, `^` or a command, as in `\\overset{?}{=}`, the braces are LaTeX's own."""
CLOSERS = {"\\(": "\\)", "\\[": "\\]", "$$": "$$"}


def read(text: str, at: int, line: str, *, final: bool, figures: bool) -> Found | None:
    """The segments that start there, and where they end. None while the text so far leaves that open."""
    pair = text[at : at + 2]
    if len(pair) < 2 and not final:
        return None
    if pair[0] == "`":
        return _code(text, at, final)
    if pair[0] == "{":
        return _figure(text, at, final) if pair == "{=" and figures and not ADDRESS.search(line) else (["{"], at + 1)
    if pair in CLOSERS:
        return _maths(text, at, line, final, figures)
    if pair[0] == "\\":
        return ([pair], at + 2) if len(pair) == 2 and pair[1] != "\n" else (["\\"], at + 1)
    return _dollar(text, at, line, final, figures)


def _window(text: str, start: int, stop: str, final: bool) -> tuple[str, bool]:
    """The text up to `stop`, and whether no more can come."""
    window, stopped, _ = text[start : start + LONGEST].partition(stop)
    return window, final or bool(stopped) or len(window) == LONGEST


def _code(text: str, at: int, final: bool) -> Found | None:
    window, is_whole = _window(text, at, "\n", final)
    opening, *runs = TICKS.finditer(window)
    for run in runs:
        if run[0] == opening[0] and (is_whole or run.end() < len(window)):
            return [window[: run.end()]], at + run.end()
    return ([opening[0]], at + opening.end()) if is_whole else None


def _figure(text: str, at: int, final: bool) -> Found | None:
    window, depth = text[at + 2 : at + 2 + MAX_LENGTH], 1
    is_whole = final or "\n" in window or len(window) == MAX_LENGTH
    for sign in FIGURE_SIGNS.finditer(window):
        if sign[0] == '"' and not is_whole:
            return None
        depth += (sign[0] == "{") - (sign[0] == "}")
        if sign[0] == "\n":
            break
        if not depth:
            formula = window[: sign.start()].strip()
            return [Figure(formula) if formula else text[at : at + 2 + sign.end()]], at + 2 + sign.end()
    if not is_whole:
        return None
    formula = window.partition("\n")[0]
    return [Figure(formula, reasons=["it has no closing brace."])], at + 2 + len(formula)


def _maths(text: str, at: int, line: str, final: bool, figures: bool) -> Found | None:
    opener = text[at : at + 2]
    stands_alone = opener != "\\(" and not line.strip()
    window, is_whole = _window(text, at + 2, "\n" if opener == "$$" and not stands_alone else "\n\n", final)
    tex, closer, _ = window.partition(CLOSERS[opener])
    is_price = opener == "$$" and (
        line.endswith("$") or tex.startswith("$") or (not stands_alone and maths.is_wordy(tex))
    )
    if not closer and not is_whole and not is_price:
        return None
    if not closer or is_price or not tex.strip() or "```" in tex:
        return [Mark(opener, "\\$\\$") if opener == "$$" else opener], at + 2
    body = tex.strip()
    before, after = tex[: tex.index(body)], tex[tex.index(body) + len(body) :]
    marks = (f"$$\n{line}", f"\n{line}$$\n{line}") if stands_alone else ("$$", "$$")
    inner = _with_figures(body) if figures else [body]
    return [Mark(opener + before, marks[0]), *inner, Mark(after + closer, marks[1])], at + 4 + len(tex)


def _dollar(text: str, at: int, line: str, final: bool, figures: bool) -> Found | None:
    """`$…$` is maths where that cannot be money: it hugs its content, which is no sentence, and no digit follows."""
    window, is_whole = _window(text, at + 1, "\n", final)
    tex, closer, rest = window.partition("$")
    sign: Found = (["$"], at + 1)
    if line[-1:].isascii() and (line[-1:].isalnum() or line[-1:] == "$"):
        return sign
    if maths.is_not_maths(tex):
        return sign
    if not (closer and rest) and not is_whole:
        return None
    if not closer or not maths.is_closed(tex, rest):
        return sign
    return [Mark("$", "$$"), *(_with_figures(tex) if figures else [tex]), Mark("$", "$$")], at + 2 + len(tex)


def _with_figures(tex: str) -> list[Segment]:
    segments: list[Segment] = []
    while (start := FIGURE_IN_MATHS.search(tex)) and (found := _figure(tex, start.start(), final=True)):
        [figure], end = found
        if isinstance(figure, Figure):
            figure.in_maths = True
        segments += [tex[: start.start()], figure]
        tex = tex[end:]
    return [*segments, tex]
