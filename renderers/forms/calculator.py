"""The `calculator` form."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Annotated, Any, cast

from pydantic import Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import calculator_lines, editing, grid, inputs, value_lines
from renderers.forms.base import UNLISTED, Built, Form, Label, Part, Spec
from renderers.forms.calculator_lines import SCENARIO
from renderers.forms.editing import Item
from renderers.forms.grid_lines import STARTS_AS_SQL
from renderers.forms.inputs import Day, Input, InputView, Name, Unit
from renderers.forms.notation import Block
from renderers.formulas import engine, sql_text
from renderers.formulas.program import MAX_ROWS, PATTERNS, Axis, Formula, Outside, Program, fault
from renderers.formulas.shapes import SCENARIOS
from renderers.graph.links import Links
from renderers.graph.scopes import nodes_of
from renderers.language import pick
from renderers.outline import WORDS, Chart, Figures, KeyFigure, Piece, Table, said
from renderers.quantities import dates, formatting, times
from renderers.quantities.headings import with_unit
from renderers.widget import ROWS, Cell, Context, Json, Node, Scope, Source, SpecError, Widget

TABULATED_POINTS = 15
"""About how many of a plot's points are written as a table."""
DRAWN_POINTS = 200
Digits = Annotated[Annotated[int, Field(ge=0, le=12)] | None, UNLISTED]


class Output(Part):
    """A result. The first is the answer, and is shown largest."""

    name: Name
    """What formulas and the sentence call it."""
    label: Label
    """What people call it."""
    formula: str
    """An Excel formula over inputs and other outputs, in any order."""
    unit: Unit = ""
    """An ISO currency code, `%` or free text."""
    digits: Digits = None
    """Decimals to show."""
    hidden: Annotated[bool, UNLISTED] = False
    """A working step, shown only among the formulas."""


class Series(Part):
    """A line of a plot, or a column of a schedule."""

    name: Name | None = None
    """What other formulas call it."""
    label: Label
    """Its name in the legend or heading."""
    formula: str
    """An Excel formula over the axis, inputs, outputs and other series. `PREV(name, first)` is the row before."""
    hidden: Annotated[bool, UNLISTED] = False
    """A working step, shown only among the formulas."""
    unit: Unit = ""
    """An ISO currency code, `%` or free text."""
    digits: Digits = None
    """Decimals to show."""


class Sweep(Part):
    """Formulas worked out along an axis."""

    name: Name | None = None
    """What formulas call the axis. Without a name, its own series call it `x`."""
    label: Label
    """What the axis is."""
    unit: Unit = ""
    """The axis's unit."""
    start: str | None = None
    """A formula for its first value. A plot starts at 0, and a schedule at 1."""
    to: str
    """A formula for its last value."""
    step: str | None = None
    """A formula for the step between a schedule's rows, which is otherwise 1."""
    plotted: bool = False
    """A schedule is drawn as well as listed."""
    series: Annotated[list[Series], Field(min_length=1, max_length=40)]
    """What is worked out at each point."""


class CalculatorSpec(Spec):
    """Controls, and results that follow them at once."""

    inputs: Annotated[list[Input], Field(max_length=40)]
    """What a person can change."""
    outputs: Annotated[list[Output], Field(max_length=60)]
    """What is worked out."""
    plot: Sweep | None = None
    """A live line chart."""
    schedule: Sweep | None = None
    """A live table, with a row for each step."""
    scenarios: Annotated[list[Label], Field(min_length=2, max_length=4)] | None = None
    """Cases to show side by side. Formulas can read the number of theirs, from 1, as `scenario`."""
    today: Annotated[Day | None, UNLISTED] = None
    """What `TODAY()` gives. The check sets it to the day of asking."""
    prebuilt: Annotated[str | None, UNLISTED] = None
    """The template that this spec came from. The check sets it."""


class OutputView(TypedDict):
    name: str
    label: str
    formula: str
    unit: str
    digits: int | None
    hidden: bool
    varies: bool
    """It differs between the scenarios."""


class SweepView(TypedDict):
    name: str
    label: str
    unit: str
    plotted: bool
    series: list[OutputView]


