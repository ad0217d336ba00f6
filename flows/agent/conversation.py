"""What an agent is sent. It stands where the model does, so prompts, checks and repairs are the same as for one.

Stock agents drop a system message and ignore `context`, so our instructions go in the person's message. Some keep no
memory and need the whole history. Others merge it into their own by id, and take any change for an edit. So each answer
keeps the messages of its turn just as they were exchanged, and those are sent again.
"""

import asyncio
import json
from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing, suppress
from functools import partial
from typing import Protocol

from jsonpatch import JsonPatchException, JsonPointerException

from flows.agent.reply import Reply, own_state
from flows.agent.tables import Returned
from flows.delivery.stream import Stream
from flows.errors import Code, TurnError
from flows.models.agent import Agent, Unreached
from flows.models.base import INTERRUPT, Aside, Piece, Prompt, ToolCall
from flows.models.history import text_of
from flows.prompting import history
from flows.request import Request, new_id
from flows.store.approvals import Status
from flows.store.thread import Entry, Thread
from flows.store.transcript import FOR_DRAWING
from renderers.widget import Json
from sources.catalog import Catalog
from sources.digest import digest

WRAPPED = "<app>\nThe app that shows your answers adds this. The person's own message follows it.\n\n{}\n</app>\n\n"
NO_RESULT = "This call has no result. If the person approved it, it may have run. If not, it did not."


class Approvals(Protocol):
    @property
    def for_the_agent(self) -> dict[str, str]:
        """The person's answers to its interrupts, once all are decided, and until it has had them."""

    def report(self, interrupt: str, status: Status, result: str) -> None: ...


