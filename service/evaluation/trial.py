"""Puts one case through the real Flow."""

import time
from dataclasses import replace
from typing import Literal

from flows.assistant import Assistant
from flows.conversation import ConversationFlow
from flows.errors import TurnError
from flows.events import ANSWER, ENVELOPE
from flows.request import Request, new_id
from flows.store.transcript import text_of
from flows.turn.turn import Turn, current
from renderers.widget import Json
from service.evaluation.cases import Case
from service.evaluation.results import Result


def run(assistant: Assistant, case: Case) -> Result:
    thread = new_id()
    for question in case.after:
        _ask(assistant, question, thread)
    turn, answer, first_paint, done = _ask(assistant, case.prompt, thread)
    usage = turn.usage
    outcome: Literal["right", "wrong", "declined", "failed"]
    if answer is None:
        outcome = "failed"
    elif turn.declined:
        outcome = "declined"
    else:
        outcome = "right" if case.is_met_by(answer) else "wrong"
    return Result(
        case=case,
        setup=setup(assistant),
        outcome=outcome,
        routed=turn.route.form,
        repaired=turn.repaired,
        answer=answer,
        error=turn.error.to_json() if turn.error else None,
        tokens_in=usage.input if usage else 0,
        tokens_out=usage.output if usage else 0,
        first_paint=first_paint,
        done=done,
    )


def setup(assistant: Assistant) -> str:
    return f"model {assistant.model_name}, router {assistant.router.name}"


def _ask(assistant: Assistant, question: str, thread: str) -> tuple[Turn, Json | None, float | None, float]:
    """As the built-in page asks, so that drafts count as the first paint."""
    return put(assistant, replace(Request.asking(question, thread), props={"touchable": {"page": True}}))


def put(assistant: Assistant, request: Request) -> tuple[Turn, Json | None, float | None, float]:
    """The turn, its answer, and the seconds to its first paint and to its end."""
    current.set(turn := Turn(assistant, request))
    flow = ConversationFlow(assistant=assistant)
    answer, first_paint, start = None, None, time.perf_counter()
    try:
        for frame in flow.stream_turn(text_of(request.messages[-1]), session_id=request.thread_id):
            if first_paint is None and _paints(frame.data):
                first_paint = time.perf_counter() - start
            if frame.data.get("name") == ANSWER:
                answer = frame.data["value"]
    except TurnError:
        answer = None
    return turn, answer, first_paint, time.perf_counter() - start


def _paints(data: Json) -> bool:
    if data.get("name") == ENVELOPE:
        return bool(data["value"]["type"] == "ACTIVITY_SNAPSHOT")
    return bool(data.get("delta"))
