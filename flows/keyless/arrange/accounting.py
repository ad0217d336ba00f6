"""Finds the words of a question that a reading of it does not account for.

A word is accounted for if the template itself uses it, or if it never changes a calculation (`plain_words.toml`).
Any other word may tell another story, however much it looks like a name. So the person is asked first.
"""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile

from flows.keyless.arrange.periods import ANY_PERIOD, unmatched_periods
from flows.keyless.arrange.question import ALSO_MEANS, COUNTER, Question
from flows.keyless.arrange.vocabulary import (
    ENDINGS,
    WORD,
    Words,
    cues_of,
    is_korean,
    own_words,
    plain,
    samples_of,
    texts_in,
    words_in,
)
from flows.prompting import phrases
from renderers.language import english
from renderers.quantities import numbers_in_text, unit_table
from renderers.templates.template import Template
from renderers.widget import Json

_GIVEN = re.compile(
    r"\b(?:with|has|having) an? ([a-z]+) of _|\b(?:if|when|and) (?:the|its|my) ([a-z]+)(?: with [^,.?]{,20})?"
    r" (?:is|was) _|([가-힣]+)[이가] _[인일이]"
)
_WANTED = re.compile(
    r"(?:what(?:'s| is| was)|find) (?:the|my|its) ([a-z ]+?)(?= (?:of|if|for|on|with|at)\b|\?)"
    r"|(?<!\S)([가-힣]+)[은는](?:\?|$| 얼마| 몇)"
)
_CLOSING = re.compile(r"(?:(?<=[,.] )(?:[a-z%]+\b ?){1,4}|(?<=^ )[a-z]+|(?: [가-힣]*[^\W면데고서때a-z])+)\??$")
_LABEL = re.compile(r"(\w+)(?: is| was|:)? ?$")
_EACH = re.compile(r"\b(?:each|per|apiece|one|unit)\b|/")
_LINK = re.compile(r"(?<=_)\s?(to|through|by|into|of|x|[-–~/:]|부터)\s?(?=_)")
"""A word that joins two amounts, as in "1 to 100", says how they are related."""
_BITS = re.compile(r"(?<![A-Za-z])[KMGT]b\b")
"""Bits, or bytes that were typed carelessly."""


def unaccounted(asked: Question, template: Template, call: Json) -> list[str]:
    """`call` is the reading: the template's values, with any currency and unit."""
    missed = [*_BITS.findall(asked.text), *unmatched_periods(asked, template, call), *_unfilled(asked, template, call)]
    missed += [link[1] for link in _LINK.finditer(asked.masked) if not _knows_link(template, link[1])]
    missed += [*_turned_round(asked, template), *_closing_words(asked, template), *_two_scales(asked)]
    missed += [
        *_loose_percent(asked),
        *_assumed_units(asked, template, call),
        *_qualifiers_of_the_result(asked, template),
    ]
    if any(english(slot.unit) == "people" for slot in template.inputs if slot.name in call["values"]):
        missed += _other_people(asked)
    return list(dict.fromkeys([*missed, *_unknown(asked, template, call)]))


def _unknown(asked: Question, template: Template, call: Json) -> Iterator[str]:
    """The words that are neither the template's own, nor plain, nor the name of a unit."""
    text = asked.masked
    phrased = ",".join(
        [*template.keywords, *template.needs, *(c for slot in template.inputs for c in cues_of(slot, call))]
    )
    patterns = [phrases.pattern(phrased), ANY_PERIOD]
    spans = [match.span() for pattern in patterns for match in pattern.finditer(text)]
    spans += [*_unit_names(text, _units(asked, template, call)), *_before_durations(asked), *_counters(asked)]
    spans += [link.span(1) for link in _LINK.finditer(text)]  # these are judged apart
    covered = {at for span in spans for at in range(*span)}
    own = own_words(template) | Words.of(re.sub("[^가-힣]", " ", phrased))
    known = own | plain("grammar", "asking", "qualities")
    # "$5 an hour" fits a wage and a rental alike. Unless the template's own words say which, a thing may be the clue.
    telling = ANY_PERIOD.sub(" ", text)
    is_told = patterns[0].search(telling) or any(
        one in own and one not in plain("grammar") for one in words_in(telling)
    )
    if is_told and (asked.amounts or template.form == "scene"):
        known |= plain()
    for match in WORD.finditer(text):
        word, is_joined = match[0], bool(text[max(match.start() - 1, 0) : match.start()].strip())
        rest = "".join(letter for at, letter in enumerate(word, match.start()) if at not in covered)
        if is_korean(word):
            is_ending = (is_joined or match.start() in covered) and ENDINGS.fullmatch(rest)
            stem = rest if match.start() in covered else "".join(takewhile(rest.__contains__, word))
            is_covered = not rest or is_ending or (rest in known and stem in known)
        else:
            is_covered = match.start() in covered
        if not (is_covered or word in known):
            yield word


