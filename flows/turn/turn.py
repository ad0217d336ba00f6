"""One turn, from claiming its thread to letting it go. The Flow calls these steps in order."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property

from flows.agent.conversation import Conversation
from flows.answers.controls import with_controls
from flows.answers.stored import EarlierWidgets, StoredAnswers
from flows.assistant import Assistant
from flows.delivery.client import Client
from flows.delivery.presenter import Presenter
from flows.delivery.stream import Stream
from flows.errors import Code, TurnError
from flows.events import ANSWER
from flows.keyless.asked import Ruled
from flows.models.agent import Agent
from flows.models.base import ToolCall, Usage
from flows.prompting import prompts
from flows.request import Request, new_id
from flows.routing.base import Route
from flows.store import look_ups
from flows.turn import ruling
from flows.turn.answered import Answered
from flows.turn.approvals import Approvals, can_approve, unasked
from flows.turn.briefing import Briefing, equip
from flows.turn.claim import Claim
from flows.turn.fill import Fill
from flows.turn.resuming import with_look_ups
from flows.turn.streams import Retractable, WithoutImages
from flows.turn.thoughts import ThoughtAloud, ThoughtsApart
from flows.turn.waiting import Waiter
from flows.turn.writing import Writer
from renderers.widget import Json, SpecError
from sources import workers

log = logging.getLogger("touchable")

current: ContextVar["Turn | None"] = ContextVar("touchable_turn", default=None)
"""The turn that the service has prepared. It is kept out of the Flow's state, which clients can read and write."""


@dataclass
class Routed:
    """What the router step hands to the fill step."""

    claim: Claim
    approvals: Approvals
    route: Route
    fill: Fill
    presenter: Presenter
    ruled: Ruled | None
    """The answer, if no model is to write it."""
    model_name: str


