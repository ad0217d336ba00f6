"""The controls of a calculator or a scene: sliders, toggles and selects."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, StrictBool, Tag
from typing_extensions import TypedDict

from renderers.forms.base import UNLISTED, Label, Number, Part
from renderers.quantities import formatting
from renderers.widget import Context, Json, SpecError

Name = Annotated[str, Field(min_length=1, max_length=60)]
Unit = Annotated[str, Field(max_length=24)]


class Control(Part):
    name: Name
    """What formulas call it."""
    label: Label
    """What people call it."""
    assumed: Annotated[bool, UNLISTED] = False
    """The person did not state this value. The check sets it."""


class Slider(Control):
    """A number, with a slider and typed entry."""

    value: Number
    """Where it starts."""
    min: Number
    """The slider's left end."""
    max: Number
    """The slider's right end."""
    unit: Unit = ""
    """An ISO currency code, `%` or free text."""
    step: Annotated[Annotated[float, Field(ge=1e-100)] | None, UNLISTED] = None
    """The slider's step. By default, a round one that suits the range."""


class Toggle(Control):
    """A switch. Formulas see TRUE or FALSE, which count as 1 and 0."""

    value: StrictBool
    """Where it starts."""


class Option(Part):
    """One entry of a select."""

    label: Label
    """What people see."""
    value: Number
    """What formulas see."""


class Select(Control):
    """One of a few named numbers."""

    value: Number
    """The value of the option that is picked at first."""
    options: Annotated[list[Option], Field(min_length=1, max_length=100)]
    """What can be picked."""
    unit: Annotated[Unit, UNLISTED] = ""
    """The unit of the options' values."""


def _kind(entry: Any) -> str:
    fields = entry if isinstance(entry, dict) else getattr(entry, "__dict__", {})
    return "Select" if "options" in fields else "Toggle" if isinstance(fields.get("value"), bool) else "Slider"


Input = Annotated[
    Annotated[Slider, Tag("Slider")] | Annotated[Toggle, Tag("Toggle")] | Annotated[Select, Tag("Select")],
    Discriminator(_kind),
]


class OptionView(TypedDict):
    label: str
    value: float


class InputView(TypedDict):
    kind: Literal["slider", "toggle", "select"]
    name: str
    label: str
    value: float | bool
    min: float
    max: float
    step: float
    unit: str
    options: list[OptionView]
    assumed: bool


def controls(inputs: Sequence[Input], context: Context) -> list[InputView]:
    """Checks each input's range, marks those that the person did not state, and returns what the view draws."""
    reasons = [f"inputs[{index}]: {fault}" for index, entry in enumerate(inputs) if (fault := _fault(entry))]
    if reasons:
        raise SpecError(*reasons)
    if context.question is not None:
        from renderers.grounding.question import mark_assumed

        mark_assumed(inputs, context)
    return [_view(entry) for entry in inputs]


def sketch(partial: Json) -> list[Json]:
    """The labels of the inputs written so far."""
    return [{"label": str(entry["label"])} for entry in partial.get("inputs") or [] if "label" in entry]


def trials(inputs: Sequence[InputView]) -> list[Json]:
    """Settings across the controls' ranges: each moved alone, then all to either end."""
    ends = [{entry["name"]: _stops(entry)[end] for entry in inputs} for end in (0, -1)]
    return [{entry["name"]: value} for entry in inputs for value in _stops(entry)] + ends


def shown(entry: InputView, language: str) -> str:
    """An input's value as text."""
    picked = [option["label"] for option in entry["options"] if option["value"] == entry["value"]]
    return picked[0] if picked else formatting.show(entry["value"], entry["unit"], language, digits(entry))


def digits(entry: InputView) -> int:
    """An input is shown as it was given, with no rounding and no padding but money's."""
    places, currency = min(20, formatting.places(entry["value"])), formatting.currency_of(entry["unit"])
    return max(places, formatting.minor_digits(currency)) if currency and places else places


def _stops(entry: InputView) -> list[float | bool]:
    if entry["kind"] == "toggle":
        return [not entry["value"]]
    if entry["kind"] == "select":
        return [option["value"] for option in entry["options"]]
    middle = entry["min"] + (entry["max"] - entry["min"]) / 2 // entry["step"] * entry["step"]
    return [entry["min"], middle, entry["max"]]


def _fault(entry: Input) -> str | None:
    if isinstance(entry, Select) and entry.value not in [option.value for option in entry.options]:
        return f"the value {entry.value} of {entry.name} is not the value of any of its options."
    if isinstance(entry, Slider):
        if entry.min > entry.max:
            return f"the min {entry.min} of {entry.name} is above its max {entry.max}."
        if not entry.min <= entry.value <= entry.max:
            return f"the value {entry.value} of {entry.name} is outside its range, {entry.min} to {entry.max}."
        if max(abs(entry.min), abs(entry.max)) > 1e100:
            return f"the range of {entry.name} goes beyond 1e100."
    return None


def _view(entry: Input) -> InputView:
    view = InputView(
        kind="toggle", name=entry.name, label=entry.label, value=entry.value, assumed=entry.assumed,
        min=0, max=1, step=1, unit="", options=[],
    )  # fmt: skip
    if isinstance(entry, Slider):
        view.update({"kind": "slider", "min": entry.min, "max": entry.max, "unit": entry.unit, "step": _step(entry)})
    elif isinstance(entry, Select):
        options = [OptionView(label=option.label, value=option.value) for option in entry.options]
        view.update({"kind": "select", "unit": entry.unit, "options": options})
    return view


def _step(slider: Slider) -> float:
    """A power of ten that gives 100 to 1,000 stops. Whole numbers stay whole, since they may count people."""
    if slider.step:
        return slider.step
    step = 10.0 ** math.floor(math.log10(max((slider.max - slider.min) / 100, 1e-100)))
    whole = all(number == int(number) for number in (slider.value, slider.min, slider.max))
    divisible = slider.unit == "%" or formatting.currency_of(slider.unit) or slider.max - slider.min == 1
    return max(step, 1) if whole and (not divisible or slider.min == slider.max) else step
