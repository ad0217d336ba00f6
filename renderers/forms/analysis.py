"""The `analysis` form: a statistical method over the rows of a query. `sources/analysis` works it out."""

import re
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Annotated, Any, Literal

from pydantic import Field

from renderers import markup
from renderers.forms import grid, grid_lines, grid_nodes, outlining
from renderers.forms.base import UNLISTED, Built, Part
from renderers.forms.compiling import compiled, validated
from renderers.forms.grid import Grid, GridView
from renderers.forms.grid_form import GridForm
from renderers.forms.notation import Block
from renderers.graph.links import NO_VALUE, QUERY, Links
from renderers.outline import Figures, KeyFigure, Piece, said
from renderers.quantities import formatting
from renderers.quantities.headings import with_unit
from renderers.widget import Cell, Context, Json, Node, Scope, Source, SpecError, Widget

AnalysisType = Literal["compare", "correlation", "regression", "forecast", "distribution", "change"]
METHODS: dict[str, tuple[str, ...]] = {
    "compare": (
        *("welch", "student", "paired", "mann-whitney", "wilcoxon", "anova", "kruskal-wallis"),
        *("kolmogorov-smirnov", "chi-square", "fisher"),
    ),
    "correlation": ("pearson", "spearman", "kendall"),
    "regression": ("linear", "logistic", "robust"),
    "forecast": ("smoothing", "trend", "naive"),
    "distribution": ("shapiro-wilk", "dagostino", "kolmogorov-smirnov", "lilliefors", "anderson-darling"),
    "change": (),
}
SETTINGS = ("type", "method", "ahead", "season", "gaps")
MAX_AHEAD = 400
HEIGHT, TABLE_HEIGHT, WARNING_HEIGHT = 590, 34, 46
SMALL_P = 0.001
UNDERFLOW = [(0, "< 1E-300")]
"""No p-value is 0, but a float can hold none smaller."""


class Report(Part):
    """What an analysis found, in the answer's language."""

    verdict: str
    """The result in plain words, or the reason why there is none."""
    is_refused: bool = False
    """The rows do not allow the method."""
    method: str = ""
    warnings: list[str] = Field([])
    figures: list[tuple[str, str]] = Field([])
    """Key figures, each after its label."""
    values: dict[str, Cell] = Field({})
    """The single names that it gives, unrounded."""
    units: dict[str, str] = Field({})
    """Of those names."""
    names: dict[str, str] = Field({})
    """The same, as a person reads them."""
    labels: list[str] = Field([])
    """The headings of its rows, as a person reads them."""
    headings: list[str] = Field([])
    """The same, as formulas name them."""
    chart: Json | None = None
    """Its picture, as a chart's spec."""
    caption: str = ""
    overlaps: bool = False
    """Some of its rows count the same thing, so its columns have no sum."""


class AnalysisSpec(Grid):
    """A test, a fit or a forecast. A column's place in the query gives its role. `rows` are those of the result."""

    type: AnalysisType
    """What is asked of the rows."""
    method: Annotated[str, Field(max_length=60)] | None = None
    """Takes the place of the type's default."""
    ahead: Annotated[int, Field(ge=1, le=MAX_AHEAD)] | None = None
    """How many periods a forecast has. By default, a season of them, or six."""
    season: Annotated[int, Field(ge=1, le=MAX_AHEAD)] | None = None
    """After how many periods a forecast's pattern repeats, if its dates do not tell."""
    gaps: Literal["zero", "line"] | None = None
    """What a forecast takes for a period that has no row: 0, or the line between its neighbours."""
    report: Annotated[Report | None, UNLISTED] = None
    """What it found. The check fills this in."""


class AnalysisView(GridView):
    verdict: str
    method: str
    warnings: list[str]
    figures: list[list[str]]
    chart: dict[str, Any] | None
    """A chart's view."""
    caption: str
    outputs: list[dict[str, str]]
    """The `name` and `label` of each single name."""


