"""The `chart` form."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Literal, NotRequired

from pydantic import Field
from typing_extensions import TypedDict

from renderers import uncut
from renderers.forms import (
    chart_types,
    distributions,
    grid,
    grid_lines,
    notation,
    reshaping,
    statement,
    summing,
    value_lines,
)
from renderers.forms.base import UNLISTED, Built, Number, Part
from renderers.forms.chart_types import MAX_SERIES, ChartType
from renderers.forms.grid import Grid, GridView
from renderers.forms.grid_form import GridForm
from renderers.forms.notation import Block
from renderers.formulas import engine
from renderers.formulas.parser import parse
from renderers.formulas.result_units import unit_of
from renderers.geography import countries
from renderers.quantities import formatting, kinds, literals
from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Context, Json, Kind, Source, SpecError

HEIGHT = 428
MOST_BARS = 60
LISTED = ("lines", "band", "subtotals")


class Reference(Part):
    """A line across the chart."""

    value: Number | Annotated[str, Field(max_length=400)] | None = None
    """A number, or a formula over the chart's columns."""
    label: Annotated[str, Field(max_length=60)] = ""
    unit: Annotated[str, Field(max_length=60)] = ""
    """Puts it on the axis of the series that have this unit."""


class Fit(Part):
    """A least-squares line."""

    slope: float
    intercept: float
    r2: float | None
    n: int
    step: Literal["number", "year", "month", "day", "row"]
    """What one step along x is. Dates count from 1970, and rows from 1."""


class ChartSpec(Grid):
    """The first column is the category or x, and each other is a series. A scatter may start with a column of names."""

    type: ChartType | None = None
    """How it is drawn. By default, a line over time or over many rows, and else bars."""
    lines: Annotated[list[str], Field(max_length=MAX_SERIES)] | None = None
    """Series to draw as lines over the bars or the points. Over bars of another unit, they get a second axis."""
    band: Annotated[list[str], Field(min_length=2, max_length=2)] | None = None
    """The columns of an interval's low and high ends. It is shaded, or on bars and dots drawn as whiskers."""
    fit: bool | None = None
    """Adds each series' least-squares line to a line, area or scatter chart."""
    fitted: Annotated[list[Fit | None] | None, UNLISTED] = None
    """Those lines through all the rows, where the chart holds only some. The check sets this."""
    marks: Annotated[list[Reference], Field(max_length=6)] | None = None
    """Reference lines, such as a target or an average."""
    subtotals: Annotated[list[str], Field(max_length=60)] | None = None
    """The labels of a waterfall's rows that are totals so far, and no steps. A blank one is worked out."""
    summed: Annotated[bool | None, UNLISTED] = None
    """The rows are a histogram's bins or a box plot's quartiles. The check sets this."""


class ReferenceView(TypedDict):
    value: float | None
    label: str
    unit: str


class Outline(TypedDict):
    code: str
    rings: list[list[int]]


class ChartView(GridView):
    type: ChartType
    lines: list[int]
    band: list[int]
    fit: bool
    fitted: list[Fit | None] | None
    subtotals: NotRequired[list[int]]
    marks: list[ReferenceView]
    is_undrawn: bool
    """The rows have changed, and this type can no longer draw them."""
    countries: NotRequired[list[str | None]]
    """The code of each row's country."""
    outlines: NotRequired[list[Outline]]


