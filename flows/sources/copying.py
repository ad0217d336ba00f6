"""Makes a Table of a file or of other rows. DuckDB takes 15 MB, so this is imported only once there is data."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb
from pydantic_core import to_json

from flows.sources.reading import files
from flows.sources.reading.columns import quoted
from flows.sources.table import Table

SAMPLE_ROWS = 3
SAMPLE_CHARACTERS = 60


@contextmanager
def workspace() -> Iterator[tuple[duckdb.DuckDBPyConnection, Path]]:
    with (
        tempfile.TemporaryDirectory() as folder,
        duckdb.connect(config=files.OFFLINE | {"temp_directory": folder}) as db,
    ):
        yield db, Path(folder)


def from_file(filename: str, data: bytes, name: str | None = None) -> list[Table]:
    """One table for each sheet. Raises FileError."""
    with workspace() as (db, folder):
        names = files.load(db, filename, data, name)
        return [snapshot(db.sql(f"FROM {quoted(made)}"), folder, made, filename) for made in names]


def snapshot(rows: duckdb.DuckDBPyRelation, folder: Path, name: str, origin: str) -> Table:
    path = folder / "table.parquet"
    rows.write_parquet(str(path))
    columns = ", ".join(f"{quoted(column)} {kind}" for column, kind in zip(rows.columns, rows.types, strict=True))
    first = files.source_of(rows, SAMPLE_ROWS).rows
    sample = [[cell[:SAMPLE_CHARACTERS] if isinstance(cell, str) else cell for cell in row] for row in first]
    outline = f"({columns}), {rows.shape[0]:,} rows, starting {to_json(sample).decode()}"
    return Table(name, origin, outline, path.read_bytes())
