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
from flows.prompting import phrases
from renderers.language import english
from renderers.quantities import unit_table
from renderers.templates.template import Template
from renderers.widget import Json

PERIODS = {
    "hour": r"\b(?:hour(?:ly)?|hr)\b|시급|시간당",
    "day": r"\bday\b|\bdaily\b|하루|매일|일당|일급",
    "week": r"\b(?:week(?:ly)?|wk)\b|매주|주급|일주일|주간",
    "fortnight": r"\b(?:every (?:two|2|other) weeks?|fortnight(?:ly)?|bi-?weekly)\b|격주|2주마다",
    "month": r"\b(?:month(?:ly)?|mo)\b|매[달월]|[한1]\s?달|1개월|달마다|(?<![가-힣])월급?",
    "year": r"\b(?:year(?:ly)?|yr)\b|\bannual(?:ly|i[sz]ed)?\b"
    r"|매년|[일1]\s?년|해마다|(?<![가-힣])연(?![비료금습장])[봉간]?",
    "item": r"(?<![가-힣])한\s?(?![달시])[가-힣]{1,2}[에당]|(?<![가-힣])(?![주일수])[가-힣1]{1,2}(?<!시간)당",
}
ANY_PERIOD = re.compile(rf"(?:\b(?:each|every|per) )?(?:{'|'.join(PERIODS.values())})")
_RECURS = re.compile(r"_[^_,.?]*\b(?:each|every) \w+$")
"""The period of "300 at the start of each month" belongs to that amount."""


def unmatched_periods(asked: Question, template: Template, call: Json) -> Iterator[str]:
    """A period that is asked for must be a result's. One that describes an amount may be an input's too."""
    text = asked.masked
    results = texts_in([template.outputs, template.title], call).casefold()
    results += " ".join(sample.rpartition("_")[2] for sample in samples_of(template))  # what its own questions ask for
    picked = ",".join(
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
            is_a_date = re.search(r"_[^_,.?]*\b(?:this|last) $", text[: match.start()])  # "lost 18 this month"
            if (is_a_date and not ANY_PERIOD.search(inputs)) or (period == "item" and not is_asked):
                continue
            if re.search(pattern, picked) and match.start() == _picking(text, pattern, picked):
                continue
            is_an_amounts = not is_asked and period not in given and _RECURS.search(text[: match.end()])
            named = _results_in(text[: match.start()], template) if is_asked else None
            if (re.search(pattern, results if named is None else named) and not is_an_amounts) or (
                keeps_any and given == {period}
            ):
                continue
            if (is_asked and asked.amounts and not _describes_amount(text, match)) or not (
                re.search(pattern, inputs) or period in given or (takes_any and not given)
            ):
                yield match[0]


def _results_in(before: str, template: Template) -> str | None:
    """If a unit leads up to the period, as in "kWh per day", the words of the results in that unit."""
    lead = re.search(r"[,.] (\w+) (?:per|an?|each) $", before)
    if not (lead and (unit := unit_table.symbol(lead[1]))):
        return None
    alike = [
        one for one in template.outputs if unit_table.symbol(english(one.get("unit", "")).partition("/")[0]) == unit
    ]
    return texts_in(alike, {}).casefold()


def _picking(text: str, period: str, cues: str) -> int | None:
    """Where the one mention of a period stands that picked an option: the last word of "compounded monthly"."""
    spans = [cue.span() for cue in phrases.pattern(cues).finditer(text)]
    return next((one.start() for one in re.finditer(period, text) if any(a <= one.start() < b for a, b in spans)), None)


def _describes_amount(text: str, period: re.Match[str]) -> bool:
    """As in "5% annual interest"."""
    return bool(re.search(r"_ (?:[a-z]+ )?$", text[: period.start()]))
