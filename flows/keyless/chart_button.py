"""Stands where the model would when an A2UI table's chart button is pressed, and writes the chart by rule."""

from collections.abc import AsyncGenerator, Mapping
from dataclasses import dataclass

from pydantic_core import to_json

from flows.errors import Code, TurnError
from flows.models.base import Brief, Piece, Text
from flows.request import Request
from flows.store.thread import Thread
from flows.tools.kit import Kit
from flows.turn.answer import SENTENCE
from renderers.check import source_of
from renderers.language import language_of, pick
from renderers.output import a2ui
from renderers.widget import Json

MOST_BARS = 40


@dataclass
class ChartButton:
    spec: Json
    name: str = "touchable"

    @classmethod
    def pressed(cls, request: Request, thread: Thread, kit: Kit) -> "ChartButton | None":
        action = request.action or {}
        if action.get("name") != a2ui.CHART_ACTION:
            return None
        context = action.get("context")
        table = thread.spec(
            f"{context.get('table') if isinstance(context, dict) else None}{SENTENCE}".replace("\0", "")
        )
        if not ((source := source_of(table)) and (columns := a2ui.chart_columns(table))):
            raise TurnError(Code.BAD_REQUEST, "that widget has no numbers to chart")
        kit.sources["pressed"] = source
        kind = "bar" if len(source.rows) <= MOST_BARS else "line"
        return cls({"title": table.get("title"), "type": kind, "from": "pressed", "columns": columns})

    def notice(self, language: str) -> None:
        return None

    def status(self) -> Json:
        return {"state": "ready"}

    async def pick(self, brief: Brief, forms: Mapping[str, str]) -> str:
        return "chart"

    async def write(self, brief: Brief) -> AsyncGenerator[Piece, None]:
        say = pick(language_of(str(self.spec)), en="The same table, as a chart.", ko="같은 표를 차트로 그렸습니다.")
        yield Text(to_json(self.spec | {"say": say}).decode())
