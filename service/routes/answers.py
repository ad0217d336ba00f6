"""What the owner of a thread can do with an answer, with no model: work it out again, save it, edit it or refresh it.

The caller's groups decide each time which sources can be read.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag
from pydantic_core import to_json

from flows.answers.stored import StoredAnswers, read
from flows.errors import Code, TurnError
from flows.request import Request as Asking
from flows.store.thread import Entry
from flows.turn import by_hand, refresh
from renderers.answer import live, moving
from renderers.forms import paging
from renderers.forms.dashboard import rows_behind
from renderers.forms.filters import Value
from renderers.forms.grid import MAX_COLUMNS
from renderers.output.export import Format, export_answer, export_widget
from renderers.widget import Json, SpecError
from service import limits
from service.access import allowance
from service.routes.threads import Id, Line, Owner, Store
from service.routes.widgets import as_file, refusal

router = APIRouter(prefix="/threads")
Typed = Annotated[str, Field(max_length=200)]


class Mark(BaseModel):
    widget: Line
    tile: Annotated[int, Field(ge=1)]
    value: Value


class Sort(BaseModel):
    column: Annotated[int, Field(ge=0)]
    descending: bool


class Paging(BaseModel):
    widget: Line
    start: Annotated[int, Field(ge=0, le=2**53)]
    sort: Sort | None = None
    search: Typed = ""
    filters: Annotated[dict[Line, Typed], Field(max_length=MAX_COLUMNS)] = {}
    """By a column's place."""


Behind = Annotated[
    Annotated[Mark, Tag("mark")] | Annotated[Paging, Tag("page")],
    Discriminator(lambda given: "mark" if isinstance(given, dict) and "tile" in given else "page"),
]


class Recomputing(BaseModel):
    model_config = ConfigDict(extra="forbid")

    inputs: dict[Line, Json] = {}
    """By a widget's name, and then by an input's."""
    answer: Line | None = None
    behind: Behind | None = None
    """Asks for the rows behind one mark of a dashboard, or for a page of a cut table, in place of the parts."""
    anew: bool = False
    """Looks for a changed source even if no input has moved."""
    drawn: bool = False
    """Asks for what our own frames draw, in place of the parts."""


class Saving(BaseModel):
    widget: Line
    format: Format
    state: Json | None = None


class Editing(BaseModel):
    widget: Line
    lines: Annotated[str, Field(min_length=1, max_length=limits.MESSAGE_CHARACTERS)]


class Refreshing(BaseModel):
    answer: Line


def _answers(request: Request, store: Store, owner: Owner, thread_id: Id) -> StoredAnswers:
    return StoredAnswers(request.app.state.assistant, request.state.user, store.find(owner, thread_id))


Answers = Annotated[StoredAnswers, Depends(_answers)]


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except moving.Lost as error:
        raise TurnError(Code.FORBIDDEN, str(error)) from None
    except SpecError as error:
        raise TurnError(Code.BAD_REQUEST, str(error).encode(errors="replace").decode()) from None


def _spend(request: Request) -> None:
    request.app.state.recomputations.spend(allowance.caller_of(request, request.app.state.settings))


def _reply(content: Json, status: int = 200) -> Response:
    return Response(to_json(content), status, {"cache-control": "no-store"}, "application/json")