class CalculatorView(TypedDict):
    inputs: list[InputView]
    outputs: list[OutputView]
    plot: SweepView | None
    schedule: SweepView | None
    scenarios: list[str]
    code: Json
    prebuilt: bool
    held: Json
    """The values of other blocks and of queries, by the names that its formulas use."""
    asked: list[str]
    """The inputs that its own queries read. A browser cannot try other values of them."""
    origin: str
    as_of: str | None


class Calculator(Form[CalculatorSpec]):
    name = "calculator"
    summary = "A number worked out from other numbers (money, units, physics, dates), or what-if with sliders."
    guide = """\
```calculator
# Paint for a room
area = 42 | Wall area (m²)
price = 18 | Price a litre (USD)
waste = 10 | Waste (%)
litres = area/8*(1+waste/100) | Paint (L)
cost = litres*price | Cost (USD)
```
You need {=litres}, which costs {=cost}.
Each line is `name = value | Label (unit)`, each name once. A number is a slider: give every number of the question \
its own line, unchanged. A formula is a result, and the last is the answer. A percent is in points, so divide it by \
100. Other values:
- `6 in 1 to 20` sets a slider's range. `TRUE` is a switch, `2030-05-01` a date, `{4,8,15}` a list, `Monthly: 12 or \
Yearly: 1` a menu.
- `21:30` is a time, a share of a day as in Excel: `MOD(end-start,1)*24` is hours. Label a length `(h:mm)`.
- `x = 0 to 10 | x` is an axis: each formula that uses it is drawn as a curve.
- `year = 1 to years step 1 | Year` makes a schedule. `pot = PREV(pot,start)*(1+rate/100)` uses the row before; \
`LAST(pot)`, `MAX(pot)`, `SUM(…)` and `XLOOKUP(TRUE,pot<0,year)` make a result of a column.
- After the option `scenarios: Rent, Buy`, a value `3 vs 5` compares them side by side. In prose, pick one with \
`INDEX(name,1)`.
A formula with no label is a working step. A result may be words, from IF. Excel's PMT, FV, NPER, TODAY, EDATE, \
DATEDIF, NETWORKDAYS, T.DIST.2T and the like are there."""
    advice = """\
Most calculators need only numbers and formulas. For "8 boxes at $25, with 20% off":
```calculator
# Boxes
boxes = 8 | Boxes
price = 25 | Price (USD)
off = 20 | Discount (%)
total = boxes*price*(1-off/100) | Total (USD)
```
They come to {=total}.
All steps go in one block, and the last line is what was asked for. For a loan's monthly payment write \
`PMT(rate/1200,years*12,-loan)`, and for what monthly savings grow to, `FV(rate/1200,years*12,-deposit,-start)`."""
    options = calculator_lines.OPTIONS
    model = CalculatorSpec
    view = CalculatorView
    has_engine = True
    sheets = "formulas"

    def read(self, block: Block, context: Context) -> Json:
        if context.data and STARTS_AS_SQL.match(block.body):
            return {"form": "table", "query": block.less_closing_words().body.strip().removesuffix(";")}
        return calculator_lines.spec_of(block, context)

    def write(self, spec: Json) -> Block:
        return calculator_lines.written(spec)

    def items(self, block: Block) -> list[Item]:
        return [value_lines.item(text) for text in value_lines.texts_of(block.less_closing_words())]

    def edited(self, old: Block, new: Block) -> Block:
        return editing.edited(old, new, self.items, value_lines.merged)

    def build(self, spec: CalculatorSpec, context: Context) -> Built:
        links = Links(spec.held, context)
        program, view = assemble(spec, spec.today or str(context.today), links)
        spec.held = links.held
        if program.uses_today:
            spec.today = spec.today or str(context.today)
        trials = () if context.has_passed else inputs.trials(view["inputs"])
        results, worked, values = program.results(trials, may_fail=context.has_passed), {}, {}
        for at, output in enumerate(view["outputs"]):
            name, found = output["name"], [scenario[at] for scenario in results]
            shown = [None if isinstance(value, dict) else value for value in found]
            worked[name], value = (found, shown) if output["varies"] else (found[0], shown[0])
            values[name] = dates.iso(value) if output["unit"] in dates.UNITS else value
        _share_decimals(view["outputs"], values)
        rows = _try_sweeps(program, may_fail=context.has_passed)
        scope = _scope(spec.title, view, nodes_of(program, links, [entry.name for entry in spec.inputs]), worked)
        return Built(view, _height(spec.model_dump(), rows), values, [scope])

    def lack(self, widget: Widget) -> str:
        view = widget.compiled
        has_result = view["plot"] or view["schedule"] or not all(output["hidden"] for output in view["outputs"])
        return "" if has_result else "outputs: it needs a result. Add a last line, `answer = FORMULA | Label (unit)`."

    def moved(self, spec: Json, given: Json, stale: Sequence[Collection[str]]) -> Json:
        return inputs.moved(spec, given, stale[0])

    def inheriting(self, old: Json, new: Json, changed: Collection[str]) -> Json | None:
        return inputs.inheriting(old, new, changed)

    def stops(self, view: Json, name: str) -> list[Any]:
        return inputs.stops(view["inputs"], name)

    def cells(self, widget: Widget) -> list[Sequence[Cell]]:
        """Its values, and then its schedule."""
        view = widget.compiled
        shown = [
            output | {"value": widget.values[output["name"]]} for output in view["outputs"] if not output["hidden"]
        ]
        rows: list[Sequence[Cell]] = [["", *view["scenarios"]]] if view["scenarios"] else []
        for line in [*view["inputs"], *shown]:
            value = dates.iso(line["value"]) if line["unit"] in dates.UNITS else line["value"]
            value = next((option["label"] for option in line.get("options", ()) if option["value"] == value), value)
            cells = value if isinstance(value, list) else [value]
            if line["unit"] in times.UNITS:
                cells = [formatting.show(cell, line["unit"], "") for cell in cells]
            rows.append([with_unit(line["label"], unit_beside(line)), *cells])
        if view["schedule"] or view["plot"]:
            table = _rows(view)
            rows += [*([[]] if rows else []), table.columns, *table.rows]
        return rows

    def runtime(self, view: Json) -> str:
        return self.name if _is_drawn(view) or "TEXT" in str(view["code"]) else "calculator-lean"

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        outputs = [
            str(one["label"]) for one in partial.get("outputs") or [] if "label" in one and not one.get("hidden")
        ]
        return {"inputs": inputs.sketch(partial), "outputs": outputs, "is_drawn": _is_drawn(partial)}, _height(partial)

    def markdown(self, widget: Widget) -> str:
        view, language = widget.compiled, widget.language
        assumed = pick(language, en=" *(assumed)*", ko=" *(가정)*")
        given = [
            f"- {markup.escape(entry['label'])} ({markup.code(entry['name'])}): "
            f"{markup.escape(inputs.shown(entry, language))}{assumed if entry['assumed'] else ''}"
            for entry in view["inputs"]
        ]
        worked = [
            f"- {markup.escape(one['label'])}: **{markup.escape(_shown(widget.values[one['name']], one, language))}** "
            f"({markup.code(one['name'] + ' = ' + one['formula'])})"
            for one in view["outputs"]
        ]
        blocks = [markup.escape(" / ".join(view["scenarios"])), "\n".join(worked)]
        if given:
            blocks += [pick(language, en="From these values:", ko="계산에 쓴 값:"), "\n".join(given)]
        if view["schedule"] or view["plot"]:
            columns, rows = _layout(view)[0], [[dates.serial(cell) or cell for cell in row] for row in _rows(view).rows]
            for at, column in enumerate(columns):
                if column["digits"] is None:
                    column["digits"] = formatting.schedule_decimals([row[at] for row in rows], column["unit"])
            cells = ([_shown(cell, part, language) for cell, part in zip(row, columns, strict=True)] for row in rows)
            blocks.append(markup.table([one["label"] for one in columns], cells, [True] * len(columns)))
        if view["origin"]:
            blocks.append(markup.escape(grid.credit(view, language)))
        if view["prebuilt"]:
            blocks.append(
                pick(language, en="These formulas are prebuilt and tested.", ko="미리 만들어 검증한 수식입니다.")
            )
        return "\n\n".join(filter(None, blocks))

    def outline(self, widget: Widget) -> list[Piece]:
        view, language = widget.compiled, widget.language
        results = [(part, widget.values[part["name"]]) for part in view["outputs"] if not part["hidden"]]
        pieces: list[Piece] = []
        if cases := view["scenarios"]:
            rows = [
                [
                    part["label"],
                    *(_shown(case, part, language) for case in (value if part["varies"] else [value] * len(cases))),
                ]
                for part, value in results
            ]
            pieces += [Table(["", *cases], rows, [WORDS, *[WORDS | {"numeric": True}] * len(cases)])] if rows else []
        elif results:
            pieces.append(Figures([KeyFigure(part["label"], _shown(value, part, language)) for part, value in results]))
        name, assumed = pick(language, en="Input, (assumed)", ko="입력, (가정)").split(",")
        given = [
            [entry["label"] + assumed * entry["assumed"], inputs.shown(entry, language)] for entry in view["inputs"]
        ]
        headings = [name, " / ".join(cases) or pick(language, en="Value", ko="값")]
        pieces += [Table(headings, given, [WORDS, WORDS | {"numeric": True}])] if given else []
        if view["plot"]:
            table = _swept(view | {"schedule": None}, language)
            is_drawn = all(column["numeric"] for column in table.columns[1:])
            pieces.append(Chart(table, {"type": "line"}) if is_drawn else table)
        if view["schedule"]:
            table = _swept(view, language)
            pieces += [Chart(table, {"type": "line"}), table] if view["schedule"]["plotted"] else [table]
        return [*pieces, *said(view["origin"] and grid.credit(view, language), "note")]

    def source(self, spec: Json) -> Source | None:
        """The schedule, else some of the plot's points."""
        return _rows(reopen(spec)[1]) if spec.get("schedule") or spec.get("plot") else None


