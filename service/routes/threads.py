"""A user's own threads: list, reopen, export and delete."""

from base64 import b64encode
from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic_core import to_json

from flows.delivery.page import ACTIVITY
from flows.errors import Code, TurnError
from flows.store.thread import Entry, Thread
from flows.store.threads import Threads
from flows.turn.answer import Answer
from renderers.check import payload
from renderers.widget import Json
from service import limits
from service.agui.run_input import is_id

router = APIRouter(prefix="/threads")


def _store(request: Request) -> Threads:
    threads: Threads = request.app.state.assistant.threads
    return threads


def _owner(request: Request) -> str:
    name: str = request.state.user.name
    if not name:
        raise TurnError(Code.FORBIDDEN, "threads are listed and read only for a named user")
    return name


def _id(thread_id: str) -> str:
    if not is_id(thread_id):
        raise TurnError(Code.NOT_FOUND)
    return thread_id


Store = Annotated[Threads, Depends(_store)]
Owner = Annotated[str, Depends(_owner)]
Id = Annotated[str, Depends(_id)]


@router.get("")
def list_threads(
    store: Store,
    owner: Owner,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> list[Json]:
    threads = store.of(owner, limit, offset)
    return [
        t | {"title": t["title"] or "", "updated": datetime.fromtimestamp(t["updated"] / 1000, UTC)} for t in threads
    ]


@router.get("/{thread_id:path}/export")
def export_thread(store: Store, owner: Owner, thread_id: Id) -> Response:
    headers = {"content-disposition": 'attachment; filename="thread.json"'}
    return Response(to_json(store.export(owner, thread_id), indent=1), media_type="application/json", headers=headers)


@router.get("/{thread_id:path}")
def open_thread(store: Store, owner: Owner, thread_id: Id) -> Response:
    thread = store.find(owner, thread_id)
    messages = [message for entry in thread.branch(most=limits.MESSAGES) for message in _messages(thread, entry)]
    notes = {"state": thread.notes.get("state") or {}, "error": thread.notes.get("error")}
    body = to_json({"id": thread_id, "title": thread.title or "", "messages": messages, **notes})
    return Response(body, media_type="application/json", headers={"cache-control": "no-store"})


@router.delete("/{thread_id:path}", status_code=204)
def delete_thread(store: Store, owner: Owner, thread_id: Id) -> None:
    store.delete(owner, thread_id)


def _messages(thread: Thread, entry: Entry) -> list[Json]:
    """A stored message in AG-UI's shape, after its widget."""
    if entry.shown and (answer := Answer.stored(thread, entry)).widget:
        content = payload(answer.widget) | {"spec": answer.widget.spec}
        activity = {"id": answer.id, "role": "activity", "activityType": ACTIVITY, "content": content}
        return [activity, entry.body | {"content": answer.text}]
    if isinstance(entry.body["content"], list):
        return [entry.body | {"content": [_part(thread, part) for part in entry.body["content"]]}]
    return [entry.body]


def _part(thread: Thread, part: Json) -> Json:
    if "file" in part:
        source = {"type": "data", "mimeType": part["mime"], "value": b64encode(thread.file(part["file"])).decode()}
        return {"type": part["type"], "source": source, "metadata": {"filename": part["name"]}}
    return {"type": "image", "source": {"type": "url", "value": part["url"]}} if "url" in part else part
