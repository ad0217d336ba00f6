"""The rows that a person has put in a table in place of its typed ones."""

from typing import Any

from renderers.forms import reshaping
from renderers.quantities import dates
from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Json, Source, SpecError

MAX_ROWS = 500
"""A person can edit a table of up to this many typed rows."""


def takes(source: Source) -> list[str]:
    """What each column's cells must be: `number`, `date`, `tick`, `text`, or `any` where it was empty."""
    found = []
    for at, (heading, kind) in enumerate(zip(source.columns, reshaping.kinds_of(source), strict=True)):
        cells = [row[at] for row in source.rows if row[at] is not None]
        if not cells:
            found.append("number" if split_unit(heading)[1] else "any")
        elif all(isinstance(cell, bool) for cell in cells):
            found.append("tick")
        elif all(dates.serial(cell) is not None for cell in cells):
            found.append("date")
        else:
            found.append("number" if all(map(_is_number, cells)) and kind != "identifier" else "text")
    return found


def fitting(spec: Json, rows: Any) -> list[list[Cell]]:
    """Raises SpecError, which names the first cell that does not fit its column."""
    headings = spec["columns"]
    if not isinstance(rows, list) or len(rows) > MAX_ROWS:
        raise SpecError(f"rows: should be a list of up to {MAX_ROWS} rows.")
    wanted = takes(Source(headings, spec["rows"]))
    for index, row in enumerate(rows):
        if not isinstance(row, list) or len(row) != len(headings):
            raise SpecError(f"rows[{index}]: should have a cell for each of {', '.join(headings)}.")
        for heading, kind, cell in zip(headings, wanted, row, strict=True):
            if cell is not None and not FITS[kind][1](cell):
                raise SpecError(f"rows[{index}]: {heading} should be {FITS[kind][0]}.")
    return rows


def _is_number(cell: object) -> bool:
    return type(cell) in (int, float)


FITS = {
    "number": ("a number", _is_number),
    "date": ("a date, as YYYY-MM-DD", lambda cell: dates.serial(cell) is not None),
    "tick": ("true or false", lambda cell: isinstance(cell, bool)),
    "text": ("text", lambda cell: isinstance(cell, str) or _is_number(cell)),
}
FITS["any"] = FITS["text"]
