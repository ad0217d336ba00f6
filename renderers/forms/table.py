"""The `table` form."""

import math
from collections.abc import Sequence

from renderers.forms import grid
from renderers.forms.base import Built, Form
from renderers.forms.grid import Grid, GridView
from renderers.widget import Cell, Context, Json, Source, Widget

CHROME = 168
ROW_HEIGHT = 38
MAX_ROWS_IN_VIEW = 12
SAY = (
    "`say` is one sentence on what stands out. Never do arithmetic: a figure that is not in the data goes in braces "
    "as an Excel formula over columns, like {SUM([Price])}."
)


class TableSpec(Grid):
    """Sortable rows. Rows can be picked for the next turn, and one button turns the table into a chart."""


class TableView(GridView):
    pass


class Table(Form[TableSpec]):
    name = "table"
    summary = "Several things compared or listed across the same attributes, or exact values to look up."
    prompt = (
        "Write a table. Cells hold plain numbers, and a column's unit ends its heading: `Price (USD)`, `Share (%)`; "
        "15% is 15. Copy given values exactly. If a source holds the rows, name it in `from`, list the columns to "
        f"keep and leave `rows` null. {SAY}"
    )
    model = TableSpec
    view = TableView

    def build(self, spec: TableSpec, context: Context) -> Built:
        view = grid.settle(spec, context)
        return Built(
            view, _height(spec.rows) + (32 if spec.source and spec.source.query else 0), program=grid.program(spec)
        )

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        shown = grid.sketch(partial, context)
        return shown, max(_height(shown["rows"]), CHROME + 3 * ROW_HEIGHT)

    def markdown(self, widget: Widget) -> str:
        return grid.markdown(widget)

    def source(self, spec: Json) -> Source:
        return grid.source(spec)


def _height(rows: Sequence[Sequence[Cell]]) -> int:
    """At a usual chat width, where long text wraps. Past a dozen rows, the table scrolls."""
    if len(rows) > MAX_ROWS_IN_VIEW:
        return CHROME + ROW_HEIGHT * MAX_ROWS_IN_VIEW
    height = CHROME
    for row in rows or [[]]:
        text = "".join(map(str, row))
        width = 4 * (len(text) + len(text.encode()))  # Hangul is twice as wide as Latin
        height += max(ROW_HEIGHT, 13 + 20 * math.ceil(width / max(200, 600 - 30 * len(row))))
    return height


FORM = Table()
