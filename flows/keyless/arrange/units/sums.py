"""Answers a question whose units leave only one sum: 65 g a day and a 4 kg bag give days in just one way.

Each amount multiplies or divides. If exactly one choice gives the unit that is asked for, that is the calculator.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product

from flows.keyless.arrange.question import Question
from flows.keyless.arrange.units.accounting import FEE, is_accounted_for, takes_percentages
from flows.keyless.arrange.units.measures import EACH, ITEM, MONEY, PEOPLE, Measure, Measured, Wanted
from flows.keyless.arrange.units.products import CALENDAR, Product, products
from flows.keyless.arrange.vocabulary import Words
from renderers.quantities import unit_table

MOST_AMOUNTS, MOST_FACTORS = 6, 4
JOINS = re.compile(r"(?: [a-z]+)?,? (?:and |plus |\+ )?|[가-힣]{0,2}?(?:이?랑|하고|[과와,]) (?:[가-힣]*[^\W서고면] )?")
"""What may stand between two purchases."""
AND = re.compile(r",|\band\b|\bplus\b|\+|^(?:이?랑|하고|[과와])? [가-힣]+ $")
TOTAL = re.compile(r"\b(?:total|altogether)\b|총|합계")


def solve(question: str) -> list[Product]:
    """The products that add up to the answer. Most questions have just one, and those with no clear sum have none."""
    asked = Question(question)
    if not 1 <= len(asked.amounts) <= MOST_AMOUNTS or len(asked.currencies - {""}) > 1:
        return []
    read = Measured(asked)
    if any(one.value <= 0 for one in asked.amounts) or not takes_percentages(asked):
        return []
    found = [one] if (one := _product(_with_each(read), read.wanted)) else _purchases(read) or _added(read)
    is_guessed = read.wanted == Wanted() and len(asked.amounts) > 2  # with so many, only a plain product is evident
    if is_guessed and any(sign < 0 and not one.every for part in found for one, sign in part.factors):
        return []
    return found if found and is_accounted_for(asked, read, found) else []


def _product(measures: list[Measure], wanted: Wanted) -> Product | None:
    """The units are first taken as they are written, and only then more loosely."""
    if len(measures) > MOST_FACTORS:
        return None
    for readings in (_as_written, _as_one_thing, _with_bare_counts, _for_no_period):
        choices = [choice for reading in readings(measures, wanted) for choice in _resolved(*reading)]
        found = [one for choice in choices for one in products(*choice)]
        if best := [one for converted, one in found if converted == min(converted for converted, _ in found)]:
            is_agreed = len({(tuple(sign for _, sign in one.factors), one.constant) for one in best}) == 1
            return best[0] if is_agreed else None
    return None


def _with_each(read: Measured) -> list[Measure]:
    """What is asked shows whether an amount is of each thing."""
    measures, wanted = list(read.measures), read.wanted
    clauses = [read.words_around(one) for one in measures]
    named = [at for at, words in enumerate(clauses) if wanted.unit[1:] in Words.of(words) and wanted.unit[:1] == "#"]
    for at, one in enumerate(measures):
        is_a_price = one.unit == MONEY and len(measures) == 2 and measures[1 - at].unit.startswith("#")
        if one.per == EACH and one.unit == MONEY and wanted.per not in CALENDAR | {""}:  # "9 m² at $90, per m²?"
            measures[at] = replace(one, per=EACH if re.search("each|apiece|씩|짜리", clauses[at]) else "")
        elif not one.per and one.amount.unit and named == [at]:  # "a bottle is 24 oz, how many bottles?"
            measures[at] = replace(one, per=wanted.unit)
        elif not one.per and is_a_price and TOTAL.search(read.text, measures[-1].amount.end) and not wanted.per:
            measures[at] = replace(one, per=EACH)  # "12 teas, $3, total?"
    return measures


def _purchases(read: Measured) -> list[Product]:
    """Things that are paid for together: "3 teas at $2 and 2 buns at $3, plus $5 delivery"."""
    if read.wanted not in (Wanted(), Wanted(MONEY), Wanted(kind=MONEY)):
        return []
    left, found, fees = list(read.measures), list[Product](), len(FEE.findall(read.text))
    while left:
        if pair := _product(left[:2], Wanted(MONEY)) if len(left) > 1 else None:
            follows = found and len(found[-1].factors) > 1
            end = max(one.amount.end for one, _ in found[-1].factors) if found else 0
            if follows and not JOINS.fullmatch(read.text[end : left[0].amount.start].removeprefix("짜리")):
                return []
        elif fees and _is_a_price(left[0], read.text):
            pair, fees = Product([(replace(left[0], unit=MONEY), 1)], 1, MONEY, ""), fees - 1
        else:
            return []
        found.append(pair)
        del left[: len(pair.factors)]
    return found if len(read.measures) > len(found) > 1 and not any(one.unit == "%" for one in read.measures) else []


def _added(read: Measured) -> list[Product]:
    """Amounts of one unit, and their total. With no unit they must be a bare list: "price 20, count 3" is none."""
    first, last = read.measures[0], read.measures[-1]
    gaps = [read.text[one.amount.end : other.amount.start] for one, other in pairwise(read.measures)]
    is_alike = len({(one.unit, one.per, one.amount.unit) for one in read.measures}) == 1 and first.per != EACH
    is_listed = all(JOINS.fullmatch(gap) if not first.amount.unit else AND.search(gap) for gap in gaps)
    is_listed &= len(gaps) > 1 or "," not in "".join(gaps)  # the second of "$80, $10 voucher" may be taken off
    is_asked = TOTAL.search(read.text, last.amount.end) and read.wanted.unit in ("", first.unit) and not read.wanted.per
    if not (gaps and is_alike and is_listed and is_asked) or unit_table.dimension(first.unit) in ("%", "temperature"):
        return []
    return [Product([(one, 1)], 1, one.unit, one.per) for one in read.measures]


def _is_a_price(one: Measure, text: str) -> bool:
    """Such as "900 setup", but not "900 guests"."""
    is_named = not one.amount.unit and re.match(r" [a-z]*[^\Ws]\b", text[one.amount.end :])
    return not one.per and (one.unit == MONEY or bool(is_named and one.unit != PEOPLE))


def _as_written(measures: list[Measure], wanted: Wanted) -> Iterator[tuple[list[Measure], Wanted]]:
    yield measures, wanted


def _with_bare_counts(measures: list[Measure], wanted: Wanted) -> Iterator[tuple[list[Measure], Wanted]]:
    """A number with no unit is money at first. But the 8 of "150 guests, 8 per table" counts guests."""
    things = {unit for unit in [*(one.unit for one in measures), wanted.unit] if unit.startswith("#")}
    if len(measures) == 2 and wanted.unit == measures[0].unit != MONEY and not measures[0].per:
        size, count = measures
        if not count.amount.unit and count.per in CALENDAR and wanted.per in CALENDAR:  # "21 g, 3 a day"
            yield [replace(size, per=ITEM), replace(count, unit=ITEM)], wanted
    for at, one in enumerate(measures):
        for thing in sorted(things) if one.unit == MONEY and not one.amount.unit and one.per not in ("", EACH) else ():
            yield [*measures[:at], replace(one, unit=thing), *measures[at + 1 :]], wanted


def _for_no_period(measures: list[Measure], wanted: Wanted) -> Iterator[tuple[list[Measure], Wanted]]:
    """In "1.8 g per kg, 72 kg. Grams a day?" the day changes nothing. A percentage may well be a year's, though."""
    is_timed = any(one.unit in CALENDAR or one.per in CALENDAR for one in measures)
    has_share = any(one.unit == "%" for one in measures)
    if wanted.per in CALENDAR and not is_timed and len(measures) > 1 and (wanted.per == "year" or not has_share):
        for reading in (_as_written, _as_one_thing):
            yield from reading(measures, replace(wanted, per=""))
    elif wanted.per not in CALENDAR | {""} and measures[0].per == "year":  # a salary, and the hours that it pays for
        yield [replace(measures[0], per=""), *measures[1:]], wanted


