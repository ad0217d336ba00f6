"""An answer as JSON, to be read back in any later release. Its specs are kept apart, by their blocks' ids."""

from collections.abc import Mapping
from dataclasses import asdict, replace

from renderers.answer.parts import Answer, Block, Citation, Figure, Mark, Prose, Segment
from renderers.check import check
from renderers.widget import Context, Json


def to_json(answer: Answer) -> Json:
    parts = [_prose(part) if isinstance(part, Prose) else _block(part) for part in answer.parts]
    return vars(answer) | {"parts": parts}


def from_json(stored: Json, specs: Mapping[str, Json]) -> Answer:
    """Compiles each spec again. Figures keep the text that they had, since their rows may be gone."""
    parts: list[Prose | Block] = []
    for part in stored["parts"]:
        if "segments" in part:
            parts.append(Prose([_segment(one) for one in part["segments"]], part.get("is_plain", False)))
        else:
            spec = specs.get(part["id"])
            widget = spec and replace(check(spec | {"say": None}, Context()), spec=spec)
            parts.append(Block(**part, is_closed=True, widget=widget or None, is_lost=not widget))
    fields: Json = stored | {"parts": parts}
    return Answer(**fields)


def _block(block: Block) -> Json:
    return {"form": block.form, "id": block.id, "name": block.name, "places": block.places}


def _prose(prose: Prose) -> Json:
    segments: list[str | Json] = []
    for segment in prose.segments:
        if not isinstance(segment, str):
            segments.append(asdict(segment))
        elif segments and isinstance(segments[-1], str):
            segments[-1] += segment
        else:
            segments.append(segment)
    return {"segments": segments, "is_plain": prose.is_plain}


def _segment(stored: str | Json) -> Segment:
    if isinstance(stored, dict) and "key" in stored:
        return Citation(**stored)
    return stored if isinstance(stored, str) else Figure(**stored) if "formula" in stored else Mark(**stored)
