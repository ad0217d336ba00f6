"""The `dashboard` form: tiles whose queries all read one input, the setting of its filters."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter, ValidationError
from typing_extensions import TypedDict

from renderers import forms, markup
from renderers.forms import editing, grid, grid_edits, notation, outlining, tiles
from renderers.forms.base import UNLISTED, Built, Form, Label, Part, Spec
from renderers.forms.compiling import compiled
from renderers.forms.editing import Item
from renderers.forms.filters import FilterField, Narrowed
from renderers.forms.notation import Block
from renderers.forms.tiles import NARROWED, Result, ResultView, Tile
from renderers.graph.links import QUERY, Held, Links, without_stale
from renderers.language import pick
from renderers.outline import Piece, said
from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Context, Filter, Json, SpecError, Widget

ROWS_BEHIND = 1000
MAX_TILES = 12
MAX_FILTERS = 6
COMMON_TYPES = ("bar", "stacked", "percent", "line", "area", "pie", "scatter")
"""Those in web/src/charts/common.ts."""
TOLD_ROWS = 12
CHROME, FILTERS_HEIGHT, FIGURES_HEIGHT, TILE_HEIGHT = 112, 46, 150, 330
HEADING = re.compile(r"(?m)^(?=[ \t]*#{2,3}\s+[^|\s])")


class Shown(Part):
    """All the tiles at other values than the first."""

    narrowed: Narrowed
    results: list[Result]


class Settled(Part):
    model_config = ConfigDict(extra="ignore")

    fields: list[FilterField]
    tiles: Annotated[list[Tile], Field(max_length=MAX_TILES)]


class DashboardSpec(Spec):
    """Key figures, charts and tables over the same sources, with filters that narrow them all."""

    filters: Annotated[list[Label], Field(max_length=MAX_FILTERS)] = Field([])
    """Columns, each as `table.column`. Text is filtered by value, and numbers and dates by range."""
    tiles: Annotated[list[Json], Field(min_length=1, max_length=MAX_TILES)]
    """Each is a chart's or a table's spec with a `query`. Its `type` may also be `table` or `metrics`."""
    computed: Annotated[Settled | None, UNLISTED] = None
    """What the filters offer, and what the queries gave. The check fills this in."""
    shown: Annotated[Shown | None, UNLISTED] = None
    """What the tiles show once an input has moved."""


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


class ShownView(TypedDict):
    narrowed: dict[str, Any]
    tiles: list[ResultView]


class DashboardView(TypedDict):
    fields: list[FieldView]
    tiles: list[TileView]
    shown: ShownView | None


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
For an overview of data. Each `##` tile is a chart, an analysis or `type: table`. \
`metrics` shows the last row and its change."""
    advice = (
        "Give it a `metrics` tile and two to five others. Where two tiles share a name, write {=SUM([By team].Cost)}. "
        "Compare whole periods only."
    )
    options = ("filters",)
    model = DashboardSpec
    view = DashboardView
    sheets = "tiles"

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

    def write(self, spec: Json) -> Block:
        return Block.of(spec, map(tiles.write, spec["tiles"]), filters=notation.listing(spec.get("filters")))

    def items(self, block: Block) -> list[Item]:
        texts = (text.strip() for text in HEADING.split(block.body))
        return [Item(tiles.block_of(text).title, text) for text in texts if text]

    def edited(self, old: Block, new: Block) -> Block:
        if new.title and not HEADING.match(new.body) and (new.body or new.title in [i.key for i in self.items(old)]):
            new = Block("", new.options, f"## {new.title}\n{new.body}")  # it has taken its first tile's title
        return editing.edited(old, new, self.items, _merged_tile)

    def build(self, spec: DashboardSpec, context: Context) -> Built:
        settled = spec.computed = spec.computed or _settle(spec, context)
        shown, spec.held = spec.shown, None
        if {len(settled.tiles), *([len(shown.results)] if shown else [])} != {len(spec.tiles)}:
            raise SpecError("computed: it does not fit the tiles. Leave it out.")
        if shown and any(result.to_run is not None for result in shown.results):
            shown.results = _run_stale(spec, settled, shown, context)
        view = DashboardView(
            fields=list(map(_field_view, settled.fields)),
            tiles=[_tile_view(at, spec.tiles[at], tile) for at, tile in enumerate(settled.tiles)],
            shown=_shown_view(shown) if shown else None,
        )
        results = _results(settled, shown)
        values = {
            tile["title"] or tile["key"]: [
                result.grid["columns"],
                *(result.rows[-TOLD_ROWS:] if tile["is_metrics"] else result.rows[:TOLD_ROWS]),
            ]
            for tile, result in zip(view["tiles"], results, strict=True)
            if result.grid and result.rows
        }
        picks = {key: choice.values for key, choice in shown.narrowed.items()} if shown else {}
        scopes = [tiles.scope_of(tile, results[at], picks.get(tiles.key(at))) for at, tile in enumerate(settled.tiles)]
        scopes[0] = replace(
            scopes[0], model={"inputs": {NARROWED: view["shown"]["narrowed"] if view["shown"] else {}}, "held": {}}
        )
        return Built(view, _height(spec.tiles, bool(spec.filters)), values, scopes)

    def moved(self, spec: Json, given: Json, stale: Sequence[Collection[str]]) -> Json:
        try:
            narrowed = TypeAdapter(Narrowed).validate_python(
                given.get(NARROWED, spec.get("shown", {}).get(NARROWED, {}))
            )
        except ValidationError:
            raise SpecError("narrowed: each filter takes `values`, or `low` and `high`.") from None
        settled = Settled(**spec["computed"])
        fields = {field.key: field for field in settled.fields}
        tables = {key: field.table for key, field in fields.items()}
        tables |= {tiles.key(at): tile.picks_from for at, tile in enumerate(settled.tiles) if tile.picks_from}
        for key, choice in narrowed.items():
            if key not in tables:
                raise SpecError(f"narrowed: there is no filter {key[:60]!r}. There are: {', '.join(tables) or 'none'}.")
            if key in fields:
                fields[key].require_fit(choice)
        results = []
        for at, (tile, names) in enumerate(zip(settled.tiles, stale, strict=True)):
            held = (tile.result.grid or {}).get("held", {})
            is_narrowed = any(tables[key] in tile.reach for key in narrowed.keys() - {tiles.key(at)})
            is_stale = is_narrowed or QUERY in names or held.keys() & {*names}
            results.append({"to_run": without_stale(held, names)} if is_stale else {"is_unchanged": True})
        choices = {key: choice.model_dump(exclude_none=True) for key, choice in narrowed.items()}
        return spec | {"shown": {"narrowed": choices, "results": results}}

    def inheriting(self, old: Json, new: Json, changed: Collection[str]) -> Json | None:
        """It starts with those of the filters that it still has. A picked mark goes if the tiles have changed."""
        kept = {field.key for field in Settled(**new["computed"]).fields}
        if old["tiles"] == new["tiles"]:
            kept |= set(map(tiles.key, range(len(new["tiles"]))))
        narrowed = {key: choice for key, choice in old.get("shown", {}).get("narrowed", {}).items() if key in kept}
        return self.moved(new, {NARROWED: narrowed}, [()] * len(new["tiles"])) if narrowed else None

    def stops(self, view: Json, name: str) -> list[Any]:
        fields = sorted(view["fields"], key=lambda field: len(field["options"]))
        singles = [(field["key"], value) for field in fields for value in field["options"]]
        for tile in (tile for tile in view["tiles"] if tile["picks_from"]):
            singles += [(tile["key"], row[0]) for row in tile["result"]["grid"]["rows"]]
        return [{}, *({key: {"values": [value]}} for key, value in singles)]

    def cells(self, widget: Widget) -> list[Sequence[Cell]]:
        """All the tiles, each under its title."""
        rows: list[Sequence[Cell]] = [[note], []] if (note := filter_note(widget)) else []
        for title, result in shown_results(widget):
            drawn = result.drawn(widget.language)
            rows += [[title], *(grid.cells(drawn) if drawn else [[result.lack(widget.language)]]), []]
        return rows[:-1]

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        written = partial.get("tiles", [])[:MAX_TILES]
        drafts = [{"title": str(one.get("title", "")), "is_metrics": one.get("type") == "metrics"} for one in written]
        return {"tiles": drafts}, max(360, _height(written, bool(partial.get("filters"))))

    def runtime(self, view: Json) -> str:
        results = [tile["result"] for tile in view["tiles"]]
        types = {one["grid"].get("type") if one["form"] != "analysis" else "any" for one in results if one["grid"]}
        return "dashboard-lean" if types <= {None, *COMMON_TYPES} else self.name

    def markdown(self, widget: Widget) -> str:
        settled, language = Settled(**widget.spec["computed"]), widget.language
        blocks = [f"*{markup.escape(note)}*"] if (note := filter_note(widget)) else []
        for (title, result), tile in zip(shown_results(widget), settled.tiles, strict=True):
            blocks += [f"**{markup.escape(title)}**"] * bool(title) + [tiles.markdown(tile, result, language)]
        return "\n\n".join(blocks)

    def outline(self, widget: Widget) -> list[Piece]:
        """Each tile names the filters, since it may be a slide of its own."""
        pieces, filters = list[Piece](), said(filter_note(widget), "note")
        for (title, result), tile in zip(shown_results(widget), _stored(widget)[0].tiles, strict=True):
            if not (drawn := result.drawn(widget.language)):
                body: Sequence[Piece] = said(result.lack(widget.language))
            elif tile.is_metrics:
                body = outlining.of_figures(
                    drawn, (result.periods or tile.periods)[-1 if result.has_cut_period else 0 :]
                )
            else:
                body = forms.get(drawn.form).outline(drawn)
            pieces += [*said(title, "heading", 3), *body, *filters]
        return pieces


