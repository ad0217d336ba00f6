"""What may be wrong with an answer, going by the person's words or by the data. It never withholds a widget."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import islice

from renderers.answer import citations
from renderers.answer.parts import Answer, Doubt
from renderers.grounding import against_data, blanks, given_inputs, given_rows, row_origins, template_fit, waterfalls
from renderers.grounding.conversation import Conversation
from renderers.grounding.typed_numbers import not_computed
from renderers.grounding.unused_amounts import unused
from renderers.grounding.written import Written
from renderers.language import pick
from renderers.widget import Widget

KINDS: tuple[Callable[[Written], Iterable[Doubt]], ...] = (
    given_inputs.changed,
    given_rows.changed,
    given_rows.taken_for_headings,
    row_origins.recalled,
    template_fit.misfits,
    waterfalls.unnamed_subtotals,
    waterfalls.unsigned_costs,
    blanks.counted_as_zero,
    against_data.doubts,
)
"""Each is asked about every block. A doubt that has a question is strong, and earns its block a second look."""
MOST_NAMED = 5


def of_block(written: Written) -> tuple[Widget, list[Doubt]]:
    """The widget with its assumed inputs and recalled rows marked, and its doubts."""
    written = replace(written, widget=given_inputs.marked(row_origins.marked(written), written.conversation))
    found = dict.fromkeys(doubt for kind in KINDS for doubt in islice(kind(written), MOST_NAMED))
    return written.widget, sorted(found, key=lambda doubt: not doubt.question)[:MOST_NAMED]


def of_answer(answer: Answer, conversation: Conversation, *, was_to_compute: bool = False) -> list[str]:
    """All that the person is told. `was_to_compute` says that the question looked like one for a calculator."""
    found = list(dict.fromkeys(doubt.text for block, _ in answer.widgets for doubt in block.doubts))
    left = map(conversation.asked.written, unused(answer, conversation))
    if listed := _listed(amount for amount in left if not any(amount in doubt for doubt in found)):
        english = f"The question has {listed}, which the answer does not use."
        found.append(pick(answer.language, en=english, ko=f"질문에 있지만 답에 쓰이지 않은 값: {listed}"))
    computes = any(widget.scopes for _, widget in answer.widgets) or bool(answer.queries or answer.citations)
    computes |= was_to_compute and bool(conversation.asked.amounts)
    if listed := _listed(not_computed(answer, conversation, computes=computes)):
        english = f"The model typed {listed}, which was not computed."
        found.append(pick(answer.language, en=english, ko=f"계산하지 않고 모델이 직접 쓴 값: {listed}"))
    return found + citations.doubts(answer)


def _listed(texts: Iterable[str]) -> str:
    return ", ".join(list(dict.fromkeys(texts))[:MOST_NAMED])
