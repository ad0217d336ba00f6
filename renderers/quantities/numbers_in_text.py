"""Reads numbers out of prose, as people write them: "$1.2k", "four", "128,000원", "12만 8천", "네 명"."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from renderers.quantities import number_spellings
from renderers.quantities.number_spellings import either
from renderers.quantities.unit_table import SIGNS, SUFFIXES, Kind


@dataclass(frozen=True)
class Figure:
    value: float
    start: int
    end: int
    """With `start`, the span of the number, its sign, any currency sign before it and its scale, but not its unit."""
    text: str
    unit: str = ""
    """An ISO currency code, `%`, a unit of time in English (`year`), `people`, or else nothing."""
    kind: Kind | None = None
    """`name` is a number that is part of a word, as in Q3."""
    spelled: bool = False
    resolution: float = 1
    """The size of its last written digit: 100,000 for "1.2 million"."""
    others: tuple[float, ...] = ()
    """What else it could mean: 1234 for "1.234", or the items of "320,410"."""


SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
UNIT = re.compile("[ -]?(?:" + "|".join(f"({pattern})" for *_, pattern in SUFFIXES) + ")", re.IGNORECASE)

NUMBER = re.compile(
    rf"""
    (?P<date> (?<![\d.]) (?: \d{{4}}[-/.]\d\d?[-/.]\d\d? | \d\d?[-/.]\d\d?[-/.]\d{{4}} | \d{{4}}-[01]\d ) (?!\d) )
  | (?! [ ] | (?<=[a-z])(?-i:[a-z]) )  # none starts at a space or inside a word, and saying so saves time
    (?P<minus> (?<![\w)%°])[-−] | \bminus\s | \bnegative\s | 영하\s? | 마이너스\s? )?
    (?: (?P<sign> (?-i:{either(SIGNS)}) ) \s? (?P<owed>-)? )?
    (?:
        (?P<eastern> {number_spellings.EASTERN} )
      | (?P<fraction> {number_spellings.FRACTION} )
      | (?P<digits> {number_spellings.DIGITS} )
        (?: \s?(?P<scale> (?a:{either(number_spellings.SCALES)}) )s?\b
          | (?P<short> (?a:{either(SHORT_SCALES)}) )(?![a-z²³\d]|(?<!k)/) )?
      | (?P<english> {number_spellings.ENGLISH} )
      | (?<![가-힣]) (?P<sino> {number_spellings.SINO} )
      | (?<![가-힣]) (?P<native> {number_spellings.NATIVE} | (?P<days> {either(number_spellings.DAY_COUNTS)} ) )
    )
    (?P<half> \sand\sa\shalf\b )?
    """,
    re.VERBOSE | re.IGNORECASE,
)
READERS = {
    "digits": number_spellings.digits,
    "fraction": number_spellings.fraction,
    "eastern": number_spellings.eastern,
    "english": number_spellings.english,
    "sino": number_spellings.eastern,
    "native": number_spellings.native,
}
MONTHS = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
AFTER_MONTH = re.compile(rf"(?:{MONTHS}|\d월)\s?$", re.IGNORECASE)
YEAR = re.compile(
    r"\b(?:in|since|until|by|year|fy|(?:19|20)\d\d (?:to|and)) #|# (?:to|and) (?:19|20)\d\d\b", re.IGNORECASE
)
COMPANY = re.compile(r"#\s?(?:friend|guest)|\bwith #|(?:친구|동료)들? ?#", re.IGNORECASE)
"""Words around a number of people, which stands as #, that leave the speaker out."""
BESIDES_ME = re.compile(
    r"\b(?:me|myself|I) (?:and|plus|\+) (?:my )?#|# other|# [a-z ]+ (?:and|with) (?:me|I)\b"
    r"|[나저](?:랑|와|하고| 빼고| 말고)[^,.\d]*#",
    re.IGNORECASE,
)
"""The same, for a number that need not be followed by a word for people."""
MAX_DIGITS = 60


def read(text: str) -> list[Figure]:
    """Every number in the text, in order."""
    return [figure for match in NUMBER.finditer(text) if len(match[0]) <= MAX_DIGITS for figure in _figures(match)]


def values(text: str) -> set[float]:
    """The size of every number in the text, under each of its readings."""
    return sizes(read(text))


def sizes(figures: Iterable[Figure]) -> set[float]:
    return {abs(value) for figure in figures for value in (figure.value, *figure.others)}


