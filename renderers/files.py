"""Reads CSV, TSV, Excel, JSON and Parquet files, as people save them, into DuckDB tables."""

import csv
import datetime as dt
import io
import math
import re
import tempfile
import zipfile
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any

import duckdb
from charset_normalizer import from_bytes
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from renderers.columns import FileError, quoted, tidy, typed
from renderers.grid import MAX_ROWS
from renderers.widget import Cell, Source

__all__ = ["SUFFIXES", "FileError", "load", "read", "source_of"]

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".parquet")
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp949", "cp1252", "cp932"]
MAX_UNPACKED = 500 * 2**20
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def read(name: str, data: bytes, table: str | None = None) -> dict[str, Source]:
    """A small file's rows, by table name. Raises FileError past the rows that a widget can hold."""
    with duckdb.connect(config=OFFLINE) as connection:
        sources = {
            made: source_of(connection.sql(f"FROM {quoted(made)}"), MAX_ROWS, name)
            for made in load(connection, name, data, table)
        }
    if any(source.cut for source in sources.values()):
        raise FileError(f"{name} has more than {MAX_ROWS:,} rows, which is the most that a widget holds.")
    return sources


def load(connection: DuckDBPyConnection, name: str, data: bytes, table: str | None = None) -> list[str]:
    """Makes a typed table of the file and returns its name: `table`, or else the file's stem.

    A file with several sheets or lists gives `NAME_SHEET` for each. The connection must still be allowed to read
    files. Raises FileError, with a sentence that names the cause.
    """
    path = PurePath(name)
    if path.suffix.lower() not in SUFFIXES:
        raise FileError(f"{name} is not a kind of file that can be read. Save it as .csv, .xlsx, .json or .parquet.")
    if not data.strip():
        raise FileError(f"{name} is empty.")
    with tempfile.TemporaryDirectory() as folder:
        try:
            found = dict(_relations(connection, path.suffix.lower(), data, Path(folder)))
            # A sheet of notes beside real tables is not data.
            found = {part: one for part, one in found.items() if len(one.columns) > 1} or found
            if not found:
                raise FileError("it holds no table.")
            names = [(table or path.stem) + (f"_{part}" if len(found) > 1 else "") for part in found]
            for made, relation in zip(names, found.values(), strict=True):
                relation.query("loaded", f"CREATE OR REPLACE TABLE {quoted(made)} AS FROM loaded")
        except (FileError, duckdb.Error) as error:
            cause = re.sub(r"^[\w ]+Error: ", "", str(error).partition("\n")[0]).replace(f"{folder}/data", name)
            raise FileError(f"{name} cannot be read: {cause}") from None
        finally:
            connection.execute("DROP VIEW IF EXISTS loaded")
    return names


def source_of(relation: DuckDBPyRelation, limit: int, origin: str | None = None, query: str | None = None) -> Source:
    """The first rows of a table or of a query's result, as cells that a spec can hold."""
    # Python gets a zoned time only with pytz, so it comes as text.
    columns = [f"#{at}::VARCHAR" if "TIME ZONE" in str(kind) else f"#{at}" for at, kind in enumerate(relation.types, 1)]
    rows = relation.limit(limit + 1).project(", ".join(columns)).fetchall()
    return Source(
        relation.columns, [[_cell(value) for value in row] for row in rows[:limit]], origin, query, len(rows) > limit
    )


def _cell(value: Any) -> Cell:
    if isinstance(value, float | Decimal):
        return (
            None
            if not math.isfinite(value)
            else int(value)
            if value == int(value) and abs(value) < 2**53
            else float(value)
        )
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def _relations(
    connection: DuckDBPyConnection, suffix: str, data: bytes, folder: Path
) -> Iterator[tuple[str, DuckDBPyRelation]]:
    path = folder / "data"
    if suffix == ".parquet":
        path.write_bytes(data)
        yield "", connection.read_parquet(str(path))
    elif suffix.startswith(".xls"):
        for title, sheet, width in _sheets(data, folder):
            if rows := tidy(_cells(connection, sheet, ",", '"', width)):
                yield title, typed(rows[0], point=True)
    else:
        match = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.6, preemptive_behaviour=False).best()
        if match is None:
            raise FileError("it is not text. Save it as UTF-8.")
        text = str(match).removeprefix("\ufeff")
        if "json" in suffix:
            path.write_text(text, encoding="utf-8")
            yield from _lists(
                connection.read_json(
                    str(path), maximum_object_size=len(data) * 2 + 2**20, date_format="%Y-%m-%d", sample_size=-1
                )
            )
        else:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
            path.write_text(text, encoding="utf-8", newline="")
            delimiter, width = _dialect(text[:50_000])
            if rows := tidy(_cells(connection, path, delimiter, '"', width)):
                yield "", typed(rows[0], point=delimiter != ";")


def _dialect(sample: str) -> tuple[str, int]:
    """The delimiter under which most lines have one width, and the greatest width."""

    def widths(delimiter: str) -> list[int]:
        return [len(row) for row in csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True) if row]

    def score(delimiter: str) -> int:
        counts = widths(delimiter)
        return max((counts.count(width) for width in set(counts) if width > 1), default=0)

    delimiter = max("\t;,|", key=score)
    return delimiter, max(widths(delimiter), default=1)


def _cells(connection: DuckDBPyConnection, path: Path, delimiter: str, quote: str, width: int) -> DuckDBPyRelation:
    """Every line as text cells, the header and any title included."""
    columns = {f"c{at}": "VARCHAR" for at in range(width)}
    return connection.read_csv(
        str(path),
        sep=delimiter,
        quotechar=quote,
        escapechar=quote,
        header=False,
        columns=columns,
        auto_detect=False,
        null_padding=True,
        parallel=False,
    )


def _lists(relation: DuckDBPyRelation) -> Iterator[tuple[str, DuckDBPyRelation]]:
    """A list of records, or each such list inside one object."""
    lists = [
        name
        for name, kind in zip(relation.columns, relation.types, strict=True)
        if re.fullmatch(r"STRUCT.*\[\]", str(kind), re.DOTALL)
    ]
    if lists and relation.shape[0] == 1:
        for name in lists:
            yield name, typed(relation.project(f"unnest({quoted(name)}, max_depth := 2)"), point=True)
    elif relation.columns != ["json"]:
        yield "", typed(relation, point=True)


def _sheets(data: bytes, folder: Path) -> Iterator[tuple[str, Path, int]]:
    """Each visible sheet as a CSV file of what its cells show, so that a cell shown as 12% is 12 points."""
    import openpyxl  # a quarter of a second, which only workbooks should cost

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise FileError(f"it unpacks to more than {MAX_UNPACKED >> 20} MB. Save it as CSV or Parquet.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for index, sheet in enumerate(one for one in book.worksheets if one.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs write the wrong size
            path, width = folder / f"sheet{index}", 0
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file)
                for row in sheet.iter_rows():
                    writer.writerow(map(_shown, row))
                    width = max(width, len(row))
            if width:
                yield sheet.title, path, width
    except (zipfile.BadZipFile, KeyError, ValueError, SyntaxError, OSError, TypeError) as error:
        raise FileError(f"it is not an Excel workbook, or it has a password ({error}).") from None


def _shown(cell: Any) -> Cell:
    if cell.data_type == "e":
        return None
    if type(cell.value) in (int, float):
        is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        return f"{cell.value * 100:.15g}%" if is_percent else f"{cell.value:.15g}"
    return _cell(cell.value)