def _counters(asked: Question) -> Iterator[tuple[int, int]]:
    """The 개 of "38개"."""
    found = (COUNTER.match(asked.masked, mark.end()) for mark in re.finditer("_", asked.masked))
    return (counter.span(1) for counter in found if counter)


def _before_durations(asked: Question) -> Iterator[tuple[int, int]]:
    """The "after" of "after 3 years", which is not the "after" of "after a 20% discount"."""
    for amount, mark in zip(
        asked.amounts,
        re.finditer(r"(?:\b(?:after|over|within) )?_(?: later| ago|\s?[후뒤])?", asked.masked),
        strict=False,
    ):
        if unit_table.dimension(amount.unit) == "time":
            yield mark.span()


def _results(template: Template) -> Words:
    return Words.of(texts_in([one.get("label") for one in template.outputs if not one.get("hidden")], {}))


def _loose_percent(asked: Question) -> list[str]:
    """In "was 80 now 62 % off?", the sign may begin the question."""
    last = asked.text[asked.amounts[-1].start : asked.amounts[-1].end] if asked.amounts else ""
    return ["%"] if last.endswith(" %") else []


def _assumed_units(asked: Question, template: Template, call: Json) -> list[str]:
    """A bare number that is taken for years, where the question itself counts in months."""
    used = {amount.unit for amount in asked.amounts}
    units = {slot.name: unit_table.symbol(english(slot.unit)) for slot in template.inputs}
    kinds = {unit_table.dimension(unit) for unit in used}
    others = [name for name, unit in units.items() if unit not in used and unit and unit_table.dimension(unit) in kinds]
    taken = [call["values"].get(name) for name in others]
    bare = (amount for amount in asked.amounts if not (amount.unit or amount.per))
    return [asked.text[amount.start : amount.end] for amount in bare if amount.value in taken]


def _qualifiers_of_the_result(asked: Question, template: Template) -> list[str]:
    """A word that changes nothing in "the whole bill" does in "how many whole tins"."""
    asked_for = re.findall(r"\bhow (?:many|much) ([a-z]+) [a-z]", asked.masked)
    return [word for word in asked_for if word in plain("qualities") and word not in _results(template)]


def _two_scales(asked: Question) -> Iterator[str]:
    """In "from 40 to 55k", the 40 may be thousands too."""
    for one, other in pairwise(asked.amounts):
        small, large = sorted((one, other), key=lambda amount: amount.value)
        is_linked = asked.text[one.end : other.start].strip() in ("to", "->", "→", "에서")
        if is_linked and small.unit in ("", large.unit) and 0 < 200 * small.value < large.value:
            yield asked.text[small.start : small.end]


def _turned_round(asked: Question, template: Template) -> Iterator[str]:
    """A result that the question gives, or an input that it asks for: "the radius of a circle with an area of 50"."""
    results = _results(template)
    labels = Words.of(texts_in([slot.label for slot in template.inputs if slot.max is not None], {}))
    inputs = labels | Words.of(texts_in([slot.cues for slot in template.inputs], {}))
    for match in _GIVEN.finditer(asked.masked):
        if (
            (word := match[1] or match[2] or match[3]) in results
            and word not in inputs
            and word not in plain("grammar")
        ):
            yield word
    sums = [english(one["label"]).casefold() for one in template.outputs if one.get("unit") == "currency"]
    for before, amount in zip(asked.masked.split("_"), asked.amounts, strict=False):
        stated = (name for name in sums if re.search(rf"\b{re.escape(name)} (?:is|was) $", before))
        yield from (name for name in stated if amount.unit == "money" and name != "total")  # any sum may be a total
    for match in re.finditer(r"\b(?:of|than) what\b", asked.masked):  # "50 is 20% off of what?"
        if not any(match[0] in sample for sample in samples_of(template)):
            yield match[0]
    for match in _WANTED.finditer(asked.masked) if asked.amounts else ():
        wanted = [word for word in words_in(match[1] or match[2]) if word not in plain("grammar", "asking", "doing")]
        named = results | Words.of(texts_in(template.title, {}))
        if wanted and all(word in labels for word in wanted) and not all(word in named for word in wanted):
            yield from wanted


