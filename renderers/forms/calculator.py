"""The `calculator` form."""

import math
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import inputs
from renderers.forms.base import UNLISTED, Built, Form, Label, Part, Spec
from renderers.forms.inputs import Input, InputView, Name, Unit
from renderers.formulas import engine
from renderers.formulas.program import Program
from renderers.language import pick
from renderers.quantities import formatting
from renderers.widget import Cell, Context, Json, Source, SpecError, Widget

ROWS = {"schedule": 1200, "plot": 15}
"""The most rows of a schedule, and of a plot that is written as a table."""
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

    label: Label
    """Its name in the legend or heading."""
    formula: str
    """An Excel formula over `x`, inputs and outputs."""
    unit: Unit = ""
    """An ISO currency code, `%` or free text."""
    digits: Digits = None
    """Decimals to show."""


class Sweep(Part):
    """Formulas worked out as `x` runs over a range."""

    label: Label
    """What `x` is."""
    start: str | None = None
    """A formula for the first `x`. A plot starts at 0, and a schedule at 1."""
    to: str
    """A formula for the last `x`."""
    series: Annotated[list[Series], Field(min_length=1, max_length=8)]
    """What is worked out at each `x`."""


class CalculatorSpec(Spec):
    """Controls, and results that follow them at once."""

    inputs: Annotated[list[Input], Field(max_length=40)]
    """What a person can change."""
    outputs: Annotated[list[Output], Field(min_length=1, max_length=40)]
    """What is worked out."""
    plot: Sweep | None = None
    """A live line chart."""
    schedule: Sweep | None = None
    """A live table, with a row for each whole step of `x`."""
    prebuilt: Annotated[str | None, UNLISTED] = None
    """The template that this spec came from. The check sets it."""


class OutputView(TypedDict):
    name: str
    label: str
    formula: str
    unit: str
    digits: int | None
    hidden: bool


class SeriesView(TypedDict):
    label: str
    formula: int
    text: str
    unit: str
    digits: int | None


class SweepView(TypedDict):
    """Each formula is given by its place in the code."""

    label: str
    start: int
    to: int
    series: list[SeriesView]


class CalculatorView(TypedDict):
    inputs: list[InputView]
    outputs: list[OutputView]
    plot: SweepView | None
    schedule: SweepView | None
    limit: int
    code: str
    prebuilt: bool


class Calculator(Form[CalculatorSpec]):
    name = "calculator"
    summary = "A number worked out from other numbers (money, units, physics), or what-if with sliders."
    prompt = (
        "Write a calculator. Make every number given an input, unchanged, with a sensible range. Never do arithmetic: "
        "outputs are Excel formulas over input and output names, the main answer first. A unit is an ISO currency "
        "code, % or short text. Percents are points: 15% is 15, so use tip/100. Add `plot` or `schedule` only if it "
        "helps; there x runs from `start` to `to`. `say` is one sentence, with results as {name}, which includes "
        "the unit."
    )
    model = CalculatorSpec
    view = CalculatorView

    def build(self, spec: CalculatorSpec, context: Context) -> Built:
        program, view = assemble(spec, context)
        values = dict(zip(program.outputs, program.verify(), strict=False))
        schedule_rows = _try_sweeps(program, view)
        if context.question is not None and not spec.prebuilt:
            from renderers.grounding.question import require_given_inputs

            require_given_inputs(program, spec.model_dump(), values, context)
        if all(output.hidden for output in spec.outputs):
            raise SpecError("outputs: at least one must not be hidden.")
        return Built(view, _height(spec.model_dump(), schedule_rows), values, program)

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
            f"- {markup.escape(one['label'])}: "
            f"**{markup.escape(formatting.show(value, one['unit'], language, one['digits'])) or '–'}** "
            f"({markup.code(one['name'] + ' = ' + one['formula'])})"
            for one, value in zip(view["outputs"], widget.values.values(), strict=True)
        ]
        blocks = ["\n".join(worked)]
        if given:
            blocks += [pick(language, en="From these values:", ko="계산에 쓴 값:"), "\n".join(given)]
        if view["schedule"] or view["plot"]:
            columns, rows = _tabulate(view)
            cells = (
                [
                    formatting.show(cell, one["unit"], language, one["digits"]) or "–"
                    for cell, one in zip(row, columns, strict=True)
                ]
                for row in rows
            )
            blocks.append(markup.table([one["label"] for one in columns], cells, [True] * len(columns)))
        if view["prebuilt"]:
            blocks.append(
                pick(language, en="These formulas are prebuilt and tested.", ko="미리 만들어 검증한 수식입니다.")
            )
        return "\n\n".join(blocks)

    def source(self, spec: Json) -> Source | None:
        """The schedule, else some of the plot's points."""
        if not (spec.get("schedule") or spec.get("plot")):
            return None
        headings, rows = _tabulate(reopen(spec)[1])
        return Source([formatting.header(one["label"], one["unit"]) for one in headings], rows)


