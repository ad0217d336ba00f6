"""What every form is made of."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from renderers.forms.notation import Block
from renderers.widget import Context, Json, Names, Source, Widget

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

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True, use_attribute_docstrings=True
    )


class Spec(Part):
    """The fields that every form has."""

    title: Annotated[str, Field(max_length=200)] = ""
    """The card's heading."""
    say: Annotated[str, Field(max_length=4000)] = ""
    """The sentence beside the widget."""


S = TypeVar("S", bound=Spec)


@dataclass(frozen=True)
class Built:
    """What a form makes of a valid spec."""

    view: Mapping[str, Any]
    """What the form's view draws. The check adds `title`."""
    height: int
    values: Json = field(default_factory=dict)
    names: Sequence[Names] = ()
    """What figures in prose may use."""


class Form(ABC, Generic[S]):
    """A form's module holds one of these as `FORM`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    """When this form is the best answer, for routers."""
    guide: ClassVar[str]
    """How a model writes its block, with an example."""
    advice: ClassVar[str] = ""
    """More of its notation, which a model is told only when the answer is likely to lead with this form."""
    options: ClassVar[Collection[str]] = ()
    """The keys that may stand before its body."""
    model: type[S]
    view: ClassVar[Any] = None
    """The type of `Built.view`, from which the TypeScript type is generated."""
    policy: ClassVar[str] = POLICY

    @abstractmethod
    def read(self, block: Block, context: Context) -> Json:
        """A block's lines as a spec, less its form and title. Raises SpecError."""

    @abstractmethod
    def build(self, spec: S, context: Context) -> Built:
        """Checks what the model's types cannot, raising SpecError. What it changes in `spec` is stored."""

    @abstractmethod
    def markdown(self, widget: Widget) -> str:
        """The whole answer for a client that cannot draw, less its title and sentence."""

    def runtime(self, view: Json) -> str:
        """The smallest of the bundles in web/build.mjs that can draw this compiled view."""
        return self.name

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        """What a draft shows of a half-written spec, and its height."""
        return {}, 360

    def source(self, spec: Json) -> Source | None:
        """The rows that a later `from` gets from this checked spec."""
        return None
