"""The `dashboard` form. flows/dashboards runs its queries again when a filter moves."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import tiles
from renderers.forms.base import UNLISTED, Built, Form, Label, Part, Spec
from renderers.forms.notation import Block
from renderers.forms.tiles import Result, ResultView, Tile
from renderers.language import pick
from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Context, Json, Names, SpecError, Widget

MAX_TILES = 12
MAX_FILTERS = 6
COMMON_TYPES = ("bar", "stacked", "percent", "line", "area", "pie", "scatter")
"""Those in web/src/charts/common.ts."""
TOLD_ROWS = 12
CHROME, FILTERS_HEIGHT, FIGURES_HEIGHT, TILE_HEIGHT = 112, 46, 150, 330
HEADING = re.compile(r"(?m)^(?=[ \t]*#{2,3}\s+[^|\s])")


class FilterField(Part):
    """A column to filter by, and what it holds."""

    table: str
    column: str
    kind: Literal["values", "number", "date"]
    is_time: bool = False
    options: list[Cell] = Field([])
    has_more: bool = False
    """Only its commonest values are offered."""
    low: Cell = None
    high: Cell = None

    @property
    def key(self) -> str:
        return f"{self.table}.{self.column}"

    @property
    def label(self) -> str:
        words = split_unit(self.column)[0].replace("_", " ")
        return words[:1].upper() + words[1:]


class Filtered(Part):
    """All the tiles under some filters."""

    narrowed: dict[str, Json]
    results: list[Result]


class Settled(Part):
    fields: list[FilterField]
    tiles: Annotated[list[Tile], Field(max_length=MAX_TILES)]
    origins: dict[str, str]
    """The file or table behind each name that a filter can reach."""
    shown: Filtered | None = None
    """What a spreadsheet or Markdown file holds in place of the first results."""
    carried: list[Filtered] = Field([])
    """The choices that work with no server."""


class DashboardSpec(Spec):
    """Key figures, charts and tables over the same sources, with filters that narrow them all."""

    filters: Annotated[list[Label], Field(max_length=MAX_FILTERS)] = Field([])
    """Columns, each as `table.column`. Text is filtered by value, and numbers and dates by range."""
    tiles: Annotated[list[Json], Field(min_length=1, max_length=MAX_TILES)]
    """Each is a chart's or a table's spec with a `query`. Its `type` may also be `table` or `metrics`."""
    computed: Annotated[Settled | None, UNLISTED] = None
    """What the filters offer, and what the queries gave. The check fills this in."""


class FieldView(TypedDict):
    key: str
    table: str
    label: str
    unit: str
    kind: Literal["values", "number", "date"]
    options: list[Cell]
    has_more: bool
    low: Cell
    high: Cell


class TileView(TypedDict):
    key: str
    title: str
    query: str
    reach: list[str]
    picks_from: str | None
    has_rows_behind: bool
    is_metrics: bool
    periods: list[Cell]
    result: ResultView


class CarriedView(TypedDict):
    narrowed: dict[str, Any]
    tiles: list[ResultView]


class DashboardView(TypedDict):
    fields: list[FieldView]
    tiles: list[TileView]
    carried: list[CarriedView]


class Dashboard(Form[DashboardSpec]):
    name = "dashboard"
    summary = "An overview of how things are going in a table of data: key figures and several charts, with filters."
    guide = """\