def reopen(spec: Json) -> tuple[Program, CalculatorView]:
    """Compiles a spec that has passed its check."""
    fields = {key: spec[key] for key in spec if key in CalculatorSpec.model_fields}
    return assemble(CalculatorSpec.model_validate(fields), Context())


def assemble(spec: CalculatorSpec, context: Context) -> tuple[Program, CalculatorView]:
    controls = inputs.controls(spec.inputs, context)
    program = Program(controls, spec.outputs)
    program.digits = {output.name: output.digits for output in spec.outputs if output.digits is not None}
    plot = _sweep(program, "plot", spec.plot, 0)
    schedule = _sweep(program, "schedule", spec.schedule, 1)
    outputs: Any = [output.model_dump() for output in spec.outputs]
    return program, CalculatorView(
        inputs=controls,
        outputs=outputs,
        plot=plot,
        schedule=schedule,
        limit=ROWS["schedule"],
        code=program.code(),
        prebuilt=bool(spec.prebuilt),
    )


def sweep_rows(view: Any, kind: str) -> list[list[Cell]]:
    """The schedule's rows, or about a dozen of the plot's points. An error is a blank."""
    values = {entry["name"]: entry["value"] for entry in view["inputs"]}
    [[result]] = engine.run(view["code"], values, [{}], [[kind, view[kind], ROWS[kind]]])
    rows = result["rows"] if kind == "schedule" else result
    return [[None if isinstance(cell, dict) else cell for cell in row] for row in rows]


def _tabulate(view: Any) -> tuple[list[Json], list[list[Cell]]]:
    """The columns and rows of the schedule, or else of the plot."""
    kind = "schedule" if view["schedule"] else "plot"
    return [{"label": view[kind]["label"], "unit": "", "digits": None}, *view[kind]["series"]], sweep_rows(view, kind)


def _sweep(program: Program, path: str, sweep: Sweep | None, start: int) -> SweepView | None:
    if sweep is None:
        return None
    return SweepView(
        label=sweep.label,
        start=program.add(f"{path}.start", sweep.start or start),
        to=program.add(f"{path}.to", sweep.to),
        series=[
            SeriesView(
                label=one.label,
                formula=program.add(f"{path}.series[{index}].formula", one.formula, swept=True),
                text=one.formula,
                unit=one.unit,
                digits=one.digits,
            )
            for index, one in enumerate(sweep.series)
        ],
    )


def _try_sweeps(program: Program, view: CalculatorView) -> int:
    """Every row of a schedule must work. A plot may have gaps, as 1/x does. Returns the schedule's length."""
    rows = []
    for kind, sweep in (("plot", view["plot"]), ("schedule", view["schedule"])):
        if sweep is None:
            continue
        [[result]] = program.run([[kind, sweep, ROWS[kind]]])
        if "error" in result:
            raise SpecError(f"{kind}.to: `start` and `to` must be numbers.")
        rows = result if kind == "plot" else result["rows"]
        for column, series in enumerate(sweep["series"], 1):
            failed = [row for row in rows if isinstance(row[column], dict)]
            if failed and (kind == "schedule" or len(failed) == len(rows)):
                raise SpecError(program.fault(series["formula"], failed[0][column], f"at x = {failed[0][0]}"))
    return len(rows)


def _height(spec: Json, schedule_rows: int = 6) -> int:
    """At a usual chat width, three controls stand in a row. A template's formulas start folded."""
    plot, schedule = spec.get("plot") or {}, spec.get("schedule") or {}
    outputs = spec.get("outputs") or []
    results = sum(not output.get("hidden") for output in outputs)
    height = 264 + 62 * math.ceil(max(len(spec.get("inputs") or ()), 1) / 3) + 31 * max(results - 3, 0)
    if plot:
        height += 244
    if schedule:
        height += 31 if plot else 77 + 38 * min(schedule_rows, 6)
    if not spec.get("prebuilt"):
        height += 22 + 21 * (max(len(outputs), 1) + len(plot.get("series") or ()) + len(schedule.get("series") or ()))
    return height


FORM = Calculator()
