"""The words that the rules know: each template's own, and the plain ones that change no calculation."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from flows.keyless.arrange.question import Question
from renderers.templates.template import Slot, Template
from renderers.widget import Json

ASKING = re.compile(r"\b(?:what|how)\b")
WORD = re.compile(r"[a-z]+|[가-힣]+|[^\W\d_a-z가-힣]+|[+*×÷^√²³<>]|(?<=_)!")
SHORTENED = {"avg": "average", "pct": "percent", "pmt": "payment", "amt": "amount", "vol": "volume"}
ENDINGS = re.compile(
    "[은는이가을를에의도로으와과랑서면고데요야어아여해했하할한함합돼되될된됐됩니까나지죠줘주세다라려래을인일입었았였겠게기며냐네던든들쯤씩짜리째치값시셔습싶죠봐볼예엔]+"
)


@dataclass(frozen=True)
class Words:
    """A set of words that knows their inflected forms."""

    stems: frozenset[str]

    @classmethod
    def of(cls, text: str) -> "Words":
        return cls(frozenset(map(_stem, WORD.findall(text.casefold()))))

    def __or__(self, other: "Words") -> "Words":
        return Words(self.stems | other.stems)

    def __contains__(self, word: str) -> bool:
        return self._is_korean_compound(word[:20]) if is_korean(word) else _stem(word) in self.stems

    def _is_korean_compound(self, word: str) -> bool:
        """Known stems one after another, then only endings."""
        rests = (word[size:] for size in range(len(word), 0, -1) if word[:size] in self.stems)
        return any(not rest or ENDINGS.fullmatch(rest) or self._is_korean_compound(rest) for rest in rests)


@cache
def plain(*kinds: str) -> Words:
    """The words of these kinds, or of all."""
    lists = tomllib.loads(Path(__file__).with_name("plain_words.toml").read_text("utf-8"))
    return Words.of(" ".join(text for one in lists.values() for kind, text in one.items() if kind in (kinds or one)))


def words_in(text: str) -> list[str]:
    """Less the Korean endings that follow a number or a Latin word, as in "20%를"."""
    found = WORD.finditer(text)
    return [m[0] for m in found if not (text[max(m.start() - 1, 0) : m.start()].strip() and ENDINGS.fullmatch(m[0]))]


def cues_of(slot: Slot, call: Json) -> list[str]:
    """Of a select, only the cues of the option that is picked."""
    if not slot.options:
        return slot.cues
    value = call["values"].get(slot.name, slot.value)
    return [cues for option, cues in zip(slot.options, slot.cues, strict=False) if option["value"] == value]


_vocabularies: dict[int, tuple[Template, Words]] = {}


def own_words(template: Template) -> Words:
    if id(template) not in _vocabularies:
        labels = [one.get("label") for one in template.outputs] + [slot.label for slot in template.inputs]
        text = texts_in([template.description, template.title, template.say, labels, samples_of(template)], {})
        # A Korean word stands here with its endings, so each of its beginnings may be its stem.
        starts = [word[:size] for word in re.findall("[가-힣]{3,}", text) for size in range(2, len(word))]
        _vocabularies[id(template)] = template, Words.of(" ".join([text, *starts]))
    return _vocabularies[id(template)][1]


def samples_of(template: Template) -> list[str]:
    return [_masked(question) for listed in template.questions.values() for question in listed]


@cache
def _masked(sample: str) -> str:
    return Question(sample).masked


def texts_in(value: object, call: Json) -> str:
    """Every text in a part of a template, less its formulas."""
    if isinstance(value, dict):
        shown = {} if value.get("hidden") else value
        return texts_in([item for key, item in shown.items() if key not in ("formula", "name")], call)
    if isinstance(value, list):
        return " ".join(texts_in(item, call) for item in value)
    return re.sub(r"\{=\w+\}", " ", value.replace("{unit}", call.get("unit", ""))) if isinstance(value, str) else ""


def is_korean(word: str) -> bool:
    return "가" <= word[:1] <= "힣"


def _stem(word: str) -> str:
    if word in ("squared", "cubed"):  # these are powers, and no shapes
        return word
    word = SHORTENED.get(word, word)
    if len(word) <= 3:
        return word.removesuffix("e") if len(word) == 3 and word.isascii() else word
    stem = re.sub(r"(?<=..)(?:ies|ied|(?<![aeo])y)$", "i", word) if word.isascii() else word
    stem = re.sub(r"(?<=..)(?:ing|ed|(?<!s)s|li)$", "", stem).removesuffix("e")
    return re.sub(r"([a-z])\1$", r"\1", stem) if len(stem) > 3 else stem
