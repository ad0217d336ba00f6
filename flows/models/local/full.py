"""A local model on llama.cpp. It is given the same prompts as a hosted one."""

from collections.abc import AsyncGenerator
from typing import Any

from flows.models.base import Piece, Prompt
from flows.models.local.engine import Engine
from renderers.language import pick
from renderers.widget import Json

RECOMMENDED = "HuggingFaceTB/SmolLM3-3B"
DOWNLOAD_GB = 6.2
"""Its checkpoint. A file of 1.9 GB is made from that, and only this is kept."""
CONTEXT = 8192


class LocalModel:
    def __init__(self, name: str, max_tokens: int) -> None:
        self.name = f"local:{name}"
        self._engine = Engine(name, CONTEXT)
        self._max_tokens = max_tokens

    def notice(self, language: str) -> str | None:
        if self.name != f"local:{RECOMMENDED}":
            return None
        return pick(
            language,
            en="*A small model on this machine wrote this. Check what matters.*",
            ko="*이 컴퓨터의 작은 모델이 쓴 답입니다. 중요한 내용은 확인해 주세요.*",
        )

    def status(self) -> Json:
        return self._engine.status()

    def write(self, prompt: Prompt) -> AsyncGenerator[Piece]:
        options: dict[str, Any] = {"repeat_penalty": 1.05}  # greedy decoding alone tends to loop
        if prompt.tools:
            options["tools"] = [{"type": "function", "function": tool} for tool in prompt.tools]
        return self._engine.chat(prompt.messages, self._max_tokens, **options)
