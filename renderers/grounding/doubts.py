"""What may be wrong with an answer. A doubt is read from prose, so it is shown, and never refuses or repairs."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from renderers.answer import citations
from renderers.answer.parts import Answer, Figure, Mark, Prose
from renderers.grounding import given_inputs, given_rows
from renderers.grounding.conversation import Conversation, states
from renderers.language import pick
from renderers.quantities import literals, numbers_in_text
from renderers.quantities.amounts_in_text import Quantity
from renderers.quantities.headings import split_unit
from renderers.widget import Widget

NOT_PROSE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*`|\]\([^)]*\)|https?://\S+|^\s*(?:#+ )?\d+[.)] |\b\d+:\d+|\b24/7|\[\^?\d+\]",
    re.DOTALL | re.MULTILINE,
)
MOST_NAMED = 5


def doubts(answer: Answer, conversation: Conversation, *, was_to_compute: bool = False) -> list[str]:
    """`was_to_compute` says that the question looked like one for a calculator."""
    language, widgets, found = answer.language, [widget for _, widget in answer.widgets], []
    if unused := _listed(map(conversation.written, _unused(answer, widgets, conversation))):
        english = f"The question has {unused}, which the answer does not use."
        found.append(pick(language, en=english, ko=f"질문에 있는 {unused}은(는) 답에 쓰이지 않았습니다."))
    computes = any(widget.names for widget in widgets) or answer.queries or (was_to_compute and conversation.amounts)
    if (computes or answer.citations) and (typed := _listed(_typed(answer, widgets, conversation))):
        english = f"The model typed {typed}, which was not computed."
        found.append(pick(language, en=english, ko=f"{typed}은(는) 계산한 값이 아니라 모델이 직접 쓴 값입니다."))
    for widget in widgets:
        if widget.spec.get("source", {}).get("recalled"):
            title = widget.spec.get("title") or widget.form
            english = f"The rows of “{title}” come from the model's memory, not from a source."
            found.append(pick(language, en=english, ko=f"“{title}”의 내용은 출처 없이 모델이 기억으로 쓴 것입니다."))
    return found + citations.doubts(answer)


def _listed(texts: Iterator[str]) -> str:
    return ", ".join(list(dict.fromkeys(texts))[:MOST_NAMED])


def _is_typed_out(widget: Widget) -> bool:
    return "rows" in widget.spec and not widget.spec.get("source")


def _unused(answer: Answer, widgets: list[Widget], conversation: Conversation) -> Iterator[Quantity]:
    calculators = [widget for widget in widgets if widget.form == "calculator"]
    if not (calculators or any(map(_is_typed_out, widgets))):
        return
    left = [one for one in conversation.amounts[: given_rows.MAX_COMPARED_ROWS] if one.value not in (0, 1)]
    figures = " ".join(figure.formula for prose in answer.prose for figure in prose.figures)
    for widget in calculators:
        read = {name.casefold() for _, tree in given_inputs.formulas_of(widget.spec) for name in tree.names}
        inputs = [one for one in widget.spec["inputs"] if one["name"].casefold() in read or one["name"] in figures]
        unused = given_inputs.unused(widget.spec | {"inputs": inputs}, conversation)
        left = [amount for amount in left if amount in unused]
    for widget in filter(_is_typed_out, widgets):
        units = [split_unit(heading)[1] for heading in widget.spec["columns"]]
        cells = [
            pair for row in widget.spec["rows"][: given_rows.MAX_COMPARED_ROWS] for pair in zip(row, units, strict=True)
        ]
        left = [
            one
            for one in left
            if not any(type(cell) in (int, float) and states(one, cell, unit) for cell, unit in cells)
        ]
    if not left:
        return
    # A number may also stand in a title, a label or a query, or be a result that the question asks about.
    words = [
        one
        for widget in widgets
        for one in _texts(widget.spec | {"say": None, "rows": widget.spec.get("rows", [])[:1000]})
    ]
    mentioned = {
        round(one, 2) for one in numbers_in_text.within([words, figures, [widget.values for widget in widgets]])
    }
    counts = {len(value) for widget in widgets for value in widget.spec.values() if isinstance(value, list)}
    for amount in left:
        is_spelled = not any(map(str.isdigit, conversation.written(amount)))
        if round(abs(amount.value), 2) not in mentioned and (amount.unit or not (is_spelled or amount.value in counts)):
            yield amount


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _typed(answer: Answer, widgets: list[Widget], conversation: Conversation) -> Iterator[str]:
    """A number may be rounded. Number words, years and 1 are left alone: they are mostly figures of speech."""
    loose = [
        number
        for prose in answer.prose
        for number in numbers_in_text.read(NOT_PROSE.sub(" ", _words(prose)))
        if not number.spelled
        and number.kind not in ("name", "date", "ordinal")
        and abs(number.value) > 0
        and number.value != 1
        and not re.fullmatch(r"(?:19|20)\d\d", number.text)
    ]
    counts = [len(value) for widget in widgets for value in widget.spec.values() if isinstance(value, list)]
    specs = [widget.spec | {"say": None, "rows": widget.spec.get("rows", [])[:1000]} for widget in widgets]
    formulas = [figure.formula.strip() for prose in answer.prose for figure in prose.figures]
    for place in (
        [conversation.text, counts, specs, [one for one in formulas if not literals.read(one)]],
        [conversation.said[-50_000:], conversation.answered[-50_000:], conversation.looked_up],
    ):
        known = sorted(numbers_in_text.within(place)) if loose else []
        loose = [number for number in loose if not _is_among(number, known)]
    return (number.text + ("%" if number.kind == "percent" else "") for number in loose)


def _words(prose: Prose) -> str:
    """Its text outside figures and maths."""
    pieces, in_maths = [], False
    for segment in prose.segments:
        in_maths ^= isinstance(segment, Mark) and segment.typeset.strip() == "$$"
        if isinstance(segment, Figure) and literals.read(
            segment.formula.strip()
        ):  # a number that only poses as a result
            segment = f" {segment.formula} "
        pieces.append(segment if isinstance(segment, str) and not in_maths else " … ")
    return "".join(pieces)


def _is_among(number: numbers_in_text.Figure, known: list[float]) -> bool:
    slack = min(number.resolution / 2, abs(number.value) * 0.05) + 1e-9
    index = bisect_left(known, abs(number.value) - slack)
    return index < len(known) and known[index] <= abs(number.value) + slack
