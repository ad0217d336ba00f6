"""A calculator's inputs against the question: which were stated, and whether one came back changed."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

from renderers.formulas.parser import FormulaError, Node, parse
from renderers.grounding.conversation import Conversation, is_comparable, is_slip, kind_of, parts_of, states, stems
from renderers.quantities import literals, numbers_in_text, unit_table
from renderers.quantities.amounts_in_text import Quantity
from renderers.widget import Json

MAX_AMOUNTS = 24
"""A message with more is a pasted document, of which a calculator uses little."""
PERIODS_IN_ONE = (4, 7, 12, 24, 26, 30, 52, 60, 365)


def formulas_of(spec: Json) -> Iterator[tuple[Json, Node]]:
    """Each output and series with its formula, and each axis with each of its ends."""
    sweeps = [spec[kind] for kind in ("plot", "schedule") if kind in spec]
    for part in [*spec.get("outputs", ()), *sweeps, *(one for sweep in sweeps for one in sweep["series"])]:
        for key in part.keys() & {"formula", "start", "to", "step"}:
            with suppress(FormulaError):
                yield part, parse(str(part[key]))


def numbers_of(entry: Json) -> list[float]:
    value = entry.get("scenarios") or entry["value"]
    return [one for one in (value if isinstance(value, list) else [value]) if type(one) in (int, float)]


def holds(entry: Json, amount: Quantity) -> bool:
    return any(states(amount, value, entry.get("unit", "")) for value in numbers_of(entry))


def is_assumed(entry: Json, conversation: Conversation) -> bool:
    value, words = entry["value"], f"{conversation.said}\n{conversation.text}".casefold()
    if "options" in entry:
        named = any(option["label"].casefold() in words for option in entry["options"] if option["value"] == value)
        return not named and not any(amount.value == value for amount in conversation.stated)
    if isinstance(value, bool):
        return entry["label"].casefold() not in words
    if not (numbers := numbers_of(entry)):  # a date is written in too many ways to be found whole
        written = numbers_in_text.values(words[-20_000:])
        return not all(
            {int(day[:4]), int(day[8:])} & written for day in (value if isinstance(value, list) else [value])
        )
    unit = entry.get("unit", "")
    numbers = list(filter(None, numbers)) or numbers  # a scenario that lacks a cost has 0 for it, unasked
    return not all(any(states(amount, number, unit) for amount in conversation.stated) for number in numbers)


def unused(spec: Json, conversation: Conversation) -> list[Quantity]:
    """The question's amounts that stand in no input and in no formula."""
    constants = {float(node.text) for _, tree in formulas_of(spec) for node in tree.walk() if node.kind == "number"}
    constants |= {option["value"] for entry in spec["inputs"] for option in entry.get("options", ())}
    given = {amount.value for amount in conversation.amounts}
    # "Between 5% and 8%" gives a slider its ends.
    constants |= {end for one in spec["inputs"] if (ends := {one.get("min"), one.get("max")}) <= given for end in ends}
    values = {0, *(number for entry in spec["inputs"] for number in numbers_of(entry))}
    return [
        amount
        for amount in conversation.amounts
        if not any(holds(entry, amount) for entry in spec["inputs"])
        and not ((parts := parts_of(conversation.written(amount))) and set(parts) <= values)
        and not any(_is_constant(amount, number) for number in constants)
    ]


def changes(spec: Json, conversation: Conversation) -> Iterator[str]:
    """Each value that the person gave under a label, and that stands changed under it."""
    if len(conversation.amounts) > MAX_AMOUNTS:
        return
    sliders = [entry for entry in spec["inputs"] if "min" in entry and "scenarios" not in entry]
    left = unused(spec, conversation)
    used = {conversation.sentence_of(one) for one in conversation.amounts if one not in left}
    for entry in sliders:
        name, value = entry["name"], entry["value"]
        sources = [amount for amount in conversation.amounts if holds(entry, amount)]
        if lost := next((one for one in sources if _lost_its_sign(entry, one, sources, conversation)), None):
            yield f"The person gave {conversation.written(lost)}, but {name} is {value}. Keep its sign."
        for amount in left if entry.get("assumed") else ():
            written = conversation.written(amount)
            if not is_comparable(amount, entry.get("unit", "")):
                continue
            if amount.unit == "%" == entry.get("unit") and math.isclose(value * 100, amount.value):
                yield f"{name} is {value}, but percents are points, so {written} is {amount.value}."
            elif _is_changed(entry, amount, conversation.sentence_of(amount) in used, conversation):
                yield f"The person gave {written}, but {name} is {value}. Use the number as it was given."
    for first, second in combinations(sliders, 2):
        if _took_from(first, second, conversation) and _took_from(second, first, conversation):
            yield f"The values of {first['name']} and {second['name']} are swapped. Use each number as it was given."


