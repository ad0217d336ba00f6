"""The `table` form."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal, NotRequired

from pydantic import Field

from renderers.forms import component, grid, grid_lines, grid_nodes, notation, statement, typed_rows
from renderers.forms.base import UNLISTED, Built
from renderers.forms.chart import plottable
from renderers.forms.grid import Grid, GridView
from renderers.forms.grid_form import GridForm
from renderers.forms.notation import Block
from renderers.forms.statement import Role, StatementView
from renderers.widget import Cell, Context, Json, Source, SpecError

CHROME = 168
ROW_HEIGHT = 38
MAX_ROWS_IN_VIEW = 12
ROLES: dict[str, Role] = {"subtotals": "subtotal", "sections": "section"}


class TableSpec(Grid):
    """Sortable rows. Rows can be picked for the next turn, and one button turns the table into a chart."""

    totals: bool | list[str] | None = None
    """Starts with a row of totals: of the columns that are named, or else of all whose sum means something."""
    shade: bool | None = None
    """Shades each number by its size. By default, a table with `by` does."""
    subtotals: Annotated[list[str], Field(max_length=60)] | None = None
    """The labels of the rows that sum up all rows above them. A blank cell there is worked out."""
    sections: Annotated[list[str], Field(max_length=60)] | None = None
    """The labels of the rows that sum up only those since the last subtotal or section."""
    negatives: Literal["brackets", "red"] | None = None
    """How a negative number is shown."""
    drawn: Annotated[component.Drawn | None, UNLISTED] = Field(None, alias="component")
    """The app's own component that draws it."""


class TableView(GridView):
    plotted: list[int]
    """The columns that its chart button draws."""
    totals: bool
    shade: bool
    takes: list[str]
    """If a person can edit its rows, what the cells of each typed column are, as `typed_rows.takes` says."""
    statement: NotRequired[StatementView]
    has_pages: NotRequired[bool]
    """Its rows were cut, and a query can give the rest."""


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
rows and tick cells written `[ ]`. A chart with `from: table1` follows the first table. In accounts, \
costs are negative, and totals are blank rows named in `subtotals: Gross profit, Net` (all above) or `sections:` \
(since the last total); `negatives: brackets`."""
    advice = "`shade: yes` shades the numbers. `by: column` makes a pivot table."
    options = (*grid_lines.OPTIONS, "totals", "shade", *ROLES, "negatives")
    model = TableSpec
    view = TableView

    def read(self, block: Block, context: Context) -> Json:
        is_flag = (block.option("totals") or "yes").lower() in notation.YES_OR_NO
        totals = block.flag("totals") if is_flag else block.listed("totals")
        own = {"totals": totals, "shade": block.flag("shade"), "negatives": block.option("negatives")}
        return grid_lines.spec_of(block, context) | own | {key: block.listed(key) for key in ROLES}

    def write(self, spec: Json) -> Block:
        totals = notation.listing(named) if isinstance(named := spec.get("totals"), list) else named
        own = {key: notation.listing(spec.get(key)) for key in ROLES} | {"negatives": spec.get("negatives")}
        return grid_lines.written(grid.as_written(spec), totals=totals, shade=spec.get("shade"), **own)

    def build(self, spec: TableSpec, context: Context) -> Built:
        if spec.by and spec.shade is None:
            spec.shade = True
        arrange = partial(grid.pivoted, spec, language=context.language or "en")
        roles = _roles(spec.model_dump(include={*ROLES}))
        if roles and spec.by:
            raise SpecError("by: a table with subtotals cannot be spread. Give it a column for each period.")
        view, scope, _ = grid.settle(spec, context, arrange, may_be_edited=True, roles=roles)
        height = _height(spec.rows) + (32 if spec.source and spec.source.query else 0)
        height += ROW_HEIGHT * (bool(spec.totals) + (len(spec.rows) > MAX_ROWS_IN_VIEW))
        shown = grid.as_shown(spec, view)
        if spec.drawn:
            is_plain = not (roles or "by" in (spec.recipe or ()))
            component.require_fit(
                spec.drawn, replace(shown, cut=bool(spec.source and spec.source.cut)), is_plain=is_plain
            )
        width = len(spec.columns) - len(spec.computed or ())
        more: Json = {"plotted": plottable(shown), "totals": bool(spec.totals), "shade": bool(spec.shade)}
        if roles:
            _require_steps(spec, has_passed=context.has_passed)
            shape = statement.layout(roles, [column["adds"] for column in view["columns"]], width)
            view["rows"], more["statement"] = statement.worked_out(view["rows"], shape)
            scope = statement.with_rows(scope, spec.columns, view["rows"], shape)
        for column in view["columns"][1:]:
            if spec.negatives and column["kind"] == "quantity":
                column["negatives"] = spec.negatives
        if isinstance(spec.totals, list) and not view["has_totals"]:
            labels = {column.name: column.label for column in spec.computed or ()}
            named = {grid.place_of("totals", labels.get(name, name), shown) for name in spec.totals}
            view["columns"] = [column | {"adds": at in named} for at, column in enumerate(view["columns"])]
        if spec.source and spec.source.cut and not (spec.computed or spec.is_arranged):
            more["has_pages"] = bool(spec.source.query or spec.source.origin)
        takes = typed_rows.takes(shown)[:width] if grid_nodes.TYPED in scope.nodes else []
        return Built({**view, **more, "takes": takes}, height, scopes=[scope])

    def source(self, spec: Json) -> Source:
        roles = _roles(spec)
        return statement.without_totals(grid.source(spec), roles) if roles else grid.source(spec)

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        shown = grid.sketch(partial, context)
        return shown, max(_height(shown["rows"]), CHROME + 3 * ROW_HEIGHT)


def _roles(spec: Json) -> dict[str, Role]:
    return {name.lower(): role for key, role in ROLES.items() for name in spec.get(key) or ()}


def _require_steps(spec: TableSpec, *, has_passed: bool) -> None:
    if spec.source and spec.source.cut:
        raise SpecError(f"rows: subtotals need them all, and there are more than {len(spec.rows):,}. Group them.")
    if not has_passed:
        statement.require_labels("subtotals", spec.subtotals or (), spec.rows)
        statement.require_labels("sections", spec.sections or (), spec.rows)
        if spec.source and not spec.source.ordered:
            raise SpecError("subtotals: they sum up the rows above them, so the query needs an ORDER BY.")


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
