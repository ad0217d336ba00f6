"""Finds the template and the values that a question means, or the nearest that it might mean."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from flows.keyless.arrange.accounting import unaccounted
from flows.keyless.arrange.assign import Reading, readings
from flows.keyless.arrange.question import Question
from flows.keyless.arrange.vocabulary import Words, plain, words_in
from flows.prompting import phrases
from flows.prompting.template_search import search
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import checked_against
from renderers.language import english
from renderers.quantities import formatting, numbers_in_text
from renderers.templates.template import Template
from renderers.widget import Context, Json, SpecError, Widget

MAX_QUESTION = 600
LIKENESS, EACH_NEED, EACH_MISSED = 6.0, 0.5, -1.0
CLOSE = 0.35
"""Readings whose scores are this close are both believable."""
CLEARLY_BETTER = 1.5
"""A reading that misses a word, but scores this much more than one that misses none, casts doubt on that one."""
MOST_MISSED = 5
"""A reading that misses more words than this is not even offered."""
MOST_READINGS = 24


@dataclass(frozen=True)
class Candidate:
    call: Json
    widget: Widget
    missed: list[str]
    """The question's words that it does not account for."""
    is_sure: bool
    """It misses none, and no other reading is as believable."""


def best(question: str, templates: Mapping[str, Template], language: str, last: Json | None) -> Candidate | None:
    """`last` is the last answer's spec, which the question may be changing. Raises SpecError if its values fail."""
    if len(question) > MAX_QUESTION:
        return None
    asked = Question(question)
    context = Context(language=language, templates=templates)
    changed = None
    with suppress(SpecError):
        changed = _best_of(list(_changed(asked, templates, last)), question, context)
    if not (changed and changed.is_sure):  # what is offered must follow from the question alone
        return _best_of(list(_fresh(asked, templates)), question, context)
    with suppress(SpecError):
        if (fresh := _best_of(list(_fresh(asked, templates)), question, context)) and fresh.is_sure:
            return fresh
    return changed


def _best_of(found: list[tuple[Question, Reading]], question: str, context: Context) -> Candidate | None:
    templates = context.templates or {}
    likeliest = sorted(found, key=lambda pair: -pair[1].score)[:MOST_READINGS]
    judged = [(one, unaccounted(asked, templates[one.call["template"]], one.call)) for asked, one in likeliest]
    whole = [one for one, missed in judged if not missed]
    if whole and whole[0].score > judged[0][0].score - CLEARLY_BETTER:
        # A likelier reading that fails its check is no reason to take a worse one.
        rivals = [(one, _checked(one, question, context)) for one in whole[:4] if one.score >= whole[0].score - CLOSE]
        if valid := [(one, widget) for one, widget in rivals if widget]:
            first, widget = valid[0]
            return Candidate(first.call, widget, [], all(_agree(other, widget) for _, other in valid))
        checked_against(whole[0].call, Conversation(question), context)  # this raises the reason
    for one, missed in sorted(judged, key=lambda pair: -pair[0].score - EACH_MISSED * len(pair[1]))[:1]:
        is_near = (
            len(missed) <= MOST_MISSED
            if one.call["values"]
            else 2 * len(missed) < len(words_in(found[0][0].masked)) / 2
        )
        if is_near and (near := _checked(one, question, context)):
            return Candidate(one.call, near, missed, False)
    return None


def _checked(reading: Reading, question: str, context: Context) -> Widget | None:
    with suppress(SpecError):
        return checked_against(reading.call, Conversation(question), context)
    return None


def _fresh(asked: Question, templates: Mapping[str, Template]) -> Iterator[tuple[Question, Reading]]:
    matches = [match for match in search(asked.text, templates) if match.on_topic]
    matches = [match for match in matches if not phrases.found(",".join(match.template.unless), asked.words)]
    if not asked.amounts:
        matches = [match for match in matches if match is matches[0] or asked.units_named]
    if any(figure.kind == "date" for figure in numbers_in_text.read(asked.text)):
        return
    for match in matches:
        topic = LIKENESS * match.likeness + EACH_NEED * len(match.template.needs)
        own = _less_its_name(asked, match.template)
        yield from ((own, replace(one, score=one.score + topic)) for one in readings(own, match.template))


def _less_its_name(asked: Question, template: Template) -> Question:
    """The "two" of "two gears" is no value, for a scene that is described so."""
    named = numbers_in_text.values(" ".join(template.description.values())) if template.form == "scene" else set()
    count = next((one for one in numbers_in_text.read(asked.text) if one.spelled and one.value in named), None)
    return Question(asked.text[: count.start] + asked.text[count.end :]) if count else asked


def _changed(
    asked: Question, templates: Mapping[str, Template], last: Json | None
) -> Iterator[tuple[Question, Reading]]:
    """ "And for 5 people?" changes one value of the last answer."""
    template = templates.get((last or {}).get("prebuilt", ""))
    is_short = len(asked.masked.split()) <= 6 + 2 * len(asked.amounts)
    if not (last and template and asked.amounts and is_short):
        return
    if asked.currencies != {amount.currency for amount in asked.amounts}:  # "in euros" would need a rate
        return
    matches = search(asked.text, templates)
    is_same_topic = any(match.on_topic and match.template == template for match in matches)
    if not is_same_topic and any(match.on_topic and match.likeness > 0.3 for match in matches[:1]):
        return
    pairs = list(zip(template.inputs, last["inputs"], strict=False))
    earlier = {
        "values": {slot.name: entry["value"] for slot, entry in pairs if not entry.get("assumed")},
        **units_in(last, template),
    }
    if all(
        word in plain("grammar") | Words.of("make try use set") or word in _labels(template)
        for word in words_in(asked.masked)
    ):
        yield from ((asked, one) for one in readings(asked, template, earlier))


def units_in(spec: Json, template: Template) -> Json:
    """The `currency` and `unit` with which a template gave this spec."""
    shown = [entry.get("unit", "") for entry in [*spec["inputs"], *spec.get("outputs", [])]]
    pairs = zip(template.inputs, spec["inputs"], strict=False)
    return {
        "currency": next(filter(None, map(formatting.currency_of, reversed(shown))), None),
        "unit": next((entry.get("unit", "") for slot, entry in pairs if english(slot.unit) == "{unit}"), ""),
    }


def _labels(template: Template) -> Words:
    """The names of its inputs. Any other word in a follow-up, such as "more" or "by", may call for arithmetic."""
    names = [slot.label.values() if isinstance(slot.label, dict) else [slot.label] for slot in template.inputs]
    return Words.of(" ".join([*(name for one in names for name in one), "instead change 바꿔 바꾸"]))


def _agree(one: Widget, other: Widget) -> bool:
    """Whether the main result of one is among the results of the other."""
    headline = next(iter(one.values.values()), None)
    numbers = [value for value in other.values.values() if isinstance(value, int | float)]
    return not isinstance(headline, int | float) or any(math.isclose(headline, n, rel_tol=1e-4) for n in numbers)
