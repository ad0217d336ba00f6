"""Where the person left the controls of earlier widgets, as a model is told it."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic_core import to_json

from flows.store.thread import Entry, Thread
from renderers.answer.moving import moved
from renderers.check import check
from renderers.widget import Context, Json, SpecError

WIDGETS, CHARACTERS = 4, 2_000
"""How many of the newest widgets that were touched are told of, and the length of each."""


def with_controls(branch: Sequence[Entry], thread: Thread) -> list[Entry]:
    states = thread.controls() if any(entry.widgets for entry in branch) else {}
    touched = [one["id"] for entry in branch for one in entry.widgets if states.get(one["id"])][-WIDGETS:]

    def told(entry: Entry) -> Entry:
        lines = [_line(one, states[one["id"]], thread) for one in entry.widgets if one["id"] in touched]
        return entry._replace(outline={**entry.outline, "controls": "".join(lines)}) if entry.outline else entry

    return list(map(told, branch))


def spec_as_left(thread: Thread, widget_id: str) -> Json:
    spec = thread.spec(widget_id)
    if state := thread.controls().get(widget_id):
        with suppress(SpecError):
            return moved(check(spec, Context()), state).spec
    return spec


def _line(widget: Json, state: Json, thread: Thread) -> str:
    """The results are worked out again, since the model does no arithmetic."""
    results = ""
    if state.get("inputs"):
        with suppress(SpecError):
            values = moved(check(thread.spec(widget["id"]), Context()), state).values
            results = f", where it shows {to_json(values).decode()[:CHARACTERS]}" if values else ""
    settings = to_json({key: value for key, value in state.items() if key != "sent"}).decode()[:CHARACTERS]
    return f" The person has since set {widget['name']} to {settings}{results}. Go on from there."
