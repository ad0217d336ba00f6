"""One turn, from claiming its thread to letting it go. The Flow calls these steps in order."""

import asyncio
import logging
import time
from collections.abc import Coroutine, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import jiter

from flows import loop
from flows.assistant import Assistant
from flows.delivery import negotiate
from flows.delivery.base import Delivery
from flows.delivery.stream import Stream
from flows.errors import Code, TurnError
from flows.keyless.asked import Ruled
from flows.models.base import Model, ToolCall
from flows.prompting import history, prompts
from flows.request import Request, new_id
from flows.routing.base import Route
from flows.store import transcript
from flows.store.thread import Thread, digest
from flows.tools import kit as tools
from flows.turn import briefing, ruling
from flows.turn.answer import Answer
from flows.turn.writing import Reply, Writer, as_json
from renderers.check import check
from renderers.markup import escape
from renderers.widget import SpecError, Widget

T = TypeVar("T")
log = logging.getLogger("touchable")

LONGEST_TURN = 600
DRAFT_GROWTH = 1.1
"""A draft is parsed and sent whole, so it waits until the spec has grown by this much. The cost stays linear."""

current: ContextVar["Turn | None"] = ContextVar("touchable_turn", default=None)
"""The turn that the service has prepared. It is kept out of the Flow's state, which clients can read and write."""


class Declined(Exception):
    """The model lacks the data. The message says so to the person, and the turn ends as a text answer."""


