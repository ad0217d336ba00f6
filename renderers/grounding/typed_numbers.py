"""Numbers that a model typed into its prose, where a figure should have computed them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from renderers.answer.parts import Answer, Figure, Mark, Segment
from renderers.grounding.conversation import Conversation
from renderers.grounding.matching import Numbers, is_near, is_slip, kind_of, states
from renderers.grounding.wording import Wording, stems
from renderers.grounding.written import kinds_in, less_rows, texts
from renderers.quantities import literals, numbers_in_text
from renderers.quantities.amounts_in_text import Quantity, quantities
from renderers.quantities.headings import split_unit
from renderers.widget import Widget

NOT_PROSE = re.compile(
    r"```.*?(?:```|\Z)|`[^`\n]*(?:`|\Z)|\]\([^)]*\)|https?://\S+|^[ \t]*(?:#+ )?\d+[.)] |\b\d+:\d+|\b24/7|\[\^?\d+\]",
    re.DOTALL | re.MULTILINE,
)
NO_RESULT = re.compile(
    rf"(?:19|20)\d\d(?![\d%]|[.,]\d)|\d\d? (?i:{numbers_in_text.MONTHS})(?![a-z])"
    r"|0?\.0(?:5|1|01)(?![\d%])|9[059] ?% (?!of\b)"
)
"""A year, a day of a month, and the usual levels of significance and of confidence."""
RANGE = re.compile(r"\d\S*\s?(?:[-–~]|to)\s?\d\S*")
SENTENCE_START = re.compile(r"(?<!\d)[.!?]\s+|[。\n]\s*")
FIGURE = "\ufffc"
"""Stands for a figure in the text that is read."""
LARGE = 100


@dataclass(frozen=True)
class Typed:
    amount: Quantity
    sentence: str
    start: int
    """That of its sentence."""

    @property
    def text(self) -> str:
        return self.sentence[self.amount.start : self.amount.end]


def readable(segments: Sequence[Segment]) -> list[str]:
    """A text for each segment. Code and maths are blanked, and each piece of prose keeps its length."""
    pieces, in_maths = [], False
    for segment in segments:
        in_maths ^= isinstance(segment, Mark) and segment.typeset.strip() == "$$"
        if isinstance(segment, str):
            pieces.append(" " * len(segment) if in_maths else segment)
        elif isinstance(segment, Figure):  # one that holds only a number poses as a result
            pieces.append(f" {segment.formula} " if literals.read(segment.formula.strip()) else f" {FIGURE} ")
        else:
            pieces.append(" … ")
    whole, at = NOT_PROSE.sub(lambda found: " " * len(found[0]), "".join(pieces)), 0
    return [whole[at : (at := at + len(piece))] for piece in pieces]


def sentence_start(text: str, place: int) -> int:
    return max((found.end() for found in SENTENCE_START.finditer(text, 0, place)), default=0)


class TypedNumbers:
    def __init__(self, answer: Answer, conversation: Conversation, shown: object) -> None:
        """`shown` holds, in texts or in specs, the answer's own numbers that prose may repeat."""
        self._answer, self._conversation, self._shown = answer, conversation, shown
        self._widgets = [widget for _, widget in answer.widgets]

    def unknown(self, text: str, start: int = 0) -> Iterator[Typed]:
        """Those that come from nowhere. Number words, years and 1 are left alone: they are mostly figures of speech."""
        edges = [start, *(found.end() for found in SENTENCE_START.finditer(text, start)), len(text)]
        for opens, closes in pairwise(edges):
            if not any(map(str.isdigit, sentence := text[opens:closes])):
                continue
            written = {number.start: number for number in numbers_in_text.read(sentence)}
            for amount in quantities(sentence):
                number = written.get(amount.start)
                if not number or number.spelled or amount.unit == "date" or abs(number.value) in (0, 1):
                    continue
                typed = Typed(amount, sentence, opens)
                if not NO_RESULT.match(sentence, amount.start) and self._is_guess(typed, number):
                    yield typed

    def _is_guess(self, typed: Typed, number: numbers_in_text.Figure) -> bool:
        return self._may_be_a_result(typed) and not self._is_known(typed, number)

    def _may_be_a_result(self, typed: Typed) -> bool:
        """The 190 °C beside a recipe's weights is none, since nothing in the answer is a temperature."""
        kind = kind_of(typed.amount)
        if kind in ("", "money", "%", "people") or kind in kinds_in(self._widgets) or not self._widgets:
            return True
        names = [name for widget in self._widgets for scope in widget.scopes for name in scope.spellings]
        return bool(set(stems(typed.text)) & set(stems(" ".join(names))))

    def _is_known(self, typed: Typed, number: numbers_in_text.Figure) -> bool:
        conversation, amount = self._conversation, typed.amount
        return (
            self._known.has(number.value, number.resolution)
            or (amount.unit == "%" and self._known.has_constant(amount))
            or conversation.data.has(number.value, number.resolution)
            or any(states(given, amount.value, amount.unit) for given in conversation.asked.amounts)
            or self._is_profiled(typed)
        )

    @cached_property
    def _known(self) -> Numbers:
        conversation = self._conversation
        return Numbers([*numbers_in_text.within([conversation.asked.text, self._shown]), *conversation.earlier])

    def _is_profiled(self, typed: Typed) -> bool:
        """A small number is in a profile by chance, unless its sentence names the column or gives its whole range."""
        for name, facts in re.findall(r'(?m)^\W*"([^"]+)"(.*)', self._conversation.profile):
            numbers, listed = numbers_in_text.values(facts), facts.count('"') // 2
            is_named = set(stems(name + facts.partition('"')[0])) & set(stems(typed.sentence))
            if typed.amount.value in ({*numbers, listed} if is_named else ()):
                return True
            if typed.amount.value in numbers and len(numbers) > 1 and numbers <= numbers_in_text.values(typed.sentence):
                return True
        return False


