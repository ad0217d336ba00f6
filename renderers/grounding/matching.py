"""How a value may be related to an amount that was given: it is that amount, follows from it, or is a slip for it."""

import math
import re
from bisect import bisect_left
from collections.abc import Collection, Iterable

from renderers.quantities import formatting, literals, numbers_in_text, unit_table
from renderers.quantities.amounts_in_text import Quantity

PERIODS = ("day", "week", "fortnight", "month", "quarter", "year")
PERIODS_IN_ONE = (4, 7, 12, 24, 26, 30, 52, 60, 365)
EXACT = 1e-9
LOOSE = 0.015
"""People count 52 weeks to a year and 30 days to a month."""
SHARED_SIGNS = {"USD": "..D|ARS|BRL|CLP|COP|DOP|MXN|UYU", "JPY": "CNY"}
"""The other currencies that are written with the same sign."""


class Numbers:
    """Sizes, among which a rounded one is found too."""

    def __init__(self, sizes: Iterable[float]) -> None:
        self._sizes = sorted(sizes)

    def has_constant(self, amount: Quantity) -> bool:
        return any(self.has(form, 1e-9) for form in as_constants(amount))

    def has(self, value: float, resolution: float | None = None) -> bool:
        """`resolution` is the size of the value's last digit."""
        size = abs(value)
        slack = min((resolution or 10 ** -formatting.places(value)) / 2, size * 0.05) + 1e-9
        index = bisect_left(self._sizes, size - slack)
        return index < len(self._sizes) and self._sizes[index] <= size + slack


def parts_of(figures: Collection[numbers_in_text.Figure]) -> list[float]:
    """The 5 and the 9 of "5 ft 9 in", which may be an input each. A plain amount has none."""
    return [figure.value for figure in figures] if len(figures) > 1 else []


def kind_of(amount: Quantity) -> str:
    """As `literals.kind_of` has it. What looks like a date may be an amount of anything."""
    return "" if amount.unit == "date" else unit_table.dimension(amount.unit.partition("/")[0])


def is_comparable(amount: Quantity, unit: str) -> bool:
    ours, theirs = literals.kind_of(unit), kind_of(amount)
    return not (ours and theirs) or ours == theirs or theirs == "kilo"


def states(amount: Quantity, value: float, unit: str) -> bool:
    """Whether a value in this unit is the amount, as it was said or converted. Its sign is not looked at."""
    return any(math.isclose(size, abs(value), rel_tol=slack) for size, slack in _readings(amount, unit))


def _readings(amount: Quantity, unit: str) -> list[tuple[float, float]]:
    """Each size that the amount may have in this unit, and by what share a value may differ from it."""
    ours, theirs = literals.kind_of(unit), kind_of(amount)
    if ours and theirs and ours != theirs and {ours, theirs} & {"money", "%", "people"}:
        return []
    found = []
    if (converted := amount.to(unit)) is not None:
        found.append((abs(converted), EXACT if converted == amount.value else LOOSE if ours == "time" else 0.003))
        if not amount.per and not amount.others:
            return found
    scales = [0.01] if amount.unit == "%" and not unit else [1 / scale for scale in formatting.scales(unit)]
    if unit == "KRW" and not amount.unit:
        scales.append(10_000)  # Koreans leave the 만 unsaid
    found += [(abs(size) * scale, EXACT) for size in (amount.value, *amount.others) for scale in (1, *scales)]
    periods = [period for period in PERIODS if amount.per and period != amount.per]
    return found + [
        (abs(rate), LOOSE) for period in periods if (rate := unit_table.convert(amount.value, period, amount.per))
    ]


class Amounts:
    """Finds those that state a value, without trying each: a pasted list may have a thousand."""

    def __init__(self, amounts: Iterable[Quantity]) -> None:
        self._amounts = list(amounts)
        self._by_unit: dict[str, list[tuple[float, float, int]]] = {}

    def stating(self, value: float, unit: str) -> list[Quantity]:
        if unit not in self._by_unit:
            readings = (
                (*reading, at) for at, amount in enumerate(self._amounts) for reading in _readings(amount, unit)
            )
            self._by_unit[unit] = sorted(readings)
        known, wanted = self._by_unit[unit], abs(value)
        near = known[
            bisect_left(known, (wanted * (1 - 2 * LOOSE),)) : bisect_left(known, (wanted * (1 + 2 * LOOSE), 1))
        ]
        places = {at for size, slack, at in near if math.isclose(size, wanted, rel_tol=slack)}
        return [self._amounts[at] for at in sorted(places)]


def as_constants(amount: Quantity) -> list[float]:
    """How it may stand in a formula: 8% as 8, 0.08, 1.08 or 0.92, and five years as 60."""
    forms = [amount.value, amount.to("months") or 0]
    if amount.unit == "%":
        forms += [amount.value / 100, 1 + amount.value / 100, 1 - amount.value / 100]
    return [round(abs(form), 9) for form in forms if form]


def follows_from(amount: Quantity, value: float, amounts: Collection[Quantity], earlier: Collection[float]) -> bool:
    """Whether one step of arithmetic gives the value, as for "add 2 people", or for the radius of a 12-inch pizza."""
    given, kind = abs(amount.value), kind_of(amount)
    others = [other for other in amounts if other is not amount]
    alike = [*earlier, *(other.value for other in others if kind_of(other) == kind)]
    factors = {*earlier, *(other.value for other in others)} - {1}
    found = [given * factor for factor in factors]
    if kind == "length":
        found += [given / 2, given * 2]
    elif kind == "time":  # what is left of a longer period
        lengths = (round(unit_table.convert(1, period, amount.unit) or 0) for period in PERIODS)
        alike += [length for length in lengths if length > given]
    elif kind == "%":
        alike.append(100)
        found += [base * (shift + sign * given / 100) for base in factors for shift in (0, 1) for sign in (1, -1)]
    elif kind in ("", "money"):
        found += [given * factor for count in PERIODS_IN_ONE for factor in (count, 1 / count)]
        shares = [other.value / 100 for other in others if other.unit == "%"]
        found += [given * (shift + sign * share) for share in shares for shift in (0, 1) for sign in (1, -1)]
    found += [other + sign * given for other in alike for sign in (1, -1)]
    return any(math.isclose(abs(result), abs(value), abs_tol=0.005) for result in found)


def is_slip(written: str, given: float, value: float) -> bool:
    """Whether a value looks like a number that was miscopied: its digits reordered, shifted, mistyped or cut apart."""
    theirs, ours = (f"{abs(number):.10g}" for number in (given, value))
    pieces = re.split(r"[\s.,']", written.strip("$€£₩¥% "))
    is_piece = len(pieces) > 1 and len(ours) > 1 and ours in pieces
    is_mistyped = len(theirs) == len(ours) > 2 and sum(map(str.__ne__, theirs, ours)) == 1
    theirs, ours = (digits.replace(".", "").strip("0") for digits in (theirs, ours))
    return is_piece or is_mistyped or (sorted(theirs) == sorted(ours) and (len(ours) > 1 or "%" in written))


def is_near(given: float, value: float) -> bool:
    return abs(given) / 2 <= abs(value) <= abs(given) * 2


def may_mean(written: str, code: str) -> bool:
    """Whether an amount that was read in one currency may be in another."""
    return written == code or bool(re.fullmatch(SHARED_SIGNS.get(written, ""), code))