@router.post("/{thread_id:path}/recompute")
def recompute(request: Request, store: Store, owner: Owner, thread_id: Id, asked: Recomputing) -> Response:
    """An answer's `parts` at other values of its inputs. Nothing is stored."""
    _spend(request)
    answers = _answers(request, store, owner, thread_id)
    entry = _entry(answers, asked)
    first = read(answers.thread, entry)
    with _refusing():
        context = answers.context(entry, first)
        moved = moving.at(first, asked.inputs, context, checks_sources=asked.anew or isinstance(asked.behind, Mark))
        if mark := asked.behind:
            place = next((at for at, block in enumerate(moved.blocks) if mark.widget in (block.id, block.name)), None)
            if place is None or not (widget := moved.blocks[place].widget):
                raise SpecError(f"This answer has no widget {mark.widget!r}.")
            seen = replace(context, before=moved.blocks[:place])
            if isinstance(mark, Paging):
                is_newer = moving.is_outdated(first, context) and not moved.refreshed
                return _reply(paging.page_of(widget, mark.model_dump(), mark.start, seen) | {"is_newer": is_newer})
            return _reply({"rows": rows_behind(widget, mark.tile - 1, mark.value, seen).compiled})
    return _reply(live.reply(first, moved) if asked.drawn else {"parts": moved.listed(), "note": moved.refreshed_note})


def _entry(answers: StoredAnswers, asked: Recomputing) -> Entry:
    """With no `answer`, it is the one that holds the widgets that are named, or else the newest."""
    thread = answers.thread
    if asked.answer:
        return thread.branch(thread.answer_node(asked.answer), 1)[0]
    if widget := asked.behind.widget if asked.behind else next(iter(asked.inputs), None):
        return answers.holding(widget)
    if newest := next((entry for entry in reversed(thread.branch()) if entry.widgets), None):
        return newest
    raise TurnError(Code.BAD_REQUEST, "this thread has no widget")


@router.post("/{thread_id:path}/export")
def save_widget(request: Request, answers: Answers, saving: Saving) -> Response:
    """One widget as a file. It follows the other widgets of its answer, as those were left."""
    _spend(request)
    entry, tokens = answers.holding(saving.widget), request.app.state.assistant.theme
    widget = next(widget for widget in entry.widgets if saving.widget in (widget["id"], widget["name"]))
    if saving.state is not None:
        answers.states[widget["id"]] = saving.state
    with _refusing():
        answer = answers.for_widget_file(entry, widget["name"], saving.format)
    return as_file(lambda: export_widget(answer, widget["id"], saving.format, tokens, answers.states))


@router.get("/{thread_id:path}/answers/{message_id}")
def save_answer(request: Request, answers: Answers, message_id: str, format: Format = "html") -> Response:
    """One answer as a file, with its controls as they were left."""
    [entry] = answers.thread.branch(answers.thread.answer_node(message_id), 1)
    tokens = request.app.state.assistant.theme
    return as_file(lambda: export_answer(answers.for_file(entry, format), format, tokens, answers.states))


@router.get("/{thread_id:path}/widgets/{widget}/lines")
def widget_lines(answers: Answers, widget: Line) -> Response:
    """A widget in the notation, as it was left."""
    with _refusing():
        return _reply({"lines": by_hand.lines(answers, widget)})


@router.post("/{thread_id:path}/answers", status_code=201)
def edit_by_hand(request: Request, store: Store, _: Owner, thread_id: Id, editing: Editing) -> Response:
    """Adds the answer that a changed copy of a widget's lines gives."""
    allowance.spend_turn(store.db, request.app.state.settings, request, Asking.asking(editing.lines, thread_id))
    try:
        answered = by_hand.run(
            request.app.state.assistant, request.state.user, thread_id, editing.widget, editing.lines
        )
    except SpecError as error:
        return refusal(error)
    return _reply(answered.to_json(thread_id, {}), 201)


@router.post("/{thread_id:path}/refresh", status_code=201)
def refresh_answer(request: Request, store: Store, _: Owner, thread_id: Id, asked: Refreshing) -> Response:
    """Adds a new version of an answer, from today's data."""
    allowance.spend_turn(store.db, request.app.state.settings, request, Asking.asking(refresh.NAME, thread_id))
    try:
        answered = refresh.run(request.app.state.assistant, request.state.user, thread_id, asked.answer)
    except moving.Lost as error:
        raise TurnError(Code.FORBIDDEN, str(error)) from None
    except SpecError as error:
        return refusal(error)
    return _reply(answered.to_json(thread_id, {}), 201)
