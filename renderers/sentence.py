"""The `say` of a JSON spec, in which a figure stands as `{formula}`."""

import re

from renderers.formulas.figures import Surroundings, work_out
from renderers.widget import SpecError

PLACEHOLDER = re.compile(r"\{=?((?:[^{}]|\{[^{}]*\})+)\}")
MAX_PLACEHOLDERS = 40


def pieces(say: str, *, has_names: bool) -> list[str]:
    """Words and formulas by turns, words first and last. Beside a widget with no names, braces are plain text."""
    return PLACEHOLDER.split(say) if has_names else [say]


def complete(say: str, seen: Surroundings) -> str:
    """The sentence with each placeholder replaced by its value."""
    found = pieces(say, has_names=bool(seen.blocks))
    if len(found) // 2 > MAX_PLACEHOLDERS:
        raise SpecError(f"say: it may have at most {MAX_PLACEHOLDERS} placeholders.")
    for at in range(1, len(found), 2):
        try:
            found[at] = work_out(found[at], seen, found[at - 1], found[at + 1]).text
        except SpecError as error:
            raise SpecError(f"say: {{{found[at][:60]}}}: {error}") from None
    return "".join(found)
