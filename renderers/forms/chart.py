"""The `chart` form."""

from typing import Literal

from renderers.forms import grid
from renderers.forms.base import Built, Form
from renderers.forms.grid import Grid, GridView
from renderers.forms.table import SAY
from renderers.widget import Context, Json, Source, SpecError, Widget

HEIGHT = 382
MAX_POINTS = 200_000
MAX_SERIES = 24


ChartType = Literal["bar", "stacked", "line", "area", "pie", "scatter"]


class ChartSpec(Grid):
    """The first column is the category or x, and each other is a series. A scatter may start with a column of names."""

    type: ChartType
    """How it is drawn."""


class ChartView(GridView):
    type: ChartType


class Chart(Form[ChartSpec]):
    name = "chart"
    summary = "A trend, a comparison of sizes, shares of a whole or a correlation in numeric data."
    prompt = (
        "Write a chart. The first column is the category or x, and each other is a series of plain numbers, its unit "
        "ending its heading: `Sales (USD)`; 15% is 15. Use line or area over time, bar to compare, stacked or pie "
        "(one series) for parts of a whole. Copy given values exactly. If a source holds the rows, name it in "
        f"`from`, list the columns to plot and leave `rows` null. {SAY}"
    )
    model = ChartSpec
    view = ChartView

    def build(self, spec: ChartSpec, context: Context) -> Built:
        if spec.from_ in context.sources and not spec.columns:
            spec.columns = _plottable(context.sources[spec.from_ or ""], spec.type)
        view = grid.settle(spec, context)
        _require_plottable(spec)
        height = HEIGHT + (0 if not spec.source else 64 if spec.source.query else 46)
        return Built({**view, "type": spec.type}, height, program=grid.program(spec))

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        return grid.sketch(partial, context), HEIGHT

    def markdown(self, widget: Widget) -> str:
        return grid.markdown(widget)

    def source(self, spec: Json) -> Source:
        return grid.source(spec)


def _plottable(source: Source, kind: ChartType) -> list[str]:
    """A source's first column, and those of the others that hold numbers."""
    numeric = [
        name
        for at, name in enumerate(source.columns)
        if at and not any(isinstance(row[at], str) for row in source.rows)
    ]
    return [*source.columns[:1], *numeric[: 1 if kind == "pie" else None]]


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
