"""A step may be a subtotal, and a cost may lack its sign. Only the model can say, so it is asked."""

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


def unsigned_costs(written: Written) -> Iterator[Doubt]:
    """A profit that is worked out from costs with no minus sign would be their sum with the sales."""
    view = written.widget.compiled
    marked = view.get("statement", {"blanks": []})
    for row, at in marked["blanks"]:
        steps = [cells[at] for cells in view["rows"][:row] if type(cells[at]) in (int, float)]
        if marked["roles"][row] == "subtotal" and len(steps) > 1 and min(steps) >= 0:
            label = view["rows"][row][0]
            yield written.doubt(
                en=f"“{label}” adds up all the rows above it, and takes none away.",
                ko=f"“{label}” 행은 위의 행을 모두 더한 값이며, 뺀 행은 없습니다.",
                question=f"“{label}” adds up all the rows above it. Is any to be taken away? If so, make it negative.",
            )
            return