def shown_results(widget: Widget) -> list[tuple[str, Result]]:
    """Each tile's title and rows, as a file holds them. The title names any filter that does not reach the tile."""
    settled, shown = _stored(widget)
    found, chosen = [], _chosen(widget, shown)
    for view, result in zip(widget.compiled["tiles"], _results(settled, shown), strict=True):
        missed = ", ".join(
            label for key, (label, table) in chosen.items() if table not in view["reach"] or key == view["key"]
        )
        note = pick(widget.language, en=f" (not filtered by {missed})", ko=f" ({missed} 필터 미적용)") if missed else ""
        found.append((view["title"] + note, result))
    return found


def filter_note(widget: Widget) -> str:
    """What a file says of the filters that were set when it was saved."""
    if not ((shown := _stored(widget)[1]) and shown.narrowed):
        return ""
    chosen = _chosen(widget, shown).items()
    listed = "; ".join(f"{label}: {shown.narrowed[key].text(widget.language)}" for key, (label, _) in chosen)
    return pick(widget.language, en=f"Filtered to {listed}.", ko=f"필터: {listed}.")


def rows_behind(widget: Widget, at: int, value: Cell, context: Context) -> Widget:
    """A table of the first rows from which one mark of a tile was worked out."""
    settled, shown = _stored(widget) if "computed" in widget.spec and "tiles" in widget.spec else (None, None)
    if not (settled and context.data) or at >= len(settled.tiles) or (place := settled.tiles[at].place) is None:
        raise SpecError("This tile's marks cannot be traced to rows.")
    held = [{k: Held(**v) for k, v in (r.grid or {}).get("held", {}).items()} for r in _results(settled, shown)]
    filters = _filters(widget.spec["tiles"], settled, shown.narrowed if shown else {}, held, context)
    links = Links(held[at], context)
    sql = context.data.rows_behind(links.prepare(widget.spec["tiles"][at]["query"])[0], place, value)
    narrowing = [narrowing for narrowing, _ in _reaching(filters, settled, at)]
    found = context.data.query(f"{sql} LIMIT {ROWS_BEHIND + 1}", narrowing, links.blocks())
    found = replace(found, rows=found.rows[:ROWS_BEHIND], cut=len(found.rows) > ROWS_BEHIND, query=None)
    return compiled({"form": "table", "from": "rows"}, Context({"rows": found}, language=widget.language))


