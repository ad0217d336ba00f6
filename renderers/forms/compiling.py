"""Has a spec's form validate and build it. A dashboard does this for each of its tiles."""

import re
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from renderers import forms
from renderers.widget import Context, Json, SpecError, Widget

Model = TypeVar("Model", bound=BaseModel)
MAX_NESTING = 12
MAX_REASONS = 8


def compiled(spec: Json, context: Context) -> Widget:
    """The widget, with no sentence yet. Raises SpecError with every reason found, up to a few."""
    spec = {key: value for key, value in spec.items() if value is not None}
    form = forms.get(spec.pop("form", None))
    parsed = validated(form.model, spec)
    built = form.build(parsed, context)
    checked = {
        "form": form.name,
        **parsed.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True),
    }
    view = {"title": checked.get("title", ""), **built.view}
    scopes = [replace(scope, held=scope.held or checked.get("held", {})) for scope in built.scopes]
    return Widget(form.name, checked, built.values, "", view, built.height, context.language or "en", scopes)


def validated(model: type[Model], spec: Json) -> Model:
    try:
        return model.model_validate(spec)
    except ValidationError as error:
        reasons = {_path(problem, spec): _reason(problem) for problem in reversed(error.errors()[:100])}
        raise SpecError(*[f"{path}: {reasons[path]}" for path in reversed(reasons)][:MAX_REASONS]) from None


def without_nulls(value: Any, depth: int = MAX_NESTING) -> Any:
    if depth < 0:
        raise SpecError(f"The spec is nested more than {MAX_NESTING} levels deep.")
    if isinstance(value, dict):
        # Rows may be many, and have a check of their own.
        return {
            key: item if key in ("rows", "held") else without_nulls(item, depth - 1)
            for key, item in value.items()
            if item is not None
        }
    if isinstance(value, list | tuple):
        return [without_nulls(item, depth - 1) if isinstance(item, dict | list | tuple) else item for item in value]
    return value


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