```dashboard
# Spending
filters: bills.team, bills.paid
## By year
type: metrics
SELECT year(paid) AS Year, sum(cost) "Spent (USD)" FROM bills GROUP BY 1 ORDER BY 1
## By team
SELECT team, sum(cost) "Cost (USD)" FROM bills GROUP BY 1
```
For an overview of data. Each `##` tile is a chart or `type: table`. `metrics` shows the last row and its change."""
    advice = (
        "Give it a `metrics` tile and two to five others. Where two tiles share a name, write {=SUM([By team].Cost)}. "
        "Compare whole periods only."
    )
    options = ("filters",)
    model = DashboardSpec
    view = DashboardView

    def read(self, block: Block, context: Context) -> Json:
        first, *rest = HEADING.split(block.body)
        # With no title of its own, the block has taken its first tile's.
        texts = [f"## {block.title}\n{first}" if block.title else first, *rest] if first.strip() else rest
        if not 0 < len(texts) <= MAX_TILES:
            raise SpecError(f"It needs 1 to {MAX_TILES} tiles, each a `## Title` and then a query.")
        read, reasons = [], []
        for at, text in enumerate(texts):
            try:
                read.append(tiles.read(text, context))
            except SpecError as error:
                reasons += _of_tile(at, text.strip().splitlines()[0].lstrip("# "), error)
        if reasons:
            raise SpecError(*reasons)
        return {"filters": block.listed("filters"), "tiles": read} | ({"title": None} if first.strip() else {})

    def build(self, spec: DashboardSpec, context: Context) -> Built:
        language, names = context.language or "en", list[Names]()
        if not (settled := spec.computed):
            settled = spec.computed = _settle(spec, context, names)
        views = [settled.shown] if settled.shown else []
        if {len(one.results) for one in views + settled.carried} | {len(settled.tiles)} != {len(spec.tiles)}:
            raise SpecError("computed: it does not fit the tiles. Leave it out.")
        view = DashboardView(
            fields=list(map(_field_view, settled.fields)),
            tiles=[_tile_view(at, spec.tiles[at], tile, language) for at, tile in enumerate(settled.tiles)],
            carried=[
                CarriedView(narrowed=one.narrowed, tiles=[result.view(language) for result in one.results])
                for one in settled.carried
            ],
        )
        values = {
            one["title"] or one["key"]: [grid["columns"], *(rows[-TOLD_ROWS:] if tile.is_metrics else rows[:TOLD_ROWS])]
            for one, tile in zip(view["tiles"], settled.tiles, strict=True)
            if (grid := tile.result.grid) and (rows := tile.result.rows)
        }
        return Built(view, _height(spec.tiles, bool(spec.filters)), values, names)

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        written = partial.get("tiles", [])[:MAX_TILES]
        drafts = [{"title": str(one.get("title", "")), "is_metrics": one.get("type") == "metrics"} for one in written]
        return {"tiles": drafts}, max(360, _height(written, bool(partial.get("filters"))))

    def runtime(self, view: Json) -> str:
        results = [
            *(tile["result"] for tile in view["tiles"]),
            *(one for choice in view["carried"] for one in choice["tiles"]),
        ]
        types = {one["grid"].get("type") for one in results if one["grid"]}
        return "dashboard-lean" if types <= {None, *COMMON_TYPES} else self.name

    def markdown(self, widget: Widget) -> str:
        settled, language = Settled(**widget.spec["computed"]), widget.language
        blocks = [f"*{markup.escape(note)}*"] if (note := filter_note(widget)) else []
        for (title, result), tile in zip(shown_results(widget), settled.tiles, strict=True):
            blocks += [f"**{markup.escape(title)}**"] * bool(title) + [tiles.markdown(tile, result, language)]
        return "\n\n".join(blocks)


def shown_results(widget: Widget) -> list[tuple[str, Result]]:
    """Each tile's title and rows, as a file holds them. The title names any filter that does not reach the tile."""
    settled, views = Settled(**widget.spec["computed"]), widget.compiled["tiles"]
    if not settled.shown:
        return [(view["title"], tile.result) for view, tile in zip(views, settled.tiles, strict=True)]
    found, chosen = [], _chosen(widget, settled.shown)
    for view, tile, result in zip(views, settled.tiles, settled.shown.results, strict=True):
        missed = ", ".join(
            label for key, (label, table) in chosen.items() if table not in tile.reach or key == view["key"]
        )
        note = pick(widget.language, en=f" (not filtered by {missed})", ko=f" ({missed} 필터 미적용)") if missed else ""
        found.append((view["title"] + note, tile.result if result.is_unchanged else result))
    return found