def _stored(widget: Widget) -> tuple[Settled, Shown | None]:
    return Settled(**widget.spec["computed"]), Shown(**widget.spec["shown"]) if "shown" in widget.spec else None


def _results(settled: Settled, shown: Shown | None) -> list[Result]:
    first = [tile.result for tile in settled.tiles]
    return [old if new.is_unchanged else new for old, new in zip(first, shown.results if shown else first, strict=True)]


def _chosen(widget: Widget, shown: Shown | None) -> dict[str, tuple[str, str]]:
    """The label and the table of each filter that is set."""
    known = {field["key"]: (field["label"], field["table"]) for field in widget.compiled["fields"]}
    for tile in widget.compiled["tiles"]:
        if tile["picks_from"] and (view := tile["result"]["grid"]):
            known[tile["key"]] = view["columns"][0]["label"], tile["picks_from"]
    return {key: known[key] for key in (shown.narrowed if shown else ()) if key in known}


def _merged_tile(old: str, new: str) -> str:
    block = grid_edits.edited(tiles.block_of(old), tiles.block_of(new))
    return f"## {block.title}\n{replace(block, title='').text}"


def _settle(spec: DashboardSpec, context: Context) -> Settled:
    """Every tile that fails is named at once, since the block is repaired only once."""
    if not (data := context.data):
        raise SpecError("There are no tables to query here. Use a table or a chart, and write its rows out.")

    def settle(at: int) -> Tile | list[str]:
        written = spec.tiles[at]
        if isinstance(name := written.pop("from", None), str):
            written.setdefault("query", 'FROM "{}"'.format(name.replace('"', '""')))
        try:
            return tiles.settle(written, spec.held, context)
        except SpecError as error:
            return _of_tile(at, str(written.get("title", "")), error)

    found = data.each(settle, len(spec.tiles))
    if reasons := [reason for tile in found if isinstance(tile, list) for reason in tile]:
        raise SpecError(*reasons)
    settled = [tile for tile in found if isinstance(tile, Tile)]
    reach = sorted({table for tile in settled for table in tile.reach})
    fields = {(field := FilterField(**data.field(name, reach))).key: field for name in spec.filters}
    return Settled(fields=list(fields.values()), tiles=settled)


