"""A source's rows at one moment. Queries read this copy, and never the file or database itself."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Table:
    name: str
    origin: str
    """What a widget names as its source."""
    outline: str
    """Its columns, size and first rows, for the model."""
    parquet: bytes
