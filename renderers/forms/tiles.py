"""One tile of a dashboard: a chart, a table, an analysis or key figures, from one query."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

from pydantic import Field
from typing_extensions import TypedDict

from renderers import forms, markup
from renderers.forms import analysis, grid, grid_nodes, notation
from renderers.forms.base import Form, Part
from renderers.forms.compiling import compiled
from renderers.forms.notation import Block
from renderers.graph.links import Held, Links
from renderers.language import pick
from renderers.widget import Cell, Context, Filter, Json, Node, Scope, Source, SpecError, Widget

MAX_FIGURES = 8
MAX_CELLS = 50_000
NARROWED = "narrowed"
"""A dashboard's one input: where its filters are set, and which marks are picked."""


class ResultView(TypedDict):
    grid: dict[str, Any] | None
    """A chart's or a table's view."""
    form: str
    is_unchanged: bool
    periods: list[Cell] | None
    has_cut_period: bool
    failure: str


class Result(Part):
    """What a tile shows at some setting of the answer's inputs."""

    grid: Json | None = None
    """A chart's or a table's checked spec. None if its query failed."""
    is_unchanged: bool = False
    """Nothing that has moved reaches the tile, so its first result stands."""
    periods: list[Cell] | None = None
    """Those of its key figures, if a filter by time has left out the tile's own last one."""
    has_cut_period: bool = False
    """A filter by time has cut one of the two periods that key figures compare."""
    failure: str = ""
    to_run: dict[str, Held] | None = None
    """It is stale. These are what it still holds, and the check runs its query again."""

    @property
    def rows(self) -> list[list[Cell]]:
        rows: list[list[Cell]] = self.grid["rows"] if self.grid else []
        return rows if any(cell is not None for row in rows for cell in row) else []

    def lack(self, language: str) -> str:
        """Why it has no rows."""
        return self.failure or pick(language, en="No rows match.", ko="해당하는 행이 없습니다.")

    @cached_property
    def widget(self) -> Widget | None:
        return compiled(self.grid, Context(has_passed=True)) if self.grid else None

    def drawn(self, language: str) -> Widget | None:
        return replace(self.widget, language=language) if self.widget and self.rows else None

    def view(self) -> ResultView:
        widget = self.widget
        return ResultView(
            grid=widget.compiled if widget else None,
            form=widget.form if widget and not widget.compiled.get("is_undrawn") else "table",
            is_unchanged=self.is_unchanged,
            periods=self.periods,
            has_cut_period=self.has_cut_period,
            failure=self.failure,
        )

    @classmethod
    def of(cls, widget: Widget) -> "Result":
        result = cls(grid=widget.spec)
        result.widget = widget  # it has the whole of any column that was cut or rearranged
        return result


class Tile(Part):
    """What the check learns of a tile."""

    result: Result
    reach: list[str]
    """The tables whose filters narrow it."""
    place: int | None = None
    """The column of its query that names its marks, if rows can be found by it."""
    picks_from: str | None = None
    """The table that a click on one of its marks narrows."""
    is_metrics: bool = False
    periods: list[Cell] = Field([])
    """The labels of the rows that its key figures compare, the newer last. They stay, whatever is filtered."""


def key(at: int) -> str:
    """What a picked mark of this tile is called among the filters."""
    return f"tile {at + 1}"


def block_of(text: str) -> Block:
    keys = {"drop", *(key for name in ("chart", "table", "analysis") for key in forms.get(name).options)}
    return notation.with_last_options(notation.read(text, keys), keys)


def form_of(kind: str | None) -> Form[Any]:
    return forms.get("analysis" if kind in analysis.METHODS else "table" if kind in ("table", "metrics") else "chart")


def _analysis(written: Json, context: Context) -> Json | None:
    return analysis.asked(written, context.language) if written.get("type") in analysis.METHODS else None


def read(text: str, context: Context) -> Json:
    block = block_of(text)
    kind = (block.option("type") or "").lower() or None
    spec = {"title": block.title} | form_of(kind).read(block, context) | {"type": kind}
    return {name: value for name, value in spec.items() if value is not None}


def write(written: Json) -> str:
    block = form_of(written.get("type")).write(written | {"recipe": written})
    block.options |= {"type": [written["type"]]} if "type" in written else {}
    return f"## {block.title}\n{replace(block, title='').text}"


def settle(written: Json, held: dict[str, Held] | None, context: Context) -> Tile:
    """Runs a tile's query for the first time."""
    if not isinstance(sql := written.get("query"), str):
        raise SpecError("It needs a query. Rows that you write out go in a table or chart block of their own.")
    found = (links := Links(held, context)).query(sql, analysis=_analysis(written, context))
    if not (found.rows or found.report) and written.get("type") != "table" and not context.has_passed:
        raise SpecError("Its query returned no rows. Check the values that it asks for.")
    widget = _drawn(written, found, links, context)
    if len(widget.spec["rows"]) * len(widget.spec["columns"]) > MAX_CELLS:
        raise SpecError(f"A tile may have {MAX_CELLS:,} cells. Sum its rows up, or give it a LIMIT.")
    is_metrics, first = written.get("type") == "metrics", widget.spec["columns"][0]
    assert context.data
    place = found.columns.index(first) if not is_metrics and _has_marks(widget, found) else None
    periods = _periods(widget, found) if is_metrics else []
    traced = context.data.trace(found.bound or sql, place)
    return Tile(result=Result.of(widget), is_metrics=is_metrics, periods=periods, **traced)


