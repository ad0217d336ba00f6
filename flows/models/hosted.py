"""A model behind any OpenAI-compatible server."""

import asyncio
import atexit
import codecs
import copy
import math
import re
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import Any

import aiohttp
import httpx
import openai

from flows import loop
from flows.errors import Code, TurnError
from flows.models.base import Piece, Prompt, Text, ToolCall, Usage
from flows.request import new_id
from renderers.widget import Json

FIRST_WAIT = 480
"""Seconds. A server on a CPU may take minutes to read a prompt that it has not seen before."""
LONGEST_SILENCE = 60
LONGEST_RETRY_WAIT = 2.0
LONGEST_BLANK = 1_000
"""Some servers, held to a grammar, write white space until their token limit."""
CHARACTERS_PER_TOKEN = 32
"""Far above any real reply. It ends one from a server that ignores the token limit."""

_STATUSES = {
    401: Code.MODEL_AUTH,
    402: Code.MODEL_QUOTA,
    403: Code.MODEL_AUTH,
    404: Code.MODEL_NOT_FOUND,
    408: Code.MODEL_TIMEOUT,
    413: Code.MODEL_CONTEXT_TOO_LONG,
    429: Code.MODEL_RATE_LIMITED,
}
_FINISHES = {"length": Code.MODEL_TOKEN_LIMIT, "content_filter": Code.MODEL_REFUSED, "error": Code.MODEL_SERVER_ERROR}
_TOO_LONG = re.compile(r"context[ _](length|window|size)|too many tokens|prompt is too long", re.IGNORECASE)


