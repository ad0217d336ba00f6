"""A dashboard's filters: what each offers, where a person has set them, and what that takes out of its tables."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StringConstraints

from renderers.forms.base import Part
from renderers.forms.reshaping import group_name
from renderers.quantities import dates
from renderers.quantities.headings import split_unit
from renderers.widget import Cell, SpecError

MAX_OPTIONS = 500

Value = StrictBool | StrictInt | StrictFloat | Annotated[str, StringConstraints(max_length=10_000)] | None


class Choice(BaseModel):
    """Where one filter is set, or which marks of one tile are picked. It holds values only, never a column or SQL."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    values: Annotated[list[Value], Field(min_length=1, max_length=MAX_OPTIONS)] | None = None
    low: Value = None
    high: Value = None

    def text(self, language: str) -> str:
        if self.values:
            return ", ".join(group_name(value, language) for value in self.values)
        return " ".join(f"{sign} {end}" for end, sign in ((self.low, "≥"), (self.high, "≤")) if end is not None)


Narrowed = dict[str, Choice]
"""By a filter's `table.column`, or by `tile 2` for a mark of the second tile."""


class FilterField(Part):
    """A column to filter by, and what it holds."""

    table: str
    column: str
    kind: Literal["values", "number", "date"]
    is_time: bool = False
    options: list[Cell] = Field([])
    has_more: bool = False
    """Only its commonest values are offered."""
    low: Cell = None
    high: Cell = None

    @property
    def key(self) -> str:
        return f"{self.table}.{self.column}"

    @property
    def label(self) -> str:
        words = split_unit(self.column)[0].replace("_", " ")
        return words[:1].upper() + words[1:]

    def require_fit(self, choice: Choice) -> None:
        given: Sequence[Cell] = [v for v in (*(choice.values or ()), choice.low, choice.high) if v is not None]
        if self.kind == "number" and any(type(value) not in (int, float) for value in given):
            raise SpecError(f"narrowed: {self.key} takes numbers.")
        if self.kind == "date" and any(dates.serial(str(value)[:10]) is None for value in given):
            raise SpecError(f"narrowed: {self.key} takes dates, as YYYY-MM-DD.")
