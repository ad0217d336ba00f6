"""What is certainly wrong with a widget, given its conversation. Only this sends a block back to the model."""

from collections import Counter
from collections.abc import MutableMapping
from dataclasses import replace

from renderers.answer.composer import compose
from renderers.answer.parts import Answer, Block
from renderers.check import check, source_of
from renderers.forms.grid import Provenance
from renderers.grounding import given_inputs, given_rows, points, template_fit
from renderers.grounding.conversation import Conversation
from renderers.language import language_of
from renderers.templates import template
from renderers.widget import Context, Json, SpecError, Widget


def grounded(written: Json, widget: Widget, conversation: Conversation | None, context: Context) -> Widget:
    """The widget, with its assumed inputs or recalled rows marked. Raises SpecError.

    `written` is its spec before it was compiled. With no conversation, only what is wrong in any is looked for.
    """
    reasons: list[str] = []
    if widget.form == "calculator":
        widget = marked(widget, conversation) if conversation else widget
        if "template" not in written:
            reasons += points.misuses(widget.spec)
        reasons += given_inputs.changes(widget.spec, conversation) if conversation else ()
    elif written.get("rows") and "rows" in widget.spec:
        reasons += given_rows.raw_formulas(written["columns"], written["rows"])
        if conversation:
            reasons += given_rows.changes(written["columns"], written["rows"], conversation)
            widget = widget if reasons else _with_origin(written, widget, conversation, context)
    elif conversation and (typed := _typed_into_query(written, widget)):
        reasons += given_rows.changes(typed["columns"], typed["rows"], conversation)
        widget = widget if reasons else _with_origin(typed, widget, conversation, context)
    if "template" in written and conversation:
        found = template.find(written["template"], context)
        template_fit.require_fit(
            found, widget.spec, [k for k, v in (written.get("values") or {}).items() if v is not None], conversation
        )
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:8])
    return widget


def marked(widget: Widget, conversation: Conversation) -> Widget:
    """A calculator with the inputs that nobody stated marked as assumed."""
    if widget.form != "calculator":
        return widget
    entries, views = [], []
    for entry, view in zip(widget.spec["inputs"], widget.compiled["inputs"], strict=True):
        is_a_pick = widget.spec.get("prebuilt") and "min" not in entry  # a template knows whether one was made
        assumed = entry.get("assumed", False) if is_a_pick else given_inputs.is_assumed(entry, conversation)
        entries.append(entry | ({"assumed": assumed} if assumed or "assumed" in entry else {}))
        views.append(view | {"assumed": assumed})
    return replace(widget, spec=widget.spec | {"inputs": entries}, compiled=widget.compiled | {"inputs": views})


def _typed_into_query(written: Json, widget: Widget) -> Json | None:
    """Rows that a query only lists, as `VALUES` does, are typed out all the same."""
    spec, query = widget.spec, written.get("query")
    if not query or not spec.get("rows") or spec.get("source", {}).get("origin"):
        return None
    return spec if given_rows.foreign_share(spec["columns"], spec["rows"], query) == 0 else None


def _with_origin(written: Json, widget: Widget, conversation: Conversation, context: Context) -> Widget:
    columns, rows = written["columns"], written["rows"]
    known = "\n".join([conversation.question[:200_000], conversation.said[-50_000:], conversation.answered[-50_000:]])
    if given_rows.foreign_share(columns, rows, known) <= 0.5:
        return widget
    has_numbers = any(type(cell) in (int, float) for row in rows[:50] for cell in row[1:])
    is_looked_up = given_rows.foreign_share(columns, rows, f"{known}\n{conversation.looked_up}") <= 0.5
    if has_numbers and is_looked_up and '"from":' in conversation.looked_up:
        raise SpecError("These rows retype a tool's result. Name it in `from:`, or write a query over it.")
    if is_looked_up:
        return widget
    if has_numbers and (name := given_rows.source_for(columns, rows, conversation, context)):
        raise SpecError(f"These rows are typed out, but such data is in the table {name}. Write a query over it.")
    view = Provenance(recalled=True).model_dump()
    return replace(
        widget, spec=widget.spec | {"source": {"recalled": True}}, compiled=widget.compiled | {"source": view}
    )


def checked_against(spec: Json, conversation: Conversation, context: Context) -> Widget:
    """A spec compiled, with the question's currency for a template, and then grounded. Raises SpecError."""
    context = replace(context, currency=lambda: conversation.currency)
    return grounded(spec, check(spec, context), conversation, context)


def on_its_own(text: str, context: Context) -> Answer:
    """A whole answer that has no conversation. A block may query an earlier one by its name. Raises SpecError."""
    counts, sources = Counter[str](), context.sources
    named: list[str] = []

    def accept(block: Block, written: Json, widget: Widget) -> Widget:
        widget = grounded(written, widget, None, context)
        counts[widget.form] += 1
        block.name = f"{widget.form}{counts[widget.form]}"
        if isinstance(sources, MutableMapping) and block.name not in sources and (rows := source_of(widget.spec)):
            sources[block.name] = rows
            named.append(block.name)
        return widget

    try:
        return compose(text, replace(context, language=context.language or language_of(text)), accept)
    finally:
        for name in named if isinstance(sources, MutableMapping) else ():
            del sources[name]  # type: ignore[attr-defined]
