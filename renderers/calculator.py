"""The `calculator` form."""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field
from typing_extensions import TypedDict

from renderers import engine, inputs, markup, units
from renderers.form import UNLISTED, Built, Form, Label, Part, Spec
from renderers.inputs import Input, InputView, Name, Unit
from renderers.language import pick
from renderers.program import Program
from renderers.widget import Cell, Context, Json, Source, SpecError, Widget

MAX_SCHEDULE_ROWS = 1200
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
        "helps; there x runs from `start` to `to`. `say` is one sentence, with results as {name}, which includes the unit."
    )
    model = CalculatorSpec
    view = CalculatorView

    def build(self, spec: CalculatorSpec, context: Context) -> Built:
        program, view = assemble(spec, context)
        values = dict(zip(program.outputs, program.verify(), strict=False))
        _try_sweeps(program, view)
        if context.question is not None and not spec.prebuilt:
            from renderers.question import require_given_inputs

            require_given_inputs(program, spec.model_dump(), values, context)
        shown = [output for output in spec.outputs if not output.hidden]
        if not shown:
            raise SpecError("outputs: at least one must not be hidden.")
        return Built(view, _height(len(spec.inputs), len(shown), spec.plot, spec.schedule), values, program)

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        controls = inputs.sketch(partial)
        outputs = [str(one["label"]) for one in partial.get("outputs") or [] if "label" in one and not one.get("hidden")]
        height = _height(max(len(controls), 3), len(outputs), partial.get("plot"), partial.get("schedule"))
        return {"inputs": controls, "outputs": outputs, "plot": bool(partial.get("plot"))}, height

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
            f"**{markup.escape(units.show(widget.values[one['name']], one['unit'], language, one['digits'])) or '–'}** "
            f"({markup.code(one['name'] + ' = ' + one['formula'])})"
            for one in view["outputs"]
        ]
        blocks = ["\n".join(worked)]
        if given:
            blocks += [pick(language, en="From these values:", ko="계산에 쓴 값:"), "\n".join(given)]
        if sweep := view["schedule"] or view["plot"]:
            formats = [("", None), *((one["unit"], one["digits"]) for one in sweep["series"])]
            rows = (
                [units.show(cell, unit, language, digits) or "–" for cell, (unit, digits) in zip(row, formats, strict=True)]
                for row in sweep_rows(view, {})
            )
            header = [sweep["label"], *(one["label"] for one in sweep["series"])]
            blocks.append(markup.table(header, rows, [True] * len(header)))
        if view["prebuilt"]:
            blocks.append(pick(language, en="These formulas are prebuilt and tested.", ko="미리 만들어 검증한 수식입니다."))
        return "\n\n".join(blocks)

    def source(self, spec: Json) -> Source | None:
        """The schedule, else some of the plot's points."""
        if not (spec.get("schedule") or spec.get("plot")):
            return None
        parsed = CalculatorSpec.model_validate({key: spec[key] for key in spec if key in CalculatorSpec.model_fields})
        view = assemble(parsed, Context())[1]
        sweep = view["schedule"] or view["plot"]
        assert sweep
        return Source([sweep["label"], *(units.header(one["label"], one["unit"]) for one in sweep["series"])], sweep_rows(view, {}))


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
        limit=MAX_SCHEDULE_ROWS,
        code=program.code(),
        prebuilt=bool(spec.prebuilt),
    )


def run(view: Any, values: Json, calls: Sequence[Sequence[Any]]) -> list[Any]:
    """Runs a compiled calculator, with `values` in place of its defaults."""
    return engine.run(view["code"], {entry["name"]: entry["value"] for entry in view["inputs"]}, [values], calls)[0]


def sweep_rows(view: Any, values: Json) -> list[list[Cell]]:
    """The schedule, else about a dozen of the plot's points. An error is a blank."""
    if view["schedule"]:
        rows = run(view, values, [["schedule", view["schedule"], view["limit"]]])[0].get("rows", [])
    else:
        points = run(view, values, [["plot", view["plot"], 15]])[0]
        rows = points if isinstance(points, list) else []
    return [[None if isinstance(cell, dict) else cell for cell in row] for row in rows]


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


def _try_sweeps(program: Program, view: CalculatorView) -> None:
    """Every row of a schedule must work. A plot may have gaps, as 1/x does."""
    for kind, sweep, size in (("plot", view["plot"], 15), ("schedule", view["schedule"], MAX_SCHEDULE_ROWS)):
        if sweep is None:
            continue
        [[result]] = program.run([[kind, sweep, size]])
        if "error" in result:
            raise SpecError(f"{kind}.to: `start` and `to` must be numbers.")
        rows = result if kind == "plot" else result["rows"]
        for column, series in enumerate(sweep["series"], 1):
            failed = [row for row in rows if isinstance(row[column], dict)]
            if failed and (kind == "schedule" or len(failed) == len(rows)):
                raise SpecError(program.fault(series["formula"], failed[0][column], f"at x = {failed[0][0]}"))


def _height(controls: int, outputs: int, plot: object, schedule: object) -> int:
    """At about 700 pixels wide, three controls stand in a row, and three results."""
    rows = -(-controls // 3)
    return 236 + 62 * rows + 58 * -(-max(outputs - 3, 0) // 3) + (244 if plot else 0) + (30 if schedule else 0)


FORM = Calculator()