def stacked_rows(widget: Widget) -> list[Sequence[Cell]]:
    """All the tiles for one CSV file, each under its title."""
    rows: list[Sequence[Cell]] = [[note], []] if (note := filter_note(widget)) else []
    for title, result in shown_results(widget):
        rows += [[title], result.grid["columns"] if result.grid else [result.lack(widget.language)], *result.rows, []]
    return rows[:-1]


def filter_note(widget: Widget) -> str:
    """What a file says of the filters that were set when it was saved."""
    if not (shown := Settled(**widget.spec["computed"]).shown):
        return ""
    said = "; ".join(
        f"{label}: {_choice_text(shown.narrowed[key])}" for key, (label, _) in _chosen(widget, shown).items()
    )
    return pick(
        widget.language,
        en=f"Filtered to {said}. Figures in the answer's text are not filtered.",
        ko=f"필터: {said}. 답변 글의 수치에는 필터가 적용되지 않았습니다.",
    )


def _chosen(widget: Widget, shown: Filtered) -> dict[str, tuple[str, str]]:
    """The label and the table of each filter that is set."""
    known = {one["key"]: (one["label"], one["table"]) for one in widget.compiled["fields"]}
    for tile in widget.compiled["tiles"]:
        if tile["picks_from"] and (grid := tile["result"]["grid"]):
            known[tile["key"]] = grid["columns"][0]["label"], tile["picks_from"]
    return {key: known[key] for key in shown.narrowed if key in known}


def _choice_text(choice: Json) -> str:
    if isinstance(values := choice.get("values"), list):
        return ", ".join("–" if value is None else str(value) for value in values)
    return " ".join(f"{sign} {choice[end]}" for end, sign in (("low", "≥"), ("high", "≤")) if end in choice)


def _settle(spec: DashboardSpec, context: Context, names: list[Names]) -> Settled:
    """Every tile that fails is named at once, since the block is repaired only once."""
    if not (survey := context.survey):
        raise SpecError("There are no tables to query here. Use a table or a chart, and write its rows out.")
    settled, reasons = [], []
    for at, written in enumerate(spec.tiles):
        if isinstance(name := written.pop("from", None), str):
            written.setdefault("query", 'FROM "{}"'.format(name.replace('"', '""')))
        try:
            tile, widget = tiles.settle(written, context, survey.trace)
        except SpecError as error:
            reasons += _of_tile(at, str(written.get("title", "")), error)
        else:
            settled.append(tile)
            names += widget.names
    if reasons:
        raise SpecError(*reasons)
    reach = sorted({table for tile in settled for table in tile.reach})
    fields = {(field := FilterField(**survey.field(name, reach))).key: field for name in spec.filters}
    return Settled(fields=list(fields.values()), tiles=settled, origins={one: survey.origin(one) for one in reach})


def _of_tile(at: int, title: str, error: SpecError) -> list[str]:
    return [f"Tile {at + 1}{f' ({title[:60]})' if title else ''}: {reason}" for reason in error.reasons[:2]]


def _field_view(field: FilterField) -> FieldView:
    return FieldView(
        key=field.key,
        table=field.table,
        label=field.label,
        unit=split_unit(field.column)[1],
        kind=field.kind,
        options=field.options,
        has_more=field.has_more,
        low=field.low,
        high=field.high,
    )


def _tile_view(at: int, written: Json, tile: Tile, language: str) -> TileView:
    return TileView(
        key=tiles.key(at),
        title=str(written.get("title", "")),
        query=str(written.get("query", "")),
        reach=tile.reach,
        picks_from=tile.picks_from,
        has_rows_behind=tile.place is not None,
        is_metrics=tile.is_metrics,
        periods=tile.periods,
        result=tile.result.view(language),
    )


def _height(written: list[Json], has_filters: bool) -> int:
    """At a usual chat width, where two tiles stand side by side."""
    figures = sum(one.get("type") == "metrics" for one in written)
    return (
        CHROME
        + FILTERS_HEIGHT * has_filters
        + FIGURES_HEIGHT * figures
        + TILE_HEIGHT * ((len(written) - figures + 1) // 2)
    )


FORM = Dashboard()
