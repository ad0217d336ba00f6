"""The `calculator` form."""

import math
from dataclasses import replace
from typing import Annotated, Any, cast

from pydantic import Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import calculator_lines, inputs
from renderers.forms.base import UNLISTED, Built, Form, Label, Part, Spec
from renderers.forms.calculator_lines import SCENARIO
from renderers.forms.inputs import Day, Input, InputView, Name, Unit
from renderers.forms.notation import Block
from renderers.formulas import engine
from renderers.formulas.program import MAX_ROWS, Axis, Formula, Program, fault
from renderers.formulas.shapes import SCENARIOS
from renderers.language import pick
from renderers.quantities import dates, formatting
from renderers.quantities.headings import with_unit
from renderers.widget import Cell, Context, Json, Named, Names, Source, SpecError, Widget

TABULATED_POINTS = 15
"""About how many of a plot's points are written as a table."""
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
- `x = 0 to 10 | x` is an axis: each formula that uses it is drawn as a curve.
- `year = 1 to years step 1 | Year` makes a schedule. `pot = PREV(pot,start)*(1+rate/100)` uses the row before; \
`LAST(pot)`, `MAX(pot)`, `SUM(…)` and `XLOOKUP(TRUE,pot<0,year)` make a result of a column.
- After the option `scenarios: Rent, Buy`, a value `3 vs 5` compares them side by side. In prose, pick one with \
`INDEX(name,1)`.
A formula with no label is a working step. A result may be words, from IF. Excel's PMT, FV, NPER, TODAY, EDATE, \
DATEDIF and NETWORKDAYS are there."""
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

    def read(self, block: Block, context: Context) -> Json:
        return calculator_lines.spec_of(block)

    def build(self, spec: CalculatorSpec, context: Context) -> Built:
        program, view = assemble(spec, spec.today or str(context.today))
        if program.uses_today:
            spec.today = spec.today or str(context.today)
        results, values = program.results(inputs.trials(view["inputs"])), {}
        for at, output in enumerate(view["outputs"]):
            value = [scenario[at] for scenario in results] if output["varies"] else results[0][at]
            values[output["name"]] = dates.iso(value) if output["unit"] in dates.UNITS else value
        rows = _try_sweeps(program)
        if all(output.hidden for output in spec.outputs) and not program.axes:
            raise SpecError("outputs: it needs a result. Add a last line, `answer = FORMULA | Label (unit)`.")
        return Built(view, _height(spec.model_dump(), rows), values, [_names(spec, program, view)])

    def runtime(self, view: Json) -> str:
        is_drawn = view["plot"] or (view["schedule"] and view["schedule"]["plotted"])
        return self.name if is_drawn else "calculator-lean"

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        outputs = [
            str(one["label"]) for one in partial.get("outputs") or [] if "label" in one and not one.get("hidden")
        ]
        return {"inputs": inputs.sketch(partial), "outputs": outputs}, _height(partial)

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
            columns, rows = tabulate(view)
            for at, column in enumerate(columns):
                if column["digits"] is None:
                    column["digits"] = formatting.schedule_decimals([row[at] for row in rows], column["unit"])
            cells = ([_shown(cell, one, language) for cell, one in zip(row, columns, strict=True)] for row in rows)
            blocks.append(markup.table([one["label"] for one in columns], cells, [True] * len(columns)))
        if view["prebuilt"]:
            blocks.append(
                pick(language, en="These formulas are prebuilt and tested.", ko="미리 만들어 검증한 수식입니다.")
            )
        return "\n\n".join(filter(None, blocks))

    def source(self, spec: Json) -> Source | None:
        """The schedule, else some of the plot's points."""
        if not (spec.get("schedule") or spec.get("plot")):
            return None
        columns, rows = tabulate(reopen(spec)[1])
        days = {at for at, one in enumerate(columns) if one["unit"] in dates.UNITS}
        headings = [with_unit(one["label"], "" if at in days else one["unit"]) for at, one in enumerate(columns)]
        return Source(
            headings, [[dates.iso(cell) if at in days else cell for at, cell in enumerate(row)] for row in rows]
        )


