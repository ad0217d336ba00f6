"""Puts one case through the real Flow."""

import base64
import mimetypes
import time
from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from flows.assistant import Assistant
from flows.conversation import ConversationFlow
from flows.errors import TurnError
from flows.events import ANSWER, ENVELOPE
from flows.request import LOCAL_USER, Request, User, new_id
from flows.sharing import audience
from flows.store.transcript import text_of
from flows.turn.fill import Fill
from flows.turn.turn import Turn, current
from renderers.widget import Json
from service.evaluation.cases import Case
from service.evaluation.expected import Shown
from service.evaluation.results import Result


def run(assistant: Assistant, case: Case) -> Result:
    thread, files = new_id(), {file.name: file.read_bytes() for file in case.attach}
    for question in [*case.after, case.prompt]:
        # It asks as the built-in page does, so that drafts count as the first paint.
        props = {"touchable": {"page": True, "document": True}}
        request = replace(Request.asking(question, thread), props=props, user=_in_every_group(assistant))
        turn, answer, first_paint, done = put(assistant, with_files(request, files) if files else request)
        files = {}
    usage, fill = turn.usage, turn.routed and turn.routed.fill
    outcome: Literal["right", "wrong", "declined", "failed"]
    if answer is None or not fill:
        outcome = "failed"
    elif turn.declined:
        outcome = "declined"
    else:
        outcome = "right" if case.is_met_by(_shown(answer, fill)) else "wrong"
    return Result(
        case=case,
        setup=setup(assistant),
        outcome=outcome,
        routed=turn.route.form,
        repaired=turn.repaired,
        has_lost_part=bool(fill and fill.answer.has_lost_part),
        calls=fill.writer.requests if fill and fill.writer else 0,
        answer=answer,
        error=turn.error.to_json() if turn.error else None,
        tokens_in=usage.input if usage else 0,
        tokens_out=usage.output if usage else 0,
        first_paint=first_paint,
        done=done,
    )


def _in_every_group(assistant: Assistant) -> User:
    groups = frozenset(group for listed in audience.configured(assistant).values() for group in listed)
    return replace(LOCAL_USER, groups=groups)


def setup(assistant: Assistant) -> str:
    return f"model {assistant.model_name}, router {assistant.router.name}"


def with_files(request: Request, files: Mapping[str, bytes]) -> Request:
    """Attaches them to the request's one message."""
    [message] = request.messages
    content: list[Json] = [{"type": "text", "text": message["content"]}]
    for name, data in files.items():
        mime = mimetypes.guess_type(name)[0] or "application/octet-stream"
        source = {"type": "data", "mimeType": mime, "value": base64.b64encode(data).decode()}
        kind = "image" if mime.startswith("image/") else "document"
        content.append({"type": kind, "source": source, "metadata": {"filename": name}})
    return replace(request, messages=[message | {"content": content}])


def put(assistant: Assistant, request: Request) -> tuple[Turn, Json | None, float | None, float]:
    """The turn, its answer, and the seconds to its first paint and to its end."""
    token = current.set(turn := Turn(assistant, request))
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
    finally:
        current.reset(token)
    return turn, answer, first_paint, time.perf_counter() - start


def _shown(answer: Json, fill: Fill) -> Shown:
    passages = fill.briefing.context.passages or {}
    cited = [passages[one["key"]].text for one in answer["citations"] if one["key"] in passages]
    return Shown(answer, cited, [found.rows for found in fill.briefing.queries().values()])


def _paints(data: Json) -> bool:
    if data.get("name") == ENVELOPE:
        return bool(data["value"]["type"] == "ACTIVITY_SNAPSHOT")
    return bool(data.get("delta"))
