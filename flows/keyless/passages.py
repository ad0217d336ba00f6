"""With no model, a question about documents gets the passages that match it best."""

from collections.abc import Sequence

from flows.keyless.asked import Ruled
from renderers.language import pick
from renderers.passage import Passage

MOST = 3
NEAR = 0.6
"""A passage is shown if it scores this share of what the best does."""


def answer(best: Sequence[tuple[Passage, float]], language: str) -> Ruled:
    english = "No model is set up, so these are the passages that best match your words."
    text = pick(language, en=english, ko="모델이 설정되지 않아, 질문과 가장 가까운 구절을 보여 드립니다.")
    return Ruled(text, passages=[passage for passage, score in best[:MOST] if score >= NEAR * best[0][1]])
