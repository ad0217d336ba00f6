"""What goes into a check, and what comes out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from renderers.templates.template import Template

Json = dict[str, Any]
Cell = str | int | float | bool | None
Kind = Literal["quantity", "identifier", "year", "date", "time", "category"]


class SpecError(Exception):
    """A spec failed its check. Each reason names the field and says how to mend it."""

    def __init__(self, *reasons: str) -> None:
        super().__init__(" ".join(reasons))
        self.reasons = list(reasons)


@dataclass(frozen=True)
class Source:
    """Rows that a spec can name in `from`."""

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    origin: str | None = None
    """The file, table or tool that the widget names as its source. An earlier widget has none."""
    query: str | None = None
    cut: bool = False
    """There were more rows than these."""
    whole: Callable[[int], Sequence[Cell]] | None = field(default=None, compare=False)
    """Where rows were cut, gives all of one column, by its place. It blocks, and raises SpecError past its limit."""
    ordered: bool = True
    """False for a query of several rows with no ORDER BY, whose first and last rows mean nothing."""
    kinds: Sequence[Kind] = ()
    """What each column is, where that is known. A time with a zone is ISO text with its offset."""
    as_of: str | None = None
    """When the oldest of its data was saved or read, in ISO form and UTC."""


@dataclass(frozen=True)
class Context:
    """What a spec is checked against."""

    sources: Mapping[str, Source] = field(default_factory=dict)
    question: str | None = None
    """The person's newest message. A spec that is checked by itself has none."""
    said: str = ""
    """Other text of the thread, where a figure or a stated input may also be found."""
    language: str | None = None
    """A BCP 47 tag. Without one, the spec's own text decides."""
    templates: Mapping[str, "Template"] | None = None
    """What `template` may name. Without any, the built-in ones."""


@dataclass(frozen=True)
class Widget:
    """A spec that passed its check."""

    form: str
    spec: Json
    """Complete in itself: it has `form`, a template is expanded, `from` is resolved to `rows`, nulls are gone."""
    values: Json
    """A calculator's outputs, by name."""
    say: str
    """The sentence, with its placeholders filled in."""
    compiled: Json
    """What the form's view draws."""
    height: int
    """Pixels that the card needs at a usual chat width."""
    language: str
