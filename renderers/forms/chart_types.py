"""The types of chart, and the rows that each can draw."""

from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from renderers.quantities import kinds
from renderers.quantities.formatting import places
from renderers.widget import Cell, Source, SpecError

ChartType = Literal[
    "bar", "stacked", "percent", "line", "area", "pie", "scatter", "bubble", "histogram", "box", "heatmap", "dots",
    "waterfall", "funnel", "treemap", "sankey", "radar", "gantt", "timeline", "regions",
]  # fmt: skip

MAX_POINTS = 200_000
MAX_SERIES = 24
MAX_HEAT_COLUMNS = 100
ONE_SERIES = ("pie", "waterfall", "funnel", "treemap", "sankey", "regions", "histogram")
SIZES = ("pie", "percent", "funnel", "treemap", "sankey")
"""Types that draw a value as an area, or as a share, which cannot be negative."""
FITTED = ("line", "area", "scatter")
BANDED = (*FITTED, "bar", "dots")
MARKED = (*BANDED, "stacked", "percent", "bubble", "histogram", "box", "waterfall")
MOST_ROWS = {
    "heatmap": 200, "waterfall": 60, "funnel": 30, "radar": 30, "gantt": 120, "timeline": 120, "sankey": 300,
    "dots": 100,
}  # fmt: skip


def is_gap(cell: Cell) -> bool:
    """A blank, or text such as `N/A` that has no digit, and so no number that a chart could lose."""
    return cell is None or (isinstance(cell, str) and not any(map(str.isnumeric, cell)))


def is_numbers(source: Source, at: int) -> bool:
    types = {type(row[at]) for row in source.rows if not is_gap(row[at])}
    return bool(types) and types <= {int, float}


def like_subtotals(rows: Sequence[Sequence[Cell]], named: Collection[int], *, is_exact: bool = False) -> list[str]:
    """The labels of a waterfall's steps that repeat the sum before them, give or take each row's rounding."""
    values = [cell if isinstance(cell, int | float) else None for _, cell in rows]
    half = 0 if is_exact else 10.0 ** -max(places(value or 0) for value in values) / 2
    found, running = [], 0.0
    for at, value in enumerate(values):
        if at in named:
            running = running if value is None else value
        elif at > 1 and value and abs(value - running) <= min(half * at, abs(value) / 100) + abs(value) * 1e-9:
            found.append(str(rows[at][0]))
        else:
            running += value or 0
    return found


def uncut(kind: ChartType | None, source: Source) -> Source:
    """Shares and running totals need every row. Rows that were stored already are drawn as they were."""
    if source.cut and (source.query or source.origin) and kind in (*SIZES, "waterfall", "regions"):
        raise SpecError(f"rows: there are more than {len(source.rows):,}. Sum them up with GROUP BY.")
    return source


def require(kind: ChartType, shown: Source) -> None:
    """Raises SpecError, with how to mend it, unless this type can draw these rows."""
    if not shown.rows:
        raise SpecError("rows: there are none to plot. If there is a query, it returned no rows.")
    if len(shown.rows) > MOST_ROWS.get(kind, MAX_POINTS):
        raise SpecError(f"rows: a {kind} chart shows up to {MOST_ROWS[kind]}, not {len(shown.rows):,}. Aggregate them.")
    if kind in ("gantt", "timeline"):
        _require_dates(kind, shown)
        return
    width = len(shown.columns)
    labels = 2 if kind == "sankey" or (kind == "treemap" and width == 3) else 1
    series, most = width - labels, MAX_HEAT_COLUMNS if kind == "heatmap" else MAX_SERIES
    if kind == "sankey" and series != 1:
        raise SpecError("columns: a sankey chart takes three: from, to and size.")
    if not 1 <= series <= most:
        raise SpecError(f"columns: a chart needs a column of labels or x, then 1 to {most} columns of numbers.")
    if (points := series * len(shown.rows)) > MAX_POINTS:
        raise SpecError(f"rows: {points:,} points are too many. The limit is {MAX_POINTS:,}. Aggregate them.")
    if kind in ONE_SERIES and kind != "histogram" and series > 1:
        raise SpecError(f"columns: a {kind} has one column of numbers, not {series}. Pick one, or use a stacked chart.")
    if kind == "bubble" and width - (not is_numbers(shown, 0) or width == 4) != 3:
        raise SpecError("columns: a bubble chart takes x, y and size, after a column of names if there is one.")
    if width != {"histogram": 3, "box": 7}.get(kind, width):
        raise SpecError(f"summed: leave it out, and give the {kind} chart raw values.")
    if kind == "radar" and len(shown.rows) < 3 and series < 3:
        raise SpecError("rows: a radar chart needs at least three things to measure. Use bars.")
    _require_numbers(kind, shown, labels)
    if kind == "sankey":
        _require_one_way(shown)


