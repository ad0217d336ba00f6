"""What goes into a check, and what comes out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from renderers.passage import Passage

T = TypeVar("T")
Json = dict[str, Any]
Cell = str | int | float | bool | None
Kind = Literal["quantity", "identifier", "year", "date", "time", "category"]


class SpecError(Exception):
    """A spec failed its check. Each reason names the field and says how to mend it."""

    def __init__(self, *reasons: str) -> None:
        super().__init__(" ".join(reasons))
        self.reasons = list(reasons)


class Finding(NamedTuple):
    """What the data itself shows may be wrong with a query."""

    kind: Literal["repeats", "spelling"]
    subject: str
    """The sum that a join inflates, or the column that is filtered."""
    names: list[str]
    """The tables whose rows repeat, or the value that no row has and then its other spellings."""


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
    """Where rows were cut, gives all of one column, by its place. Reading that blocks, and may raise SpecError."""
    first_of_whole: Callable[[], Sequence[Sequence[Cell]]] | None = field(default=None, compare=False)
    """As many rows as `rows` has, from the start of `whole`. A query that runs again may give another order."""
    ordered: bool = True
    """False for a query of several rows with no ORDER BY, whose first and last rows mean nothing."""
    kinds: Sequence[Kind] = ()
    """What each column is, where that is known. A time with a zone is ISO text with its offset."""
    as_of: str | None = None
    """When the oldest of its data was saved or read, in ISO form and UTC."""
    no_sum: frozenset[str] = frozenset()
    """The headings of columns, such as averages, whose sum would mean nothing."""
    bound: str | None = None
    """The query with the values of its parameters in their places, if it has any."""
    definitions: Mapping[str, str] = field(default_factory=dict)
    """The team's measures and query sources that it used, each with its SQL."""
    findings: Sequence[Finding] = ()
    overlaps: Callable[[str], bool] = field(default=lambda heading: False, compare=False)
    """Whether two rows of a column count the same thing, as distinct counts may. It may run a query."""
    report: Json | None = None
    """What an analysis found, if these are the rows of its result."""
    sampled_from: int | None = None
    """The number of all rows, where these are a sample of them and not the first."""


class Component(NamedTuple):
    """A form of the app's own, whose body is a table's."""

    name: str
    columns: Sequence[str]
    description: str


class Stamp(NamedTuple):
    """Which file or table a name stood for."""

    origin: str
    owner: str | None
    version: str | None
    """It differs once the rows have changed. None where that cannot be known, as in a database."""


@dataclass(frozen=True)
class Filter:
    """Narrows a table before a query reads it. A row stays if it meets all that is given."""

    table: str
    column: str
    values: Sequence[Cell] | None = None
    """None among them keeps the blanks."""
    low: Cell = None
    high: Cell = None
    """Both ends are included. For a column of times, a date stands for its whole day."""
    expression: str | None = None
    """Stands in the column's place: SQL over columns named c0, c1 and so on. It never comes from a request."""


@dataclass(frozen=True)
class Page:
    """Some rows of a result, as a table's controls pick them. web/src/grid/arrange.ts reads what was typed."""

    start: int
    count: int
    digits: Sequence[int | None]
    """The decimals that the table shows in each column."""
    rounded: Sequence[bool]
    """Whether a column has more decimals than those. Only a search or a filter needs to know."""
    words: Sequence[Sequence[str]]
    """Each word of the search, as text and as a number."""
    tests: Sequence[Json]
    """For the column `at`, its `bounds`, its `whole` text or a `part` of it."""
    sort: tuple[int, bool] | None
    """A column's place, and whether it descends."""


class Data(Protocol):
    """The tables that queries read. Their names are in small letters. Any of these may raise SpecError."""

    def is_query(self, text: str) -> bool: ...

    def tables_in(self, sql: str) -> list[str]: ...

    def place_of(self, expression: str, sql: str) -> int | None:
        """Which column of a query's result is this very expression."""

    def stamp(self, name: str) -> Stamp | None:
        """None unless it is a file or a team's table, which can still be read after the turn."""

    def query(
        self,
        sql: str,
        filters: Sequence[Filter] = (),
        blocks: Mapping[str, Source] | None = None,
        analysis: Json | None = None,
    ) -> Source:
        """It may also read these rows of the answer's own `blocks`. With an `analysis`, it gives that one's result."""

    def page(self, source: Source, page: Page, blocks: Mapping[str, Source]) -> tuple[Source, int]:
        """Part of the whole result that `source` was cut from, and how many rows pass the page's tests."""

    def keeping(self, sql: str, stamps: Mapping[str, Stamp]) -> str:
        """The query over those results of an agent's tools that it was made from, by the names that it has for them."""

    def expect_analysis(self) -> None:
        """Starts to load what an analysis needs, and returns at once."""

    def each(self, work: Callable[[int], T], count: int) -> list[T]:
        """Does several jobs that each run queries, some of them at once."""

    def trace(self, sql: str, place: int | None) -> Json:
        """A tile's `reach`, `place` and `picks_from`. `place` is the column of the query that names its marks."""

    def field(self, name: str, within: Collection[str]) -> Json:
        """What a filter on `table.column` offers, if that is in one of these tables."""

    def picking(self, sql: str, place: int, values: Sequence[Cell] | None) -> tuple[Filter, bool] | None:
        """The filter that keeps the rows behind these marks of a query, and whether it goes by time."""

    def rows_behind(self, sql: str, place: int, value: Cell) -> str:
        """A query for the rows from which one mark of a query was worked out."""


