"""The `drawing` form: shapes in two dimensions, whose places follow sliders, formulas and time."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import drawing_lines, inputs
from renderers.forms.base import Built, Form, Label, Part, Spec
from renderers.forms.drawing_shapes import FIGURE, Mark, MarkView, Shape, Text
from renderers.forms.editing import Item
from renderers.forms.inputs import Input, InputView, Slider, Unit
from renderers.forms.notation import Block
from renderers.formulas import engine
from renderers.formulas.geometry import WORD, Geometry
from renderers.formulas.parser import FormulaError
from renderers.formulas.program import FAULTS, Formula, Outside
from renderers.formulas.ranged import TIME, Range, Ranged
from renderers.formulas.result_units import digits_of
from renderers.graph.links import Links
from renderers.graph.scopes import nodes_of
from renderers.language import pick
from renderers.quantities import formatting
from renderers.quantities.headings import split_unit
from renderers.widget import Context, Json, Scope, SpecError, Widget

MAX_SHAPES = 80
MAX_RANGES = 5
UNDECLARED = {TIME: ("0", "10"), "x": ("-5", "5")}
"""The ends of the ranges that a drawing may use without a line for them."""


class Line(Part):
    """A formula, a place `(x, y)`, a function, or a range. One with a label is shown under the picture."""

    name: Label
    """Letters, digits and `_`. A function's is written `f(x)`."""
    label: Label | None = None
    """What people call it."""
    unit: Unit = ""
    """An ISO currency code, `%` or free text."""
    formula: Text | None = None
    """It may use the inputs, the ranges and the other lines."""
    start: Text | None = None
    """In place of a formula, a range's first value. The range named `t` is time."""
    to: Text | None = None
    """Its last value."""
    step: Text | None = None
    """The step between its values. With none, it is smooth."""
    until: Text | None = None
    """Time ends at the first frame in which this is true."""


class Extent(Part):
    """One side of the view. Giving one also shows the axes."""

    start: Text | None = None
    """A formula for its least value. By default, the view holds all the shapes."""
    to: Text | None = None
    """A formula for its greatest value."""
    label: Annotated[str, Field(max_length=60)] = ""
    """The name of its axis."""


class DrawingSpec(Spec):
    """A picture with x to the right and y up."""

    inputs: Annotated[list[Input], Field(max_length=40)] = Field([])
    """Sliders, toggles, selects and lists, as in a calculator."""
    steps: Annotated[list[Line], Field(max_length=80)] = Field([])
    """Its other lines. `PREV` looks back along the nearest range above that has a step."""
    shapes: Annotated[list[Shape], Field(min_length=1, max_length=MAX_SHAPES)]
    """What is drawn, the first at the back."""
    x: Extent | None = None
    """The view across."""
    y: Extent | None = None
    """The view upward."""
    axes: bool | None = None
    """Shows the axes, or hides them."""
    grid: bool | None = None
    """Shows a grid, or hides the one that comes with the axes."""
    aspect: Literal["equal", "free"] | None = None
    """Whether a step across is as long as a step up. By default it is, unless that would flatten a graph."""


class ExtentView(TypedDict):
    ends: list[int]
    label: str
    unit: str


class ReadoutView(TypedDict):
    label: str
    unit: str
    digits: int | None
    formulas: list[int]


class ClockView(TypedDict):
    range: int
    label: str
    unit: str
    until: int | None


class DrawingView(TypedDict):
    title: str
    inputs: list[InputView]
    handles: list[str]
    """The inputs that are moved only by dragging their point."""
    marks: list[MarkView]
    readouts: list[ReadoutView]
    clock: ClockView | None
    x: ExtentView
    y: ExtentView
    axes: bool
    grid: bool
    aspect: Literal["equal", "free"] | None
    code: Json
    held: Json


