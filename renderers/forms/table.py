"""The `table` form."""

import math
from collections.abc import Sequence
from functools import partial

from renderers.forms import grid, grid_lines, grid_nodes, notation, typed_rows
from renderers.forms.base import Built
from renderers.forms.chart import plottable
from renderers.forms.grid import Grid, GridView
from renderers.forms.grid_form import GridForm
from renderers.forms.notation import Block
from renderers.widget import Cell, Context, Json

CHROME = 168
ROW_HEIGHT = 38
MAX_ROWS_IN_VIEW = 12


class TableSpec(Grid):
    """Sortable rows. Rows can be picked for the next turn, and one button turns the table into a chart."""

    totals: bool | list[str] | None = None
    """Starts with a row of totals: of the columns that are named, or else of all whose sum means something."""
    shade: bool | None = None
    """Shades each number by its size. By default, a table with `by` does."""


class TableView(GridView):
    plotted: list[int]
    """The columns that its chart button draws."""
    totals: bool
    shade: bool
    takes: list[str]
    """If a person can edit its rows, what the cells of each typed column are, as `typed_rows.takes` says."""


class Table(GridForm[TableSpec]):
    name = "table"
    summary = "Several things compared or listed across the same attributes, or exact values to look up."
    guide = """\
```table
# Two plans
add: yearly = Price*12 | Per year (USD)
Plan | Price (USD) | Seats
Solo | 9 | 1
Team | 49 | 10
```
The cheaper is {=XLOOKUP(MIN(yearly),yearly,Plan)}, at {=MIN(yearly)} a year.
The body is headings and rows, copied exactly, or one query. Never type a total or a formula into a cell: `add:` \
computes a column, and `totals: yes` sums all, or `totals: Cost, Tax` those that add up. The person can edit typed \
rows and tick cells written `[ ]`. A chart with `from: table1` follows the first table."""
    advice = "`shade: yes` shades the numbers. `by: column` makes a pivot table."
    options = (*grid_lines.OPTIONS, "totals", "shade")
    model = TableSpec
    view = TableView

    def read(self, block: Block, context: Context) -> Json:
        is_flag = (block.option("totals") or "yes").lower() in notation.YES_OR_NO
        totals = block.flag("totals") if is_flag else block.listed("totals")
        return grid_lines.spec_of(block, context) | {"totals": totals, "shade": block.flag("shade")}

    def write(self, spec: Json) -> Block:
        totals = notation.listing(named) if isinstance(named := spec.get("totals"), list) else named
        return grid_lines.written(grid.as_written(spec), totals=totals, shade=spec.get("shade"))

    def build(self, spec: TableSpec, context: Context) -> Built:
        if spec.by and spec.shade is None:
            spec.shade = True
        arrange = partial(grid.pivoted, spec, language=context.language or "en")
        view, scope, _ = grid.settle(spec, context, arrange, may_be_edited=True)
        height = _height(spec.rows) + (32 if spec.source and spec.source.query else 0)
        height += ROW_HEIGHT * (bool(spec.totals) + (len(spec.rows) > MAX_ROWS_IN_VIEW))
        shown = grid.as_shown(spec, view)
        if isinstance(spec.totals, list) and not view["has_totals"]:
            labels = {column.name: column.label for column in spec.computed or ()}
            named = {grid.place_of("totals", labels.get(name, name), shown) for name in spec.totals}
            view["columns"] = [column | {"adds": at in named} for at, column in enumerate(view["columns"])]
        typed = len(spec.columns) - len(spec.computed or ()) if grid_nodes.TYPED in scope.nodes else 0
        more = {"plotted": plottable(shown), "totals": bool(spec.totals), "shade": bool(spec.shade)}
        return Built(
            {**view, **more, "takes": typed_rows.takes(shown)[:typed] if typed else []}, height, scopes=[scope]
        )

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        shown = grid.sketch(partial, context)
        return shown, max(_height(shown["rows"]), CHROME + 3 * ROW_HEIGHT)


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
