"""The amounts of a question that its answer leaves out."""

import re
from collections.abc import Iterator

from renderers.answer.parts import Answer, as_written
from renderers.grounding import given_inputs, given_rows
from renderers.grounding.conversation import Conversation
from renderers.grounding.matching import Amounts, Numbers, follows_from, kind_of
from renderers.grounding.row_origins import MAX_COMPARED_ROWS
from renderers.grounding.written import kinds_in, less_rows, texts
from renderers.quantities import numbers_in_text
from renderers.quantities.amounts_in_text import Quantity
from renderers.widget import Json


def unused(answer: Answer, conversation: Conversation) -> Iterator[Quantity]:
    """Money and percents are seldom asides. Another amount counts if it is like those that are used, and among them."""
    asked, widgets = conversation.asked, [widget for _, widget in answer.widgets]
    calculations = [widget.spec for widget in widgets if given_inputs.has_results(widget.spec)]
    typed = [widget.spec for widget in widgets if "rows" in widget.spec and not widget.spec.get("source")]
    if not (calculations or typed):
        return
    formulas = [figure.formula for prose in answer.prose for figure in prose.figures]
    specs = [less_rows(widget.spec, 1000) for widget in widgets]
    read = set(re.findall(r"\w+", " ".join(texts([formulas, [spec | {"inputs": None} for spec in specs]])).casefold()))
    left = asked.amounts[:MAX_COMPARED_ROWS]
    for spec in calculations:
        inputs = [entry for entry in spec["inputs"] if entry["name"].casefold() in read]
        lacking = given_inputs.unused(spec | {"inputs": inputs}, conversation)
        left = [amount for amount in left if amount in lacking]
    for spec in typed:
        left = _not_in_rows(left, spec, conversation)
    if not left:
        return
    # A number may also stand in a title, a label or a query, or be a result that the question asks about.
    mentioned = Numbers(numbers_in_text.within([list(texts(specs)), formulas, [widget.values for widget in widgets]]))
    said = Numbers(numbers_in_text.within([as_written(prose.segments) for prose in answer.prose]))
    counts = {len(value) for widget in widgets for value in widget.spec.values() if isinstance(value, list)}
    # The lines of a list are one statement.
    statement = {amount: len(re.findall(r"[.!?]\s", asked.text[: amount.start])) for amount in asked.amounts}
    problem = {statement[amount] for amount in asked.amounts if amount not in left} or set(statement.values())
    for amount in left:
        if amount.value in (0, 1) or mentioned.has(amount.value) or abs(amount.value) in conversation.earlier:
            continue
        if mentioned.has_constant(amount) or not asked.is_understood(amount):
            continue
        is_spelled = not any(map(str.isdigit, asked.written(amount)))
        is_alike = kind_of(amount) in kinds_in(widgets) if amount.unit else not is_spelled
        is_left_out = statement[amount] in problem and not said.has(amount.value) and amount.value not in counts
        if amount.unit in ("money", "%") or (is_alike and is_left_out):
            yield amount


def _not_in_rows(amounts: list[Quantity], spec: Json, conversation: Conversation) -> list[Quantity]:
    """A question may also give a column's total, or what a cell is to be changed by."""
    columns = [column for column in given_rows.columns_of(spec["columns"], spec["rows"]) if column]
    cells = [cell for column in columns for cell in column]
    totals = [given_rows.Cell("", sum(cell.value for cell in column), column[0].unit) for column in columns]
    given = Amounts(amounts)
    held = {cell: given.stating(cell.value, cell.unit) for cell in (*cells, *totals)}
    taken = {amount for found in held.values() for amount in found}
    left = [amount for amount in amounts if amount not in taken]
    unstated = [cell.value for cell in cells if not held[cell] and abs(cell.value) not in conversation.earlier]
    if len(left) > given_inputs.MAX_AMOUNTS or len(unstated) > given_inputs.MAX_AMOUNTS:
        return left
    return [
        amount
        for amount in left
        if not any(follows_from(amount, value, left, conversation.earlier) for value in unstated)
    ]
