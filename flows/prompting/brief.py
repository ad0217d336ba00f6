"""All that a prompt is made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from renderers.templates.template import Template
from renderers.widget import Json


@dataclass(frozen=True)
class Brief:
    """All that a model is told about one turn."""

    question: str
    language: str
    messages: Sequence[Json]
    """The thread as Chat Completions messages, with the question and any tool results after it."""
    forms: tuple[str, ...] = ("text",)
    """The form to lead with, or the router's best two."""
    is_named: bool = False
    """The client named the form, so it is required."""
    previous_form: str | None = None
    """The form of the last answer, for routing a follow-up."""
    templates: Mapping[str, Template] = field(default_factory=dict)
    instructions: str = ""
    """The operator's and the app's, and the sources. They seldom change within a thread."""
    situation: str = ""
    """What may differ at each turn: the app's context and state, and those of many tables that match the question."""
    notes: Sequence[str] = ()
    """What the person has asked to be remembered."""
    has_tables: bool = False
    """The instructions list tables that a query can read."""
    is_for_agent: bool = False
    """Someone else's agent reads it, which has tools of its own."""
    next_names: Sequence[str] = ()
    """What the next block of each form that the thread has used will be called."""
    has_widgets: bool = False
    """An earlier answer has one, which a follow-up can edit."""
    passages: str = ""
    """Of documents. They are data, so they never stand among the instructions."""
    whereabouts: str = ""
