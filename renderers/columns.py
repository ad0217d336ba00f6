"""Turns a file's text cells into typed columns: finds the header, and reads "9,900원", "12%" and dates."""

import re
from collections.abc import Sequence

from duckdb import DuckDBPyRelation

from renderers import figures, units

HEAD_ROWS = 60
SAMPLE_ROWS = 2000
SPACES = " \t\u00a0\u202f\u3000\u200b\ufeff"
BLANKS = ("", "-", "–", "—", "n/a", "na", "#n/a", "null", "nan", "none", "#div/0!", "없음")
TOTAL = r"(grand |sub)?totals?:?|sum|합 ?계|총 ?계|총합|소계"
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
HAS_DATE = re.compile(r"\d{1,4}\D{1,2}\d\d?\D{1,2}\d{1,4}|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d\d?,? \d{4}")


class FileError(Exception):
    """A file cannot be read, or can be read in two ways. The message names the cause."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def tidy(lines: DuckDBPyRelation) -> list[DuckDBPyRelation]:
    """The rows under the header, named by it, without titles, empty rows and totals. Empty if there is no table."""
    cells = [f"nullif(trim({name}, '{SPACES}'), '')" for name in lines.columns]
    lines = lines.project(", ".join(f"{cell} AS {name}" for cell, name in zip(cells, lines.columns, strict=True)))
    lines = lines.filter(" OR ".join(f"{name} IS NOT NULL" for name in lines.columns))
    head = lines.limit(HEAD_ROWS).fetchall()
    if not head:
        return []
    filled = [sum(cell is not None for cell in row) for row in head]
    # A header fills nearly every column. One blank is allowed for the corner above row labels.
    first = next(
        index
        for index, count in enumerate(filled)
        if count == max(filled)
        or (count > max(1, max(filled) // 2) or (count == 1 and max(filled) == 2 and head[index][0] is None))
    )
    header = head[first]
    kept = [at for at in range(len(header)) if any(row[at] is not None for row in head[first:])]
    names: list[str] = []
    for at in kept:
        name = " ".join((header[at] or f"column {at + 1}").split())[:150]
        names.append(name if name.casefold() not in map(str.casefold, names) else f"{name} {at + 1}")
    lead, *rest = (lines.columns[at] for at in kept)
    repeated = " AND ".join(f"{lines.columns[at]} IS NOT DISTINCT FROM {_literal(header[at])}" for at in kept)
    total = f"coalesce(regexp_full_match({lead}, '(?i){TOTAL}'), false)"
    note = (
        " AND ".join(
            [
                f"regexp_matches({lead}, '(?i)^(#|※|\\*|source|note|generated|exported|출처|주[:)]|단위)')",
                *(f"{name} IS NULL" for name in rest),
            ]
        )
        if rest
        else "false"
    )
    body = lines.limit(2**62, offset=first + 1).filter(
        f"NOT ({repeated}) AND NOT {total} AND NOT coalesce({note}, false)"
    )
    return [
        body.project(", ".join(f"{lines.columns[at]} AS {quoted(name)}" for at, name in zip(kept, names, strict=True)))
    ]


def typed(relation: DuckDBPyRelation, *, point: bool) -> DuckDBPyRelation:
    """Reads each text column as numbers or dates if all of it is. `point` says that 1.234 is a fraction, if unclear."""
    sample = relation.limit(SAMPLE_ROWS).fetchall()
    texts = {
        name: list(
            dict.fromkeys(
                row[at].strip() for row in sample if row[at] is not None and row[at].strip().lower() not in BLANKS
            )
        )
        for at, name in enumerate(relation.columns)
        if str(relation.types[at]) == "VARCHAR"
    }
    amounts = {name: found for name, values in texts.items() if (found := _amounts(values))}
    styles = {next(iter(marks)) for _, marks, _ in amounts.values() if len(marks) == 1}
    readings: dict[str, list[str]] = {}
    for name, values in texts.items():
        cell = f"CASE WHEN lower(trim({quoted(name)})) NOT IN {BLANKS} THEN trim({quoted(name)}) END"
        if name in amounts:
            unit, marks, unclear = amounts[name]
            settled = (
                marks
                if len(marks) == 1
                else styles
                if len(styles) == 1
                else {"."}
                if point or not unclear or unit in ("KRW", "USD")
                else set()
            )
            if not settled:
                raise FileError(
                    f"in the column {name!r}, {unclear} could have a decimal mark or a thousands mark. Save the numbers without thousands marks."
                )
            readings[name] = [cell, _number(cell, next(iter(settled)), values)]
        elif values and all(HAS_DATE.match(value) for value in values):
            readings[name] = [cell, *(_date(cell, order, values) for order in (MONTH_FIRST, DAY_FIRST))]
    chosen = _proven(relation, readings)
    columns = []
    for name in relation.columns:
        unit = amounts[name][0] if name in amounts and name in chosen and not units.split_header(name)[1] else ""
        columns.append(f"{chosen.get(name, quoted(name))} AS {quoted(units.header(name, unit))}")
    return relation.project(", ".join(columns))


def _proven(relation: DuckDBPyRelation, readings: dict[str, list[str]]) -> dict[str, str]:
    """For each column, the reading that loses no cell of the whole file. Numbers that are all whole become integers."""
    tests = []
    for cell, *ways in readings.values():
        tests += [f"count(*) FILTER ({cell} IS NOT NULL AND {way} IS NULL)" for way in ways]
        tests.append(
            f"min({cell}) FILTER ({ways[0]} <> {ways[1]})"
            if ways[1:]
            else f"bool_and({ways[0]} % 1 = 0 AND abs({ways[0]}) < 1e15)"
        )
    answers = iter(relation.aggregate(", ".join(tests)).fetchall()[0] if tests else ())
    chosen = {}
    for name, (_, *ways) in readings.items():
        whole = [way for way in ways if not next(answers)]
        last = next(answers)
        if len(whole) == 2 and last:
            raise FileError(
                f"in the column {name!r}, {last} could have the day or the month first. Save the dates as YYYY-MM-DD."
            )
        if whole:
            chosen[name] = f"({whole[0]})::BIGINT" if len(ways) == 1 and last else whole[0]
    return chosen


def _amounts(values: Sequence[str]) -> tuple[str, set[str], str | None] | None:
    """If these are numbers of one unit: the unit, the decimal marks that fit, and a value on which those differ."""
    matches = [match for value in values if (match := AMOUNT.fullmatch(value))]
    if not matches or len(matches) < len(values):
        return None
    found = {_unit(sign) for match in matches for sign in (match["before"], match["after"]) if sign}
    digits = [match["digits"] for match in matches]
    marks = {mark for mark, style in ((".", POINT), (",", COMMA)) if all(style.fullmatch(one) for one in digits)}
    if None in found or len(found) > 1 or not marks or any(one.isdigit() and len(one) > 15 for one in digits):
        return None  # words, mixed units, or codes such as 007
    return (found.pop() if found else "") or "", marks, next((one for one in digits if "." in one or "," in one), None)


def _unit(sign: str) -> str | None:
    kind, unit = figures.unit_of(sign)
    known = (
        figures.SIGNS.get(sign)
        or units.currency_of(sign)
        or (unit if kind in ("money", "percent") and len(sign) < 3 else None)
    )
    return known or (sign if re.fullmatch(MEASURES, sign) else None)


def _number(cell: str, mark: str, values: Sequence[str]) -> str:
    """SQL that removes only the signs seen in the sample, so that anything else later in the file gives NULL."""
    seen = {character for value in values for character in value if not character.isdigit()} - set(f"eE+-{mark}")
    if not seen and mark == "." and not any(value.endswith("-") for value in values):
        return f"try_cast({cell} AS DOUBLE)"
    dropped = "".join(sorted(seen - {"(", "−"}))
    bare = f"translate({cell}, {_literal(f'{mark}(−{dropped}')}, '.--')"
    return f"try_cast(regexp_replace({bare}, '^(.+)-$', '-\\1') AS DOUBLE)"


def _date(cell: str, order: list[str], values: Sequence[str]) -> str:
    timed = any(":" in value for value in values)
    marks = set("".join(values))
    days = [day for day in DAYS + order if set(re.sub("%.", "", day)) <= marks]
    patterns = ", ".join(_literal(day + time) for day in days or DAYS[:1] for time in (TIMES if timed else [""]))
    parsed = f"try_strptime({cell}, [{patterns}])"
    return f"(CASE WHEN year({parsed}) >= 1000 THEN {parsed} END)::{'TIMESTAMP' if timed else 'DATE'}"


def _literal(text: str | None) -> str:
    return "NULL" if text is None else "'" + text.replace("'", "''") + "'"
