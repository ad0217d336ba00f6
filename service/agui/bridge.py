"""All that the AG-UI bridge needs around it. `tests/service/agui/test_bridge.py` shows why each part is here."""

import asyncio
import logging
import os
import time
from concurrent.futures import ThreadPoolExecutor

import jiter
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.routing import get_route_path  # type: ignore[attr-defined]
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.events import ENVELOPE
from flows.store import rates
from flows.store.transcript import text_of
from flows.turn.turn import Turn, current
from renderers.widget import Json
from service import limits, monitoring
from service.agui import run_input
from service.assistant import for_visitor
from service.settings import Settings

KEEP_ALIVE_SECONDS = 15
HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-cache, no-transform"),
    (b"x-accel-buffering", b"no"),  # or nginx holds the tokens back
]

# The bridge runs 16 turns unless told otherwise, and its own time limit would leave the model running.
os.environ.update(AGUI_CREWAI_MAX_CONVERSATION_WORKERS=str(limits.TURNS_AT_ONCE), AGUI_CREWAI_FLOW_TIMEOUT_SECONDS="0")
# It logs a traceback for every failed turn, in words that may quote the thread. Ours have their own log line.
logging.getLogger("ag_ui_crewai.endpoint").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], TurnError))
)
# It warns that it must copy a Flow field by field. That holds for any Flow, and needs nothing of an operator.
logging.getLogger("ag_ui_crewai._copyutil").setLevel(logging.ERROR)


class AroundBridge:
    """Prepares a turn before the bridge sees the request, and mends the events that come back."""

    def __init__(self, app: ASGIApp, path: str, assistant: Assistant, settings: Settings) -> None:
        self.app = app
        self._path = path
        self._assistant = assistant
        self._settings = settings
        self._rate = settings.rate_limit or (limits.DEPLOYED_RATE if settings.is_deployment else None)
        self._running = 0
        self._openers = ThreadPoolExecutor(32, "touchable-open")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or get_route_path(scope) != self._path:
            await self.app(scope, receive, send)
            return
        http = HttpRequest(scope, receive)
        assistant = for_visitor(self._assistant, self._settings, http.headers)
        try:
            body = await http.body()
        except ClientDisconnect:
            return
        if self._running >= limits.TURNS_AT_ONCE:
            raise TurnError(Code.SERVER_BUSY, retry_after=2)
        self._running += 1
        try:
            started = time.monotonic()
            turn = await asyncio.get_running_loop().run_in_executor(self._openers, self._open, assistant, body, http)
            await Run(turn, send, started).through(self.app, scope, receive)
        finally:
            self._running -= 1

    def _open(self, assistant: Assistant, body: bytes, http: HttpRequest) -> Turn:
        user = http.state.user
        turn = Turn(assistant, run_input.read(body, user))
        if self._rate:  # visitors can drop their cookie, and callers can name nobody, so those count by address
            unnamed = not user.name or http.state.is_visitor
            subject = f"address {http.client and http.client.host}" if unnamed else f"user {user.name}"
            rates.spend(assistant.threads.db, subject, self._rate)
        turn.open()
        return turn


class Run:
    """One response. The bridge never learns of a disconnect, or it would lock the thread until the turn ran out."""

    def __init__(self, turn: Turn, send: Send, started: float) -> None:
        self._turn = turn
        self._send = send
        self._started = started
        self._first_content: float | None = None
        self._outcome = Code.INTERNAL.name
        self._last = b""
        self._opened = False

    async def through(self, app: ASGIApp, scope: Scope, receive: Receive) -> None:
        await self._send({"type": "http.response.start", "status": 200, "headers": HEADERS})
        body = self._body()
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": body})
        headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
        watchers = [asyncio.create_task(self._cancel_on_disconnect(receive)), asyncio.create_task(self._keep_alive())]
        token = current.set(self._turn)
        try:
            with monitoring.running.track_inprogress():
                await app({**scope, "headers": headers}, unread.get, self._relay)
        finally:
            current.reset(token)
            for watcher in watchers:
                watcher.cancel()
            self._turn.cancel()
            self._turn.close()
            monitoring.record(self._turn, self._outcome, self._started, self._first_content)
        # The last event waits until the bridge has freed its worker, which a client's next turn may need at once.
        await self._send({"type": "http.response.body", "body": self._last})

    def _body(self) -> bytes:
        """The bridge gets the question alone. It would copy history, state and props into the Flow, and echo them."""
        request = self._turn.request
        last = request.messages[-1]
        question = {"id": last["id"], "role": "user", "content": text_of(last) if last["role"] == "user" else ""}
        return to_json({"threadId": request.thread_id, "runId": request.run_id, "messages": [question], "tools": []})

    async def _relay(self, message: Message) -> None:
        if not message.get("body"):
            return
        event: Json = jiter.from_json(message["body"].removeprefix(b"data: "))
        kind = event["type"]
        if kind in ("MESSAGES_SNAPSHOT", "STATE_SNAPSHOT"):  # the Flow's own, several times a turn
            return
        if kind == "RUN_FINISHED":
            self._outcome, self._last = "ok", _encode(event)
        elif kind == "RUN_ERROR":
            error = self._turn.error.to_json() if self._turn.error else {k: event[k] for k in ("code", "message")}
            self._outcome, self._last = error["code"], _encode({"type": kind, **error})
            if not self._opened:  # a client's verifier wants every run to start
                ids = {"threadId": self._turn.request.thread_id, "runId": self._turn.request.run_id}
                await self._write(_encode({"type": "RUN_STARTED", **ids}))
        elif kind.startswith("STEP_"):
            await self._write(_encode({"type": kind, "stepName": event["stepName"].removesuffix("_conversation")}))
        else:
            event = event["value"] if event.get("name") == ENVELOPE else event
            if self._first_content is None and event["type"].startswith(("TEXT", "ACTIVITY", "TOOL")):
                self._first_content = time.monotonic()
            self._opened = True
            await self._write(_encode(event))

    async def _write(self, data: bytes) -> None:
        await self._send({"type": "http.response.body", "body": data, "more_body": True})

    async def _cancel_on_disconnect(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        self._turn.cancel()

    async def _keep_alive(self) -> None:
        while True:  # proxies drop a response that is silent for a minute
            await asyncio.sleep(KEEP_ALIVE_SECONDS)
            await self._write(b": waiting\n\n")


def _encode(event: Json) -> bytes:
    data = to_json(event)
    for separator in "\x85\u2028\u2029":  # some clients end a line at these
        data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return b"data: " + data + b"\n\n"
