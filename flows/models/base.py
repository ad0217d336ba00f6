"""What a turn asks of a model and of a router."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol, runtime_checkable

from renderers.templates.template import Template
from renderers.widget import Json, Source


@dataclass(frozen=True)
class Brief:
    """All that a model is told about one turn."""

    question: str
    language: str
    messages: Sequence[Json]
    """The thread as Chat Completions messages, with the question and any tool results after it.

    An earlier widget stands as its spec, with its `name` and `form`.
    """
    form: str = "text"
    previous_form: str | None = None
    """The form of the last answer, for routing a follow-up."""
    sources: Mapping[str, Source] = field(default_factory=dict)
    """What `from` may name, oldest first."""
    templates: Mapping[str, Template] = field(default_factory=dict)
    """Every template of this form."""
    instructions: str = ""
    tools: Sequence[Json] = ()
    """Chat Completions function definitions."""
    rejected: tuple[str, Sequence[str]] | None = None
    """On a repair: the spec that failed, and the check's reasons."""


@dataclass(frozen=True, slots=True)
class Text:
    """A piece of the reply: Markdown in a text turn, else the spec's JSON."""

    delta: str
    kind: Literal["answer", "reasoning"] = "answer"


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: str


@dataclass(frozen=True)
class Usage:
    input: int
    output: int


Piece = Text | ToolCall | Usage


class Declined(Exception):
    """The model may not answer this. The message says so to the person, and the turn ends as a text answer."""


@runtime_checkable
class Model(Protocol):
    name: str

    def notice(self, language: str) -> str | None:
        """A sentence that every answer of this model must carry."""

    def status(self) -> Json:
        """`{"state": "ready" | "loading" | "failed"}`, with `progress` from 0 to 1 and a `detail` while not ready."""

    async def pick(self, brief: Brief, forms: Mapping[str, str]) -> str:
        """One of `forms`, which maps each name to when it is the best answer."""

    def write(self, brief: Brief) -> AsyncGenerator[Piece, None]:
        """Streams the reply in `brief.form`. Cancelling the reader stops the model."""


@dataclass(frozen=True)
class Route:
    form: str
    by: str
    """Who really decided."""


@runtime_checkable
class Router(Protocol):
    name: str

    async def route(self, brief: Brief, forms: Mapping[str, str], model: Model) -> Route: ...
