"""The operator's sources: files, and tables of SQLite and PostgreSQL."""

import csv
import sqlite3
import threading
import time
from abc import ABC, abstractmethod
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import duckdb

from flows.sources.copying import from_file, snapshot, workspace
from flows.sources.reading.columns import FileError, quoted
from flows.sources.table import Table

MAX_DATABASE_ROWS = 10_000_000
NULL = "\\N"
POSTGRES_TYPES = {"int2", "int4", "int8", "float8", "bool", "date", "time", "timestamp", "timestamptz"}
"""Those that DuckDB knows by the same name. Other numbers become DOUBLE, and all else text."""


@dataclass
class Declared(ABC):
    name: str
    description: str
    groups: frozenset[str]
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)
    _held: tuple[object, list[Table] | FileError] | None = field(default=None, init=False)

    def tables(self, *, to_query: bool = False) -> list[Table]:
        """Read again if it has changed. Raises FileError rather than give rows that are out of date."""
        with self._lock:
            version = self._version(to_query)
            if self._held is None or self._held[0] != version:
                try:
                    self._held = version, self._read()
                except FileError as error:
                    self._held = version, error
            if isinstance(tables := self._held[1], FileError):
                raise FileError(str(tables))
            return tables

    @abstractmethod
    def _version(self, to_query: bool) -> object: ...

    @abstractmethod
    def _read(self) -> list[Table]: ...


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass
class File(Declared):
    path: Path

    def _version(self, to_query: bool) -> object:
        return _stamp(self.path)

    def _read(self) -> list[Table]:
        try:
            return from_file(self.path.name, self.path.read_bytes(), self.name)
        except OSError as error:
            raise FileError(f"{self.path.name} cannot be read: {error.strerror}.") from None


@dataclass
class DatabaseTable(Declared):
    table: str

    @abstractmethod
    def _dump(self, path: Path) -> dict[str, str]:
        """Writes the rows as CSV, and returns the type of each column."""

    @property
    def _select(self) -> str:
        return f"SELECT * FROM {'.'.join(map(quoted, self.table.split('.')))}"

    def _read(self) -> list[Table]:
        with workspace() as (db, folder):
            types = self._dump(dump := folder / "rows.csv")
            try:
                options = {
                    "header": False,
                    "auto_detect": False,
                    "allow_quoted_nulls": False,
                    "max_line_size": "16777216",
                }
                db.read_csv(str(dump), columns=types, na_values=NULL, **options).create("rows")  # type: ignore[arg-type]
            except duckdb.Error as error:
                raise FileError(f"{self.table} cannot be read: {str(error).splitlines()[0]}") from None
            if db.table("rows").shape[0] > MAX_DATABASE_ROWS:
                raise FileError(
                    f"{self.table} has more than {MAX_DATABASE_ROWS:,} rows. Name a view that sums them up."
                )
            return [snapshot(db.table("rows"), folder, self.name, self.table)]


@dataclass
class SqliteTable(DatabaseTable):
    path: Path

    def _version(self, to_query: bool) -> object:
        return _stamp(self.path), _stamp(self.path.with_name(f"{self.path.name}-wal"))

    def _dump(self, path: Path) -> dict[str, str]:
        try:
            with closing(sqlite3.connect(f"{self.path.absolute().as_uri()}?mode=ro", uri=True)) as db:
                db.execute("BEGIN")
                rows = db.execute(f"{self._select} LIMIT {MAX_DATABASE_ROWS + 1}")
                names = [column[0] for column in rows.description]
                with path.open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows([NULL if cell is None else cell for cell in row] for row in rows)
                # SQLite's declared types bind nothing, so a column's type is that of what it holds.
                held = ", ".join(f"group_concat(DISTINCT typeof({quoted(name)}))" for name in names)
                kinds = [
                    set((found or "").split(",")) - {"null"}
                    for found in db.execute(f"SELECT {held} FROM ({self._select})").fetchone()
                ]
        except sqlite3.Error as error:
            raise FileError(f"{self.table} cannot be read: {error}.") from None
        types = (
            "BIGINT" if k == {"integer"} else "DOUBLE" if k and k <= {"integer", "real"} else "VARCHAR" for k in kinds
        )
        return dict(zip(names, types, strict=True))


@dataclass
class PostgresTable(DatabaseTable):
    url: str = field(repr=False)
    _fresh_until: float = field(default=0, init=False)

    def _version(self, to_query: bool) -> object:
        """PostgreSQL cannot say whether a table has changed. A copy serves for ten times as long as it took to make."""
        if self._held and (
            time.monotonic() < self._fresh_until or not (to_query or isinstance(self._held[1], FileError))
        ):
            return self._held[0]
        return object()

    def _read(self) -> list[Table]:
        started = time.monotonic()
        try:
            return super()._read()
        finally:
            self._fresh_until = started + (time.monotonic() - started) * 10

    def _dump(self, path: Path) -> dict[str, str]:
        import psycopg

        options = "-c default_transaction_read_only=on -c statement_timeout=120s -c datestyle=ISO"
        try:
            with psycopg.connect(self.url, connect_timeout=5, options=options, client_encoding="utf8") as db:
                columns = db.execute(f"{self._select} LIMIT 0".encode()).description or []
                dump = f"COPY ({self._select} LIMIT {MAX_DATABASE_ROWS + 1}) TO STDOUT (FORMAT csv, NULL '{NULL}')"
                with db.cursor().copy(dump.encode()) as lines, path.open("wb") as file:
                    file.writelines(lines)
        except psycopg.Error as error:
            raise FileError(
                f"{self.table} cannot be read: {error.diag.message_primary or 'the database cannot be reached'}."
            ) from None
        kinds = {column.name: column.type_display.partition("(")[0] for column in columns}
        numbers = {"numeric": "DOUBLE", "float4": "DOUBLE"}
        return {name: kind if kind in POSTGRES_TYPES else numbers.get(kind, "VARCHAR") for name, kind in kinds.items()}
