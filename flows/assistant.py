"""All that turns share, fixed at start-up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from flows.models.base import Model, Router
from flows.request import User
from flows.store.thread import Entry, Thread
from flows.store.threads import Threads
from flows.tools.kit import Kit
from renderers.templates.template import Template, builtin

Supplier = Callable[[Kit, User, Thread, Sequence[Entry]], None]
"""Adds to a turn's kit the tools and sources that this user may use on this branch of this thread."""


@dataclass(frozen=True)
class Assistant:
    model: Model
    router: Router
    threads: Threads
    history_characters: int
    instructions: str = ""
    templates: Mapping[str, Template] = field(default_factory=builtin)
    suppliers: Sequence[Supplier] = ()
    theme: Mapping[str, str] = field(default_factory=dict)
    """Design tokens that differ from the defaults."""
    page: Mapping[str, object] = field(default_factory=dict)
    """Its name, starter cards and theme, as the built-in page takes them."""

    def __deepcopy__(self, memo: object) -> Self:
        return self  # the bridge copies the Flow for each request
