"""Whether a template is being forced on a question. It has no room for anything but its own inputs."""

import re
from collections.abc import Iterator

from renderers.answer.parts import Doubt
from renderers.grounding.conversation import Conversation
from renderers.grounding.given_inputs import holds
from renderers.grounding.matching import kind_of
from renderers.grounding.wording import SENTENCE_END, stems
from renderers.grounding.written import Written
from renderers.quantities import literals, numbers_in_text
from renderers.quantities.amounts_in_text import MULTIPLES
from renderers.templates.template import Template, find
from renderers.widget import Json

REPLACED = re.compile(r"(?i)\b(?:instead of|rather than|not)(?: an?| the)? #|#[이가]? ?(?:말고|대신|아니[라고])")
CHANGED = re.compile(r"(?i)\bfrom # to\b|#에서")
"""Patterns of the words around an amount that is no longer meant, which stands as #."""


def misfits(written: Written) -> Iterator[Doubt]:
    if "template" not in written.spec:
        return
    template = find(written.spec["template"], written.context)
    given = [name for name, value in (written.spec.get("values") or {}).items() if value is not None]
    for words in _left_over(template, written.widget.spec, given, written.conversation):
        yield written.doubt(
            en=f"The question has “{words}”, for which this ready-made calculation has no place.",
            ko=f"질문의 “{words}” 부분은 미리 만들어 둔 이 계산에 반영되지 않았습니다.",
        )


def _left_over(template: Template, spec: Json, given: list[str], conversation: Conversation) -> Iterator[str]:
    """Each given input accounts for one amount. What is left over may only be an aside, in a sentence of its own."""
    asked, text = conversation.asked, conversation.asked.text
    for word in template.unless:
        if re.search(rf"\b{re.escape(word)}(?:s|es)?\b" if word.isascii() else re.escape(word), text, re.IGNORECASE):
            yield word
    left, relevant = {}, set()
    for amount in asked.amounts:
        around = f"{text[max(0, amount.start - 16) : amount.start]}#{text[amount.end : amount.end + 8]}"
        if not (REPLACED.search(around) or (conversation.said and CHANGED.search(around))):
            left[amount.value, amount.unit] = amount
    entries = [entry for entry in spec["inputs"] if entry["name"] in given]
    for entry in entries:
        unit = entry.get("unit", "")
        takes = [amount for amount in left.values() if holds(entry, amount)]
        takes.sort(key=lambda amount: (amount.value != entry["value"], kind_of(amount) != literals.kind_of(unit)))
        for taken in takes if isinstance(entry["value"], list) else takes[:1]:
            relevant.add(asked.sentence_at(left.pop((taken.value, taken.unit)).start))

    labels = [part["label"] for part in [*spec["inputs"], *spec.get("outputs", ())]]
    about = [*template.description.values(), *labels]
    topic = set(stems(" ".join(about)))
    relevant |= {at for at, sentence in enumerate(SENTENCE_END.split(text)) if topic & set(stems(sentence))}
    picked = [
        option["label"] for entry in entries for option in entry.get("options", []) if option["value"] == entry["value"]
    ]
    named = set(numbers_in_text.within([template.description, picked]))
    for amount in left.values():
        is_figure_of_speech = amount.value in (0, 1) and not re.match(r" of\b|\s?명[은이]", text[amount.end :])
        if amount.unit != "money" and (amount.value in named or (is_figure_of_speech and amount.unit != "%")):
            continue
        if amount.unit in ("money", "%") or asked.sentence_at(amount.start) in relevant:
            yield asked.written(amount)
    own_words = " ".join([*about, *(question for questions in template.questions.values() for question in questions)])
    for multiple in () if MULTIPLES.search(own_words) else MULTIPLES.finditer(text):
        is_an_amount = any(amount.start <= multiple.start() < amount.end for amount in asked.amounts)
        if asked.sentence_at(multiple.start()) in relevant and not is_an_amount:
            yield multiple[0]
