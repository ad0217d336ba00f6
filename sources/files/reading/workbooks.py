"""Gives each sheet of a workbook as rows of text: calamine's values, as the sheet's markings qualify them."""

import datetime as dt
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from locale import windows_locale
from pathlib import Path
from typing import Any

from babel.numbers import get_territory_currencies
from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineWorkbook, CellError, PasswordError, SheetVisibleEnum
from xlrd import XLRDError
from xlrd.compdoc import CompDocError

from renderers.quantities import literals
from renderers.quantities.figures_in_cells import unit_of
from sources.files.reading import markings
from sources.files.reading.cells import Span, spread
from sources.files.reading.lines import plain
from sources.terms import FileError, Note

_DAMAGED = (CalamineError, XLRDError, CompDocError, zipfile.BadZipFile, zlib.error, struct.error, XMLSyntaxError)
_CORRUPT = (LookupError, UnicodeError, AssertionError)
"""What xlrd and zipfile let out when bytes are wrong."""
_DOTTED = re.compile(r"\d+\.\d+")


@dataclass
class Sheet:
    """What a file states about the lines of one of its parts."""

    title: str = ""
    mark: str | None = "."
    """The usual decimal mark."""
    is_typed: bool = False
    """Its numbers were stored as numbers, so that mark is certain."""
    totals: set[tuple[int, int]] = field(default_factory=set)
    """The cells whose formulas add up their column."""
    labels: set[int] = field(default_factory=set)
    """The columns whose text only looks like numbers."""
    notes: list[Note] = field(default_factory=list)


def sheets(path: Path, wanted: str | None, notes: list[Note]) -> Iterator[tuple[Sheet, list[list[Any]]]]:
    """The one that is wanted, or else each that is visible."""
    try:
        markings_of = markings.of_file(path, _style)
        with path.open("rb") as file:  # by its content, since files are often misnamed
            book = CalamineWorkbook.from_filelike(file)
        if wanted and plain(wanted) not in map(plain, book.sheet_names):
            raise FileError(f"it has no sheet {wanted!r}. Its sheets are: {', '.join(book.sheet_names)}.")
        for about in (about for about in book.sheets_metadata if not wanted or plain(wanted) == plain(about.name)):
            if about.visible != SheetVisibleEnum.Visible and not wanted:
                notes.append(Note("sheet", about.name))
                continue
            found = markings_of(about.name)
            cells = book.get_sheet_by_name(about.name, load_merged_cells=found.spans is None)
            rows: list[list[Any]] = cells.to_python(skip_empty_area=False, preserve_errors=True)
            if rows:
                if found.spans is None:
                    ranges = cells.merged_cell_ranges
                    found.spans = [Span(y, x, last_y - y + 1, last_x - x + 1) for (y, x), (last_y, last_x) in ranges]
                sheet = Sheet(plain(about.name), ".", True, found.totals, dotted_labels(rows))
                _as_text(rows, found)
                sheet.notes += [Note("merged")] if spread(rows, found.spans) else []
                yield sheet, rows
    except PasswordError:
        raise FileError("it has a password. Save a copy without one.") from None
    except _DAMAGED + _CORRUPT as error:
        raise FileError(f"it is not an Excel workbook, or it is damaged or has a password ({error}).") from None


def dotted_labels(rows: list[list[Any]]) -> set[int]:
    """The columns with text such as `1.10` that, as a number, would meet a `1.1` or lose what tells it from `1.2`."""
    labels = set()
    for at in range(len(rows[0])):
        column = [row[at] for row in rows if at < len(row)]
        texts = set(filter(_DOTTED.fullmatch, {cell for cell in column if type(cell) is str}))
        if padded := {float(text) for text in texts if text.endswith("0")}:
            numbers = {cell for cell in column if type(cell) is float}
            is_uneven = len({len(text.partition(".")[2]) for text in texts}) > 1
            labels |= {at} if padded & numbers or (is_uneven and not numbers) else set()
    return labels


def _as_text(rows: list[list[Any]], found: markings.Markings) -> None:
    for (row, column), code in found.patterns.items():
        is_number = row < len(rows) and column < len(rows[row]) and type(rows[row][column]) in (float, int)
        if is_number and (style := _style(code)):
            rows[row][column] = style(float(rows[row][column]))
    for (row, column), text in found.texts.items():
        if row < len(rows) and column < len(rows[row]):
            rows[row][column] = text
    for cells in rows:  # most cells are plain numbers, and a call for each would double the time
        cells[:] = [
            "%.15g" % cell if type(cell) is float and -1e15 < cell < 1e15 else _TEXT.get(type(cell), str)(cell)  # noqa: UP031
            for cell in cells
        ]


def as_shown(text: str, code: str) -> str:
    """A number that a chart keeps with its pattern."""
    if not re.fullmatch(r"-?\d+(\.\d+)?([eE][-+]?\d\d?)?", text):
        return text
    if re.search("yy|mmm|d", re.sub(r'"[^"]*"|\[[^\]]*\]|Standard', "", code)) and 0 < float(text) < 10**6:
        return str(dt.date(1899, 12, 30) + dt.timedelta(float(text)))
    return (_style(code) or _number)(float(text))


def _number(value: float) -> str:
    return f"{value:.0f}" if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"


_TEXT: dict[type, Callable[[Any], str]] = {
    str: lambda text: text if text.isascii() and text.isprintable() else plain(text),
    float: _number,
    bool: lambda value: str(value).lower(),
    dt.date: dt.date.isoformat,
    dt.datetime: lambda moment: moment.isoformat(" ", "milliseconds").removesuffix(".000"),
    dt.timedelta: lambda length: f"{length.total_seconds() / 3600:.12g} h",
    CellError: lambda error: error.value,
}


@lru_cache(1024)
def _style(code: str) -> Callable[[float], str] | None:
    """Only patterns that change what a number means: a percentage, a code with leading zeros, or money."""
    code = code.partition(";")[0]
    if "%" in re.sub(r'"[^"]*"|[\\_].', "", code):
        return lambda value: f"{value * 100:.15g}%"
    if re.fullmatch(r"00+", code):
        return lambda value: _number(value).zfill(len(code))
    shown = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", lambda match: match[1] or "", code)
    sign = re.sub(r'[#0?,.\s"\\()+-]', "", shown).replace("￥", "¥")
    unit = (_currency_in(code) or sign) if sign in ("$", "¥") else sign and unit_of(sign)
    matters = unit and (sign in ("$", "¥") or literals.kind_of(unit) in ("money", "%"))
    return (lambda value: f"{_number(value)} {unit}") if matters else None


def _currency_in(code: str) -> str | None:
    """Many countries write $, and two ¥. `[$$-1009]` and `[$$-en-CA]` both name Canada."""
    named = re.search(r"\[\$[$¥￥]-(?:([0-9A-Fa-f]+)|([\w-]+))\]", code)
    locale = named and (named[2] or windows_locale.get(int(named[1], 16) & 0xFFFF))
    return next(iter(get_territory_currencies(locale[-2:])), None) if locale else None
