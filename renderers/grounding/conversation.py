"""What was said in a thread, and whether a value is one of its numbers."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from renderers.quantities import formatting, literals, numbers_in_text, unit_table
from renderers.quantities.amounts_in_text import Quantity, quantities

MAX_TEXT = 8000
"""How much of a long message is compared. Past it lies pasted material, and not the question."""
PERIODS = ("day", "week", "fortnight", "month", "quarter", "year")
CLAUSE_END = re.compile(r"[,;:!?\n]\s|[;\n]|\.(?:\s|$)")
SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n")


@dataclass(frozen=True)
class Conversation:
    question: str = ""
    """The person's newest message."""
    said: str = ""
    """What the person and the operator said before it, and where the person left any controls."""
    answered: str = ""
    """Earlier answers."""
    looked_up: str = ""
    """What tools returned in this turn."""
    tables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The headings of each table that a query could have read."""
    own_tables: Sequence[str] = ()
    """Those that the person attached."""

    @cached_property
    def text(self) -> str:
        """The question. A request stands before or after what is pasted with it."""
        text, half = self.question, MAX_TEXT // 2
        return text if len(text) <= MAX_TEXT else f"{text[:half]}\n{text[-half:]}"

    @cached_property
    def amounts(self) -> list[Quantity]:
        """The question's, less dates, times of day and ratios."""
        return [one for one in quantities(self.text) if one.unit != "date" and ":" not in self.written(one)]

    @cached_property
    def stated(self) -> list[Quantity]:
        """Every amount that came from the person, the operator or a tool. "5 ft 9 in" is also a 5 and a 9."""
        text = f"{self.said[-MAX_TEXT:]}\n\n{self.looked_up[-MAX_TEXT:]}\n\n{self.text}"
        found = {text[one.start : one.end] + one.unit + one.per: one for one in quantities(text)}.values()
        parts = (Quantity(part, one.start, one.end) for one in found for part in parts_of(text[one.start : one.end]))
        return [*found, *parts]

    @cached_property
    def earlier(self) -> set[float]:
        """The size of every number before the question."""
        return numbers_in_text.values(f"{self.said[-4 * MAX_TEXT :]}\n{self.answered[-4 * MAX_TEXT :]}")

    @property
    def currency(self) -> str | None:
        """The one currency that the question uses."""
        named = {amount.currency for amount in self.amounts if amount.currency}
        return named.pop() if len(named) == 1 else None

    def written(self, amount: Quantity) -> str:
        return self.text[amount.start : amount.end]

    def sentence_of(self, amount: Quantity) -> int:
        return len(SENTENCE_END.findall(self.text, 0, amount.start))

    def words_beside(self, amount: Quantity) -> set[str]:
        """The few words next to an amount, up to the next number or the end of its clause."""
        before = re.split(
            r"\d", re.split(r"[,;!?\n]\s|[;\n]|\.\s", self.text[max(0, amount.start - 40) : amount.start])[-1]
        )[-1]
        after = re.split(r"\d", CLAUSE_END.split(self.text[amount.end : amount.end + 40])[0])[0]
        return {*stems(before)[-3:], *stems(after)[:2]}


def stems(text: str) -> list[str]:
    """The start of each word, which its other forms share. Short words of English say too little."""
    words = re.findall(r"[가-힣]+|[^\W\d_가-힣]{3,}", text.casefold())
    return [
        word[:2] if "가" <= word[0] <= "힣" else word.removesuffix("s")[:5] for word in words if word not in FILLERS
    ]


FILLERS = {
    "the",
    "and",
    "for",
    "with",
    "per",
    "each",
    "your",
    "you",
    "that",
    "this",
    "from",
    "are",
    "was",
    "what",
    "how",
}


def parts_of(written: str) -> list[float]:
    """The 5 and the 9 of "5 ft 9 in", which may be an input each. A plain amount has none."""
    parts = [figure.value for figure in numbers_in_text.read(written)]
    return parts if len(parts) > 1 else []


def kind_of(amount: Quantity) -> str:
    return unit_table.dimension(amount.unit.partition("/")[0])


def is_comparable(amount: Quantity, unit: str) -> bool:
    ours, theirs = literals.kind_of(unit), kind_of(amount)
    return not (ours and theirs) or ours == theirs or theirs == "kilo"


def states(amount: Quantity, value: float, unit: str) -> bool:
    """Whether a value in this unit is the amount, as it was said or converted. Its sign is not looked at."""
    ours, theirs = literals.kind_of(unit), kind_of(amount)
    if ours and theirs and ours != theirs and {ours, theirs} & {"money", "%", "people"}:
        return False
    if (converted := amount.to(unit)) is not None:
        # People count 52 weeks to a year and 30 days to a month.
        slack = 1e-9 if converted == amount.value else 0.015 if ours == "time" else 0.003
        if math.isclose(abs(converted), abs(value), rel_tol=slack):
            return True
        if not amount.per and not amount.others:
            return False
    scales = [0.01] if amount.unit == "%" and not unit else [1 / scale for scale in formatting.scales(unit)]
    readings = [abs(one) * scale for one in (amount.value, *amount.others) for scale in (1, *scales)]
    if any(math.isclose(reading, abs(value)) for reading in readings):
        return True
    periods = [unit_table.convert(amount.value, period, amount.per) for period in PERIODS if period != amount.per]
    return any(one is not None and math.isclose(one, value, rel_tol=0.015) for one in periods if amount.per)


def is_slip(written: str, given: float, value: float) -> bool:
    """Whether a value looks like a number that was miscopied: its digits reordered, shifted or cut apart."""
    theirs, ours = (f"{abs(one):.10g}".replace(".", "").strip("0") for one in (given, value))
    pieces = re.split(r"[\s.,']", written.strip("$€£₩¥% "))
    is_piece = len(pieces) > 1 and len(digits := f"{abs(value):.10g}") > 1 and digits in pieces
    return is_piece or (len(theirs) > 1 and sorted(theirs) == sorted(ours))