def _closing_words(asked: Question, template: Template) -> list[str]:
    """A terse question ends with what it wants: "circumference 50, radius". That must be a result, and not a given."""
    given, _, tail = asked.masked.rpartition("_")
    closing = _CLOSING.search(tail) if asked.amounts else None
    if not closing:
        return []
    is_apart = tail[: closing.start()].strip() or not closing[0].isascii()  # "6 cm radius" may only label its amount
    if is_apart and (each := _EACH.search(closing[0])) and not _EACH.search(texts_in(template.outputs, {}).lower()):
        return [] if ANY_PERIOD.search(closing[0]) or asked.units_asked else [each[0]]
    wanted = [word for word in words_in(closing[0]) if word not in plain("grammar", "asking")]
    slots = [slot for slot in template.inputs if not slot.optional and not slot.of]
    inputs, results = Words.of(texts_in([[slot.label, slot.cues] for slot in slots], {})), _results(template)
    if not wanted or any(word in results and word not in inputs for word in wanted):
        return []
    sums = Words.of(texts_in([[slot.label, slot.cues] for slot in slots if slot.unit != "%"], {}))
    gaps = given.split("_")
    labels = [_LABEL.search(gap) for gap, amount in zip(gaps, asked.amounts, strict=True) if amount.unit != "%"]
    stated = [one[1] for one in labels if one and one[1] in results and one[1] not in sums | plain()]
    if stated and any(word in inputs and word not in stated for word in wanted):
        return stated
    asked_for = [sample.rpartition("_")[2] for sample in samples_of(template)]
    usual = results | Words.of(texts_in([template.title, asked_for, "person price"], {}))
    # In "25% of 80 are girls, how many boys?" the boys are not those who were counted.
    is_other = tail[: closing.start()].strip(" ,.") and "%" in (one.unit for one in asked.amounts)
    others = [word for word in wanted if is_other and word in plain("people") and asked.masked.count(word) == 1]
    odd = [word for word in wanted if word in inputs or word in others]
    return [word for word in odd if is_apart and word not in usual and not ANY_PERIOD.match(word)]


def _unfilled(asked: Question, template: Template, call: Json) -> Iterator[str]:
    """An input that the question names, as in "plus tax", and that stays at nothing."""
    for slot in template.inputs if asked.amounts else ():
        if slot.max is not None and slot.value == 0 and slot.name not in call["values"]:
            others = Words.of(texts_in([other.label for other in template.inputs if other is not slot], call))
            label = [one for one in words_in(texts_in([slot.label], call).casefold()) if one not in others | plain()]
            for word in words_in(asked.masked):
                if word in label or (is_korean(word) and word.startswith(tuple(label))):
                    yield word


def _other_people(asked: Question) -> Iterator[str]:
    """People who are named apart from the count, as in "my wife and 2 friends"."""
    apart = words_in(re.sub(r"_ ?(?:of my |other )?[a-z]+|[가-힣]+ ?_", "_", asked.masked))
    return (word for word in apart if word in plain("people"))


def _knows_link(template: Template, link: str) -> bool:
    cues = ",".join([*template.keywords, *template.needs, *(cue for slot in template.inputs for cue in slot.cues)])
    sides = {"by", "x"} if link in ("by", "x") else {link}
    return phrases.found(cues, f"_ {link} _\n_{link}_") or any(
        one[1] in sides for sample in samples_of(template) for one in _LINK.finditer(sample)
    )


def _units(asked: Question, template: Template, call: Json) -> set[str]:
    """The units that the reading takes or gives."""
    written = [
        english(unit)
        for unit in [*(one.get("unit", "") for one in template.outputs), *(s.unit for s in template.inputs)]
    ]
    for slot in template.inputs:
        value = call["values"].get(slot.name, slot.value)
        written += [english(option["label"]) for option in slot.options or [] if option["value"] == value]
    written = [unit.replace("{unit}", call.get("unit") or template.unit or "") for unit in written]
    written += [unit for amount in asked.amounts for unit in (amount.unit, amount.per)]
    return {unit_table.symbol(part) or part for unit in written for part in (unit, *unit.split("/"))}


def _unit_names(text: str, units: set[str]) -> Iterator[tuple[int, int]]:
    """Any currency passes here, since a reading with two of them is never made."""
    for word in WORD.finditer(text):
        if (named := unit_table.name_at(text, word.start())) and {named[0], *ALSO_MEANS.get(named[0], ())} & units:
            yield word.start(), named[1]
        elif is_korean(word[0]) and not text[: word.start()].rstrip().endswith("몇"):  # 원래 begins like 원
            continue
        elif (kind := numbers_in_text.unit_of(text[word.start() :])[0]) == "money" or (
            {"percent": "%"}.get(kind or "", kind) in units
        ):
            yield word.span()
