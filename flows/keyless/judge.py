"""The questions that are put to the embedded language model. Each prompt's start never changes, so it is read once."""

import re
from collections.abc import Mapping, Sequence

from flows.keyless.arrange import words
from flows.keyless.arrange.calculator import Candidate
from flows.models.base import Usage
from flows.models.local.engine import Engine
from renderers.templates.template import Template
from renderers.widget import Json

WORDY = 3
"""A label of more words than this is a clause, from which the model picks the name."""
MAX_WORDY_LABELS = 12


def _examples(task: str, *pairs: tuple[str, str]) -> list[Json]:
    turns = [
        {"role": role, "content": text}
        for pair in pairs
        for role, text in zip(("user", "assistant"), pair, strict=True)
    ]
    return [{"role": "system", "content": task}, *turns]


READING = _examples(
    "Restate the question.",
    ("I walked 6 km in 2 hours. How fast was I?", "Speed, given distance 6, time 2"),
    ("It is $60 now, down from $80. What is the discount?", "Discount, given original price 80, sale price 60"),
)
LABEL = _examples(
    "Copy the short name of the item.",
    ("I had to pay the plumber", "plumber"),
    ("people told us they liked green tea best", "green tea"),
    ("our Leeds shop brought", "Leeds shop"),
)


async def reading(
    engine: Engine, question: str, drafts: Sequence[Candidate], templates: Mapping[str, Template]
) -> tuple[Json | None, Usage]:
    """The rules' best reading, if the model prefers it too. It reads only English well enough to be asked."""
    if re.search(r"[^\x00-\u20bf]", question):
        return None, Usage(0, 0)
    options = {_restated(draft, templates[draft.call["template"]]): draft.call for draft in drafts}
    chosen, usage = await engine.choose([*READING, {"role": "user", "content": question}], list(options))
    return (drafts[0].call if options[chosen] is drafts[0].call else None), usage


async def labels(engine: Engine, spec: Json) -> tuple[Json, Usage]:
    """Shortens each label that is a whole clause to a run of its own words."""
    names = [str(row[0]) for row in spec["rows"]]
    wordy = [at for at, name in enumerate(names) if name.isascii() and len(name.split()) > WORDY and not name.istitle()]
    read = written = 0
    for at in wordy if len(wordy) <= MAX_WORDY_LABELS else []:
        clause = names[at].split()[:20]
        runs = {words.name(" ".join(clause[a : a + size])) for a in range(len(clause)) for size in range(1, WORDY + 1)}
        names[at], usage = await engine.choose(
            [*LABEL, {"role": "user", "content": " ".join(clause)}], sorted(runs - {""}) or [names[at]]
        )
        read, written = read + usage.input, written + usage.output
    if written and len(set(names)) == len(names):
        rows = [[words.capitalised(names[at]), *row[1:]] if at in wordy else row for at, row in enumerate(spec["rows"])]
        spec = spec | {"rows": rows}
    return spec, Usage(read, written)


def _restated(draft: Candidate, template: Template) -> str:
    spec = template.spec(draft.call["values"], "en")
    given = [
        f"{entry['label'].lower()} {entry['value']}"
        for entry in spec["inputs"]
        if entry["name"] in draft.call["values"]
    ]
    return f"{spec['title']}, given {', '.join(given)}"
