"""Delivery to a client that cannot draw, from which the other kinds start."""

from collections.abc import Mapping
from dataclasses import dataclass

from flows.delivery.stream import Stream
from renderers.check import markdown
from renderers.widget import Context, Json, Widget

WITHDRAWN = "touchable-withdrawn"
"""AG-UI cannot delete a message, but clients draw nothing for an activity of a type that they do not know."""


@dataclass(frozen=True)
class Look:
    tokens: Mapping[str, str]
    """The team's theme."""
    scheme: str
    """The app's, "light" or "dark". A sandbox cannot see it."""


class Delivery:
    shows_drafts = False

    def __init__(self, stream: Stream, answer_id: str, look: Look) -> None:
        self.stream = stream
        self.id = answer_id
        self.look = look
        self.shown: object = None
        """The draft that the client has now."""

    def draft(self, form: str, partial: Json, context: Context) -> None:
        """Shows a spec that is still streaming, in place of the draft before it."""

    def restart(self) -> None:
        """The spec failed its check, and the drafts that follow are of its repair."""

    def withdraw(self) -> None:
        """Takes the draft away, if there is one."""
        if self.shown:
            self.shown = None
            self.stream.activity(self.id, WITHDRAWN, {})

    def show(self, widget: Widget) -> str:
        """Shows the widget in place of its draft. Returns any Markdown that must stand before the sentence."""
        return f"{markdown(widget)}\n\n"
