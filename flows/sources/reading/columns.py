"""Turns a file's text cells into typed columns, reading "9,900원", "12%" and dates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from renderers.quantities import formatting, numbers_in_text

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation

SAMPLE_ROWS = 2000
BLANKS = ("", "-", "–", "—", "n/a", "na", "#n/a", "null", "nan", "none", "#div/0!", "없음")
MEASURES = "명|개|건|회|점|대|권|[KMGT]B|[km]?g|[kcm]?m|m?[lL]|kWh|kcal|lbs?|°[CF]"

AMOUNT = re.compile(
    r"(?P<open>\()?[-+−]?\s*(?P<before>[^\d\s.,()+−-]{0,3})\s*[-−]?(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?(?:[eE][+-]?\d+)?)\s*(?P<after>[^\d\s()-]{0,5})(?(open)\)|-?)"
)
POINT = re.compile(r"(?:[1-9]\d{0,2}(?:(?:,\d\d)*(?:[,'’\s]\d{3})+)|[1-9]\d*|0)?(?:\.\d+)?(?:[eE][+-]?\d+)?")
COMMA = re.compile(r"(?:[1-9]\d{0,2}(?:[.'’\s]\d{3})+|[1-9]\d*|0)?(?:,\d+)?(?:[eE][+-]?\d+)?")

DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y. %m. %d", "%Y. %m. %d.", "%Y.%m.%d.", "%Y년 %m월 %d일", "%Y년%m월%d일"]
DAYS += ["%d.%m.%Y", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y", "%b %d %Y", "%B %d %Y"]
MONTH_FIRST, DAY_FIRST = ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y"], ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y"]
TIMES = [
    "",
    " %H:%M",
    " %H:%M:%S",
    "T%H:%M:%S",
    "T%H:%M:%SZ",
    "T%H:%M",
    " %H:%M:%S.%f",
    "T%H:%M:%S.%f",
    "T%H:%M:%S.%fZ",
    " %I:%M %p",
    " %I:%M:%S %p",
]
DATE_HEADING = re.compile(r"(?i)(?:\b|_)date\b|날짜|일자")
SERIAL = re.compile(r"[2-6]\d{4}")
"""A spreadsheet's count of days, from 1954 to 2091."""
HAS_DATE = re.compile(r"\d{1,4}\D{1,2}\d\d?\D{1,2}\d{1,4}|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d\d?,? \d{4}")


class FileError(Exception):
    """A file cannot be read, or can be read in two ways. The message names the cause."""


