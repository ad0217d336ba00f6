"""Stops a reply that only repeats itself, as a small model's may until it reaches its token limit, minutes later."""

from flows.errors import Code, TurnError

STRETCH = 200
"""The length of the text that is looked for earlier in the reply."""
TIMES = 4
PATIENCE = 15
"""Seconds. A person may ask for one line many times over, and a quick model has written that by then."""


class Repetition:
    def __init__(self) -> None:
        self._text = ""
        self._since: float | None = None

    def watch(self, piece: str, now: float) -> None:
        """Raises TurnError."""
        self._text += piece
        if self._text.count(self._text[-STRETCH:]) < TIMES:
            self._since = None
        elif self._since is None:
            self._since = now
        elif now - self._since >= PATIENCE:
            raise TurnError(Code.MODEL_BAD_REPLY, "it kept repeating itself")
