"""What a browser needs to keep an answer's prose in step with its controls. The types are in web/src/live."""

import re
from itertools import chain, repeat

from renderers.answer.parts import Answer, Block, Citation, Figure, Mark, Prose
from renderers.widget import Json

SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n+")
BAR = re.compile(r" ?(?<!\\)\| ?")
MARKUP = re.compile(r"\*\*|__|`|^\s*(?:[-*+>]|#+)\s+")


def pieces(prose: Prose) -> list[str | Json]:
    """Markdown for a client that typesets, with each figure and citation apart."""
    found: list[str | Json] = []
    for segment in prose.segments:
        if isinstance(segment, Figure) and (segment.live or not segment.in_maths):
            found.append(_figure(segment))
        elif isinstance(segment, Citation) and segment.number:
            found.append({"cites": segment.number, "quote": segment.quote})
        elif found and isinstance(found[-1], str):
            found[-1] += prose.piece(segment, typeset=True)
        else:
            found.append(prose.piece(segment, typeset=True))
    return found


def models(answer: Answer) -> Json:
    """The formulas of each calculator that a figure follows, and the id of its widget."""
    followed = {place for prose in answer.prose for one in prose.figures if one.live for place in one.live["follows"]}
    return {
        str(place): {"widget": block.id, **names.model}
        for block, widget in answer.widgets
        for place, names in zip(block.places, widget.names, strict=False)
        if names.model and str(place) in followed
    }


def in_card(answer: Answer, block: Block) -> Json | None:
    """The sentences that depend on one widget, as plain text, for a client whose own prose cannot change."""
    own = set(map(str, block.places))
    sentences: list[list[str | Figure]] = []
    for prose in answer.prose:
        sentences.append([])
        for segment in _joined(prose):
            first, *rest = [segment] if isinstance(segment, Figure) else SENTENCE_END.split(segment)
            sentences[-1].append(first)
            sentences += [[one] for one in rest]
    following = [
        _as_text(sentence)
        for sentence in sentences
        if any(isinstance(one, Figure) and one.live and own & {*one.live["follows"]} for one in sentence)
    ]
    return {"widget": block.id, "models": models(answer), "sentences": following} if following else None


def _as_text(sentence: list[str | Figure]) -> list[str | Json]:
    """A row of a Markdown table reads as "first: second, third."."""
    found = [_figure(one) if isinstance(one, Figure) else MARKUP.sub("", one) for one in sentence]
    if not (isinstance(found[0], str) and found[0].lstrip().startswith("|")):
        return found
    marks = chain(["", ": "], repeat(", "))
    found = [BAR.sub(lambda _: next(marks), one) if isinstance(one, str) else one for one in found]
    return [*found[:-1], f"{found[-1].rstrip(',: ')}."] if isinstance(found[-1], str) else found


def _joined(prose: Prose) -> list[str | Figure]:
    found: list[str | Figure] = []
    for segment in prose.segments:
        if isinstance(segment, str) and found and isinstance(found[-1], str):
            found[-1] += segment
        elif not isinstance(segment, Mark | Citation) and not (isinstance(segment, Figure) and segment.in_maths):
            found.append(segment)
    return found


def _figure(figure: Figure) -> Json:
    return {"text": figure.text, "formula": figure.formula, "inMaths": figure.in_maths, "live": figure.live}
