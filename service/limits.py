"""The limits on a request."""

from starlette.types import Message, Receive, Scope

from flows.errors import Code, TurnError

BODY_BYTES = 48 * 2**20
HISTORY_BYTES = 512 * 2**20
"""A turn's body with the files of its earlier messages, which are not held in memory."""
ATTACHMENT_BYTES = 20 * 2**20
MESSAGE_CHARACTERS = 200_000
REQUEST_CHARACTERS = 400_000
"""All in a request that a model must read whole: the question and what follows it, instructions, context and tools."""
VISITOR_CHARACTERS = 40_000
"""The same, with the state, for a visitor of an open server."""
MESSAGES = 20_000
STATE_BYTES = 2**20
CONTROLS_BYTES = 400_000
NESTING = 64
ID_CHARACTERS = 256
TURNS_AT_ONCE = 128
"""The most that the bridge can run."""
DEPLOYED_RATE = 600
VISITOR_RATE = 20
SIGN_INS_A_MINUTE = 10
NOTES_A_MINUTE = 120
RECOMPUTATIONS_A_MINUTE = 600
"""A page asks at most ten times a second, while a slider is dragged."""
COPIES_A_MINUTE = 30
"""Links that one caller makes or continues."""


def bounded(scope: Scope, receive: Receive, most: int) -> Receive:
    """Refuses a body past the limit without reading the rest of it."""
    too_large = TurnError(Code.TOO_LARGE, f"a body may have {most >> 20} MB")
    if int(dict(scope["headers"]).get(b"content-length", 0)) > most:
        raise too_large
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > most:
            raise too_large
        return message

    return counted
