"""The questions of an evaluation, and what makes an answer right."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from renderers import forms
from renderers.quantities import formatting
from renderers.widget import Json

BUILT_IN = {part: Path(__file__).with_name(f"{part}.jsonl") for part in ("reporting", "tuning")}


class Case(BaseModel):
    """One line of a file of cases. With no expected value, any valid answer of the right form is right."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    id: str = ""
    prompt: str = Field(min_length=1)
    form: str
    after: list[str] = []
    """Questions that come before it in the thread, or the id of a case that does."""
    kind: str = ""
    """Cases of one kind get their own line in the report."""
    value: float | None = None
    """A calculator has this among its outputs."""
    working: str = ""
    """How `value` was computed."""
    rows: list[list[str | float]] | None = None
    """Each is a part of a row's label, then the row's numbers."""
    edges: list[tuple[str, str]] | None = None
    names: list[str] | None = None
    """A map's places or a choice's options, in order."""

    @field_validator("after", mode="before")
    @classmethod
    def _listed(cls, after: Any) -> Any:
        return [after] if isinstance(after, str) else after

    @field_validator("form")
    @classmethod
    def _known(cls, form: str) -> str:
        if form not in ("text", *forms.NAMES):
            raise ValueError(f"should be one of text, {', '.join(forms.NAMES)}")
        return form

    def is_met_by(self, answer: Json) -> bool:
        """`answer` is the value of `touchable.answer`. A table that holds a chart's numbers has the right value."""
        spec = answer["spec"] or {}
        if self.value is not None:
            unit_of = {
                output["name"]: output.get("unit", "") for output in spec.get("outputs", []) if not output.get("hidden")
            }
            return any(_equals(answer["values"][name], self.value, unit) for name, unit in unit_of.items())
        if self.rows is not None:
            return _has_rows(spec.get("rows", []), self.rows)
        if self.edges is not None:
            drawn = spec.get("edges", [])
            return len(drawn) == len(self.edges) and all(
                any(_named(edge, ends) for edge in drawn) for ends in self.edges
            )
        if self.names is not None:
            options = [option for question in spec.get("questions", []) for option in question.get("options", [])]
            shown = [place["name"] for place in spec.get("places", [])] or options
            return len(shown) == len(self.names) and _named(shown, self.names)
        return bool(answer["form"] == self.form)


def load(path: Path) -> list[Case]:
    """Raises ValueError, which names the line."""
    try:
        lines = re.split(r"\r\n?|\n", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    cases: dict[str, Case] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate_json(line)
        except ValidationError as error:
            reasons = "; ".join(": ".join([*map(str, problem["loc"]), problem["msg"]]) for problem in error.errors())
            raise ValueError(f"{path.name}, line {number}: {reasons}") from None
        case.id = case.id or f"line-{number}"
        if case.id in cases:
            raise ValueError(f"{path.name}, line {number}: the id {case.id!r} is used twice.")
        case.after = [
            text for one in case.after for text in ([*cases[one].after, cases[one].prompt] if one in cases else [one])
        ]
        cases[case.id] = case
    if not cases:
        raise ValueError(f"{path.name} holds no cases.")
    return list(cases.values())


def _equals(got: object, expected: float, unit: str) -> bool:
    """Money to its minor unit, and other numbers to one part in ten thousand."""
    if not isinstance(got, int | float) or isinstance(got, bool):
        return False
    if currency := formatting.currency_of(unit):
        return abs(got - expected) <= 0.51 * 10.0 ** -formatting.minor_digits(currency)
    return math.isclose(got, expected, rel_tol=1e-4)


def _named(shown: Iterable[object], parts: Iterable[object]) -> bool:
    return all(str(part).casefold() in str(text).casefold() for text, part in zip(shown, parts, strict=False))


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
