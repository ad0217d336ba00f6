"""Reads a column of dates or times, in the one order of day, month and year that fits all of them."""

import datetime as dt
import re
from collections.abc import Sequence

from duckdb import DuckDBPyConnection

from renderers.quantities.kinds import identifies
from sources.queries.sql import literal
from sources.terms import FileError, Note, Unclear

_YEAR_FIRST = [f"%Y{mark}%m{mark}%d{end}" for mark in ("-", "/", ".", ". ") for end in ("", ".")]
_EAST_ASIAN = ["%Y년 %m월 %d일", "%Y년%m월%d일", "%Y年%m月%d日"]
_NAMING_THE_MONTH = [
    pattern.format(month)
    for month in ("%b", "%B")
    for pattern in ("%d {} %y", "%d {} %Y", "%d-{}-%y", "%d-{}-%Y", "{} %d, %Y", "{} %d %Y")
]
_CLEAR = [*_YEAR_FIRST, *_EAST_ASIAN, "%d.%m.%Y", "%d. %m. %Y", *_NAMING_THE_MONTH]
_ORDERS = {
    "dmy": ["%d/%m/%y", "%d/%m/%Y", "%d-%m-%y", "%d-%m-%Y", "%d.%m.%y", "%d. %m. %y", "%d. %m. %y.", "%d.%m.%y."],
    "mdy": ["%m/%d/%y", "%m/%d/%Y", "%m-%d-%y", "%m-%d-%Y"],
    "ymd": ["%y/%m/%d", "%y-%m-%d", "%y.%m.%d", "%y. %m. %d", "%y. %m. %d.", "%y.%m.%d."],
}
_CLOCKS = ["%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%H:%M:%S.%n", "%I:%M %p", "%I:%M:%S %p"]
_ZONED = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d+)?)? ?(Z|[+-]\d\d(:?\d\d)?)")
_SHORT = re.compile(r"\d\d\D ?\d\d?\D ?\d\d?(?!\d)")
_WHOLE_YEAR = r"^[^:]*\d{4}"
YEARS_AHEAD = 20
_UTC = r"( \+00:?00)? ?(UTC|GMT)$"
_HALF_DAY = r"(오전|오후) ([\d:]+)$"
_NAMED = re.compile(
    r"(?i)^(?!.*\b(to|since|from|until)[ _]date).*(\b|_)date$|^(date|fecha)(\b|_)|datum$|날짜|일자|日付|日期"
)
_CODES = {
    "strptime({}::VARCHAR, '%Y%m%d')::DATE": (19000101, 20991231),
    "DATE '1899-12-30' + {}::INTEGER": (20_000, 60_000),
    "TIMESTAMP '1899-12-30' + to_seconds(round({} * 86400))": (20_000, 60_000),
    "epoch_ms({}::BIGINT)": (10**11, 4 * 10**12),
}
"""How numbers stand for dates, and in what range: packed digits, a spreadsheet's serial days, and pandas' JSON."""


def coded(
    db: DuckDBPyConnection, rows: str, number: str, heading: str, examples: Sequence[str], notes: list[Note]
) -> str | None:
    """SQL for the dates that a column of numbers stands for. Serial days look like any amount, so need a heading."""
    for sql, (low, high) in _CODES.items():
        is_packed = "strptime" in sql and not identifies(heading) and "(" not in heading
        spelling = r"(\d+)([.,]\d+)?" if "86400" in sql else r"(\d+)"
        fits = all((whole := re.fullmatch(spelling, text)) and low <= int(whole[1]) <= high for text in examples)
        if fits and (is_packed or _NAMED.search(heading)):
            date = sql.format(number)
            [(holds, first, day, count)] = db.sql(
                f"SELECT bool_and({number} BETWEEN {low} AND {high} AND try({date}) IS NOT NULL), min({number}), "
                f"min(try({date})), count(DISTINCT {number}) {rows} {'AND' if 'WHERE' in rows else 'WHERE'} "
                f"{number} IS NOT NULL"
            ).fetchall()
            if holds and (count > 2 or _NAMED.search(heading)):
                notes.append(Note("coded", heading, f"{first} = {day}"))
                return f"({date})"
    return None