class Conversation:
    def __init__(
        self,
        agent: Agent,
        request: Request,
        thread: Thread,
        branch: Sequence[Entry],
        catalog: Catalog,
        stream: Stream,
        approvals: Approvals,
    ) -> None:
        self.name, self._agent, self._request, self._stream = agent.name, agent, request, stream
        self._notes, self._verdicts, self._report = thread.notes, approvals.for_the_agent, approvals.report
        self.returned = Returned(catalog, request.user.name or thread.key, thread)
        places = [at for at, entry in enumerate(branch) if entry.outline and "agent" in entry.outline]
        records = [branch[at].outline["agent"] for at in places]  # type: ignore[index]
        self._last: Json = records[-1] if records else {}
        self._earlier = [message for record in records for message in record["messages"]]
        self._covered: int | None = len(history.chat(branch[: places[-1] + 1], thread)) if places else 0
        self._waiting: dict[str, Json] = self._last.get("waiting", {})
        """By the id that we gave it, each call of the agent's that waits for a result, and each interrupt."""
        is_abandoned = self.interrupts and not self.interrupts.keys() & self._verdicts
        # After an edit, a retry or a failure, the agent's own memory of the thread differs from this branch.
        goes_on = self._last and self._last["mark"] == thread.notes.get("agent") and not is_abandoned
        self._thread_id: str = self._last["thread"] if goes_on else new_id()
        self._mark, self._told, self._messages = new_id(), list[str](), list[Json]()
        self._reply: Reply | None = None

    def notice(self, language: str) -> None:
        return None

    def status(self) -> Json:
        return self._agent.status()

    def record(self) -> Json:
        """What the answer keeps of this turn."""
        kept = {"messages": self._messages, "waiting": self._waiting, "tables": self.returned.tables}
        return {
            "thread": self._thread_id,
            "mark": self._mark,
            "told": self._told,
            "state": self._notes.get("state"),
            **kept,
        }

    @property
    def interrupts(self) -> dict[str, Json]:
        return {key: asked for key, asked in self._waiting.items() if key.startswith(INTERRUPT)}

    def close_steps(self) -> None:
        if self._reply:
            self._reply.close_steps()

    async def write(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        decided = {key: asked for key, asked in self.interrupts.items() if key in self._verdicts}
        resume = [_resumed(asked, self._verdicts[key]) for key, asked in decided.items()]
        for call, content in self._add_new(prompt, is_resumed=bool(resume)):
            yield Aside(partial(self.returned.keep, call["function"]["name"], call["function"]["arguments"], content))
        messages, offered = _paired([*self._earlier, *self._messages]), {tool["name"] for tool in prompt.tools}
        context = [entry for entry in self._request.context if not FOR_DRAWING.search(entry["description"])]
        run: Json = {"threadId": self._thread_id, "messages": messages, "tools": prompt.tools, "context": context}
        run |= {"state": own_state(self._notes.get("state") or {})} | ({"resume": resume} if resume else {})
        known = {message["id"] for message in messages}
        reply = self._reply = Reply(self._stream, self._notes, offered, known, self.returned.keep)
        for call in _open_calls(messages):
            reply.resume(call)
        self._notes["agent"], self._waiting = "", {}
        held, outcomes = {key: _held_by(asked, reply.calls) for key, asked in decided.items()}, dict[str, Status]()
        for key in decided:  # before the request, so that no call is ever sent twice
            await asyncio.to_thread(self._report, key, "sent", self._verdicts[key])
        try:
            async with aclosing(self._agent.run(run, self._request.user)) as events:
                async for event in events:
                    for piece in reply.read(event):
                        yield piece
                    for key, status, result in _outcomes(held, reply):
                        if outcomes.get(key) != status:
                            outcomes[key] = status
                            yield Aside(partial(self._report, key, status, result))
        except Unreached:
            for key in decided:
                yield Aside(partial(self._report, key, "approved", self._verdicts[key]))
            raise
        except (LookupError, TypeError, ValueError, AttributeError, JsonPatchException, JsonPointerException):
            raise TurnError(Code.AGENT_FAILED, "it sent an event that does not follow AG-UI") from None
        finally:
            self._messages += reply.messages.values()
        self._notes["agent"] = self._mark
        yield Aside(reply.close_steps)
        for piece in self._wait_for(reply, offered):
            yield piece

    def _wait_for(self, reply: Reply, offered: set[str]) -> Iterator[ToolCall]:
        """Each gets an id of our own, since an agent's may repeat."""
        for call in (call for call in reply.calls.values() if call["function"]["name"] in offered):
            self._waiting[key := new_id()] = call
            yield ToolCall(key, call["function"]["name"], call["function"]["arguments"] or "{}")
        for asked in reply.interrupts:
            self._waiting[key := INTERRUPT + new_id()] = asked
            if held := reply.calls.get(asked.get("toolCallId", "")):
                yield ToolCall(key, held["function"]["name"], held["function"]["arguments"] or "{}")
            else:
                question = asked.get("message") or (asked.get("metadata") or {}).get("value") or asked["reason"]
                shown = question if isinstance(question, dict) else {"message": question}
                names = {reply.calls[one]["function"]["name"] for one in _held_by(asked, reply.calls)} - offered
                yield ToolCall(key, ", ".join(sorted(names)), json.dumps(shown, ensure_ascii=False))

    def _add_new(self, prompt: Prompt, *, is_resumed: bool) -> list[tuple[Json, str]]:
        """Adds the results that the agent waits for, and then what has been said since it last wrote.

        Gives those of its own calls whose outcome is taken from their approval, as after Retry.
        """
        system, *chat = prompt.messages
        results = {message["tool_call_id"]: message["content"] for message in chat if message["role"] == "tool"}
        given = {
            call["id"]: results[key] for key, call in self._waiting.items() if key in results.keys() - self.interrupts
        }
        calls = {call["id"]: call for call in _open_calls([*self._earlier, *self._messages])}
        ended = {key: asked for key, asked in self.interrupts.items() if key in results and not is_resumed}
        recorded = {
            one: results[key]
            for key, asked in ended.items()
            if len(held := _held_by(asked, calls)) == 1
            for one in held
        }
        for call in calls.values():
            if call["id"] in given or not is_resumed:
                content = (recorded | given).get(call["id"], NO_RESULT)
                self._messages.append({"id": new_id(), "role": "tool", "toolCallId": call["id"], "content": content})
        if self._covered is None:  # within a turn, only a request for a repair is new
            said = [message for message in chat[-1:] if message["role"] == "user"]
        else:
            said = [message for message in chat[self._covered :] if message["role"] != "tool"]
            said = [message for message in said if not message.get("tool_calls")]
        new = [{"id": new_id(), "role": message["role"], "content": _content(message["content"])} for message in said]
        if self._covered is not None:
            self._instruct(text_of(system), next((own for own in reversed(new) if own["role"] == "user"), None))
        self._messages += new
        self._covered = None
        return [(calls[one], content) for one, content in recorded.items() if one in calls]

    def _instruct(self, instructions: str, question: Json | None) -> None:
        """Only the paragraphs that have changed since the last turn, or that have dropped out of the history."""
        self._told = self._last.get("told", [])
        if not question:
            return
        sent = "\n".join(text_of(message) for message in self._earlier if message["role"] == "user")
        paragraphs = instructions.split("\n\n")
        if fresh := [text for text in paragraphs if digest(text)[:12] not in self._told or text not in sent]:
            lead, content = WRAPPED.format("\n\n".join(fresh)), question["content"]
            question["content"] = (
                lead + content if isinstance(content, str) else [{"type": "text", "text": lead}, *content]
            )
        self._told = [digest(text)[:12] for text in paragraphs]


def _resumed(asked: Json, verdict: str) -> Json:
    payload: object = {"approved": False}
    with suppress(ValueError):
        payload = json.loads(verdict)
    return {"interruptId": asked["id"], "status": "resolved", "payload": payload}


def _held_by(asked: Json, calls: dict[str, Json]) -> list[str]:
    """The calls that an interrupt holds up. One that names none may come from any that is open."""
    return [asked["toolCallId"]] if asked.get("toolCallId") else list(calls)


def _outcomes(held: dict[str, list[str]], reply: Reply) -> Iterator[tuple[str, Status, str]]:
    """Of each interrupt whose calls all have their results."""
    for key, calls in held.items():
        if calls and reply.results.keys() >= {*calls}:
            yield key, "failed" if reply.failed & {*calls} else "done", "\n".join(reply.results[one] for one in calls)


def _open_calls(messages: Sequence[Json]) -> list[Json]:
    calls: dict[str, Json] = {}
    for message in messages:
        calls |= {call["id"]: call for call in message.get("toolCalls", ())}
        calls.pop(message.get("toolCallId", ""), None)
    return list(calls.values())


def _paired(messages: list[Json]) -> list[Json]:
    """Less the results at the start whose calls have dropped out of the history."""
    first = next((at for at, message in enumerate(messages) if message["role"] == "user"), 0)
    return messages[first:]


def _content(content: str | list[Json]) -> str | list[Json]:
    """A Chat Completions message's, as AG-UI has it."""
    return content if isinstance(content, str) else [part if "text" in part else _image(part) for part in content]


def _image(part: Json) -> Json:
    mime, _, data = (url := part["image_url"]["url"]).removeprefix("data:").partition(";base64,")
    source = {"type": "data", "mimeType": mime, "value": data} if data else {"type": "url", "value": url}
    return {"type": "image", "source": source}