class Drawing(Form[DrawingSpec]):
    name = "drawing"
    summary = "An idea of maths, physics, statistics or algorithms, as a flat picture that moves or can be dragged."
    guide = """\
```drawing
# A ball on a spring
k = 4 in 1 to 9 | Stiffness (N/m)
t = 0 to 10 step 0.02 | Time (s)
v = PREV(v,0)-k*PREV(h,2)*0.02 | Speed (m/s)
h = PREV(h,2)+v*0.02
line (0,3) (0,h) | gray
point (0,h) | blue thick | {=h} m
point (1+t,h) | orange trace
```
To explain with a picture. First a calculator's lines, where a number with no label is a constant, and a slider of \
whole numbers needs `step 1`. A line may also be a place `P = (a,2)`, which adds and scales and has P.x and P.y, a \
function `f(x) = x^2`, or a range. Then shapes, as `shape places if test | colour style | label`, all but the places \
optional: point P, text P, line P Q R, line P through Q (endless), ray P Q, arrow P Q, circle P radius, \
arc P radius degrees degrees, angle A B C, rect P Q (corners), polygon P Q R, curve (x,f(x)), area (x,f(x)) with an \
optional lower height. Styles: dashed, filled, thick, thin, and for a point trace or drag (it moves its sliders, or \
its own `A = (1,2)`). A colour may be IF(test,"red","gray").
The range `t` is time, with play and a scrubber, and may end in `until test`. A curve or area runs along a range such \
as `x = -3 to 3`. A shape that reads `i = 1 to n step 1` or a list repeats, and SUM and the like run over the last \
such range that they read. PREV looks back along the range above it, and may hold a list, so compute an algorithm's \
frames with INDEX, ROWS, SWAP(list,i,j), PUT(list,i,value), FILTER, HSTACK, TAKE, DROP, SORT and SEQUENCE. RAND(i,j) \
is a fixed random share for those values.
It frames itself. The options `x: 0 to 9 | Time (s)` and `y:` add axes, and `aspect:` is equal or free. Labelled \
formulas are shown under it. Prose can use only its lines that read no range. A filled arc is a sector. \
Keep labels few and short, for a phone. In an edit, a shape replaces the one of its kind and colour, unless it \
starts with `+ `."""
    options = drawing_lines.OPTIONS
    model = DrawingSpec
    view = DrawingView
    has_engine = True

    def read(self, block: Block, context: Context) -> Json:
        return drawing_lines.spec_of(block)

    def write(self, spec: Json) -> Block:
        return drawing_lines.written({"inputs": [], "steps": []} | spec)

    def items(self, block: Block) -> list[Item]:
        return drawing_lines.items(block)

    def edited(self, old: Block, new: Block) -> Block:
        return drawing_lines.edited(old, new)

    def moved(self, spec: Json, given: Json, stale: Sequence[Collection[str]]) -> Json:
        return inputs.moved({"inputs": []} | spec, given, stale[0])

    def stops(self, view: Json, name: str) -> list[Any]:
        return inputs.stops(view["inputs"], name)

    def build(self, spec: DrawingSpec, context: Context) -> Built:
        links, compiler = Links(spec.held, context), _Compiler(spec)
        links.program(compiler.compile)
        spec.held, program, view = links.held, compiler.program, compiler.view(links.values)
        results = program.results(may_fail=context.has_passed)
        if not context.has_passed:
            _require_picture(view, program)
        at_rest = [own for own in program.formulas if not own.axis]
        shown = {formula.name for line in compiler.readouts.values() for formula in line}
        values = {own.name: got for own, got in zip(at_rest, results[0], strict=True) if own.name in shown}
        nodes = inputs.described(nodes_of(program, links, [entry.name for entry in spec.inputs]), view["inputs"])
        spellings = {name.replace("__", "."): name for name in program.own}
        model = {"code": view["code"], "inputs": compiler.values, "held": links.values}
        height = _height(len(view["inputs"]) - len(view["handles"]), len(view["readouts"]), bool(view["clock"]))
        values = {name: None if isinstance(value, dict) else value for name, value in values.items()}
        return Built(view, height, values, [Scope(spec.title, nodes, spellings, model)])

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        labels = inputs.sketch(partial)
        return {"inputs": labels}, _height(max(1, len(labels)), 0, has_clock=False)

    def markdown(self, widget: Widget) -> str:
        language, spec, view = widget.language, widget.spec, widget.compiled
        lead = pick(language, en="A drawing, which cannot be shown here", ko="여기서는 볼 수 없는 그림입니다")
        labels = dict.fromkeys(
            shape["label"] for shape in spec["shapes"] if not FIGURE.search(shape.get("label", "{=}"))
        )
        lines = [(own["label"], inputs.shown(own, language)) for own in view["inputs"]]
        lines += [
            (step["label"], formatting.show(value, step.get("unit", ""), language))
            for step in spec.get("steps", ())
            if not isinstance(value := widget.values.get(step["name"], []), list)
        ]
        listed = "\n".join(f"- {markup.escape(label)}: {markup.escape(text)}" for label, text in lines)
        return "\n\n".join(
            filter(None, [markup.escape(": ".join(filter(None, [lead, ", ".join(labels)]))) + ".", listed])
        )


