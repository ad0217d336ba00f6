"""What goes into a check, and what comes out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, Protocol

from renderers.passage import Passage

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
    no_sum: frozenset[str] = frozenset()
    """The headings of columns, such as averages, whose sum would mean nothing."""


class Survey(Protocol):
    """What a dashboard's check asks about the tables that can be filtered. Their names are in small letters."""

    def trace(self, sql: str, place: int | None) -> Json:
        """A tile's `reach`, `place` and `picks_from`. `place` is the column of the query that names its marks."""

    def field(self, name: str, within: Collection[str]) -> Json:
        """What a filter on `table.column` offers, if that is in one of these tables. Raises SpecError."""

    def origin(self, table: str) -> str: ...


def _no_query(sql: str) -> Source:
    raise SpecError("There are no tables to query here. Write the rows out.")


@dataclass(frozen=True)
class Context:
    """What a spec can draw on. It holds nothing of the conversation, which `renderers.grounding` looks at."""

    sources: Mapping[str, Source] = field(default_factory=dict)
    query: Callable[[str], Source] = _no_query
    """Runs one SELECT over the sources, or raises SpecError."""
    is_query: Callable[[str], bool] = lambda text: False
    language: str | None = None
    """A BCP 47 tag. Without one, the spec's own text decides."""
    currency: Callable[[], str | None] = lambda: None
    """Gives one for a template that names none. Without one, the language decides."""
    today: date = field(default_factory=date.today)
    templates: Mapping[str, Any] | None = None
    """The `Template` of each name that `template` may give. Without any, the built-in ones."""
    survey: Survey | None = None
    passages: Mapping[str, Passage] | None = None
    """Those that prose may cite, by key. With None, `{@` is only text."""


@dataclass(frozen=True)
class Named:
    """Something that a figure in prose can name."""

    unit: str = ""
    digits: int | None = None
    is_given: bool = False
    """It is an input, which is shown without rounding."""
    shape: frozenset[str] = frozenset()
    """What it has a value for each of, as `formulas.shapes` says."""
    labels: Sequence[tuple[Cell, str]] = ()
    """The words for a select's values."""
    cells: Callable[[], Sequence[Cell]] | None = None
    """All of a table's column."""
    is_plain: bool = False
    """Its numbers are years or identifiers, which take no grouping."""
    ordered: bool = True


@dataclass(frozen=True)
class Names:
    """The names of one block, or of one of its tiles."""

    title: str
    named: Mapping[str, Named]
    aliases: Mapping[str, str] = field(default_factory=dict)
    model: Json | None = None
    """A calculator's `code` and starting `values`. A figure that uses them follows the controls."""


@dataclass(frozen=True)
class Widget:
    """A spec that passed its check."""

    form: str
    spec: Json
    """Complete in itself: it has `form`, a template is expanded, `from` is resolved to `rows`, nulls are gone."""
    values: Json
    """A calculator's outputs by name, or a few rows of each tile of a dashboard."""
    say: str
    """The spec's own sentence, with its figures filled in."""
    compiled: Json
    """What the form's view draws."""
    height: int
    """Pixels that the card needs at a usual chat width."""
    language: str
    names: Sequence[Names] = field(default=(), compare=False)
