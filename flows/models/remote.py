"""What all models behind a network share: the wait for their chunks, and what to do when a request is refused."""

import asyncio
import logging
import math
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field, replace
from typing import Any

from flows.errors import Code, TurnError
from flows.models import history
from flows.models.base import Piece, Prompt
from flows.models.caching import Caching
from flows.models.reader import Reader
from flows.models.refusals import Refusal
from renderers.widget import Json

log = logging.getLogger("touchable")

FIRST_WAIT = 480
"""Seconds. A server on a CPU may take minutes to read a prompt that it has not seen before."""
LONGEST_SILENCE = 60
LONGEST_RETRY_WAIT = 2.0
NO_TOOLS = "You cannot call tools here. If the question needs one, say that this model takes no tools."

Chunks = AsyncGenerator[Any, None]


@dataclass(frozen=True)
class Limits:
    max_tokens: int
    timeout: float | None = None
    options: Json = field(default_factory=dict)
    """The operator's own request fields."""


class RemoteModel(ABC):
    """Servers differ in the optional fields that they take. One that a server refuses is left out from then on."""

    def __init__(self, name: str, limits: Limits, caching: Caching, limit_field: str = "max_tokens") -> None:
        self.name = name
        self._limits, self._caching = limits, caching
        self._optional: Json = {limit_field: limits.max_tokens, "stream_options": {"include_usage": True}}
        self._tools_need_responses = False
        """OpenAI's newest reasoning models take tools only through its Responses API."""

    def notice(self, language: str) -> None:
        return None

    def status(self) -> Json:
        return {"state": "ready"}

    async def write(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        reader = Reader(self._limits.max_tokens)
        first, later = self._limits.timeout or FIRST_WAIT, self._limits.timeout or LONGEST_SILENCE
        clock, moved = asyncio.get_running_loop().time, -math.inf
        try:
            # Only content moves the deadline, so keep-alives and empty chunks cannot hold a turn open.
            async with asyncio.timeout(first) as silence, aclosing(await self._accepted(prompt)) as chunks:
                async for chunk in chunks:
                    size = reader.size
                    for piece in reader.read(chunk):
                        yield piece
                    if reader.size > size and clock() - moved > later / 20:
                        moved = clock()
                        silence.reschedule(moved + later)
        except TimeoutError:
            raise TurnError(Code.MODEL_TIMEOUT, f"silent for {later if reader.size else first:g} s") from None
        except (ValueError, TypeError, AttributeError, LookupError):
            raise TurnError(Code.MODEL_BAD_REPLY, "a chunk is not a Chat Completions chunk") from None
        for piece in reader.finish():
            yield piece

    @abstractmethod
    async def open(self, body: Json) -> Chunks:
        """Sends a request. Raises Refusal if the provider does not begin a reply."""

    async def _with_optional(self, body: Json) -> Chunks:
        optional = self._optional
        while True:
            fields = optional | self._limits.options | body
            try:
                chunks = await self.open({key: value for key, value in fields.items() if value is not None})
            except Refusal as refusal:
                names_responses = "tools" in body and refusal.status == 400 and refusal.says("/responses")
                if names_responses and not self._tools_need_responses:
                    self._tools_need_responses = True
                elif (fewer := _without_refused(optional, refusal)) != optional:
                    optional = fewer
                else:
                    raise
            else:
                self._optional = optional
                return chunks

    async def _accepted(self, prompt: Prompt) -> Chunks:
        """Asks the same model again with less, if it refused a part that it can do without, or once if it was busy."""
        waited = False
        while True:
            body = self._caching.fields(history.well_formed(prompt.messages), prompt.prefix)
            if "prompt_cache_key" in self._limits.options:  # the operator's own stands
                body.pop("prompt_cache_key", None)
            if prompt.tools:
                body["tools"] = [{"type": "function", "function": tool} for tool in prompt.tools]
            try:
                return await self._with_optional(body)
            except Refusal as refusal:
                error = refusal.explain()
                if plainer := self._plainer(prompt, refusal, error.code):
                    prompt = plainer
                    continue
            except TurnError as failure:
                error = failure
            wait = error.retry_after or 0.25
            if waited or not error.code.retry or wait > LONGEST_RETRY_WAIT:
                raise error
            waited = True
            await asyncio.sleep(wait)

    def _plainer(self, prompt: Prompt, refusal: Refusal, code: Code) -> Prompt | None:
        if code not in (Code.MODEL_BAD_REQUEST, Code.MODEL_NOT_FOUND, Code.MODEL_SERVER_ERROR):
            return None
        messages = prompt.messages
        if prompt.prefix and refusal.says("cache_?(control|key|breakpoint|point)|prompt caching"):
            log.warning("%s refused the marks for its cache, so it gets none.", self.name)
            self._caching = Caching()
            return replace(prompt, prefix="")
        if prompt.tools and refusal.says(r"tool|function.call") and refusal.says(r"support|requires? .{0,9}--"):
            log.warning("%s takes no tools, so it answers without them.", self.name)
            return Prompt([*history.calls_as_text(messages), {"role": "system", "content": NO_TOOLS}])
        newest = max((at for at, message in enumerate(messages) if message["role"] == "user"), default=0)
        if code is Code.MODEL_BAD_REQUEST or refusal.says("image"):
            if any(map(history.has_image, messages[:newest])):
                return replace(prompt, messages=[*history.without_images(messages[:newest]), *messages[newest:]])
            if refusal.says("image|vision|multi-?modal") and any(map(history.has_image, messages)):
                raise TurnError(Code.MODEL_NO_IMAGE, refusal.said[:300] if code is Code.MODEL_BAD_REQUEST else "")
        if code is Code.MODEL_BAD_REQUEST and history.lacks_an_echo(messages):
            return replace(prompt, messages=history.calls_as_text(messages))
        return None


def _without_refused(optional: Json, refusal: Refusal) -> Json:
    if refusal.status not in (400, 402, 422):
        return optional
    if "max_tokens" in optional and refusal.says("max_completion_tokens.{0,2} instead"):
        return {key.replace("max_", "max_completion_"): value for key, value in optional.items()}
    return {
        key: value
        for key, value in optional.items()
        if not refusal.says(rf"\b{key}\b") and not (isinstance(value, int) and refusal.says(rf"\b{value}\b"))
    }
