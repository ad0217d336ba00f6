"""All that a model was told in a thread, which its widgets and its prose are compared with."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from renderers.grounding.matching import Amounts, Numbers, parts_of
from renderers.grounding.wording import MAX_TEXT, Wording
from renderers.quantities import numbers_in_text
from renderers.quantities.amounts_in_text import Quantity, quantities

MAX_EARLIER = 4 * MAX_TEXT


@dataclass(frozen=True)
class Conversation:
    question: str = ""
    """The person's newest message."""
    said: str = ""
    """What the person and the operator said before it, and where the person left any controls."""
    answered: str = ""
    """Earlier answers, as they were written."""
    results: str = ""
    """What their queries and formulas gave."""
    looked_up: Sequence[str] = ()
    """Each passage that the model was shown in this turn, and each result of a tool."""
    profile: str = ""
    """What the model was told of the tables, with a line for each column."""
    tables: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The headings of each table that a query could have read."""
    own_tables: Sequence[str] = ()
    """Those that the person attached."""

    @cached_property
    def asked(self) -> Wording:
        return Wording(self.question)

    @cached_property
    def sources(self) -> list[Wording]:
        """The other texts that a model may have copied values from."""
        return [Wording(text) for text in (*self.looked_up, self.results[-MAX_TEXT:]) if text]

    @cached_property
    def stated(self) -> list[Quantity]:
        """Every amount that came from the person, the operator or a tool. "5 ft 9 in" is also a 5 and a 9."""
        text = "\n\n".join([self.said[-MAX_TEXT:], "\n".join(self.looked_up)[-MAX_TEXT:], self.asked.text])
        found = {text[amount.start : amount.end] + amount.rate: amount for amount in quantities(text)}.values()
        parts = (
            Quantity(part, amount.start, amount.end)
            for amount in found
            for part in parts_of(numbers_in_text.read(text[amount.start : amount.end]))
        )
        return [*found, *parts]

    @cached_property
    def _stated(self) -> Amounts:
        return Amounts(self.stated)

    @cached_property
    def earlier(self) -> set[float]:
        """The size of every number before the question."""
        return numbers_in_text.values(
            "\n".join(text[-MAX_EARLIER:] for text in (self.said, self.answered, self.results))
        )

    @cached_property
    def data(self) -> Numbers:
        """What tools, passages and earlier results gave. An earlier answer's own inputs may have been assumed."""
        shown = numbers_in_text.values(self.results[-MAX_EARLIER:]) - numbers_in_text.values(
            self.answered[-MAX_EARLIER:]
        )
        # The small whole numbers of a profile would match an assumed value by chance.
        profiled = {number for number in numbers_in_text.values(self.profile) if number > 100 or number % 1}
        return Numbers([*numbers_in_text.within(list(self.looked_up)), *shown, *profiled])

    @property
    def currency(self) -> str | None:
        """The one currency that the question uses."""
        named = {amount.currency for amount in self.asked.amounts if amount.currency}
        return named.pop() if len(named) == 1 else None

    def gives(self, value: float, unit: str) -> bool:
        """Whether a value came from the person or from data, and not from the model."""
        return bool(self._stated.stating(value, unit)) or self.data.has(value)
