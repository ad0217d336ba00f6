"""Whether a template is being forced on a question. It has no room for anything but its own inputs."""

import re
from bisect import bisect_right

from renderers.grounding.conversation import SENTENCE_END, Conversation, kind_of, stems
from renderers.grounding.given_inputs import holds
from renderers.quantities import formatting, literals, numbers_in_text
from renderers.quantities.amounts_in_text import MULTIPLES
from renderers.templates.template import Template
from renderers.widget import Json, SpecError

REPLACED = re.compile(r"(?i)\b(?:instead of|rather than|not)(?: an?| the)? #|#[이가]? ?(?:말고|대신|아니[라고])")
CHANGED = re.compile(r"(?i)\bfrom # to\b|#에서")
"""Patterns of the words around an amount that is no longer meant, which stands as #."""
ADVICE = "Correct the values, or leave the template out and write the formulas."


def require_fit(template: Template, spec: Json, given: list[str], conversation: Conversation) -> None:
    """Each given input accounts for one amount. What is left over may only be an aside, in a sentence of its own."""
    text = conversation.text
    for word in template.unless:
        if re.search(rf"\b{re.escape(word)}(?:s|es)?\b" if word.isascii() else re.escape(word), text, re.IGNORECASE):
            raise SpecError(f"template: {template.name} has no place for {word!r}. {ADVICE}")
    left, relevant = {}, set()
    for amount in conversation.amounts:
        around = f"{text[max(0, amount.start - 16) : amount.start]}#{text[amount.end : amount.end + 8]}"
        if not (REPLACED.search(around) or (conversation.said and CHANGED.search(around))):
            left[amount.value, amount.unit] = amount
    entries = [entry for entry in spec["inputs"] if entry["name"] in given]
    for entry in entries:
        unit = entry.get("unit", "")
        takes = [amount for amount in left.values() if holds(entry, amount)]
        takes.sort(key=lambda amount: (amount.value != entry["value"], kind_of(amount) != literals.kind_of(unit)))
        for taken in takes if isinstance(entry["value"], list) else takes[:1]:
            if taken.currency and (code := formatting.currency_of(unit)) and not _may_mean(taken.currency, code):
                raise SpecError(f"currency: the person's amounts are in {taken.currency}, not {code}.")
            relevant.add(conversation.sentence_of(left.pop((taken.value, taken.unit))))

    labels = [part["label"] for part in [*spec["inputs"], *spec.get("outputs", ())]]
    own_words = " ".join(
        [*template.description.values(), *labels, *(q for qs in template.questions.values() for q in qs)]
    )
    topic = set(stems(" ".join([*template.description.values(), *labels])))
    sentences = SENTENCE_END.split(text)
    relevant |= {at for at, sentence in enumerate(sentences) if topic & set(stems(sentence))}
    picked = [one["label"] for entry in entries for one in entry.get("options", []) if one["value"] == entry["value"]]
    named = set(numbers_in_text.within([template.description, picked]))
    for amount in left.values():
        written = conversation.written(amount)
        is_figure_of_speech = amount.value in (0, 1) and not re.match(r" of\b|\s?명[은이]", text[amount.end :])
        if amount.unit != "money" and (amount.value in named or (is_figure_of_speech and amount.unit != "%")):
            continue
        if amount.unit in ("money", "%") or conversation.sentence_of(amount) in relevant:
            raise SpecError(
                f"template: the person's {written} is left over: no value of {template.name} is that number. {ADVICE}"
            )
    starts = [0, *(end.end() for end in SENTENCE_END.finditer(text))]
    for multiple in () if MULTIPLES.search(own_words) else MULTIPLES.finditer(text):
        is_an_amount = any(amount.start <= multiple.start() < amount.end for amount in conversation.amounts)
        if bisect_right(starts, multiple.start()) - 1 in relevant and not is_an_amount:
            raise SpecError(f"template: {template.name} has no place for {multiple[0]!r}. {ADVICE}")


def _may_mean(written: str, code: str) -> bool:
    """Two countries write ¥."""
    return literals.is_same_unit(written, code) or {written, code} == {"JPY", "CNY"}
