"""Compares a calculator with the question: which inputs the person stated, and whether a number was dropped or changed.

Refusing a right spec costs a turn, so a free spec is faulted only for amounts that plainly belong in it. A template
has no room for anything else, so it must take every one.
"""

import math
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from renderers.forms.inputs import Input, Select, Slider
from renderers.formulas.parser import Node
from renderers.formulas.program import Program
from renderers.quantities import formatting, numbers_in_text, unit_table
from renderers.quantities.amounts_in_text import Quantity, quantities
from renderers.widget import Context, Json, SpecError

if TYPE_CHECKING:
    from renderers.templates.template import Template

MAX_TEXT = 4000
"""How much of a long message is compared. Past it lies pasted material, and not the question."""
MAX_AMOUNTS = 24
PERIODS = ("day", "week", "fortnight", "month", "quarter", "year")
REPLACED = re.compile(r"(?i)\b(?:instead of|rather than|not)(?: an?| the)? #|#[이가]? ?(?:말고|대신|아니[라고])")
CHANGED = re.compile(r"(?i)\bfrom # to\b|#에서")
ASIDE = re.compile(r"(?i)#[\s-]*(?:old\b|ago\b|전|차|마다)|\bevery #|\d박 ?#")
"""Patterns of the words around an amount, which stands as #."""


def currency(question: str) -> str | None:
    """The one currency that the question uses."""
    named = {amount.currency for amount in quantities(_ends(question)) if amount.currency}
    return named.pop() if len(named) == 1 else None


def mark_assumed(inputs: Sequence[Input], context: Context) -> None:
    text = f"{context.said[-MAX_TEXT:]}\n\n{_ends(context.question)}"
    stated, words = quantities(text), text.casefold()
    stated += [Quantity(part, amount.start, amount.end) for amount in stated for part in _parts(amount, text)]
    for entry in inputs:
        if isinstance(entry, Slider):
            assumed = not any(_states(amount, entry.value, entry.unit) for amount in stated)
        elif "assumed" in entry.model_fields_set:
            continue  # a template knows
        elif isinstance(entry, Select):
            named = any(option.label.casefold() in words for option in entry.options if option.value == entry.value)
            assumed = not named and not any(amount.value == entry.value for amount in stated)
        else:
            assumed = entry.label.casefold() not in words
        if assumed or entry.assumed:
            entry.assumed = assumed


def require_given_inputs(program: Program, spec: Json, results: Json, context: Context) -> None:
    """Faults a free spec that ignores or alters one of the person's amounts, or takes a percent for a fraction."""
    reasons = [*_misused(program, spec, results, context), *_unscaled_percents(program)]
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:8])


def require_fit(template: "Template", given: Sequence[Json], context: Context) -> None:
    """Faults a template that is being forced on a question. Each given input accounts for one amount."""
    question = _ends(context.question)
    for word in template.unless:
        pattern = rf"\b{re.escape(word)}(?:s|es)?\b" if word.isascii() else re.escape(word)
        if re.search(pattern, question, re.IGNORECASE):
            raise SpecError(f"template: {template.name} has no place for {word!r}. Write the whole spec instead.")
    left = {(amount.value, amount.unit): amount for amount in _required(context)}
    for entry in given:
        value, unit = entry["value"], entry.get("unit", "")
        if takes := [amount for amount in left.values() if _states(amount, value, unit)]:
            taken = max(takes, key=lambda amount: (amount.value == value, _measure(amount.unit) == _kind(unit)))
            if taken.currency and (code := formatting.currency_of(unit)) and not _may_mean(taken.currency, code):
                raise SpecError(f"currency: the person's amounts are in {taken.currency}, not {code}.")
            del left[taken.value, taken.unit]
    picked = [one["label"] for entry in given for one in entry.get("options", []) if one["value"] == entry["value"]]
    named = set(numbers_in_text.within([template.description, picked]))
    for amount in left.values():
        if amount.value not in named or amount.unit == "money":
            raise SpecError(
                f"template: the person's {question[amount.start : amount.end]} is left over: no value of "
                f"{template.name} is that number. Correct the values, or write the whole spec instead."
            )


def _misused(program: Program, spec: Json, results: Json, context: Context) -> Iterator[str]:
    question = _ends(context.question)
    amounts = [amount for amount in _required(context) if not ASIDE.search(_around(amount, question))]
    if len(amounts) > MAX_AMOUNTS:
        return  # a pasted document, of which the question uses little
    sliders = [entry for entry in program.inputs if entry["kind"] == "slider"]
    options = [option for entry in program.inputs for option in entry["options"]]
    constants = {float(node.text) for tree in program.trees for node in tree.walk() if node.kind == "number"}
    constants |= {option["value"] for option in options}
    given = {amount.value for amount in amounts}
    # "Between 5% and 8%" gives a slider its ends.
    constants |= {end for one in sliders if (ends := {one["min"], one["max"]}) <= given for end in ends}
    labels = [entry["label"] for entry in [*spec["inputs"], *spec["outputs"], *options]]
    mentioned = set(numbers_in_text.within([spec["title"], spec["say"], labels, results]))
    read = set().union(*program.uses, re.findall(r"\w+", " ".join(re.findall(r"\{.*?\}", spec["say"]))))
    for amount in amounts:
        written, kind = question[amount.start : amount.end], _measure(amount.unit)
        if takers := [entry["name"] for entry in sliders if _states(amount, entry["value"], entry["unit"])]:
            if not read.intersection(takers):
                yield f"inputs: no formula uses {takers[0]}, so the person's {written} is ignored."
            continue
        if (parts := _parts(amount, question)) and set(parts) <= {0, *program.values.values()}:
            continue
        if not kind or any(_is_constant(amount, number) for number in constants):
            continue
        is_aside = kind == "time" and not any(map(str.isdigit, written))  # "in a year or two"
        is_answer = any(math.isclose(amount.value, number, rel_tol=0.02) for number in numbers_in_text.within(results))
        for entry in sliders:
            name, value = entry["name"], entry["value"]
            if kind == "%" and math.isclose(value * 100, amount.value):
                yield f"inputs: {name} is {value}, but percents are points, so {written} is {amount.value}."
                break
            if entry["assumed"] and _kind(entry["unit"]) == kind and not is_aside and not is_answer:
                yield f"inputs: the person gave {written}, but {name} is {value}. Use the number as it was given."
                break
        else:
            is_near = any(math.isclose(amount.value, number, rel_tol=0.02) for number in mentioned)
            if kind in ("money", "%", "time") and not (
                is_aside or is_near or (kind == "%" and amount.value in (0, 100))
            ):
                yield f"inputs: the person's {written} is not used. Make it an input, or explain in `say` why not."


