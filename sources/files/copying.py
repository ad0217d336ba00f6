"""A worker's job that copies a file's tables to Parquet, and measures them."""

import os
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

import duckdb

from renderers.widget import Json
from sources.files.profiling import profile
from sources.files.reading import files
from sources.queries.fetching import for_parquet
from sources.queries.sql import OFFLINE, apart, literal, quoted
from sources.table import Table
from sources.terms import MAX_TABLES, Choices, FileError, Note

MAX_NOTES = 50


def connect(memory_mb: int) -> duckdb.DuckDBPyConnection:
    """It has no temporary folder, so what does not fit in its memory is refused."""
    threads = min(4, os.cpu_count() or 1)
    return duckdb.connect(config=OFFLINE | {"memory_limit": f"{memory_mb}MB", "threads": threads, "temp_directory": ""})


def copy(db: duckdb.DuckDBPyConnection, found: files.Found, path: Path, origin: str) -> Table:
    cells = (
        f"{for_parquet(at, str(kind))} AS {quoted(name)}"
        for at, (name, kind) in enumerate(zip(found.rows.columns, found.rows.types, strict=True), 1)
    )
    found.rows.project(", ".join(cells)).write_parquet(str(path))
    table = profile(db, f"read_parquet({literal(path)}, hive_partitioning = false)", found.part, origin, found.zones)
    return replace(table, path=str(path), notes=found.notes)


def of_file(filename: str, path: str, name: str, choices: Json, folder: str, memory_mb: int) -> Json:
    """A file with one table gives `name`, and one with several gives `NAME_SHEET` for each."""
    name = normalize("NFC", name)
    notes: list[Note] = []
    tables: list[Table] = []
    if not Path(path).stat().st_size:
        raise FileError(f"{filename} is empty.")
    with connect(memory_mb) as db:
        try:
            for found in files.tables(db, filename, Path(path), Path(folder, "scratch"), Choices(**choices), notes):
                if len(tables) == MAX_TABLES:
                    raise FileError(f"it holds more than {MAX_TABLES} tables.")
                tables.append(copy(db, found, Path(folder, f"{len(tables)}.parquet"), filename))
        except FileError as error:
            raise FileError(f"{filename} cannot be read: {error}", error.unclear) from None
        except duckdb.Error as error:
            if isinstance(error, duckdb.OutOfMemoryException) or "Could not write" in str(error):
                raise  # no fault of the file
            raise FileError(f"{filename} cannot be read: {files.cause(error, Path(path), filename)}") from None
    # A sheet of remarks beside real tables is not data.
    kept = [
        one for one in tables if len(one.columns) > 1 or one.columns[0].type != "VARCHAR" or Note("beside") in one.notes
    ] or tables
    notes += [
        Note("sheet", one.name) if one.name else Note("below", text=one.columns[0].name)
        for one in tables
        if one not in kept
    ]
    if not kept:
        raise FileError(f"{filename} holds no table: no rows under a header, and no list of records.")
    names = [name] if len(kept) == 1 else [f"{name}_{one.name}" if one.name else name for one in kept]
    return {
        "tables": [
            replace(one, name=unique.replace(f"{own} ", f"{own}_", 1), notes=[*one.notes, *notes][:MAX_NOTES])
            for one, own, unique in zip(kept, names, apart(names), strict=True)
        ]
    }
