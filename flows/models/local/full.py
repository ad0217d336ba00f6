"""A local model that the operator has named. It is given the same prompts as a hosted one, and has no limits."""

from collections.abc import AsyncGenerator
from typing import Any

from flows.models.base import Piece, Prompt
from flows.models.local.engine import Engine
from renderers.widget import Json

RECOMMENDED = "HuggingFaceTB/SmolLM3-3B"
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

    def write(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        options: dict[str, Any] = {"repeat_penalty": 1.05}  # greedy decoding alone tends to loop
        if prompt.tools:
            options["tools"] = [{"type": "function", "function": tool} for tool in prompt.tools]
        return self._engine.chat(prompt.messages, self._max_tokens, **options)