class Chart(GridForm[ChartSpec]):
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
bar, stacked, percent, line, area, pie, scatter, dots, heatmap, waterfall, funnel, treemap, radar, \
histogram (raw values), box (group, raw values), bubble (x, y, size), sankey (from, to, size), \
gantt (task, start, end), timeline (event, date) or regions (country, value). `by:` makes a series of each value of \
a column; leave it out for plain totals. `lines:` names series to draw over bars, and `subtotals:` a waterfall's \
rows that are totals. `mark: 90 | Goal` is a reference line, `band: Low, High` an interval, `fit: yes` a trend line."""
    options = (*grid_lines.OPTIONS, "type", "lines", "band", "fit", "subtotals", "mark")
    model = ChartSpec
    view = ChartView

    def read(self, block: Block, context: Context) -> Json:
        marks = [_reference(*notation.cells(text)[:2]) for text in block.options.get("mark", ())]
        kind = (block.option("type") or "").lower()
        own = {"type": kind or None, "marks": marks or None, "fit": block.flag("fit")}
        return grid_lines.spec_of(block, context) | own | {key: block.listed(key) for key in LISTED}

    def write(self, spec: Json) -> Block:
        written = grid.as_written(spec)
        marks = [
            notation.joined([value_lines.number(mark["value"]), with_unit(mark.get("label", ""), mark.get("unit", ""))])
            for mark in written.get("marks", ())
        ]
        named = {key: notation.listing(spec.get(key)) for key in LISTED}
        return grid_lines.written(written, type=spec.get("type"), **named, fit=spec.get("fit"), mark=marks)

    def build(self, spec: ChartSpec, context: Context) -> Built:
        is_whole_source, language = spec.from_ is not None and not spec.columns, context.language or "en"
        faults: list[SpecError] = []

        def arrange(source: Source) -> Source:
            try:
                arranged = _arranged(spec, is_whole_source, language, source, may_sample=True)
                if spec.fit and arranged.sampled_from and _kind_of_x(spec, arranged) in ("category", "identifier"):
                    arranged = _arranged(spec, is_whole_source, language, source, may_sample=False)  # x counts rows
                if spec.fit and arranged.cut and (arranged.whole or not spec.fitted):
                    spec.fitted = _fitted(spec, arranged)
                return arranged
            except SpecError as error:
                faults.append(error)
                return source

        written = [Reference(**mark) for mark in (spec.recipe or {}).get("marks", ())] or spec.marks or []
        formulas = {at: mark.value for at, mark in enumerate(written) if isinstance(mark.value, str)}
        view, scope, values = grid.settle(spec, context, arrange, list(formulas.values()))
        units = {column["label"].casefold(): column["unit"] for column in view["columns"]}
        for at, value in zip(formulas, values, strict=False):
            written[at].value = value
            written[at].unit = written[at].unit or unit_of(
                parse(formulas[at]), lambda name: units.get(name.casefold(), "")
            )
        if scope.model:
            scope.model["table"]["marks"] = list(formulas)
        shown = grid.as_shown(spec, view)
        spec.type = spec.type or ("line" if spec.fit else "bar" if spec.lines else usual_type(shown))
        more: Json = {"type": spec.type, "lines": [], "marks": [mark.model_dump() for mark in spec.marks or ()]}
        more |= {"band": [], "fit": bool(spec.fit), "fitted": spec.model_dump(include={"fitted"})["fitted"]}
        try:
            more |= {} if faults else _drawing(spec, spec.type, shown, view, language)
            if spec.type == "waterfall" and not faults:
                shape = _subtotals(spec, shown, is_stored=context.has_passed)
                more["rows"], marked = statement.worked_out(view["rows"], shape)
                more["subtotals"] = [at for at, role in enumerate(marked["roles"]) if role]
                if any(view["rows"][at][1] is not None for at in more["subtotals"]):
                    scope = summing.with_totals(scope)
            if not (faults or context.has_passed):
                _require_one_meaning(spec, shown, view)
                if spec.type == "waterfall" and any(node.overlaps() for node in scope.nodes.values()):
                    raise SpecError("rows: a waterfall's total would count twice what is in several rows. Use bars.")
        except SpecError as error:
            faults.append(error)
        if faults and not context.has_passed:
            raise faults[0]
        height = HEIGHT + (32 if spec.source and spec.source.query else 0)
        return Built({**view, **more, "is_undrawn": bool(faults)}, height, scopes=[scope])

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        return grid.sketch(partial, context), HEIGHT


def plottable(source: Source, kind: str | None = None) -> list[int]:
    """The columns to draw when nobody has picked any: one of labels, then quantities of one unit. Or none."""
    known, places = reshaping.kinds_of(source), range(len(source.columns))
    quantities = [at for at in places if known[at] == "quantity" and chart_types.is_numbers(source, at)]
    labels = [at for at in places if at not in quantities]
    across = min(labels, key=lambda at: known[at] == "identifier", default=0)
    series = [at for at in quantities if at != across]
    if kind not in ("scatter", "bubble"):
        units = [split_unit(source.columns[at])[1] for at in series]
        lead = next((unit for unit in units if formatting.currency_of(unit)), units[0] if units else "")
        series = [at for at, unit in zip(series, units, strict=True) if unit == lead]
    return [across, *series[: 1 if kind in chart_types.ONE_SERIES else MAX_SERIES]] if series else []


def usual_type(source: Source) -> ChartType:
    is_over_time = reshaping.kinds_of(source)[0] in ("date", "time")
    return "line" if len(source.rows) > (6 if is_over_time else MOST_BARS) else "bar"


