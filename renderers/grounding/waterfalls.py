"""A waterfall's step that equals the sum before it may be a subtotal. Only the model can say, so it is asked."""

from collections.abc import Iterator

from renderers.answer.parts import Doubt
from renderers.forms.chart_types import like_subtotals
from renderers.grounding.written import Written


def unnamed_subtotals(written: Written) -> Iterator[Doubt]:
    view = written.widget.compiled
    for label in like_subtotals(view["rows"], view["subtotals"]) if "subtotals" in view else ():
        yield written.doubt(
            en=f"“{label}” is added as a step, though it matches the total before it.",
            ko=f"“{label}” 행은 앞의 누계와 같지만, 증감으로 더했습니다.",
            question=f"“{label}” matches the total before it. Is it a step? If it is a total, name it in `subtotals:`.",
        )
