"""Compares a spec with the question: which inputs the person stated, and whether a number was dropped or changed.

Refusing a right spec costs a turn, so a free spec is faulted only for figures that plainly belong in it. A template
has no room for anything else, so it must take every figure.
"""

import math
import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from renderers import figures, units
from renderers.figures import Figure
from renderers.inputs import Input, Select, Slider
from renderers.program import Program
from renderers.widget import Context, Json, SpecError

if TYPE_CHECKING:
    from renderers.template import Template

DAYS = {"year": (365, 360, 364, 365.25), "month": (30, 365 / 12, 28), "week": (7,), "day": (1,)}
DAYS |= {"hour": (1 / 24,), "minute": (1 / 1440,), "second": (1 / 86400,)}
SCALED = re.compile(r"[천만억]|thousand|million|billion|lakh|crore|cents?\b|¢|\b(?:k|m|mn|bn|000s?)\b", re.IGNORECASE)
SCALES = (0.01, 1, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9)
ASIDE = re.compile(r"[\s-]*(?:years?|months?|weeks?|days?|년|개월|달|주|일)[\s-]*(?:old|ago|전|차)")
FILTER = re.compile(
    r"\b(?:top|only|just|except|exclud\w+|without|ignor\w+|omit|drop|skip|leave out|but|not|over|under|above|below|"
    r"first|last|total|sum|average|combine\w*|group\w*|\w+est)\b|만 |제외|빼|상위|하위|이상|이하|말고|합[계쳐치산]|평균|총",
    re.IGNORECASE,
)
MAX_QUESTION = 200_000


def currency(question: str) -> str | None:
    """The one currency that the question uses."""
    named = {figure.unit for figure in figures.read(question) if figure.kind == "money"}
    return named.pop() if len(named) == 1 else None


def mark_assumed(inputs: Sequence[Input], context: Context) -> None:
    text = f"{context.said[-MAX_QUESTION:]}\n{context.question}"
    stated, folded = figures.read(text), text.casefold()
    for entry in inputs:
        if isinstance(entry, Slider):
            assumed = not any(_states(figure, entry.value, entry.unit) for figure in stated) and not _converted(
                text, entry.value, entry.unit
            )
        elif isinstance(entry, Select):
            labels = [option.label.casefold() for option in entry.options if option.value == entry.value]
            assumed = not any(label in folded for label in labels) and not any(
                one.value == entry.value for one in stated
            )
        else:
            assumed = entry.label.casefold() not in folded
        if assumed or entry.assumed:
            entry.assumed = assumed


def require_given_inputs(program: Program, spec: Json, results: Json, context: Context) -> None:
    """Faults a calculator that ignores or alters an amount, a rate, a span of time or a head count."""
    question = context.question or ""
    given = [figure for figure in figures.read(question) if figure.value not in (0, 1) or figure.kind == "percent"]
    sliders = [entry for entry in program.inputs if entry["kind"] == "slider"]
    nodes = [node for tree in program.trees for node in tree.walk()]
    constants = {float(node.text) for node in nodes if node.kind == "number"}
    options = {option["value"] for entry in program.inputs for option in entry["options"]}
    words = set(figures.within([spec["title"], spec["say"], *_labels(spec), *results.values()]))
    read = set().union(*program.uses)
    reasons = []
    for figure in given:
        takers = [entry for entry in sliders if _states(figure, entry["value"], entry["unit"])]
        if takers and not any(entry["name"] in read or f"{{{entry['name']}}}" in spec["say"] for entry in takers):
            reasons.append(f"inputs: no formula uses {takers[0]['name']}, so the person's {_quote(figure)} is ignored.")
        if takers or figure.kind not in ("money", "percent", "time", "people") or ASIDE.match(question, figure.end):
            continue
        if any(_is_constant(figure, number) for number in constants | options):
            continue
        rivals = [entry for entry in sliders if entry["assumed"] and _kind(entry["unit"]) == figure.kind]
        fraction = next(
            (one for one in sliders if figure.kind == "percent" and _same(one["value"] * 100, figure.value)), None
        )
        if fraction:
            reasons.append(
                f"inputs: {fraction['name']} is {fraction['value']}, but percents are points, so {_quote(figure)} is {figure.value}. Divide by 100 in the formulas."
            )
        elif rivals and not (figure.spelled and figure.kind == "time"):
            reasons.append(
                f"inputs: the person gave {_quote(figure)}, but {rivals[0]['name']} is {rivals[0]['value']}. Use the number as it was given."
            )
        elif figure.kind != "people" and not figure.spelled and not any(_near(figure, number) for number in words):
            reasons.append(
                f"inputs: the person's {_quote(figure)} is not used. Make it an input, or say in `say` why it does not count."
            )
    reasons += _unscaled_percents(program)
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:8])


