"""What the model is told about a turn's tables, within a budget however many and wide they are."""

from collections.abc import Mapping, Sequence

from sources.queries.sql import quoted
from sources.table import Column, Table
from sources.terms import WARNINGS

CHARACTERS = 12_000
LEAST = 120
"""What each table gets, however many there are."""
NOTES = 10
ABOUT = 300
"""The characters of one description."""
PROMPT = (
    "Take facts from these tables, and never retype or guess their values. A table or chart block holds its own "
    "DuckDB query. Call `query` only to look at results before you write."
)
_MEASURES = (
    "A measure is the team's own definition, so always use it for what it names. Write it as a column, with no sum() "
    "around it, and GROUP BY the other columns. It is right across any join. For its total, query it with no groups."
)
_SHORTENED = "Where a list is cut short, call `query` with DESCRIBE and the table's name."


def outline(
    tables: Sequence[tuple[Table, str]],
    remarks: Sequence[str],
    joins: Mapping[str, Sequence[str]] = {},
    others: Sequence[tuple[Table, str]] = (),
) -> str:
    """Each table comes with its description. What a small table leaves of its share goes to the larger ones.

    `joins` are by a table's name. The `others` get a line each, for as long as there is room.
    """
    whole = [_described(table, description, joins.get(table.name, ())) for table, description in tables]
    lines, left = list(whole), CHARACTERS - min(CHARACTERS // 2, len(others) * LEAST)
    for done, at in enumerate(sorted(range(len(tables)), key=lambda at: len(whole[at]))):
        if len(whole[at]) > (share := max(LEAST, left // (len(tables) - done))):
            lines[at] = _brief(*tables[at], joins.get(tables[at][0].name, ()), share)
        left -= len(lines[at])
    left = CHARACTERS - sum(map(len, lines))
    for table, description in others:
        line = _brief(table, description, joins.get(table.name, ()), 2 * LEAST, has_size=False)
        if (left := left - len(line)) < 0:
            break
        lines.append(line)
    prompt = [PROMPT, *([_SHORTENED] if lines != whole else [])]
    if any(table.meaning.measures for table, _ in [*tables, *others]):
        prompt.append(_MEASURES)
    return "\n- ".join([" ".join(prompt), *lines, *remarks])


def _heading(table: Table, description: str) -> str:
    size = (
        f"over {table.count:,} rows, of which the first are described" if table.is_sample else f"{table.count:,} rows"
    )
    size = "whose values are not described" if table.is_sample and not table.count else size
    repeats = f", {table.duplicates:,} of them repeating another" if table.duplicates else ""
    age = f", as of {table.as_of}" if table.as_of else ""
    own = " They are all that this person may see, and need no filter for that." if table.meaning.is_personal else ""
    return f"{quoted(table.name)}, {size}{repeats}{age}.{own} {description}".strip()


def _about(table: Table, description: str) -> str:
    query = f"It is: {table.meaning.query}" if table.meaning.query not in ("", description) else ""
    return " ".join(filter(None, [description, table.meaning.about[:ABOUT], query[:ABOUT]]))


def _described(table: Table, description: str, joins: Sequence[str]) -> str:
    ranked = sorted(table.notes, key=lambda note: note.what not in WARNINGS)
    notes = [f"({str(note)[:500]})" for note in ranked[:NOTES]]
    more = [f"({len(table.notes) - NOTES} more such notes.)"] if len(table.notes) > NOTES else []
    columns = [_column(column, table.meaning.columns.get(column.name, "")) for column in table.columns]
    measures = [f"Measure {quoted(heading)} = {sql}" for heading, sql in table.meaning.measures.items()]
    joined = [f"Joins on {join}" for join in joins]
    return "\n  ".join([_heading(table, _about(table, description)), *columns, *measures, *joined, *notes, *more])


def _column(column: Column, about: str) -> str:
    kind = f" {column.kind}" if column.kind in ("identifier", "year") else ""
    zone = f" in {column.zone}" if column.zone else ""
    facts = ". ".join(filter(None, [column.facts, " ".join(about.split())[:ABOUT]]))
    return f"{quoted(column.name)} {column.type}{kind}{zone}: {facts}".removesuffix(": ")


def _brief(table: Table, description: str, joins: Sequence[str], share: int, *, has_size: bool = True) -> str:
    warnings = " ".join(f"({str(note)[:200]})" for note in table.notes if note.what in WARNINGS)[: share // 2]
    names = ", ".join(quoted(column.name) for column in table.columns)
    about = _about(table, description)[: share // 3]
    heading = _heading(table, about) if has_size else f"{quoted(table.name)}. {about}".strip()
    measures = f"Measures: {', '.join(map(quoted, table.meaning.measures))}." if table.meaning.measures else ""
    line = " ".join(filter(None, [heading, warnings, measures, f"Columns: {names}"]))
    joined = f"{line}. Joins on {'; '.join(joins)}"
    line = joined if joins and has_size and len(joined) <= share else line
    return line if len(line) <= share else f"{line[:share].rpartition(', ')[0]}, … ({len(table.columns)} columns)"
