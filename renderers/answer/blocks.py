"""The text between a block's fences as a checked widget: its lines, or the JSON that it may hold in their place."""

import re
from contextlib import suppress
from typing import Any

import jiter

from renderers import forms
from renderers.answer import edits
from renderers.answer.parts import Block
from renderers.check import check, unvouched
from renderers.forms import editing, notation
from renderers.graph import checks
from renderers.widget import Context, Json, SpecError, Widget

MAX_CHARACTERS = 1_000_000


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def is_quick(text: str) -> bool:
    """Whether its check surely runs no query."""
    return not re.search(r"(?i)\b(?:select|from|query|edit)\b", text[:2000])


def checked(block: Block, context: Context) -> tuple[Json, Widget]:
    """Its spec as it was written, and its widget. Raises SpecError or NotYet."""
    form = forms.get(block.form)
    if len(block.text) > MAX_CHARACTERS:
        raise SpecError(f"A block may have {MAX_CHARACTERS:,} characters.")
    lines = _lines(block.form, block.text)
    edit = "" if is_json(block.text) else lines.option("edit") or block.copy_of
    if edit:
        written = edits.spec_of(block.form, lines, edit, context, is_whole="edit" not in lines.options)
    elif is_json(block.text):
        written = _of_json(block.form, block.text)
    elif "drop" in lines.options:
        raise SpecError("drop: it goes with `edit:`, which names the widget to change.")
    else:
        written = {"form": block.form, "title": lines.title or None} | form.read(lines, context)
    if written["form"] == "table":
        written["component"] = _component(block, edit or block.copy_of, context)
    written = {key: value for key, value in written.items() if value is not None}
    try:
        widget = check(written, context)
    except SpecError as error:
        if gone := [
            name
            for name in re.findall(r"\w+", " ".join(lines.options.get("drop", ())))
            if re.search(rf"unknown name {name}\b", str(error))
        ]:
            raise SpecError(f"drop: {gone[0]} is still read. Drop or change the lines that read it too.") from None
        raise
    if edit or block.copy_of:
        if block.copy_of and forms.get(widget.form).is_code:
            raise SpecError("Free-form widgets cannot be edited by hand.")
        widget = edits.marked(widget, edit or block.copy_of, context, by_hand=bool(block.copy_of))
    checks.require_sound(widget)
    return written, widget


def _component(block: Block, edit: str, context: Context) -> Json | None:
    """The one that its fence names, or else that of the widget which it edits."""
    if declared := context.components.get(block.component.lower()):
        return {"name": declared.name, "columns": list(declared.columns)}
    return edits.home_of(edit, context)[edit].spec.get("component") if edit else None


def _lines(form: str, text: str) -> notation.Block:
    keys = {*forms.get(form).options, *editing.OPTIONS}
    block = notation.read(text, keys)
    return block if forms.get(form).is_code else notation.with_last_options(block, keys)


def _of_json(form: str, text: str) -> Any:
    """JSON that names a form of its own has that form."""
    try:
        written = jiter.from_json(text.encode(errors="replace"), allow_inf_nan=False)
    except ValueError as error:
        raise SpecError(f"This is not one JSON object: {error}.") from None
    return unvouched(written) | {"form": written["form"] if written.get("form") in forms.NAMES else form}


def partial_spec(form: str, text: str) -> Json:
    """As much as can be read of a block that is still streaming. Nothing runs, so a query gives only the title."""
    if is_json(text):
        with suppress(ValueError):
            partial: Json = jiter.from_json(
                text.encode(errors="replace"), partial_mode="trailing-strings", allow_inf_nan=False
            )
            return partial
        return {}
    whole_lines = text[: text.rfind("\n") + 1]
    block = _lines(form, whole_lines)
    if forms.get(form).is_code and block.body:  # HTML may be one long line
        block = _lines(form, text)
    with suppress(SpecError):
        if (block.body or block.options.get("template")) and "edit" not in block.options:
            return {"title": block.title} | forms.get(form).read(block, Context())
    return {"title": block.title}