def _require_numbers(kind: ChartType, shown: Source, labels: int) -> None:
    types = {type(cell) for row in shown.rows for cell in row[labels:]}
    suspects = enumerate(shown.rows) if types & {str, bool} or kind in (*SIZES, "bubble") else ()
    with_gaps = {at for at in range(labels, len(shown.columns)) if suspects and is_numbers(shown, at)}
    # One stray word makes a file's whole column text, so the word is named before any number that it spoiled.
    for index, row in sorted(suspects, key=lambda item: not any(map(_is_word, item[1][labels:]))):
        for place, cell in enumerate(row[labels:], labels):
            if place in with_gaps and is_gap(cell):
                continue
            if isinstance(cell, str | bool):
                needs = f"column {shown.columns[place]!r} needs plain numbers"
                cure = " For a duration, write epoch(…)/3600." if str(cell).count(":") == 2 else ""
                raise SpecError(f"rows[{index}][{place}]: {needs}, not {str(cell)[:40]!r}.{cure}")
            if (kind in SIZES or (kind == "bubble" and place == len(row) - 1)) and cell is not None and cell < 0:
                problem = f"a {kind} cannot show the negative value {cell}"
                raise SpecError(f"rows[{index}][{place}]: {problem}. Use a bar chart.")
    if not any(cell or kind not in SIZES for row in shown.rows for cell in row[labels:] if not is_gap(cell)):
        raise SpecError("rows: there are no values to plot.")


def _is_word(cell: Cell) -> bool:
    return isinstance(cell, str) and bool(cell.strip("0123456789.,-"))


def _require_dates(kind: ChartType, shown: Source) -> None:
    scales = {"date" if one == "time" else "quantity" if one == "year" else one for one in shown.kinds[1:3]}
    if len(shown.columns) not in (2, 3) or scales not in ({"date"}, {"quantity"}):
        raise SpecError(f"columns: a {kind} chart takes a name, a start and perhaps an end, as YYYY-MM-DD or numbers.")
    written = [kinds.moments([row[at] for row in shown.rows]) for at in range(1, len(shown.columns))]
    for index, (name, *span) in enumerate(shown.rows):
        ends = [iso.get(str(cell), cell) for iso, cell in zip(written, span, strict=True)]
        if len(ends) == 2 and _is_after(*ends):
            raise SpecError(f"rows[{index}]: {str(name)[:40]!r} ends at {span[1]}, before it starts at {span[0]}.")


def _is_after(start: Cell, end: Cell) -> bool:
    """An end that is a month or a day holds all of it."""
    if not (isinstance(start, str) and isinstance(end, str)):
        return isinstance(start, int | float) and isinstance(end, int | float) and start > end
    if min(len(start), len(end)) <= len("YYYY-MM-DD"):
        return start[: len(end)] > end
    first, last = (time.replace(tzinfo=time.tzinfo or UTC) for time in map(datetime.fromisoformat, (start, end)))
    return first > last


def _require_one_way(shown: Source) -> None:
    flows = TopologicalSorter[Cell]()
    for start, end, _ in shown.rows:
        flows.add(end, start)
    try:
        flows.prepare()
    except CycleError as error:
        circle = " → ".join(str(name)[:30] for name in error.args[1][:6])
        raise SpecError(
            f"rows: a sankey chart cannot flow in a circle, as {circle} does. Name each stage apart."
        ) from None