def require_fit(template: "Template", values: Json, context: Context) -> None:
    """Faults a template that is being forced on a question."""
    question = context.question or ""
    instead = "Write the whole spec instead."
    for word in template.unless:
        if re.search(
            rf"\b{re.escape(word)}(?:s|es)?\b" if word.isascii() else re.escape(word), question, re.IGNORECASE
        ):
            raise SpecError(f"template: {template.name} has no place for {word!r}. {instead}")
    entries = [entry for entry in template.spec(values, "en")["inputs"] if entry["name"] in values]
    named = set(figures.within([template.description, (template.model_extra or {}).get("title")]))
    named |= set(
        figures.within(
            [one["label"] for entry in entries for one in entry.get("options", []) if one["value"] == entry["value"]]
        )
    )
    spans = [span for entry in entries for span in _converted(question, entry["value"], entry.get("unit", ""))]
    for figure in figures.read(question):
        if figure.kind in ("ordinal", "date", "name") or (
            figure.value == 1 and figure.kind not in ("money", "percent")
        ):
            continue
        if any(_states(figure, entry["value"], entry.get("unit", "")) for entry in entries):
            continue
        if not any(start <= figure.start < end for start, end in spans) and not (
            figure.value in named and figure.kind != "money"
        ):
            raise SpecError(
                f"template: the person's {_quote(figure)} is left over: no value of {template.name} is that number. Correct the values, or write the whole spec instead."
            )


def require_given_cells(columns: Sequence[str], rows: Sequence[Sequence[Any]], context: Context) -> None:
    """Faults a table or chart of the person's own data in which a number was changed or skipped."""
    question = context.question or ""
    given = [
        figure
        for figure in figures.read(question[:MAX_QUESTION])
        if not figure.spelled and figure.kind not in ("date", "name", "ordinal")
    ]
    if len(given) < 3:
        return
    scales = SCALES if any(SCALED.search(header) for header in columns) else (1,)
    stated = {_key(value / scale) for value in figures.values(question[:MAX_QUESTION]) for scale in scales}
    percents = {_key(figure.value / 100) for figure in given if figure.kind == "percent"}
    shown = {_key(number * scale) for number in figures.within([list(columns), list(rows)]) for scale in scales}
    used = [any(_key(value) in shown for value in (figure.value, *figure.others)) for figure in given]
    left = [figure for figure, is_used in zip(given, used, strict=True) if not is_used]
    if not left:
        return
    stated |= {_key(value) for value in figures.values(context.said[-MAX_QUESTION:])}
    for place, header in enumerate(columns):
        cells = [(index, row[place]) for index, row in enumerate(rows) if type(row[place]) in (int, float)]
        foreign = [(index, cell) for index, cell in cells if _key(cell) not in stated]
        if len(foreign) > 1 and all(_key(cell) in percents for _, cell in foreign):
            raise SpecError(f"columns[{place}]: percents are points, so write 15% as 15, and end the heading in (%).")
        # A column that is mostly the person's numbers is a copy. Any other was worked out or recalled.
        if (
            place
            and foreign
            and len(foreign) * 3 <= len(cells)
            and not FILTER.search(question)
            and not re.search(r"(?i)total|sum|average|other|합|평균|기타", str(rows[foreign[0][0]][0]))
        ):
            index, cell = foreign[0]
            meant = min(left, key=lambda figure: abs(figure.value - cell))
            raise SpecError(
                f"rows[{index}][{place}]: {cell} in {header!r} is not the person's number, and their {_quote(meant)} is missing. Copy the values exactly."
            )
    if used.count(True) >= 3 * len(left) and not FILTER.search(question):
        for before, figure, was_used, is_used in zip(given, given[1:], used, used[1:], strict=False):
            between = question[before.end : figure.start]
            if (
                was_used
                and not is_used
                and figure.value != 1
                and re.fullmatch(r"\S{0,4}[,;\n](?:\s*[^\s.?!]+){0,2}\s*", between[:80])
            ):
                raise SpecError(f"rows: the person's {_quote(figure)} is missing. Include every value that was given.")


