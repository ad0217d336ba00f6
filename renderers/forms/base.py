"""What every form is made of."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StrictFloat, StrictInt

from renderers import schema
from renderers.language import language_of
from renderers.widget import Context, Json, Source, SpecError, Widget

if TYPE_CHECKING:
    from renderers.formulas.program import Program
    from renderers.templates.template import Template

Label = Annotated[str, Field(min_length=1, max_length=200)]
Number = Annotated[StrictInt, Field(ge=-(10**308), le=10**308)] | StrictFloat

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
    program: "Program | None" = None
    """What `{…}` in the sentence may use. Without one, braces are plain text and figures are not checked."""


class Form(ABC, Generic[S]):
    """A form's module holds one of these as `FORM`."""

    name: ClassVar[str]
    summary: ClassVar[str]
    """When this form is the best answer, for routers."""
    prompt: ClassVar[str]
    """How a model fills it."""
    model: type[S]
    view: ClassVar[Any] = None
    """The type of `Built.view`, from which the TypeScript type is generated."""
    policy: ClassVar[str | None] = None
    """A Content-Security-Policy for its frame, where the usual one will not do."""

    @abstractmethod
    def build(self, spec: S, context: Context) -> Built:
        """Checks what the model's types cannot, raising SpecError. What it changes in `spec` is stored."""

    @abstractmethod
    def markdown(self, widget: Widget) -> str:
        """The whole answer for a client that cannot draw, less its title and sentence."""

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        """What a draft shows of a half-written spec, and its height."""
        return {}, 360

    def source(self, spec: Json) -> Source | None:
        """The rows that a later `from` gets from this checked spec."""
        return None

    def schema(self, sources: Sequence[str] = (), templates: "Sequence[Template]" = ()) -> Json:
        """What a model is held to, in OpenAI's strict dialect."""
        return schema.offer(self.model, sources, [template.schema() for template in templates])

    def draft(self, partial: Json, context: Context) -> Json:
        """The payload for a spec that is still streaming."""
        from renderers.templates.template import preview

        shown: Json = {}
        title, height = "", 360
        try:
            partial = preview(schema.unwrap(partial), context)
            title = partial["title"] if isinstance(partial.get("title"), str) else ""
            shown, height = self.sketch(partial, context)
        except (SpecError, AttributeError, LookupError, TypeError, ValueError):
            pass  # half a spec can have any shape, and the check will name what is wrong with the whole
        language = context.language or language_of(title)
        return {"form": self.name, "language": language, "height": height, "draft": {"title": title, **shown}}
