"""The `scene` form: lit 3D solids, moved by sliders, formulas and time."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import Field
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms import editing, inputs, scene_lines
from renderers.forms.base import UNLISTED, Built, Form, Label, Number, Part, Spec
from renderers.forms.editing import Item
from renderers.forms.inputs import Input, InputView
from renderers.forms.notation import Block
from renderers.formulas.program import Formula, Program
from renderers.graph.links import Links
from renderers.graph.scopes import nodes_of
from renderers.language import pick
from renderers.widget import Context, Json, Scope, SpecError, Widget

MAX_SOLIDS = 200
TIME = re.compile(r"\bt\b", re.IGNORECASE)

Shape = Literal["box", "sphere", "cylinder", "cone", "capsule", "torus", "gear", "wing"]
Triple = Annotated[list[Number | Annotated[str, Field(min_length=1)]], Field(min_length=3, max_length=3)]


class Solid(Part):
    """One solid. Each of its numbers may be a formula."""

    shape: Shape
    """A capsule lies along its longest side, and the other round shapes along the side that differs most from the
    other two. A gear has four teeth for each unit of its diameter, so any two mesh. A wing tapers toward its tips."""
    size: Triple
    """Its full extent along x, y and z. A negative one mirrors it."""
    at: Triple = Field(default_factory=lambda: list[float | str]([0, 0, 0]))
    """Its centre within the group."""
    turn: Triple | None = None
    """Degrees about its own centre."""
    color: Annotated[str, Field(max_length=40)] = "gray"
    """A CSS colour."""
    label: Annotated[str, Field(max_length=200)] | None = None
    """A name that points at it."""


class Group(Part):
    """Solids that move as one."""

    at: Triple | None = None
    """Where the group's origin is."""
    turn: Triple | None = None
    """Degrees about x, y and z, applied as yaw (y), then pitch (x), then roll (z)."""
    parts: Annotated[list[Solid], Field(min_length=1, max_length=MAX_SOLIDS)]
    """Its solids."""


class Step(Part):
    """A formula with a name, which the solids and the prose may use."""

    name: Label
    """Letters, digits and `_`."""
    formula: Annotated[str, Field(min_length=1)]
    """It may use the inputs and the other steps."""
    unit: Annotated[str, Field(max_length=40)] = ""
    """The unit with which prose writes it."""


class Scene(Spec):
    """A 3D model, with x to the right, y up and z toward the viewer. Formulas may use `t`, the time in seconds."""

    inputs: Annotated[list[Input], Field(max_length=12)] = Field(default_factory=list)
    """Sliders, toggles and selects, as in a calculator."""
    steps: Annotated[list[Step], Field(max_length=40)] | None = None
    """Working steps."""
    groups: Annotated[list[Group], Field(min_length=1, max_length=MAX_SOLIDS)]
    """What is drawn."""
    prebuilt: Annotated[Label | None, UNLISTED] = None
    """The template that it came from."""


class SceneFormula(TypedDict):
    formula: int


class SceneSolid(TypedDict):
    shape: Shape
    size: list[float | SceneFormula]
    at: list[float | SceneFormula]
    turn: list[float | SceneFormula]
    color: str
    label: str


class SceneGroup(TypedDict):
    at: list[float | SceneFormula]
    turn: list[float | SceneFormula]
    parts: list[SceneSolid]


class SceneView(TypedDict):
    title: str
    inputs: list[InputView]
    groups: list[SceneGroup]
    code: Json
    held: Json
    animated: bool
    prebuilt: bool