def _label(entry: Json) -> set[str]:
    return set(stems(f"{entry['label']} {entry['name']}"))


def _is_changed(entry: Json, amount: Quantity, is_in_the_problem: bool, conversation: Conversation) -> bool:
    value, unit, written = entry["value"], entry.get("unit", ""), conversation.written(amount)
    is_alike = literals.kind_of(unit) == kind_of(amount)
    has_slipped = is_alike and is_slip(written, amount.value, value)
    leeway = 1e-9 if has_slipped else 0.002
    derived = _derived_from(amount, conversation)
    if abs(value) in conversation.earlier or any(math.isclose(one, value, rel_tol=leeway) for one in derived):
        return False
    if has_slipped:
        return True
    may_be_it = is_alike or (not unit and kind_of(amount) != "time")  # "year 11s" and "the 1990s" only look like times
    if may_be_it and _label(entry) & conversation.words_beside(amount) and amount.value != 1:
        return True
    # A unit is a label too, but "I have worked here 6 years" is an aside, in a sentence of its own.
    is_unit_named = bool(set(stems(f"{entry['label']} {entry['name']} {unit}")) & set(stems(written)))
    is_measure = is_alike and kind_of(amount) not in ("", "money", "%", "time", "people")
    return is_in_the_problem and any(map(str.isdigit, written)) and (is_unit_named or is_measure)


def _derived_from(amount: Quantity, conversation: Conversation) -> list[float]:
    """ "Add 2 people" and a yearly salary by the month give a new value, which is no mistake."""
    others = {one.value for one in conversation.amounts if one is not amount} | conversation.earlier
    given = amount.value
    alike = others - {one.value for one in conversation.amounts if not is_comparable(one, amount.unit)}
    found = [other + sign * given for other in alike for sign in (1, -1)] + [other * given for other in others]
    if amount.unit not in unit_table.SIZES:
        found += [given * factor for count in PERIODS_IN_ONE for factor in (count, 1 / count)] * (
            amount.unit != "people"
        )
        found += [given * (shift + sign * other / 100) for other in others for shift in (0, 1) for sign in (1, -1)]
    return found


def _lost_its_sign(entry: Json, amount: Quantity, sources: list[Quantity], conversation: Conversation) -> bool:
    """Under another label, such as "Loss", the size alone may be meant."""
    is_same_thing = _label(entry) & conversation.words_beside(amount) or kind_of(amount) == "temperature"
    converted = amount.to(entry.get("unit", ""))
    return (
        bool(is_same_thing)
        and entry["value"] > 0 > (converted or amount.value)
        and all(one.value < 0 for one in sources)
    )


def _took_from(entry: Json, other: Json, conversation: Conversation) -> bool:
    """Its value was given beside the other's label, and not beside its own."""
    beside = [conversation.words_beside(amount) for amount in conversation.amounts if holds(entry, amount)]
    own, theirs = _label(entry) - _label(other), _label(other) - _label(entry)
    is_ordered = re.search(r"(?i)\b(?:swap|switch|respectively)|각각|바꿔", conversation.text)
    return bool(beside) and not is_ordered and all(words & theirs and not words & own for words in beside)


def _is_constant(amount: Quantity, number: float) -> bool:
    """A rate may stand in a formula as 8, 0.08, 1.08 or 0.92, and five years as 60."""
    forms = [amount.value, amount.to("months") or 0]
    if amount.unit == "%":
        forms += [amount.value / 100, 1 + amount.value / 100, 1 - amount.value / 100]
    return any(math.isclose(number, abs(form)) for form in forms if form)
