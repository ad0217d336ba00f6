"""What the rules are given, and what they give back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from renderers.passage import Passage
from renderers.templates.template import Template, builtin
from renderers.widget import Json, Source


@dataclass(frozen=True)
class Asked:
    question: str
    language: str
    form: str | None = None
    """The form that the client named, if it named one."""
    previous_form: str | None = None
    """The form of the last answer."""
    earlier_question: str = ""
    """The question before this one."""
    last_spec: Json | None = None
    """The spec of the newest widget, which a follow-up may change."""
    sources: Mapping[str, Source] = field(default_factory=dict)
    """All that `from` may name: tables, and earlier widgets, oldest first."""
    tables: Mapping[str, str] = field(default_factory=dict)
    """Those of the sources that a query may name, each with its description."""
    files: Sequence[str] = ()
    """Those of the tables that the person attached, oldest first."""
    has_attachment: bool = False
    """Whether a file came with this very question."""
    query: Callable[[str], Source] | None = None
    """Runs one DuckDB SELECT over the tables."""
    templates: Mapping[str, Template] = field(default_factory=builtin)

    @property
    def likely_tables(self) -> list[str]:
        """Those that a question may be about, the likeliest first."""
        newest = list(reversed(self.files))
        return newest[:1] if self.has_attachment else list(dict.fromkeys([*newest, *self.tables]))


class Declined(Exception):
    """Why the rules cannot answer, as a sentence for the person."""


@dataclass(frozen=True)
class Ruled:
    text: str
    """Markdown. It is the whole answer, or else it follows the widget and the spec's own `say`."""
    spec: Json | None = None
    """With its `form`. It has yet to be checked, like any other."""
    declined: bool = False
    sources: Mapping[str, Source] = field(default_factory=dict)
    """Rows that the rules fetched, which the spec names in `from`."""
    passages: Sequence[Passage] = ()
    """They are quoted after the text."""

    @property
    def form(self) -> str:
        return self.spec["form"] if self.spec else "text"
