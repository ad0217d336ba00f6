"""A model behind any OpenAI-compatible server."""

import atexit
import copy
from contextlib import aclosing

import aiohttp
import httpx
import openai

from flows import loop
from flows.errors import Code, TurnError
from flows.models.caching import Caching
from flows.models.named import NamedModel
from flows.models.refusals import Refusal, hiding, wait_in, words_of
from flows.models.remote import Chunks, Limits, RemoteModel
from renderers.widget import Json

OPENAI = "https://api.openai.com/v1"
PROVIDERS = {"api.openai.com": "openai", "openrouter.ai": "openrouter"}


class HostedModel(RemoteModel):
    def __init__(self, name: str, key: str | None, base_url: str | None, limits: Limits) -> None:
        self._client = openai.AsyncOpenAI(
            api_key=key or "none",  # a server on one's own machine often needs no key, but the SDK does
            base_url=base_url or OPENAI,
            max_retries=0,  # its own retries may wait for minutes
            timeout=httpx.Timeout(None, connect=10),
            http_client=openai.DefaultAioHttpClient(),
        )
        provider = PROVIDERS.get(self._client.base_url.host, "")
        limit_field = "max_completion_tokens" if provider == "openai" else "max_tokens"
        super().__init__(name, limits, Caching.of(provider, name), limit_field)
        atexit.register(lambda: loop.submit(self._client.close()).result())

    def with_key(self, key: str) -> "HostedModel":
        """The same model, paid for by a visitor, and never billed to the operator's organisation or project."""
        other = copy.copy(self)
        other._client = self._client.with_options(api_key=key)
        other._client.organization = other._client.project = None
        return other

    async def open(self, body: Json) -> Chunks:
        """Chunks come as plain JSON: the SDK's typed ones cost several times the CPU of all else in a turn."""
        if self._tools_need_responses and "tools" in body:  # LiteLLM speaks that API
            access = {"api_key": self._client.api_key, "api_base": str(self._client.base_url).rstrip("/")}
            return await NamedModel(f"openai/responses/{self.name}", self._limits, access).open(body)
        body = body | {"model": self.name, "stream": True}
        try:
            stream = await self._client.post(
                "/chat/completions", body=body, cast_to=object, stream=True, stream_cls=openai.AsyncStream[object]
            )
        except openai.APIStatusError as error:
            raise Refusal(error.status_code, self._said(error), wait_in(error.response.headers)) from None
        except openai.APIError:
            raise TurnError(Code.MODEL_UNREACHABLE) from None
        return self._chunks(stream)

    async def _chunks(self, stream: openai.AsyncStream[object]) -> Chunks:
        try:
            async with stream, aclosing(aiter(stream)) as chunks:  # type: ignore[type-var]
                async for chunk in chunks:
                    yield chunk
        except (openai.APIConnectionError, httpx.HTTPError, aiohttp.ClientError):
            raise TurnError(Code.MODEL_STREAM_CUT) from None
        except openai.APIError as error:
            if (code := Refusal(500, self._said(error)).explain().code) is not Code.MODEL_SERVER_ERROR:
                raise TurnError(code) from None
            raise TurnError(code, "it sent an error in the middle of its reply") from None

    def _said(self, error: openai.APIError) -> str:
        return hiding([self._client.api_key], words_of(error.body))
