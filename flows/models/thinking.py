"""Tells a model's thoughts from its answer, where a server sends both as content."""

import re
from collections.abc import Iterator
from typing import Literal

from flows.models.base import END_OF_THOUGHTS, Text

OPEN, CLOSE = "<think>", "</think>"
_LONE_CLOSE = f"\n{CLOSE}"
_FENCE = re.compile(r"^ {0,3}(?:```|~~~)", re.MULTILINE)


class Thinking:
    """Reads one reply. An opening tag counts only at its very start: later, the reply is talking about tags.

    Some chat templates write the opening tag themselves, so the reply has only the closing one. That is told by a
    closing tag that starts a line outside code. By then the thoughts have gone out as answer, so `END_OF_THOUGHTS`
    follows them.
    """

    def __init__(self) -> None:
        self._state: Literal["start", "thought", "gap", "answer"] = "start"
        self._held = ""
        self._passed: list[str] = []
        self._tagged = False

    def read(self, text: str) -> Iterator[Text]:
        self._held += text
        if self._state == "start":
            start = self._held.lstrip()
            if start.startswith(OPEN):
                self._state, self._held, self._tagged = "thought", start[len(OPEN) :], True
            elif start.startswith(CLOSE):
                self._state = "thought"
            elif not (OPEN.startswith(start) or CLOSE.startswith(start)):
                self._state = "gap"
        if self._state == "thought":
            thought, closed, rest = self._held.partition(CLOSE)
            yield from self._pass(len(thought) if closed else _before_half(CLOSE, thought), "reasoning")
            if closed:
                self._state, self._held, self._tagged = "gap", rest, True
        if self._state == "gap" and self._held.strip():
            self._state, self._held = "answer", re.sub(r"\A\s*\n|\A ", "", self._held)
        if self._state == "answer":
            yield from self._answer()

    def end(self) -> Iterator[Text]:
        if self._held.strip() or self._state == "answer":
            yield from self._pass(len(self._held), "reasoning" if self._state == "thought" else "answer")

    def _answer(self) -> Iterator[Text]:
        if self._tagged:
            yield from self._pass(len(self._held), "answer")
            return
        before, closed, rest = self._held.partition(_LONE_CLOSE)
        ends_a_fence = "".join([*self._passed[-1:], before]).endswith("`\n")  # its block must not wait for more
        yield from self._pass(len(before) if closed or ends_a_fence else _before_half(_LONE_CLOSE, before), "answer")
        if closed:
            self._tagged, said = True, "".join(self._passed)
            if OPEN not in said and len(_FENCE.findall(said)) % 2 == 0:
                self._state, self._held = "gap", ""
                yield END_OF_THOUGHTS
                yield from self.read(rest)
            else:
                yield from self._answer()

    def _pass(self, size: int, kind: Literal["answer", "reasoning"]) -> Iterator[Text]:
        text, self._held = self._held[:size], self._held[size:]
        if text:
            self._passed.append(text)
            yield Text(text, kind)


def _before_half(tag: str, text: str) -> int:
    """How much of the text is surely no part of a tag that the next chunk completes."""
    at = text.rfind(tag[0], -len(tag))
    return at if at >= 0 and tag.startswith(text[at:]) else len(text)
