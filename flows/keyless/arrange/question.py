"""A question as templates are matched against it: its amounts, the words around each, and the unit that it asks for."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from flows.prompting import phrases
from flows.prompting.template_search import masked
from renderers.quantities import numbers_in_text, unit_table
from renderers.quantities.amounts_in_text import BY, Quantity, quantities

BREAK = re.compile(r"[,.;?!]|\b(?:and|but|if|with|then)\b|(?<=[고면데서며])\s")
COUNTER = re.compile(
    r"\s?(개|가지|장|번|회|잔|권|병|대|건|인분|보|걸음|곳|마리|롤|문제)(?:(?![가-힣])"
    r"|[을를이가은는에씩면의당로인](?![가-힣]{2}))"
)
ALSO_MEANS = {"kilo": ("km", "kg"), "oz": ("fl oz",)}
NOT_THINGS = frozenset(
    """
    a after among an and are as at before between but by down each extra for from grand how if in including into is
    it now of off on or over per plus so that the then to today total upfront was what what's when which will with
    would x
    """.split()  # noqa: SIM905
)
ASKS_FOR = re.compile(
    r"(?:\b(?:in|to|into|as|many|much|amount of|number of)\s(?:an?\s)?|몇\s?"
    r"|(?<![\w.])(?=[^\W\d]{1,8}\s?(?:으로|로))|\.\s(?=\w+\?))"
)
ASKS_ABOUT = {
    "time": "how long will, how long does, how long do, how long to, how long until, how long would, how long before, "
    "how soon, 얼마나 걸, 언제",
    "length": "how far",
    "length/time": "how fast",
    "%": (
        "what percent, which percent, what rate, what interest rate, what return, as a percent, 몇 퍼센트, "
        "몇 프로, 몇 %"
    ),
}


@dataclass(frozen=True)
class Question:
    text: str

    @cached_property
    def amounts(self) -> list[Quantity]:
        return [amount for amount in quantities(self.text) if amount.unit != "date"]

    @cached_property
    def masked(self) -> str:
        return masked(self.text, self.amounts)

    @cached_property
    def words(self) -> str:
        """What phrases are looked for in: the text as it is, then with `_` for its amounts."""
        return f"{self.text.casefold()}\n{self.masked}"

    def nearness(self, place: int, cues: str) -> float:
        """How strongly these cues point at an amount: 1 when they touch it, 0 when there are none in reach."""
        before, after = self.masked.split("_")[place : place + 2]
        if (counter := COUNTER.match(after)) and not phrases.found(cues, f"_{counter[1]}"):
            after = after[counter.end(1) :]  # the 개 of "200개 중"
        around, at = f"{before}_{after}", len(before)
        best = 0.0
        for match in phrases.pattern(cues).finditer(around):
            start, end = (match.end(), at) if match.end() <= at else (at + 1, match.start())
            distance = len(around[start:end].split()) + 3 * len(BREAK.findall(around, start, end))
            best = max(best, 1 / (1 + distance / 2))
        return best

    def counts_things(self, amount: Quantity, cues: str) -> bool:
        """Whether a noun follows it, as in "3 tickets". The "22,000 loan" is not so, where `cues` has that word."""
        if amount.per:
            return False
        word = re.match(r"[ -]([a-z']+)", self.text[amount.end : amount.end + 30].casefold())
        if word and word[1] not in NOT_THINGS:
            is_one_thing = amount.value >= 1000 or amount.value % 1 or re.search(r"\ban? $", self.text[: amount.start])
            if is_one_thing and not word[1].endswith("s"):  # "a 415k house"
                return False
            return not phrases.pattern(cues).match(self.text.casefold(), amount.end + 1)
        return bool(COUNTER.match(self.text, amount.end))

    def is_a_side(self, amount: Quantity) -> bool:
        """Whether it is one of "10 x 12"."""
        return any(
            BY.fullmatch(self.text, one.end, other.start) and amount in (one, other)
            for one, other in pairwise(self.amounts)
        )

    @cached_property
    def currencies(self) -> set[str]:
        """Those of its amounts, and the one of "in euros"."""
        named = [
            numbers_in_text.unit_of(self.masked[word.end() :])
            for word in re.finditer(r"\b(?:in|to|into) ", self.masked)
        ]
        return {amount.currency for amount in self.amounts} | {unit for kind, unit in named if kind == "money"}

    @cached_property
    def units_asked(self) -> list[str]:
        """Units that are named without a number: "in miles", "몇 평"."""
        text = re.sub(r"시속\s?(?=몇|얼마|으로)(?:몇\s?(?:km|킬로)?)?", "몇 km/h ", self.masked)
        text = re.sub(
            r"(?:°\s?|degrees? )(?=[cf])|몇\s?도", "", re.sub(r"(섭씨|화씨)(?=\s?(?:몇|얼마))", r"몇 \1", text)
        )
        found = []
        for match in ASKS_FOR.finditer(text):
            if named := unit_table.name_at(text, match.end()):
                per = re.match(r"\s?(?:/|per |an? )", text[named[1] :])
                below = per and unit_table.name_at(text, named[1] + per.end())
                found.append(f"{named[0]}/{below[0]}" if below else named[0])
        return found

    @cached_property
    def units_named(self) -> list[str]:
        """Every unit that is a word of its own: "inches to centimetres"."""
        return list(
            filter(None, map(unit_table.symbol, re.findall(r"\w\w+", re.sub(r"[을를로]\b|\bin\b", "", self.masked))))
        )

    @cached_property
    def dimensions_asked(self) -> set[str]:
        """What kind of thing the answer must be, where the question says so."""
        counted = re.finditer(r"(?:\bhow many\s|몇\s?)", self.masked)
        named = [unit_table.name_at(self.masked, match.end()) for match in counted]
        found = {unit_table.dimension(name[0]) for name in named if name and name[0] not in ("kilo", "°", "oz")}
        return found | {kind for kind, cues in ASKS_ABOUT.items() if phrases.found(cues, self.masked)}
