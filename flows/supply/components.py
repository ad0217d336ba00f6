"""Offers a turn the app's own components, as forms."""

from collections.abc import Sequence
from dataclasses import dataclass

from flows.request import User
from flows.store.thread import Entry, Thread
from flows.tools.toolbox import Toolbox
from renderers.widget import Component

PROMPT = "This app has forms of its own. Where one fits, use it in place of a table block, with the same body:"


@dataclass(frozen=True)
class Components:
    declared: Sequence[Component]

    def __call__(self, toolbox: Toolbox, user: User, thread: Thread, branch: Sequence[Entry]) -> None:
        toolbox.components = {component.name.lower(): component for component in self.declared}
        lines = (f"```{name}, with the columns {', '.join(columns)}: {about}" for name, columns, about in self.declared)
        toolbox.prompt += ["\n- ".join([PROMPT, *lines])] if self.declared else []
