"""Gives each of a question's amounts to one of a template's inputs, by its unit, its size and the words near it."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import combinations

from flows.keyless.arrange.question import ALSO_MEANS, Question
from flows.keyless.arrange.substance import (
    asks_for_another_thing,
    counts_no_people,
    leaves_out_the_asker,
    plays_another_role,
)
from flows.prompting import phrases
from renderers.language import english, language_of, pick
from renderers.quantities import formatting, unit_table
from renderers.quantities.amounts_in_text import Quantity
from renderers.templates.template import HOME_CURRENCY, MAGNITUDE, Slot, Template
from renderers.widget import Json

CUE, SAME_UNIT, SAME_KIND, SAME_PER, OUT_OF_ORDER, ASSUMED, NO_MONEY = 2.5, 2.0, 1.0, 1.5, -0.4, -0.2, -4.0
"""What each sign adds to a reading's score."""
SPOKEN = {"people": ("people", "명"), "day": ("days", "일"), "hour": ("hours", "시간"), "week": ("weeks", "주")}
SPOKEN |= {"month": ("months", "개월"), "year": ("years", "년"), "min": ("min", "분"), "cup": ("cups", "컵")}


@dataclass(frozen=True)
class Reading:
    """One way to take a question."""

    call: Json
    score: float


@dataclass(frozen=True)
class Fit:
    value: float
    score: float
    amount: Quantity


def readings(asked: Question, template: Template, earlier: Json | None = None) -> Iterator[Reading]:
    """Every way in which the template takes all the amounts. With an `earlier` call, they change its values."""
    if asked.amounts and any(isinstance(slot.value, str | list) for slot in template.inputs):
        yield from () if earlier else (*_as_one_list(asked, template), *_as_weighted(asked, template))
        return
    sliders = [slot for slot in template.inputs if not slot.options and not isinstance(slot.value, bool)]
    if len(asked.amounts) > len(sliders) or asks_for_another_thing(asked, template):
        return
    for unit in _open_units(asked, template, earlier):
        currencies = asked.currencies - {"", unit}
        if len(currencies) > 1 or (formatting.currency_of(template.unit or "") and asked.amounts and not currencies):
            continue
        currency = next(iter(currencies), None) or (earlier or {}).get("currency")
        fitter = Fitter(
            asked, template, unit, currency or pick(language_of(asked.text), **HOME_CURRENCY), bool(earlier)
        )
        fits = [
            {slot.name: fit for slot in sliders if (fit := fitter.fit(place, slot))}
            for place in range(len(asked.amounts))
        ]
        for chosen in _assignments(fits):
            values = {name: fit.value for name, fit in chosen.items()}
            picked = _picked(asked, template, chosen)
            if picked is None:
                continue
            values = (earlier["values"] if earlier else {}) | values | picked
            absent = [slot for slot in template.inputs if slot.name not in values]
            if asked.amounts and not earlier and not all(slot.optional for slot in absent):
                continue
            order = [name for name in (slot.name for slot in sliders) if name in chosen]
            swaps = sum(
                order.index(a) > order.index(b)
                and (chosen[a].amount.unit or "money") == (chosen[b].amount.unit or "money")
                for a, b in combinations(chosen, 2)
            )
            score = sum(fit.score for fit in chosen.values()) + OUT_OF_ORDER * swaps
            score += ASSUMED * sum(slot.optional and slot.value != 0 for slot in absent if slot in sliders)
            score += NO_MONEY * (template.has_money and not any(amount.unit for amount in asked.amounts))
            call: Json = {"template": template.name, "values": values}
            if template.has_money:
                pounds = any(fit.amount.currency == "GBP" for fit in chosen.values())
                call["currency"] = "GBP" if pounds else fitter.currency
            if template.unit is not None and (asked.amounts or earlier):
                call["unit"] = SPOKEN[unit][language_of(asked.text) == "ko"] if unit in SPOKEN else unit
            yield Reading(call, score)


