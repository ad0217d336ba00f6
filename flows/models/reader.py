"""Turns the Chat Completions chunks of one reply into pieces, and knows whether the reply ended well."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from flows.errors import Code, TurnError
from flows.models.base import Piece, Text, ToolCall, Usage
from flows.models.history import Echo, remember
from flows.models.thinking import Thinking
from flows.request import new_id
from renderers.widget import Json

LONGEST_BLANK = 1_000
"""Some models write white space until their token limit."""
CHARACTERS_PER_TOKEN = 32
"""Far above any real reply. It ends one from a server that ignores the token limit."""

_FINISHES = {"length": Code.MODEL_TOKEN_LIMIT, "content_filter": Code.MODEL_REFUSED, "error": Code.MODEL_SERVER_ERROR}
_GOOD_FINISHES = re.compile(r"(?i)stop(_sequence)?|eos(_token)?|end_turn|complete|tool_(calls?|use)|function_call")
"""Any other reason, such as DeepSeek's `insufficient_system_resource`, means that the reply is not whole."""
_THOUGHTS = ("reasoning_content", "reasoning")
_SIGNED_THOUGHTS = ("reasoning_details", "reasoning_items", "thinking_blocks")


@dataclass
class _Call:
    index: object
    id: str
    name: str = ""
    arguments: str = ""
    extras: Json = field(default_factory=dict)


class Reader:
    def __init__(self, max_tokens: int) -> None:
        self.size = 0
        self._most = max_tokens * CHARACTERS_PER_TOKEN
        self._thinking = Thinking()
        self._blank = 0
        self._refusal = ""
        self._finish: str | None = None
        self._usage: Usage | None = None
        self._calls: list[_Call] = []
        self._thoughts: dict[str, list[Any]] = {}
        # A server may put the two halves of an emoji's escape in different chunks.
        self._pairs = codecs.getincrementaldecoder("utf-16-le")("replace")

    def read(self, chunk: Any) -> Iterator[Piece]:
        if usage := chunk.get("usage"):  # some servers send the running total with every chunk
            self._usage = Usage(int(usage.get("prompt_tokens") or 0), int(usage.get("completion_tokens") or 0))
        for choice in chunk.get("choices") or ():
            self._finish = choice.get("finish_reason") or self._finish
            delta = choice.get("delta") or {}
            if key := next((key for key in _THOUGHTS if delta.get(key)), None):
                self._thoughts.setdefault(key, []).append(thought := self._take(delta[key]))
                yield Text(thought, "reasoning")
            for key in _SIGNED_THOUGHTS:
                if delta.get(key):
                    self._thoughts.setdefault(key, []).extend(delta[key])
            if content := delta.get("content"):
                yield from self._content(content)
            if refusal := delta.get("refusal"):
                self._refusal += self._take(refusal)
            for part in delta.get("tool_calls") or ():
                self._add_to_call(part)

    def finish(self) -> Iterator[Piece]:
        if self._usage:
            yield self._usage
        if self._refusal:
            raise TurnError(Code.MODEL_REFUSED, self._refusal[:300])
        if self._finish is None:
            raise TurnError(Code.MODEL_STREAM_CUT)
        if self._finish in _FINISHES:
            raise TurnError(_FINISHES[self._finish])
        if not _GOOD_FINISHES.fullmatch(str(self._finish)):
            raise TurnError(Code.MODEL_STREAM_CUT, f"it ended with {str(self._finish)[:60]}")
        yield from self._thinking.end()
        thoughts = {key: "".join(parts) if key in _THOUGHTS else parts for key, parts in self._thoughts.items()}
        for call in self._calls:
            ours = f"call_{new_id()}"  # some servers give no id, or the same one each time
            remember(ours, Echo(call.id, call.extras, thoughts))
            yield ToolCall(ours, call.name, call.arguments or "{}")

    def _content(self, content: Any) -> Iterator[Text]:
        if not isinstance(content, list):
            self._blank = self._blank + len(content) if content.isspace() else 0
            yield from self._thinking.read(self._take(content))
            return
        for part in content:
            if part["type"] == "thinking":
                yield Text(self._take("".join(inner.get("text", "") for inner in part["thinking"])), "reasoning")
            elif part["type"] == "text" and part["text"]:
                yield from self._content(part["text"])

    def _add_to_call(self, part: Json) -> None:
        """A fragment goes on with the last call of its index, unless it opens another: not all servers number them."""
        function, index = part.get("function") or {}, part.get("index")
        name, given_id = function.get("name") or "", part.get("id") or ""
        call = next((call for call in reversed(self._calls) if index in (call.index, None)), None)
        is_renamed = call and call.name and name and (given_id != call.id if given_id else call.arguments)
        if call is None or is_renamed:
            self._calls.append(call := _Call(index, given_id))
        if name != call.name:
            call.name += self._take(name)
        call.arguments += self._take(function.get("arguments") or "")
        call.extras |= {key: part[key] for key in part.keys() - {"index", "id", "type", "function"} if part[key]}

    def _take(self, text: str) -> str:
        self.size += len(text)
        if self._blank > LONGEST_BLANK:
            raise TurnError(Code.MODEL_BAD_REPLY, "it wrote nothing but white space")
        if self.size > self._most:
            raise TurnError(Code.MODEL_TOKEN_LIMIT)
        return self._pairs.decode(text.encode("utf-16-le", "surrogatepass"))
