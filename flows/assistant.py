"""All that turns share, fixed at start-up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from flows.keyless import rules
from flows.models.base import Model
from flows.request import User
from flows.routing.base import Router
from flows.store.thread import Entry, Thread
from flows.store.threads import Threads
from flows.tools.toolbox import Toolbox
from renderers.templates.template import Template, builtin
from renderers.widget import Json

Supplier = Callable[[Toolbox, User, Thread, Sequence[Entry]], None]
"""Adds to a turn's toolbox the tools and sources that this user may use on this branch of this thread."""


@dataclass(frozen=True)
class Assistant:
    model: Model | None
    """With none, the rules in `keyless/` answer."""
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

    @property
    def model_name(self) -> str:
        return self.model.name if self.model else rules.NAME

    def model_status(self) -> Json:
        return self.model.status() if self.model else {"state": "ready"}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # the bridge copies the Flow for each request
