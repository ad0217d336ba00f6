"""What a case can expect of an answer, and whether the answer has it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, field_validator

from renderers import forms
from renderers.passage import spans
from renderers.quantities import formatting
from renderers.widget import Cell, Json
from service.evaluation.query_results import Rows, is_same_result, is_told


@dataclass(frozen=True)
class Shown:
    """What a person got."""

    answer: Json
    """The value of `touchable.answer`."""
    cited: Sequence[str] = ()
    """The text of each passage that it cites."""
    looked_at: Sequence[Rows] = ()
    """The result of each query that the model ran before it wrote."""

    @property
    def widgets(self) -> list[Json]:
        return [part for part in self.answer["parts"] if "spec" in part]


class Expected(BaseModel):
    """One widget, or the prose. Every field that is given must hold."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    form: str
    value: float | None = None
    """A calculator has this among its outputs."""
    working: str = ""
    """The line of Python, or the query, that gave the expected result."""
    rows: list[list[str | float]] | None = None
    """Each is a part of a row's label, then the row's numbers."""
    result: list[list[Cell]] | None = None
    """The rows of a query, cell for cell."""
    ordered: bool = False
    """The rows of `result` must come in this order."""
    edges: list[tuple[str, str]] | None = None
    names: list[str] | None = None
    """A map's places or a choice's options, in order."""
    facts: list[str] | None = None
    """Words that the prose says."""
    cites: list[str] | None = None
    """Words of each passage that the prose cites."""

    @field_validator("form")
    @classmethod
    def _known(cls, form: str) -> str:
        if form not in ("text", *forms.NAMES):
            raise ValueError(f"should be one of text, {', '.join(forms.NAMES)}")
        return form

    @field_validator("result")
    @classmethod
    def _even(cls, result: list[list[Cell]] | None) -> list[list[Cell]] | None:
        if result and (len(set(map(len, result))) > 1 or not result[0]):
            raise ValueError("every row should have the same number of cells, and at least one")
        return result

    def is_in(self, shown: Shown) -> bool:
        """With a result to look for, the form does not matter: a table that holds a chart's numbers is right."""
        say = shown.answer["say"]
        if not all(spans(fact, say) for fact in self.facts or ()):
            return False
        if not all(any(spans(words, passage) for passage in shown.cited) for words in self.cites or ()):
            return False
        if all(one is None for one in (self.value, self.rows, self.result, self.edges, self.names)):
            return bool(self.facts or self.cites) or self.form in ([one["form"] for one in shown.widgets] or ["text"])
        if self.result and not shown.widgets:
            return is_told(self.result, say) and any(
                is_same_result(rows, self.result, ordered=self.ordered) for rows in shown.looked_at
            )
        return any(self._is_met_by(spec, widget["values"]) for widget in shown.widgets for spec in _specs(widget))

    def _is_met_by(self, spec: Json, values: Json) -> bool:
        outputs = (one for one in spec.get("outputs", []) if not one.get("hidden"))
        options = [option for question in spec.get("questions", []) for option in question.get("options", [])]
        names, edges = [place["name"] for place in spec.get("places", [])] or options, spec.get("edges", [])
        return (
            (
                self.value is None
                or any(_equals(values[one["name"]], self.value, one.get("unit", "")) for one in outputs)
            )
            and (self.rows is None or _has_rows(spec.get("rows", []), self.rows))
            and (self.result is None or ("rows" in spec and is_same_result(spec["rows"], self.result, self.ordered)))
            and (self.edges is None or _has_edges(edges, self.edges))
            and (self.names is None or (len(names) == len(self.names) and _named(names, self.names)))
        )


def _specs(widget: Json) -> Iterator[Json]:
    """Its own, and those of a dashboard's tiles."""
    yield widget["spec"]
    if widget["form"] == "dashboard":
        yield from filter(None, (tile["result"].get("grid") for tile in widget["spec"]["computed"]["tiles"]))


def _equals(got: object, expected: float, unit: str) -> bool:
    """Money to its minor unit, and other numbers to one part in ten thousand."""
    if not isinstance(got, int | float) or isinstance(got, bool):
        return False
    if currency := formatting.currency_of(unit):
        return abs(got - expected) <= 0.51 * 10.0 ** -formatting.minor_digits(currency)
    return math.isclose(got, expected, rel_tol=1e-4)


def _named(shown: Iterable[object], parts: Iterable[object]) -> bool:
    return all(str(part).casefold() in str(text).casefold() for text, part in zip(shown, parts, strict=False))


def _has_edges(drawn: list[list[str]], expected: list[tuple[str, str]]) -> bool:
    return len(drawn) == len(expected) and all(any(_named(edge, ends) for edge in drawn) for ends in expected)


def _has_rows(shown: list[list[Any]], expected: list[list[str | float]]) -> bool:
    """The same rows in any order, with each expected column whole in one column."""
    found = [
        next((row for row in shown if _named(row, wanted[:1]) and set(wanted[1:]) <= set(row)), None)
        for wanted in expected
    ]
    rows = [row for row in found if row is not None]
    if not len(rows) == len(shown) == len(expected):
        return False
    columns = list(zip(*rows, strict=True))
    return all(column in columns for column in list(zip(*expected, strict=True))[1:])
