"""Whole answers as one document that works offline, with their live widgets and typeset maths."""

import re
from collections.abc import Mapping, Sequence

from renderers.answer import citations
from renderers.answer.live import Live
from renderers.answer.parts import Answer, Block, Mark, Prose
from renderers.bundles import bundle
from renderers.check import payload
from renderers.output import document, theme
from renderers.widget import Json

CODE = re.compile(r"(?:```|~~~) ?\w")

Turn = tuple[str, Answer]
"""A question, which may be left empty, and its answer."""


def view(turns: Sequence[Turn], tokens: Mapping[str, str], *, is_linked: bool = False) -> Json:
    """The payload of web/src/views/answer. It carries only the runtimes and libraries that it uses."""
    answers = [answer for _, answer in turns]
    for number, block in enumerate(block for answer in answers for block in answer.blocks):
        block.id = block.id or f"widget{number + 1}"
    prose = [one for answer in answers for one in answer.prose]
    libraries = {}
    if any(isinstance(segment, Mark) for one in prose for segment in one.segments):
        libraries["maths"] = {"js": bundle("maths.js"), "css": bundle("maths.css")}
    if any(CODE.search(one.markdown()) for one in prose):
        libraries["code"] = {"js": bundle("code.js"), "css": ""}
    if is_linked or any(Live(answer).groups() for answer in answers):
        libraries["live"] = {"js": bundle("live.js"), "css": ""}
    used: dict[str, set[str]] = {}
    for widget in (widget for answer in answers for _, widget in answer.widgets):
        used.setdefault(widget.form, set()).add(document.runtime_of(payload(widget)))
    # A form has one frame. If its widgets differ in what they need, that is the whole runtime.
    frames = {
        form: document.frame(form, *runtimes) if len(runtimes) == 1 else document.frame(form)
        for form, runtimes in used.items()
    }
    content = {
        "turns": [_turn(question, answer) for question, answer in turns],
        "frames": {form: theme.apply(frame, tokens) for form, frame in frames.items()},
        "libraries": libraries,
    }
    return {
        "form": document.ANSWER,
        "language": answers[0].language if answers else "en",
        "height": 0,
        "widget": content,
    }


def page(turns: Sequence[Turn], title: str, tokens: Mapping[str, str], states: Json | None = None) -> str:
    """`states` says where the controls were left, by each widget's id."""
    return theme.apply(document.showing(view(turns, tokens), states, title), tokens)


def _turn(question: str, answer: Answer) -> Json:
    live = Live(answer)

    def part(one: Prose | Block) -> Json:
        if isinstance(one, Prose):
            return {"pieces": live.pieces(one)}
        return (
            {"id": one.id, "payload": payload(one.widget)}
            if one.widget
            else {"pieces": [f"*{one.note(answer.language)}*"]}
        )

    parts = [*map(part, answer.parts), *([{"pieces": [answer.notice]}] if answer.notice else [])]
    about = {"language": answer.language, "doubts": answer.doubts, "queries": answer.queries, "ended": answer.ended}
    cited = {"citations": citations.listed(answer)}
    return {"question": question, "parts": parts} | live.graph() | about | cited


def group(answer: Answer, names: Sequence[str], tokens: Mapping[str, str], outside: Mapping[str, Json]) -> Json:
    """The payload for linked widgets in one frame, with the sentences that follow them in place of the prose.

    `outside` has the activity of each that the app draws itself, by its id.
    """
    live, widgets = Live(answer), Answer([block for block in answer.blocks if block.name in names], answer.language)
    shown = view([("", widgets)], tokens, is_linked=True)
    shown["widget"]["turns"][0] |= live.graph(names) | {"sentences": live.sentences(names)}
    for part in shown["widget"]["turns"][0]["parts"]:
        part |= {"outside": outside[part["id"]]} if part.get("id") in outside else {}
    return shown
