"""How a cell of a file spells its number. `1.234` has two values, and only its column can tell which is meant."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from renderers.quantities import literals

_EXPONENT = r"(?:[eE][+-]?\d{1,3})?"
_FIGURE = re.compile(
    r"(?P<open>\()?[-+−–]?\s?(?P<before>[^\d\s.,()+−–-]{0,3})\s*[-−]?"
    rf"(?P<digits>[.,]?\d(?:[\d.,'’\s]*\d)?{_EXPONENT})\s?(?P<after>[^\d\s()-]{{0,6}})(?(open)\)|-?)"
)
_WITH_MARK = {
    ".": re.compile(rf"(?:[1-9]\d{{0,2}}(?:,\d\d)*(?:[,'’\s]\d{{3}})+|[1-9]\d*|0)?(?:\.\d+)?{_EXPONENT}"),
    ",": re.compile(rf"(?:[1-9]\d{{0,2}}(?:[.'’\s]\d{{3}})+|[1-9]\d*|0)?(?:,\d+)?{_EXPONENT}"),
}
_AS_WRITTEN = frozenset("개건회점대권¥")
"""Words for counting, and a sign that may be yen or yuan."""


class Spelling(NamedTuple):
    digits: str
    """With their marks, and without sign or unit."""
    unit: str
    marks: frozenset[str]
    """The decimal marks under which it is a number."""


@lru_cache(4096)
def spelling_of(cell: str) -> Spelling | None:
    """`($1,200.50)`, `1 200,50 €` and `9,900원` have one. Words, dates and codes such as `007` have none."""
    match = len(cell) <= literals.MAX_LENGTH and _FIGURE.fullmatch(normalize("NFKC", cell))
    # A raised mark, or a second line, is no part of the number.
    is_joined = "\n" in cell or any(sign.isdigit() and not sign.isdecimal() for sign in cell)
    if not match or is_joined or (match["before"] and match["after"]):
        return None
    sign = match["before"] or match["after"]
    unit = unit_of(sign) if sign else ""
    marks = frozenset(mark for mark, style in _WITH_MARK.items() if style.fullmatch(match["digits"]))
    if unit is None or not marks or (match["before"] and unit != "¥" and literals.kind_of(unit) not in ("money", "%")):
        return None
    if re.search(r"\d[A-Z]$", cell):  # seat 12A is no current
        return None
    return Spelling(match["digits"], unit, marks)


def unit_of(sign: str) -> str | None:
    return sign if sign in _AS_WRITTEN else literals.unit_of(sign)
