"""The list of forms. Each is the module of its name, loaded when first used."""

from importlib import import_module
from typing import Any

from renderers.forms.base import Form
from renderers.widget import SpecError

NAMES = (
    "table",
    "chart",
    "dashboard",
    "analysis",
    "calculator",
    "drawing",
    "diagram",
    "map",
    "scene",
    "choice",
    "custom",
    "remember",
)


def get(name: object) -> Form[Any]:
    if name not in NAMES:
        raise SpecError(f"form: {str(name)[:40]!r} is not one of {', '.join(NAMES)}.")
    form: Form[Any] = import_module(f"renderers.forms.{name}").FORM
    return form
