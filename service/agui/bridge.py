"""All that the AG-UI bridge needs around it. `tests/service/agui/test_bridge.py` shows why each part is here."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import jiter
from pydantic_core import to_json
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import get_route_path  # type: ignore[attr-defined]
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flows.assistant import Assistant
from flows.delivery.client import Client
from flows.errors import Code, TurnError
from flows.events import ENVELOPE
from flows.request import Request
from flows.store.transcript import text_of
from flows.turn.turn import Turn, current
from renderers.widget import Json
from service import assistant as assistants
from service import limits, monitoring, run_input
from service.access import allowance
from service.agui import body, wire
from service.agui.live import LiveRuns
from service.settings import Settings

# The bridge runs 16 turns unless told otherwise, and its own time limit would leave the model running.
os.environ.update(AGUI_CREWAI_MAX_CONVERSATION_WORKERS=str(limits.TURNS_AT_ONCE), AGUI_CREWAI_FLOW_TIMEOUT_SECONDS="0")
# It logs a traceback for every failed turn, in words that may quote the thread. Ours have their own log line.
logging.getLogger("ag_ui_crewai.endpoint").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], TurnError))
)
# It warns that it must copy a Flow field by field. That holds for any Flow, and needs nothing of an operator.
logging.getLogger("ag_ui_crewai._copyutil").setLevel(logging.ERROR)

GAP_SECONDS, LONGEST_GAP_SECONDS = 0.05, 0.5
"""CopilotKit copies every widget of the thread for each event. So each widget makes its events rarer and larger."""


class AroundBridge:
    """Prepares a turn before the bridge sees the request, and mends the events that come back."""

    def __init__(self, app: ASGIApp, path: str, settings: Settings, live: LiveRuns) -> None:
        self.app = app
        self._path = path
        self._settings = settings
        self._live = live
        self._running = 0
        self._starts = allowance.Starts()
        self._openers = ThreadPoolExecutor(32, "touchable-open")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "POST" or get_route_path(scope) != self._path:
            await self.app(scope, receive, send)
            return
        http = HttpRequest(scope, receive)
        assistant = assistants.for_visitor(assistants.current(http.app.state), self._settings, http.headers)
        try:
            sent = await body.receive(http)
        except ClientDisconnect:
            return
        if self._running >= limits.TURNS_AT_ONCE:
            raise TurnError(Code.SERVER_BUSY, retry_after=2)
        self._running += 1
        try:
            started = time.monotonic()
            async with self._starts.in_turn(allowance.caller_of(http, self._settings)) as on_routed:
                loop = asyncio.get_running_loop()
                turn = await loop.run_in_executor(self._openers, self._open, assistant, sent, http)
                del sent
                run = Run(turn, started, on_routed)
                # The turn never waits for its reader, who may be slow, or gone.
                writing = asyncio.create_task(run.write(send))
                await run.through(self.app, scope, receive, self._live)
        except _Unanswerable as failure:
            writing = asyncio.create_task(failure.response(scope, receive, send))
        finally:
            self._running -= 1
        await writing

    def _open(self, assistant: Assistant, sent: bytes, http: HttpRequest) -> Turn:
        request = run_input.read(sent, http.state.user)
        allowance.spend_turn(assistant.threads.db, self._settings, http, request)
        turn = Turn(assistant, request)
        try:
            turn.open()
        except TurnError as error:
            if error.code in (Code.FILE_UNREADABLE, Code.ALREADY_DECIDED):
                raise _Unanswerable(request, error) from None
            raise
        return turn


class _Unanswerable(Exception):
    """A fault that is the person's to mend. Clients show a run's error as a sentence, and an HTTP error as raw JSON."""

    def __init__(self, request: Request, error: TurnError) -> None:
        events = _started(request) + wire.encode({"type": "RUN_ERROR", **error.to_json()})
        self.response = Response(events, headers=wire.HEADERS)


class Run:
    """One turn's events. The bridge never learns of a disconnect, or it would lock the thread for the whole turn."""

    def __init__(self, turn: Turn, started: float, on_routed: Callable[[], None]) -> None:
        self._turn = turn
        self._on_routed = on_routed
        self._is_copilotkit = Client.of(turn.request, {}).is_copilotkit
        self._started = started
        self._first_content: float | None = None
        self._outcome = Code.INTERNAL.name
        self._events: list[bytes] = []
        self._last = b""
        self._over = asyncio.Event()
        self._news = asyncio.Event()

    async def through(self, app: ASGIApp, scope: Scope, receive: Receive, runs: LiveRuns) -> None:
        turn, question = self._turn, self._body()
        unread: asyncio.Queue[Message] = asyncio.Queue()
        unread.put_nowait({"type": "http.request", "body": question})
        headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(question))]
        watcher = asyncio.create_task(self._cancel_on_disconnect(receive))
        if live := turn.assistant.threads.held(turn.request.user.name, turn.request.thread_id):
            runs.add(live, self._events, turn.cancel)
        token = current.set(turn)
        try:
            with monitoring.running.track_inprogress():
                await app({**scope, "headers": headers}, unread.get, self._relay)
        finally:
            current.reset(token)
            watcher.cancel()
            turn.cancel()
            turn.close()
            monitoring.record(turn, self._outcome, self._started, self._first_content)
            # The last event waits until the bridge has freed its worker, which a client's next turn may need at once.
            self._over.set()
            self._news.set()
            if live:
                await runs.remove(live)

    async def write(self, send: Send) -> None:
        headers = [(name.encode(), value.encode()) for name, value in wire.HEADERS.items()]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        written, join = 0, wire.merged if self._is_copilotkit else b"".join
        counts = self._turn.claim.thread.notes.get("counts", {}) if self._turn.claim else {}
        gap = min(GAP_SECONDS * (1 + sum(counts.values())), LONGEST_GAP_SECONDS)
        while not self._over.is_set():
            with suppress(TimeoutError):
                async with asyncio.timeout(wire.KEEP_ALIVE_SECONDS):
                    await self._news.wait()
            self._news.clear()
            new, written = join(self._events[written:]), len(self._events)
            if new or not self._over.is_set():
                await send({"type": "http.response.body", "body": new or wire.KEEP_ALIVE, "more_body": True})
            if self._is_copilotkit and self._first_content:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._over.wait(), gap)
        await send({"type": "http.response.body", "body": join(self._events[written:]) + self._last})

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
            if self._turn.interrupts:
                event["outcome"] = {"type": "interrupt", "interrupts": self._turn.interrupts}
            self._outcome, self._last = "ok", wire.encode(event)
        elif kind == "RUN_ERROR":
            error = self._turn.error.to_json() if self._turn.error else {k: event[k] for k in ("code", "message")}
            self._outcome, self._last = error["code"], wire.encode({"type": kind, **error})
            if not self._events:  # a client's verifier wants every run to start
                self._add(_started(self._turn.request))
        elif kind.startswith("STEP_"):
            if kind == "STEP_FINISHED":
                self._on_routed()
            if not self._is_copilotkit:  # it ends a stopped run without closing the step, and then reports that
                self._add(wire.encode({"type": kind, "stepName": event["stepName"].removesuffix("_conversation")}))
        else:
            event = event["value"] if event.get("name") == ENVELOPE else event
            if self._is_copilotkit and event["type"].startswith("STEP_"):  # an agent's, for the same reason
                return
            if self._first_content is None and event["type"].startswith(("TEXT", "ACTIVITY", "TOOL")):
                self._first_content = time.monotonic()
            self._add(wire.encode(event))

    def _add(self, event: bytes) -> None:
        self._events.append(event)
        self._news.set()

    async def _cancel_on_disconnect(self, receive: Receive) -> None:
        while (await receive())["type"] != "http.disconnect":
            pass
        if self._turn.request.options.get("rejoin") is not True:
            self._turn.cancel()


def _started(request: Request) -> bytes:
    return wire.encode({"type": "RUN_STARTED", "threadId": request.thread_id, "runId": request.run_id})
