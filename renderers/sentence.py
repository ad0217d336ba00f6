"""The `say` of a spec, in which a figure stands as `{=formula}`, as it does in prose."""

import re

from renderers.graph.figures import work_out
from renderers.widget import Context, SpecError

FIGURE = re.compile(r'\{=(?!\s*\})((?:"[^"]*"|[^{}"]|\{[^{}]*\})+)\}')
MAX_FIGURES = 40


def pieces(say: str) -> list[str]:
    """Words and formulas by turns, words first and last."""
    return FIGURE.split(say)


def complete(say: str, context: Context) -> str:
    """The sentence with each figure replaced by its value."""
    found = pieces(say)
    if len(found) // 2 > MAX_FIGURES:
        raise SpecError(f"say: it may have at most {MAX_FIGURES} figures.")
    for at in range(1, len(found), 2):
        try:
            found[at] = work_out(found[at], context, (), found[at - 1], found[at + 1]).text
        except SpecError as error:
            raise SpecError(f"say: {{={found[at][:60]}}}: {error}") from None
    return "".join(found)
