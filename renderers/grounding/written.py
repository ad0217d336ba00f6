"""A block that passed its check, with all that its doubts are read from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from renderers.answer.parts import Doubt
from renderers.grounding.conversation import Conversation
from renderers.grounding.matching import may_mean
from renderers.grounding.wording import Wording
from renderers.language import pick
from renderers.quantities import formatting, literals
from renderers.quantities.amounts_in_text import Quantity
from renderers.quantities.headings import split_unit
from renderers.widget import Context, Json, Widget


@dataclass(frozen=True)
class Written:
    spec: Json
    """As the model wrote it, before a template was expanded or a query was run."""
    widget: Widget
    conversation: Conversation
    context: Context

    def doubt(self, *, en: str, ko: str, question: str = "") -> Doubt:
        return Doubt(pick(self.widget.language, en=en, ko=ko), question)

    def differs(self, label: str, value: object, amount: Quantity, wording: Wording) -> Doubt:
        """The strong doubt about a value that is not what the question or a source has."""
        given = wording.written(amount)
        source, origin = ("the question", "질문") if wording is self.conversation.asked else ("the source", "자료")
        hint = " A percent is written in points, so 15% is 15." if amount.unit == "%" else ""
        return self.doubt(
            en=f"“{label}” is {value} here, but {source} has {given}.",
            ko=f"“{label}”의 값은 {value}인데, {origin}의 값은 {given}입니다.",
            question=f"The block has {value} for “{label}”, and {source} has {given}. Is that meant?{hint}",
        )

    def other_currency(self, label: str, unit: str, amounts: Sequence[Quantity]) -> Iterator[Doubt]:
        """`amounts` are those of the question that stand under the label. With no unit, it has the widget's."""
        codes = [formatting.currency_of(unit)]
        if not unit and self.conversation.currency:
            units = [
                *texts(less_rows(self.widget.spec), "unit"),
                *(split_unit(name)[1] for name in self.spec.get("columns", ())),
            ]
            codes = [formatting.currency_of(other) for other in units]
        shown, given = list(filter(None, codes)), [amount for amount in amounts if amount.currency]
        if shown and given and not any(may_mean(amount.currency, code) for amount in given for code in shown):
            yield self.differs(label, shown[0], given[0], self.conversation.asked)


def texts(value: object, key: str | None = None) -> Iterator[str]:
    """Every text in a spec, however deep, or only those under one key."""
    if isinstance(value, dict):
        for name, item in value.items():
            yield from texts(item, None if name == key else key)
    elif isinstance(value, list):
        for item in value:
            yield from texts(item, key)
    elif isinstance(value, str) and key is None:
        yield value


def less_rows(spec: Json, most: int = 0) -> Json:
    """A spec with only its first rows, and without its sentence, which is prose."""
    return spec | {"say": None, "held": None, "recipe": None, "edited": None, "rows": spec.get("rows", [])[:most]}


def kinds_in(widgets: Iterable[Widget]) -> set[str]:
    """What their inputs, results and columns measure."""
    units = (node.unit for widget in widgets for scope in widget.scopes for node in scope.nodes.values())
    return set(map(literals.kind_of, units))
