"""Keeps thoughts out of an answer when only their closing tag marks them.

Some chat templates write `<think>` themselves, so a reply looks like an answer until `</think>` comes. The first time,
the turn takes back what it has shown. After that, the thread's replies are held until the tag or their end. A reply can
be made to say anything, so what it shows about the model is believed only in its own thread.
"""

from collections.abc import AsyncGenerator
from contextlib import aclosing

from flows.errors import TurnError
from flows.models.base import END_OF_THOUGHTS, Model, Piece, Prompt, Text
from flows.store.thread import Notes
from renderers.widget import Json


class ThoughtAloud(Exception):
    """All that the turn has shown was thought. The next `write` gives the same reply, rightly divided."""


class ThoughtsApart:
    """The model, as one turn calls it."""

    def __init__(self, model: Model, notes: Notes) -> None:
        self.name = model.name
        self._model, self._notes = model, notes
        self._replies = 0
        self._again: list[Piece | TurnError] = []

    def notice(self, language: str) -> str | None:
        return self._model.notice(language)

    def status(self) -> Json:
        return self._model.status()

    async def write(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        async with aclosing(self._repeated() if self._again else self._divided(prompt)) as pieces:
            async for piece in pieces:
                yield piece

    async def _repeated(self) -> AsyncGenerator[Piece, None]:
        again, self._again = self._again, []
        for piece in again:
            if isinstance(piece, TurnError):
                raise piece
            yield piece

    async def _divided(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        self._replies += 1
        is_held, written = self._notes.get("thinks_aloud") == self.name, list[str]()
        async with aclosing(self._model.write(prompt)) as pieces:
            async for piece in pieces:
                if piece == END_OF_THOUGHTS:
                    self._notes["thinks_aloud"] = self.name
                    thoughts = Text("".join(written), "reasoning")
                    if is_held:
                        is_held = False
                        yield thoughts
                    elif self._replies == 1:  # after an earlier reply, some of what is on show is answer
                        await self._keep(thoughts, pieces)
                        raise ThoughtAloud
                elif isinstance(piece, Text) and piece.kind == "answer":
                    written.append(piece.delta)
                    if not is_held:
                        yield piece
                else:
                    yield piece
        if is_held:  # it did not think aloud this time
            del self._notes["thinks_aloud"]
            yield Text("".join(written))

    async def _keep(self, thoughts: Text, rest: AsyncGenerator[Piece, None]) -> None:
        self._again = [thoughts]
        try:
            async for piece in rest:
                self._again.append(piece)
        except TurnError as error:
            self._again.append(error)