class _Compiler:
    """A spec's formulas as one program. It is compiled again for each query that the program turns out to need."""

    def __init__(self, spec: DrawingSpec) -> None:
        self.spec, self.controls = spec, inputs.controls(spec.inputs)
        self.values: Json = {entry["name"]: entry["value"] for entry in self.controls}
        self.lines = _with_undeclared(spec)
        self.units = {line.name: line.unit for line in self.lines} | {own["name"]: own["unit"] for own in self.controls}
        names = Counter([*self.values, *(line.name for line in self.lines)])
        for line in self.lines:
            is_range = bool(line.start and line.to and "(" not in line.name)
            if (line.formula is not None) == is_range or (line.step and not is_range) or names[line.name] > 1:
                raise SpecError(f"{line.name}: give each name one line, with a formula or a range.")
        if sum(line.formula is None for line in self.lines) > MAX_RANGES:
            raise SpecError(f"A drawing may have {MAX_RANGES} ranges.")

    def compile(self, outside: Outside) -> Ranged:
        formulas = {line.name: line.formula for line in self.lines if line.formula is not None}
        smooth = [line.name for line in self.lines if not (line.formula or line.step) and line.name != TIME]
        back = next((line.name for line in self.lines if line.step), "")
        named, ranges, path = list[Formula](), list[Range](), "steps"
        self.readouts: dict[str, list[Formula]] = {}
        self.until: list[Formula] = []
        try:
            geometry = Geometry(formulas, {*self.values, *self.units})
            for line in (line for line in self.lines if "(" not in line.name):
                path, back = line.name, line.name if line.step else back
                if line.formula is None:
                    ends = {key: text for key in ("start", "to", "step") if (text := getattr(line, key))}
                    ranges.append(
                        Range(path, {key: Formula(path, geometry.parts(text)[0]) for key, text in ends.items()})
                    )
                    self.until += [Formula(path, geometry.parts(line.until)[0], axis=back)] if line.until else []
                    continue
                names = [f"{path}__x", f"{path}__y"] if path in geometry.points else [path]
                own = [
                    Formula(path, text, name, line.unit, back)
                    for name, text in zip(names, geometry.parts(line.formula), strict=True)
                ]
                named += own
                self.readouts |= {path: own} if line.label else {}
            self.extents = [
                [Formula(path := key, geometry.parts(text)[0]) for text in (side.start, side.to) if text and side.to]
                if side
                else []
                for key, side in (("x", self.spec.x), ("y", self.spec.y))
            ]
        except FormulaError as error:
            raise SpecError(f"{path}: {error}") from None
        self.marks = [
            Mark(shape, geometry, "x" if "x" in smooth or not smooth else smooth[0]) for shape in self.spec.shapes
        ]
        drawn = [formula for mark in self.marks for formula in mark.formulas]
        for formula in drawn:
            formula.axis = back
        self.program = Ranged(
            self.values, self.units, [*named, *drawn, *self.until, *self.extents[0], *self.extents[1]], ranges, outside
        )
        return self.program

    def view(self, held: Json) -> DrawingView:
        spec, program, lines = self.spec, self.program, {line.name: line for line in self.lines}
        sliders = [entry["name"] for entry in self.controls if entry["kind"] == "slider"]
        marks = [mark.view(program, sliders, program.units) for mark in self.marks]
        counted = program.upstream(name for name, own in program.ranges.items() if own.has_steps and name != TIME)
        for entry, control in zip(spec.inputs, self.controls, strict=True):
            control["assumed"] = False  # a drawing explains, so no number of it rests on an assumption
            if isinstance(entry, Slider) and not entry.step and entry.name not in counted and entry.max > entry.min:
                control["step"] = min(control["step"], 10.0 ** math.floor(math.log10((entry.max - entry.min) / 40)))
        for at, (name, own) in enumerate(program.ranges.items()):
            if later := set(program.along(*own.ends.values())) - {*list(program.ranges)[:at], TIME}:
                raise SpecError(f"{name}: its ends read {min(later)}, so that range must stand above it.")
        readouts = [
            ReadoutView(
                label=lines[name].label or "",
                unit=program.units.get(own[0].name, ""),
                digits=digits_of(own[0].tree),
                formulas=list(map(program.place_of, own)),
            )
            for name, own in self.readouts.items()
            if {*program.along(*own)} <= {TIME}
        ]
        clock = None
        if any(mark["moves"] for mark in marks):
            until = next(map(program.place_of, self.until), None)
            clock = ClockView(
                range=list(program.ranges).index(TIME),
                label=lines[TIME].label or "",
                unit=lines[TIME].unit,
                until=until,
            )
        x, y = (
            ExtentView(
                ends=list(map(program.place_of, ends)),
                label=side.label if side else "",
                unit=split_unit(side.label)[1] if side else "",
            )
            for side, ends in zip((spec.x, spec.y), self.extents, strict=True)
        )
        axes = bool(spec.x or spec.y) if spec.axes is None else spec.axes
        return DrawingView(
            title=spec.title,
            inputs=self.controls,
            handles=list(drawing_lines.handles(spec.model_dump())),
            marks=marks,
            readouts=readouts,
            clock=clock,
            x=x,
            y=y,
            axes=axes,
            grid=axes if spec.grid is None else spec.grid,
            aspect=spec.aspect,
            code=program.code(),
            held=held,
        )


