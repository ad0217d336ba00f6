"""A user's own threads: list, search, reopen, rejoin, rename, export and delete."""

from base64 import b64encode
from datetime import UTC, datetime
from typing import Annotated, Literal
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, StringConstraints
from pydantic_core import to_json
from starlette.types import ASGIApp, Receive, Scope, Send

from flows.answers.stored import StoredAnswers, read
from flows.delivery.client import Client
from flows.delivery.recorder import PAGE, messages_of
from flows.errors import Code, TurnError
from flows.events import PROSE
from flows.store import approvals, transcript
from flows.store.relay import Live
from flows.store.thread import Entry, Thread
from flows.store.threads import Threads
from renderers.output.images import defused
from renderers.widget import Json
from service import limits
from service.agui import wire
from service.routes.saved_thread import thread_file
from service.routes.widgets import as_file
from service.run_input import is_id

router = APIRouter(prefix="/threads")
SLASH = "\x1f"
"""It stands for an escaped slash while a request is routed. No id has it."""


def _store(request: Request) -> Threads:
    threads: Threads = request.app.state.assistant.threads
    return threads


def _owner(request: Request) -> str:
    name: str = request.state.user.name
    if not name:
        raise TurnError(Code.FORBIDDEN, "threads are listed and read only for a user named in TOUCHABLE_USER_HEADER")
    return name


class EscapedIds:
    """Keeps the `%2F` of an id such as `a/export` until the route is known, or it would be read as an export of `a`."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        raw = (scope.get("raw_path") or b"").decode("latin-1")
        if "/threads/" in raw and "%2f" in raw.lower():
            scope["path"] = "/".join(unquote(segment).replace("/", SLASH) for segment in raw.split("/"))
        await self._app(scope, receive, send)


def _id(thread_id: str) -> str:
    if not is_id(thread_id := thread_id.replace(SLASH, "/")):
        raise TurnError(Code.NOT_FOUND)
    return thread_id


Store = Annotated[Threads, Depends(_store)]
Owner = Annotated[str, Depends(_owner)]
Id = Annotated[str, Depends(_id)]


def _running(store: Store, owner: Owner, thread_id: Id) -> Live | None:
    return store.running(owner, thread_id)


Running = Annotated[Live | None, Depends(_running)]
Line = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")
]


class Change(BaseModel):
    title: Line | None = None
    version: str | None = None
    """One of a message's `versions`. Its branch becomes the current one."""


class Controls(BaseModel):
    widget: Line
    state: Json

    def bounded(self) -> Json:
        if len(to_json(self.state)) > limits.CONTROLS_BYTES:
            raise TurnError(Code.TOO_LARGE, f"a widget's controls may have {limits.CONTROLS_BYTES:,} bytes")
        return self.state


@router.get("")
def list_threads(
    store: Store,
    owner: Owner,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    search: Annotated[str, Query(max_length=200)] = "",
) -> list[Json]:
    threads = store.of(owner, limit, offset, search)
    return [thread | {"updated": datetime.fromtimestamp(thread["updated"] / 1000, UTC)} for thread in threads]


@router.get("/{thread_id:path}/export")
def export_thread(
    request: Request,
    store: Store,
    owner: Owner,
    thread_id: Id,
    format: Literal["json", "md", "html", "docx", "pptx", "xlsx"] = "json",
) -> Response:
    if format == "json":
        headers = {"content-disposition": 'attachment; filename="thread.json"'}
        return Response(to_json(store.export(owner, thread_id), indent=1), 200, headers, "application/json")
    assistant = request.app.state.assistant
    return as_file(
        lambda: thread_file(StoredAnswers(assistant, request.state.user, store.find(owner, thread_id)), format)
    )


@router.get("/{thread_id:path}/events")
async def follow_turn(request: Request, running: Running) -> Response:
    """The events of the turn that is running, from its first."""
    if running is None:
        return Response(status_code=204)
    return StreamingResponse(request.app.state.live.follow(running), headers=wire.HEADERS)


@router.post("/{thread_id:path}/stop", status_code=204)
async def stop_turn(request: Request, running: Running) -> None:
    if running:
        await request.app.state.live.stop(running)


