"""Receives the body of `POST /conversation`, which for some clients holds every file of the thread again."""

import base64
import binascii
import re

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from flows.errors import Code, TurnError
from flows.store.transcript import STORED
from service import limits
from sources.digest import digest

_FILE = re.compile(rb'"value" ?: ?"([A-Za-z0-9+/=]{1000,}+)"')


async def receive(http: Request) -> bytes:
    """Past the limit, the oldest files give way to their digests, by which the thread finds the copies that it has."""
    body = bytearray()
    async for piece in http.stream():
        body += piece
        while len(body) > limits.BODY_BYTES:
            if not await run_in_threadpool(_shed_a_file, body):
                raise TurnError(Code.TOO_LARGE, f"a body may have {limits.BODY_BYTES >> 20} MB, less earlier files")
    return bytes(body)


def _shed_a_file(body: bytearray) -> bool:
    if not (found := _FILE.search(body)):
        return False
    try:
        body[slice(*found.span(1))] = (STORED + digest(base64.b64decode(found[1]))).encode()
    except binascii.Error:
        return False
    return True
