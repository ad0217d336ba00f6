"""A widget or an answer with its controls where a person left them."""

from dataclasses import replace
from typing import Any

from renderers.answer import live
from renderers.answer.parts import DASH, Answer, Figure, Prose, Segment
from renderers.check import check
from renderers.formulas import engine
from renderers.formulas.figures import written
from renderers.quantities import dates
from renderers.widget import Context, Json, Widget

GRIDS = ("table", "chart")


def moved(widget: Widget, state: Json | None) -> Widget:
    """The widget checked again. Raises SpecError if its formulas fail at those values."""
    changed = (state or {}).get("inputs")
    if not isinstance(changed, dict) or not changed or "inputs" not in widget.spec:
        return widget
    inputs = [
        _set(entry, changed[entry["name"]]) if entry["name"] in changed else entry for entry in widget.spec["inputs"]
    ]
    if inputs == widget.spec["inputs"]:
        return widget
    # The sentence's own words may hold the first values.
    return check(widget.spec | {"inputs": inputs, "say": None}, Context())


def on_screen(widget: Widget, state: Json) -> Widget:
    """Moved, and with a view of the rows that the search and the filters leave, as sorted. Its spec keeps all rows."""
    widget = moved(widget, state)
    if widget.form not in GRIDS:
        return widget
    view = widget.compiled | ({"totals": state["totals"]} if isinstance(state.get("totals"), bool) else {})
    if asked := {key: state[key] for key in ("sort", "search", "filters") if state.get(key)}:
        order = engine.rows_in_view(view["columns"], view["rows"], asked)
        view |= {"rows": [view["rows"][at] for at in order], "rearranged": order != list(range(len(view["rows"])))}
    return replace(widget, compiled=view)


def as_left(answer: Answer, states: Json) -> Answer:
    """`states` are by widget id. The figures follow."""
    blocks = {
        id(block): replace(block, widget=on_screen(widget, states.get(block.id, {})))
        for block, widget in answer.widgets
    }
    answer = replace(answer, parts=[blocks.get(id(part), part) for part in answer.parts])
    models = live.models(answer)

    def again(segment: Segment) -> Segment:
        if not (isinstance(segment, Figure) and segment.live):
            return segment
        [value] = engine.figures(models | segment.live["columns"], [segment.live["tree"]])
        return replace(segment, text=DASH if isinstance(value, dict) else written(value, segment.live, answer.language))

    parts = [
        replace(part, segments=list(map(again, part.segments))) if isinstance(part, Prose) else part
        for part in answer.parts
    ]
    return replace(answer, parts=parts) if states else answer


def _set(entry: Json, value: Any) -> Json:
    """A value of another kind than the control's is passed over. A slider's range grows to hold its value."""
    before = entry.get("scenarios") or entry["value"]
    is_dated = isinstance(before[0] if isinstance(before, list) else before, str)
    value = dates.iso(value) if is_dated else value
    items = value if isinstance(value, list) else [value]
    fits = all(isinstance(item, str if is_dated else int | float) for item in items)
    if not (fits and items) or isinstance(value, list) != isinstance(before, list):
        return entry
    if value == before:
        return entry | {"assumed": False} if entry.get("assumed") else entry
    reach = {"min": min(entry["min"], *items), "max": max(entry["max"], *items)} if "min" in entry else {}
    return (
        entry
        | reach
        | ({"scenarios": value, "value": value[0]} if "scenarios" in entry else {"value": value})
        | {"assumed": False}
    )
