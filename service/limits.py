"""The limits on a request."""

from starlette.types import Message, Receive, Scope

from flows.errors import Code, TurnError

BODY_BYTES = 48 * 2**20
ATTACHMENT_BYTES = 20 * 2**20
MESSAGE_CHARACTERS = 200_000
MESSAGES = 20_000
STATE_BYTES = 2**20
NESTING = 64
ID_CHARACTERS = 256
TURNS_AT_ONCE = 128
"""The most that the bridge can run."""
DEPLOYED_RATE = 600
SIGN_INS_A_MINUTE = 10


def bounded(scope: Scope, receive: Receive) -> Receive:
    """Refuses a body past the limit without reading the rest of it."""
    too_large = TurnError(Code.TOO_LARGE, f"a body may have {BODY_BYTES // 2**20} MB")
    if int(dict(scope["headers"]).get(b"content-length", 0)) > BODY_BYTES:
        raise too_large
    size = 0

    async def counted() -> Message:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > BODY_BYTES:
            raise too_large
        return message

    return counted
