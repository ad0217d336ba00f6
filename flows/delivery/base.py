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
    keeps_place = False
    """Its draft holds the widget's place on the screen, so what follows need not wait for the widget."""
    outside: Json | None = None
    """Its activity, if the app draws that itself and lets a frame change it."""

    def __init__(self, stream: Stream, widget_id: str, look: Look) -> None:
        self.stream = stream
        self.id = widget_id
        self.look = look
        self.shown: object = None
        """The draft that the client has now."""

    def draft(self, form: str, partial: Json, context: Context) -> None:
        """Shows a spec that is still streaming, in place of the draft before it."""

    def withdraw(self) -> None:
        """Takes the draft away, if there is one."""
        if self.shown:
            self.shown = None
            self.stream.activity(self.id, WITHDRAWN, {})

    def show(self, widget: Widget) -> str:
        """Shows the widget in place of its draft. Returns Markdown if that must stand for it."""
        return markdown(widget)

    def lose(self, note: str) -> str:
        """The same for the note that stands in place of a widget which failed."""
        self.withdraw()
        return f"*{note}*"

    def follow(self, following: Json) -> None:
        """Gives the widget its graph, and the sentences that depend on it."""

    def share(self, group: Json) -> None:
        """Shows linked widgets in this one's place, as the payload of a whole answer."""

    def remove(self) -> None:
        """Takes away the widget, which another frame now shows."""
        self.stream.activity(self.id, WITHDRAWN, {})
