"""Stands in for a model with replies that were written beforehand, and records what it is asked."""

import json
from collections.abc import AsyncGenerator
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from flows.errors import Code, TurnError
from flows.models.base import Piece, Prompt, Text, ToolCall
from flows.request import new_id
from renderers.widget import Json
from service.evaluation.lines import read_lines
from sources.digest import digest


class Call(BaseModel):
    tool: str
    arguments: Json


class Replies(BaseModel):
    """One line of a file of replies: what the model says to each request of one case, in order."""

    model_config = ConfigDict(extra="forbid")

    id: str
    replies: list[str | Call]


class WrittenModel:
    def __init__(self, file: Path, requests: Path) -> None:
        """Raises ValueError, which names the line. Every request is written to `requests`."""
        self._replies = {one.id: one.replies for _, one in read_lines(file, Replies)}
        self.name = f"{file.name} ({digest(file.read_bytes())[:8]})"
        self._requests, self._case, self._asked = requests, "", 0
        requests.write_bytes(b"")

    def start(self, case_id: str) -> None:
        self._case, self._asked = case_id, 0

    def notice(self, language: str) -> None:
        return None

    def status(self) -> Json:
        return {"state": "ready"}

    async def write(self, prompt: Prompt) -> AsyncGenerator[Piece, None]:
        self._asked += 1
        request = {"id": self._case, "number": self._asked, "messages": prompt.messages, "tools": prompt.tools}
        with self._requests.open("a", encoding="utf-8") as file:
            print(json.dumps(request, ensure_ascii=False), file=file)
        replies = self._replies.get(self._case, [])
        if self._asked > len(replies):
            raise TurnError(Code.MODEL_BAD_REPLY, f"the file has no reply {self._asked} for this case")
        reply = replies[self._asked - 1]
        yield Text(reply) if isinstance(reply, str) else ToolCall(new_id(), reply.tool, json.dumps(reply.arguments))