class SceneForm(Form[Scene]):
    name = "scene"
    summary = "A 3D object or mechanism that a person turns, moves with sliders or watches in motion."
    guide = """\
```scene
# A seesaw
tilt = 10 in -20 to 20 | Tilt (°)
cone 1,1,1 at 0,-0.5,0 | gray
group turn 0,0,tilt
box 6,0.2,1 | blue | Plank
sphere 0.8 at 2.5,0.5,0 | red
```
A 3D model: sliders as in a calculator, then solids as `shape size at x,y,z turn x,y,z | colour | label`. Solids \
after a `group` line move as one. Shapes: box, sphere, cylinder, cone, capsule, torus, gear, wing. x is right, y up, \
z toward the viewer. size is the full extent, and turn is degrees, right-handed. Any number may be a formula of the \
sliders and t (seconds)."""
    advice = (
        "In a scene, a vehicle faces -z. A gear has 4 teeth per unit of diameter; two mesh at half their diameters' "
        "sum. A thin torus is an orbit. Label few parts."
    )
    options = ("template",)
    model = Scene
    view = SceneView
    has_engine = True

    def read(self, block: Block, context: Context) -> Json:
        return scene_lines.spec_of(block)

    def write(self, spec: Json) -> Block:
        return scene_lines.written(spec)

    def items(self, block: Block) -> list[Item]:
        return scene_lines.items(block)

    def edited(self, old: Block, new: Block) -> Block:
        return editing.edited(old, new, self.items, scene_lines.merged)

    def moved(self, spec: Json, given: Json, stale: Sequence[Collection[str]]) -> Json:
        return inputs.moved({"inputs": []} | spec, given, stale[0])

    def inheriting(self, old: Json, new: Json, changed: Collection[str]) -> Json | None:
        return inputs.inheriting(old, new, changed)

    def stops(self, view: Json, name: str) -> list[Any]:
        return inputs.stops(view["inputs"], name)

    def build(self, spec: Scene, context: Context) -> Built:
        if (count := sum(len(group.parts) for group in spec.groups)) > MAX_SOLIDS:
            raise SpecError(f"groups: a scene has at most {MAX_SOLIDS} solids, and this has {count}.")
        controls = inputs.controls(spec.inputs)
        for control in controls:
            control["assumed"] = False  # a scene states no result, so no result rests on an assumption
        timed = not any(TIME.fullmatch(entry.name) for entry in spec.inputs)  # an input named t takes the clock's place
        steps = [Formula(f"steps[{at}]", one.formula, one.name, one.unit) for at, one in enumerate(spec.steps or ())]
        formulas = list(steps)

        def terms(path: str, triple: list[float | str] | None) -> list[float | SceneFormula]:
            found: list[float | SceneFormula] = []
            for axis, term in enumerate(triple or (0, 0, 0)):
                found.append(SceneFormula(formula=len(formulas)) if isinstance(term, str) else term)
                formulas.extend([Formula(f"{path}[{axis}]", term)] if isinstance(term, str) else [])
            return found

        def solid(path: str, part: Solid) -> SceneSolid:
            if part.size.count(0) > 1:
                raise SpecError(f"{path}.size: it would be invisible. Give its full extent along x, y and z.")
            size, at, turn = (terms(f"{path}.{name}", getattr(part, name)) for name in ("size", "at", "turn"))
            return SceneSolid(shape=part.shape, size=size, at=at, turn=turn, color=part.color, label=part.label or "")

        groups = [
            SceneGroup(
                at=terms(f"groups[{index}].at", group.at),
                turn=terms(f"groups[{index}].turn", group.turn),
                parts=[solid(f"groups[{index}].parts[{place}]", part) for place, part in enumerate(group.parts)],
            )
            for index, group in enumerate(spec.groups)
        ]
        values = ({"t": 0} if timed else {}) | {entry["name"]: entry["value"] for entry in controls}
        units, links = {entry["name"]: entry["unit"] for entry in controls}, Links(spec.held, context)
        program = links.program(lambda outside: Program(values, units, list(map(replace, formulas)), outside=outside))
        spec.held = links.held
        results = program.results(inputs.trials(controls), may_fail=context.has_passed)[0]
        for formula, result in zip(formulas, results, strict=True):
            if not (formula.name or isinstance(result, int | float) or context.has_passed):
                raise SpecError(f"{formula.path}: it should give a number.")
        view = SceneView(
            title=spec.title,
            inputs=controls,
            groups=groups,
            code=program.code(),
            held=links.values,
            animated=timed and any("t" in formula.tree.names for formula in program.formulas),
            prebuilt=spec.prebuilt is not None,
        )
        nodes = inputs.described(nodes_of(program, links, units), controls)
        # What changes with time has no one value to put in a sentence.
        at_rest = {name: name for name in program.own if not (timed and "t" in program.upstream([name]))}
        model = {"code": view["code"], "inputs": values, "held": links.values}
        height = _height(len(controls)) + (46 if spec.prebuilt else 0)
        return Built(view, height, scopes=[Scope(spec.title, nodes, at_rest, model)])

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        labels = inputs.sketch(partial)
        return {"inputs": labels}, _height(max(1, len(labels)))

    def markdown(self, widget: Widget) -> str:
        language = widget.language
        parts = [part for group in widget.compiled["groups"] for part in group["parts"]]
        names = ", ".join(dict.fromkeys(markup.escape(part["label"] or part["shape"]) for part in parts))
        labels = [f"- {markup.escape(part['label'])}" for part in parts if part["label"]]
        lead = pick(
            language, en="A 3D model, which this chat cannot show:", ko="이 채팅에서는 볼 수 없는 3D 모형입니다."
        )
        blocks = [lead, "\n".join(labels) or names]
        if controls := widget.compiled["inputs"]:
            header = pick(language, en="Control,Value,Range", ko="조절 항목,값,범위").split(",")
            rows = [[entry["label"], inputs.shown(entry, language), _range(entry, language)] for entry in controls]
            blocks.append(markup.table(header, rows))
        return "\n\n".join(blocks)


def _range(entry: InputView, language: str) -> str:
    if entry["kind"] != "slider":
        return ", ".join(option["label"] for option in entry["options"])
    return " … ".join(inputs.shown(entry | {"value": end}, language) for end in (entry["min"], entry["max"]))


def _height(controls: int) -> int:
    rows = -(-controls // 3)
    return 442 + (6 + 62 * rows if rows else 0)


FORM = SceneForm()
