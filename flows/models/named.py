"""A model that is named as CrewAI's users name one, such as `anthropic/…`. LiteLLM speaks its provider's dialect."""

import asyncio
import os
import re
import warnings
from importlib import import_module
from typing import Any

import openai

from flows.errors import Code, TurnError
from flows.models.refusals import Refusal
from flows.models.remote import FIRST_WAIT, Chunks, Limits, RemoteModel
from renderers.widget import Json

OLLAMA_CONTEXT = 8192

warnings.filterwarnings("ignore", message=".*`ReadOnly` qualifier")  # Pydantic's remarks on LiteLLM's own types


class NamedModel(RemoteModel):
    def __init__(self, name: str, limits: Limits, access: Json | None = None) -> None:
        """`access` may hold an `api_key` and an `api_base`. Without them, the provider's usual variables are read."""
        super().__init__(name, limits)
        self._access = access or {}
        self._route, self._usual = name, {}
        if name.startswith(("ollama/", "ollama_chat/")):
            # LiteLLM's plain `ollama/` only imitates tools. Ollama cuts a prompt to its context, often 4,096 tokens.
            self._route, self._usual = f"ollama_chat/{name.partition('/')[2]}", {"num_ctx": OLLAMA_CONTEXT}

    async def open(self, body: Json) -> Chunks:
        litellm: Any = await asyncio.to_thread(import_module, "litellm")  # it takes seconds, and most never need it
        litellm.suppress_debug_info = True
        litellm.disable_hf_tokenizer_download = True  # it would fetch one to count the tokens of some models
        if (bare := self.name.removeprefix("openai/responses/")) != self.name and bare not in litellm.model_cost:
            # LiteLLM would not stream a model that is newer than its list.
            litellm.register_model({bare: {"litellm_provider": "openai", "supports_native_streaming": True}})
        known = litellm.model_cost.get(self.name) or litellm.model_cost.get(self.name.partition("/")[2]) or {}
        fields = {
            "max_tokens": min(self._limits.max_tokens, known.get("max_output_tokens") or self._limits.max_tokens),
            "stream_options": {"include_usage": True},
            "timeout": self._limits.timeout or FIRST_WAIT,
            "max_retries": 0,
            **self._usual,
            **self._limits.options,
            **self._access,
            **body,
        }
        try:
            fields = self._unstored(litellm, fields) | fields
            stream = await litellm.acompletion(model=self._route, stream=True, **fields)
            first = await anext(stream, None)  # some providers are called only now
        except openai.OpenAIError as error:
            raise self._failure(error) from None
        return self._chunks(litellm, stream, first)

    def _unstored(self, litellm: Any, fields: Json) -> Json:
        """The Responses API keeps a conversation unless it is told not to. LiteLLM picks that API for some models."""
        name, provider, *_ = litellm.get_llm_provider(self._route, api_base=fields.get("api_base"))
        told = {key: fields.get(key) for key in ("tools", "reasoning_effort", "web_search_options", "api_base")}
        route, name = litellm.main.responses_api_bridge_check(name, provider, **told)
        if route.get("mode") != "responses":
            return {}
        known = litellm.model_cost.get(name, {})
        # Its thoughts must then travel with the requests. A model that has none refuses to be asked for them.
        has_none = known.get("max_output_tokens") and not known.get("supports_reasoning")
        return {"store": False} | ({} if has_none else {"extra_body": {"include": ["reasoning.encrypted_content"]}})

    async def _chunks(self, litellm: Any, stream: Any, chunk: Any) -> Chunks:
        thoughts = []
        try:
            while chunk is not None:
                plain = chunk.model_dump(exclude_none=True, warnings=False)
                for choice in plain["choices"]:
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
        for secret in filter(lambda text: len(text) > 7, [*secrets, self._access.get("api_key", "")]):
            said = said.replace(secret, "…")
        refusal = Refusal(getattr(error, "status_code", 500), said)
        if refusal.says("LLM Provider NOT provided"):
            return TurnError(Code.MODEL_NOT_FOUND, f"there is no provider named {self.name.partition('/')[0]}")
        if refusal.says("cannot connect|connection error"):
            return TurnError(Code.MODEL_UNREACHABLE)
        return refusal
