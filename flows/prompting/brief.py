"""All that a prompt is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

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