def within(value: object) -> Iterator[float]:
    """The size of every number in a spec, those in its texts included."""
    if isinstance(value, str):
        yield from values(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from within(item)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield abs(value)


def unit_of(text: str) -> tuple[Kind | None, str]:
    """The kind and the usual name of the unit that the text starts with."""
    match = UNIT.match(text)
    return SUFFIXES[match.lastindex - 1][:2] if match and match.lastindex else (None, "")


def _figures(match: re.Match[str]) -> list[Figure]:
    text, (start, end) = match.string, match.span()
    if match["date"]:
        parts = re.finditer(r"\d+", match[0])
        return [Figure(int(part[0]), start + part.start(), start + part.end(), part[0], kind="date") for part in parts]
    before, after = text[max(0, start - 16) : start], text[end : end + 32]
    way = next(way for way in READERS if match[way])
    reading = READERS[way](match[way])
    kind, unit = _kind(match, reading.value, before, after)
    others = list(_regrouped(match["digits"], before, after)) if match["digits"] else []
    # "320,410" may be two items, but "$320,410" is one amount.
    items = set(match[way].split(",")) if match["sign"] else set()
    reading = reading._replace(others=tuple(one for one in reading.others if str(one) not in items))

    if match["scale"]:
        reading = reading.times(number_spellings.SCALES[match["scale"].lower()])
    elif match["short"] and (kind == "money" or match["short"] in ("k", "K", "M", "bn", "mil")):
        reading = reading.times(SHORT_SCALES[match["short"].lower()])
    elif match["short"]:  # metres or bytes
        end, kind, unit = match.start("short"), None, ""
        others.append(reading.value * SHORT_SCALES[match["short"].lower()])
    value = reading.value
    if match["half"] or (kind == "time" and re.match(r"\s?(?:시간|년|달|개월)\s?반(?!환|복|납)", after)):
        others.append(value)
        value += Decimal("0.5")
    around = f"{before}#{after}"
    if (kind == "people" and COMPANY.search(around)) or (kind in (None, "people") and BESIDES_ME.search(around)):
        others.append(value + 1)
    if match["minus"] or match["owed"]:
        value = -value

    spelled, readings = way in ("english", "sino", "native"), tuple(map(_plain, [*reading.others, *others]))
    return [
        Figure(_plain(value), start, end, text[start:end], unit, kind, spelled, float(reading.resolution), readings)
    ]


def _kind(match: re.Match[str], value: Decimal, before: str, after: str) -> tuple[Kind | None, str]:
    if match["sign"]:
        return "money", SIGNS[match["sign"]]
    if match["days"]:
        return "time", "day"
    if match["native"] and after.startswith("이"):
        return "people", "people"
    kind, unit = unit_of(after)
    if not match["digits"] or match["scale"]:
        return kind, unit
    if re.search(r"[A-Za-z_]$", before) and not re.search(r"(?:\d[a-z]{0,3}|\bx)$", before):
        return "name", ""
    if re.match(r"\([a-z]\)", after) or re.search(r"\b[A-Z]+-$", before):  # 403(b), W-2
        return "name", ""
    if before.rstrip().endswith("년") and after.startswith("분기"):
        return "date", ""
    if 1900 <= value <= 2100 and match["digits"].isdigit():
        is_date = unit == "year" or (not kind and (YEAR.search(f"{before}#{after}") or AFTER_MONTH.search(before)))
    else:
        is_a_day = unit == "day" or not (unit or before.rstrip().endswith("월"))  # a Korean date always has its 일
        is_whole = match["digits"].isdigit() and not match["minus"]
        is_date = is_whole and value <= 31 and is_a_day and AFTER_MONTH.search(before)
    return ("date", "") if is_date else (kind, unit)


def _regrouped(written: str, before: str, after: str) -> Iterator[Decimal]:
    """In much of the world, "6,1" and "128 000" are one number each."""
    if not written.isdigit():
        return
    if decimals := re.match(r",(\d\d?)(?![\d,])", after):
        yield Decimal(f"{written}.{decimals[1]}")
    if whole := re.search(r"(?<![\d,])(\d+),$", before):
        yield Decimal(f"{whole[1]}.{written}")
    head = re.search(r"(?<!\d)\d{1,3}(?:[\s']\d{3})*[\s']$", before) if len(written) == 3 else None
    tail = re.match(r"(?:[\s']\d{3})+(?!\d)", after)
    if head or tail:
        yield Decimal(re.sub(r"\D", "", (head[0] if head else "") + written + (tail[0] if tail else "")))


def _plain(value: Decimal) -> float:
    return int(value) if value == value.to_integral_value() else float(value)
