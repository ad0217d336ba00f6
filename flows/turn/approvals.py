"""The calls that wait for the person: asking for them, and running those that were approved."""

from collections.abc import Sequence

from flows.models.base import ToolCall
from flows.request import new_id
from flows.tools.kit import Kit, is_approved
from flows.turn.claim import Claim
from flows.turn.writing import Writer, as_json


def ask(claim: Claim, kit: Kit, calls: Sequence[ToolCall]) -> list[ToolCall]:
    """The calls as the client gets them. Those that need approval are noted with the thread."""
    waiting = [(call, kit.for_client(call) or call) for call in calls]
    claim.thread.notes["approvals"] = [as_json(call) for call, asked in waiting if asked != call]
    return [asked for _, asked in waiting]


def run_approved(claim: Claim, writer: Writer) -> None:
    """Each result is stored at once: a retry or a later turn must know that the call was made."""
    verdicts = {entry.body["toolCallId"]: entry.body for entry in claim.branch if entry.body["role"] == "tool"}
    for call in claim.approvals:
        if (verdict := verdicts.get(call["id"])) and is_approved(verdict["content"]):
            writer.run([ToolCall(f"call_{new_id()}", **call["function"])])
            claim.thread.keep_outcome(verdict["id"], writer.looked_up[-1])
