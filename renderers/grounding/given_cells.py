"""Compares a table or chart of the person's own data with their message: was a number changed or skipped?"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from renderers.quantities import formatting, numbers_in_text, unit_table
from renderers.widget import Context, SpecError

MAX_TEXT = 50_000
RESHAPE = re.compile(
    r"\b(?:top|only|just|except|exclud\w+|without|ignor\w+|omit|drop|skip|leave out|but|not|over|under|above|below|"
    r"first|last|total|sum|average|combine\w*|group\w*|convert\w*|round\w*|(?:high|low|larg|small|bigg|b)est)\b"
    r"|[가-힣]만 |제외|빼|상위|하위|이상|이하|말고|합[계쳐치산]|평균|환산|반올림",
    re.IGNORECASE,
)
"""Words with which a person asks for something other than a copy."""
SUMMARY = re.compile(r"total|sum|average|other|합|평균|기타", re.IGNORECASE)
NEXT_ITEM = re.compile(r"\S{0,4}[,;\n](?:\s*[^\s.?!]{1,20}\b){0,2}:?\s*")
ITEM_END = re.compile(r"\S{0,4} *(?:[,;.?!\n]|$)")


def require_given_cells(columns: Sequence[str], rows: Sequence[Sequence[Any]], context: Context) -> None:
    question = (context.question or "")[:MAX_TEXT]
    given = [
        one for one in numbers_in_text.read(question) if not one.spelled and one.kind not in ("date", "name", "ordinal")
    ]
    if len(given) < 3:
        return
    scales = {1.0}.union(*map(formatting.scales, columns))
    shown = {_key(number * scale) for number in numbers_in_text.within([list(columns), list(rows)]) for scale in scales}
    left = [one for one in given if not any(_key(value) in shown for value in (one.value, *one.others))]
    if not left:
        return

    stated = {
        _key(value / scale)
        for value in numbers_in_text.values(f"{question}\n{context.said[-MAX_TEXT:]}")
        for scale in scales
    }
    fractions = {_key(one.value / 100) for one in left if one.kind == "percent"}
    is_copy = not RESHAPE.search(question) and not any(_is_converted(question, one.end, columns) for one in left)
    for place, header in enumerate(columns):
        cells = [(index, row[place]) for index, row in enumerate(rows) if type(row[place]) in (int, float)]
        foreign = [(index, cell) for index, cell in cells if _key(cell) not in stated]
        if len(foreign) > 1 and all(_key(cell) in fractions for _, cell in foreign):
            raise SpecError(f"columns[{place}]: percents are points, so write 15% as 15, and end the heading in (%).")
        # A column that is mostly the person's numbers is a copy. Any other was worked out or recalled.
        for index, cell in foreign if place and is_copy and len(foreign) * 3 <= len(cells) else ():
            if not SUMMARY.search(str(rows[index][0])):
                meant = min(left, key=lambda one: abs(one.value - cell))
                raise SpecError(
                    f"rows[{index}][{place}]: {cell} in {header!r} is not the person's number, and their "
                    f"{meant.text} is missing. Copy the values exactly."
                )

    if is_copy and len(left) * 4 <= len(given):
        missing = {one.start for one in left}
        for before, one in pairwise(given):
            is_skipped = one.start in missing and before.start not in missing and one.value != 1
            is_skipped = is_skipped and bool(ITEM_END.match(question, one.end))
            if is_skipped and one.kind == before.kind and NEXT_ITEM.fullmatch(question, before.end, one.start):
                raise SpecError(f"rows: the person's {one.text} is missing. Include every value that was given.")


def _is_converted(question: str, end: int, columns: Sequence[str]) -> bool:
    """Whether the number that ends there has another unit than its column: 2 TB under a heading in GB."""
    named = unit_table.name_at(question, end + question.startswith(" ", end))
    headed = {unit_table.symbol(part) for header in columns for part in formatting.split_header(header)}
    return (
        named is not None
        and named[0] not in headed
        and unit_table.dimension(named[0]) in map(unit_table.dimension, headed)
    )


def _key(number: float) -> str:
    return f"{abs(number):.10g}"