def reopen(spec: Json) -> tuple[Program, CalculatorView]:
    """Compiles a spec that has passed its check."""
    parsed = CalculatorSpec.model_validate({key: spec[key] for key in spec if key in CalculatorSpec.model_fields})
    return assemble(parsed, parsed.today, Links(parsed.held, Context()))


def assemble(spec: CalculatorSpec, today: str | None, links: Links) -> tuple[Program, CalculatorView]:
    controls, count = inputs.controls(spec.inputs), len(spec.scenarios or ())
    values: Json = {entry["name"]: entry["value"] for entry in controls}
    varying = [entry["name"] for entry in controls if entry["kind"] == "scenarios"]
    if uneven := [name for name in varying if len(values[name]) != count]:
        raise SpecError(f"inputs: {uneven[0]} needs one value for each of `scenarios`.")
    if count and SCENARIO not in [*values, *(output.name for output in spec.outputs)]:
        values[SCENARIO], varying = list(range(1, count + 1)), [*varying, SCENARIO]
    sweeps = {kind: sweep for kind, sweep in (("plot", spec.plot), ("schedule", spec.schedule)) if sweep}
    units = {entry["name"]: entry["unit"] for entry in controls} | {
        one.name: one.unit for one in sweeps.values() if one.name
    }

    def program_with(outside: Outside) -> Program:
        outputs = [
            Formula(f"outputs[{at}].formula ({output.name})", output.formula, output.name, output.unit)
            for at, output in enumerate(spec.outputs)
        ]
        axes = {kind: _axis(kind, sweep) for kind, sweep in sweeps.items()}
        return Program(values, units, outputs, axes, scenarios=varying, today=dates.serial(today) or 0, outside=outside)

    program = links.program(program_with)
    axes, queries = program.axes, [entry for name, entry in (links.held or {}).items() if sql_text.is_query(name)]
    asked = program.upstream(program.parameters)
    for entry in controls:  # a schedule has no row for part of a step
        entry["counts"] |= "schedule" in axes and entry["name"] in axes["schedule"].range[1].tree.names

    def view(part: Output | Series, name: str) -> OutputView:
        varies = bool(program.shapes[name] & SCENARIOS)
        fields: Any = part.model_dump() | {"name": name, "unit": program.units[name], "varies": varies}
        return cast(OutputView, fields)

    shown = {
        kind: SweepView(
            name=axes[kind].name,
            label=sweep.label,
            unit=program.units.get(sweep.name or "", sweep.unit),
            plotted=sweep.plotted,
            series=[view(one, formula.name) for one, formula in zip(sweep.series, axes[kind].series, strict=False)],
        )
        for kind, sweep in sweeps.items()
    }
    return program, CalculatorView(
        inputs=controls,
        outputs=[view(output, output.name) for output in spec.outputs],
        plot=shown.get("plot"),
        schedule=shown.get("schedule"),
        scenarios=spec.scenarios or [],
        code=program.code(),
        prebuilt=bool(spec.prebuilt),
        held=links.values,
        asked=[entry["name"] for entry in controls if entry["name"] in asked],
        origin=", ".join(dict.fromkeys(entry.origin for entry in queries if entry.origin)),
        as_of=min((entry.as_of for entry in queries if entry.as_of), default=None),
    )


