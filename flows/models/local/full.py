"""A local model that the operator has named. It is given the same prompts as a hosted one, and has no limits."""

import json
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from typing import Any

from flows.models.base import Brief, Piece
from flows.models.local.engine import Engine
from flows.prompting import prompts
from renderers.widget import Json

CONTEXT = 8192


class LocalModel:
    def __init__(self, name: str, max_tokens: int) -> None:
        self.name = f"local:{name}"
        self._engine = Engine(name, CONTEXT)
        self._max_tokens = max_tokens

    def notice(self, language: str) -> None:
        return None

    def status(self) -> Json:
        return self._engine.status()

    async def pick(self, brief: Brief, forms: Mapping[str, str]) -> str:
        return (await self._engine.choose(prompts.routing(brief, forms), list(forms)))[0]

    async def write(self, brief: Brief) -> AsyncGenerator[Piece]:
        messages = prompts.chat(brief)
        options: dict[str, Any] = {"repeat_penalty": 1.05}  # greedy decoding alone tends to loop
        if schema := prompts.schema(brief):
            # llama.cpp enforces a schema but does not show it to the model, and cannot offer tools beside it.
            shape = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
            messages[0] = {"role": "system", "content": f"{messages[0]['content']}\nJSON schema: {shape}"}
            options = {"response_format": {"type": "json_schema", "json_schema": {"schema": schema}}}
        elif brief.tools:
            options["tools"] = [{"type": "function", "function": tool} for tool in brief.tools]
        async with aclosing(self._engine.chat(messages, self._max_tokens, **options)) as pieces:
            async for piece in pieces:
                yield piece
