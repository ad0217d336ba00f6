"""Whether a template gives its result for the period that a question asks about."""

import re
from collections.abc import Iterator

from flows.keyless.arrange.question import Question
from flows.keyless.arrange.vocabulary import (
    ASKING,
    cues_of,
    samples_of,
    texts_in,
)
from renderers.templates.template import Template
from renderers.widget import Json

PERIODS = {
    "hour": r"\bhour(?:ly)?\b|시급|시간당",
    "day": r"\bday\b|\bdaily\b|하루|매일|일당|일급",
    "week": r"\bweek(?:ly)?\b|매주|주급|일주일|주간",
    "fortnight": r"\b(?:every (?:two|2|other) weeks?|fortnight(?:ly)?|bi-?weekly)\b|격주|2주마다",
    "month": r"\bmonth(?:ly)?\b|매[달월]|[한1]\s?달|1개월|달마다|(?<![가-힣])월급?",
    "year": r"\byear(?:ly)?\b|\bannual(?:ly|i[sz]ed)?\b|매년|[일1]\s?년|해마다|(?<![가-힣])연(?![비료금습장])[봉간]?",
    "item": r"(?<![가-힣])한\s?(?![달시])[가-힣]{1,2}[에당]|(?<![가-힣])(?![주일수])[가-힣1]{1,2}(?<!시간)당",
}
ANY_PERIOD = re.compile(rf"(?:\b(?:each|every|per) )?(?:{'|'.join(PERIODS.values())})")


def unmatched_periods(asked: Question, template: Template, call: Json) -> Iterator[str]:
    """A period that is asked for must be a result's. One that describes an amount may be an input's too."""
    text = asked.masked
    extra = template.model_extra or {}
    results = texts_in([extra.get("outputs"), extra.get("title")], call).casefold()
    results += " ".join(sample.rpartition("_")[2] for sample in samples_of(template))  # what its own questions ask for
    picked = " ".join(
        cue for slot in template.inputs if slot.options or slot.max is None for cue in cues_of(slot, call)
    )
    inputs = texts_in([[slot.label, slot.unit, slot.per] for slot in template.inputs], call).casefold()
    given = {amount.per for amount in asked.amounts} - {"", "each"}
    takes_any = any(slot.per in ("any", "time") for slot in template.inputs)
    keeps_any = any(slot.per == "any" for slot in template.inputs)
    for period, pattern in PERIODS.items():
        for match in re.finditer(pattern, text):
            clause = re.split(r"[_.?]", text[: match.start()])[-1]
            is_asked = "_" not in text[match.end() :] or ASKING.search(clause)
            if period == "item" and not is_asked:
                continue
            if re.search(pattern, f"{results} {picked}") or (keeps_any and given == {period}):
                continue
            if (is_asked and asked.amounts and not _describes_amount(text, match)) or not (
                re.search(pattern, inputs) or period in given or (takes_any and not given)
            ):
                yield match[0]


def _describes_amount(text: str, period: re.Match[str]) -> bool:
    """As in "5% annual interest"."""
    return bool(re.search(r"_ (?:[a-z]+ )?$", text[: period.start()]))