@router.get("/{thread_id:path}/controls")
def read_controls(store: Store, owner: Owner, thread_id: Id, response: Response) -> Json:
    response.headers["cache-control"] = "no-store"
    return {"controls": store.find(owner, thread_id).controls()}


@router.put("/{thread_id:path}/controls", status_code=204)
def keep_controls(store: Store, owner: Owner, thread_id: Id, controls: Controls) -> None:
    thread = store.find(owner, thread_id)
    # The turn that is running has not stored its widgets yet.
    if len(thread.controls().keys() | {controls.widget}) > sum(thread.notes.get("counts", {}).values()) + 32:
        raise TurnError(Code.BAD_REQUEST, "this thread has no such widget")
    thread.keep_controls(controls.widget, controls.bounded())


@router.get("/{thread_id:path}")
def open_thread(store: Store, owner: Owner, thread_id: Id, running: Running, as_written: bool = False) -> Response:
    # `running` is read first: a turn that ends meanwhile is then rejoined, and never shown as interrupted.
    thread = shown(store.find(owner, thread_id), PAGE, is_running=running is not None, as_written=as_written)
    return Response(to_json({"id": thread_id, **thread}), 200, {"cache-control": "no-store"}, "application/json")


@router.patch("/{thread_id:path}", status_code=204)
def change_thread(store: Store, owner: Owner, thread_id: Id, change: Change) -> None:
    thread = store.find(owner, thread_id)
    if change.version:
        store.show(thread, change.version)
    if change.title:
        store.rename(thread, change.title)


@router.delete("/{thread_id:path}", status_code=204)
def delete_thread(store: Store, owner: Owner, thread_id: Id) -> None:
    store.delete(owner, thread_id)


def shown(thread: Thread, client: Client, *, is_running: bool = False, as_written: bool = False) -> Json:
    """The current branch. After a retry that failed with nothing to show, that is the earlier answer's."""
    tree = thread.tree()
    head = thread.head if is_running or not thread.head else tree.tip(thread.head)
    messages, versions = [], {}
    for entry in (branch := thread.branch(head, most=limits.MESSAGES)):
        messages += (added := _messages(thread, entry, client))
        if added and len(nodes := tree.versions(entry.node)) > 1:
            versions[added[0]["id"]] = {"all": nodes, "current": entry.node}
    if not as_written:
        defuse(messages)
    return {
        "title": thread.title or "",
        "messages": messages,
        "state": thread.notes.get("state") or {},
        "error": thread.notes.get("error"),
        "errors": transcript.failures_on(thread, branch),
        "versions": versions,
        "controls": thread.controls(),
        "approvals": {id: record.to_json() for id, record in approvals.of(thread).items()},
        "running": is_running,
    }


def _messages(thread: Thread, entry: Entry, client: Client) -> list[Json]:
    """A stored message in AG-UI's shape. An answer may be several."""
    if entry.body["role"] == "assistant":
        return messages_of(entry.body["id"], read(thread, entry), entry.body.get("toolCalls", ()), client)
    if isinstance(entry.body["content"], list):
        return [entry.body | {"content": [_part(thread, part) for part in entry.body["content"]]}]
    return [entry.body]


def defuse(messages: list[Json]) -> None:
    """With the model's images as text, for a client that might load them."""
    answers = [message for message in messages if message["role"] == "assistant"]
    if any(defused(message["content"]) != message["content"] for message in answers):
        for message in answers:
            message["content"] = defused(message["content"])
            message.get("metadata", {}).get(PROSE, {}).pop("prose", None)  # the same text in pieces, for our page


def _part(thread: Thread, part: Json) -> Json:
    if "file" in part:
        source = {"type": "data", "mimeType": part["mime"], "value": b64encode(thread.file(part["file"])).decode()}
        metadata = {"filename": part["name"]} | ({"reading": part["reading"]} if "reading" in part else {})
        return {"type": part["type"], "source": source, "metadata": metadata}
    return {"type": "image", "source": {"type": "url", "value": part["url"]}} if "url" in part else part
