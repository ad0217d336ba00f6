"""Gives a turn that goes on after a verdict, or after the app's tool, what its model had looked up before.

Look-ups serve one question. A later question starts without them, as it does after any other answer.
"""

from collections.abc import Sequence

from flows.models.base import ToolCall
from flows.store import look_ups
from flows.store.thread import Entry, Thread
from flows.tools.toolbox import SEARCH, Toolbox
from flows.turn.waiting import Waiter
from renderers.widget import Json


def with_look_ups(branch: Sequence[Entry], thread: Thread, toolbox: Toolbox, waiter: Waiter) -> list[Entry]:
    """Each one stands before the call that it led to. Its rows and passages go back into the toolbox."""
    question = max((at for at, entry in enumerate(branch) if entry.body["role"] == "user"), default=0)
    waited_for = [call["id"] for entry in branch[question:] for call in entry.body.get("toolCalls", ())]
    kept = look_ups.before(thread, waited_for) if waited_for else {}
    entries = []
    for entry in branch:
        for found in (kept[call["id"]] for call in entry.body.get("toolCalls", ()) if call["id"] in kept):
            toolbox.sources.update(found.sources)
            entries += [Entry(entry.node, _body(message), None) for message in found.messages]
            for call in (call for message in found.messages for call in message.get("tool_calls", ())):
                if call["function"]["name"] == SEARCH:  # only passages that this turn has found may be cited
                    waiter.wait(toolbox.run(ToolCall(call["id"], **call["function"])))
        entries.append(entry)
    return entries


def _body(message: Json) -> Json:
    """What the model said with its calls is left out, since the stored answer has it."""
    if message["role"] == "tool":
        return {"role": "tool", "toolCallId": message["tool_call_id"], "content": message["content"]}
    return {"role": "assistant", "content": "", "toolCalls": message["tool_calls"]}