def reopen(spec: Json) -> tuple[Program, CalculatorView]:
    """Compiles a spec that has passed its check."""
    parsed = CalculatorSpec.model_validate({key: spec[key] for key in spec if key in CalculatorSpec.model_fields})
    return assemble(parsed, parsed.today)


def assemble(spec: CalculatorSpec, today: str | None) -> tuple[Program, CalculatorView]:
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
    outputs = [
        Formula(f"outputs[{at}].formula ({one.name})", one.formula, one.name, one.unit)
        for at, one in enumerate(spec.outputs)
    ]
    axes = {kind: _axis(kind, sweep) for kind, sweep in sweeps.items()}
    program = Program(values, units, outputs, axes, scenarios=varying, today=dates.serial(today) or 0)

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
    )


def sweep_rows(view: Any, kind: str) -> list[list[list[Cell]]]:
    """For each scenario, the schedule's rows or about a dozen of the plot's points. An error is a blank."""
    results = engine.calls(
        view["code"], {entry["name"]: entry["value"] for entry in view["inputs"]}, [[kind, TABULATED_POINTS]]
    )
    tables = [result["rows"] if kind == "schedule" else result for [result] in results]
    return [[[None if isinstance(cell, dict) else cell for cell in row] for row in rows] for rows in tables]


def tabulate(view: Any) -> tuple[list[Json], list[list[Cell]]]:
    """The columns and rows of the schedule, or else of the plot, with scenarios side by side."""
    kind = "schedule" if view["schedule"] else "plot"
    sweep, tables = view[kind], [{row[0]: row for row in rows} for rows in sweep_rows(view, kind)]
    places = [
        (at, case)
        for at, one in enumerate(sweep["series"], 1)
        for case in range(len(tables) if one["varies"] else 1)
        if not one["hidden"]
    ]
    columns = [{"label": sweep["label"], "unit": sweep["unit"] if sweep["unit"] in dates.UNITS else "", "digits": None}]
    for at, case in places:
        one = sweep["series"][at - 1]
        columns.append(one | ({"label": f"{one['label']}: {view['scenarios'][case]}"} if one["varies"] else {}))
    xs = list(dict.fromkeys(x for table in tables for x in table))
    return columns, [[x, *(tables[case][x][at] if x in tables[case] else None for at, case in places)] for x in xs]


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


def _try_sweeps(program: Program) -> int:
    """Every row of a schedule must work. A plot may have gaps, as 1/x does. Returns the schedule's length."""
    length = 0
    for kind, axis in program.axes.items():
        for [result] in program.run([[kind, TABULATED_POINTS]]):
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


def _names(spec: CalculatorSpec, program: Program, view: CalculatorView) -> Names:
    sweeps = [sweep for sweep in (view["plot"], view["schedule"]) if sweep]
    named = {entry["name"]: inputs.named(entry) for entry in view["inputs"]}
    named |= {
        one["name"]: Named(one["unit"], one["digits"])
        for one in [*view["outputs"], *(s for sweep in sweeps for s in sweep["series"])]
    }
    named |= {axis.name: Named(program.units.get(axis.name, "")) for axis in program.axes.values() if axis.is_public}
    shaped = {
        name: replace(one, shape=program.shapes.get(name, one.shape)) for name, one in named.items() if name[0] != "#"
    }
    return Names(spec.title, shaped, model={"code": view["code"], "values": program.values})


def _shown(value: Any, part: Json, language: str) -> str:
    if isinstance(value, list):
        return (" / " if part.get("varies") else ", ").join(_shown(one, part, language) for one in value)
    return formatting.show(value, part["unit"], language, part["digits"]) or "–"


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
    if spec.get("plot") or schedule.get("plotted"):
        height += 244
    if schedule:
        height += 31 if spec.get("plot") else 77 + 38 * min(schedule_rows, 6)
    return height


FORM = Calculator()
