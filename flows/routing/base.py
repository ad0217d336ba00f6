"""What a turn asks of a router."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from flows.models.base import Model
from flows.prompting.brief import Brief


@dataclass(frozen=True)
class Route:
    form: str
    by: str
    """Who really decided."""
    others: tuple[str, ...] = ()
    """The next likeliest form, if the router is unsure."""


@runtime_checkable
class Router(Protocol):
    name: str

    async def route(self, brief: Brief, forms: Mapping[str, str], model: Model) -> Route: ...
