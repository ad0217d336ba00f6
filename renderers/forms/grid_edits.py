"""An edit of a table or a chart: which of its rows and columns each new line means."""

import re
from dataclasses import replace

from renderers.forms import editing, notation
from renderers.forms.editing import Item
from renderers.forms.grid_lines import IS_A_ROW, TICKS
from renderers.forms.notation import Block
from renderers.quantities import kinds, literals
from renderers.quantities.headings import less_brackets, split_unit

STARTS_AS_QUERY = re.compile(r"\(*\s*(?:select|with|pivot|unpivot|from|values)\s+[^\s|]", re.IGNORECASE)
ADDED = "+ "
"""Before a row, it says that the row replaces none."""


def items(block: Block) -> list[Item]:
    """A query is one item. Rows, and their headings, are known by their first cells."""
    if STARTS_AS_QUERY.match(block.body) and not IS_A_ROW.search(block.lines[0]):
        return [Item("query", block.body.strip())]
    rows = notation.rows(block.less_closing_words().lines)
    return list(map(_row_item, rows))


def _row_item(row: list[str]) -> Item:
    """A box to tick names nothing. A ledger has several rows a day, so a date goes with the words that follow it."""
    cells = [cell for cell in row if cell.lower() not in TICKS] or row
    is_entry = len(cells) > 2 and kinds.moments(cells[:1]) and cells[1] and not literals.read(cells[1])
    naming = cells[: 2 if is_entry else 1]
    value = ", ".join(cell for cell in row if cell not in naming)
    return Item(" | ".join(naming), notation.joined(row), naming[-1], value, aliases=naming)


def edited(old: Block, new: Block) -> Block:
    """A new query, or a new `from:`, takes the place of whatever gave the rows."""
    gives_rows = ["query" in [item.key for item in items(block)] or "from" in block.options for block in (old, new)]
    if gives_rows[1] or (gives_rows[0] and new.body):
        old = Block(old.title, {key: texts for key, texts in old.options.items() if key not in ("from", "columns")})
    elif not gives_rows[0] and old.body:
        added = [line.removeprefix(ADDED) for line in new.lines if line.startswith(ADDED)]
        new = replace(new, body="\n".join(line for line in new.lines if not line.startswith(ADDED)))
        old, new = _in_the_same_columns(old, new)
        _require_one_meaning(old, new)
        laid_over = editing.edited(old, new, items, _keeping_units)
        return replace(laid_over, body="\n".join([laid_over.body, *added]))
    return editing.edited(old, new, items, _keeping_units)


def _require_one_meaning(old: Block, new: Block) -> None:
    """A row with an old row's date and other words may correct that row, or be one more for the day."""
    dropped = editing.dropped(old, new, items)
    kept = [row for row in items(old) if row.key not in dropped]
    rewritten = {row.key.casefold() for row in items(new)}
    for row in items(new):
        same_day = [other for other in kept if other.aliases[0] == row.aliases[0]]
        is_known = any(other.key.casefold() == row.key.casefold() for other in same_day)
        if not is_known and (rival := next((o for o in same_day if o.key.casefold() not in rewritten), None)):
            cure = f"To add it, write `{ADDED}` before it. To replace that row, also write `drop: {rival.key}`."
            raise notation.fault(row.text, f"the table already has `{rival.text}`. {cure}")


def _in_the_same_columns(old: Block, new: Block) -> tuple[Block, Block]:
    """An edit may drop a column, and under headings of its own may give only some columns, or new ones."""
    (headings, *before), after = notation.rows(old.lines), notation.rows(new.less_closing_words().lines)
    stems = [less_brackets(heading).casefold() for heading in headings]
    named = [name.strip() for text in new.options.get("drop", ()) for name in text.split(",")]
    gone = [name for name in named if name.casefold() in stems[1:]]
    given = [less_brackets(cell).casefold() for cell in after[0]] if after else []
    is_partial = given[:1] == stems[:1] and len(given) != len(stems)
    if not (gone or is_partial):
        return old, new
    known = dict(zip(stems, headings, strict=True))
    if given[:1] == stems[:1]:
        known = dict(zip([*stems, *given], [*headings, *after.pop(0)], strict=True)) | known
    kept = [stem for stem in known if stem not in map(str.casefold, gone)]
    if given[:1] != stems[:1]:
        given = kept if after and len(after[0]) == len(kept) else stems
    rows = [dict(zip(stems, row, strict=True)) for row in before]
    by_name = {row[stems[0]].casefold(): row for row in rows}
    changed = [by_name.get(row[0].casefold(), {}) | dict(zip(given, row, strict=False)) for row in after]

    def body(some: list[dict[str, str]]) -> str:
        return "\n".join(f"| {notation.joined(row.get(stem, '') for stem in kept)} |" for row in some)

    others = [name for name in named if name not in gone]
    options = {key: texts for key, texts in new.options.items() if key != "drop"} | {"drop": [", ".join(others)]}
    return replace(old, body=body([known, *rows])), Block(new.title, options, body(changed))


def _keeping_units(old: str, new: str) -> str:
    """A heading that is written again without its unit keeps it."""
    known = {less_brackets(cell): cell for cell in notation.cells(old) if split_unit(cell)[1]}
    return notation.joined(known.get(cell, cell) for cell in notation.cells(new))
