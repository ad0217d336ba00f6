"""What the model is told about a turn's tables, within a budget however many and wide they are."""

from collections.abc import Sequence

from sources.queries.sql import quoted
from sources.table import Column, Table
from sources.terms import WARNINGS

CHARACTERS = 12_000
LEAST = 120
"""What each table gets, however many there are."""
NOTES = 10
PROMPT = (
    "Take facts from these tables, and never retype or guess their values. A table or chart block holds its own "
    "DuckDB query. Call `query` only to look at results before you write."
)
_SHORTENED = "Where a list is cut short, call `query` with DESCRIBE and the table's name."


def outline(tables: Sequence[tuple[Table, str]], remarks: Sequence[str]) -> str:
    """Each table comes with its description. What a small table leaves of its share goes to the larger ones."""
    whole = [_described(table, description) for table, description in tables]
    lines, left = list(whole), CHARACTERS
    for done, at in enumerate(sorted(range(len(tables)), key=lambda at: len(whole[at]))):
        if len(whole[at]) > (share := max(LEAST, left // (len(tables) - done))):
            lines[at] = _brief(*tables[at], share)
        left -= len(lines[at])
    return "\n- ".join([PROMPT if lines == whole else f"{PROMPT} {_SHORTENED}", *lines, *remarks])


def _heading(table: Table, description: str) -> str:
    size = (
        f"over {table.count:,} rows, of which the first are described" if table.is_sample else f"{table.count:,} rows"
    )
    size = "whose values are not described" if table.is_sample and not table.count else size
    repeats = f", {table.duplicates:,} of them repeating another" if table.duplicates else ""
    age = f", as of {table.as_of}" if table.as_of else ""
    return f"{quoted(table.name)}, {size}{repeats}{age}. {description}".strip()


def _described(table: Table, description: str) -> str:
    ranked = sorted(table.notes, key=lambda note: note.what not in WARNINGS)
    notes = [f"({str(note)[:500]})" for note in ranked[:NOTES]]
    more = [f"({len(table.notes) - NOTES} more such notes.)"] if len(table.notes) > NOTES else []
    return "\n  ".join([_heading(table, description), *map(_column, table.columns), *notes, *more])


def _column(column: Column) -> str:
    kind = f" {column.kind}" if column.kind in ("identifier", "year") else ""
    zone = f" in {column.zone}" if column.zone else ""
    return f"{quoted(column.name)} {column.type}{kind}{zone}: {column.facts}".removesuffix(": ")


def _brief(table: Table, description: str, share: int) -> str:
    warnings = " ".join(f"({str(note)[:200]})" for note in table.notes if note.what in WARNINGS)[: share // 2]
    names = ", ".join(quoted(column.name) for column in table.columns)
    line = " ".join(filter(None, [_heading(table, description[: share // 3]), warnings, f"Columns: {names}"]))
    return line if len(line) <= share else f"{line[:share].rpartition(', ')[0]}, … ({len(table.columns)} columns)"
