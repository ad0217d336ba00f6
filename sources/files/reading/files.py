"""Reads a file of any kind into typed tables. This runs in a worker, since a file may be made to exhaust it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path, PurePath

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from sources.files.reading import columns, lines, records, totals, workbooks
from sources.files.reading.cells import look_of
from sources.files.reading.layout import Layout, Line, layouts
from sources.queries.sql import apart, literal, quoted
from sources.terms import SUFFIXES, Choices, FileError, Note, is_prose

LAID_OUT_CELLS = 200_000
"""Titles, headings and further tables are looked for in this many cells from the top, and in the last lines."""
LAST_LINES = 100


@dataclass
class Found:
    """One table of a file."""

    part: str
    """Its sheet or list."""
    rows: DuckDBPyRelation
    notes: list[Note] = field(default_factory=list)
    zones: Sequence[str | None] = ()


def tables(
    db: DuckDBPyConnection, name: str, path: Path, scratch: Path, choices: Choices, notes: list[Note]
) -> Iterator[Found]:
    """One must be used up before the next is asked for. `notes` gets what concerns the whole file."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in SUFFIXES:
        raise FileError("it is not a kind of file that holds tables. Save it as .csv, .xlsx, .json or .parquet.")
    if suffix == ".parquet":
        yield Found("", _flat(db.sql(f"FROM read_parquet({literal(path)}, hive_partitioning = false)")))
    elif suffix.startswith((".xls", ".ods")):
        for title, rows, said in workbooks.sheets(path, notes):
            lines.from_rows(db, rows, len(rows[0]), scratch)
            del rows[:]
            yield from _of_lines(db, title, ".", choices, said)
    elif "json" in suffix:
        for one in records.tables(lines.decoded(path.read_bytes(), choices.encoding, notes), notes):
            lines.from_rows(db, one.rows, max(1, *map(len, one.rows)), scratch)
            if one.headings is None:
                yield from _of_lines(db, one.name, ".", choices, [])
            elif one.headings:
                yield _typed(db, one.name, "FROM lines", dict(enumerate(one.headings)), ".", choices, [])
    else:
        text = lines.decoded(path.read_bytes(), choices.encoding, notes)
        if suffix == ".txt" and is_prose(text):
            raise FileError("it holds sentences, and no table.")
        delimiter = lines.from_text(db, text, scratch, notes)
        del text
        yield from _of_lines(db, "", None if delimiter == ";" else ".", choices, [])


def cause(error: duckdb.Error, path: Path, name: str) -> str:
    """DuckDB's complaint about a file, in a sentence."""
    text = re.sub(r"^[\w ]+Error: ", "", str(error).partition("\n")[0]).replace(str(path), name)
    if "Expected Number of Columns" in str(error):
        return f"{text}. That line has more cells than the header."
    return f"{text}. A quotation mark there is not closed, or not doubled." if "quote" in str(error)[:600] else text


def _flat(rows: DuckDBPyRelation) -> DuckDBPyRelation:
    """Makes a column of each nested field."""
    while any(kind.id == "struct" for kind in rows.types):
        parts = []
        for name, kind in zip(rows.columns, rows.types, strict=True):
            inner = (
                [f"{quoted(name)}.{quoted(key)} AS {quoted(f'{name}.{key}')}" for key, _ in kind.children]
                if kind.id == "struct"
                else [quoted(name)]
            )
            parts += inner
        rows = rows.project(", ".join(parts))
    return rows