class Amounts(NamedTuple):
    unit: str
    marks: set[str]
    """The decimal marks under which every value is a number."""
    unclear: str | None
    """A value that differs between them."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def typed(relation: DuckDBPyRelation, *, point: bool) -> DuckDBPyRelation:
    """Reads each text column as numbers or dates, if all of it is. `point` settles 1.234 where nothing else does."""
    sample = relation.limit(SAMPLE_ROWS).fetchall()
    texts = {
        name: [text for text in dict.fromkeys((row[at] or "").strip() for row in sample) if text.lower() not in BLANKS]
        for at, name in enumerate(relation.columns)
        if str(relation.types[at]) == "VARCHAR"
    }
    amounts = {name: found for name, values in texts.items() if (found := _amounts(values))}
    evident = {mark for found in amounts.values() if len(found.marks) == 1 for mark in found.marks}
    readings: dict[str, list[str]] = {}
    for name, values in texts.items():
        cell = quoted(name)
        if name in amounts and DATE_HEADING.search(name) and all(SERIAL.fullmatch(value) for value in values):
            readings[name] = [f"DATE '1899-12-30' + try_cast({cell} AS INTEGER)"] * 2
        elif name in amounts:
            readings[name] = [_number(cell, _mark(name, amounts[name], evident, point), values)]
        elif values and all(HAS_DATE.match(value) for value in values):
            readings[name] = [_date(cell, order, values) for order in (MONTH_FIRST, DAY_FIRST)]
    chosen = _proven(relation, readings)
    columns = []
    for name in relation.columns:
        unit = amounts[name].unit if name in amounts and name in chosen and not formatting.split_header(name)[1] else ""
        columns.append(f"{chosen.get(name, quoted(name))} AS {quoted(formatting.header(name, unit))}")
    return relation.project(", ".join(columns))


def _proven(relation: DuckDBPyRelation, readings: dict[str, list[str]]) -> dict[str, str]:
    """For each column, the reading that loses no cell of the whole file. A number has one reading, and a date two."""
    if not readings:
        return {}
    columns, tests = [], []
    for at, (name, ways) in enumerate(readings.items()):
        columns += [f"{quoted(name)} AS text{at}", *(f"{way} AS way{at}_{n}" for n, way in enumerate(ways))]
        lost = f"CASE WHEN way{at}_{{}} IS NULL THEN lower(trim(text{at})) NOT IN {BLANKS} END"
        tests += [f"bool_or({lost.format(n)})" for n in range(len(ways))]
        if len(ways) == 2:
            tests.append(f"first(text{at}) FILTER (way{at}_0 <> way{at}_1)")
        else:
            tests.append(f"bool_and(way{at}_0 = floor(way{at}_0) AND abs(way{at}_0) < 1e15)")
    answers = iter(relation.project(", ".join(columns)).aggregate(", ".join(tests)).fetchall()[0])
    chosen = {}
    for name, ways in readings.items():
        sound, last = [way for way in ways if not next(answers)], next(answers)
        if len(sound) == 2 and last:
            raise FileError(
                f"in the column {name!r}, {last} could have the day or the month first. Save the dates as YYYY-MM-DD."
            )
        if sound:
            chosen[name] = f"({sound[0]})::BIGINT" if len(ways) == 1 and last else sound[0]
    return chosen


def _mark(name: str, amounts: Amounts, evident: set[str], point: bool) -> str:
    """The decimal mark: the column's own if only one fits, else the one that the file's other columns show."""
    for marks in (amounts.marks, evident):
        if len(marks) == 1:
            return next(iter(marks))
    if point or not amounts.unclear or amounts.unit in ("KRW", "USD"):
        return "."
    raise FileError(
        f"in the column {name!r}, {amounts.unclear} could have a decimal mark or a thousands mark. "
        "Save the numbers without thousands marks."
    )


def _amounts(values: Sequence[str]) -> Amounts | None:
    """What these numbers have in common, if they are numbers of one unit."""
    matches = [match for value in values if (match := AMOUNT.fullmatch(normalize("NFKC", value)))]
    if not matches or len(matches) < len(values):
        return None
    found = {unit_of(sign) for match in matches for sign in (match["before"], match["after"]) if sign}
    digits = [match["digits"] for match in matches]
    marks = {mark for mark, style in ((".", POINT), (",", COMMA)) if all(style.fullmatch(one) for one in digits)}
    if None in found or len(found) > 1 or not marks or any(one.isdigit() and len(one) > 15 for one in digits):
        return None  # words, mixed units, or codes such as 007
    unclear = next((one for one in digits if "." in one or "," in one), None)
    return Amounts(next(iter(found), "") or "", marks, unclear)


def unit_of(sign: str) -> str | None:
    kind, unit = numbers_in_text.unit_of(sign)
    known = (
        numbers_in_text.SIGNS.get(sign)
        or formatting.currency_of(sign)
        or (unit if kind in ("money", "percent") and len(sign) < 3 else None)
    )
    return known or (sign if re.fullmatch(MEASURES, sign) else None)


def _number(cell: str, mark: str, values: Sequence[str]) -> str:
    """SQL that removes only the signs seen in the sample, so that anything else later in the file gives NULL."""
    seen = set("".join(values)) - set(f"0123456789eE+-{mark}")
    if not seen and mark == "." and not any(value.endswith("-") for value in values):
        return f"try_cast(nullif(lower({cell}), 'nan') AS DOUBLE)"
    swaps = {mark: ".", "(": "-", "−": "-"}
    swaps |= {sign: plain for sign in seen if (plain := normalize("NFKC", sign)) in "0123456789"}
    swaps |= {sign: swaps[plain] for sign in seen if (plain := normalize("NFKC", sign)) in swaps}
    dropped = "".join(sorted(seen - swaps.keys()))
    bare = f"translate({cell}, {literal(''.join(swaps) + dropped)}, {literal(''.join(swaps.values()))})"
    return f"try_cast(regexp_replace({bare}, '^(.+)-$', '-\\1') AS DOUBLE)"


def _date(cell: str, order: list[str], values: Sequence[str]) -> str:
    timed = any(":" in value for value in values)
    marks = set("".join(values))
    days = [day for day in order + DAYS if set(re.sub("%.", "", day)) <= marks]
    patterns = ", ".join(literal(day + time) for day in days or DAYS[:1] for time in (TIMES if timed else [""]))
    if not timed and all(re.fullmatch(r"\d{4}-\d\d-\d\d", value) for value in values):
        return f"try_cast({cell} AS DATE)"  # several times faster
    parsed = f"try_strptime({cell}, [{patterns}])"
    return f"(CASE WHEN year({parsed}) >= 1000 THEN {parsed} END)::{'TIMESTAMP' if timed else 'DATE'}"


def literal(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"
