"""Models that run inside this process."""

from flows.local.embedded import EmbeddedModel
from flows.local.full import LocalModel
from flows.models.base import Model


def open_model(name: str | None, max_tokens: int = 4096) -> Model:
    """The embedded model, or the one that `name` gives. It is fetched and loaded in the background."""
    return EmbeddedModel() if name is None else LocalModel(name, max_tokens)