class HostedModel:
    def __init__(self, name: str, key: str | None, base_url: str, timeout: float | None, max_tokens: int) -> None:
        self.name = name
        self._first_wait, self._timeout = timeout or FIRST_WAIT, timeout or LONGEST_SILENCE
        self._max_tokens = max_tokens
        self._client = openai.AsyncOpenAI(
            api_key=key or "none",  # a server on one's own machine often needs no key, but the SDK does
            base_url=base_url,
            max_retries=0,  # its own retries may wait for minutes
            timeout=httpx.Timeout(None, connect=10),
            http_client=openai.DefaultAioHttpClient(),
        )
        atexit.register(lambda: loop.submit(self._client.close()).result())

    def with_key(self, key: str) -> "HostedModel":
        """The same model, paid for by a visitor, and never billed to the operator's organisation or project."""
        other = copy.copy(self)
        other._client = self._client.with_options(api_key=key)
        other._client.organization = other._client.project = None
        return other

    def notice(self, language: str) -> None:
        return None

    def status(self) -> Json:
        return {"state": "ready"}

    def write(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        body: Json = {"messages": prompt.messages}
        if prompt.tools:
            body["tools"] = [{"type": "function", "function": tool} for tool in prompt.tools]
        return self._stream(body)

    async def _stream(self, body: Json) -> AsyncGenerator[Piece, None]:
        reader = _Reader(self._max_tokens * CHARACTERS_PER_TOKEN)
        clock = asyncio.get_running_loop().time
        try:
            # Only content moves the deadline, so keep-alives and empty chunks cannot hold a turn open.
            async with asyncio.timeout(self._first_wait) as silence, await self._post(body) as stream:
                moved = -math.inf
                async with aclosing(aiter(stream)) as chunks:  # type: ignore[type-var]
                    async for chunk in chunks:
                        size = reader.size
                        for piece in reader.read(chunk):
                            yield piece
                        if reader.size > size and clock() - moved > self._timeout / 20:
                            moved = clock()
                            silence.reschedule(moved + self._timeout)
        except TimeoutError:
            raise TurnError(
                Code.MODEL_TIMEOUT, f"silent for {self._timeout if reader.size else self._first_wait:g} s"
            ) from None
        except openai.APIError as error:
            raise self._explain(error) from None
        except (httpx.HTTPError, aiohttp.ClientError):
            raise TurnError(Code.MODEL_STREAM_CUT) from None
        except (ValueError, TypeError, AttributeError, LookupError):
            raise TurnError(Code.MODEL_BAD_REPLY, "a chunk is not a Chat Completions chunk") from None
        for piece in reader.finish():
            yield piece

    async def _post(self, body: Json, retry: bool = True) -> openai.AsyncStream[object]:
        """Chunks come as plain JSON: the SDK's typed ones cost several times the CPU of all else in a turn."""
        options = {"stream": True, "stream_options": {"include_usage": True}}
        try:
            return await self._client.post(
                "/chat/completions",
                body={"model": self.name, "max_completion_tokens": self._max_tokens, **options, **body},
                cast_to=object,
                stream=True,
                stream_cls=openai.AsyncStream[object],
            )
        except openai.APIError as cause:
            error = self._explain(cause)
        wait = error.retry_after or 0.25
        if not (retry and error.code.retry and wait <= LONGEST_RETRY_WAIT):
            raise error
        await asyncio.sleep(wait)
        return await self._post(body, retry=False)

    def _explain(self, error: openai.APIError) -> TurnError:
        if isinstance(error, openai.APIConnectionError):
            return TurnError(Code.MODEL_UNREACHABLE)
        said = str(error.body.get("message", "")) if isinstance(error.body, dict) else ""
        if error.code == "insufficient_quota":
            return TurnError(Code.MODEL_QUOTA)
        if _TOO_LONG.search(f"{error.code} {said}"):
            return TurnError(Code.MODEL_CONTEXT_TOO_LONG)
        if not isinstance(error, openai.APIStatusError):
            return TurnError(Code.MODEL_SERVER_ERROR, "it sent an error in the middle of its reply")
        status, after = error.status_code, error.response.headers.get("retry-after", "")
        code = _STATUSES.get(status, Code.MODEL_SERVER_ERROR if status >= 500 else Code.MODEL_BAD_REQUEST)
        if code is Code.MODEL_BAD_REQUEST:  # other errors' words are left out, since they quote keys and accounts
            return TurnError(code, f"HTTP {status}: {said.replace(self._client.api_key, '…')[:300]}")
        if after.isdecimal():
            return TurnError(code, f"HTTP {status}; it asks for {after} s", retry_after=int(after))
        return TurnError(code, f"HTTP {status}")


class _Reader:
    """Turns the chunks of one reply into pieces, and knows whether the reply ended well."""

    def __init__(self, most: int) -> None:
        self.size = 0
        self._most = most
        self._blank = 0
        self._refusal = ""
        self._finish: str | None = None
        self._calls: dict[int, dict[str, str]] = {}
        # A server may put the two halves of an emoji's escape in different chunks.
        self._pairs = codecs.getincrementaldecoder("utf-16-le")("replace")

    def read(self, chunk: Any) -> Iterator[Piece]:
        if usage := chunk.get("usage"):
            yield Usage(int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0))
        for choice in chunk.get("choices") or ():
            self._finish = choice.get("finish_reason") or self._finish
            delta = choice.get("delta") or {}
            if text := delta.get("content"):
                self._blank = self._blank + len(text) if text.isspace() else 0
                yield Text(self._take(text))
            if thought := delta.get("reasoning_content") or delta.get("reasoning"):
                yield Text(self._take(thought), "reasoning")
            if refusal := delta.get("refusal"):
                self._refusal += self._take(refusal)
            for part in delta.get("tool_calls") or ():
                call = self._calls.setdefault(part.get("index", len(self._calls)), {"name": "", "arguments": ""})
                for key in call:
                    call[key] += self._take((part.get("function") or {}).get(key) or "")

    def _take(self, text: str) -> str:
        self.size += len(text)
        if self._blank > LONGEST_BLANK:
            raise TurnError(Code.MODEL_BAD_REPLY, "it wrote nothing but white space")
        if self.size > self._most:
            raise TurnError(Code.MODEL_TOKEN_LIMIT)
        return self._pairs.decode(text.encode("utf-16-le", "surrogatepass"))

    def finish(self) -> Iterator[Piece]:
        if self._refusal:
            raise TurnError(Code.MODEL_REFUSED, self._refusal[:300])
        if self._finish is None:
            raise TurnError(Code.MODEL_STREAM_CUT)
        if self._finish in _FINISHES:
            raise TurnError(_FINISHES[self._finish])
        for call in self._calls.values():  # with ids of our own: some servers give none, or the same one each time
            yield ToolCall(f"call_{new_id()}", call["name"], call["arguments"] or "{}")