def _drawing(spec: ChartSpec, kind: ChartType, shown: Source, view: GridView, language: str) -> Json:
    """What the type needs beyond the rows. Raises SpecError if it cannot draw them."""
    chart_types.require(kind, shown)
    lines = [grid.place_of("lines", name, shown) for name in spec.lines or ()]
    if 0 in lines or (lines and kind not in ("bar", "stacked", *chart_types.FITTED)):
        raise SpecError("lines: it names series of a bar, stacked or scatter chart.")
    if spec.fit and kind not in chart_types.FITTED:
        raise SpecError("fit: only a line, area or scatter chart has a fitted line.")
    units = [column["unit"] for column in view["columns"]]
    of_bars = [unit for at, unit in enumerate(units) if at and at not in lines][:1]
    if len({units[at] for at in lines} - {*filter(None, of_bars)}) > 1:
        raise SpecError("lines: they share the second axis, so they need one unit.")
    if spec.marks and kind not in chart_types.MARKED:
        raise SpecError(f"marks: a {kind} chart has no axis for a reference line.")
    across, *series = _places(spec, shown)
    if kind == "scatter" and lines and {units[at] for at in lines} - {"", *(units[at] for at in series[:1])}:
        raise SpecError("lines: they share the axis of the points, so they need the same unit.")
    band = [grid.place_of("band", name, shown) for name in spec.band or ()]
    if band:
        _require_band(kind, shown, band, series if kind in ("bar", "dots") else [*series, *lines], across)
    return {"lines": lines, "band": band} | (_regions(shown, language) if kind == "regions" else {})


def _places(spec: ChartSpec, shown: Source) -> list[int]:
    """The column of x, and then the series that are neither a band's ends nor lines over the others."""
    named = {"band": spec.band, "lines": None if spec.type in (None, "line", "area") else spec.lines}
    apart = {grid.place_of(path, name, shown) for path, names in named.items() for name in names or ()}
    places = [at for at in range(len(shown.columns)) if not at or at not in apart]
    is_named = spec.type == "scatter" and len(places) > 2 and reshaping.kinds_of(shown)[0] not in ("quantity", "year")
    return places[1:] if is_named else places


def _require_band(kind: ChartType, shown: Source, band: list[int], series: list[int], across: int) -> None:
    if kind not in chart_types.BANDED:
        raise SpecError(f"band: a {kind} chart has none. Use one of {', '.join(chart_types.BANDED)}.")
    if not series or min(band) <= across or band[0] == band[1]:
        raise SpecError("band: name its low and its high column. They follow x, beside a column of values.")
    if kind in ("bar", "dots") and len(series) > 1:
        raise SpecError("band: whiskers belong to one series. Keep one column of values.")
    low, high, *units = (split_unit(shown.columns[at])[1] for at in [*band, *series])
    if low != high or low not in ("", *units):
        raise SpecError("band: both of its columns need the unit of their series.")
    for index, row in enumerate(shown.rows):
        start, end = (row[at] for at in band)
        if isinstance(start, int | float) and isinstance(end, int | float) and start > end:
            raise SpecError(f"rows[{index}]: the band's low end, {start}, is above its high end, {end}.")


def _kind_of_x(spec: ChartSpec, shown: Source) -> Kind:
    return reshaping.kinds_of(shown)[_places(spec, shown)[0]]


def _fitted(spec: ChartSpec, shown: Source) -> list[Fit | None]:
    across, *series = (reshaping.all_of(shown, at) for at in _places(spec, shown))
    kind = _kind_of_x(spec, shown)
    sums = [] if kind == "identifier" else list(filter(None, (uncut.sums(across, one) for one in series)))
    if len(sums) == len(series):
        return [Fit(**line) if line else None for line in engine.lines(sums)]
    written = kinds.moments(list(set(across))) if kind == "date" else {}
    across = [written.get(str(cell), cell) for cell in across] if written else list(across)
    return [Fit(**line) if line else None for line in engine.trends(across, kind, list(map(list, series)))]


def _sampled(source: Source) -> Source:
    """A scatter's first rows would mislead, if they are sorted. They stay, and say so, where no sample can be had."""
    if source.cut and source.whole:
        with suppress(SpecError):
            rows, count = uncut.sample(list(map(source.whole, range(len(source.columns)))), len(source.rows))
            if rows and all(grid.is_cell(cell) for row in rows for cell in row):
                return replace(source, rows=rows, sampled_from=count)
    return source


