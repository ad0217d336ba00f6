"""A heading or a label, which may end in its unit: `Price (USD)`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from renderers.quantities import formatting, literals

BRACKETS = re.compile(r"(.*[^\s(])(\s*)\(([^()]{1,24})\)", re.DOTALL)
YEAR = re.compile(r"(?:\b|_)(?:year|yr|fy|founded|born|released?)\b|[연년]도|년|年", re.IGNORECASE)


@lru_cache(4096)
def split_unit(heading: str) -> tuple[str, str]:
    """Its label and its unit. Only a real unit counts, so `cos(x)` and `Sales (North)` have none."""
    heading = heading.strip()
    match = BRACKETS.fullmatch(heading) if len(heading) <= 400 else None
    if not match or (not match[2] and match[3].isascii() and match[3].islower() and len(match[3]) == 1):
        return heading, ""
    written = match[3].strip()
    first, per, rest = re.split(r"( ?/ ?| per |$)", written, maxsplit=1)
    if unit := literals.unit_of(written):
        return match[1], unit
    if per and (unit := literals.unit_of(first)):
        return match[1], f"{unit}/{rest}"
    return (match[1], written) if formatting.scales(written) else (heading, "")


def less_brackets(heading: str) -> str:
    """The heading less its brackets, whatever they hold. It names the column too."""
    match = BRACKETS.fullmatch(heading.strip()) if len(heading) <= 400 else None
    return match[1] if match else heading.strip()


def with_unit(label: str, unit: str) -> str:
    return f"{label} ({unit})" if unit else label


def are_years(heading: str, values: Sequence[float], *, leading: bool = False) -> bool:
    """Whether numbers are calendar years, which take no grouping: by their heading, or by heading their rows."""
    named = YEAR.search(heading) or (leading and not split_unit(heading)[1] and min(values, default=0) >= 1900)
    return bool(named) and all(isinstance(value, int) and 1000 <= value <= 2200 for value in values)