class Placed(Protocol):
    """A block of the answer that is being made."""

    @property
    def name(self) -> str: ...

    @property
    def widget(self) -> "Widget | None": ...

    @property
    def is_lost(self) -> bool: ...


@dataclass(frozen=True)
class Context:
    """What a spec can draw on. It holds nothing of the conversation, which `renderers.grounding` looks at."""

    sources: Mapping[str, Source] = field(default_factory=dict)
    data: Data | None = None
    before: Sequence[Placed] = ()
    """The blocks of the answer that stand before this one."""
    earlier: Mapping[str, Mapping[str, "Widget"]] = field(default_factory=dict)
    """For each widget of an earlier answer, all the widgets of that answer, by name and as the person left them."""
    edits: Mapping[str, str] = field(default_factory=dict)
    """For each of those that has been edited, the name of its newest copy."""
    result: Source | None = None
    """The rows of a tile's query, which its dashboard has run under its filters."""
    has_passed: bool = False
    """The spec has passed before. What fails at other values is then shown as a dash or a note, and not refused."""
    language: str | None = None
    """A BCP 47 tag. Without one, the spec's own text decides."""
    currency: Callable[[], str | None] = lambda: None
    """Gives one for a template that names none. Without one, the language decides."""
    today: date = field(default_factory=date.today)
    templates: Mapping[str, Any] | None = None
    """The `Template` of each name that `template` may give. Without any, the built-in ones."""
    passages: Mapping[str, Passage] | None = None
    """Those that prose may cite, by key. With None, `{@` is only text."""
    components: Mapping[str, Component] = field(default_factory=dict)
    """By their names in small letters."""


class Ref(NamedTuple):
    """Where a node is in its answer."""

    block: str
    part: int
    """Which of the block's scopes it is in."""
    name: str


ROWS = "#table"
"""The node whose value is a block's rows, as `from:` and a query get them."""


@dataclass(frozen=True)
class Node:
    """A value of the answer's graph, with all that goes with it wherever it is read."""

    kind: Literal["input", "formula", "query"]
    """A formula can be worked out in a browser. A query, and whatever else only the server can do, cannot."""
    reads: frozenset[str] = frozenset()
    """Other nodes of its own scope."""
    link: Ref | None = None
    """The node of an earlier block that it stands for."""
    value: Callable[[], Any] = lambda: None
    """As formulas hold it. For a column that is all of it, whatever was cut, so it may block and raise SpecError."""
    unit: str = ""
    digits: int | None = None
    shape: frozenset[str] = frozenset()
    """What it has a value for each of, as `formulas.shapes` says."""
    labels: Sequence[tuple[Cell, str]] = ()
    """The words for a menu's values."""
    is_column: bool = False
    is_plain: bool = False
    """Its numbers are years or identifiers, which take no grouping."""
    ordered: bool = True
    has_totals: bool = False
    """Some of its rows sum up others."""
    overlaps: Callable[[], bool] = bool
    """Whether two of its rows count the same thing. It may block."""
    tree: Any = None
    """A formula's parse, with its names resolved."""
    is_step: bool = False
    """It is a working step, which is not shown."""


@dataclass(frozen=True)
class Scope:
    """The nodes of one block, or of one of its tiles."""

    title: str
    nodes: Mapping[str, Node]
    spellings: Mapping[str, str]
    """The nodes that other blocks and prose may read, by each way of writing their names."""
    model: Json | None = None
    """How a browser works them out: a `Model` of web/src/live."""
    held: Mapping[str, Json] = field(default_factory=dict)
    """All that it has read from beyond its own lines, as its spec keeps that."""
    is_partial: bool = False
    """Its stored rows were cut or rearranged, so its columns are whole only once its query has run again."""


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
    scopes: Sequence[Scope] = field(default=(), compare=False)