def _as_one_list(asked: Question, template: Template) -> Iterator[Reading]:
    """A template whose only input is a list takes amounts that are all of one unit. No date is read."""
    slot, *others = template.inputs
    units = {amount.currency or amount.rate for amount in asked.amounts} - {""}
    if others or isinstance(slot.value, str) or len(asked.amounts) < 2 or len(units) > 1:
        return
    are_related = re.search(r"_ (?:[a-z]+ )?(?:in|of|out of|from|over|per|for|at) _", asked.masked)  # "42 hits in 150"
    between = asked.masked[asked.masked.find("_") : asked.masked.rfind("_")]
    is_given = phrases.found(",".join(template.keywords), between)  # "20 pupils average 70"
    if not (are_related or is_given or asks_for_another_thing(asked, template)):
        unit = next(iter(units), "")
        call = {"template": template.name, "values": {slot.name: [amount.value for amount in asked.amounts]}}
        yield Reading(call | {"unit": SPOKEN[unit][language_of(asked.text) == "ko"] if unit in SPOKEN else unit}, 0)


def _as_weighted(asked: Question, template: Template) -> Iterator[Reading]:
    """A list of numbers and a list of percentages take amounts that come in such pairs."""
    if [(slot.unit, type(slot.value)) for slot in template.inputs] != [("", list), ("%", list)]:
        return
    pairs = [sorted(asked.amounts[at : at + 2], key=lambda one: one.unit) for at in range(0, len(asked.amounts), 2)]
    if len(pairs) > 1 and all([one.unit for one in pair] == ["", "%"] for pair in pairs):
        values = {slot.name: [pair[at].value for pair in pairs] for at, slot in enumerate(template.inputs)}
        yield Reading({"template": template.name, "values": values}, 0)


def _open_units(asked: Question, template: Template, earlier: Json | None) -> list[str]:
    """What `{unit}` may stand for: a unit that the person uses, of the kind that the template has in mind."""
    if template.unit is None:
        return [""]
    if earlier:
        return [unit_table.symbol(earlier["unit"]) or earlier["unit"]]
    used = [amount.currency or amount.unit for amount in asked.amounts if amount.unit not in ("", "%")]
    used = [("km" if template.unit in ("km", "m") else "kg") if unit == "kilo" else unit for unit in used]
    used += [amount.per.removesuffix("²") for amount in asked.amounts if amount.per.endswith("²") and template.unit]
    if formatting.currency_of(template.unit):
        used = list(filter(formatting.currency_of, used))
    elif template.unit:
        kind = unit_table.dimension(unit_table.symbol(template.unit))
        used = [unit for unit in used if unit_table.dimension(unit) == kind]
    elif template.has_money:
        used = [unit for unit in used if not formatting.currency_of(unit)]
    return list(dict.fromkeys([*used, ""]))


def _assignments(fits: list[dict[str, Fit]]) -> Iterator[dict[str, Fit]]:
    if not fits:
        yield {}
        return
    for rest in _assignments(fits[:-1]):
        yield from (rest | {name: fit} for name, fit in fits[-1].items() if name not in rest)


def _picked(asked: Question, template: Template, chosen: dict[str, Fit]) -> Json | None:
    """The toggles and selects that the question sets. None if it asks for an option that there is not."""
    values: Json = {}
    for slot in template.inputs:
        if isinstance(slot.value, bool) and phrases.found(",".join(slot.cues), asked.words):
            values[slot.name] = True
        elif slot.options and slot.of and not asked.amounts and not _is_periodic(template, slot.of):
            options = [_option(slot, unit) for unit in asked.units_named]
            if options and (len(options) != 2 or None in options):
                return None
            values |= {slot.name: options[slot.of == "answer"]} if options else {}
        elif slot.options and slot.of:
            amount = chosen[slot.of].amount if slot.of in chosen else None
            wanted = [amount.per if _is_periodic(template, slot.of) else amount.rate] if amount else []
            named = [_option(slot, unit) for unit in (asked.units_asked if slot.of == "answer" else wanted)]
            # The answer is in another unit than the amount, unless that was written in two: "3 hr 20 min in minutes".
            is_mixed = any(re.search(r"\d[^\d.,/]+\d", asked.text[one.start : one.end]) for one in asked.amounts)
            taken = () if amount or is_mixed else values.values()
            if found := [value for value in named if value is not None and value not in taken]:
                values[slot.name] = found[-1]
            elif amount:
                return None
        elif slot.options and slot.cues:
            matches = [phrases.pattern(cues).search(asked.words) for cues in slot.cues]
            lengths = [len(match[0]) if match else 0 for match in matches]
            if any(lengths):
                values[slot.name] = slot.options[lengths.index(max(lengths))]["value"]
    return values


