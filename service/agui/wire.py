"""AG-UI events as they travel: server-sent events."""

from pydantic_core import to_json

from renderers.widget import Json

HEADERS = {
    "content-type": "text/event-stream; charset=utf-8",
    "cache-control": "no-cache, no-transform",
    "x-accel-buffering": "no",  # or nginx holds the tokens back
}
KEEP_ALIVE, KEEP_ALIVE_SECONDS = b": waiting\n\n", 15
"""Proxies drop a response that is silent for a minute."""


def encode(event: Json) -> bytes:
    data = to_json(event)
    for separator in "\x85\u2028\u2029":  # some clients end a line at these
        data = data.replace(separator.encode(), b"\\u%04x" % ord(separator))
    return b"data: " + data + b"\n\n"