def not_computed(answer: Answer, conversation: Conversation, *, computes: bool) -> Iterator[str]:
    """In an answer that `computes` nothing, only a number that looks like a slip for a passage's is doubted."""
    if not (computes or conversation.looked_up):
        return
    widgets = [widget for _, widget in answer.widgets]
    figures = [figure.formula.strip() for prose in answer.prose for figure in prose.figures]
    counts = [len(value) for widget in widgets for value in widget.spec.values() if isinstance(value, list)]
    counts.append(len(conversation.asked.amounts))
    specs = [less_rows(widget.spec, 1000) for widget in widgets]
    numbers = TypedNumbers(answer, conversation, [counts, specs, [text for text in figures if not literals.read(text)]])
    for prose in answer.prose:
        for typed in numbers.unknown("".join(readable(prose.segments))):
            if not computes:
                if any(_miscopies(typed, source) for source in conversation.sources):
                    yield typed.text
            elif not figures or _poses_as_a_result(typed, widgets):
                yield typed.text


def _miscopies(typed: Typed, source: Wording) -> bool:
    words = set(stems(typed.sentence))
    return any(
        is_slip(source.written(amount), amount.value, typed.amount.value) and words & source.words_beside(amount)
        for amount in source.amounts
    )


def _poses_as_a_result(typed: Typed, widgets: list[Widget]) -> bool:
    """A model that gives its results as figures mostly types general knowledge, such as "3 to 6 months is usual"."""
    amount, kind = typed.amount, kind_of(typed.amount)
    values = [value for widget in widgets for value in _values(widget)]
    is_beside_figure = FIGURE in typed.sentence
    if not is_beside_figure and any(any(texts(less_rows(widget.spec), "query")) for widget in widgets):
        return True
    if kind == "money" or (kind == "%" and is_beside_figure) or (not kind and abs(amount.value) >= LARGE):
        return True
    if any(typed.text.split()[0] in found for found in RANGE.findall(typed.sentence)):
        return False
    return any(
        literals.kind_of(unit) == kind and is_near(amount.to(unit) or amount.value, value) for value, unit in values
    )


def _values(widget: Widget) -> Iterator[tuple[float, str]]:
    """Its results and its cells, with their units."""
    spec = widget.spec
    found = [(widget.values.get(output["name"]), output.get("unit", "")) for output in spec.get("outputs", ())]
    found += [(entry["value"], entry["unit"]) for entry in spec.get("inputs", ()) if entry.get("unit")]
    units = [split_unit(heading)[1] for heading in spec.get("columns", ())]
    found += [cell for row in spec.get("rows", ())[:1000] for cell in zip(row, units, strict=True)]
    return ((value, unit) for value, unit in found if isinstance(value, int | float))
