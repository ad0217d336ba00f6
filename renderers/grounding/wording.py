"""A text that gives numbers, such as a question or a passage, and the words that stand beside each."""

import re
from dataclasses import dataclass
from functools import cached_property

from renderers.quantities import numbers_in_text
from renderers.quantities.amounts_in_text import Quantity, quantities

MAX_TEXT = 8000
"""How much of a long text is compared. Past it lies pasted material, and not the question."""
CLAUSE_END = re.compile(r"[,;!?]\s|[;\n]|\.(?:\s|$)")
SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n")
FILLERS = re.compile("the|and|for|with|per|each|your?|that|this|from|are|was|what|how")


@dataclass(frozen=True)
class Wording:
    whole: str

    @cached_property
    def text(self) -> str:
        """Its two ends, since a request stands before or after what is pasted with it."""
        half = MAX_TEXT // 2
        return self.whole if len(self.whole) <= MAX_TEXT else f"{self.whole[:half]}\n{self.whole[-half:]}"

    @cached_property
    def numbers(self) -> list[Quantity]:
        """With those that look like dates, since "June 12" may be a month and its amount."""
        return quantities(self.text)

    @cached_property
    def amounts(self) -> list[Quantity]:
        """Less dates, times of day and ratios."""
        return [number for number in self.numbers if number.unit != "date" and ":" not in self.written(number)]

    @cached_property
    def figures(self) -> dict[Quantity, list[numbers_in_text.Figure]]:
        """The numbers that each amount is written with, when it is read alone: two for "5 ft 9 in"."""
        return {amount: numbers_in_text.read(self.written(amount)) for amount in self.amounts}

    def written(self, amount: Quantity) -> str:
        return self.text[amount.start : amount.end]

    def is_in_brackets(self, amount: Quantity) -> bool:
        """So it may be a negative, as accounts write one."""
        return self.text[max(amount.start - 1, 0) : amount.end + 1] == f"({self.written(amount)})"

    def is_understood(self, amount: Quantity) -> bool:
        """Letters that cling to a number, as in "3x" or "1080p", are a unit that is not known."""
        return bool(amount.unit) or not re.match("[A-Za-z]", self.text[amount.end : amount.end + 1])

    def sentence_at(self, place: int) -> int:
        return len(SENTENCE_END.findall(self.text, 0, place))

    def words_beside(self, amount: Quantity) -> set[str]:
        """The few words next to an amount, up to the next number or the end of its clause."""
        before = CLAUSE_END.split(self.text[max(0, amount.start - 40) : amount.start])[-1]
        after = CLAUSE_END.split(self.text[amount.end : amount.end + 40])[0]
        return {*stems(re.split(r"\d", before)[-1])[-3:], *stems(re.split(r"[\d:]", after)[0])[:2]}


def stems(text: str) -> list[str]:
    """The start of each word, which its other forms share. Short words of English say too little."""
    words = re.findall(r"[가-힣]+|[^\W\d_가-힣]{3,}", text.casefold())
    return [
        word[:2] if "가" <= word[0] <= "힣" else word.removesuffix("s")[:5]
        for word in words
        if not FILLERS.fullmatch(word)
    ]