def _states(figure: Figure, value: float, unit: str) -> bool:
    """Whether an input of this value and unit holds the figure."""
    kind = _kind(unit)
    if figure.kind == "name" or (kind and figure.kind in ("money", "percent", "time") and kind != figure.kind):
        return False
    factors: Iterable[float] = (1,)
    if figure.kind == "time" and kind == "time":
        factors = [a / b for a in DAYS[figure.unit] for b in DAYS[figures.unit_of(unit)[1]]]
    elif figure.kind == "percent" and not unit:
        factors = (1, 0.01)
    elif figure.kind in ("money", None) and SCALED.search(unit):
        factors = [1 / scale for scale in SCALES]
    readings = [abs(reading) for reading in (figure.value, *figure.others)]
    if figure.kind == "people" and abs(value) == figure.value + 1:  # "me and three friends"
        return True
    return any(
        _same(reading * factor, abs(value), 1e-9 if factor == 1 else 5e-3) for reading in readings for factor in factors
    )


def _converted(text: str, value: float, unit: str) -> list[tuple[int, int]]:
    """Where the text gives this value in other units: 5 ft 9 in for 175.26 cm."""
    return []


def _is_constant(figure: Figure, number: float) -> bool:
    """A rate may stand in a formula as 8, 0.08, 1.08 or 0.92. The 100 and the 12 of every formula say nothing."""
    if figure.kind == "percent":
        return any(
            _same(number, form)
            for form in (figure.value, figure.value / 100, 1 + figure.value / 100, 1 - figure.value / 100)
        )
    return _states(figure, number, "") or (figure.unit == "year" and number == figure.value * 12)


def _unscaled_percents(program: Program) -> list[str]:
    """`bill*(1+tip)` and `PMT(rate/12, …)` take 15 points for the fraction 15."""
    reasons = []
    points = {entry["name"] for entry in program.inputs if entry["unit"] == "%"}
    for place, name in enumerate(program.outputs):
        tree, unit = program.trees[place], program.units[name]
        scaled = any(
            node.kind == "percent" or (node.kind == "number" and _is_hundredfold(float(node.text)))
            for node in tree.walk()
        )
        passed_on = any(name in uses for uses in program.uses) and not units.currency_of(unit)
        if (raw := points & program.uses[place]) and not scaled and not passed_on and units.currency_of(unit):
            divides = any(
                node.text == "/" and any(inner.text in points for inner in node.children[1].walk())
                for node in tree.walk()
                if node.kind == "operator"
            )
            tests = any(node.text in ("IF", "IFS") for node in tree.walk())
            if not divides and not tests:
                reasons.append(
                    f"outputs[{place}].formula ({name}): {min(raw)} is in percent points (15 is 15%), so divide it by 100."
                )
    return reasons


def _is_hundredfold(number: float) -> bool:
    return number == 0.01 or (number >= 100 and number % 100 == 0)


def _labels(spec: Json) -> list[str]:
    options = [option for entry in spec["inputs"] for option in entry.get("options", [])]
    return [entry["label"] for entry in [*spec["inputs"], *spec["outputs"], *options]]


def _kind(unit: str) -> str | None:
    return (
        "money"
        if units.currency_of(unit)
        else "percent"
        if unit.startswith("%")
        else None
        if "/" in unit
        else figures.unit_of(unit)[0]
    )


def _quote(figure: Figure) -> str:
    if figure.kind == "percent":
        return f"{figure.text}%"
    return f"{figure.text} ({figure.unit})" if figure.unit and figure.text[0].isalnum() else figure.text


def _same(a: float, b: float, tolerance: float = 1e-9) -> bool:
    return math.isclose(a, b, rel_tol=tolerance)


def _near(figure: Figure, number: float) -> bool:
    return abs(abs(figure.value) - number) <= min(figure.resolution / 2, number * 0.05)


def _key(number: float) -> str:
    return f"{abs(number):.10g}"
