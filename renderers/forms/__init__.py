"""The list of forms. Each is the module of its name, loaded when first used."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from renderers.widget import SpecError

if TYPE_CHECKING:
    from renderers.forms.base import Form

NAMES = tuple(
    name
    for name in ("table", "chart", "calculator", "diagram", "map", "scene", "choice", "custom")
    if find_spec(f"renderers.forms.{name}")
)


def get(name: object) -> "Form[Any]":
    if name not in NAMES:
        raise SpecError(f"form: {str(name)[:40]!r} is not one of {', '.join(NAMES)}.")
    form: Form[Any] = import_module(f"renderers.forms.{name}").FORM
    return form
