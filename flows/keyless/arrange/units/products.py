"""Finds the ways in which measures, each multiplying or dividing, give the unit that is wanted."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from flows.keyless.arrange.units.measures import MONEY, Measure, Wanted
from renderers.quantities import unit_table

BASES = {
    "length": {"length": 1},
    "area": {"length": 2},
    "volume": {"volume": 1},
    "mass": {"mass": 1},
    "data": {"data": 1},
    "energy": {"energy": 1},
    "power": {"energy": 1, "s": -1},
    "charge": {"charge": 1},
    "current": {"charge": 1, "s": -1},
    "voltage": {"energy": 1, "charge": -1},
    "resistance": {"energy": 1, "charge": -2, "s": 1},
    "frequency": {"s": -1},
}
"""The dimensions that only multiply and divide. A temperature or an angle does not."""
COULOMBS_IN_A_MAH = 3.6
PERIODS = {
    ("year", "month"): 12,
    ("year", "quarter"): 4,
    ("year", "fortnight"): 26,
    ("year", "week"): 52,
    ("year", "day"): 365,
    ("quarter", "month"): 3,
    ("fortnight", "week"): 2,
    ("week", "day"): 7,
}
"""How many of the second make the first. A month has no agreed number of days or weeks."""
ROUND_THE_CLOCK = {("day", "s"): 86_400, ("week", "s"): 604_800, ("year", "s"): 31_536_000}
"""These hold for a dripping tap, but not for a wage."""
CALENDAR = {period for pair in PERIODS for period in pair}


@dataclass(frozen=True)
class Product:
    factors: list[tuple[Measure, int]]
    """Each with 1 if it multiplies, or -1 if it divides."""
    constant: float
    """What converts between their units."""
    unit: str
    per: str


def products(measures: list[Measure], wanted: Wanted) -> Iterator[tuple[bool, Product]]:
    """Each with whether it had to turn one period into another."""
    # The kilograms of "15 mg per kg" are of another thing than its milligrams, so the two do not cancel.
    apart = {one.per for one in measures if one.unit not in CALENDAR and _is_ratio(one)} - {wanted.unit}
    sized = [size for one in measures if (size := _size(one.unit, one.per, apart))]
    kinds = {frozenset(powers.items()) for powers, _ in sized}
    has_rate = any(one.per or one.unit == "%" for one in measures) or any(len(powers) > 1 for powers, _ in sized)
    is_linked = wanted.per or (len(measures) > 1 and has_rate)
    # Two amounts of one kind may be added, or be the sides of any shape.
    if len(kinds) < len(measures) or not is_linked or (len(measures) == 1 and measures[0].per in ("", wanted.per)):
        return
    periods = PERIODS | ({} if any(one.unit == MONEY for one in measures) else ROUND_THE_CLOCK)
    if any(one.per == "day" and one.unit in (MONEY, "hour") for one in measures):  # these may be working days
        periods = {pair: count for pair, count in periods.items() if "day" not in pair}
    for unit, per in _answers(measures, wanted):
        if not (answer := _size(unit, per, apart)):
            continue
        for signs in product((1, -1), repeat=len(measures)):
            if any(sign < 0 and one.unit == "%" for one, sign in zip(measures, signs, strict=True)):
                continue
            left, constant = Counter[str](), 1.0
            for (powers, scale), sign in [*zip(sized, signs, strict=True), (answer, -1)]:
                left.update({base: sign * power for base, power in powers.items()})
                constant *= scale**sign
            above, below = tuple((+left).elements()), tuple((-left).elements())
            if not above and not below:
                yield False, Product(list(zip(measures, signs, strict=True)), _tidy(constant), unit, per)
            elif len(above) == len(below) == 1 and (count := periods.get(above + below) or periods.get(below + above)):
                constant *= count if above + below in periods else 1 / count
                yield True, Product(list(zip(measures, signs, strict=True)), _tidy(constant), unit, per)


def _answers(measures: list[Measure], wanted: Wanted) -> Iterator[tuple[str, str]]:
    """What the answer may be measured in. Where the question does not say, it is a unit that it uses."""
    used = [one.per for one in measures if one.per and (wanted.kind or (len(measures) == 2 and not wanted.per))]
    used += [one.unit for one in measures if one.unit != "%"]
    units = [wanted.unit] if wanted.unit else list(dict.fromkeys(used))
    if wanted.kind:
        units = [unit for unit in units if unit_table.dimension(unit) == wanted.kind]
    # "120 ml 7 times a day" is an amount a day, unless some span of time is given.
    has_span = any(one.unit in CALENDAR and not one.per for one in measures)
    kept = [one.per for one in measures if one.per in CALENDAR and not has_span and len(measures) > 1]
    seen = set()
    for unit, per in product(units, [wanted.per] if wanted.per else ["", *kept]):
        kind = unit if unit in CALENDAR or any(_is_ratio(one) for one in measures) else unit_table.dimension(unit)
        if (kind, per) not in seen and unit != per:
            seen.add((kind, per))
            yield unit, per


def _is_ratio(one: Measure) -> bool:
    return one.unit != one.per and unit_table.dimension(one.unit) == unit_table.dimension(one.per) != "time"


def _size(unit: str, per: str, apart: set[str]) -> tuple[dict[str, int], float] | None:
    """Its powers of the base units, and how many of them it is."""
    if per:
        above, below = _size(unit, "", apart), _size(per, "", apart)
        if not (above and below):
            return None
        powers = Counter(above[0])
        powers.subtract(below[0])
        return {base: power for base, power in powers.items() if power}, above[1] / below[1]
    if unit == "%":
        return {}, 0.01
    if unit == MONEY or unit in CALENDAR | apart or unit.startswith("#"):
        return {unit: 1}, 1
    dimension, size = unit_table.SIZES.get(unit, ("", 0))
    if dimension == "time":
        return {"s": 1}, size
    return (
        (BASES[dimension], size * (COULOMBS_IN_A_MAH if dimension == "charge" else 1)) if dimension in BASES else None
    )


def _tidy(number: float) -> float:
    return 1 if math.isclose(number, 1) else float(f"{number:.12g}")
