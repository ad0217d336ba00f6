"""What one cell of text looks like, before its column has been seen."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from renderers.quantities.figures_in_cells import spelling_of
from renderers.quantities.headings import YEAR

Look = Literal["", "number", "date", "text"]

_BLANK = re.compile(
    r"[^\w<>=+?✓✔]{1,6}|\[[a-z]\]|x|#?n[/.]?a\.?|null|nan|none|#[a-z/0]{3,7}[!?]|err:5\d\d|없음", re.IGNORECASE
)
DATE = re.compile(
    r"(?:\d{1,4}(?:[-/.년年] ?)\d\d?(?:[-/.월月] ?)\d{1,4}|\d\d?[ -][A-Za-z]{3,9}[ -]\d\d|[A-Za-z]{3,9} \d\d?,? \d{4})"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
MARK = r"([\d%)]) ?[⁰¹²³⁴-⁹⁽⁾ᵃᵇᶜᵈᵉᶠ*†‡][⁰¹²³⁴-⁹⁽⁾*†‡,]*$"
"""A footnote's mark after a number, as Python and DuckDB both read it."""
_RAISED = str.maketrans("0123456789()-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁻⁻")


class Span(NamedTuple):
    """A merged cell."""

    top: int
    left: int
    height: int
    width: int


def raised(text: str) -> str:
    """Text that stands above the line, spelled so that it cannot join the number before it: `40¹`, and not `401`."""
    return dict(zip("abcdef", "ᵃᵇᶜᵈᵉᶠ", strict=True)).get(text) or text.translate(_RAISED)


def spread(rows: list[list[str]], spans: Iterable[Span], heading_rows: int = 0) -> bool:
    """A label stands for all the cells that it covers. An amount stays in one, or sums would count it again.

    Returns whether any label was copied down.
    """
    is_copied = False
    for top, left, height, width in spans:
        if height == width == 1:
            continue
        text = rows[top][left].strip() if top < len(rows) and left < len(rows[top]) else ""
        is_title = left == 0 and height == 1
        is_label = (
            not any(look_of(line) == "number" for line in text.split("\n"))
            or (left == 0 and text.isdecimal())
            or (is_year(text) and any(YEAR.search("".join(row[left : left + 1])) for row in rows[: min(top, 20)]))
        )
        if text and (top < heading_rows or (is_label and not is_title)):
            for row in rows[top : top + height]:
                row[left : left + width] = [text] * len(row[left : left + width])
            is_copied |= height > 1
    return is_copied


def is_blank(cell: str) -> bool:
    """Whether it is a mark for no value, such as `-`, `:` or `n/a`."""
    return bool(_BLANK.fullmatch(cell))


def is_value(cell: str | None) -> bool:
    return look_of(cell) in ("number", "date")


def is_year(cell: str | None) -> bool:
    return bool(cell and _YEAR.fullmatch(cell))


@lru_cache(2**16)
def look_of(cell: str | None) -> Look:
    if cell is None or is_blank(cell):
        return ""
    if cell.isdecimal() or spelling_of(re.sub(MARK, r"\1", cell)):
        return "number"
    return "date" if len(cell) < 40 and DATE.match(cell) else "text"
