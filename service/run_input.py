"""Reads the body of `POST /conversation`."""

from typing import Any

import jiter
from ag_ui.core import Message, RunAgentInput
from pydantic import ValidationError
from pydantic_core import to_json

from flows.errors import Code, TurnError
from flows.request import Request, User, new_id
from flows.store import transcript
from flows.supply import attachments
from renderers import forms
from renderers.widget import Json
from service import limits
from sources.digest import digest

PRESSED = "[Pressed the button "


def read(body: bytes, user: User) -> Request:
    try:
        sent = jiter.from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise TurnError(Code.BAD_REQUEST, f"the body is not JSON with valid Unicode: {error}") from None
    _require(isinstance(sent, dict), "the body must be a JSON object")
    _fill_in(sent)
    try:
        run = RunAgentInput.model_validate(sent)
    except ValidationError as error:
        first = error.errors()[0]
        raise TurnError(Code.BAD_REQUEST, f"{'.'.join(map(str, first['loc']))}: {first['msg']}"[:300]) from None
    request = request_of(run, user)
    _check(request)
    return request


def is_press(message: Json) -> bool:
    """Whether we wrote this message, for a button that was pressed. The app has no copy of it."""
    return message["role"] == "user" and str(message["content"]).startswith(PRESSED)


def request_of(run: RunAgentInput, user: User) -> Request:
    # Activities are left out at once: a client may send back every compiled widget.
    messages = [_as_json(m) for m in run.messages if m.role != "activity"]
    request = Request(
        thread_id=run.thread_id,
        run_id=run.run_id,
        messages=messages,
        user=user,
        state=run.state,
        tools=[tool.model_dump() for tool in run.tools or ()],
        context=[entry.model_dump() for entry in run.context or ()],
        props=run.forwarded_props if isinstance(run.forwarded_props, dict) else {},
    )
    _require(isinstance(request.options, dict), "forwardedProps.touchable must be an object")
    if action := request.action:  # a pressed button comes in place of a message
        pressed = f"{PRESSED}{action.get('name')}: {to_json(action.get('context')).decode()}]"
        messages.append({"id": digest([run.run_id, action]), "role": "user", "content": pressed})
    for entry in run.resume or ():  # the answer to an agent's interrupt comes as a verdict does
        verdict = to_json(entry.payload if entry.status == "resolved" else {"approved": False}).decode()
        about = {"id": digest([run.run_id, entry.interrupt_id]), "role": "tool", "toolCallId": entry.interrupt_id}
        messages.append(about | {"content": verdict})
    return request


def _as_json(message: Message) -> Json:
    """Most of a long thread is plain text, for which the protocol's own serializer is slow."""
    if message.model_fields_set == {"id", "role", "content"} and isinstance(message.content, str):
        return {"id": message.id, "role": message.role, "content": message.content}
    return message.model_dump(by_alias=True, exclude_none=True)


def _fill_in(sent: Json) -> None:
    """`threadId` and one message are enough. The ids are derived from `runId`, so a retry is still known as one."""
    run_id = sent.setdefault("runId", sent.pop("run_id", None) or new_id())
    messages = sent.get("messages")
    if isinstance(messages, list):
        _within(len(messages), limits.MESSAGES, "a request may have {:,} messages")
        for at, message in enumerate(messages):
            if isinstance(message, dict) and "id" not in message:
                message["id"] = digest([run_id if at == len(messages) - 1 else at, message])


def _check(request: Request) -> None:
    for name in (request.thread_id, request.run_id, *(message["id"] for message in request.messages)):
        _require(is_id(name), f"an id has 1 to {limits.ID_CHARACTERS} printable characters")
    names = ("text", *forms.NAMES)
    _require(request.options.get("form") in (None, *names), f"the form must be one of {', '.join(names)}")
    for value in (request.state, request.tools, request.props):
        _require(_depth_within(value, limits.NESTING), f"JSON may be nested {limits.NESTING} deep")
    _within(len(to_json(request.state)), limits.STATE_BYTES, "the state may have {:,} bytes")
    spoken = [message for message in request.messages if message["role"] in ("user", "assistant", "tool")]
    _require(bool(spoken), "there is no message to answer")
    if spoken[-1]["role"] == "user":
        _check_question(spoken[-1]["content"])
    check_size(request, limits.REQUEST_CHARACTERS)


def check_size(request: Request, most: int, *, with_state: bool = False) -> None:
    """Bounds all that a model would read whole. Earlier messages are not counted, since they are cut to fit."""
    messages = request.messages
    asked = max((at for at, message in enumerate(messages) if message["role"] == "user"), default=0)
    read = [
        [message for message in messages[:asked] if message["role"] in ("system", "developer")],
        [_less_files(message) for message in messages[asked:] if message["role"] != "reasoning"],
        [entry for entry in request.context if not transcript.FOR_DRAWING.search(entry["description"])],
        [tool for tool in request.tools if tool["name"] not in transcript.DRAWING_TOOLS],
        request.state if with_state else None,
    ]
    rule = "the question, tool results, instructions, context and tools may have {:,} characters together"
    _within(len(to_json(read).decode()), most, rule)


def _less_files(message: Json) -> object:
    calls = [call for call in message.get("toolCalls", ()) if call["function"]["name"] not in transcript.DRAWING_TOOLS]
    content = message.get("content")
    if isinstance(content, list):
        content = [
            part | {"source": None} if part.get("source", {}).get("type") == "data" else part for part in content
        ]
    return content, calls


def _check_question(content: str | list[Json]) -> None:
    """Only the newest message is held to these limits, so one that was refused does not block its thread."""
    parts: list[Json] = [{"text": content}] if isinstance(content, str) else content
    text = "".join(part.get("text", "") for part in parts)
    attached = [part["source"]["value"] for part in parts if "source" in part]
    _require(bool(text.strip() or attached), "the message is empty")
    _within(len(text), limits.MESSAGE_CHARACTERS, "a message may have {:,} characters; attach longer data as a file")
    _within(len(attached), attachments.FILES, "a message may have {:,} files")
    for value in attached:
        _within(len(value) * 3 // 4 - 2, limits.ATTACHMENT_BYTES, "an attachment may have {:,} bytes")


def is_id(text: str) -> bool:
    return 0 < len(text) <= limits.ID_CHARACTERS and text.isprintable()


def _depth_within(value: Any, depth: int) -> bool:
    if not isinstance(value, dict | list):
        return True
    return depth > 0 and all(
        _depth_within(v, depth - 1) for v in (value.values() if isinstance(value, dict) else value)
    )


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise TurnError(Code.BAD_REQUEST, rule)


def _within(size: int, limit: int, rule: str) -> None:
    if size > limit:
        raise TurnError(Code.TOO_LARGE, rule.format(limit))
