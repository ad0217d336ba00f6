"""What a column is, by its heading and its cells. The screen, charts, exports and prose all follow the answer."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

from renderers.quantities.headings import are_years, split_unit
from renderers.widget import Cell, Kind

EXACT = 2**53
"""A browser rounds whole numbers past this."""
_IDENTIFIES = re.compile(
    r"(?i:(?<![a-z])(id|key|code|no|nr|zip|zipcode|postcode|plz|phone|tel|fax|sku|ean|upc|isbn|fips|pin|ssn)\.?$)"
    r"|(?i:^(?!number of).*\b(order|invoice|account|phone|serial|ticket|part|tracking|card)[ _]?(number|#)$)"
    r"|[a-z](Id|ID|Code|No)$|번호$|코드$|^[사학]번$"
)
_ISO = re.compile(r"\d{4}-(0[1-9]|1[0-2])(-[0-3]\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:\d\d)?)?)?)?")
_SPELLINGS = (
    "%b %d %Y",
    "%B %d %Y",
    "%d %b %Y",
    "%d %B %Y",
    "%b %Y",
    "%B %Y",
    "%Y %m %d",
    "%Y년 %m월 %d일",
    "%Y년 %m월",
)


def identifies(heading: str) -> bool:
    return bool(_IDENTIFIES.search(heading.strip()))


def of_numbers(heading: str, ends: Sequence[float], *, leading: bool = False) -> Kind:
    """`ends` are the least and the greatest of a column's numbers, if all are whole."""
    if ends and (identifies(heading) or (max(map(abs, ends)) > EXACT and not split_unit(heading)[1])):
        return "identifier"
    return "year" if ends and are_years(heading, ends, leading=leading) else "quantity"


def of_cells(heading: str, cells: Sequence[Cell], *, leading: bool = False) -> Kind:
    """For a column that no source has typed. Numbers decide if they are at least half of it."""
    numbers = [cell for cell in cells if isinstance(cell, int | float) and not isinstance(cell, bool)]
    if numbers and 2 * len(numbers) >= len(cells) - cells.count(None):
        is_whole = all(isinstance(number, int) for number in numbers)
        return of_numbers(heading, [min(numbers), max(numbers)] if is_whole else [], leading=leading)
    if found := moments(cells):
        return "time" if max(map(len, found.values())) > 10 else "date"
    return "identifier" if identifies(heading) else "category"


def moments(cells: Sequence[Cell]) -> dict[str, str]:
    """Each cell in ISO form, if all are dates or times that can be read in only one way. Else nothing."""
    found = readings(cells)
    return found[0] if len(found) == 1 else {}


def readings(cells: Sequence[Cell]) -> list[dict[str, str]]:
    """The ways to read all the cells as dates. `1/5/2024` has two, unless its column also has `1/20/2024`."""
    ways: list[dict[str, str]] = []
    for order in ("%m %d %Y", "%d %m %Y"):
        found: dict[str, str] = {}
        for cell in cells:
            if cell is not None and cell not in found:
                if not isinstance(cell, str) or not (iso := _iso(cell, order)):
                    break
                found[cell] = iso
        else:
            ways += [] if found in ways else [found]
    return ways


@lru_cache(4096)
def _iso(text: str, order: str) -> str | None:
    if _ISO.fullmatch(text):
        return text
    words = re.sub(r"[\s,./-]+", " ", text[:40]).strip()
    for spelling in (order, *_SPELLINGS) if re.search(r"\d{4}", words) else ():
        with suppress(ValueError):
            return datetime.strptime(words, spelling).date().isoformat()[: 10 if "%d" in spelling else 7]
    return None
