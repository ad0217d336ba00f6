"""What a query can name as a table. These travel to a worker and back as JSON."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from renderers.widget import Cell, Kind
from sources.terms import Note


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    """DuckDB's name for it."""
    kind: Kind
    zone: str | None = None
    """The zone in which its times were written."""
    facts: str = ""
    """Its range, blanks or values, for the model."""
    read_as: str = ""
    """How its database must be asked for it, where it has a type that DuckDB lacks or holds in another way."""
    compares_as_stored: bool = False
    """Its database's own comparison, which an index can serve, misses no row."""

    @property
    def is_json(self) -> bool:
        """Whether it is a database's, and its text is JSON."""
        return self.type == "VARCHAR" and self.read_as in ("json", "list")


@dataclass(frozen=True)
class Place:
    """Where a table lies in a database."""

    url: str = field(repr=False)
    schema: str | None
    table: str
    dialect: str = ""
    """`postgresql` or `mariadb`. Any other database is untested, and is only asked for columns."""
    sql: str = field(default="", repr=False)
    """A query in that dialect which stands for the table, with the columns c0, c1 and so on."""


class Join(NamedTuple):
    columns: list[str]
    table: str
    """The other table's `identity`, or its name if the team's file declared the join."""
    its_columns: list[str]


@dataclass(frozen=True)
class Meaning:
    """What a table's database and the team's file say of it. None of this comes from its rows."""

    identity: str = ""
    """The same for two sources over one table."""
    about: str = ""
    columns: dict[str, str] = field(default_factory=dict)
    """Their descriptions, by name."""
    measures: dict[str, str] = field(default_factory=dict)
    """The SQL of each, by a heading that may end in a unit."""
    joins: list[Join] = field(default_factory=list)
    keys: list[list[str]] = field(default_factory=list)
    """The sets of columns that its database keeps unique."""
    query: str = ""
    """What a card says of a source that is a query."""
    is_personal: bool = False
    """It has only the rows of the person who asks."""


@dataclass(frozen=True)
class Table:
    """A file's rows at one moment, kept as Parquet, or a table that stays in its database."""

    name: str
    origin: str
    """What a widget names as its source."""
    columns: list[Column]
    count: int
    duplicates: int = 0
    notes: list[Note] = field(default_factory=list)
    first: list[list[Cell]] = field(default_factory=list)
    """A few rows, for a preview."""
    path: str | None = None
    place: Place | None = None
    is_sample: bool = False
    """It has more than `count` rows, and its columns' facts come from those alone."""
    as_of: str | None = None
    version: str = ""
    """It differs between two versions of a file."""
    meaning: Meaning = field(default_factory=Meaning)


@dataclass(frozen=True)
class Rows:
    """All the rows of a tool's result or of an earlier widget."""

    name: str
    origin: str | None
    headings: list[str]
    rows: Sequence[Sequence[Cell]]
    kinds: Sequence[Kind] = ()
    no_sum: Sequence[str] = ()
    as_of: str | None = None


@dataclass(frozen=True)
class View:
    """A result of which only the first rows were kept. Its query stands for it."""

    name: str
    origin: str | None
    headings: list[str]
    sql: str
    as_of: None = None


Relation = Table | Rows | View