class Analysis(GridForm[AnalysisSpec]):
    name = "analysis"
    summary = "A statistical test, correlation, regression, forecast or distribution of data, or why a total changed."
    guide = """\
```analysis
# Do sales pay more than support?
type: compare
SELECT team, salary FROM staff WHERE team IN ('Sales','Support')
```
The gap is {=difference}, which is {=IF(p<0.05,"more than","no more than")} chance would give.
For tests, fits and forecasts, which you never code yourself. The query gives raw rows. The card has the picture, \
the verdict and the intervals, and counts blanks out. Each `type:` with its columns, and the names that it gives:
compare (group, value or category or a test such as status='lost'): difference (first group less second, sorted), \
low, high, statistic, p, n; \
columns group, mean, median, sd
correlation (x, y): r, low, high, p, n; with more columns these are columns, beside x and y, strongest pair first
regression (outcome, predictors that may be text): r2, rmse (divides by n), n; columns term, effect, low, high, p
forecast (date, value; a row a period; `ahead: 6`): columns period, actual, forecast, low, high
distribution (value): n, mean, median, sd, q1, q3, skew, kurtosis (all as Excel's), outliers (1.5 IQR), \
beyond_3sd, p (normal?)
change (date or number of one of two periods, value, dimensions): total_change; columns dimension, value, before, \
after, change, largest first
`method:` is student, paired (columns: before, after), mann-whitney, anova, kruskal-wallis, chi-square, fisher, \
spearman, linear, logistic, robust, shapiro-wilk, dagostino, anderson-darling or kolmogorov-smirnov."""
    options = ("from", "columns", "add", *SETTINGS)
    model = AnalysisSpec
    view = AnalysisView

    def read(self, block: Block, context: Context) -> Json:
        spec = grid_lines.spec_of(block, context)
        if "rows" in spec:
            raise SpecError("It needs a query. Put typed rows in a table block before it, and read that by its name.")
        return spec | {key: (block.option(key) or "").lower() or None for key in SETTINGS}

    def write(self, spec: Json) -> Block:
        settings: Json = {key: str(spec[key]) for key in SETTINGS if key in spec}
        return grid_lines.written(grid.as_written(spec), **settings)

    def build(self, spec: AnalysisSpec, context: Context) -> Built:
        if spec.from_ or spec.query:
            context = replace(context, result=_worked_out(spec, context))
        if not (report := spec.report):
            raise SpecError("query: it needs one, whose rows it analyses.")
        view, scope, _ = grid.settle(spec, context, lambda found: found)
        for column, label in zip(view["columns"], report.labels, strict=False):
            column["label"] = label
        if "p" in spec.columns:
            least, at = formatting.show(SMALL_P, "", context.language or "en"), spec.columns.index("p")
            view["rows"] = [[*row[:at], _p(row[at], least), *row[at + 1 :]] for row in view["rows"]]
        chart = picture(report, context.language)
        words = report.model_dump(mode="json", include={"verdict", "method", "warnings", "figures", "caption"})
        height = HEIGHT + WARNING_HEIGHT * len(report.warnings) + TABLE_HEIGHT * min(len(spec.rows) + 1, 7)
        outputs = [{"name": name, "label": label} for name, label in report.names.items()]
        shown = {**view, **words, "chart": chart and chart.compiled, "outputs": outputs}
        return Built(shown, height, dict(report.values), [_with_names(scope, report)])

    def markdown(self, widget: Widget) -> str:
        report = Report(**widget.spec["report"])
        if report.is_refused:
            return markup.escape(report.verdict)
        figures = "\n".join(f"- {markup.escape(label)}: {markup.escape(text)}" for label, text in report.figures)
        notes = map(markup.escape, [*report.warnings, report.method])
        return "\n\n".join(filter(None, [markup.escape(report.verdict), figures, *notes, grid.markdown(rows(widget))]))

    def outline(self, widget: Widget) -> list[Piece]:
        report = Report(**widget.spec["report"])
        figures = [Figures([KeyFigure(*figure) for figure in report.figures])] if report.figures else []
        chart, table, kind = picture(report, widget.language), outlining.table_of(rows(widget)), widget.spec["type"]
        notes = (said(text, "note") for text in (report.caption, *report.warnings, report.method))
        drawn = outlining.of_grid(chart) if chart else []
        if kind == "forecast" and table.rows:  # the picture has the past
            headings, columns, *ahead = ([row[0], *row[2:]] for row in (table.headings, table.columns, *table.rows))
            ahead = [row for row in ahead if row[1] is not None]
            table = replace(table, headings=headings, columns=columns, rows=ahead)  # type: ignore[arg-type]
        table = replace(table, is_detail=bool(chart) and kind not in ("forecast", "regression"))
        tables = [table] if len(table.rows) > table.is_detail else []
        return [*said(report.verdict), *figures, *drawn, *chain(*notes), *tables, *outlining.notes(widget)]

    def expect(self, context: Context) -> None:
        if context.data:
            context.data.expect_analysis()

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        return {}, HEIGHT


