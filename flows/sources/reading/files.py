"""Reads CSV, TSV, Excel, JSON and Parquet files, as people save them, into DuckDB tables."""

import csv
import datetime as dt
import io
import math
import re
import tempfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path, PurePath
from typing import Any
from unicodedata import normalize

import duckdb
from charset_normalizer import from_bytes
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from flows.sources.reading.columns import FileError, quoted, typed
from flows.sources.reading.sheet import find_table
from renderers.forms.grid import MAX_ROWS
from renderers.widget import Cell, Source

__all__ = ["SUFFIXES", "FileError", "load", "read", "source_of"]

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".parquet")
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp949", "cp1252", "cp932"]
MAX_WIDTH = 2000
SCRATCH = "lines_of_a_file"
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
    stem = table or path.stem
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "data")
        widths: dict[str, int] = {}
        try:
            for part, relation in _relations(connection, path.suffix.lower(), data, copy):
                relation.query(
                    "rows_of_a_file", f"CREATE OR REPLACE TABLE {quoted(f'{stem}_{part}')} AS FROM rows_of_a_file"
                )
                widths[f"{stem}_{part}"] = len(relation.columns)
        except (FileError, duckdb.Error) as error:
            cause = re.sub(r"^[\w ]+Error: ", "", str(error).partition("\n")[0]).replace(str(copy), name)
            if "Expected Number of Columns" in str(error):
                cause += ". That line has more cells than the header."
            raise FileError(f"{name} cannot be read: {cause}") from None
        finally:
            connection.execute(f"DROP VIEW IF EXISTS rows_of_a_file; DROP TABLE IF EXISTS {SCRATCH}")
    # A sheet of notes beside real tables is not data.
    made = [one for one, width in widths.items() if width > 1] or list(widths)
    for one in widths.keys() - made:
        connection.execute(f"DROP TABLE {quoted(one)}")
    if not made:
        raise FileError(f"{name} holds no table: no rows under a header, and no list of records.")
    if len(made) == 1:
        connection.execute(
            f"DROP TABLE IF EXISTS {quoted(stem)}; ALTER TABLE {quoted(made[0])} RENAME TO {quoted(stem)}"
        )
    return made if len(made) > 1 else [stem]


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
        number = float(value)
        if not math.isfinite(number):
            return None
        return int(number) if number.is_integer() and abs(number) < 2**53 else number
    if isinstance(value, dt.datetime) and value.time() == dt.time():
        return value.date().isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def _relations(
    connection: DuckDBPyConnection, suffix: str, data: bytes, path: Path
) -> Iterator[tuple[str, DuckDBPyRelation]]:
    """Each table of the file. One must be used up before the next is asked for."""
    if suffix == ".parquet":
        path.write_bytes(data)
        yield "", connection.read_parquet(str(path))
    elif suffix.startswith(".xls"):
        for title, width in _sheets(data, path):
            if (rows := find_table(connection, _lines(connection, path, ",", width), SCRATCH)) is not None:
                yield title, typed(rows, point=True)
    elif "json" in suffix:
        path.write_text(_text(data), encoding="utf-8")
        size = min(len(data) * 2, 2**30) + 2**20
        yield from _lists(
            connection.read_json(str(path), maximum_object_size=size, date_format="%Y-%m-%d", sample_size=-1)
        )
    else:
        text = _text(data)
        path.write_text(text, encoding="utf-8", newline="")
        delimiter, width = _dialect(text[:50_000])
        lines = _lines(connection, path, delimiter, width, parallel='"' not in text)
        if (rows := find_table(connection, lines, SCRATCH)) is not None:
            yield "", typed(rows, point=delimiter != ";")


def _text(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=5, preemptive_behaviour=False)
    # The library ranks by how tidy the text looks, and a short file in several scripts looks untidy.
    utf_8 = (one for one in matches if "utf_8" in one.could_be_from_charset and b"\0" not in data[:64])
    match = next(utf_8, matches.best())
    if match is None:
        raise FileError("it is not text. Save it as UTF-8.")
    return _plain(str(match))


