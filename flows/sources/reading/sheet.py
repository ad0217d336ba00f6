"""Finds the table in a sheet's lines: below any title, and without empty rows, repeated headers, notes or totals."""

import re
from collections.abc import Sequence
from itertools import pairwise

from duckdb import DuckDBPyConnection, DuckDBPyRelation

from flows.sources.reading.columns import literal, quoted, unit_of
from renderers.quantities import formatting

HEAD_ROWS = 60
TOTAL = r"(?i)(grand )?totals?:?|sum|합 ?계|총 ?계|총합"
NOTE = r"(?i)(#|※|\*|```|source|note|generated|exported|출처|주[:)]|단위).*"
NUMBER = re.compile(r"[-+]?[$₩€£¥]?\d[\d,.]{0,30}[%원]?")
PERIOD = re.compile(r"(19|20)\d\d(\.?[0-3]\d){0,2}")
RULE = re.compile(r":?-+:?")

Line = Sequence[str | None]


def find_table(connection: DuckDBPyConnection, lines: DuckDBPyRelation, scratch: str) -> DuckDBPyRelation | None:
    """The rows under the header, as text columns named by it. They are kept in the temporary table `scratch`."""
    names = lines.columns
    trimmed = lines.project(", ".join(f"nullif(trim({name}), '') AS {name}" for name in names))
    filled = trimmed.filter(f"coalesce({', '.join(names)}) IS NOT NULL")
    filled.query("rows_of_a_file", f"CREATE OR REPLACE TEMP TABLE {scratch} AS FROM rows_of_a_file")
    head = connection.sql(f"FROM {scratch} LIMIT {HEAD_ROWS}").fetchall()
    if not head:
        return None
    first = _header_place(head)
    header, below = head[first], head[first + 1] if len(head) > first + 1 else ()
    kept = [at for at in range(len(header)) if any(line[at] is not None for line in head[first:])]
    found = _units(below)
    if _is_data(header, below):
        header, first = (None,) * len(header), first - 1

    headings: list[str] = []
    for at in kept:
        heading = formatting.header(
            " ".join((header[at] or f"column {at + 1}").split())[:150], found[at] if found else ""
        )
        headings.append(f"{heading} {at + 1}" if heading.casefold() in map(str.casefold, headings) else heading)

    lead, *rest = (names[at] for at in kept)
    repeated = " AND ".join(f"{names[at]} IS NOT DISTINCT FROM {literal(header[at])}" for at in kept)
    alone = f"coalesce({', '.join(rest)}) IS NULL" if rest else "false"
    note = f"{alone} AND regexp_full_match({lead}, {literal(NOTE)})"
    total = f"rowid >= (SELECT count(*) - 4 FROM {scratch}) AND regexp_full_match({lead}, {literal(TOTAL)})"
    columns = ", ".join(f"{names[at]} AS {quoted(heading)}" for at, heading in zip(kept, headings, strict=True))
    return connection.sql(
        f"SELECT {columns} FROM {scratch} WHERE rowid > {first + bool(found)} "
        f"AND CASE WHEN {repeated} THEN false WHEN {note} THEN false WHEN {total} THEN false ELSE true END"
    )


def _header_place(head: Sequence[Line]) -> int:
    """The first line that is as full as the table's rows are. The corner above row labels may be blank."""
    counts = [sum(cell is not None for cell in line) for line in head]
    usual = max(counts, key=lambda count: (count > 1, count * counts.count(count)))
    body = head[len(counts) - 1 - counts[::-1].index(usual)]
    corner = next(at for at, cell in enumerate(body) if cell is not None)
    return next(place for place, line in enumerate(head) if counts[place] + (line[corner] is None) >= usual)


def _is_data(line: Line, below: Line) -> bool:
    """A file with no header starts with numbers above numbers. Periods and evenly spaced sizes can be headings."""
    above = [cell or "" for cell, under in zip(line, below, strict=False) if NUMBER.fullmatch(under or "")]
    steps = {int(b) - int(a) for a, b in pairwise(above)} if len(above) > 2 and all(map(str.isdecimal, above)) else ()
    are_headings = all(map(PERIOD.fullmatch, above)) or (len(steps) == 1 and 0 not in steps)
    return all(map(NUMBER.fullmatch, above)) and not are_headings


def _units(line: Line) -> list[str]:
    """A line of nothing but units, or a Markdown table's rule, belongs to the header. Any other gives nothing."""
    found = ["" if not cell or RULE.fullmatch(cell) else unit_of(cell.strip("()[]")) for cell in line]
    return (
        []
        if None in found or not (any(found) or "--" in "".join(filter(None, line)))
        else [unit or "" for unit in found]
    )
