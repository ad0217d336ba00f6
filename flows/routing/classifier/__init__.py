"""The embedded router: a linear classifier whose weights ship in the package. `training/` makes them."""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from flows.routing.classifier.features import features

WEIGHTS = Path(__file__).parent / "weights.npz"
AGAIN = "again"
"""The label of a follow-up, such as "and for five people?", which keeps the form of the last answer."""
SURE = 0.89
"""The lowest chance at which 97% of its answers were right on the tuning prompts, ours and public ones."""


def classify(question: str, previous_form: str | None = None) -> tuple[list[str], bool]:
    """The two likeliest forms, and whether the classifier is sure of the first."""
    chances = odds(question, previous_form)
    return list(chances)[:2], max(chances.values()) >= SURE


def odds(question: str, previous_form: str | None = None, without: Collection[str] = ()) -> dict[str, float]:
    """Each form's probability, the likeliest first, if some were not on offer."""
    model = _model()
    seen = features(question)
    hashes = np.fromiter(seen, np.uint32)
    rows = np.searchsorted(model["hashes"], hashes) % len(model["hashes"])
    strengths = np.fromiter(seen.values(), np.float32) * (model["hashes"][rows] == hashes)
    scores = strengths @ model["weights"][rows] * model["scale"] + model["bias"]
    chances = dict(zip(model["labels"].tolist(), np.exp(scores - scores.max()).tolist(), strict=True))
    chances = {form: chance for form, chance in chances.items() if form not in without}
    again = chances.pop(AGAIN)
    if previous_form in chances:
        chances[previous_form] += again
    total = sum(chances.values())
    return {form: chances[form] / total for form in sorted(chances, key=chances.__getitem__, reverse=True)}


@cache
def _model() -> dict[str, NDArray[Any]]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)
