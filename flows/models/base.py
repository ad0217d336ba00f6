"""What a turn asks of a model."""

from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from typing import Literal, Protocol, runtime_checkable

from renderers.widget import Json


@dataclass(frozen=True)
class Prompt:
    messages: Sequence[Json]
    """Chat Completions messages."""
    tools: Sequence[Json] = ()
    """Chat Completions function definitions: each has a name, a description and parameters."""
    prefix: str = ""
    """The start of the system message, which all threads share. A prompt with none is not marked for a cache."""


@dataclass(frozen=True, slots=True)
class Text:
    """A piece of the reply."""

    delta: str
    kind: Literal["answer", "reasoning", "end of thoughts"] = "answer"


END_OF_THOUGHTS = Text("", "end of thoughts")
"""Says that the reply's text so far, which came as answer, was thought."""


INTERRUPT = "interrupt_"
"""Starts the id of a call by which an agent asks the person something. The agent itself acts on the answer."""


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str

    @property
    def is_interrupt(self) -> bool:
        return self.id.startswith(INTERRUPT)


@dataclass(frozen=True)
class Aside:
    """Something that the turn's own thread must do at this point of the text."""

    act: Callable[[], None]


@dataclass(frozen=True)
class Usage:
    input: int
    output: int


Piece = Text | ToolCall | Usage | Aside


@runtime_checkable
class Model(Protocol):
    name: str

    def notice(self, language: str) -> str | None:
        """A sentence that every answer of this model must carry."""

    def status(self) -> Json:
        """`{"state": "ready" | "loading" | "failed"}`, with `progress` from 0 to 1 and a `detail` while not ready."""

    def write(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        """Streams the reply. Cancelling the reader stops the model."""
