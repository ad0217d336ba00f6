"""Whether the router's advice makes the configured model's answers better than no advice. It calls that model."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from unittest.mock import patch

from flows.prompting import prompts
from flows.routing.base import Route
from renderers import forms
from renderers.language import language_of
from service.evaluation import cases, report, trial
from service.startup import starting

EACH = 16


class NoRouter:
    """It names the forms that have templates, so that the search still offers the nearest ones."""

    name = "none"

    async def route(self, *_: object) -> Route:
        return Route("calculator", self.name, ("scene",))


@contextmanager
def no_advice() -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(patch.object(prompts, "_lead", lambda brief: ""))
        for name in forms.NAMES:
            stack.enter_context(patch.object(type(forms.get(name)), "advice", ""))
        yield


def chosen() -> list[cases.Case]:
    """From the English first questions of the reporting set, a calculation and another form in turns.

    Those with a twist test what the rules decline, and a free-form widget would outlast a small model's limit.
    """
    every = [case for case in cases.load(cases.BUILT_IN["reporting"]) if language_of(case.prompt) == "en"]
    every = [case for case in every if not case.after and case.kind != "twist" and case.form != "custom"]
    halves = [[case for case in every if (case.form == "calculator") == is_sum] for is_sum in (True, False)]
    return [half[place * len(half) // EACH] for place in range(EACH) for half in halves]


def main() -> None:
    advised, unadvised = [], []
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TOUCHABLE_DATABASE_URL"] = f"sqlite:///{folder}/threads.db"
        with starting() as (_, assistant):
            if not assistant.model:
                raise SystemExit("Set a model first, as with `touchable model serve`.")
        for case in chosen():
            advised.append(trial.run(assistant, case))
            with no_advice():
                unadvised.append(trial.run(replace(assistant, router=NoRouter()), case))
            print(f"{case.id}: {advised[-1].outcome} with advice, {unadvised[-1].outcome} without", flush=True)
    print(f"\nWith advice\n{report.as_text(advised)}\n\nWithout\n{report.as_text(unadvised)}")
    pairs = Counter(
        (one.outcome == "right", other.outcome == "right") for one, other in zip(advised, unadvised, strict=True)
    )
    print(f"\nRight only with advice: {pairs[True, False]}. Right only without: {pairs[False, True]}.")
