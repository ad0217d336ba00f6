"""Checks a spec and compiles it into a widget."""

import re
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails, PydanticSerializationError, to_json

from renderers import forms, schema
from renderers.language import TAG, language_of
from renderers.markup import escape
from renderers.widget import Context, Json, Source, SpecError, Widget

MAX_NESTING = 12
MAX_REASONS = 8
OURS = ("prebuilt", "source")
"""Fields in which a checked spec vouches for itself. A model that copies them from an earlier spec gains nothing."""


def check(spec: Json, context: Context) -> Widget:
    """Raises SpecError with every reason found, up to a few."""
    if not isinstance(spec, dict):
        raise SpecError("A spec must be a JSON object.")
    spec = schema.unwrap(_without_nulls(spec, MAX_NESTING))
    try:
        to_json(spec)
    except PydanticSerializationError:
        raise SpecError("The spec holds text that is not valid Unicode, or rows that are nested.") from None
    stated = spec.pop("language", None) or context.language or language_of(_text(spec))
    tag = TAG.match(str(stated).replace("_", "-"))
    language = tag[0] if tag else "en"
    context = replace(context, language=language)
    if context.question is not None:
        spec = {key: value for key, value in spec.items() if key not in OURS}
    if "template" in spec:
        from renderers.templates.template import expand

        spec = expand(spec, context)

    form = forms.get(spec.pop("form", None))
    try:
        parsed = form.model.model_validate(spec)
    except ValidationError as error:
        reasons = {_path(problem, spec): _reason(problem) for problem in reversed(error.errors()[:100])}
        raise SpecError(*[f"{path}: {reasons[path]}" for path in reversed(reasons)][:MAX_REASONS]) from None
    built = form.build(parsed, context)

    checked = {
        "form": form.name,
        **parsed.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True),
    }
    say = checked.get("say", "")
    if "say" in checked:
        checked["say"] = checked.pop("say")
    if built.program:
        from renderers.answer.sentence import complete

        say = complete(checked, built, context)
    if language != language_of(_text(checked)):
        checked["language"] = language
    view = {"title": checked.get("title", ""), **built.view}
    return Widget(form.name, checked, built.values, say, view, built.height, language)


def source_of(spec: Json) -> Source | None:
    """The rows that a later `from` gets from an earlier widget's checked spec."""
    return forms.get(spec.get("form")).source(spec)


def payload(widget: Widget) -> Json:
    return {"form": widget.form, "language": widget.language, "height": widget.height, "widget": widget.compiled}


def markdown(widget: Widget) -> str:
    """The whole answer, less the sentence."""
    title = escape(widget.spec.get("title", "")).strip()
    return (f"**{title}**\n\n" if title else "") + forms.get(widget.form).markdown(widget)


def _without_nulls(value: Any, depth: int) -> Any:
    if depth < 0:
        raise SpecError(f"The spec is nested more than {MAX_NESTING} levels deep.")
    if isinstance(value, dict):
        # Rows may be many, and have a check of their own.
        return {
            key: item if key == "rows" else _without_nulls(item, depth - 1)
            for key, item in value.items()
            if item is not None
        }
    if isinstance(value, list | tuple):
        return [_without_nulls(item, depth - 1) if isinstance(item, dict | list | tuple) else item for item in value]
    return value


def _text(spec: Json) -> str:
    """The words of a spec that show its language. Cells may be in any."""
    return to_json({key: value for key, value in spec.items() if key not in ("rows", "source")}).decode()


def _path(problem: ErrorDetails, spec: Any) -> str:
    """Where the problem is, without the names that pydantic gives to a union's members."""
    path = ""
    for index, step in enumerate(problem["loc"], 1):
        if isinstance(step, int) and isinstance(spec, list):
            path, spec = f"{path}[{step}]", spec[step] if step < len(spec) else None
        elif isinstance(spec, dict) and (
            step in spec or (problem["type"] == "missing" and index == len(problem["loc"]))
        ):
            path, spec = f"{path}.{str(step)[:40]}", spec.get(step)
    return path.lstrip(".") or "spec"


def _reason(problem: ErrorDetails) -> str:
    known = {
        "missing": "this field is required",
        "extra_forbidden": "there is no such field",
        "int_type": "should be a number",
        "model_type": "should be an object",
    }
    message = known.get(problem["type"]) or re.sub(r"^(Input |Value error, )| after validation", "", problem["msg"])
    return message.rstrip(".") + "."
