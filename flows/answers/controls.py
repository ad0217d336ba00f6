"""Where the person left the controls of earlier widgets, as a model is told it."""

from collections.abc import Sequence
from contextlib import suppress

from pydantic_core import to_json

from flows.answers.stored import StoredAnswers, read
from flows.prompting import history
from flows.store.thread import Entry
from renderers.answer import moving
from renderers.widget import SpecError

ANSWERS, CHARACTERS = 4, 2_000
"""How many of the newest answers that were touched are told of, and the length of each widget's settings."""
ROWS_CHARACTERS = 12_000
UNTOLD = ("sent", "rows", "inputs", "storage", "playhead")
"""Rows and inputs are told apart. Free-form code fills its `storage` with no click, so it is not the person's word.
A drawing's `playhead` counts the seconds of its playing, which are not its own time."""


def with_controls(branch: Sequence[Entry], answers: StoredAnswers) -> list[Entry]:
    touched = [entry.node for entry in branch if any(answers.states.get(widget["id"]) for widget in entry.widgets)]
    return [
        entry._replace(outline={**entry.outline, "controls": _told(entry, answers)})
        if entry.outline and entry.node in touched[-ANSWERS:]
        else entry
        for entry in branch
    ]


def _told(entry: Entry, answers: StoredAnswers) -> str:
    """The results are worked out again, since the model does no arithmetic."""
    first, lines = read(answers.thread, entry), []
    inputs = moving.inputs_in(first, answers.states)
    for block in (block for block in first.blocks if answers.states.get(block.id)):
        state = {key: value for key, value in answers.states[block.id].items() if key not in UNTOLD and value != []}
        given = dict(inputs.get(block.name, {}))
        if isinstance(given.get("rows"), list) and "columns" in (block.widget.spec if block.widget else {}):
            del given["rows"]  # they are told below, under their headings
            lines.append(f" The person has since edited the rows of {block.name}.")
        if settings := state | ({"inputs": given} if given else {}):
            lines.append(f" The person has since set {block.name} to {to_json(settings).decode()[:CHARACTERS]}.")
    with suppress(SpecError):
        if inputs:
            left = answers.as_left(entry)
            shown = history.shown_by(left, rows_of=[name for name, given in inputs.items() if "rows" in given])
            lines.append(f" That answer now shows {to_json(shown).decode()[:ROWS_CHARACTERS]}.")
    return "".join(lines)
