"""Reads a file of any kind into typed tables. This runs in a worker, since a file may be made to exhaust it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from pathlib import Path, PurePath

import duckdb
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from sources.files.reading import columns, lines, records, totals, workbooks
from sources.files.reading.cells import look_of
from sources.files.reading.layout import Layout, Line, layouts
from sources.files.reading.workbooks import Sheet
from sources.queries.nesting import as_lists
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
    if choices.sheet and not suffix.startswith((".xls", ".ods")):
        raise FileError("only a workbook has sheets.")
    if suffix == ".parquet":
        fields = "unnest(struct_pack(*COLUMNS(*)), recursive := true, keep_parent_names := true)"
        yield Found("", db.sql(f"SELECT {fields} FROM read_parquet({literal(path)}, hive_partitioning = false)"))
    elif suffix.startswith((".xls", ".ods")):
        for sheet, rows in workbooks.sheets(path, choices.sheet, notes):
            lines.from_rows(db, rows, len(rows[0]), scratch)
            del rows[:]
            yield from _of_lines(db, sheet, choices)
    elif "json" in suffix:
        for one in records.tables(lines.decoded(path.read_bytes(), choices.encoding, notes), notes):
            lines.from_rows(db, one.rows, max(1, *map(len, one.rows)), scratch)
            sheet = Sheet(one.name, is_typed=True, labels=workbooks.dotted_labels(one.rows))
            if one.headings is None:
                yield from _of_lines(db, sheet, choices)
            elif one.headings:
                cells = {f"c{at}": heading for at, heading in enumerate(one.headings)}
                found = _typed(db, sheet, "FROM lines", cells, choices, [])
                yield _with_lists(found, [one.lists.get(heading) for heading in one.headings])
    else:
        text = lines.decoded(path.read_bytes(), choices.encoding, notes)
        if suffix == ".txt" and is_prose(text):
            raise FileError("it holds sentences, and no table.")
        delimiter = lines.from_text(db, text, scratch, notes)
        del text
        yield from _of_lines(db, Sheet(mark=None if delimiter == ";" else "."), choices)


def _with_lists(found: Found, shapes: Sequence[object]) -> Found:
    cells = (
        f"{as_lists(f'#{at}', shape)} AS {quoted(name)}"
        for at, (name, shape) in enumerate(zip(found.rows.columns, shapes, strict=True), 1)
    )
    return replace(found, rows=found.rows.project(", ".join(cells)))


def cause(error: duckdb.Error, path: Path, name: str) -> str:
    """DuckDB's complaint about a file, in a sentence."""
    text = re.sub(r"^[\w ]+Error: ", "", str(error).partition("\n")[0]).replace(str(path), name)
    if "Expected Number of Columns" in str(error):
        return f"{text}. That line has more cells than the header."
    return f"{text}. A quotation mark there is not closed, or not doubled." if "quote" in str(error)[:600] else text