def _is_periodic(template: Template, name: str) -> bool:
    return any(slot.name == name and slot.per == "time" for slot in template.inputs)


def _option(slot: Slot, unit: str) -> float | None:
    spellings = (unit, *ALSO_MEANS.get(unit, ()))
    return next(
        (one["value"] for one in slot.options or [] if unit_table.symbol(english(one["label"])) in spellings), None
    )


@dataclass(frozen=True)
class Fitter:
    asked: Question
    template: Template
    unit: str
    currency: str
    is_follow_up: bool

    def fit(self, place: int, slot: Slot) -> Fit | None:
        amount = self.asked.amounts[place]
        labels = [slot.label] if isinstance(slot.label, str) else slot.label.values()
        cue = self.asked.nearness(place, ",".join(slot.cues or [label for label in labels if len(label) > 1]))
        wanted = english(slot.unit).replace("{unit}", self.unit) if self.unit or "{unit}" not in slot.unit else ""
        fit = self._money(amount, slot) if wanted.startswith("currency") else self._other(amount, slot, wanted, cue)
        if fit is None or (per := self._per(fit.amount, slot, wanted)) is None:
            return None
        is_extra = slot.optional and slot.value == 0 and slot.cues and not self.is_follow_up
        is_unit_price = slot.per == "each" and self.template.unit == "" and not amount.per
        is_unit_price &= self.asked.masked.split("_")[place + 1] != " "  # "4500원 6잔"
        if ((is_extra or is_unit_price) and not cue) or plays_another_role(self.asked, place, slot, self.template):
            return None
        if wanted == "people" and counts_no_people(self.asked, place, slot):
            return None
        if wanted == "people" and leaves_out_the_asker(self.asked, place):
            fit = replace(fit, value=fit.value + 1)
        whole = unit_table.convert(1, slot.per, unit_table.symbol(wanted)) if slot.per else None
        if whole and fit.value > whole:
            return None  # no week has 2,080 hours
        if slot.step == 1 and fit.value != int(fit.value):
            return None
        oddness = self._oddness(fit.value, slot, wanted)
        return None if oddness > 4 else replace(fit, score=fit.score + CUE * cue + per - oddness)

    def _money(self, amount: Quantity, slot: Slot) -> Fit | None:
        if amount.unit == "money":
            return None if amount.currency == self.unit else Fit(amount.value, SAME_KIND, amount)
        if amount.unit == "lb":
            return Fit(amount.value, 0, replace(amount, currency="GBP"))
        if amount.unit == "m" and amount.others:  # a million
            return Fit(max(amount.others), 0, amount)
        if amount.unit or self._counts_things(amount):
            return None
        if self.currency == "KRW" and amount.value < 10_000 and (slot.value >= 20 or slot.per == "time"):
            # Koreans leave the 만 unsaid: a salary of 4800, a deposit of 5천.
            return Fit(amount.value * 10_000, 0, amount) if amount.value * 10_000 in amount.others else None
        return Fit(amount.value, 0, amount)

    def _other(self, amount: Quantity, slot: Slot, wanted: str, cue: float) -> Fit | None:
        if any(other.of == slot.name for other in self.template.inputs):  # a select takes its unit
            return Fit(amount.value, SAME_UNIT, amount) if amount.unit and wanted in ("", amount.unit) else None
        is_open, target = "{unit}" in slot.unit, unit_table.symbol(wanted)
        if not amount.unit:
            if is_open and "/" not in slot.unit:
                is_million = self.unit == "m" and not self.template.unit  # "from 800k to 2m"
                if self.asked.is_a_side(amount):  # the inches of "10 x 10, 4 inches thick" are not its sides' unit
                    is_unfit = any(unit_table.dimension(one.unit) == "length" for one in self.asked.amounts)
                else:
                    is_unfit = bool(self.template.unit) and self._counts_things(amount)
                return None if is_million or is_unfit else Fit(amount.value, 0, amount)
            if is_open or target or wanted == "%":
                is_named = cue > 0.6 or self.is_follow_up
                return Fit(amount.value, -0.5, amount) if is_named and not self._counts_things(amount) else None
            return Fit(amount.value, 0.5, amount)
        if wanted in (amount.currency, amount.unit) and wanted:
            return Fit(amount.value, SAME_UNIT, amount)
        if not target:
            korean = slot.unit.get("ko", "") if isinstance(slot.unit, dict) else ""
            is_count = not wanted and not is_open and slot.step == 1 and amount.unit == "people"
            is_spelled_alike = korean and self.asked.text[: amount.end].endswith(korean)
            return Fit(amount.value, SAME_KIND, amount) if is_count or is_spelled_alike else None
        if ":" in self.asked.text[amount.start : amount.end] and amount.others and amount.value < 4:
            amount = replace(amount, value=amount.others[0])  # 3:45 is hours and minutes
        if amount.unit == "day" and amount.per and target != "day":  # 5 days a week are not 120 hours
            return None
        if amount.unit in ("min", "hour") and target in ("day", "week", "month", "year"):  # hours of work fill no day
            return None
        if amount.unit == slot.per == "year" and target == "week":  # "in a year" is 52 weeks, not 52.14
            return Fit(52, SAME_KIND, amount) if amount.value == 1 else None
        if (value := amount.to(wanted)) is None:
            return None
        if target == "year" and amount.unit in ("day", "week") and any(one.per == "week" for one in self.asked.amounts):
            value *= 365 / 364  # a weekly amount comes 52 times a year
        digits = 9 if unit_table.dimension(target) == "time" else 6
        is_same = math.isclose(value, amount.value)
        return Fit(
            amount.value if is_same else float(f"{value:.{digits}g}"), SAME_UNIT if is_same else SAME_KIND, amount
        )

    def _counts_things(self, amount: Quantity) -> bool:
        cues = [cue for other in self.template.inputs for cue in other.cues]
        parts = [*self.template.outputs, *map(dict, self.template.inputs)]
        topic = [*self.template.keywords, *self.template.needs, *(english(part.get("label", "")) for part in parts)]
        return self.asked.counts_things(amount, ",".join([*cues, *topic]))

    def _per(self, amount: Quantity, slot: Slot, wanted: str) -> float | None:
        """An amount a week is never taken for an amount a month."""
        if (
            "/" in wanted
            or "/" in unit_table.symbol(wanted)
            or (not wanted and any(other.of == slot.name for other in self.template.inputs))
        ):
            return 0
        per = (slot.per or "").replace("{unit}", self.unit)
        is_period = unit_table.dimension(amount.per) == "time"
        if per == "time":
            return SAME_PER if is_period else 0 if self.is_follow_up and not amount.per else None
        if not amount.per or per == "any" or (amount.per == "each" and unit_table.dimension(per) == "time"):
            return 0
        if per == "each":
            matches = amount.per in ("each", self.unit) or (self.template.unit is None and not is_period)
            return SAME_PER if matches else None
        return SAME_PER if per and amount.per in (per, unit_table.symbol(per)) else None

    def _oddness(self, value: float, slot: Slot, wanted: str) -> float:
        """Grows with each power of ten between the value and what is usual."""
        if "{unit}" in slot.unit or slot.max is None or (slot.min or 0) < 0 or not (wanted or slot.step):
            return 0
        if value < 0 or (wanted == "%" and value > 100 >= slot.max):
            return math.inf
        is_money = wanted.startswith("currency")
        size = value / (MAGNITUDE.get(self.currency, 1) if is_money else 1)
        if not size:
            return 0
        outside = max(0, math.log10(size / slot.max), math.log10((slot.min or 1e-9) / size))
        if size > 100 * slot.max:  # a salary is no hourly wage
            return math.inf
        return 0.3 * abs(math.log10(size / (slot.value or slot.max / 10))) + outside * (0.7 if is_money else 2)
