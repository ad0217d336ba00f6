"""A dashboard of a thread, over the sources that the person who is asking now may read."""

import json
from contextlib import suppress
from dataclasses import replace

from pydantic import TypeAdapter, ValidationError

from flows.assistant import Assistant
from flows.dashboards.narrowing import Dashboard, Lost, Narrowed
from flows.dashboards.survey import Survey
from flows.errors import Code, TurnError
from flows.prompting.history import EarlierRows
from flows.request import User
from flows.store.thread import Thread
from flows.supply.documents import Documents
from flows.supply.sources import Sources
from renderers.answer.parts import Answer
from renderers.check import check, language_in
from renderers.widget import Context, Json, Widget

NARROWED = TypeAdapter(Narrowed)


def opened(assistant: Assistant, user: User, thread: Thread, widget_id: str) -> Dashboard:
    spec = thread.spec(widget_id)
    if spec["form"] != "dashboard":
        raise TurnError(Code.BAD_REQUEST, "that widget is no dashboard")
    branch = thread.branch(thread.node_of(widget_id))  # names mean what they did in its own turn
    sources = next((one for one in assistant.suppliers if isinstance(one, Sources)), Sources())
    catalog = sources.catalog(EarlierRows(branch, thread), user, thread, branch)
    for documents in (one for one in assistant.suppliers if isinstance(one, Documents)):
        documents.add_tables(catalog, user, thread, branch, json.dumps(spec, ensure_ascii=False).replace("\\n", " "))
    return Dashboard(spec, language_in(spec), Survey(catalog))


def narrowed_in(state: Json) -> Narrowed:
    try:
        return NARROWED.validate_python(state.get("narrowed", {}))
    except ValidationError:  # a state may be anything
        return {}


def for_file(dashboard: Dashboard, state: Json, format: str) -> Widget:
    """A web page starts with the filters where they were left, and can clear them. Other files hold what they leave."""
    narrowed = narrowed_in(state)
    return check(dashboard.carrying(narrowed) if format == "html" else dashboard.narrowed_to(narrowed), Context())


def as_saved(assistant: Assistant, user: User, thread: Thread, answer: Answer, format: str) -> Answer:
    """The answer with each dashboard ready for a file. One whose source is lost stays as it was first shown."""
    states = thread.controls()
    ready = {}
    for block in (block for block, widget in answer.widgets if widget.form == "dashboard"):
        with suppress(Lost):
            widget = for_file(opened(assistant, user, thread, block.id), states.get(block.id, {}), format)
            ready[id(block)] = replace(block, widget=widget)
    return replace(answer, parts=[ready.get(id(part), part) for part in answer.parts])
