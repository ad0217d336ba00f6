"""A widget's inputs against the question: which were stated, and whether one came back changed."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from typing import Any

from renderers.answer.parts import Doubt
from renderers.formulas.parser import FormulaError, Node, parse
from renderers.grounding.conversation import Conversation
from renderers.grounding.matching import (
    as_constants,
    follows_from,
    is_comparable,
    is_near,
    is_slip,
    kind_of,
    parts_of,
    states,
)
from renderers.grounding.wording import Wording, stems
from renderers.grounding.written import Written
from renderers.quantities import literals, numbers_in_text, times
from renderers.quantities.amounts_in_text import Quantity
from renderers.widget import Json, Widget

MAX_AMOUNTS = 24
"""A message with more is a pasted document, of which a calculator uses little."""


def formulas_of(spec: Json) -> Iterator[tuple[Json, Node]]:
    """Each output and series with its formula, and each axis with each of its ends."""
    sweeps = [spec[kind] for kind in ("plot", "schedule") if kind in spec]
    for part in [*spec.get("outputs", ()), *sweeps, *(one for sweep in sweeps for one in sweep["series"])]:
        for key in part.keys() & {"formula", "start", "to", "step"}:
            with suppress(FormulaError):
                yield part, parse(str(part[key]))


def has_results(spec: Json) -> bool:
    """Whether it works something out from inputs. A scene only moves with them."""
    return "inputs" in spec and bool(spec.keys() & {"outputs", "plot", "schedule"})


def _items(entry: Json) -> list[Any]:
    value = entry.get("scenarios") or entry["value"]
    return value if isinstance(value, list) else [value]


def numbers_of(entry: Json) -> list[float]:
    return [] if entry.get("unit") in times.UNITS else [item for item in _items(entry) if type(item) in (int, float)]


def _counts_in_times(spec: Json) -> set[float]:
    given = [item for entry in spec["inputs"] if entry.get("unit") in times.UNITS for item in _items(entry)]
    given += [times.read(node.text) for _, tree in formulas_of(spec) for node in tree.walk() if node.kind == "time"]
    return set[float]().union(*map(times.counts_in, given))


def holds(entry: Json, amount: Quantity) -> bool:
    return any(states(amount, value, entry.get("unit", "")) for value in numbers_of(entry))


def marked(widget: Widget, conversation: Conversation) -> Widget:
    """The widget with the inputs that nobody stated marked as assumed."""
    if not has_results(widget.spec):
        return widget
    entries, views = [], []
    for entry, view in zip(widget.spec["inputs"], widget.compiled["inputs"], strict=True):
        is_a_pick = widget.spec.get("prebuilt") and "min" not in entry  # a template knows whether one was made
        was_set = "edited" in widget.spec and entry.get("assumed") is False
        assumed = entry.get("assumed", False) if is_a_pick or was_set else _is_assumed(entry, conversation)
        entries.append(entry | ({"assumed": assumed} if assumed or "assumed" in entry else {}))
        views.append(view | {"assumed": assumed})
    return replace(widget, spec=widget.spec | {"inputs": entries}, compiled=widget.compiled | {"inputs": views})


def _is_assumed(entry: Json, conversation: Conversation) -> bool:
    value, words = entry["value"], f"{conversation.said}\n{conversation.asked.text}".casefold()
    if "options" in entry:
        named = any(option["label"].casefold() in words for option in entry["options"] if option["value"] == value)
        return not named and not any(amount.value == value for amount in conversation.stated)
    if isinstance(value, bool):
        return entry["label"].casefold() not in words
    if not numbers_of(entry):  # a date or a time is written in too many ways to be found whole
        written = numbers_in_text.values(words[-20_000:])
        if entry.get("unit") in times.UNITS:
            return not all((times.counts_in(time) - {0}) & written for time in _items(entry))
        return not all({int(day[:4]), int(day[8:])} & written for day in _items(entry))
    return bool(_unstated(entry, conversation))


def _unstated(entry: Json, conversation: Conversation) -> list[float]:
    numbers = list(filter(None, numbers_of(entry))) or numbers_of(entry)  # a scenario that lacks a cost has 0 for it
    return [number for number in numbers if not conversation.gives(number, entry.get("unit", ""))]


def unused(spec: Json, conversation: Conversation) -> list[Quantity]:
    """The question's amounts that stand in no input and in no formula, and from which no input follows."""
    return _leading_to_none(_spare(spec, conversation), spec, conversation)


def _leading_to_none(spare: list[Quantity], spec: Json, conversation: Conversation) -> list[Quantity]:
    unstated = [number for entry in spec["inputs"] for number in _unstated(entry, conversation)]
    return [
        amount
        for amount in spare
        if len(spare) > MAX_AMOUNTS
        or not any(follows_from(amount, number, spare, conversation.earlier) for number in unstated)
    ]


