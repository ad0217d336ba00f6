"""`change`: what each value of each dimension added to a sum, from one period to another."""

import re
from typing import Any

from renderers.forms.summing import NO_SUM
from renderers.quantities import kinds
from renderers.widget import Cell, Json, SpecError
from sources.analysis import coverage
from sources.analysis.sample import MAX_COLUMNS, ROWS, Result, Sample
from sources.queries.sql import parse
from sources.queries.summing import without_a_sum

MOST_VALUES = 200
"""Of one dimension. Those that changed less share a row, so that each dimension still adds up to the whole."""
MOST_BARS = 10
ALIKE = 0.88
"""February is 0.9 of March."""


def analyse(sample: Sample, asked: Json) -> Result:
    sample.require_columns(3, MAX_COLUMNS, "one of two periods, the value, and then the dimensions")
    sample.require_numbers(1)
    headings = [column.heading for column in sample.columns]
    if headings[1] in without_a_sum(parse(sample.session.sql), headings, []) or NO_SUM.search(sample.unit(1)):
        raise SpecError(f"A change splits up a sum, and {sample.label(1)} has none. For a mean, use `type: compare`.")
    sample.leave_out_blanks([0, 1])
    [periods] = sample.cells(f"SELECT DISTINCT c0 FROM {ROWS} ORDER BY 1 LIMIT 3", [0])
    if len(periods) != 2:
        count = len(periods) if len(periods) < 3 else sample.say(en="more", ko="3개 이상")
        raise sample.unfit(
            en=f"A change is between two periods, and {sample.label(0)} has {count}.",
            ko=f"증감은 두 기간 사이에서 구하는데, {sample.label(0)}의 기간 수는 {count}입니다.",
        )
    _warn_if_unequal(sample)
    ends = ["min", "max"]
    if _is_backwards(periods):
        periods, ends = periods[::-1], ends[::-1]
    add = "fsum" if sample.columns[1].type in ("DOUBLE", "FLOAT") else "sum"
    before, after = (f"coalesce({add}(c1) FILTER (c0 = (SELECT {end}(c0) FROM {ROWS})), 0)" for end in ends)
    sums = f"{before} AS before, {after} AS after, {after} - {before} AS change"
    totals = [cell for [cell] in sample.cells(f"SELECT {sums} FROM {ROWS}", [None] * 3)]
    rows = [row for at in range(2, len(sample.columns)) for row in _of_dimension(sample, at, sums)]
    rows.sort(key=lambda row: -abs(row[4]))
    summed, unit, is_one = sample.label(1), sample.unit(1), len(sample.columns) == 3
    names = [sample.name_of(0, period) if isinstance(period, bool) else str(period) for period in periods]
    start, end, change = (sample.show(total, unit) for total in totals)
    top, moved = f"{rows[0][1]} ({rows[0][0]})", sample.show(rows[0][4], unit)
    bars = [[row[1] if is_one else f"{row[0]}: {row[1]}", row[4]] for row in rows[:MOST_BARS]]
    caption = sample.say(en="The largest changes.", ko="증감이 큰 항목입니다.") * (len(rows) > MOST_BARS)
    overlap = sample.say(
        en=" Each dimension adds up to the whole by itself.", ko=" 구분마다 합계가 전체 증감과 같습니다."
    )
    values = dict(zip(["total_before", "total_after", "total_change"], totals, strict=True))
    return Result(
        sample.say(
            en=f"From {names[0]} to {names[1]}, the sum of {summed} changed by {change}. "
            f"{top} moved it most, by {moved}.",
            ko=f"{names[0]}에서 {names[1]} 사이 {summed} 합계의 증감은 {change}입니다. "
            f"가장 큰 항목은 {top}, {moved}입니다.",
        ),
        sample.say(en="Sums by period", ko="기간별 합계"),
        values | {"n": sample.count},
        [
            (names[0], start),
            (names[1], end),
            (sample.word("change"), change),
            (sample.word("n"), sample.show(sample.count)),
        ],
        ["dimension", "value", "before", "after", "change"],
        rows,
        {"type": "bar", "columns": [sample.word("value"), sample.word("change", unit)], "rows": bars},
        (caption + overlap * (not is_one)).strip(),
        dict.fromkeys([*values, "before", "after", "change"], unit),
        overlaps=not is_one,
    )


def _warn_if_unequal(sample: Sample) -> None:
    spans = [(days[0], days[-1]) for days in coverage.days_by_period(sample)]
    lengths = [int((last - first).astype(int)) + 1 for first, last in spans]
    if len(spans) == 2 and min(lengths) < ALIKE * max(lengths):
        first, second = (f"{start}~{end}" for start, end in spans)
        sample.warn(
            en=f"The periods are not alike: their rows span {lengths[0]} and {lengths[1]} days ({first}, {second}).",
            ko=f"두 기간의 길이가 다릅니다. 행이 있는 기간은 {lengths[0]}일과 {lengths[1]}일입니다({first}, {second}).",
        )


def _is_backwards(periods: list[Cell]) -> bool:
    """Words sort by their letters, which puts `after` before `before`, and `Apr` before `Mar`. So they must tell."""
    first, second = periods
    if not (isinstance(first, str) and isinstance(second, str)):
        return False
    if dated := kinds.moments(periods):
        return dated[first] > dated[second]
    if re.sub(r"\d+", "", first) != re.sub(r"\d+", "", second):
        raise SpecError(f"Nothing tells whether {first[:40]!r} or {second[:40]!r} came first. Give dates or numbers.")

    def numbers(text: str) -> list[int]:
        """The year comes first, wherever it stands in `Q4 2024`."""
        return sorted(map(int, re.findall(r"\d+", text)), key=lambda number: number < 1000)

    return numbers(first) > numbers(second)


def _of_dimension(sample: Sample, at: int, sums: str) -> list[list[Any]]:
    ranked = (
        f"SELECT c{at}, {sums}, row_number() OVER (ORDER BY abs(change) DESC, c{at}) AS place FROM {ROWS} GROUP BY 1"
    )
    merged = (
        f"SELECT first(c{at}) AS value, count(*) AS merged, sum(before) AS b, sum(after) AS a, sum(change) AS c "
        f"FROM ({ranked}) GROUP BY least(place, {MOST_VALUES}) ORDER BY min(place)"
    )
    rows = []
    for value, count, *amounts in zip(*sample.cells(merged, [at, *[None] * 4]), strict=True):
        if count != 1:
            value = sample.say(en=f"({count:,} others)", ko=f"(그 밖의 {count:,}개)")
        name = sample.say(en="(blank)", ko="(빈 값)") if value is None else str(value)
        rows.append([sample.label(at), name, *amounts])
    return rows