def _plain(text: str) -> str:
    """One spelling for text that looks the same: macOS saves Hangul in parts, and exports leave unseen marks."""
    for unseen in "\ufeff\u200b\0":
        text = text.replace(unseen, "")
    return normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def _dialect(sample: str) -> tuple[str, int]:
    """The delimiter under which most lines have one width, and the greatest width.

    DuckDB's and Python's sniffers both give up on a title above the header or a note below the rows.
    """
    widths = {
        delimiter: [len(row) for row in csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)]
        for delimiter in "\t;|,"
    }
    delimiter = max(
        widths, key=lambda one: max(Counter(width for width in widths[one] if width > 1).values(), default=0)
    )
    return delimiter, max([1, *widths[delimiter]])


def _lines(
    connection: DuckDBPyConnection, path: Path, delimiter: str, width: int, parallel: bool = False
) -> DuckDBPyRelation:
    """Every line as text cells. DuckDB cannot pad short lines in parallel if a quoted cell may hold a line break."""
    if width > MAX_WIDTH:
        raise FileError(f"it has more than {MAX_WIDTH:,} columns.")
    dialect: dict[str, Any] = {
        "sep": delimiter,
        "quotechar": '"',
        "escapechar": '"',
        "header": False,
        "auto_detect": False,
    }
    columns = {f"c{at}": "VARCHAR" for at in range(width)}
    return connection.read_csv(str(path), columns=columns, null_padding=True, parallel=parallel, **dialect)


def _lists(relation: DuckDBPyRelation) -> Iterator[tuple[str, DuckDBPyRelation]]:
    """A list of records, or each such list inside one object."""
    kinds = dict(zip(relation.columns, map(str, relation.types), strict=True))
    lists = [name for name, kind in kinds.items() if kind.startswith("STRUCT") and kind.endswith("[]")]
    if lists and relation.shape[0] == 1:
        for name in lists:
            yield from ((name, rows) for _, rows in _lists(relation.project(f"unnest({quoted(name)}, max_depth := 2)")))
    elif relation.columns != ["json"]:
        # A field with both numbers and text comes as JSON, and is read as a CSV's column would be.
        columns = [
            quoted(name) + (f" ->> '$' AS {quoted(name)}" if kind == "JSON" else "") for name, kind in kinds.items()
        ]
        yield "", typed(relation.project(", ".join(columns)), point=True)


def _sheets(data: bytes, path: Path) -> Iterator[tuple[str, int]]:
    """Writes each visible sheet in turn as CSV, and gives its title and width. A cell shown as 12% is 12 points."""
    import openpyxl  # a quarter of a second, which only workbooks should cost

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED:
                raise FileError(f"it unpacks to more than {MAX_UNPACKED >> 20} MB. Save it as CSV or Parquet.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in (one for one in book.worksheets if one.sheet_state == "visible"):
            sheet.reset_dimensions()  # some programs write the wrong size
            width = 0
            with path.open("w", encoding="utf-8", newline="") as file:
                writer = csv.writer(file, lineterminator="\n")
                for row in sheet.iter_rows():
                    writer.writerow(map(_shown, row))
                    width = max(width, len(row))
            if width:
                yield sheet.title, width
    except FileError:
        raise
    except Exception as error:  # a damaged workbook can fail in zipfile, zlib, the XML parser or openpyxl
        raise FileError(f"it is not an Excel workbook, or it has a password ({error}).") from None


def _shown(cell: Any) -> Cell:
    if cell.data_type == "e":
        return None
    if type(cell.value) in (int, float):
        is_percent = "%" in re.sub(r'"[^"]*"|\\.', "", cell.number_format or "")
        return f"{cell.value * 100:.15g}%" if is_percent else f"{cell.value:.15g}"
    return _plain(cell.value) if isinstance(cell.value, str) else _cell(cell.value)
