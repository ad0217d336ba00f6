"""The text between a block's fences as a spec: its lines, or the JSON that it may hold in their place."""

import re
from contextlib import suppress
from typing import Any

import jiter

from renderers import forms
from renderers.check import unvouched
from renderers.forms import notation
from renderers.widget import Context, Json, SpecError

MAX_CHARACTERS = 1_000_000


def is_json(text: str) -> bool:
    return text.lstrip().startswith("{")


def is_quick(text: str) -> bool:
    """Whether its check surely runs no query."""
    return not re.search(r"(?i)\b(?:select|from|query)\b", text[:2000])


def spec_of(form: str, text: str, context: Context) -> Any:
    """Raises SpecError. JSON that names a form of its own has that form."""
    if len(text) > MAX_CHARACTERS:
        raise SpecError(f"A block may have {MAX_CHARACTERS:,} characters.")
    if not is_json(text):
        block = notation.read(text, forms.get(form).options)
        spec = {"form": form, "title": block.title or None} | forms.get(form).read(block, context)
        return {key: value for key, value in spec.items() if value is not None}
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
    block = notation.read(whole_lines, forms.get(form).options)
    if form == "custom" and block.body:  # HTML may be one long line
        block = notation.read(text, forms.get(form).options)
    with suppress(SpecError):
        if block.body or block.options.get("template"):
            return (
                {"title": block.title}
                | forms.get(form).read(block, Context())
                | ({} if form == "custom" else {"say": ""})
            )
    return {"title": block.title}
