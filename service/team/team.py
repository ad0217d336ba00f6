"""What an operator has made of Touchable."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from flows.assistant import Supplier
from flows.supply.documents import Documents
from flows.supply.sources import Sources
from renderers.templates import template
from renderers.widget import Json
from service.team.team_file import TeamFile


@dataclass(frozen=True)
class Team:
    file: TeamFile = field(default_factory=TeamFile)
    tokens: Mapping[str, str] = field(default_factory=dict)
    logo: str | None = None
    """A data URL."""
    templates: Mapping[str, template.Template] = field(default_factory=template.builtin)
    suppliers: Sequence[Supplier] = (Sources(), Documents())

    @property
    def instructions(self) -> str:
        named = f"You are {self.file.name}. " if "name" in self.file.model_fields_set else ""
        return f"{named}{self.file.instructions}".strip()

    def page_config(self) -> Json:
        starters = self.file.model_dump(include={"starters"}, exclude_none=True).get("starters")
        return {"name": self.file.name, "starters": starters, "theme": {"tokens": self.tokens, "logo": self.logo}}