class Turn:
    def __init__(self, assistant: Assistant, request: Request) -> None:
        self.assistant = assistant
        self.request = request
        self.id = new_id()
        self.route = Route("", "")
        self.error: TurnError | None = None
        self.earlier: Answer | None = None
        """The answer, if this very run has finished before."""
        self.ruled: Ruled | None = None
        """The answer, if no model is to write it."""
        self.model_name = assistant.model_name
        self.writer: Writer | None = None
        self.repaired = False
        self.declined = False
        self._thread: Thread | None = None
        self._deadline = time.monotonic() + LONGEST_TURN
        self._cancelled = False
        self._work: Future[Any] | None = None
        self._drafted = 0
        self._streamed = 0

    def open(self) -> None:
        """Claims the thread and stores the question, so that it outlives any failure."""
        if self._thread or not (sent := transcript.read(self.request.messages)).asks:
            return
        self._run = digest([self.request.run_id, sent.messages[-1]])
        with self.assistant.threads.claim(self.request.user.name, self.request.thread_id) as thread:
            self._finished = thread.finished_run(self._run) if thread.head else None
            if not self._finished:
                branch = transcript.join(thread, sent, self.request.state)
                self._branch = history.fitting(branch, self.assistant.history_characters)
                self._approvals = thread.notes.pop("approvals", [])
                thread.notes["error"] = TurnError(Code.INTERRUPTED).to_json()
                thread.save()
        self._thread = thread

    def begin(self, flow: object) -> bool:
        """Whether there is anything new to answer."""
        self.open()
        self.stream = Stream(flow)
        if not self._thread:
            return False
        if self._finished:
            self.earlier = Answer.stored(self._thread, *self._finished)
            self.id, self.route = self.earlier.id, Route(self.earlier.form, self.earlier.router)
            return False
        self.thread = self._thread
        if state := self.thread.notes.get("state"):
            self.stream.event("STATE_SNAPSHOT", snapshot=state)
        self.kit = briefing.equip(self.assistant, self.request, self.thread, self._branch, self.stream)
        if found := ruling.by_rule(self.assistant, self.request, self.thread, self._branch, self.kit):
            self.ruled, self.model_name = found
            self.kit.sources.update(self.ruled.sources)
        self.brief = briefing.brief(self.assistant, self.thread, self._branch, self.kit)
        return True

    @cached_property
    def delivery(self) -> Delivery:
        return negotiate(self.request, self.route.form, self.stream, self.id, self.assistant.theme)

    def named_route(self) -> Route | None:
        """The form, if it needs no router: the client named it, or the turn goes on after the app's tool."""
        if self.ruled:
            is_named = self.assistant.model or self.request.options.get("form")
            return Route(self.ruled.form, "client" if is_named else "embedded")
        if form := self.request.options.get("form"):
            return Route(form, "client")
        if self._branch[-1].body["role"] == "tool":
            return Route(self.thread.notes.get("form", "text"), self.thread.notes.get("router", "client"))
        return None

    def ask_router(self) -> Route:
        return self._wait(self.assistant.router.route(self.brief, prompts.summaries(), self._model))

    @property
    def _model(self) -> Model:
        assert self.assistant.model, "a turn with no model is ruled"
        return self.assistant.model

    def ruled_answer(self, ruled: Ruled) -> Answer:
        self.declined, widget, said = ruled.declined, None, ""
        if ruled.spec:
            brief = replace(self.brief, templates=self.assistant.templates)
            widget = check(ruled.spec, briefing.context(brief, self._branch, ()))
            said = escape(widget.say or widget.spec.get("title", ""))
        return Answer(self.id, "\n\n".join(filter(None, [said, ruled.text])), self.route.by, self.model_name, widget)

    def write(self, rejected: tuple[str, list[str]] | None = None) -> Reply:
        if self.writer is None:
            templates = {name: t for name, t in self.assistant.templates.items() if t.form == self.route.form}
            self.brief = replace(self.brief, form=self.route.form, templates=templates)
            self._context = briefing.context(self.brief, self._branch, ())
            self.writer = Writer(self._model, self.kit, self.stream, self._show)
            self._run_approved(self.writer)
        if rejected:
            self.delivery.restart()
        self.repaired, self._drafted = bool(rejected), 0
        return self._wait(self.writer.write(replace(self.brief, rejected=rejected)))

    def _run_approved(self, writer: Writer) -> None:
        """Each result is stored at once: a retry or a later turn must know that the call was made."""
        verdicts = {entry.body["toolCallId"]: entry.body for entry in self._branch if entry.body["role"] == "tool"}
        for call in self._approvals:
            if (verdict := verdicts.get(call["id"])) and tools.is_approved(verdict["content"]):
                self._wait(writer.run([ToolCall(f"call_{new_id()}", **call["function"])]))
                self.thread.keep_outcome(verdict["id"], writer.looked_up[-1])

    def _show(self, text: str, new: str) -> None:
        if self.route.form == "text":
            self.stream.text(self.id, new)
            self._streamed = len(text)
        elif self.delivery.shows_drafts and (len(text) < 2_000 or len(text) > self._drafted * DRAFT_GROWTH):
            self._drafted = len(text)
            with suppress(ValueError):  # the check will say what is wrong with it
                partial = jiter.from_json(text.encode(), partial_mode="trailing-strings", allow_inf_nan=False)
                if isinstance(partial, dict):
                    self.delivery.draft(self.route.form, partial, self._context)

    def check(self, reply: Reply) -> Widget | None:
        """The widget, if the reply is a spec."""
        if reply.calls:
            return None
        if not reply.text.strip():
            raise TurnError(Code.MODEL_BAD_REPLY, "it was empty")
        if self.route.form == "text":
            return None
        try:
            spec = jiter.from_json(reply.text.encode(), allow_inf_nan=False)
        except ValueError as error:
            raise SpecError(f"This is not one JSON object: {error}.") from None
        if isinstance(spec, dict) and "rows" in spec and not (spec["rows"] or spec.get("from")) and spec.get("say"):
            raise Declined(spec["say"])  # this is how a model that is held to a schema says that it lacks the data
        context = briefing.context(self.brief, self._branch, self.writer.looked_up if self.writer else ())
        return check(spec | {"form": self.route.form} if isinstance(spec, dict) else spec, context)

    def answer(self, reply: Reply, widget: Widget | None) -> Answer:
        model = self._model
        text = escape(widget.say or widget.spec.get("title", "")) or "…" if widget else reply.text
        if reply.calls and self.route.form != "text":
            text = ""
        if notice := model.notice(self.brief.language):
            text += f"\n\n{notice}"
        waiting = [(call, self.kit.for_client(call) or call) for call in reply.calls]
        self.thread.notes["approvals"] = [as_json(call) for call, asked in waiting if asked != call]
        return Answer(self.id, text, self.route.by, model.name, widget, [asked for _, asked in waiting])

    def deliver(self, answer: Answer) -> None:
        if answer.widget:
            self.stream.text(answer.message_id, self.delivery.show(answer.widget) + answer.text)
            return
        self.delivery.withdraw()
        if rest := answer.text[self._streamed :]:
            self.stream.text(answer.id, rest)
        for call in answer.calls:
            self.stream.tool_call(answer.id, call)

    def store(self, answer: Answer) -> None:
        self.thread.notes.update({"form": self.route.form, "router": self.route.by, "error": None})
        with self.assistant.threads.release(self.thread):
            answer.store(self.thread)
            self.thread.add_run(self._run, answer.router, answer.model)
        self._thread = None

    def close(self) -> None:
        """Lets the thread go, if no answer was stored, with the reason why."""
        thread, self._thread = self._thread, None
        if thread:
            self.assistant.threads.abandon(thread, self.error)

    def cancel(self) -> None:
        """May be called from any thread."""
        self._cancelled = True
        if self._work:
            self._work.cancel()

    @contextmanager
    def step(self) -> Iterator["Turn"]:
        """Whatever fails in a step ends as one TurnError, with no draft left on show and the thread free."""
        try:
            yield self
        except Exception as error:
            if isinstance(error, SpecError):
                error = TurnError(Code.SPEC_INVALID, str(error))
            elif not isinstance(error, TurnError):
                log.exception("A turn failed unexpectedly.")
                error = TurnError(Code.INTERNAL)
            self.error = error
            self.close()
            if hasattr(self, "stream"):
                self.stream.end_reasoning()
                self.delivery.withdraw()
            raise error from None

    def _wait(self, work: Coroutine[Any, Any, T]) -> T:
        async def in_time() -> T:
            async with asyncio.timeout(self._deadline - time.monotonic()):
                return await work

        self._work = future = loop.submit(in_time())
        if self._cancelled:
            future.cancel()
        try:
            return future.result()
        except CancelledError:
            raise TurnError(Code.CANCELLED) from None
        except TimeoutError:
            raise TurnError(Code.TURN_TIMEOUT) from None
