"""Calls that change something: asking the person, running each at most once, and telling the model the truth."""

import asyncio
import json
from collections.abc import Sequence
from contextlib import suppress

from flows.delivery.stream import Stream
from flows.errors import Code, TurnError
from flows.events import APPROVAL
from flows.models.base import ToolCall
from flows.request import Request, new_id
from flows.store import approvals as records
from flows.store.approvals import Approval
from flows.store.thread import Entry, Thread
from flows.store.transcript import SANDBOX_TOOL, Transcript, text_of
from flows.tools.toolbox import APPROVE, Toolbox, ToolMistake
from renderers.language import pick
from renderers.markup import code
from renderers.widget import Json, Source

TOLD = {
    "asked": "The person has not decided on this call, so it has not run.",
    "lapsed": "The person went on to something else, so this call did not run.",
    "declined": "The person declined this call, so it did not run. They answered: {}",
    "approved": "The person approved this call, but it has not run.",
    "sent": "The person approved this call, but no result came back. It may have run.",
    "running": "The person approved this call, and it is still running. Do not ask for it again.",
    "done": "{}",
    "failed": "The person approved this call, but it failed. Some of it may have taken effect. {}",
}
CANNOT_RUN = "The person approved this call, but it is no longer possible, so it did not run. {}"
NO_RECORD = "There is no record that this call ran."
ELSEWHERE, ELSEWHERE_CHARACTERS = 20, 500

_running: set[asyncio.Task[TurnError | None]] = set()
"""A loop keeps no hold on a task that nobody waits for, as after Stop."""


def refuse_second_verdict(thread: Thread, sent: Transcript) -> None:
    """An older tab may still show the buttons. A client that sends everything gets an answer from the record."""
    newest = sent.messages[-1]
    if newest["role"] == "tool" and not sent.is_whole:
        record = records.of(thread).get(newest["toolCallId"])
        if record and record.status != "asked" and record.verdict != newest["id"]:
            raise TurnError(Code.ALREADY_DECIDED, f"its status is: {record.status}")


def can_approve(request: Request) -> bool:
    """Whether the client has said that it shows our own call for approval."""
    has_tool = any(tool["name"] == APPROVE for tool in request.tools)
    return has_tool or request.options.get("approves") is True or bool(request.options.get("page"))


def unasked(calls: Sequence[ToolCall], request: Request, language: str) -> str:
    """What to say in a CopilotKit app that has no way to ask for approval, where the turn would be blank."""
    offered = {tool["name"] for tool in request.tools}
    names = ", ".join(code(json.loads(call.arguments)["tool"]) for call in calls if call.name == APPROVE)
    if not names or can_approve(request) or SANDBOX_TOOL not in offered:
        return ""
    return pick(
        language,
        en=f"{names} needs your approval, which this app cannot ask for. It has not been run.",
        ko=f"{names} 실행에는 승인이 필요하지만 이 앱에서는 승인할 수 없어, 실행하지 않았습니다.",
    )


