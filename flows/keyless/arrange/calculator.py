"""Finds the template and the values that a question means, or the few that it might mean."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from flows.keyless.arrange.assign import Reading, readings
from flows.keyless.arrange.question import Question
from flows.keyless.arrange.substance import strange_words
from flows.prompting import phrases
from flows.prompting.template_search import Match, search
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import checked_against
from renderers.language import english
from renderers.quantities import formatting, numbers_in_text
from renderers.templates.template import Template
from renderers.widget import Context, Json, SpecError, Widget

MAX_QUESTION = 600
LIKENESS, EACH_NEED = 6.0, 0.5
CLOSE = 0.35
"""Readings whose scores are this close are both believable."""
COVERED = 0.6
"""The share of its words that a question with no numbers must have in common with a template to get its defaults."""
STRANGE, STRANGE_IF_ALIKE, STRANGE_A_UNIT = 3, 14, 3
"""Words that a template does not know may tell another story. It bears this many, and more the closer it
is and the more kinds of unit confirm it."""
BY_CHANCE = 0.15
"""Below this likeness, a template that knows none of the question's own words fits its numbers only by chance."""
RELATIVE = (
    "more, less, fewer, extra, another, additional, add, higher, lower, longer, shorter, by _, 더, 덜, 추가, 늘, 줄"
)


@dataclass(frozen=True)
class Candidate:
    call: Json
    widget: Widget


def candidates(question: str, templates: Mapping[str, Template], language: str, last: Json | None) -> list[Candidate]:
    """The best reading, then any that is as believable but gives another answer. `last` is the last answer's spec."""
    if len(question) > MAX_QUESTION:
        return []
    asked = Question(question)
    context = Context(language=language, templates=templates)
    fresh = list(_fresh(asked, templates))
    found: list[Candidate] = []
    for group in (fresh, _changed(asked, templates, last)):
        best = -math.inf
        for reading in sorted(group, key=lambda reading: -reading.score):
            if reading.score < best - CLOSE or len(found) == 3:
                break
            best = max(best, reading.score)  # a likelier reading that fails its check is no reason to take a worse one
            with suppress(SpecError):
                widget = checked_against(reading.call, Conversation(question), context)
                if not any(_agree(widget, other.widget) for other in found):
                    found.append(Candidate(reading.call, widget))
        if found:
            break
    return found


def _fresh(asked: Question, templates: Mapping[str, Template]) -> Iterator[Reading]:
    matches = [match for match in search(asked.text, templates) if match.on_topic]
    matches = [match for match in matches if not phrases.found(",".join(match.template.unless), asked.words)]
    if not asked.amounts:
        if any(figure.kind == "date" for figure in numbers_in_text.read(asked.text)):
            return
        matches = [match for match in matches if match is matches[0] or asked.units_named]
    for match in matches:
        if not _bears(asked, match):
            continue
        topic = LIKENESS * match.likeness + EACH_NEED * len(match.template.needs)
        yield from (
            replace(reading, score=reading.score + topic)
            for reading in readings(_less_its_name(asked, match.template), match.template)
        )


def _less_its_name(asked: Question, template: Template) -> Question:
    """The "two" of "two gears" is no value, for a scene that is described so."""
    named = numbers_in_text.values(" ".join(template.description.values())) if template.form == "scene" else set()
    count = next((one for one in numbers_in_text.read(asked.text) if one.spelled and one.value in named), None)
    return Question(asked.text[: count.start] + asked.text[count.end :]) if count else asked


def _bears(asked: Question, match: Match) -> bool:
    strange, known = strange_words(asked, match.template)
    if asked.amounts:
        if strange and not known and match.likeness < BY_CHANCE:
            return False
        kinds = len({amount.unit for amount in asked.amounts} - {""})
        return strange <= STRANGE + STRANGE_IF_ALIKE * match.likeness + STRANGE_A_UNIT * max(0, kinds - 1) ** 2
    return known > 0 and known >= (0.5 if match.template.form == "scene" else COVERED) * (known + strange)


def _changed(asked: Question, templates: Mapping[str, Template], last: Json | None) -> Iterator[Reading]:
    """ "And for 5 people?" changes one value of the last answer. "Two more people" would need arithmetic."""
    template = templates.get((last or {}).get("prebuilt", ""))
    is_short = len(asked.masked.split()) <= 6 + 2 * len(asked.amounts)
    if not (last and template and asked.amounts and is_short) or phrases.found(RELATIVE, asked.masked):
        return
    if asked.currencies != {amount.currency for amount in asked.amounts}:  # "in euros" would need a rate
        return
    matches = search(asked.text, templates)
    is_same_topic = any(match.on_topic and match.template == template for match in matches)
    if not is_same_topic and any(match.on_topic and match.likeness > 0.3 for match in matches[:1]):
        return
    pairs = list(zip(template.inputs, last["inputs"], strict=False))
    shown = [entry.get("unit", "") for entry in [*last["inputs"], *last.get("outputs", [])]]
    earlier = {
        "values": {slot.name: entry["value"] for slot, entry in pairs if not entry.get("assumed")},
        "currency": next(filter(None, map(formatting.currency_of, reversed(shown))), None),
        "unit": next((entry.get("unit", "") for slot, entry in pairs if english(slot.unit) == "{unit}"), ""),
    }
    yield from readings(asked, template, earlier)


def _agree(one: Widget, other: Widget) -> bool:
    """Whether the main result of one is among the results of the other."""
    headline = next(iter(one.values.values()), None)
    numbers = [value for value in other.values.values() if isinstance(value, int | float)]
    return not isinstance(headline, int | float) or any(math.isclose(headline, n, rel_tol=1e-4) for n in numbers)