def _resolved(measures: list[Measure], wanted: Wanted) -> Iterator[tuple[list[Measure], Wanted]]:
    """Every way to say what "each" is of."""
    units = [unit for unit in dict.fromkeys([*(one.unit for one in measures), wanted.unit]) if unit not in ("", MONEY)]
    counted = [unit for unit in units if unit.startswith("#")]
    options = [
        [
            replace(one, per=unit)
            for unit in counted or units
            if unit_table.dimension(unit) != unit_table.dimension(one.unit)
        ]
        if one.per == EACH
        else [one]
        for one in measures
    ]
    for chosen in product(*options):
        for per in counted if wanted.per == EACH else [wanted.per]:
            yield list(chosen), replace(wanted, per=per)


def _as_one_thing(measures: list[Measure], wanted: Wanted) -> Iterator[tuple[list[Measure], Wanted]]:
    """One thing under two names: "26 checks" and "per paycheck". Each name must be of no use without the other."""
    above = {unit for unit in [*(one.unit for one in measures), wanted.unit] if unit.startswith("#")}
    below = {per for per in [*(one.per for one in measures), wanted.per] if per.startswith("#")}
    if len(below - above) == 1 and not {"#workday"} & below:
        (other,) = below - above
        for thing in above - below:
            renamed = [replace(one, per=thing) if one.per == other else one for one in measures]
            yield renamed, replace(wanted, per=thing) if wanted.per == other else wanted
