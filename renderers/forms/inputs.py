"""The controls of a calculator or a scene: sliders, toggles, selects, dates and lists."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Discriminator, Field, StrictBool, StrictStr, Tag
from typing_extensions import TypedDict

from renderers.forms.base import UNLISTED, Label, Number, Part
from renderers.formulas.program import NAME
from renderers.graph.links import without_stale
from renderers.quantities import dates, formatting, literals, times
from renderers.widget import Json, Node, SpecError

MAX_LISTED = 500
MOST_STOPS = 30
Name = Annotated[str, Field(min_length=1, max_length=60)]
Words = Annotated[StrictStr, Field(min_length=1, max_length=200)]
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
    value: Number | Words
    """What formulas and queries see."""


class Select(Control):
    """One of a few named numbers, or of a few words."""

    value: Number | Words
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
    value: float | str


class InputView(TypedDict):
    kind: Literal["slider", "toggle", "select", "date", "list", "scenarios"]
    name: str
    label: str
    value: float | bool | str | list[float]
    """A date is a count of days. A list has its items, and a slider with scenarios a value for each."""
    min: float
    max: float
    step: float
    counts: bool
    """Its step or its unit says that only whole values mean anything."""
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
    return [{entry["name"]: _ends(entry)[end] for entry in inputs} for end in (0, -1)]


def shown(entry: InputView, language: str) -> str:
    """An input's value as text."""
    if isinstance(entry["value"], list):
        joint = " / " if entry["kind"] == "scenarios" else ", "
        return joint.join(shown(entry | {"value": one}, language) for one in entry["value"])
    if not entry["unit"] and entry["min"] >= 1800 and entry["value"] in range(2201):  # a year, as the control has it
        return str(int(entry["value"]))
    picked = [option["label"] for option in entry["options"] if option["value"] == entry["value"]]
    if picked or isinstance(value := entry["value"], str):
        return picked[0]
    return formatting.show(value, entry["unit"], language, formatting.as_given(value, entry["unit"]))


def described(nodes: dict[str, Node], inputs: Sequence[InputView]) -> dict[str, Node]:
    """The nodes, with the words of each menu."""
    menus = {entry["name"]: [(option["value"], option["label"]) for option in entry["options"]] for entry in inputs}
    return {name: replace(node, labels=menus[name]) if menus.get(name) else node for name, node in nodes.items()}


def moved(spec: Json, inputs: Json, stale: Collection[str]) -> Json:
    """A slider's range grows to hold its value. Raises SpecError for a value of another kind than its control's."""
    entries = [_set(entry, inputs[entry["name"]]) if entry["name"] in inputs else entry for entry in spec["inputs"]]
    return spec | {"inputs": entries, "held": without_stale(spec.get("held", {}), stale)}


def _set(entry: Json, value: Any) -> Json:
    before = entry.get("scenarios") or entry["value"]
    first = before[0] if isinstance(before, list) else before
    is_dated = isinstance(first, str) and "options" not in entry
    value = dates.iso(value) if is_dated else value
    if entry.get("unit") in times.UNITS and (time := times.read(value)) is not None:
        value = time
    items = value if isinstance(value, list) else [value]
    if is_dated:
        kind, fits = "a date, as YYYY-MM-DD", all(dates.serial(item) is not None for item in items)
    elif isinstance(first, bool):
        kind, fits = "true or false", isinstance(value, bool)
    elif "options" in entry:
        offered = [option["value"] for option in entry["options"]]
        kind, fits = f"one of {', '.join(map(str, offered))}", value in offered and not isinstance(value, bool)
    else:
        kind, fits = "a number", all(type(item) in (int, float) and abs(item) <= 1e100 for item in items)
    least, most = (len(before), len(before)) if "scenarios" in entry else (1, MAX_LISTED)
    if isinstance(before, list):
        kind = f"a list of {least if least == most else f'{least} to {most}'} values, each {kind}"
    if not (fits and least <= len(items) <= most) or isinstance(value, list) != isinstance(before, list):
        raise SpecError(f"{entry['name']}: should be {kind}.")
    reach = {"min": min(entry["min"], *items), "max": max(entry["max"], *items)} if "min" in entry else {}
    given = {"scenarios": value, "value": value[0]} if "scenarios" in entry else {"value": value}
    return entry | reach | given | ({"assumed": False} if "assumed" in entry else {})


def stops(inputs: Sequence[InputView], name: str) -> list[Any]:
    """A slider's are round values across its range, coarse ones first, so that any first few of them span it."""
    entry = next(entry for entry in inputs if entry["name"] == name)
    if entry["kind"] != "slider":
        return [False, True] if entry["kind"] == "toggle" else [option["value"] for option in entry["options"]]
    low, high = entry["min"], entry["max"]
    rough = max((high - low) / MOST_STOPS, entry["step"])
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
    if entry["unit"] in times.UNITS:
        step = math.ceil(rough * 96) / 96  # quarters of an hour
    places = range(math.ceil(low / step), math.floor(high / step) + 1)
    coarse_first = sorted(places, key=lambda place: -math.gcd(place, 16))
    return list(dict.fromkeys([low, high, *(float(f"{place * step:.12g}") for place in coarse_first)]))


def _ends(entry: InputView) -> Sequence[float | bool | str | list[float]]:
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
        min=0, max=1, step=1, counts=False, unit="", options=[],
    )  # fmt: skip
    if isinstance(entry, Slider):
        view.update({"min": entry.min, "max": entry.max, "unit": entry.unit, "step": _step(entry)})
        view["counts"] = entry.step == 1 or literals.kind_of(entry.unit) == "people"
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
    if slider.unit in times.UNITS:
        return (5 if slider.max - slider.min > 1 / 6 else 1) / 1440
    step = 10.0 ** math.floor(math.log10(max((slider.max - slider.min) / 100, 1e-100)))
    whole = all(number == int(number) for number in (slider.value, slider.min, slider.max, *(slider.scenarios or ())))
    divisible = slider.unit == "%" or formatting.currency_of(slider.unit) or slider.max - slider.min == 1
    return max(step, 1) if whole and (not divisible or slider.min == slider.max) else step


def inheriting(old: Json, new: Json, changed: Collection[str]) -> Json | None:
    """Where only inputs have changed, the formulas are the very same. So a template's stay prebuilt."""
    before, after = ({entry["name"]: entry for entry in spec.get("inputs", ())} for spec in (old, new))
    if before.keys() != after.keys() or not before.keys() >= {*changed}:
        return None
    entries = [after[name] if name in changed else entry for name, entry in before.items()]
    own = {key: new.get(key) for key in ("title", "held", "today")}
    return old | own | {"inputs": entries, "say": old.get("say") if old.get("prebuilt") else None}