def again(
    written: Json, tile: Tile, held: dict[str, Held], filters: Sequence[tuple[Filter, bool]], context: Context
) -> Result:
    """The same tile under these filters, each of which may go by time. If it fails it says why, and others stand."""
    first, links = tile.result.grid or {}, Links(held, context)
    timeless = [narrowing for narrowing, is_time in filters if not is_time]
    try:
        found = links.query(written["query"], [narrowing for narrowing, _ in filters], _analysis(written, context))
        result = Result.of(_drawn(written | {"type": first.get("type", "table")}, found, links, context))
        if len(tile.periods) > 1 and len(timeless) < len(filters):
            if found.rows and tile.periods[-1] not in (row[0] for row in found.rows):
                result.periods = [row[0] for row in found.rows[-2:]]
            whole, periods = links.query(written["query"], timeless), result.periods or tile.periods
            left, compared = ([row for row in rows.rows if row[0] in periods] for rows in (found, whole))
            result.has_cut_period = not _are_alike(left, compared)
    except SpecError as error:
        return Result(failure=str(error).splitlines()[0])
    return result


def scope_of(tile: Tile, result: Result, picked: Sequence[Cell] | None) -> Scope:
    """A tile is worked out on the server, under the dashboard's filters. One that failed has names with no values."""
    widget = result.widget or tile.result.widget
    if not widget:
        return Scope("", {}, {})
    [scope], first = widget.scopes, widget.spec["columns"][0]
    last = (result.periods or tile.periods)[-1:]
    if picked:
        scope = grid_nodes.with_only(scope, first, picked)
    elif last and result.rows and last[0] not in (row[0] for row in result.rows):
        scope = grid_nodes.with_empty_row(scope, first, last[0])  # so that LAST is still of the tile's period
    nodes = dict(scope.nodes) | ({f"#{NARROWED}": Node("input")} if tile.reach else {})
    if not result.widget:
        nodes = {name: replace(node, value=lambda: {"error": "#N/A"}, is_column=False) for name, node in nodes.items()}
    return grid_nodes.on_the_server(replace(scope, nodes=nodes), {f"#{NARROWED}", *widget.spec.get("held", ())})


def _drawn(written: Json, found: Source, links: Links, context: Context) -> Widget:
    """With no type, it is a chart if it can be one."""
    context = replace(context, result=found)
    held = {name: entry.model_dump(exclude_unset=True) for name, entry in links.known.items()}
    spec = {name: value for name, value in written.items() if name not in ("form", "say", *grid.OURS)} | {"held": held}
    if found.report:
        return compiled(spec | {"form": "analysis"}, context)
    if (kind := spec.get("type")) not in ("table", "metrics"):
        try:
            return compiled(spec | {"form": "chart"}, context)
        except SpecError:
            if kind:
                raise
    spec.pop("type", None)
    return compiled(spec | {"form": "table"}, context)


def _are_alike(rows: list[Sequence[Cell]], others: list[Sequence[Cell]]) -> bool:
    """A sum's last digits depend on the order in which its rows were added."""
    return len(rows) == len(others) and all(
        a == b or (isinstance(a, int | float) and isinstance(b, int | float) and math.isclose(a, b, rel_tol=1e-11))
        for a, b in zip(chain(*rows), chain(*others), strict=True)
    )


def _has_marks(widget: Widget, found: Source) -> bool:
    """Whether each mark or row stands for one value of a column of the query. A histogram's stand for ranges."""
    if found.report or widget.spec["columns"][0] not in found.columns or widget.spec.get("type") == "histogram":
        return False
    return widget.form == "chart" or not _is_figure(widget.compiled["columns"][0])


def _is_figure(column: Json) -> bool:
    return bool(column["numeric"] and not column["plain"])


def _periods(widget: Widget, found: Source) -> list[Cell]:
    rows, columns = widget.spec["rows"], widget.compiled["columns"]
    if len(columns) > MAX_FIGURES + 1:
        raise SpecError(f"It may have {MAX_FIGURES} key figures.")
    if len(rows) == 1 and (_is_figure(columns[0]) or len(columns) == 1):
        return []
    if found.cut or not found.ordered:
        raise SpecError("Key figures are its last row, so it needs an ORDER BY and a row for each period.")
    if len(columns) < 2 or len({row[0] for row in rows}) < len(rows):
        raise SpecError("Its first column must name each row's period, once. The key figures follow it.")
    return [row[0] for row in rows[-2:]]


def markdown(tile: Tile, result: Result, language: str) -> str:
    if not (widget := result.drawn(language)):
        return markup.escape(result.lack(language))
    if not tile.is_metrics:
        return forms.get(widget.form).markdown(widget)
    periods = result.periods or tile.periods
    shown = [row for row in result.rows if row[0] in periods[-1 if result.has_cut_period else 0 :]]
    return grid.markdown(replace(widget, compiled=widget.compiled | {"rows": shown if tile.periods else result.rows}))