def sweep_rows(view: Any, kind: str) -> list[list[list[Cell]]]:
    """For each scenario, the schedule's rows or about a dozen of the plot's points. An error is a blank."""
    results = engine.calls(view["code"], _starting(view) | view["held"], [[kind, TABULATED_POINTS]])
    tables = [result.get("rows", []) if isinstance(result, dict) else result for [result] in results]
    return [[[None if isinstance(cell, dict) else cell for cell in row] for row in rows] for rows in tables]


def _starting(view: Any) -> Json:
    return {entry["name"]: entry["value"] for entry in view["inputs"]}


def _layout(view: Any) -> tuple[list[Json], Json]:
    """The columns of the schedule, or else of the plot, with scenarios side by side, and where the engine has each."""
    kind = "schedule" if view["schedule"] else "plot"
    sweep = view[kind]
    columns = [{"label": sweep["label"], "unit": sweep["unit"], "digits": None}]
    places = []
    for at, series in enumerate(sweep["series"], 1):
        cases = [f"{series['label']}: {name}" for name in view["scenarios"]] if series["varies"] else [series["label"]]
        for case, label in enumerate(() if series["hidden"] else cases):
            columns.append(series | {"label": label})
            places.append([at, case])
    days = [at for at, column in enumerate(columns) if column["unit"] in dates.UNITS]
    units = [column["unit"] for column in columns]
    return columns, {"kind": kind, "points": TABULATED_POINTS, "places": places, "days": days, "units": units}


