"""The conversation: one CrewAI Flow. A router step picks a form to lead with, and a fill step writes the answer."""

from contextvars import copy_context
from typing import Any, ClassVar

from crewai.events.utils.console_formatter import set_suppress_console_output
from crewai.flow import Flow, listen, or_
from crewai.flow.conversational import ConversationState
from crewai.types.streaming import StreamSession
from pydantic import Field, InstanceOf, PrivateAttr, model_serializer

from flows.assistant import Assistant
from flows.request import Request
from flows.turn.turn import Turn, current
from renderers import forms


class State(ConversationState):
    @model_serializer
    def _only_id(self) -> dict[str, str]:
        """CrewAI and the bridge copy the state into a dozen events a turn, and into warnings. None needs more."""
        return {"id": self.id}


class ConversationFlow(Flow[State]):
    conversational = True  # type: ignore[pydantic-field]
    _skip_auto_memory: ClassVar[bool] = True  # CrewAI would build a vector store: 4 s and 100 MB

    assistant: InstanceOf[Assistant] = Field(exclude=True)
    _turn: Turn = PrivateAttr()

    def model_post_init(self, context: Any, /) -> None:
        # CrewAI leaves a record in a context variable here. Every turn would inherit it, and add itself for good.
        copy_context().run(super().model_post_init, context)

    def stream_turn(self, message: str, *, session_id: str | None = None, **options: Any) -> StreamSession[str]:
        """Runs one turn of the thread `session_id`. Iterating gives its events, or raises its TurnError."""
        set_suppress_console_output(True)
        self.state.messages.clear()  # the thread store has the history
        session: StreamSession[str] = super().stream_turn(message, session_id=session_id, **options)
        return session

    def route_turn(self, context: dict[str, Any]) -> str:
        """The router step. It never returns nothing, which would run CrewAI's own `converse` step."""
        self._turn = current.get() or Turn(
            self.assistant, Request.asking(context["current_user_message"] or "", self.state.id)
        )
        with self._turn.step() as turn:
            routed = turn.open() and turn.choose_route(turn.stream_to(self))
            return routed.route.form if routed else "answered"

    @listen(or_("text", *forms.NAMES))
    def fill(self) -> str:
        """The fill step. Each part is checked and shown as it is written. Then repair, doubt and store."""
        with self._turn.step() as turn:
            routed = turn.routed
            assert routed
            calls = []
            if routed.ruled:
                routed.fill.by_rule(routed.ruled)
            elif writer := routed.fill.writer:
                calls = turn.write(routed, writer)
                routed.fill.repair(writer)
                routed.fill.doubt(writer)
            turn.finish(routed, calls)
            return routed.fill.answer.say

    @listen("answered")
    def repeat(self) -> None:
        """A run that was sent again gets its stored answer. A request that asks nothing new gets nothing."""
        with self._turn.step() as turn:
            turn.repeat(turn.stream_to(self))
