"""Puts a prompt's messages into the shape that every provider takes."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from cachetools import TTLCache

from renderers.widget import Json

UNSEEN_IMAGE = "[An image stood here, which you cannot see.]"


@dataclass(frozen=True)
class Echo:
    """What a provider sent with a tool call, and wants back with its result."""

    id: str
    on_call: Json
    on_message: Json


_echoes: TTLCache[str, Echo] = TTLCache(16_000_000, ttl=3600, getsizeof=lambda echo: 200 + len(repr(echo)))
"""By our id of the call. They are a model's private thoughts, so they are neither stored nor sent to clients."""
_lock = threading.Lock()


def remember(call_id: str, echo: Echo) -> None:
    with _lock:
        _echoes[call_id] = echo


def well_formed(messages: Sequence[Json]) -> list[Json]:
    """One system message, then roles that alternate from `user`. Calls go back as the provider made them."""
    system = [text_of(message) for message in messages if message["role"] in ("system", "developer")]
    formed: list[Json] = []
    ids: dict[str, str] = {}
    for message in messages:
        role, last = message["role"], formed[-1]["role"] if formed else None
        if role in ("system", "developer"):
            continue
        if role == "tool":
            formed.append(message | {"tool_call_id": ids.get(message["tool_call_id"], message["tool_call_id"])})
            continue
        if role == "assistant" and last is None:
            formed.append({"role": "user", "content": "…"})
        if role == "user" and last == "tool":
            formed.append({"role": "assistant", "content": "…"})
        if message.get("tool_calls"):
            message = _with_echoes(message, ids)
        if role == last:
            message = message | {"content": _joined(formed.pop()["content"], message["content"])}
        formed.append(message)
    return [{"role": "system", "content": "\n\n".join(system)}, *formed] if system else formed


def without_images(messages: Sequence[Json]) -> list[Json]:
    return [
        message | {"content": f"{text_of(message)}\n{UNSEEN_IMAGE}"} if has_image(message) else message
        for message in messages
    ]


def calls_as_text(messages: Sequence[Json]) -> list[Json]:
    """For a model that takes no tools, or that wants an echo which this process does not have."""
    calls = {call["id"]: call["function"] for message in messages for call in message.get("tool_calls", ())}
    told = []
    for message in messages:
        if message["role"] == "tool":
            call = calls[message["tool_call_id"]]
            result = f"[You called {call['name']} with {call['arguments']}. It returned: {message['content']}]"
            told.append({"role": "user", "content": result})
        elif message["content"]:
            told.append({"role": message["role"], "content": message["content"]})
    return told


def lacks_an_echo(messages: Sequence[Json]) -> bool:
    with _lock:
        return any(call["id"] not in _echoes for message in messages for call in message.get("tool_calls", ()))


def has_image(message: Json) -> bool:
    return isinstance(message["content"], list) and any(part["type"] != "text" for part in message["content"])


def text_of(message: Json) -> str:
    content = message["content"] or ""
    return content if isinstance(content, str) else "\n".join(part["text"] for part in content if "text" in part)


def _with_echoes(message: Json, ids: dict[str, str]) -> Json:
    """Adds to `ids` the id that each call is sent under: the provider's own, or nine letters, as Mistral requires."""
    calls = []
    thoughts: Json = {}
    for call in message["tool_calls"]:
        with _lock:
            echo = _echoes.get(call["id"], Echo("", {}, {}))
        is_usable = echo.id and echo.id not in ids.values()
        ids[call["id"]] = echo.id if is_usable else hashlib.sha256(call["id"].encode()).hexdigest()[:9]
        calls.append({"id": ids[call["id"]], "type": "function", "function": call["function"], **echo.on_call})
        thoughts |= echo.on_message
    return {**message, **thoughts, "tool_calls": calls}


def _joined(first: str | list[Json] | None, second: str | list[Json] | None) -> str | list[Json] | None:
    if not (first and second):
        return first or second
    if isinstance(first, str) and isinstance(second, str):
        return f"{first}\n\n{second}"
    return [
        part for one in (first, second) for part in ([{"type": "text", "text": one}] if isinstance(one, str) else one)
    ]
