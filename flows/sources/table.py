"""What a query can name as a table."""

from collections.abc import Sequence
from dataclasses import dataclass

from renderers.widget import Cell


@dataclass(frozen=True)
class Table:
    """A source's rows at one moment. Queries read this copy, and never the file or database itself."""

    name: str
    origin: str
    """What a widget names as its source."""
    outline: str
    """Its columns, size and first rows, for the model."""
    parquet: bytes


@dataclass(frozen=True)
class Rows:
    """All the rows of a tool's result or of an earlier widget."""

    name: str
    origin: str | None
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


@dataclass(frozen=True)
class View:
    """A result of which only the first rows were kept. Its query stands for it."""

    name: str
    origin: str | None
    columns: Sequence[str]
    sql: str


Relation = Table | Rows | View