def _rows(view: Any) -> Source:
    return Source(_headings(view), engine.tabulated(view["code"], _starting(view) | view["held"], _layout(view)[1]))


def _swept(view: Any, language: str) -> Table:
    """The schedule, or else enough of the plot's points to draw it."""
    parts, layout = _layout(view)
    rows = engine.tabulated(view["code"], _starting(view) | view["held"], layout | {"points": DRAWN_POINTS})
    columns = []
    for at, part in enumerate(parts):
        cells, digits = [row[at] for row in rows], part["digits"]
        is_words = any(isinstance(cell, str | bool) for cell in cells)
        kind = "date" if part["unit"] in dates.UNITS else "category" if is_words else "quantity"
        digits = formatting.schedule_decimals(cells, part["unit"]) if digits is None else digits
        columns.append(WORDS | part | {"numeric": kind == "quantity", "kind": kind, "digits": digits})
    return Table(_headings(view), rows, columns, language)


def unit_beside(part: Json) -> str:
    """A date or a time is written with no unit."""
    return "" if part["unit"] in PATTERNS else str(part["unit"])


def _headings(view: Any) -> list[str]:
    return [with_unit(part["label"], unit_beside(part)) for part in _layout(view)[0]]


def _axis(kind: str, sweep: Sweep) -> Axis:
    ends = {"start": sweep.start or str(int(kind == "schedule")), "to": sweep.to, "step": sweep.step or "1"}
    series = [
        Formula(
            f"{kind}.series[{at}].formula" + f" ({one.name})" * bool(one.name),
            one.formula,
            one.name or f"#{kind}{at}",
            one.unit,
            kind,
        )
        for at, one in enumerate(sweep.series)
    ]
    formulas = [Formula(f"{kind}.{key}", text) for key, text in ends.items()]
    return Axis(sweep.name or "x", series, formulas, is_public=bool(sweep.name))


