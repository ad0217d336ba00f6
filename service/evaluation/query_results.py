"""Whether two queries gave the same answer, however each chose to lay it out."""

import math
from collections.abc import Sequence
from contextlib import suppress
from itertools import product

from renderers.passage import spans
from renderers.quantities import numbers_in_text
from renderers.widget import Cell

Rows = Sequence[Sequence[Cell]]
Value = tuple[float, str]
"""A cell as something that sorts: a number and no text, or infinity and its text."""


def is_same_result(shown: Rows, expected: Rows, ordered: bool = False) -> bool:
    """Each expected column is one of the shown ones, in any order. More columns do no harm, but more rows do."""
    if len(shown) != len(expected):
        return False
    ours, theirs = ([list(map(_value, column)) for column in zip(*rows, strict=True)] for rows in (shown, expected))

    def agree(one: Sequence[list[Value]], other: Sequence[list[Value]]) -> bool:
        rows = [(list if ordered else sorted)(zip(*columns, strict=True)) for columns in (one, other)]
        return all(all(map(_is_close, *pair)) for pair in zip(*rows, strict=True))

    candidates = [[at for at, column in enumerate(ours) if agree([column], [wanted])] for wanted in theirs]
    return any(
        len(set(places)) == len(places) and agree([ours[at] for at in places], theirs)
        for places in product(*candidates)
    )


def is_told(expected: Rows, prose: str) -> bool:
    """Whether the prose has every cell."""
    numbers = [_value(number) for number in numbers_in_text.values(prose)]
    cells = (_value(cell) for row in expected for cell in row if cell is not None)
    return all(spans(cell[1], prose) if cell[1] else any(_is_close(one, cell) for one in numbers) for cell in cells)


def _value(cell: Cell) -> Value:
    """A database may hold 2014 as text, and a file may hold it as a number."""
    with suppress(TypeError, ValueError):
        if math.isfinite(number := float(cell)):  # type: ignore[arg-type]
            return number, ""
    return math.inf, "" if cell is None else str(cell).strip()


def _is_close(shown: Value, expected: Value) -> bool:
    """A query may round to two decimals. Whole numbers, which may be counts or ids, must be equal."""
    if expected[0] == math.inf or expected[0].is_integer():
        return shown[1] == expected[1] and math.isclose(shown[0], expected[0], rel_tol=1e-12, abs_tol=1e-9)
    return abs(shown[0] - expected[0]) <= min(0.0051, abs(expected[0]) / 100) + abs(expected[0]) * 1e-9