class Approvals:
    """The approvals of one turn."""

    def __init__(self, thread: Thread, branch: Sequence[Entry], toolbox: Toolbox, stream: Stream) -> None:
        self._thread = thread
        self._branch = branch
        self._toolbox = toolbox
        self._stream = stream
        self._records = records.of(thread)
        self._has_news = False
        toolbox.sources.maps.append(records.ReturnedRows(thread, self._records.values()))  # type: ignore[arg-type]
        if branch[-1].body["role"] == "user" and any(one.status in records.WAITING for one in self._records.values()):
            records.lapse(thread)
            for record in list(self._records.values()):
                if record.status in records.WAITING:
                    self._announce(record._replace(status="lapsed", verdict=None, result=None))

    @property
    def are_waiting(self) -> bool:
        """The model goes on only when each call of its reply has been decided."""
        return any(self._records[id].status == "asked" for id in self._on_branch() & self._records.keys())

    @property
    def for_the_agent(self) -> dict[str, str]:
        """The verdicts on its interrupts. It gets them once, so that a retry cannot run a call again."""
        is_due = self._has_news or any(record.status == "approved" for record in self._records.values())
        decided = (record for record in self._records.values() if is_due and record.status in ("approved", "declined"))
        return {record.call["id"]: record.result or "" for record in decided}

    def report(self, interrupt: str, status: records.Status, result: str) -> None:
        """Records what has become of an agent's own call, if the person approved it."""
        record = next(record for record in self._records.values() if record.call["id"] == interrupt)
        changed = record._replace(status=status, result=result)
        if record.status != "declined" and records.move(self._thread, changed, record.status):
            self._announce(changed)

    def ask(self, call: ToolCall) -> ToolCall:
        """What the client is sent in place of a call. The call itself, if it is the app's own to run."""
        if not call.is_interrupt:
            if not (tool := self._toolbox.tools[call.name]).needs_approval:
                return call
            self._toolbox.note(tool.origin)  # now, since its result is kept even if its turn is not
        record = Approval(f"call_{new_id()}", {"id": call.id, "name": call.name, "arguments": call.arguments}, "asked")
        shown = _as_shown(record)
        if any(_as_shown(other) == shown for other in self._started()):
            shown |= {"ranBefore": True}
        records.ask(self._thread, record)
        self._announce(record)
        return ToolCall(record.id, APPROVE, json.dumps(shown, ensure_ascii=False))

    async def follow_verdicts(self) -> None:
        """Records each new verdict, and runs what was approved. A failure ends the turn, after the others have run."""
        failures = []
        for verdict in (entry.body for entry in self._branch if entry.body["role"] == "tool"):
            record = self._records.get(verdict["toolCallId"])
            if record is None or record.status != "asked":
                continue
            record = record._replace(verdict=verdict["id"])
            if ToolCall(**record.call).is_interrupt:  # it may ask for more than a yes
                self._has_news = True
                status: records.Status = "declined" if _said(text_of(verdict)) is False else "approved"
                await self._move(record._replace(status=status, result=text_of(verdict)), "asked")
            elif _said(text_of(verdict)) is not True:
                await self._move(record._replace(status="declined", result=text_of(verdict)), "asked")
            elif mistake := self._toolbox.mistake_in(ToolCall(**record.call)):
                await self._move(record._replace(status="lapsed", result=str(mistake)), "asked")
            else:
                self._announce(record._replace(status="running"))
                _running.add(task := asyncio.create_task(self._run(record)))
                task.add_done_callback(_running.discard)
                failures.append(await asyncio.shield(task))  # Stop cannot undo a call, so its end is still recorded
            self._announce(self._records[record.id])
        if failure := next(filter(None, failures), None):
            raise failure

    def told(self, branch: Sequence[Entry]) -> list[Entry]:
        """The branch as the model reads it: its own calls, each with what really became of it."""
        asked, told = self._on_branch(), []
        for entry in branch:
            if entry.body.get("toolCallId") in asked:
                continue
            calls = entry.body.get("toolCalls", ())
            restored = [self._restored(call) if call["id"] in asked else (call, None) for call in calls]
            told.append(entry._replace(body=entry.body | {"toolCalls": [c for c, _ in restored]}) if calls else entry)
            told += [Entry(entry.node, result, None) for _, result in restored if result]
        return told

    def elsewhere(self) -> str:
        """The calls that have run on other branches, or too long ago to be in view, for the model's instructions."""
        on_branch = self._on_branch()
        lines = [
            f"- {one.call['name']} {one.call['arguments']}: {_told(one)}"[:ELSEWHERE_CHARACTERS]
            for one in self._started()
            if one.id not in on_branch
        ]
        lead = "These calls were approved earlier in this thread. Say so before you ask for one of them again:"
        return "\n".join([lead, *lines[-ELSEWHERE:]]) if lines else ""

    def _restored(self, asked: Json) -> tuple[Json, Json]:
        call, result = asked, NO_RECORD
        if record := self._records.get(asked["id"]):
            # A provider may want its own id back, but some give the same one in every reply.
            is_unique = sum(other.call["id"] == record.call["id"] for other in self._records.values()) == 1
            function = {"name": record.call["name"], "arguments": record.call["arguments"]}
            call = asked | {"id": record.call["id"] if is_unique else record.id, "function": function}
            result = _told(record)
        return call, {"id": f"{asked['id']}-result", "role": "tool", "toolCallId": call["id"], "content": result}

    async def _run(self, record: Approval) -> TurnError | None:
        if not await self._move(running := record._replace(status="running"), "asked"):
            return None
        number = sum(other.call["name"] == record.call["name"] for other in self._started())
        work = asyncio.create_task(self._toolbox.call(ToolCall(**record.call)))
        while not (await asyncio.wait([work], timeout=records.LEASE_SECONDS / 3))[0]:
            with suppress(TurnError):
                await self._move(running, "running")
        error = work.exception()
        result = str(error) if isinstance(error, ToolMistake | TurnError) else "" if error else work.result()
        if isinstance(result, str):
            await self._move(record._replace(status="failed" if error else "done", result=result), "running")
        else:
            # Counted when it started, since a later turn may run the same tool while this call outlives its Stop.
            name = self._toolbox.free_name(record.call["name"], first=number)
            told = self._toolbox.hold(name, result)
            await self._move(record._replace(status="done", result=told, source=name), "running", result)
        if error and not isinstance(error, ToolMistake | TurnError):
            raise error
        return error if isinstance(error, TurnError) else None

    async def _move(self, record: Approval, was: records.Status, returned: Source | None = None) -> bool:
        if moved := await asyncio.to_thread(records.move, self._thread, record, was, returned):
            self._records[record.id] = record
        return moved

    def _announce(self, record: Approval) -> None:
        self._records[record.id] = record
        self._stream.custom(APPROVAL, record.to_json())

    def _on_branch(self) -> set[str]:
        calls = (call for entry in self._branch for call in entry.body.get("toolCalls", ()))
        return {call["id"] for call in calls if call["function"]["name"] == APPROVE}

    def _started(self) -> list[Approval]:
        return [record for record in self._records.values() if record.status in ("sent", "running", "done", "failed")]


def _as_shown(record: Approval) -> Json:
    return {"tool": record.call["name"], "arguments": json.loads(record.call["arguments"])}


def _told(record: Approval) -> str:
    was_approved = record.status == "lapsed" and record.verdict
    return (CANNOT_RUN if was_approved else TOLD[record.status]).format(record.result)


def _said(verdict: str) -> object:
    """Its `approved`, if it has one."""
    try:
        return json.loads(verdict)["approved"]
    except (ValueError, LookupError, TypeError):
        return None