def _of_lines(db: DuckDBPyConnection, sheet: Sheet, choices: Choices) -> Iterator[Found]:
    count, width = db.table("lines").shape
    head = max(200, min(5000, LAID_OUT_CELLS // width))
    ends = f"rowid < {head} OR rowid >= {count - LAST_LINES}"
    shown = db.sql(f"SELECT rowid, * FROM lines WHERE {ends} ORDER BY 1").fetchall()
    empty = {row[0] for row in shown if not any(row[1:])}
    filled = [Line(row[0], row[1:], row[0] - 1 in empty) for row in shown if row[0] not in empty]
    for layout, places in _laid_out(filled, range(width), choices):
        said = [Note("beside")] if len(places) < width else []
        yield _of_layout(db, sheet, layout, places, choices, [*sheet.notes, *said, *layout.notes])


def _laid_out(sheet: Sequence[Line], columns: range, choices: Choices) -> Iterator[tuple[Layout, range]]:
    """Two tables may stand side by side above a third that is as wide as both, so each is looked at again."""
    for places in _side_by_side(sheet, columns, choices):
        found = layouts(sheet if places == columns else _only(sheet, places), choices.header_row, choices.heading_rows)
        for layout in found:
            own = [*layout.header, *layout.body]
            if len(found) == 1 or len(_side_by_side(own, places, choices)) == 1:
                yield layout, places
                continue
            for inner, within in _laid_out(own, places, choices):
                inner.notes += [note for note in layout.notes if note.what in ("above", "below")]
                yield inner, within


def _only(sheet: Sequence[Line], places: range) -> list[Line]:
    cut = {line.at: tuple(cell if at in places else None for at, cell in enumerate(line.cells)) for line in sheet}
    kept = (line for line in sheet if any(cut[line.at]))
    return [Line(line.at, cut[line.at], line.after_gap or not any(cut.get(line.at - 1, "?"))) for line in kept]


def _side_by_side(sheet: Sequence[Line], columns: range, choices: Choices) -> list[range]:
    """An empty column may only space out one table. It parts two if the right one has labels of its own.

    Several empty columns also part a table from a legend or a few notes.
    """
    if choices.beside == "joined" or (choices.header_row is not None and not choices.beside):
        return [columns]
    full = [line for line in sheet if not line.is_lone]
    used = sorted({at for line in full for at in line.filled})
    gaps = [at for before, at in pairwise(used) if at > before + 1]
    starts = [columns.start]
    for at, end in pairwise([*gaps, columns.stop]):
        left, right = (
            [line for line in _only(full, places) if len(line.filled) > 1]
            for places in (range(starts[-1], at), range(at, end))
        )
        # A legend is one short block, and not cells here and there that belong to their rows.
        aside = _only(full, range(at, end)) if at - used[used.index(at) - 1] > 2 else []
        is_aside = 1 < len(aside) == aside[-1].at - aside[0].at + 1 <= len(left) / 2
        if choices.beside or is_aside or (len(left) > 1 and len(right) > 1 and _are_two(left, right, at)):
            starts.append(at)
    return [range(start, end) for start, end in pairwise([*starts, columns.stop])]


def _are_two(left: Sequence[Line], right: Sequence[Line], at: int) -> bool:
    has_labels = left[0].label == right[0].label or all(look_of(line.cells[at]) in ("text", "date") for line in right)
    have_numbers = all(any("number" in map(look_of, line.cells) for line in side) for side in (left, right))
    return has_labels and (have_numbers or left[-1].at != right[-1].at)


def _of_layout(
    db: DuckDBPyConnection, sheet: Sheet, layout: Layout, places: range, choices: Choices, notes: list[Note]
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
    summing = totals.find(db, rows, body, {at for at, column in sheet.totals if column in places})
    if left_out := [line.at for line in sections] + summing.settled(choices.totals, notes):
        rows += f" AND rowid NOT IN (SELECT unnest({left_out}))"
    [counts] = db.sql(f"SELECT {', '.join(f'count({cell})' for cell in cells)} {rows}").fetchall()
    # An empty column stays only if it has a heading of its own.
    own = layout.header[-1].cells if layout.header else [None] * places.stop
    kept = {
        at: count
        for at, count in zip(places, counts, strict=True)
        if count or (own[at] and layout.headings[at] not in layout.headings[:at])
    }
    first, *others = kept
    grouped = {group.column for group in summing.groups}
    if others and first not in grouped and 1 < kept[first] <= kept[others[0]] / 2:
        notes.append(Note("sparse", layout.headings[first] or "column 1"))
    shown = sorted({*grouped, *kept})
    named = {_grouped(at, summing.groups): layout.headings[at] if at >= 0 else "group" for at in shown}
    return _typed(db, sheet, rows, named, choices, notes)


def _grouped(column: int, groups: Sequence[totals.Group]) -> str:
    """SQL for a column's cells, with each group's label in all of its rows."""
    cases = " ".join(
        f"WHEN rowid BETWEEN {group.first} AND {group.last} THEN {literal(group.label)}"
        for group in groups
        if group.column == column
    )
    own = f"c{column}" if column >= 0 else "NULL"
    return f"(CASE {cases} ELSE {own} END)" if cases else own


def _sections(body: Sequence[Line]) -> list[Line]:
    """Lines such as `Posted transactions`, alone in a column of dates."""
    dated = {at for line in body for at in line.filled[:1] if not line.is_lone and look_of(line.cells[at]) == "date"}
    undated = {at for line in body[:-1] for at in dated if not line.is_lone and look_of(line.cells[at]) == "text"}
    titles = [line for line in body if line.is_lone and look_of(line.label) == "text"]
    return [line for line in titles if line.filled[0] in dated - undated]


def _typed(
    db: DuckDBPyConnection, sheet: Sheet, rows: str, cells: dict[str, str], choices: Choices, notes: list[Note]
) -> Found:
    """`cells` has the SQL for each column, and its heading."""
    names = apart([heading or f"column {number}" for number, heading in enumerate(cells.values(), 1)])
    found = columns.readings(db, rows, dict(zip(cells, names, strict=True)), sheet, choices, notes)
    headings = apart([one.heading for one in found])
    typed = ", ".join(f"{one.sql} AS {quoted(heading)}" for one, heading in zip(found, headings, strict=True))
    # A join, as with the totals' list, need not keep the order of the rows.
    order = " ORDER BY lines.rowid" if "unnest" in rows else ""
    return Found(sheet.title, db.sql(f"SELECT {typed} {rows}{order}"), notes, [one.zone for one in found])
