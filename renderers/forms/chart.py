"""The `chart` form."""

import re
from functools import partial
from typing import Any, Literal

from renderers.forms import grid, grid_lines, reshaping
from renderers.forms.base import Built, Form
from renderers.forms.grid import Grid, GridView
from renderers.forms.notation import Block
from renderers.quantities import dates, formatting
from renderers.quantities.headings import are_years, split_unit
from renderers.widget import Context, Json, Source, SpecError, Widget

HEIGHT = 382
MAX_POINTS = 200_000
MAX_SERIES = 24
MOST_BARS = 40
IDENTIFIER = re.compile(r"(?i:(?:^|[\s_])(?:id|no\.?|code|zip)$)|[a-z]I[Dd]$|번호$|코드$")


ChartType = Literal["bar", "stacked", "line", "area", "pie", "scatter"]


class ChartSpec(Grid):
    """The first column is the category or x, and each other is a series. A scatter may start with a column of names."""

    type: ChartType | None = None
    """How it is drawn. By default, a line over time or over many rows, and else bars."""


class ChartView(GridView):
    type: ChartType


class Chart(Form[ChartSpec]):
    name = "chart"
    summary = "A trend, a comparison of sizes, shares of a whole or a correlation in numeric data."
    guide = """\
```chart
# Spending by month
type: stacked
by: team
SELECT date_trunc('month',paid) AS Month, team, sum(cost) AS "Spent (USD)" FROM bills GROUP BY ALL ORDER BY 1
```
In all, {=SUM(Spent)}.
The body is as a table's. The first column is the category or x, and each other is a series of numbers. `type:` is \
bar, stacked, line, area, pie or scatter. `by:` makes a series of each value of a column; leave it out for plain \
totals."""
    advice = """\
A chart of a listed table holds one query, with the real names of that table and its columns:
```chart
# Cost by team
type: bar
SELECT team, sum(cost) AS Cost FROM bills GROUP BY 1 ORDER BY 2 DESC
```
{=XLOOKUP(MAX(Cost),Cost,team)} costs most.
A chart of numbers that the person gave holds them as rows:
```chart
# Votes
type: pie
Option | Votes
Tea | 12
Coffee | 30
```"""
    options = (*grid_lines.OPTIONS, "type")
    model = ChartSpec
    view = ChartView

    def read(self, block: Block, context: Context) -> Json:
        return grid_lines.spec_of(block, context) | {"type": (block.option("type") or "").lower() or None}

    def build(self, spec: ChartSpec, context: Context) -> Built:
        is_whole_source = spec.from_ is not None and not spec.columns
        view, names = grid.settle(spec, context, partial(_arranged, spec, is_whole_source, context.language or "en"))
        spec.type = spec.type or usual_type(Source(spec.columns, spec.rows))
        _require_plottable(spec)
        height = HEIGHT + (0 if not spec.source or spec.source.recalled else 64 if spec.source.query else 46)
        return Built({**view, "type": spec.type}, height, names=[names])

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        return grid.sketch(partial, context), HEIGHT

    def markdown(self, widget: Widget) -> str:
        return grid.markdown(widget)

    def source(self, spec: Json) -> Source:
        return grid.source(spec)


def plottable(source: Source, kind: str | None = None) -> list[int]:
    """The columns to draw when nobody has picked any: one of labels, then quantities of one unit. Or none."""
    places = range(len(source.columns))
    quantities = [at for at in places if _is_quantity(source, at)]
    labels = [at for at in places if at not in quantities]
    words = (at for at in labels if any(isinstance(row[at], str) for row in source.rows))
    across = 0 if not labels or (labels[0] == 0 and not _is_identifier(source, 0)) else next(words, labels[0])
    series = [at for at in quantities if at != across]
    if kind != "scatter":
        units = [split_unit(source.columns[at])[1] for at in series]
        lead = next((unit for unit in units if formatting.currency_of(unit)), units[0] if units else "")
        series = [at for at, unit in zip(series, units, strict=True) if unit == lead]
    return [across, *series[: 1 if kind == "pie" else MAX_SERIES]] if series else []


def usual_type(source: Source) -> ChartType:
    is_over_time = all(dates.serial(str(row[0])[:10]) is not None for row in source.rows if row[0] is not None)
    return "line" if len(source.rows) > (6 if is_over_time else MOST_BARS) else "bar"


def _is_quantity(source: Source, at: int) -> bool:
    cells: list[Any] = [row[at] for row in source.rows if row[at] is not None]
    if not cells or not {type(cell) for cell in cells} <= {int, float}:
        return False
    return not are_years(source.columns[at], cells, leading=not at) and not _is_identifier(source, at)


def _is_identifier(source: Source, at: int) -> bool:
    return bool(IDENTIFIER.search(source.columns[at]))


def _arranged(spec: ChartSpec, is_whole_source: bool, language: str, source: Source) -> Source:
    """Columns that can be read in only one way are put in the order that a chart takes."""
    if is_whole_source:
        return grid.picked(source, plottable(source, spec.type) or range(len(source.columns)))
    words = [at for at in range(len(source.columns)) if all(isinstance(row[at], str | None) for row in source.rows)]
    if words == [1] and len(source.columns) == 2 and any(row[1] for row in source.rows):
        return grid.picked(source, [1, 0])
    repeats = len({row[0] for row in source.rows}) < len(source.rows)
    if words[-1:] == [1] and len(source.columns) == 3 and repeats and spec.type not in ("pie", "scatter"):
        return reshaping.spread(source, 1, language)
    return source


def _require_plottable(spec: ChartSpec) -> None:
    series, rows = len(spec.columns) - 1, len(spec.rows)
    if not 1 <= series <= MAX_SERIES:
        raise SpecError(f"columns: a chart needs a column of labels or x, then 1 to {MAX_SERIES} columns of numbers.")
    if not rows:
        raise SpecError("rows: there are none to plot.")
    if series * rows > MAX_POINTS:
        raise SpecError(f"rows: {series * rows:,} points are too many. The limit is {MAX_POINTS:,}. Aggregate them.")
    if spec.type == "pie" and series > 1:
        raise SpecError(f"columns: a pie has one column of numbers, not {series}. Pick one, or use a stacked chart.")
    kinds = {type(cell) for row in spec.rows for cell in row[1:]}
    suspects = enumerate(spec.rows) if kinds & {str, bool} or spec.type == "pie" else ()
    # One stray word makes a file's whole column text, so the word is named before any number that it spoiled.
    for index, row in sorted(suspects, key=lambda item: not _has_words(item[1])):
        for place, cell in enumerate(row[1:], 1):
            if isinstance(cell, str | bool):
                needs = f"column {spec.columns[place]!r} needs plain numbers"
                raise SpecError(f"rows[{index}][{place}]: {needs}, not {str(cell)[:40]!r}.")
            if spec.type == "pie" and cell is not None and cell < 0:
                raise SpecError(
                    f"rows[{index}][{place}]: a pie cannot show the negative value {cell}. Use a bar chart."
                )
    drawn = (cell for row in spec.rows for cell in row[1:] if cell or (cell is not None and spec.type != "pie"))
    if next(drawn, None) is None:
        raise SpecError("rows: there are no values to plot.")


def _has_words(row: grid.Row) -> bool:
    return any(isinstance(cell, str) and cell.strip("0123456789.,-") for cell in row[1:])


FORM = Chart()
