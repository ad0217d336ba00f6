"""The chart that a table's chart button asks for. No model is needed to draw it."""

from flows.errors import Code, TurnError
from flows.keyless.asked import Ruled
from renderers.check import source_of
from renderers.forms.chart import plottable
from renderers.language import language_of, pick
from renderers.widget import Json

NAME = "touchable"
"""What stands in its answer where a model's name would."""


def chart_of(table: Json) -> Ruled:
    if not ((source := source_of(table)) and plottable(source)):
        raise TurnError(Code.BAD_REQUEST, "that widget has no numbers to chart")
    spec = {"form": "chart", "title": table.get("title"), "from": "pressed"}
    say = pick(language_of(str(spec)), en="The same table, as a chart.", ko="같은 표를 차트로 그렸습니다.")
    return Ruled("", spec | {"say": say}, sources={"pressed": source})