def _p(value: Cell, least: str) -> Cell:
    return f"< {least}" if isinstance(value, int | float) and value < SMALL_P else value


def picture(report: Report, language: str | None) -> Widget | None:
    spec = report.chart and report.chart | {"form": "chart"}
    return compiled(spec, Context(has_passed=True, language=language)) if spec else None


def rows(widget: Widget) -> Widget:
    """The widget with its rows under the headings that a person reads."""
    headings = [with_unit(column["label"], column["unit"]) for column in widget.compiled["columns"]]
    return replace(widget, spec=widget.spec | {"columns": headings})


def asked(written: Json, language: str | None) -> Json:
    """What a worker is told to do with a query's rows. Raises SpecError."""
    settings = validated(AnalysisSpec, {key: written.get(key) for key in SETTINGS}).model_dump(include={*SETTINGS})
    if settings["type"] != "forecast" and (stray := [key for key in ("ahead", "season", "gaps") if settings[key]]):
        raise SpecError(f"{stray[0]}: only a forecast has this.")
    if method := settings["method"]:
        # A method is known by how its name starts, so "Student's t-test" and "chi2" are both understood.
        letters, offered = re.sub("[^a-z]", "", method.lower()), METHODS[settings["type"]]
        settings["method"] = next((name for name in offered if letters.startswith(name.split("-")[0])), None)
        if not settings["method"]:
            raise SpecError(f"method: {settings['type']} has {', '.join(offered) or 'none'}, and no {method!r}.")
    return settings | {"language": language or "en"}


def _worked_out(spec: AnalysisSpec, context: Context) -> Source:
    """Rows that no longer allow the method, once a control has moved, leave its names without values."""
    if spec.from_:
        names = [spec.from_, *spec.columns]
        table, *columns = ('"{}"'.format(name.replace('"', '""')) for name in names)
        spec.query, spec.from_, spec.columns = f"SELECT {', '.join(columns) or '*'} FROM {table}", None, []
    links = Links(spec.held, context)
    found = context.result or links.query(spec.query or "", analysis=asked(spec.model_dump(), context.language))
    report, spec.held = Report(**found.report or {}), links.known
    if report.is_refused:
        if not (context.has_passed and spec.report):
            raise SpecError(report.verdict)
        kept = spec.report.model_dump(include={"units", "names", "labels", "headings"})
        report = report.model_copy(update=kept | {"values": dict.fromkeys(spec.report.values)})
    spec.report = report
    about: Json = {"no_sum": frozenset(report.headings), "overlaps": lambda heading: report.overlaps}
    return replace(found, columns=report.headings, **about)


def _with_names(scope: Scope, report: Report) -> Scope:
    """A single name hides a column of the same name, which would have that one value."""
    nodes = dict(scope.nodes) | {
        name: Node(
            "query",
            value=partial(lambda value: NO_VALUE if value is None else value, value),
            unit=report.units.get(name, ""),
            labels=UNDERFLOW if name == "p" else (),
        )
        for name, value in report.values.items()
    }
    for name in report.headings if report.is_refused else ():  # or its columns would sum to 0
        nodes[name] = replace(nodes[name], value=lambda: NO_VALUE, is_column=False)
    spellings = {**scope.spellings, **{name: name for name in report.values}}
    given = {QUERY, *scope.nodes[QUERY].reads}
    return grid_nodes.on_the_server(replace(scope, nodes=nodes, spellings=spellings), given)


FORM = Analysis()
