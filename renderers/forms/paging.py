"""A table that holds only the first rows of a result has its query sort, search and read on, a page at a time."""

from collections.abc import Sequence
from dataclasses import replace

from renderers.forms import grid
from renderers.formulas import engine
from renderers.widget import ROWS, Cell, Context, Json, Page, SpecError, Widget

PAGE_ROWS = 1000
MAX_WORDS = 12


def is_paged(widget: Widget) -> bool:
    return bool(widget.compiled.get("has_pages"))


def page_of(widget: Widget, state: Json, start: int, context: Context, count: int = PAGE_ROWS) -> Json:
    """What the table's view has in place of its own `columns`, `rows` and `source`, with how many rows were `found`.

    `context` has the blocks before it. Raises SpecError.
    """
    if not (is_paged(widget) and context.data):
        raise SpecError("This widget has no more rows to read.")
    columns = widget.compiled["columns"]
    filters, places = state.get("filters") or {}, {str(at) for at in range(len(columns))}
    if not isinstance(filters, dict) or filters.keys() - places:
        raise SpecError(f"filters: name each by its column's place, from 0 to {len(columns) - 1}.")
    asked = engine.understood(columns, grid.arrangement(state, widget.language))
    if len(asked["words"]) > MAX_WORDS:
        raise SpecError(f"A search may have {MAX_WORDS} words.")
    for at in [test["at"] for test in asked["tests"] if "bounds" in test] + (asked["sort"] or [])[:1]:
        is_text = columns[at]["numeric"] and any(isinstance(row[at], str) for row in widget.spec["rows"])
        if is_text or "iso" in columns[at]:
            raise SpecError(f"The query gives {columns[at]['label']} as text, so it cannot put that column in order.")
    digits, compares = [column["digits"] for column in columns], bool(asked["tests"] or asked["words"])
    rounded = [compares and _is_rounded(widget.spec["rows"], at, own) for at, own in enumerate(digits)]
    page = Page(start, count, digits, rounded, **asked)
    scopes = {block.name: block.widget.scopes for block in context.before if block.widget}
    blocks = {name: own[0].nodes[ROWS].value() for name, own in scopes.items() if own and ROWS in own[0].nodes}
    found, total = context.data.page(grid.source(widget.spec), page, blocks)
    shown = grid.with_rows(columns, found.rows)
    return shown | {"source": widget.compiled["source"] | {"as_of": found.as_of}, "found": total}


def _is_rounded(rows: Sequence[Sequence[Cell]], at: int, digits: int | None) -> bool:
    fractions = (cell for row in rows if isinstance(cell := row[at], float))
    return digits is not None and any(round(cell, digits) != cell for cell in fractions)


def on_screen(widget: Widget, state: Json, context: Context) -> Widget:
    """For a file: as many rows as the table holds, from the start of the whole result as it is sorted and searched."""
    view = page_of(widget, state, 0, context, len(widget.spec["rows"]))
    return replace(widget, compiled=widget.compiled | view | {"rearranged": True})
