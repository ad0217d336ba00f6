"""Finds the templates that are nearest to a question, with no model and no download.

Each template says what it is for in several ways: a description, sample questions, and groups of synonyms. A question
is near when it uses a word of every group, and shares rare words or pieces of words with the rest.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from flows.prompting import phrases
from renderers.language import english
from renderers.quantities import unit_table
from renderers.quantities.amounts_in_text import Quantity, quantities
from renderers.templates.template import Template

MAX_QUESTION = 1_000
NEAR = 0.2
"""The likeness from which a template is worth offering though its keywords are missing."""
BEHIND = 0.1
"""A template that scores this much less than the best is not offered."""


@dataclass(frozen=True)
class Match:
    template: Template
    likeness: float
    """From 0 to 1."""
    on_topic: bool
    """The question has a word of each group of keywords, and none that rules the template out."""
    has_room: bool
    """It has inputs enough for the question's amounts, and of their kinds."""

    @property
    def score(self) -> float:
        return self.likeness + 0.15 * self.on_topic + 0.15 * self.has_room


def nearest(question: str, templates: Mapping[str, Template], limit: int = 3) -> list[Template]:
    """The best first. Empty when nothing is near. A model takes time to read each, and may take one that is wrong."""
    amounts = {(one.value, one.unit) for one in quantities(question[:MAX_QUESTION]) if one.value != 1}
    near = [
        match
        for match in search(question, templates)
        if match.likeness >= NEAR / 5 and (match.has_room or len(amounts) <= _capacity(match.template))
    ]
    return [match.template for match in near[:limit] if match.score >= near[0].score - BEHIND]


def _capacity(template: Template) -> float:
    """How many amounts it could take at most."""
    return sum(math.inf if isinstance(slot.value, list) else not slot.of for slot in template.inputs)


def search(question: str, templates: Mapping[str, Template]) -> list[Match]:
    question = question[:MAX_QUESTION]
    amounts = quantities(question)
    text = f"{question.casefold()}\n{masked(question, amounts)}"
    likeness = _index(templates).likeness(question)
    near = [
        Match(template, likeness[name], on_topic, _has_room(template, amounts))
        for name, template in templates.items()
        if (on_topic := _on_topic(template, text, likeness[name])) or likeness[name] >= NEAR
    ]
    return sorted(near, key=lambda match: -match.score)


def masked(question: str, amounts: list[Quantity]) -> str:
    """In lower case, with `_` for each number and its unit."""
    starts, ends = [one.start for one in amounts], [one.end for one in amounts]
    between = zip([0, *ends], [*starts, None], strict=True)
    return "_".join(question[start:end].replace("_", " ") for start, end in between).casefold()


def _on_topic(template: Template, text: str, likeness: float) -> bool:
    if not template.keywords:
        return likeness >= NEAR
    groups = [",".join(template.keywords), *template.needs]
    return all(phrases.found(group, text) for group in groups) and not phrases.found(",".join(template.unlike), text)


def _has_room(template: Template, amounts: list[Quantity]) -> bool:
    amounts = [amount for amount in amounts if amount.unit != "date"]
    sliders = [slot for slot in template.inputs if slot.max is not None]
    if not amounts or not sum(not slot.optional for slot in sliders) <= len(amounts) <= len(sliders):
        return False
    names = [english(slot.unit).replace("{unit}", template.unit or "{unit}") for slot in sliders]
    names += [english(option["label"]) for slot in template.inputs if slot.of for option in slot.options or []]
    taken = {unit_table.dimension((unit_table.symbol(name) or name).partition("/")[0]) for name in names}
    given = Counter(unit_table.dimension(amount.unit) for amount in amounts)
    required = sum(english(slot.unit).startswith("currency") and not slot.optional for slot in sliders)
    kinds = {"money" if kind == "currency" else kind for kind in taken}
    return "{unit}" in taken or (given.keys() - {"", "kilo"} <= kinds and required <= given["money"] + given[""])


class Index:
    """TF-IDF over the templates' own words."""

    def __init__(self, templates: Mapping[str, Template]) -> None:
        self.templates = list(templates.values())  # keeps their ids from being used again
        counts = {name: Counter(_terms(_words_of(template))) for name, template in templates.items()}
        spread = Counter(term for terms in counts.values() for term in terms)
        self._rarity = {term: math.log(1 + max(len(counts), 20) / count) for term, count in spread.items()}
        self._postings: dict[str, list[tuple[str, float]]] = {}
        for name, terms in counts.items():
            for term, weight in self._weights(terms).items():
                self._postings.setdefault(term, []).append((name, weight))

    def likeness(self, question: str) -> Counter[str]:
        scores: Counter[str] = Counter()
        for term, weight in self._weights(Counter(_terms(question))).items():
            for name, other in self._postings.get(term, ()):
                scores[name] += weight * other  # type: ignore[assignment]
        return scores

    def _weights(self, terms: Counter[str]) -> dict[str, float]:
        weights = {term: (1 + math.log(count)) * self._rarity.get(term, 2) for term, count in terms.items()}
        length = math.hypot(*weights.values())
        return {term: weight / length for term, weight in weights.items()}


_indexes: dict[tuple[int, ...], Index] = {}


def _index(templates: Mapping[str, Template]) -> Index:
    key = tuple(map(id, templates.values()))
    if key not in _indexes:
        _indexes[key] = Index(templates)
    return _indexes[key]


def _words_of(template: Template) -> str:
    questions = [question for listed in template.questions.values() for question in listed]
    descriptions = 2 * list(template.description.values())
    return " ".join([template.name, *descriptions, *questions, *template.keywords, *template.needs])


def _terms(text: str) -> list[str]:
    """The first letters of each word stand for its stem. Korean, which joins its words, gives pairs of syllables."""
    text = re.sub(r"(?<=[\d만천억])\s?원", " ", text.casefold())  # won, which is spelled like "circle"
    pairs = re.findall(r"(?=([가-힣ぁ-ヿ一-鿿]{2}))", text)
    return pairs + [word.removesuffix("s")[:5] for word in re.findall(r"[^\W\d_가-힣ぁ-ヿ一-鿿]{2,}|%", text)]