def _of_lines(
    db: DuckDBPyConnection, part: str, mark: str | None, choices: Choices, said: list[Note]
) -> Iterator[Found]:
    count, width = db.table("lines").shape
    head = max(200, min(5000, LAID_OUT_CELLS // width))
    shown = db.sql(
        f"SELECT rowid, * FROM lines WHERE rowid < {head} OR rowid >= {count - LAST_LINES} ORDER BY 1"
    ).fetchall()
    empty = {row[0] for row in shown if not any(row[1:])}
    sheet = [Line(row[0], row[1:], row[0] - 1 in empty) for row in shown if row[0] not in empty]
    for places in _side_by_side(sheet, width) if choices.header_row is None else [range(width)]:
        side = sheet if len(places) == width else _only(sheet, places)
        for layout in layouts(side, choices.header_row) if side else ():
            yield _of_layout(db, part, layout, places, mark, choices, [*said, *layout.notes])


def _only(sheet: Sequence[Line], places: range) -> list[Line]:
    cut = {line.at: tuple(cell if at in places else None for at, cell in enumerate(line.cells)) for line in sheet}
    return [
        Line(line.at, cut[line.at], line.after_gap or not any(cut.get(line.at - 1, "?")))
        for line in sheet
        if any(cut[line.at])
    ]


def _side_by_side(sheet: Sequence[Line], width: int) -> list[range]:
    """An empty column parts two tables if the right one has labels of its own, and another count of rows."""
    used = sorted({at for line in sheet for at in line.filled})
    starts = [0]
    for at in (at for before, at in pairwise(used) if at > before + 1):
        left = {line.at for line in sheet if sum(starts[-1] <= one < at for one in line.filled) > 1}
        right = [line for line in sheet if line.cells[at] and at + 1 < width and line.cells[at + 1]]
        has_labels = len(right) > 2 and all(look_of(line.cells[at]) == "text" for line in right)
        if (
            has_labels
            and len(left) > 2
            and max(left) != right[-1].at
            and any(look_of(line.cells[at + 1]) == "number" for line in right)
        ):
            starts.append(at)
    return [range(start, end) for start, end in pairwise([*starts, width])]


def _of_layout(
    db: DuckDBPyConnection,
    part: str,
    layout: Layout,
    places: range,
    mark: str | None,
    choices: Choices,
    notes: list[Note],
) -> Found:
    cells = [f"c{at}" for at in places]
    rows = f"FROM lines WHERE rowid BETWEEN {layout.body[0].at} AND {layout.body[-1].at}"
    rows += f" AND coalesce({', '.join(cells)}) IS NOT NULL"
    for line in (one for one in layout.header if len(one.filled) > 1):
        again = " AND ".join(f"c{at} IS NOT DISTINCT FROM {literal(line.cells[at])}" for at in line.filled[:50])
        if count := db.sql(f"SELECT count(*) {rows} AND {again}").fetchall()[0][0]:
            rows += f" AND NOT ({again})"
            notes += [Note("repeated", str(count))] * (line is layout.header[0])
    body = [line for line in layout.body if all(line.cells != one.cells for one in layout.header)] or layout.body
    sections = _sections(body)
    if sections:
        notes.append(Note("section", layout.headings[sections[0].filled[0]], " / ".join(map(str, sections))[:300]))
    if left_out := [line.at for line in sections] + totals.find(db, rows, body, notes):
        rows += f" AND rowid NOT IN (SELECT unnest({left_out}))"
    [counts] = db.sql(f"SELECT {', '.join(f'count({cell})' for cell in cells)} {rows}").fetchall()
    # An empty column stays only if it has a heading of its own.
    own = layout.header[-1].cells if layout.header else [None] * places.stop
    kept = {at: count for at, count in zip(places, counts, strict=True) if count or own[at]}
    first, *others = kept
    if others and body[0].cells[first] and 1 < kept[first] <= kept[others[0]] / 2:
        notes.append(Note("sparse", layout.headings[first] or "column 1"))
    return _typed(db, part, rows, {at: layout.headings[at] for at in kept}, mark, choices, notes)


def _sections(body: Sequence[Line]) -> list[Line]:
    """Lines such as `Posted transactions`, alone in a column of dates."""
    dated = {at for line in body for at in line.filled[:1] if not line.is_lone and look_of(line.cells[at]) == "date"}
    undated = {at for line in body[:-1] for at in dated if not line.is_lone and look_of(line.cells[at]) == "text"}
    return [
        line
        for line in body
        if line.is_lone and line.filled[0] in dated - undated and look_of(line.cells[line.filled[0]]) == "text"
    ]


def _typed(
    db: DuckDBPyConnection,
    part: str,
    rows: str,
    headings: dict[int, str],
    mark: str | None,
    choices: Choices,
    notes: list[Note],
) -> Found:
    names = apart([heading or f"column {number}" for number, heading in enumerate(headings.values(), 1)])
    found = columns.readings(
        db, rows, {f"c{at}": name for at, name in zip(headings, names, strict=True)}, mark, choices, notes
    )
    typed = ", ".join(
        f"{one.sql} AS {quoted(name)}" for one, name in zip(found, apart([one.heading for one in found]), strict=True)
    )
    # A join, as with the totals' list, need not keep the order of the rows.
    order = " ORDER BY lines.rowid" if "unnest" in rows else ""
    return Found(part, db.sql(f"SELECT {typed} {rows}{order}"), notes, [one.zone for one in found])
