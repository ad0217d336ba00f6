"""AG-UI events as they travel: server-sent events."""

from collections.abc import Sequence

from pydantic_core import from_json, to_json

from renderers.widget import Json

HEADERS = {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-cache, no-transform",
    "x-accel-buffering": "no",  # or nginx holds the tokens back
}
KEEP_ALIVE, KEEP_ALIVE_SECONDS = b": waiting\n\n", 15
"""Proxies drop a response that is silent for a minute."""
GROWING = {"TEXT_MESSAGE_CONTENT": "delta", "REASONING_MESSAGE_CONTENT": "delta", "ACTIVITY_DELTA": "patch"}
"""Events that add to a message, and the field that holds what they add."""


def encode(event: Json) -> bytes:
    data = to_json(event)
    for separator in "\x85\u2028\u2029":  # some clients end a line at these
        data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return b"data: " + data + b"\n\n"


def merged(encoded: Sequence[bytes]) -> bytes:
    """The same events, with each run of additions to one message as a single event."""
    events: list[Json] = []
    for event in (from_json(data.removeprefix(b"data: ")) for data in encoded):
        field = GROWING.get(event["type"])
        if field and events and all(events[-1].get(key) == event[key] for key in ("type", "messageId")):
            events[-1][field] += event[field]
        else:
            events.append(event)
    return b"".join(map(encode, events))
