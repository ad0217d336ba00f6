"""Checks a spec and compiles it into a widget."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails, PydanticSerializationError, to_json

from renderers import forms, sentence
from renderers.formulas.figures import Surroundings
from renderers.language import SCRIPTS, TAG, language_of
from renderers.markup import escape
from renderers.templates import template
from renderers.widget import Context, Json, Source, SpecError, Widget

MAX_NESTING = 12
MAX_REASONS = 8
OURS = ("prebuilt", "source", "computed", "today")
"""Fields in which a checked spec vouches for itself. A model that copies them from an earlier spec gains nothing."""


def check(spec: Json, context: Context) -> Widget:
    """Raises SpecError with every reason found, up to a few."""
    if not isinstance(spec, dict):
        raise SpecError("A spec must be a JSON object.")
    spec = _without_nulls(spec, MAX_NESTING)
    try:
        to_json(spec)
    except PydanticSerializationError:
        raise SpecError("The spec holds text that is not valid Unicode, or rows that are nested.") from None
    stated = spec.pop("language", None) or _language(context, _text(spec))
    tag = TAG.match(str(stated).replace("_", "-"))
    language = tag[0] if tag else "en"
    context = replace(context, language=language)
    if "template" in spec:
        spec = template.expand(spec, context)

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
    seen = Surroundings(built.names, range(len(built.names)), language, checked.get("today") or str(context.today))
    # The figures of a sentence cannot be worked out again from rows that were cut, or counted into bins.
    is_partial = spec.get("source", {}).get("cut") or spec.get("summed")
    say = "" if is_partial and "{" in say else sentence.complete(say, seen)
    if language != language_of(_text(checked)):
        checked["language"] = language
    view = {"title": checked.get("title", ""), **built.view}
    return Widget(form.name, checked, built.values, say, view, built.height, language, built.names)


def language_in(spec: Json) -> str:
    """The language of a checked spec."""
    return str(spec.get("language") or language_of(_text(spec)))


def unvouched(spec: Any) -> Any:
    """A spec as a model may write it."""
    return {key: value for key, value in spec.items() if key not in OURS} if isinstance(spec, dict) else spec


def draft_of(form: str, partial: Json, context: Context) -> Json:
    """The payload for a spec that is still streaming."""
    shown: Json = {}
    title, height = "", 360
    # Half a spec can have any shape, and the check will name what is wrong with the whole.
    with suppress(SpecError, AttributeError, LookupError, TypeError, ValueError):
        partial = template.preview(partial, context)
        title = partial["title"] if isinstance(partial.get("title"), str) else ""
        shown, height = forms.get(form).sketch(partial, context)
    language = _language(context, title)
    return {"form": form, "language": language, "height": height, "draft": {"title": title, **shown}}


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


def _language(context: Context, text: str) -> str:
    """A question in Latin letters may ask for an answer in another script, which then decides."""
    asked, written = context.language or "en", language_of(text)
    return asked if written == "en" or asked.partition("-")[0] in SCRIPTS else written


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
