"""Delivery to a client that cannot draw, from which the other kinds start."""

from flows.stream import Stream
from renderers.check import markdown
from renderers.widget import Context, Json, Widget


class Delivery:
    shows_drafts = False

    def __init__(self, stream: Stream, answer_id: str) -> None:
        self.stream = stream
        self.id = answer_id

    def draft(self, form: str, partial: Json, context: Context) -> None:
        """Shows a spec that is still streaming, in place of the draft before it."""

    def restart(self) -> None:
        """The spec failed its check, and the drafts that follow are of its repair."""

    def withdraw(self) -> None:
        """Takes the draft away, if there is one."""

    def show(self, widget: Widget) -> str:
        """Shows the widget in place of its draft. Returns any Markdown that must stand before the sentence."""
        return f"{markdown(widget)}\n\n"