def _with_undeclared(spec: DrawingSpec) -> list[Line]:
    """With a range for `t` and for `x`, if a formula reads one that has no line."""
    texts = [text for line in spec.steps if "(" not in line.name for text in (line.formula, line.start, line.to)]
    texts += [text for shape in spec.shapes for text in (shape.places, shape.when, *FIGURE.findall(shape.label or ""))]
    texts += [
        re.sub(r"\b(?:{})\b".format("|".join(re.findall(r"\w+", line.name)[1:])), "", line.formula or "")
        for line in spec.steps
        if "(" in line.name
    ]
    used = {word for text in texts for word in WORD.findall(text or "")}
    given = {part.name.lower() for part in (*spec.inputs, *spec.steps)}
    ends = UNDECLARED | ({"x": (spec.x.start, spec.x.to)} if spec.x and spec.x.start and spec.x.to else {})
    lacking = [Line(name=name, start=start, to=to) for name, (start, to) in ends.items() if name in used - given]
    return [*lacking, *spec.steps]


def _require_picture(view: DrawingView, program: Ranged) -> None:
    """Every shape must have a place at some time, no frame may fail, and something must be in view."""
    found = engine.surveyed(view, program.values)
    reasons = [
        f"{program.formulas[place].path}: it {FAULTS[error]} ({error}){'' if time is None else f' at t={time:g}'}."
        for place, error, time in found["faults"]
    ]
    reasons += [found["excess"]] if found["excess"] else []
    if not (reasons or found["is_in_view"]):
        reasons.append("Nothing is in view. Check the shapes' places and tests against `x:` and `y:`.")
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:8])


def _height(controls: int, readouts: int, has_clock: bool) -> int:
    return 448 + 44 * has_clock + 40 * math.ceil(readouts / 3) + 62 * math.ceil(controls / 3)


FORM = Drawing()