def _share_decimals(outputs: list[OutputView], values: Json) -> None:
    """Amounts of one currency all show their cents, so that they add up as shown. One under 1 may need more."""
    amounts = [part for part in outputs if formatting.currency_of(part["unit"]) and not part["hidden"]]
    currencies = [formatting.currency_of(part["unit"]) for part in amounts]
    for part, currency in zip(amounts, currencies, strict=True):
        cases = value if isinstance(value := values[part["name"]], list) else [value]
        is_small = any(isinstance(amount, float) and 0 < abs(amount) < 1 for amount in cases)
        if currency and (currencies.count(currency) > 1 or len(cases) > 1) and part["digits"] is None and not is_small:
            part["digits"] = formatting.minor_digits(currency)


def _try_sweeps(program: Program, *, may_fail: bool) -> int:
    """Every row of a schedule must work. A plot may have gaps, as 1/x does. Returns the schedule's length."""
    length = 0
    for kind, axis in program.axes.items():
        for [result] in program.run([[kind, TABULATED_POINTS]]):
            if may_fail:
                length = len(result.get("rows", ())) if kind == "schedule" else length
                continue
            if "error" in result:
                raise SpecError(f"{kind}.to: the ends of {axis.name} must be numbers.")
            rows = result if kind == "plot" else result["rows"]
            if kind == "schedule" and axis.is_public and (result["cut"] or not rows):
                problem = (
                    f"more than {MAX_ROWS:,} rows. Use a larger step"
                    if rows
                    else "no rows, since it ends before it starts"
                )
                raise SpecError(f"schedule: {axis.name} has {problem}.")
            length = len(rows) if kind == "schedule" else length
            first = {
                at: next((row for row in rows if isinstance(row[at], dict)), None)
                for at in range(1, len(axis.series) + 1)
            }
            failed = {
                at: row
                for at, row in first.items()
                if row and (kind == "schedule" or all(isinstance(r[at], dict) for r in rows))
            }
            if failed:
                at = min(failed, key=lambda at: rows.index(failed[at]))
                raise SpecError(fault(axis.series[at - 1], failed[at][at], f"at {axis.name} = {failed[at][0]}"))
    return length


def _scope(title: str, view: CalculatorView, nodes: dict[str, Node], worked: Json) -> Scope:
    """`worked` has the results that are known already."""
    series = [part for sweep in (view["plot"], view["schedule"]) if sweep for part in sweep["series"]]
    for part in [*view["outputs"], *series]:
        name = part["name"]
        value = partial(worked.get, name) if name in worked else nodes[name].value
        nodes[name] = replace(nodes[name], digits=part["digits"], is_step=part["hidden"], value=value)
    spellings = {name: name for name in nodes if name.isidentifier() and name not in view["held"]}
    model = {"code": view["code"], "inputs": _starting(view), "held": view["held"]}
    if series:
        nodes[ROWS] = Node("formula", frozenset(part["name"] for part in series), value=cache(partial(_rows, view)))
        model["layout"] = _layout(view)[1] | {"columns": _headings(view)}
    return Scope(title, inputs.described(nodes, view["inputs"]), spellings, model)


def _shown(value: Any, part: Json, language: str) -> str:
    if isinstance(value, list):
        return (" / " if part.get("varies") else ", ").join(_shown(one, part, language) for one in value)
    return formatting.show(value, part["unit"], language, part["digits"]) or "–"


def _is_drawn(spec: Json) -> bool:
    return bool(spec.get("plot") or (spec.get("schedule") or {}).get("plotted"))


def _height(spec: Json, schedule_rows: int = 6) -> int:
    """At a usual chat width, three controls stand in a row."""
    schedule, given = spec.get("schedule") or {}, spec.get("inputs") or ()
    results = sum(not output.get("hidden") for output in spec.get("outputs") or ())
    controls = 0
    for entry in given:  # an input's scenarios start a row
        cases = len(entry.get("scenarios") or ())
        controls = 3 * math.ceil(controls / 3) + cases if cases else controls + 1
    height = 150 + 62 * math.ceil(controls / 3) + (44 if given else 0)
    if spec.get("scenarios"):
        height += 72 + 34 * results
    elif results:
        height += 74 + 31 * max(results - 3, 0)
    if _is_drawn(spec):
        height += 244
    if schedule:
        height += 31 if spec.get("plot") else 77 + 38 * min(schedule_rows, 6)
    return height


FORM = Calculator()
