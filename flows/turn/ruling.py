"""The turns that no model writes: a press of a table's chart button, and every turn of an assistant with no model."""

from collections.abc import Sequence

from flows.answers.stored import EarlierWidgets
from flows.assistant import Assistant
from flows.keyless import chart_button, passages, rules
from flows.keyless.asked import Asked, Ruled
from flows.prompting.history import attachments
from flows.request import Request
from flows.store.thread import Entry
from flows.store.transcript import text_of
from flows.tools.toolbox import Toolbox
from renderers.language import language_of
from renderers.output.a2ui import CHART_ACTION
from sources import describing


def by_rule(
    assistant: Assistant, request: Request, branch: Sequence[Entry], toolbox: Toolbox, earlier: EarlierWidgets
) -> tuple[Ruled, str] | None:
    """The answer and the name of what gave it, or None if this turn is the model's."""
    action = request.action or {}
    if action.get("name") == CHART_ACTION:
        context = action.get("context")
        table = context.get("table") if isinstance(context, dict) else None
        return chart_button.chart_of(earlier.answers.widget(str(table).replace("\0", ""))[1].spec), chart_button.NAME
    if assistant.model:
        return None
    asked = _asked(assistant, request, branch, toolbox, earlier)
    ruled = rules.answer(asked)
    if ruled.declined and asked.form in (None, "text") and toolbox.reading and toolbox.reading.best:
        ruled = passages.answer(toolbox.reading.best, asked.language)
    return ruled, rules.NAME


def _asked(
    assistant: Assistant, request: Request, branch: Sequence[Entry], toolbox: Toolbox, earlier: EarlierWidgets
) -> Asked:
    questions = (text_of(entry.body) for entry in reversed(branch) if entry.body["role"] == "user")
    question, before = next(questions, ""), next(questions, "")
    answers = [entry for entry in reversed(branch) if entry.body["role"] == "assistant"]
    catalog = toolbox.catalog
    return Asked(
        question=question,
        language=language_of(question),
        form=request.options.get("form"),
        previous_form=(answers[0].form or "text") if answers else None,
        earlier_question=before,
        last_spec=next((earlier.spec(entry.widgets[0]["name"]) for entry in answers[:3] if entry.form), None),
        sources=toolbox.sources,
        tables={name: catalog.listed[name].description for name in describing.likeliest(catalog, question)},
        files=[name for name, one in catalog.listed.items() if one.owner == "attached"],
        has_attachment=bool(attachments(branch[-1])),
        query=catalog.query,
        templates=assistant.templates,
    )