class Turn:
    def __init__(self, assistant: Assistant, request: Request) -> None:
        self.assistant = assistant
        self.request = request
        self.error: TurnError | None = None
        self.routed: Routed | None = None
        self._waiter = Waiter()
        self._stream: Retractable | None = None
        self._agent: Conversation | None = None
        self.interrupts: list[Json] = []
        """An agent's, for a client that expects them as the outcome of the run."""

    @cached_property
    def claim(self) -> Claim | None:
        return Claim.take(self.assistant, self.request)

    def open(self) -> bool:
        """Claims the thread and stores the question. Returns whether there is anything new to answer."""
        return bool(self.claim and not self.claim.finished)

    def stream_to(self, flow: object) -> Retractable:
        return Retractable(flow) if self.request.options.get("page") else WithoutImages(flow)

    def choose_route(self, stream: Retractable) -> Routed | None:
        """None if the person has more calls to decide on before the model goes on."""
        assert self.claim
        assistant, request, claim = self.assistant, self.request, self.claim
        self._stream = stream
        if (state := claim.thread.notes.get("state")) or (state is not None and "agent" in claim.thread.notes):
            stream.event("STATE_SNAPSHOT", snapshot=state)
        answers = StoredAnswers(assistant, request.user, claim.thread)
        earlier = EarlierWidgets(answers, claim.branch)
        toolbox = equip(assistant, request, claim, stream, earlier)
        approvals = Approvals(claim.thread, claim.branch, toolbox, stream)
        if claim.branch[-1].body["role"] == "tool":
            self._waiter.wait(approvals.follow_verdicts())
            if approvals.are_waiting:
                claim.pause()
                return None
        toolbox.held.clear()  # an approved call's rows are kept with its record
        resumed = with_look_ups(claim.branch, claim.thread, toolbox, self._waiter)
        claim.branch = with_controls(approvals.told(resumed), answers)
        toolbox.situation.append(approvals.elsewhere())
        briefing = Briefing.gather(assistant, request, claim, toolbox, earlier)
        by_rule = ruling.by_rule(assistant, request, claim.branch, toolbox, earlier)
        ruled, model_name = by_rule or (None, assistant.model_name)
        named, model = request.options.get("form"), None if ruled else assistant.model
        if ruled or not model:
            route = Route(ruled.form if ruled else "text", "client" if assistant.model or named else "embedded")
        elif named:
            route = Route(named, "client")
        elif claim.branch[-1].body["role"] == "tool":  # the turn goes on after the app's tool
            route = Route(claim.thread.notes.get("form", "text"), claim.thread.notes.get("router", "client"))
        else:
            route = self._waiter.wait(assistant.router.route(briefing.brief, prompts.summaries(), model))
        briefing = briefing.leading_with(route, is_named=bool(named))
        writer = None
        if isinstance(model, Agent):
            self._agent = Conversation(model, request, claim.thread, claim.branch, toolbox.catalog, stream, approvals)
            writer = Writer(self._agent, toolbox, stream, self._waiter, looked_up=self._agent.returned.texts)
        elif model:
            writer = Writer(ThoughtsApart(model, claim.thread.notes), briefing.toolbox, stream, self._waiter)
        fill, presenter = self._blank_answer(claim, briefing, writer, stream)
        self.routed = Routed(claim, approvals, route, fill, presenter, ruled, model_name)
        return self.routed

    def _blank_answer(
        self, claim: Claim, briefing: Briefing, writer: Writer | None, stream: Stream
    ) -> tuple[Fill, Presenter]:
        presenter = Presenter(Client.of(self.request, self.assistant.theme), stream, new_id(), briefing.context)
        return Fill(briefing, claim.thread, presenter, writer), presenter

    def write(self, routed: Routed, writer: Writer) -> list[ToolCall]:
        """Returns the calls that the client must answer. The answer starts anew if its beginning was thought."""
        assert self._stream
        routed.presenter.expect(routed.route.form)
        try:
            return routed.fill.write(writer)
        except ThoughtAloud:
            self._stream.take_back()
            routed.fill, routed.presenter = self._blank_answer(routed.claim, routed.fill.briefing, writer, self._stream)
            return routed.fill.write(writer)

    def finish(self, routed: Routed, calls: list[ToolCall]) -> None:
        """Sends what follows the answer's parts, stores it, and only then announces it."""
        answer, presenter = routed.fill.answer, routed.presenter
        self._waiter.require_wanted()
        asked, calls = calls, [routed.approvals.ask(call) for call in calls]
        if self._agent and not can_approve(self.request):
            own = self._agent.interrupts
            self.interrupts = [own[a.id] | {"id": b.id} for a, b in zip(asked, calls, strict=True) if a.id in own]
        if calls and (writer := routed.fill.writer) and writer.exchanges:
            look_ups.keep(routed.claim.thread, calls[0].id, look_ups.LookUps(writer.exchanges, writer.toolbox.held))
        if not self.interrupts:
            answer.notice = unasked(calls, self.request, answer.language) or answer.notice
        presenter.finish(answer, calls)
        answered = Answered(presenter.first_message_id, answer, routed.route.by, routed.model_name, calls, self._record)
        routed.claim.store(answered, routed.route)
        presenter.stream.custom(ANSWER, answered.to_json(self.request.thread_id, self.request.options))

    @property
    def _record(self) -> Json | None:
        return self._agent.record() if self._agent else None

    def repeat(self, stream: Stream) -> None:
        """Sends the stored answer of a run that has finished before."""
        if self.claim and self.claim.finished:
            answered = Answered.stored(self.claim.thread, *self.claim.finished)
            client = Client.of(self.request, self.assistant.theme)
            Presenter.replay(client, stream, answered.message_id, answered.answer, answered.calls)
            stream.custom(ANSWER, answered.to_json(self.request.thread_id, self.request.options))
        self.close()

    def close(self) -> None:
        """Lets the thread go, if no answer was stored, with the reason why."""
        if claim := vars(self).get("claim"):
            claim.abandon(self.error)

    def cancel(self) -> None:
        """May be called from any thread."""
        self._waiter.cancel()

    @property
    def route(self) -> Route:
        return self.routed.route if self.routed else Route("", "")

    @property
    def model_name(self) -> str:
        return self.routed.model_name if self.routed else self.assistant.model_name

    @property
    def usage(self) -> Usage | None:
        return self.routed.fill.writer.usage if self.routed and self.routed.fill.writer else None

    @property
    def repaired(self) -> bool:
        return bool(self.routed and self.routed.fill.repaired)

    @property
    def declined(self) -> bool:
        return bool(self.routed and self.routed.ruled and self.routed.ruled.declined)

    @contextmanager
    def step(self) -> Iterator["Turn"]:
        """Whatever fails in a step ends as one TurnError, with no draft left on show and the thread free."""
        token = workers.current_jobs.set(self._waiter.jobs)
        try:
            yield self
        except Exception as error:
            if isinstance(error, SpecError):
                error = TurnError(Code.SPEC_INVALID, str(error))
            elif isinstance(error, workers.Cancelled):
                error = TurnError(Code.CANCELLED)
            elif not isinstance(error, TurnError):
                log.exception("A turn failed unexpectedly.")
                error = TurnError(Code.INTERNAL)
            self.error = error
            if self.routed:
                self._keep_sent(self.routed, error)
            self.close()
            if self.routed:
                self.routed.presenter.withdraw()
            if self._agent:
                self._agent.close_steps()
            if self._stream:
                self._stream.flush()
                self._stream.end_reasoning()
            raise error from None
        finally:
            workers.current_jobs.reset(token)

    def _keep_sent(self, routed: Routed, error: TurnError) -> None:
        """The person has seen it and may press its buttons, so it is stored whatever ended the turn."""
        sent = routed.presenter.sent(routed.fill.answer)
        if sent.parts and routed.claim.can_store:
            sent.ended = error.code.name
            with suppress(Exception):  # the first failure is the one to report
                routed.claim.store(
                    Answered(routed.presenter.first_message_id, sent, agent=self._record), routed.route, error
                )
