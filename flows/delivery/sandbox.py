"""Delivery into CopilotKit's sandbox as an activity, which a client does not send back as it would a tool call."""

import math

from flows.delivery.base import Delivery
from renderers import check
from renderers.output.document import parts, script_json
from renderers.widget import Context, Json, Widget

ACTIVITY = "open-generative-ui"
NOTE_HEIGHT = 56
LINE_HEIGHT, LINE_LENGTH = 20, 85
"""Pixels and characters of a line of text in a card. The client's frame cannot grow later."""
DROP_APP_STYLES = (
    '[...document.querySelectorAll("style")].forEach((style,at,all)=>'
    'at<all.findIndex(ours=>ours.textContent.includes("--series-1"))&&style.remove());'
)
"""Open Intelligent UI puts its design system ahead of our styles. It follows the system's scheme, not the app's."""


def activity(height: int, css: str, html: str, functions: str, expressions: list[str]) -> Json:
    """It is never `generating`: after Stop we could not end that, and the client's spinner would turn for ever."""
    content = {"css": css, "html": [html], "jsFunctions": functions, "jsExpressions": expressions}
    return {"initialHeight": height, "generating": False, **content, **{f"{key}Complete": True for key in content}}


class SandboxDelivery(Delivery):
    """The runtime goes once. Each draft, and then the widget, is one more expression for the live frame."""

    shows_drafts = keeps_place = shows_sentences = True
    _count = 0
    _last: Json | None = None

    def draft(self, form: str, partial: Json, context: Context) -> None:
        self._send(check.draft_of(form, partial, context))

    def show(self, widget: Widget) -> str:
        # A dashboard gives its id when it asks the app to filter it.
        self._send(check.payload(widget) | ({"id": self.id} if widget.form == "dashboard" else {}))
        self._last, self.shown = check.payload(widget), None
        return ""

    def lose(self, note: str) -> str:
        if not isinstance(self.shown, dict):
            return super().lose(note)
        self._send(self.shown | {"height": NOTE_HEIGHT, "draft": {"title": "", "note": note}})
        self.shown = None
        return ""

    def follow(self, sentences: Json) -> None:
        if self._last:
            pieces = (piece for sentence in sentences["sentences"] for piece in sentence)
            length = sum(len(piece if isinstance(piece, str) else piece["text"]) for piece in pieces)
            room = 14 + LINE_HEIGHT * math.ceil(length / LINE_LENGTH)
            self._append(f"Touchable.follow({script_json(sentences)})", self._last["height"] + room)

    def _send(self, content: Json) -> None:
        # The client runs each batch of expressions on its own, so a draft can arrive after the widget. It is skipped.
        self._count += 1
        expression = f"window.step>{self._count}||(window.step={self._count},Touchable.show({script_json(content)}))"
        if self.shown is None:
            css, html, runtime = parts(content["form"])
            # In one script with the runtime, since a batch of expressions may overtake an earlier one.
            theme = f";Touchable.theme({script_json(self.look.scheme)},{script_json(dict(self.look.tokens))});"
            first = activity(content["height"], css, html, DROP_APP_STYLES + runtime + theme, [expression])
            self.stream.activity(self.id, ACTIVITY, first)
        elif content != self.shown:
            self._append(expression, content["height"])
        self.shown = content

    def _append(self, expression: str, height: int) -> None:
        patch = [
            {"op": "add", "path": "/jsExpressions/-", "value": expression},
            {"op": "replace", "path": "/initialHeight", "value": height},
        ]
        self.stream.event("ACTIVITY_DELTA", messageId=self.id, activityType=ACTIVITY, patch=patch)