class Dates:
    def __init__(self, db: DuckDBPyConnection, rows: str, cell: str, examples: Sequence[str]) -> None:
        """`examples` has one cell of each shape."""
        if any(re.search(_HALF_DAY, text) for text in examples):  # Korean puts it before the time
            cell = f"replace(replace(regexp_replace({cell}, '{_HALF_DAY}', '\\2 \\1'), '오전', 'AM'), '오후', 'PM')"
        self._is_utc = all(re.search(_UTC, text) for text in examples)
        if self._is_utc:
            cell, examples = f"regexp_replace({cell}, '{_UTC}', '')", [re.sub(_UTC, "", text) for text in examples]
        self._db, self._cell, self._examples = db, cell, examples
        self._texts = f"FROM (SELECT DISTINCT {cell} AS text {rows}) WHERE text IS NOT NULL"
        self._is_zoned = all(map(_ZONED.fullmatch, examples))
        self._spans: dict[str, tuple[dt.datetime, dt.datetime]] = {}
        """The orders that read every cell, each with its first and last date."""
        self._odd = examples[0]
        is_clear = all(re.match(r"\d{4}|.*[A-Za-z]{3}", one) for one in examples)
        for order in () if self._is_zoned else ["ymd"] if is_clear else _ORDERS:
            if order != "ymd" or is_clear or all(map(_SHORT.match, examples)):
                read = f"({self._sql('text', order)})::TIMESTAMP"
                [(odd, *span)] = self._ask(f"min(text) FILTER ({read} IS NULL), min({read}), max({read})")
                if odd is None:
                    self._spans[order] = tuple(span)
                self._odd = odd or self._odd
        self.order = next(iter(self._spans)) if len(self._spans) == 1 and not is_clear else None
        """The order that these dates prove."""

    def _ask(self, columns: str) -> list[tuple]:  # type: ignore[type-arg]
        return self._db.sql(f"SELECT {columns} {self._texts}").fetchall()

    def _sql(self, cell: str, order: str) -> str:
        if all(re.fullmatch(r"\d{4}-\d\d-\d\d", one) for one in self._examples):
            return f"try_cast({cell} AS DATE)"  # several times faster
        marks, is_timed = set("".join(self._examples)), any(":" in one for one in self._examples)
        days = [day for day in _ORDERS[order] + _CLEAR if set(re.sub("%.", "", day)) <= marks] or _CLEAR[:1]
        times = ["", *(gap + clock for gap in (" ", "T", ", ") if set(gap) <= marks for clock in _CLOCKS if is_timed)]
        patterns = ", ".join(literal(day + time) for day in days for time in times)
        parsed = f"try_strptime({cell}, [{patterns}])::TIMESTAMP"
        return f"(CASE WHEN year({parsed}) >= 1000 THEN {parsed} END)::{'TIMESTAMP' if is_timed else 'DATE'}"

    def reading(self, heading: str, order: str | None, notes: list[Note]) -> tuple[str | None, str | None]:
        """The SQL that reads them, and their zone. `order` is what a person, or another column, has settled."""
        if self._is_zoned:
            return self._zoned(heading, notes)
        if not self._spans:
            notes.append(Note("text", heading, repr(self._odd)))
            return None, None
        left = [order] if order in self._spans else self._likely()
        ways = [self._sql("text", one) for one in left]
        differ = " OR ".join(f"{ways[0]} <> {way}" for way in ways[1:]) or "text IS NULL"
        query = f"SELECT text, {', '.join(ways)} {self._texts} ORDER BY {differ} DESC, text LIMIT 1"
        for text, *read in self._db.sql(query).fetchall() if ways[1:] else ():
            if len(set(read)) > 1:
                first = "year" if "ymd" in left else "month"
                readings = {one: str(day)[:10] for one, day in zip(left, read, strict=True)}
                raise FileError(
                    f"in the column {heading!r}, {text} could have the day or the {first} first. "
                    "Save the dates as YYYY-MM-DD.",
                    Unclear(key="dates", column=heading, value=text, readings=readings),
                )
        sql = self._with_centuries(left[0], heading, notes)
        return (f"timezone('UTC', ({sql})::TIMESTAMP)", "UTC") if sql and self._is_utc else (sql, None)

    def _with_centuries(self, order: str, heading: str, notes: list[Note]) -> str | None:
        """DuckDB reads `38` as 2038. Years to come go back a century if that brings them nearer to the others."""
        sql, now = self._sql(self._cell, order), dt.date.today().year
        if all(re.search(_WHOLE_YEAR, text) for text in self._examples):
            return sql
        read, is_short = self._sql("text", order), f"NOT regexp_matches(text, '{_WHOLE_YEAR}')"
        [(years, text, day)] = self._ask(
            f"list(DISTINCT year({read})), arg_max(text, ({is_short}, {read})), max({read}) FILTER ({is_short})"
        )
        earlier = [year - 100 if year > now else year for year in years]
        if min(years) > now and day.year > now + YEARS_AHEAD:  # births or maturities
            notes.append(Note("text", heading, repr(text)))
            return None
        if day.year > now and max(earlier) - min(earlier) < max(years) - min(years):
            is_late = f"year({sql}) > {now} AND NOT regexp_matches({self._cell}, '{_WHOLE_YEAR}')"
            sql = f"cast_to_type({sql} - to_years(CASE WHEN {is_late} THEN 100 ELSE 0 END), {sql})"
            day = day.replace(year=day.year - 100)
        notes.append(Note("dates", heading, f"{text} = {str(day)[:10]}"))
        return sql

    def _likely(self) -> list[str]:
        """A year of two digits is taken to come last, or first in Korea's `25. 9. 29.`.

        That must give the shorter span of time, and lie in the past.
        """
        is_korean = all(re.match(r"\d\d\. \d\d?\. \d\d?\.", text) for text in self._examples)
        others = {order: span for order, span in self._spans.items() if (order == "ymd") == is_korean}
        if others and (rare := self._spans.get("dmy" if is_korean else "ymd")):
            first, last = rare
            next_year = dt.date.today().year + 1
            if all(end - start < last - first and end.year <= next_year for start, end in others.values()):
                return list(others)
        return list(self._spans)

    def _zoned(self, heading: str, notes: list[Note]) -> tuple[str | None, str | None]:
        """The zone is one whose clocks show every time as the file has it, summer time included."""

        def moment(cell: str) -> str:
            seconds = f"CASE WHEN {cell}[17] = ':' THEN '' ELSE ':00' END"
            return f"try_cast({cell}[:16] || {seconds} || replace({cell}[17:], ' ', '') AS TIMESTAMPTZ)"

        if odd := self._ask(f"min(text) FILTER ({moment('text')} IS NULL)")[0][0]:
            notes.append(Note("text", heading, repr(odd)))
            return None, None
        both = f"{moment('text')} AS moment, replace(text[:16], 'T', ' ') AS clock"
        daily = f"(SELECT DISTINCT ON (text[:10], regexp_extract(text[17:], '[-+].*')) {both} {self._texts})"
        shows = "bool_and(strftime(timezone({}, moment), '%Y-%m-%d %H:%M') = clock)"
        zones = self._db.sql(
            f"SELECT name FROM pg_timezone_names(), (FROM {daily} ORDER BY hash(clock) LIMIT 40) GROUP BY name "
            f"HAVING {shows.format('name')} ORDER BY name <> 'UTC', name NOT LIKE 'Etc/%', name NOT LIKE '%/%', name"
        ).fetchall()
        for (zone,) in zones:
            if self._db.sql(f"SELECT {shows.format(literal(zone))} FROM {daily}").fetchall()[0][0]:
                return moment(self._cell), zone
        notes.append(Note("utc", heading))
        return moment(self._cell), "UTC"
