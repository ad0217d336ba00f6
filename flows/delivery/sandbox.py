"""Delivery into CopilotKit's sandbox as an activity, which a client does not send back as it would a tool call."""

from flows.delivery.base import Delivery
from renderers import forms
from renderers.check import payload
from renderers.output.document import parts, script_json
from renderers.widget import Context, Json, Widget

ACTIVITY = "open-generative-ui"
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

    shows_drafts = True
    _count = 0

    def draft(self, form: str, partial: Json, context: Context) -> None:
        self._send(forms.get(form).draft(partial, context))

    def show(self, widget: Widget) -> str:
        self._send(payload(widget))
        self.shown = None
        return ""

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
            patch = [
                {"op": "add", "path": "/jsExpressions/-", "value": expression},
                {"op": "replace", "path": "/initialHeight", "value": content["height"]},
            ]
            self.stream.event("ACTIVITY_DELTA", messageId=self.id, activityType=ACTIVITY, patch=patch)
        self.shown = content
