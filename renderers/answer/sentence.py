"""The sentence beside a widget: fills its `{…}`, and refuses a figure that came from nowhere."""

import re
from bisect import bisect_left
from typing import Any

from renderers.forms import inputs
from renderers.forms.base import Built
from renderers.formulas.parser import Node
from renderers.formulas.program import Program
from renderers.quantities import formatting, numbers_in_text
from renderers.widget import Context, Json, SpecError

PLACEHOLDER = re.compile(r"\{((?:[^{}]|\{[^{}]*\})+)\}")
IDIOMS = re.compile(r"(?<!\d)(?:24/7|[23]D|[345]G)(?![\dA-Za-z])")
MAX_PLACEHOLDERS = 40
KEEP_UNIT = {"SUM", "AVERAGE", "MIN", "MAX", "MEDIAN", "ABS", "INDEX", "LARGE", "SMALL", "PERCENTILE", "QUARTILE"}
KEEP_UNIT |= {"ROUND", "ROUNDUP", "ROUNDDOWN", "INT", "TRUNC", "CEILING", "FLOOR", "MROUND", "STDEV", "STDEV.S"}
PICK_FROM_LAST = {"SUMIF", "AVERAGEIF", "LOOKUP", "XLOOKUP", "IF", "IFERROR"}


def complete(spec: Json, built: Built, context: Context) -> str:
    """The spec's sentence with each placeholder replaced by its value."""
    assert built.program
    program, say = built.program, spec.get("say", "")
    words = PLACEHOLDER.split(say)[::2]
    written = PLACEHOLDER.findall(say)
    if len(written) > MAX_PLACEHOLDERS:
        raise SpecError(f"say: it may have at most {MAX_PLACEHOLDERS} placeholders.")
    if context.question is not None:
        _require_known(" \n ".join(words), spec, built, context)
    if not written:
        return str(say)

    first = len(program.trees)
    places = [program.add(f"say: {{{formula[:60]}}}", _bracket(formula, program)) for formula in written]
    pieces = [words[0]]
    for place, value, after in zip(places, program.verify(start=first), words[1:], strict=True):
        pieces += [_show(value, program.trees[place], program, pieces[-1], after, context.language or "en"), after]
    return "".join(pieces)


def _require_known(text: str, spec: Json, built: Built, context: Context) -> None:
    """A figure may be rounded. Number words and "1" are left alone: they are mostly figures of speech."""
    loose = [
        figure
        for figure in numbers_in_text.read(IDIOMS.sub(" ", text))
        if not figure.spelled and figure.kind != "name" and figure.value != 1
    ]
    counts = [len(value) for value in spec.values() if isinstance(value, list)]
    for place in (
        [{**spec, "say": None, "rows": None}, built.values, counts, context.question],
        spec.get("rows"),
        context.said,
    ):
        if loose:
            known = sorted(numbers_in_text.within(place))
            loose = [figure for figure in loose if not _is_among(figure, known)]
    if loose:
        named = ", ".join(dict.fromkeys(figure.text for figure in loose[:5]))
        raise SpecError(
            f"say: the figure {named} is neither computed nor found in the spec or the thread. "
            "Write a formula in {…} in its place, or leave it out."
        )


def _is_among(figure: numbers_in_text.Figure, known: list[float]) -> bool:
    slack = min(figure.resolution / 2, abs(figure.value) * 0.05) + 1e-9
    index = bisect_left(known, abs(figure.value) - slack)
    return index < len(known) and known[index] <= abs(figure.value) + slack


def _bracket(formula: str, program: Program) -> str:
    """Puts brackets round a column's name that has spaces in it, where they were left off."""
    spaced = [name for name in [*program.units, *program.aliases] if not name.isidentifier() and name[:1].isalpha()]
    names = "|".join(map(re.escape, sorted(spaced, key=len, reverse=True)))
    pattern = rf'"[^"]*"|\[[^\]]*\]|(?<!\w)({names})(?!\w)'
    return re.sub(pattern, lambda match: f"[{match[1]}]" if match[1] else match[0], formula) if names else formula


def _show(value: Any, tree: Node, program: Program, before: str, after: str, language: str) -> str:
    """Leaves the unit off where the sentence already has it, as in `${total}` or `{people}명`."""
    name = program.resolve(tree.text) if tree.kind == "name" else ""
    unit, digits = _unit(tree, program), program.digits.get(name)
    entry = next((entry for entry in program.inputs if entry["name"] == name), None)
    if entry and entry["kind"] != "slider":
        return inputs.shown(entry, language)
    if entry:
        digits = inputs.digits(entry)
    kind, following = numbers_in_text.unit_of(after)
    if formatting.currency_of(unit):
        repeated = (
            kind == "money" or before.rstrip().endswith(tuple(numbers_in_text.SIGNS)) or after.lstrip().startswith(unit)
        )
        unit = unit[:3] if after.startswith("/") else unit
    else:
        repeated = bool(
            re.match(rf" ?{re.escape(unit)}(?![a-z])", after)
            or (following and following == numbers_in_text.unit_of(unit)[1])
        )
    if isinstance(value, int) and not unit and name and formatting.are_years(name, [value]):
        return str(value)
    return formatting.show(value, unit, language, digits, bare=repeated)


def _unit(node: Node, program: Program) -> str:
    """The unit of a formula's result, where that is plain."""
    if node.kind == "name":
        return program.units.get(program.resolve(node.text), "")
    if node.kind in ("group", "signed") or (node.kind == "call" and node.text in KEEP_UNIT):
        return _unit(node.children[0], program)
    if node.kind == "call" and node.text in PICK_FROM_LAST:
        return _unit(node.children[0 if node.text.endswith("IF") and len(node.children) == 2 else -1], program)
    if node.kind != "operator" or node.text not in ("+", "-", "*", "/"):
        return ""
    left, right = (_unit(child, program) for child in node.children)
    if node.text in "+-":
        return left or right if not (left and right) or left == right else ""
    money = [unit for unit in (left, right) if formatting.currency_of(unit) == unit]
    if len(money) == 1 and (node.text == "*" or (money[0] == left and not formatting.currency_of(right))):
        return money[0]
    return ""