def _run_stale(spec: DashboardSpec, settled: Settled, shown: Shown, context: Context) -> list[Result]:
    if not context.data:
        raise SpecError("Its filters need its sources, which are not at hand here.")
    held = [result.to_run or {} for result in shown.results]
    filters = _filters(spec.tiles, settled, shown.narrowed, held, context)

    def run(at: int) -> Result:
        if shown.results[at].to_run is None:
            return shown.results[at]
        return tiles.again(spec.tiles[at], settled.tiles[at], held[at], _reaching(filters, settled, at), context)

    return context.data.each(run, len(spec.tiles))


def _filters(
    written: Sequence[Json], settled: Settled, narrowed: Narrowed, held: Sequence[dict[str, Held]], context: Context
) -> dict[str, tuple[Filter, bool]]:
    """Each choice as a filter, and whether it goes by time."""
    assert context.data
    found = {
        field.key: (Filter(field.table, field.column, choice.values, choice.low, choice.high), field.is_time)
        for field in settled.fields
        if (choice := narrowed.get(field.key))
    }
    for at, tile in enumerate(settled.tiles):
        if (choice := narrowed.get(tiles.key(at))) and tile.place is not None:
            sql = Links(held[at], context).prepare(written[at]["query"])[0]
            if not (picking := context.data.picking(sql, tile.place, choice.values)):
                raise SpecError(f"The marks of tile {at + 1} can no longer be traced to a table.")
            found[tiles.key(at)] = picking
    return found


def _reaching(filters: dict[str, tuple[Filter, bool]], settled: Settled, at: int) -> list[tuple[Filter, bool]]:
    """A tile keeps all its marks when one of them is picked."""
    return [
        found for key, found in filters.items() if found[0].table in settled.tiles[at].reach and key != tiles.key(at)
    ]


def _shown_view(shown: Shown) -> ShownView:
    narrowed = {key: choice.model_dump(exclude_none=True) for key, choice in shown.narrowed.items()}
    return ShownView(narrowed=narrowed, tiles=[result.view() for result in shown.results])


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


def _tile_view(at: int, written: Json, tile: Tile) -> TileView:
    return TileView(
        key=tiles.key(at),
        title=str(written.get("title", "")),
        query=str(written.get("query", "")),
        reach=tile.reach,
        picks_from=tile.picks_from,
        has_rows_behind=tile.place is not None,
        is_metrics=tile.is_metrics,
        periods=tile.periods,
        result=tile.result.view(),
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