def _unscaled_percents(program: Program) -> Iterator[str]:
    """`bill*(1+tip)` and `PMT(rate/12, …)` take 15 points for the fraction 15."""
    points = {entry["name"] for entry in program.inputs if entry["unit"] == "%"}

    def excuses(node: Node) -> bool:
        if node.kind == "number":
            return float(node.text) == 0.01 or (float(node.text) >= 100 and float(node.text) % 25 == 0)
        if node.kind == "operator" and node.text == "/":
            return any(inner.text in points for inner in node.children[1].walk())
        return node.kind == "percent" or node.text in ("IF", "IFS")

    for place, name in enumerate(program.outputs):
        raw = points & program.uses[place]
        if raw and formatting.currency_of(program.units[name]) and not any(map(excuses, program.trees[place].walk())):
            yield f"outputs[{place}].formula ({name}): {min(raw)} is in percent points, so divide it by 100."


def _ends(text: str | None) -> str:
    """A request stands before or after what is pasted with it."""
    text, half = text or "", MAX_TEXT // 2
    return text if len(text) <= MAX_TEXT else f"{text[:half]}\n{text[-half:]}"


def _parts(amount: Quantity, text: str) -> list[float]:
    """The 5 and the 9 of "5 ft 9 in", which may be an input each. A plain amount has none."""
    parts = [figure.value for figure in numbers_in_text.read(text[amount.start : amount.end])]
    return parts if len(parts) > 1 else []


def _required(context: Context) -> Iterator[Quantity]:
    """The question's amounts, less dates, a 1 that only means "a", and the old value in "20% instead of 15%"."""
    question = _ends(context.question)
    for amount in quantities(question):
        around = _around(amount, question)
        if REPLACED.search(around) or (context.said and CHANGED.search(around)):
            continue
        if amount.unit in ("money", "%") or (amount.unit != "date" and amount.value not in (0, 1)):
            yield amount


def _around(amount: Quantity, text: str) -> str:
    return f"{text[max(0, amount.start - 16) : amount.start]}#{text[amount.end : amount.end + 8]}"


def _states(amount: Quantity, value: float, unit: str) -> bool:
    """Whether an input of this value and unit holds the amount, as it was said or converted."""
    ours, theirs = _kind(unit), _measure(amount.unit)
    if ours and theirs and ours != theirs and {ours, theirs} & {"money", "%", "people"}:
        return False
    if (converted := amount.to(unit)) is not None:
        # People count 52 weeks to a year and 30 days to a month.
        if math.isclose(
            converted, value, rel_tol=1e-9 if converted == amount.value else 0.015 if ours == "time" else 0.003
        ):
            return True
        if not amount.per and not amount.others:
            return False
    scales = [0.01] if amount.unit == "%" and not unit else [1 / scale for scale in formatting.scales(unit)]
    readings = [abs(one) * scale for one in (amount.value, *amount.others) for scale in (1, *scales)]
    if any(math.isclose(reading, abs(value)) for reading in readings):
        return True
    periods = [unit_table.convert(amount.value, period, amount.per) for period in PERIODS if period != amount.per]
    return any(one is not None and math.isclose(one, value, rel_tol=0.015) for one in periods if amount.per)


def _is_constant(amount: Quantity, number: float) -> bool:
    """A rate may stand in a formula as 8, 0.08, 1.08 or 0.92, and five years as 60."""
    forms = [amount.value, *amount.others, amount.to("months") or 0]
    if amount.unit == "%":
        forms += [amount.value / 100, 1 + amount.value / 100, 1 - amount.value / 100]
    return any(math.isclose(number, form) for form in forms if form)


def _may_mean(written: str, code: str) -> bool:
    """Many countries write $, and two write ¥."""
    return written == code or (written == "USD" and code[2] in "DNP") or {written, code} == {"JPY", "CNY"}


def _kind(unit: str) -> str:
    """What an input's unit measures, if that is known."""
    kind = numbers_in_text.unit_of(unit)[0]
    if formatting.currency_of(unit) or kind == "money":
        return "money"
    return {"percent": "%", "people": "people"}.get(kind or "") or _measure(unit_table.symbol(unit))


def _measure(symbol: str) -> str:
    return "" if symbol == "date" else unit_table.dimension(symbol.partition("/")[0])
