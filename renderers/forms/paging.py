"""A table that holds only the first rows of a result has its query sort, search and read on, a page at a time."""

from dataclasses import replace

from renderers.forms import grid
from renderers.formulas import engine
from renderers.widget import ROWS, Context, Json, Page, SpecError, Widget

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
    asked = engine.understood(columns, grid.arrangement(state, widget.language))
    if len(asked["words"]) > MAX_WORDS:
        raise SpecError(f"A search may have {MAX_WORDS} words.")
    page = Page(start, count, [column["digits"] for column in columns], **asked)
    scopes = {block.name: block.widget.scopes for block in context.before if block.widget}
    blocks = {name: own[0].nodes[ROWS].value() for name, own in scopes.items() if own and ROWS in own[0].nodes}
    found, total = context.data.page(grid.source(widget.spec), page, blocks)
    shown = grid.with_rows(columns, found.rows)
    return shown | {"source": widget.compiled["source"] | {"as_of": found.as_of}, "found": total}


def on_screen(widget: Widget, state: Json, context: Context) -> Widget:
    """For a file: as many rows as the table holds, from the start of the whole result as it is sorted and searched."""
    view = page_of(widget, state, 0, context, len(widget.spec["rows"]))
    return replace(widget, compiled=widget.compiled | view | {"rearranged": True})
