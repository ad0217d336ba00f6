"""Delivery into CopilotKit's sandbox as an activity, which a client does not send back as it would a tool call."""

import math

from flows.delivery.base import Delivery
from renderers import check
from renderers.output.document import ANSWER, follow_script, parts, script_json
from renderers.widget import Context, Json, Widget

ACTIVITY = "open-generative-ui"
NOTE_HEIGHT = 56
GAP, STATUS_HEIGHT = 12, 44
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

    shows_drafts = keeps_place = True
    _count = 0
    _last: Json | None = None

    def draft(self, form: str, partial: Json, context: Context) -> None:
        self._send(check.draft_of(form, partial, context))

    def show(self, widget: Widget) -> str:
        self._last = check.payload(widget) | {"id": self.id}
        self._send(self._last)
        self.shown = None
        return ""

    def lose(self, note: str) -> str:
        if not isinstance(self.shown, dict):
            return super().lose(note)
        self._send(self.shown | {"height": NOTE_HEIGHT, "draft": {"title": "", "note": note}})
        self.shown = None
        return ""

    def follow(self, following: Json) -> None:
        if self._last:
            self._append(follow_script(self._last["form"], following), self._last["height"] + _room(following))

    def share(self, group: Json) -> None:
        """The frame that is on screen takes the runtime of a whole answer in place of its own."""
        [turn] = group["widget"]["turns"]
        heights = (part["payload"]["height"] + GAP for part in turn["parts"] if not part.get("outside"))
        group = group | {"height": sum(heights) + _room(turn) + STATUS_HEIGHT}
        if not self._last:
            self._send(group)
            return
        css, _, runtime = parts(group["form"])
        style = (
            f'document.head.append(Object.assign(document.createElement("style"),{script_json({"textContent": css})}))'
        )
        start = f'window.step=Infinity;document.getElementById("touchable")?.remove();{style};{runtime}{self._theme}'
        self._append(start + self._showing(group), group["height"])

    @property
    def _theme(self) -> str:
        return f";Touchable.theme({script_json(self.look.scheme)},{script_json(dict(self.look.tokens))});"

    def _showing(self, content: Json) -> str:
        """What is finished starts where the person left it."""
        if "draft" in content:
            return f"Touchable.show({script_json(content)})"
        is_group = content["form"] == ANSWER
        widgets = [part["id"] for part in content["widget"]["turns"][0]["parts"]] if is_group else [self.id]
        return f"Touchable.resume({script_json(content)},{script_json(widgets)})"

    def _send(self, content: Json) -> None:
        # The client runs each batch of expressions on its own, so a draft can arrive after the widget. It is skipped.
        self._count += 1
        expression = f"window.step>{self._count}||(window.step={self._count},{self._showing(content)})"
        if self.shown is None:
            css, html, runtime = parts(content["form"])
            # In one script with the runtime, since a batch of expressions may overtake an earlier one.
            first = activity(content["height"], css, html, DROP_APP_STYLES + runtime + self._theme, [expression])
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


def _room(following: Json) -> int:
    """The pixels that its sentences take, and its note on queries."""
    pieces = (piece for sentence in following["sentences"] for piece in sentence)
    length = sum(len(piece if isinstance(piece, str) else piece["text"]) for piece in pieces)
    asks = any(model["asks"] for model in following["models"].values())
    return (14 + LINE_HEIGHT * math.ceil(length / LINE_LENGTH)) * bool(length) + STATUS_HEIGHT * asks
