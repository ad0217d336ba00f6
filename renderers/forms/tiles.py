"""One tile of a dashboard: a chart, a table or key figures, from one query."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import Field
from typing_extensions import TypedDict

from renderers import forms, markup
from renderers.forms import grid, notation
from renderers.forms.base import Part
from renderers.forms.compiling import compiled
from renderers.language import pick
from renderers.widget import Cell, Context, Json, Source, SpecError, Widget

MAX_FIGURES = 8
MAX_CELLS = 50_000


class ResultView(TypedDict):
    grid: dict[str, Any] | None
    """A chart's or a table's view."""
    form: str
    is_unchanged: bool
    has_cut_period: bool
    failure: str


class Result(Part):
    """What a tile shows under some filters."""

    grid: Json | None = None
    """A chart's or a table's checked spec. None if no row is left."""
    is_unchanged: bool = False
    """No filter reaches the tile, so its first result stands."""
    has_cut_period: bool = False
    """A filter by time has cut one of the two periods that key figures compare."""
    failure: str = ""

    @property
    def rows(self) -> list[list[Cell]]:
        return self.grid["rows"] if self.grid else []

    def lack(self, language: str) -> str:
        """Why it has no rows."""
        return self.failure or pick(language, en="No rows match.", ko="해당하는 행이 없습니다.")

    def widget(self, language: str) -> Widget | None:
        return compiled(self.grid, Context(language=language)) if self.grid else None

    def view(self, language: str) -> ResultView:
        widget = self.widget(language)
        return ResultView(
            grid=widget.compiled if widget else None,
            form=widget.form if widget else "table",
            is_unchanged=self.is_unchanged,
            has_cut_period=self.has_cut_period,
            failure=self.failure,
        )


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


def read(text: str, context: Context) -> Json:
    chart, table = forms.get("chart"), forms.get("table")
    block = notation.read(text, {*chart.options, *table.options})
    kind = (block.option("type") or "").lower()
    spec = table.read(block, context) | {"type": kind} if kind in ("table", "metrics") else chart.read(block, context)
    return {name: value for name, value in ({"title": block.title} | spec).items() if value is not None}


def settle(written: Json, context: Context, trace: Callable[[str, int | None], Json]) -> tuple[Tile, Widget]:
    """Runs a tile's query for the first time."""
    if not isinstance(sql := written.get("query"), str):
        raise SpecError("It needs a query. Rows that you write out go in a table or chart block of their own.")
    found = context.query(sql)
    if not found.rows and written.get("type") != "table":
        raise SpecError("Its query returned no rows. Check the values that it asks for.")
    widget = _drawn(written, found, context)
    if len(widget.spec["rows"]) * len(widget.spec["columns"]) > MAX_CELLS:
        raise SpecError(f"A tile may have {MAX_CELLS:,} cells. Sum its rows up, or give it a LIMIT.")
    is_metrics, first = written.get("type") == "metrics", widget.spec["columns"][0]
    traced = trace(sql, found.columns.index(first) if not is_metrics and _has_marks(widget, found) else None)
    periods = _periods(widget, found) if is_metrics else []
    return Tile(result=Result(grid=widget.spec), is_metrics=is_metrics, periods=periods, **traced), widget


def again(written: Json, tile: Tile, found: Source, language: str) -> Result:
    """The same tile of other rows. If its chart cannot draw them, they are shown as a table."""
    if not found.rows or all(cell is None for row in found.rows for cell in row):
        return Result()
    context, first = Context(language=language), tile.result.grid or {}
    if first.get("form") == "chart":
        with suppress(SpecError):
            return Result(grid=_drawn(written | {"type": first["type"]}, found, context).spec)
    plain = {name: value for name, value in written.items() if name in forms.get("table").model.model_fields}
    return Result(grid=_drawn(plain | {"type": "table"}, found, context).spec)


def _drawn(written: Json, found: Source, context: Context) -> Widget:
    """With no type, it is a chart if it can be one."""
    context = replace(context, query=lambda sql: found)
    spec = {name: value for name, value in written.items() if name not in ("form", "say", "source", "computed")}
    if (kind := spec.get("type")) not in ("table", "metrics"):
        try:
            return compiled(spec | {"form": "chart"}, context)
        except SpecError:
            if kind:
                raise
    spec.pop("type", None)
    return compiled(spec | {"form": "table"}, context)


def _has_marks(widget: Widget, found: Source) -> bool:
    """Whether each mark or row stands for one value of a column of the query. A histogram's stand for ranges."""
    if widget.spec["columns"][0] not in found.columns or widget.spec.get("type") == "histogram":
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
    if not (widget := result.widget(language)):
        return markup.escape(result.lack(language))
    if not tile.is_metrics:
        return grid.markdown(widget)
    shown = [row for row in result.rows if row[0] in tile.periods[-1 if result.has_cut_period else 0 :]]
    return grid.markdown(replace(widget, compiled=widget.compiled | {"rows": shown if tile.periods else result.rows}))
