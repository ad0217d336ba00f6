"""A tool's rows as the store keeps them."""

from renderers.widget import Json, Source

FIELDS = ("columns", "rows", "origin", "query", "cut", "ordered", "kinds", "as_of")


def to_json(source: Source) -> Json:
    return {name: getattr(source, name) for name in FIELDS} | {"no_sum": sorted(source.no_sum)}


def from_json(stored: Json) -> Source:
    return Source(**{name: stored[name] for name in FIELDS}, no_sum=frozenset(stored["no_sum"]))
