"""Puts a text file's or a sheet's lines in DuckDB, every cell as text, in the table `lines`."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from unicodedata import normalize

import chardet
import clevercsv
from duckdb import DuckDBPyConnection

from sources.queries.sql import literal
from sources.terms import ENCODINGS, MAX_WIDTH, WIDE, FileError, Note

_WIDE_WORD = re.compile(rb"(?<![A-Za-z])(?:(?:[\x80-\xff][@-\xff]){2}|[\x80-\xff]{2})(?![a-z])")
"""Two-byte characters that are no part of a word in Latin letters."""
DELIMITERS = "\t;|,"
OUTER_SPACES = "^[ \t\n\u3000]+|[ \t\n\u3000]+$"
"""As a pattern, since DuckDB's `trim` takes twice as long."""
SAMPLE_CHARACTERS = 30_000

csv.field_size_limit(2**24)


def decoded(data: bytes, encoding: str | None, notes: list[Note]) -> str:
    name = encoding or _likely_encoding(data)
    if name is None:
        raise FileError("it is not text. Save it as UTF-8.")
    try:
        text = data.decode(name)
    except (UnicodeError, LookupError):
        raise FileError(f"it is not {name} text. Save it as UTF-8.") from None
    if not name.lower().startswith("utf") and not text.isascii():
        notes.append(Note("encoding", text=name))
    return plain(text)


def _likely_encoding(data: bytes) -> str | None:
    """A few accents tell the library little. It took `Peña` for `Pe鎙`, and `Hélène` for `Hélčne`."""
    has_wide_words = not data.isascii() and _WIDE_WORD.search(data)
    names = [name for name in ENCODINGS if has_wide_words or name not in WIDE]
    best, *others = chardet.detect_all(data, ignore_threshold=True, include_encodings=names, max_bytes=len(data))
    close = [found["encoding"] for found in others if found["confidence"] > 0.6 * best["confidence"]]
    return "Windows-1252" if best["encoding"] == "Windows-1250" and "Windows-1252" in close else best["encoding"]


def plain(text: str) -> str:
    """One spelling for text that looks the same: macOS saves Hangul in parts, and exports leave unseen marks."""
    for unseen in "\ufeff\u200b\0\x1a":
        text = text.replace(unseen, "")
    return normalize("NFC", text).replace("\xa0", " ").replace("\r\n", "\n").replace("\r", "\n")


def from_text(db: DuckDBPyConnection, text: str, path: Path, notes: list[Note]) -> str:
    """Returns the delimiter."""
    if stated := re.match(r"sep=(.)\n", text):  # Excel's way to name it
        text = text[stated.end() - 1 :]
    delimiter = stated[1] if stated else _delimiter(text)
    try:
        sample = list(csv.reader(io.StringIO(text[:1_000_000]), delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise FileError(f"{error}.") from None
    last = text[text.rfind("\n") + 1 :]
    if last and '"' not in last and len(sample) > 3:
        width = min(len(line) for line in sample[-4:-1])
        if 0 < last.count(delimiter) < width - 1:
            notes.append(Note("short", text=last[:100]))
    if delimiter != "\t":  # some banks put a tab after a cell, so that Excel leaves it alone
        text = text.replace(f'"\t{delimiter}', f'"{delimiter}').replace('"\t\n', '"\n')
    if "\n\n" in text or text.startswith("\n"):  # DuckDB skips empty lines, which show where a table ends
        cell_or_gap = rf'((?<![^\n{re.escape(delimiter)}]) ?"(?:[^"]|"")*+")|(?<![^\n])(?=\n)'
        text = re.sub(cell_or_gap, lambda match: match[1] or '""', text)
    path.write_text(text, encoding="utf-8", newline="")
    _load(db, path, delimiter, max([1, *map(len, sample)]), parallel='"' not in text)
    return delimiter


def _delimiter(text: str) -> str:
    sample = text if len(text) < SAMPLE_CHARACTERS else text[: text.rfind("\n", 0, SAMPLE_CHARACTERS) + 1]
    found = clevercsv.Detector().detect(sample or text[:SAMPLE_CHARACTERS], delimiters=list(DELIMITERS))
    if found is None:  # several fit as well as each other
        return next((mark for mark in DELIMITERS if mark in sample), ",")
    return str(found.delimiter or "\x1f")


def from_rows(db: DuckDBPyConnection, rows: Iterable[Sequence[object]], width: int, path: Path) -> None:
    csv.writer(file := io.StringIO(), lineterminator="\n").writerows(rows)
    path.write_text(text := file.getvalue(), encoding="utf-8", errors="replace", newline="")
    _load(db, path, ",", width, parallel='"' not in text)


def _load(db: DuckDBPyConnection, path: Path, delimiter: str, width: int, parallel: bool) -> None:
    """DuckDB cannot pad short lines in parallel if a quoted cell may hold a line break."""
    if width > MAX_WIDTH:
        raise FileError(f"it has more than {MAX_WIDTH:,} columns.")
    columns = ", ".join(f"c{at}: 'VARCHAR'" for at in range(width))
    trimmed = ", ".join(f"nullif(regexp_replace(c{at}, '{OUTER_SPACES}', '', 'g'), '') AS c{at}" for at in range(width))
    db.execute(
        f"CREATE OR REPLACE TABLE lines AS SELECT {trimmed} FROM read_csv({literal(path)}, columns = {{{columns}}}, "
        f"""sep = {literal(delimiter)}, quote = '"', escape = '"', header = false, auto_detect = false, """
        f"null_padding = true, parallel = {parallel}, max_line_size = {min(2**24, path.stat().st_size + 2**16)})"
    )
    path.unlink()
