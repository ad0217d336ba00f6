"""The controls of a calculator or a scene: sliders, toggles, selects, dates and lists."""

import math
from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, StrictBool, StrictStr, Tag
from typing_extensions import TypedDict

from renderers.forms.base import UNLISTED, Label, Number, Part
from renderers.formulas.program import NAME
from renderers.quantities import dates, formatting
from renderers.widget import Json, Named, SpecError

MAX_LISTED = 500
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
    scenarios: list[Number] | None = None
    """Its value in each of the calculator's scenarios. Without it, they share `value`."""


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


def _a_day(text: str) -> str:
    if dates.serial(text) is None:
        raise ValueError(f"{text[:40]} is not a day of the calendar. Write a date as YYYY-MM-DD")
    return text


Day = Annotated[StrictStr, AfterValidator(_a_day)]


class Date(Control):
    """A day. Formulas see a count of days, as in a spreadsheet."""

    value: Day
    """Where it starts, as YYYY-MM-DD."""


class List(Control):
    """Numbers or days, which a person can edit, add to and shorten."""

    value: Annotated[list[Number] | list[Day], Field(min_length=1, max_length=MAX_LISTED)]
    """Its items."""
    unit: Unit = ""
    """The unit of each."""


def _kind(entry: Any) -> str:
    fields = entry if isinstance(entry, dict) else getattr(entry, "__dict__", {})
    value = fields.get("value")
    if "options" in fields:
        return "Select"
    if isinstance(value, str) and dates.ISO.fullmatch(value):
        return "Date"
    return "Toggle" if isinstance(value, bool) else "List" if isinstance(value, list) else "Slider"


Input = Annotated[
    Annotated[Slider, Tag("Slider")]
    | Annotated[Toggle, Tag("Toggle")]
    | Annotated[Select, Tag("Select")]
    | Annotated[Date, Tag("Date")]
    | Annotated[List, Tag("List")],
    Discriminator(_kind),
]


class OptionView(TypedDict):
    label: str
    value: float


class InputView(TypedDict):
    kind: Literal["slider", "toggle", "select", "date", "list", "scenarios"]
    name: str
    label: str
    value: float | bool | list[float]
    """A date is a count of days. A list has its items, and a slider with scenarios a value for each."""
    min: float
    max: float
    step: float
    unit: str
    options: list[OptionView]
    assumed: bool


def controls(inputs: Sequence[Input]) -> list[InputView]:
    """Checks each input's range, and returns what the view draws."""
    names = [entry.name for entry in inputs]
    reasons = [f"inputs[{index}]: {fault}" for index, entry in enumerate(inputs) if (fault := _fault(entry))]
    for index, name in enumerate(names):
        if not NAME.fullmatch(name):
            reasons.append(f"inputs[{index}].name: {name!r} cannot be a name. Use letters, digits and _.")
        elif name in names[:index]:
            reasons.append(f"inputs[{index}].name: {name} is used twice.")
    if reasons:
        raise SpecError(*reasons[:8])
    return [_view(entry) for entry in inputs]


def sketch(partial: Json) -> list[Json]:
    """The labels of the inputs written so far."""
    return [{"label": str(entry["label"])} for entry in partial.get("inputs") or [] if "label" in entry]


def trials(inputs: Sequence[InputView]) -> list[Json]:
    """Every control at its low end, and then at its high end, where formulas are likely to take longest."""
    return [{entry["name"]: _stops(entry)[end] for entry in inputs} for end in (0, -1)]


def shown(entry: InputView, language: str) -> str:
    """An input's value as text."""
    if isinstance(entry["value"], list):
        joint = " / " if entry["kind"] == "scenarios" else ", "
        return joint.join(shown(entry | {"value": one}, language) for one in entry["value"])
    if not entry["unit"] and entry["min"] >= 1800 and entry["value"] in range(2201):  # a year, as the control has it
        return str(int(entry["value"]))
    picked = [option["label"] for option in entry["options"] if option["value"] == entry["value"]]
    return (
        picked[0]
        if picked
        else formatting.show(
            entry["value"], entry["unit"], language, formatting.as_given(entry["value"], entry["unit"])
        )
    )


def named(entry: InputView) -> Named:
    return Named(entry["unit"], is_given=True, labels=[(one["value"], one["label"]) for one in entry["options"]])


def _stops(entry: InputView) -> Sequence[float | bool | list[float]]:
    if entry["kind"] == "toggle":
        return [not entry["value"]]
    if entry["kind"] == "select":
        return [option["value"] for option in entry["options"]]
    if entry["kind"] != "slider":
        return [entry["value"]]
    return [entry["min"], entry["max"]]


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
        kind="toggle", name=entry.name, label=entry.label, value=False, assumed=entry.assumed,
        min=0, max=1, step=1, unit="", options=[],
    )  # fmt: skip
    if isinstance(entry, Slider):
        view.update({"min": entry.min, "max": entry.max, "unit": entry.unit, "step": _step(entry)})
        view.update({"kind": "scenarios" if entry.scenarios else "slider", "value": entry.scenarios or entry.value})
    elif isinstance(entry, Select):
        options = [OptionView(label=option.label, value=option.value) for option in entry.options]
        view.update({"kind": "select", "value": entry.value, "unit": entry.unit, "options": options})
    elif isinstance(entry, Date):
        view.update({"kind": "date", "value": dates.serial(entry.value) or 0, "unit": dates.DAY})
    elif isinstance(entry, List):
        items: list[float] = [dates.serial(one) or 0 if isinstance(one, str) else one for one in entry.value]
        view.update(
            {"kind": "list", "value": items, "unit": dates.DAY if isinstance(entry.value[0], str) else entry.unit}
        )
    else:
        view["value"] = entry.value
    return view


def _step(slider: Slider) -> float:
    """A power of ten that gives 100 to 1,000 stops. Whole numbers stay whole, since they may count people."""
    if slider.step:
        return slider.step
    step = 10.0 ** math.floor(math.log10(max((slider.max - slider.min) / 100, 1e-100)))
    whole = all(number == int(number) for number in (slider.value, slider.min, slider.max, *(slider.scenarios or ())))
    divisible = slider.unit == "%" or formatting.currency_of(slider.unit) or slider.max - slider.min == 1
    return max(step, 1) if whole and (not divisible or slider.min == slider.max) else step
