"""A model that is named as CrewAI's users name one, such as `anthropic/…`. LiteLLM speaks its provider's dialect."""

import asyncio
import os
import re
import warnings
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

import openai

from flows.errors import Code, TurnError
from flows.models import history
from flows.models.caching import Caching
from flows.models.refusals import Refusal, hiding, wait_in
from flows.models.remote import FIRST_WAIT, Chunks, Limits, RemoteModel
from renderers.widget import Json

OLLAMA_CONTEXT, ROOM_TO_ANSWER = 8192, 2048
LEAST_BYTES_A_TOKEN = 2

warnings.filterwarnings("ignore", message=".*`ReadOnly` qualifier")  # Pydantic's remarks on LiteLLM's own types


class NamedModel(RemoteModel):
    def __init__(self, name: str, limits: Limits, access: Json | None = None) -> None:
        """`access` may hold an `api_key` and an `api_base`. Without them, the provider's usual variables are read."""
        self._access = access or {}
        provider, _, model = name.partition("/")
        address = self._access.get("api_base") or os.getenv("OPENAI_BASE_URL") or os.getenv("OPENAI_API_BASE")
        is_only_compatible = provider == "openai" and address and urlsplit(address).hostname != "api.openai.com"
        super().__init__(name, limits, Caching() if is_only_compatible else Caching.of(provider, model))
        self._is_ollama = name.startswith(("ollama/", "ollama_chat/"))
        self._context = OLLAMA_CONTEXT

    async def open(self, body: Json) -> Chunks:
        litellm: Any = await asyncio.to_thread(import_module, "litellm")  # it takes seconds, and most never need it
        litellm.suppress_debug_info = True
        litellm.disable_hf_tokenizer_download = True  # it would fetch one to count the tokens of some models
        route = self._route(body)
        if (bare := route.removeprefix("openai/responses/")) != route and bare not in litellm.model_cost:
            # LiteLLM would not stream a model that is newer than its list.
            litellm.register_model({bare: {"litellm_provider": "openai", "supports_native_streaming": True}})
        known = litellm.model_cost.get(self.name) or litellm.model_cost.get(self.name.partition("/")[2]) or {}
        fields: Json = {"timeout": self._limits.timeout or FIRST_WAIT, "max_retries": 0}
        fields |= self._for_ollama(body) | self._access | body
        if (most := known.get("max_output_tokens")) and "max_tokens" in body:
            fields["max_tokens"] = min(body["max_tokens"], most)
        try:
            fields = self._unstored(litellm, route, fields) | fields
            stream = await litellm.acompletion(model=route, stream=True, **fields)
            finishes = _own_finishes(stream)
            first = await anext(stream, None)  # some providers are called only now
        except openai.OpenAIError as error:
            raise self._failure(error) from None
        return self._chunks(litellm, stream, first, finishes)

    def _route(self, body: Json) -> str:
        provider, _, name = self.name.partition("/")
        if self._is_ollama:
            return f"ollama_chat/{name}"  # LiteLLM's plain `ollama/` only imitates tools
        if self._tools_need_responses and "tools" in body:
            return f"{provider}/responses/{name.removeprefix('responses/')}"
        return self.name

    def _for_ollama(self, body: Json) -> Json:
        """It cuts a prompt to its context without a word, unless told not to. A new context loads the model again."""
        if not self._is_ollama:
            return {}
        sent = [*map(history.text_of, body["messages"]), str(body.get("tools", ""))]
        while self._context < sum(len(text.encode()) for text in sent) / LEAST_BYTES_A_TOKEN + ROOM_TO_ANSWER:
            self._context *= 2
        return {"num_ctx": self._context, "extra_body": {"truncate": False, "shift": False}}

    def _unstored(self, litellm: Any, route: str, fields: Json) -> Json:
        """The Responses API keeps a conversation unless it is told not to. LiteLLM picks that API for some models."""
        name, provider, *_ = litellm.get_llm_provider(route, api_base=fields.get("api_base"))
        told = {key: fields.get(key) for key in ("tools", "reasoning_effort", "web_search_options", "api_base")}
        bridge, name = litellm.main.responses_api_bridge_check(name, provider, **told)
        if bridge.get("mode") != "responses":
            return {}
        known = litellm.model_cost.get(name, {})
        # Its thoughts must then travel with the requests. A model that has none refuses to be asked for them.
        has_none = known.get("max_output_tokens") and not known.get("supports_reasoning")
        return {"store": False} | ({} if has_none else {"extra_body": {"include": ["reasoning.encrypted_content"]}})

    async def _chunks(self, litellm: Any, stream: Any, chunk: Any, finishes: list[str]) -> Chunks:
        thoughts = []
        try:
            while chunk is not None:
                plain = chunk.model_dump(exclude_none=True, warnings=False)
                for choice in plain["choices"]:
                    if choice.get("finish_reason") == "stop":
                        native = choice.get("provider_specific_fields", {}).get("native_finish_reason")
                        choice["finish_reason"] = native or (finishes or ["stop"])[-1]
                    if choice["delta"].pop("thinking_blocks", None):  # fragments, which must go back whole
                        thoughts.append(chunk)
                    if items := choice["delta"].get("reasoning_items"):  # a bare id names a thought that is not stored
                        choice["delta"]["reasoning_items"] = [item for item in items if item.get("encrypted_content")]
                yield plain
                chunk = await anext(stream, None)
        except openai.OpenAIError:
            raise TurnError(Code.MODEL_STREAM_CUT) from None
        finally:
            await stream.aclose()
        if thoughts:
            blocks = litellm.stream_chunk_builder(thoughts).choices[0].message.thinking_blocks
            yield {"choices": [{"delta": {"thinking_blocks": blocks}}]}

    def _failure(self, error: openai.OpenAIError) -> Refusal | TurnError:
        said = re.sub(r"litellm\.\w+: ", "", str(error))
        secrets = [value for name, value in os.environ.items() if re.search("KEY|TOKEN|SECRET", name)]
        said = hiding([*(secret for secret in secrets if len(secret) > 7), self._access.get("api_key", "")], said)
        headers = getattr(error, "litellm_response_headers", None) or {}
        refusal = Refusal(getattr(error, "status_code", 500), said, wait_in(headers))
        if refusal.says("LLM Provider NOT provided"):
            return TurnError(Code.MODEL_NOT_FOUND, f"there is no provider named {self.name.partition('/')[0]}")
        if refusal.says("cannot connect|connection error"):
            return TurnError(Code.MODEL_UNREACHABLE)
        return refusal


def _own_finishes(stream: Any) -> list[str]:
    """It gets each reason for ending as the provider gave it. LiteLLM calls "stop" any that it does not know."""
    finishes: list[str] = []
    if parse := getattr(stream.completion_stream, "chunk_parser", None):

        def noting(chunk: Json) -> object:
            finishes.extend(filter(None, (choice.get("finish_reason") for choice in chunk.get("choices") or ())))
            return parse(chunk)

        stream.completion_stream.chunk_parser = noting
    return finishes
