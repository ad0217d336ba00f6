"""Answers with no model. The rules only arrange what they are given, and decline all else."""

from contextlib import suppress
from dataclasses import replace

from flows.keyless import wording
from flows.keyless.arrange import choices, diagrams, grids, places
from flows.keyless.arrange.calculator import candidates
from flows.keyless.asked import Asked, Ruled
from flows.routing import classifier
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import checked_against
from renderers.widget import Context, Json, SpecError

NAME = "embedded (rules)"
"""What stands in an answer where a model's name would."""
MAX_LISTED = 2_000
PLAUSIBLE = 0.02
ARRANGERS = {"diagram": diagrams.arrange, "map": places.arrange, "choice": choices.arrange}


def answer(asked: Asked) -> Ruled:
    """In the form that the client named, or else in the likeliest form that the rules can fill."""
    forms = [asked.form] if asked.form else _likely(asked)
    for form in forms:
        if spec := _spec(replace(asked, form=form)):
            return Ruled(wording.notice(asked.language), spec | {"form": form})
    return Ruled(wording.refusal(forms[0], asked.language), declined=True)


def _likely(asked: Asked) -> list[str]:
    odds = classifier.odds(asked.question, asked.previous_form)
    likely = [form for form, chance in odds.items() if chance >= PLAUSIBLE]
    last_resort = ["calculator"] if likely[0] != "text" else []  # a template that fits is its own evidence
    return list(dict.fromkeys(likely + last_resort))


def _spec(asked: Asked) -> Json | None:
    if asked.form in ("calculator", "scene"):
        templates = {name: template for name, template in asked.templates.items() if template.form == asked.form}
        found = candidates(asked.question, templates, asked.language, asked.last_spec)
        return found[0].call if len(found) == 1 else None
    with suppress(SpecError):
        spec = None
        if asked.form in ("table", "chart"):
            spec = grids.arrange(asked)
        elif asked.form in ARRANGERS and len(asked.question) <= MAX_LISTED:
            spec = ARRANGERS[asked.form](asked)
        if spec:
            context = Context(sources=asked.sources, language=asked.language)
            checked_against(spec | {"form": asked.form}, Conversation(asked.question), context)
            return spec
    return None