def _spare(spec: Json, conversation: Conversation) -> list[Quantity]:
    asked, inputs = conversation.asked, spec["inputs"]
    constants = {float(node.text) for _, tree in formulas_of(spec) for node in tree.walk() if node.kind == "number"}
    constants |= {number for entry in inputs for option in entry.get("options", ()) for number in numbers_of(option)}
    constants |= _counts_in_times(spec)
    given = {amount.value for amount in asked.amounts}
    # "Between 5% and 8%" gives a slider its ends.
    constants |= {end for entry in inputs if (ends := {entry.get("min"), entry.get("max")}) <= given for end in ends}
    values = {0, *(number for entry in inputs for number in numbers_of(entry))}
    # "17.3 cents" may stand as it was written, under a label that says so.
    unitless = [{number} for entry in inputs if not entry.get("unit") for number in numbers_of(entry)]

    def is_used(amount: Quantity) -> bool:
        figures = asked.figures[amount]
        return (
            any(holds(entry, amount) for entry in inputs)
            or numbers_in_text.sizes(figures) in unitless
            or (bool(parts := parts_of(figures)) and values.issuperset(parts))
            or any(math.isclose(form, number) for form in as_constants(amount) for number in constants)
        )

    return [amount for amount in asked.amounts[: 10 * MAX_AMOUNTS] if not is_used(amount)]


def changed(written: Written) -> Iterator[Doubt]:
    """Each value, sign or currency that was given, and that an input has otherwise."""
    spec, conversation, asked = written.widget.spec, written.conversation, written.conversation.asked
    entries = [entry for entry in spec.get("inputs", ()) if numbers_of(entry) and "options" not in entry]
    if not entries or len(asked.amounts) > MAX_AMOUNTS:
        return
    spare = _spare(spec, conversation)
    left = _leading_to_none(spare, spec, conversation)
    earlier = [
        entry for block in written.context.before if block.widget for entry in block.widget.spec.get("inputs", ())
    ]
    left = [amount for amount in left if not any(holds(entry, amount) for entry in earlier)]
    if not has_results(spec):  # a picture has no input for the two of "two waves"
        left = [amount for amount in left if amount.unit or amount.value not in range(10)]
    for entry in entries:
        label, held = entry["label"], [amount for amount in asked.amounts if holds(entry, amount)]
        yield from written.other_currency(label, entry.get("unit", ""), held)
        if _lost_its_sign(entry, held, asked):
            yield written.differs(label, entry["value"], held[0], asked)
        for value in _unstated(entry, conversation):
            is_derived = any(follows_from(amount, value, spare, conversation.earlier) for amount in spare)
            slipped = [amount for amount in left if is_slip(asked.written(amount), amount.value, value)]
            meant = _meant(entry, value, slipped if is_derived else left, conversation)
            if meant and value and abs(value) not in conversation.earlier:
                yield written.differs(label, value, *meant)
    for first, second in combinations(entries, 2):
        if _took_from(first, second, asked) and (taken := _took_from(second, first, asked)):
            yield written.differs(first["label"], first["value"], taken[0], asked)


def _label(entry: Json) -> set[str]:
    return set(stems(f"{entry['label']} {entry['name']}"))


def _meant(
    entry: Json, value: float, left: list[Quantity], conversation: Conversation
) -> tuple[Quantity, Wording] | None:
    """The amount that a value which nobody stated seems to stand for, and its text."""
    asked, unit = conversation.asked, entry.get("unit", "")
    # "I have worked here 6 years" is an aside, in a sentence of its own.
    problem = {asked.sentence_at(amount.start) for amount in asked.amounts if amount not in left}
    for amount in sorted(left, key=lambda amount: abs(amount.value - value)):
        is_alike = literals.kind_of(unit) == kind_of(amount)
        # "Year 11s" and "the 1990s" only look like times.
        if amount.value == 1 or not is_comparable(amount, unit) or (kind_of(amount) == "time" and not is_alike):
            continue
        given = asked.written(amount)
        is_named = _label(entry) & {*asked.words_beside(amount), *stems(given)}
        is_like_it = (is_near(amount.value, value) and asked.is_understood(amount)) or (
            is_alike and kind_of(amount) not in ("", "money", "%")
        )
        is_in_problem = not problem or amount.unit == unit == "%" or asked.sentence_at(amount.start) in problem
        if is_slip(given, amount.value, value) or is_named or (is_in_problem and is_like_it):
            return amount, asked
    for source in conversation.sources:
        for amount in source.amounts:
            is_named = _label(entry) & source.words_beside(amount)
            if is_named and is_comparable(amount, unit) and is_slip(source.written(amount), amount.value, value):
                return amount, source
    return None


def _lost_its_sign(entry: Json, held: list[Quantity], asked: Wording) -> bool:
    """Under another label, such as "Loss", the size alone may be meant."""
    if not held or any(amount.value >= 0 for amount in held):
        return False
    is_same_thing = (
        _label(entry) & asked.words_beside(held[0]) or literals.kind_of(entry.get("unit", "")) == "temperature"
    )
    return bool(is_same_thing) and min(numbers_of(entry)) > 0 > (held[0].to(entry.get("unit", "")) or held[0].value)


def _took_from(entry: Json, other: Json, asked: Wording) -> list[Quantity]:
    """The amounts that it holds, if each was given beside the other's label, and not beside its own."""
    held = [amount for amount in asked.amounts if holds(entry, amount)]
    own, theirs = _label(entry) - _label(other), _label(other) - _label(entry)
    return held if all(words & theirs and not words & own for words in map(asked.words_beside, held)) else []
