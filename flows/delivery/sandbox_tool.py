"""Delivery of a free-form widget as a call of CopilotKit's `generateSandboxedUi`, which draws it as it streams."""

from pydantic_core import to_json

from flows.delivery.base import WITHDRAWN, Delivery
from flows.delivery.sandbox import ACTIVITY, DROP_APP_STYLES, activity
from flows.store.transcript import SANDBOX_TOOL
from renderers.forms.custom import sandbox_arguments, with_policy
from renderers.output import theme
from renderers.widget import Context, Json, Widget

LONGEST_OPEN_STRING = 60_000
"""The client cuts a string that is still open past 65,536 characters when a delta ends."""
LONGEST_SCRIPT = 50_000
"""A client sends a tool call back on every later turn, so a script that holds a library goes in the activity alone."""

SCROLLING = "html{height:100%}html body{max-height:100%;overflow:auto!important}"
"""CopilotKit keeps the frame at the model's `initialHeight`, and would cut off what a phone makes taller."""


class SandboxToolDelivery(Delivery):
    shows_drafts = True
    _sent = ""
    """The arguments so far, less the signs that would close them."""
    _closing = ""
    _calls = 0

    @property
    def _call(self) -> str:
        return f"{self.id}-{self._calls}"

    def draft(self, form: str, partial: Json, context: Context) -> None:
        arguments = self._themed(sandbox_arguments(partial, draft=True))
        if "placeholderMessages" not in arguments or len(arguments.get("html", "")) > LONGEST_OPEN_STRING:
            return
        if not self._sent:  # CopilotKit starts a spinner at the first field, which Stop would leave turning
            first = {key: arguments[key] for key in ("initialHeight", "placeholderMessages")}
            self._send(first, "}")
            self._replace(ACTIVITY, first | {"generating": False})
        self._send(arguments, '"}' if "html" in arguments else "}")

    def withdraw(self) -> None:
        if self._sent:
            self._end("The widget failed its check, and was taken away.")
            self._replace(WITHDRAWN, {})
            self._calls += 1

    def show(self, widget: Widget) -> str:
        whole = self._themed(sandbox_arguments(widget.spec))
        whole["jsFunctions"] = DROP_APP_STYLES + whole["jsFunctions"]
        is_large = len(whole["jsFunctions"]) > LONGEST_SCRIPT
        self._send({key: value for key, value in whole.items() if not (is_large and key.startswith("js"))}, "}")
        if is_large:
            keys = ("initialHeight", "css", "html", "jsFunctions", "jsExpressions")
            self._replace(ACTIVITY, activity(*(whole[key] for key in keys)))
        self._end("The widget is shown.")
        return ""

    def _themed(self, arguments: Json) -> Json:
        look = f":root{{color-scheme:{self.look.scheme}}}{theme.rule(self.look.tokens)}"
        return (
            with_policy(arguments | {"css": SCROLLING + arguments["css"] + look}) if "css" in arguments else arguments
        )

    def _send(self, arguments: Json, closing: str) -> None:
        text = to_json(arguments).decode().removesuffix(closing)
        if not text.startswith(self._sent):  # the model has written a field twice
            self.withdraw()
        if not self._sent:
            self.stream.event(
                "TOOL_CALL_START",
                toolCallId=self._call,
                toolCallName=SANDBOX_TOOL,
                parentMessageId=f"{self._call}-call",
            )
        if text != self._sent:
            self.stream.event("TOOL_CALL_ARGS", toolCallId=self._call, delta=text[len(self._sent) :])
        self._sent, self._closing = text, closing

    def _end(self, result: str) -> None:
        """Without a result from us, the client would give one itself, and start a second run."""
        self.stream.event("TOOL_CALL_ARGS", toolCallId=self._call, delta=self._closing)
        self.stream.event("TOOL_CALL_END", toolCallId=self._call)
        self.stream.event(
            "TOOL_CALL_RESULT", messageId=f"{self._call}-result", toolCallId=self._call, role="tool", content=result
        )
        self._sent = ""

    def _replace(self, kind: str, content: Json) -> None:
        """Replaces the activity that CopilotKit makes of the call."""
        self.stream.activity(f"{self._call}-activity", kind, content)
