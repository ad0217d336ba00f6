"""What every form is made of."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from renderers.forms import editing, notation
from renderers.forms.editing import Item
from renderers.forms.notation import Block
from renderers.graph.links import Held
from renderers.outline import Piece, of_markdown
from renderers.widget import Cell, Context, Json, Scope, Source, Widget

Label = Annotated[str, Field(min_length=1, max_length=200)]
Number = Annotated[StrictInt, Field(ge=-(10**308), le=10**308)] | StrictFloat

POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data: blob:; "
    "font-src data:; base-uri 'none'; form-action 'none'"
)
"""The Content-Security-Policy of a widget's frame."""

UNLISTED = Field(json_schema_extra={"unlisted": True})
"""Marks a field that a spec may have, but that a model is not offered."""


class Part(BaseModel):
    """An object inside a spec. Field docstrings become the reference in the manual."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Change(Part):
    """A line, a row, a tile or an option that differs from the earlier widget's."""

    key: str
    label: str
    before: str | None = None
    """None if it is new. Empty if its value is too long to show."""
    after: str | None = None
    """None if it was dropped."""


class Edit(Part):
    """How a widget came from an earlier one."""

    of: str
    """That widget's name."""
    by_hand: bool = False
    """The person edited its lines, and no model did."""
    changes: list[Change] = Field([])
    refreshed: str | None = None
    """Its lines were run again on newer data. This says when, and what came of it."""


class Spec(Part):
    """The fields that every form has."""

    title: Annotated[str, Field(max_length=200)] = ""
    """The card's heading."""
    say: Annotated[str, Field(max_length=4000)] = ""
    """The sentence beside the widget."""
    held: Annotated[dict[str, Held] | None, UNLISTED] = None
    """What it has read from other widgets and from queries. The check fills this in."""
    edited: Annotated[Edit | None, UNLISTED] = None
    """The widget that it is a changed copy of. The check fills this in."""


S = TypeVar("S", bound=Spec)


@dataclass(frozen=True)
class Built:
    """What a form makes of a valid spec."""

    view: Mapping[str, Any]
    """What the form's view draws. The check adds `title`."""
    height: int
    values: Json = field(default_factory=dict)
    scopes: Sequence[Scope] = ()
    """The nodes that it adds to its answer's graph."""


class Form(ABC, Generic[S]):
    """A form's module holds one of these as `FORM`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    """When this form is the best answer, for routers."""
    guide: ClassVar[str]
    """How a model writes its block, with an example."""
    advice: ClassVar[str] = ""
    """Hints that a model can do without, and is told only when the answer is likely to lead with this form."""
    options: ClassVar[Collection[str]] = ()
    """The keys that may stand before its body."""
    model: type[S]
    view: ClassVar[Any] = None
    """The type of `Built.view`, from which the TypeScript type is generated."""
    policy: ClassVar[str] = POLICY
    may_lead: ClassVar[bool] = True
    """A router may pick it."""
    is_code: ClassVar[bool] = False
    """Its body is a program, which only a model may write."""
    has_engine: ClassVar[bool] = False
    """Its view works formulas out, so it can follow a graph with no more code."""
    sheets: ClassVar[Literal["rows", "tiles", "formulas"] | None] = None
    """What a workbook of it holds. With none, it cannot be saved as a spreadsheet."""

    @abstractmethod
    def read(self, block: Block, context: Context) -> Json:
        """A block's lines as a spec, less its form and title. Raises SpecError."""

    @abstractmethod
    def write(self, spec: Json) -> Block:
        """The lines that would give a checked spec again."""

    @abstractmethod
    def build(self, spec: S, context: Context) -> Built:
        """Checks what the model's types cannot, raising SpecError. What it changes in `spec` is stored."""

    @abstractmethod
    def markdown(self, widget: Widget) -> str:
        """The whole answer for a client that cannot draw, less its title and sentence."""

    def outline(self, widget: Widget) -> list[Piece]:
        """What a Word, PowerPoint or Excel file shows of it, less its title and sentence."""
        return of_markdown(self.markdown(widget))

    def runtime(self, view: Json) -> str:
        """The smallest of the bundles in web/build.mjs that can draw this compiled view."""
        return self.name

    def expect(self, context: Context) -> None:
        """A block of this form has opened. Anything slow that its check will need may start now, in the background."""

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        """What a draft shows of a half-written spec, and its height."""
        return {}, 360

    def source(self, spec: Json) -> Source | None:
        """The rows that a later `from` gets from this checked spec."""
        return None

    def lack(self, widget: Widget) -> str:
        """Why it is of no use unless a later block reads it, if that is so."""
        return ""

    def moved(self, spec: Json, given: Json, stale: Sequence[Collection[str]]) -> Json:
        """The spec to check again, with these inputs and without what is `stale` in each scope. Raises SpecError."""
        return spec

    def stops(self, view: Json, name: str) -> list[Any]:
        """The values of an input that are worked out in advance where no query can run, the likeliest first."""
        return []

    def on_screen(self, widget: Widget, state: Json) -> Widget:
        """As the person has arranged it, beyond its inputs."""
        return widget

    def cells(self, widget: Widget) -> list[Sequence[Cell]]:
        """The rows of its CSV file."""
        return []

    def items(self, block: Block) -> list[Item]:
        """The body in the pieces that an edit can replace."""
        return [Item(notation.cells(line)[0], line) for line in block.lines]

    def edited(self, old: Block, new: Block) -> Block:
        """The lines of an `edit:` laid over a widget's. Raises SpecError."""
        return editing.edited(old, new, self.items, editing.keeping_cells)

    def inheriting(self, old: Json, new: Json, changed: Collection[str]) -> Json | None:
        """The spec of an edit, if it takes over something of the old widget that lines cannot say."""
        return None