def _subtotals(spec: ChartSpec, shown: Source, *, is_stored: bool) -> Json:
    """A waterfall that was stored before it could name them keeps the subtotals that it was shown with."""
    if spec.subtotals is None:
        spec.subtotals = chart_types.like_subtotals(shown.rows, (), is_exact=True) if is_stored else []
    if not is_stored:
        statement.require_labels("subtotals", spec.subtotals, shown.rows)
    return statement.layout({name.lower(): "subtotal" for name in spec.subtotals}, [False, True], 2)


def _require_one_meaning(spec: ChartSpec, shown: Source, view: GridView) -> None:
    if spec.subtotals and spec.type != "waterfall":
        raise SpecError("subtotals: only a waterfall has them.")
    if spec.type in ("pie", "percent", "treemap", "sankey") and summing.holds_totals(shown):
        raise SpecError(f"rows: a {spec.type} chart would count the rows of totals too. Leave them out, or use bars.")
    if spec.type in ("line", "area") and len(kinds.readings([row[0] for row in shown.rows])) > 1:
        raise SpecError("rows: these dates could start with the day or with the month. Give them as YYYY-MM-DD.")
    units = {"%"} if spec.type == "percent" else {column["unit"] for column in view["columns"][1:]}
    for mark in spec.marks or ():
        if mark.unit and not any(literals.is_same_unit(mark.unit, unit) or not unit for unit in units):
            raise SpecError(f"marks: no series is in {mark.unit}, so there is no axis for that line.")


def _reference(value: str, label: str = "") -> Json:
    number = literals.read(value)
    label, unit = split_unit(label)
    unit = unit or (number.unit if number else "")
    return {"value": number.value if number else value, "label": label} | ({"unit": unit} if unit else {})


def _arranged(spec: ChartSpec, is_whole_source: bool, language: str, source: Source, *, may_sample: bool) -> Source:
    """The rows in the shape that the type takes. Columns that can be read in only one way are put in its order."""
    if spec.summed or spec.type in ("gantt", "timeline", "sankey"):
        return chart_types.uncut(spec.type, source)
    if is_whole_source and not spec.by and len(source.columns) > 1:
        places = plottable(source, spec.type) or range(len(source.columns))
        source = grid.picked(source, places[-1:] if spec.type == "histogram" else places)
    by = grid.place_of("by", spec.by, source) if spec.by else None
    if spec.type in ("histogram", "box", "treemap") and by is not None:
        source = grid.picked(source, [by, *(at for at in range(len(source.columns)) if at != by)])
    if spec.type in ("histogram", "box"):
        source = (distributions.histogram if spec.type == "histogram" else distributions.boxes)(source, language)
        spec.summed = True
        return source
    source = chart_types.uncut(spec.type, source)
    if may_sample and spec.type in ("scatter", "bubble"):
        source = _sampled(source)
    has_no_names = by is not None and spec.type == "scatter" and len(source.columns) == 3
    if has_no_names and reshaping.kinds_of(source)[int(by == 0)] not in ("quantity", "year"):
        raise SpecError("by: a scatter of several groups needs numbers along x. Use `type: line` or `dots`.")
    if by is not None and spec.type != "treemap":
        return (reshaping.split if spec.type == "scatter" else reshaping.spread)(source, by, language)
    words = [at for at in range(len(source.columns)) if all(isinstance(row[at], str | None) for row in source.rows)]
    words = [at for at in words if any(row[at] for row in source.rows)]
    if words == [1] and len(source.columns) == 2:
        return grid.picked(source, [1, 0])
    is_long = spec.type == "heatmap" or len({row[0] for row in source.rows}) < len(source.rows)
    if words[-1:] == [1] and len(source.columns) == 3 and is_long and spec.type not in ("pie", "scatter", "treemap"):
        return reshaping.spread(source, 1, language)
    return source


def _regions(shown: Source, language: str) -> Json:
    codes = [countries.code_of(row[0], language) for row in shown.rows]
    known = [code for code in codes if code]
    # Codes of states, such as CA and DE, are also those of countries. So most of the names must be known.
    if len(known) < 0.7 * len(codes):
        stray = shown.rows[codes.index(None)][0]
        raise SpecError(f"rows: regions are countries, and {str(stray)[:40]!r} is none. Use bars.")
    if len(set(known)) < len(known):
        raise SpecError("rows: a country has more than one row. Sum them up with GROUP BY.")
    return {
        "countries": codes,
        "outlines": [{"code": one["code"], "rings": one["rings"]} for one in countries.outlines()],
    }


FORM = Chart()
