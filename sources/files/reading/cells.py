"""What one cell of text looks like, before its column has been seen."""

import re
from functools import lru_cache
from typing import Literal

from renderers.quantities.figures_in_cells import spelling_of

Look = Literal["", "number", "date", "text"]

_BLANK = re.compile(r"[^\w<>=+?✓✔]{1,6}|\[[a-z]\]|x|#?n[/.]?a\.?|null|nan|none|#[a-z/0]{3,6}[!?]|없음", re.IGNORECASE)
DATE = re.compile(
    r"(?:\d{1,4}(?:[-/.년] ?)\d\d?(?:[-/.월] ?)\d{1,4}|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d\d?,? \d{4})"
)
_YEAR = re.compile(r"(?:19|20)\d\d")


def is_blank(cell: str) -> bool:
    """Whether it is a mark for no value, such as `-`, `:` or `n/a`."""
    return bool(_BLANK.fullmatch(cell))


def is_year(cell: str | None) -> bool:
    return bool(cell and _YEAR.fullmatch(cell))


@lru_cache(2**16)
def look_of(cell: str | None) -> Look:
    if cell is None or is_blank(cell):
        return ""
    if cell.isdecimal() or spelling_of(cell):
        return "number"
    return "date" if len(cell) < 40 and DATE.match(cell) else "text"
