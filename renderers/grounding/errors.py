"""What is certainly wrong with a widget that compiled, whatever the person said."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from renderers.answer.composer import compose
from renderers.answer.parts import Answer, Block
from renderers.check import check
from renderers.formulas.parser import FormulaError, parse
from renderers.graph import checks
from renderers.grounding import doubts
from renderers.grounding.conversation import Conversation
from renderers.grounding.row_origins import is_number
from renderers.grounding.written import Written
from renderers.language import language_of
from renderers.quantities.headings import split_unit
from renderers.widget import Context, Json, SpecError, Widget


def require_sound(written: Json, widget: Widget) -> None:
    """`written` is the widget's spec before it was compiled. Raises SpecError."""
    if written.get("rows") and "rows" in widget.spec and (reasons := list(_raw_formulas(written))):
        raise SpecError(*reasons)


def _raw_formulas(written: Json) -> Iterator[str]:
    """A table may list formulas, but not in a column of numbers."""
    for at, heading in enumerate(written["columns"]):
        cells = [row[at] for row in written["rows"]]
        is_numeric = split_unit(heading)[1] or any(map(is_number, cells))
        for cell in (cell for cell in cells if isinstance(cell, str)):
            if re.fullmatch(r"[^`]*\{(?:=[^}]|[A-Z]+\().*", cell) or (is_numeric and _is_formula(cell)):
                yield f"The cell {cell[:40]!r} holds a formula. Compute a column with `add:`, and a total in the prose."
                return


def _is_formula(cell: str) -> bool:
    with suppress(FormulaError):
        nodes = list(parse(cell).walk()) if re.search(r"^=|\*|^[A-Z]+\(", cell) else []
        return any(node.kind in ("call", "operator") for node in nodes)
    return False


def checked_against(spec: Json, conversation: Conversation, context: Context) -> Widget:
    """A spec that rules made from a question. With no model to ask, they decline on a doubt too. Raises SpecError."""
    context = replace(context, currency=lambda: conversation.currency)
    require_sound(spec, widget := check(spec, context))
    checks.require_sound(widget)
    widget, found = doubts.of_block(Written(spec, widget, conversation, context))
    is_only_recalled = len(found) == 1 and widget.spec.get("source", {}).get("recalled") and not found[0].question
    if found and not is_only_recalled:
        raise SpecError(*(doubt.text for doubt in found))
    return widget


def accept_sound(block: Block, written: Json, widget: Widget) -> Widget:
    """For a composer whose blocks no model wrote in this conversation."""
    require_sound(written, widget)
    return widget


def on_its_own(text: str, context: Context) -> Answer:
    """A whole answer that has no conversation. Raises SpecError."""
    return compose(text, replace(context, language=context.language or language_of(text)), accept_sound)
