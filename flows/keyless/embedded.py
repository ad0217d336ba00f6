"""The model that answers when there is no key. It only arranges what it is given.

Rules in `arrange/` read the numbers, units and lists, which a model of this size does badly. The language model is
asked where they leave a choice, under a grammar that allows nothing but the person's own words or a checked reading.
"""

import asyncio
import json
from collections.abc import AsyncGenerator, Mapping
from contextlib import suppress
from dataclasses import replace

from flows.keyless import judge, wording
from flows.keyless.arrange import choices, diagrams, grids, places
from flows.keyless.arrange.calculator import Candidate, candidates
from flows.models.base import Brief, Declined, Piece, Text
from flows.models.local.engine import Engine
from flows.routing import classifier
from renderers.check import check
from renderers.templates.template import builtin
from renderers.widget import Context, Json, SpecError

REPOSITORY = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
CONTEXT = 1024
MAX_LISTED = 2_000
PLAUSIBLE = 0.02
ARRANGERS = {"diagram": diagrams.arrange, "map": places.arrange, "choice": choices.arrange}


class EmbeddedModel:
    def __init__(self, repository: str = REPOSITORY) -> None:
        self.name = f"embedded ({repository.rpartition('/')[2]} and rules)"
        self._engine = Engine(repository, CONTEXT)

    def notice(self, language: str) -> str:
        return wording.notice(language)

    def status(self) -> Json:
        return self._engine.status()

    async def pick(self, brief: Brief, forms: Mapping[str, str]) -> str:
        """The likeliest form that it can fill."""
        odds = classifier.odds(brief.question, brief.previous_form)
        likely = [form for form, chance in odds.items() if form in forms and chance >= PLAUSIBLE] or ["text"]
        last_resort = ["calculator"] if likely[0] != "text" else []  # a template that fits is its own evidence
        for form in dict.fromkeys(likely + last_resort):
            templates = {name: template for name, template in builtin().items() if template.form == form}
            if await asyncio.to_thread(_drafts, replace(brief, form=form, templates=templates)):
                return form
        return likely[0]

    async def write(self, brief: Brief) -> AsyncGenerator[Piece]:
        drafts = [] if brief.rejected else await asyncio.to_thread(_drafts, brief)
        spec = drafts[0].call if drafts else None
        if len(drafts) > 1:
            spec, usage = await judge.reading(self._engine, brief.question, drafts, brief.templates)
            yield usage
        elif spec and "rows" in spec:
            spec, usage = await judge.labels(self._engine, spec)
            yield usage
        if spec is None:
            raise Declined(wording.refusal(brief.form, brief.language))
        yield Text(json.dumps(spec, ensure_ascii=False))


def _drafts(brief: Brief) -> list[Candidate]:
    """The checked specs that the message may mean."""
    if brief.form in ("calculator", "scene"):
        return candidates(brief.question, brief.templates, brief.language, _last_spec(brief))
    with suppress(SpecError):
        spec = None
        if brief.form in ("table", "chart"):
            spec = grids.arrange(brief)
        elif brief.form in ARRANGERS and len(brief.question) <= MAX_LISTED:
            spec = ARRANGERS[brief.form](brief)
        if spec:
            context = Context(sources=brief.sources, question=brief.question, language=brief.language)
            return [Candidate(spec, check(spec | {"form": brief.form}, context))]
    return []


def _last_spec(brief: Brief) -> Json | None:
    """The newest widget of this form, if only refusals have come after it."""
    for message in reversed(brief.messages[-7:]):
        if message["role"] == "assistant":
            with suppress(ValueError):
                spec = json.JSONDecoder().raw_decode(message["content"] or "")[0]
                return spec if isinstance(spec, dict) and spec.get("form") == brief.form else None
    return None
