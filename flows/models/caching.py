"""Marks a request for the providers that cache a prompt only up to a mark. Others find a repeated start themselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from renderers.widget import Json
from sources.digest import digest

CLAUDE_PROVIDERS = ("anthropic", "bedrock", "vertex_ai", "openrouter")
FIRST_GPT_WITH_MARKS = (5, 6)
MOVING_MARKS = 3
"""A request may have four marks, and the prefix takes one."""


@dataclass(frozen=True)
class Caching:
    mark: Json = field(default_factory=dict)
    """The field that a part of a message gets."""
    takes_key: bool = False

    @classmethod
    def of(cls, provider: str, model: str) -> "Caching":
        if provider in CLAUDE_PROVIDERS and "claude" in model:
            return cls({"cache_control": {"type": "ephemeral"}})
        if provider != "openai":
            return cls()
        version = re.search(r"gpt-(\d+)(?:\.(\d+))?", model)
        takes_marks = version and (int(version[1]), int(version[2] or 0)) >= FIRST_GPT_WITH_MARKS
        return cls({"prompt_cache_breakpoint": {"mode": "explicit"}} if takes_marks else {}, takes_key=True)

    def fields(self, messages: Sequence[Json], prefix: str) -> Json:
        """The request's `messages`, and a key that brings the requests of a thread to the same cache."""
        key = {"prompt_cache_key": digest(messages[0]["content"])[:32]} if prefix and self.takes_key else {}
        return {"messages": self._marked(messages, prefix) if prefix and self.mark else messages} | key

    def _marked(self, messages: Sequence[Json], prefix: str) -> list[Json]:
        """The last mark serves this turn's next request, and the one before it the next turn.

        The third is where the last turn left its own. OpenAI takes none on an assistant's message.
        """
        system, *chat = messages
        texts = filter(None, [prefix, system["content"].removeprefix(prefix)])
        first, *rest = ({"type": "text", "text": text} for text in texts)
        marked = [system | {"content": [first | self.mark, *rest]}, *chat]
        places = {0, len(chat), *(at for at, message in enumerate(marked) if message["role"] == "user")}
        for at in sorted(places)[-MOVING_MARKS:]:
            if content := marked[at]["content"]:
                *parts, last = [{"type": "text", "text": content}] if isinstance(content, str) else content
                marked[at] = marked[at] | {"content": [*parts, last | self.mark]}
        return marked
