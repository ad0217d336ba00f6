"""Gives each sheet of a workbook as rows of text: values from calamine, and from the XML what it leaves out."""

import datetime as dt
import posixpath
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from renderers.quantities import literals
from sources.files.reading.lines import plain
from sources.terms import MAX_UNPACKED, FileError, Note

Style = Callable[[float], str]
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_CELL = re.compile(rb"<(?:\w+:)?c ([^>]*?)/?>")
_NO_RESULT = re.compile(
    rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^<>]*/>)\s*(?:<(?:\w+:)?v ?(?:/>|></(?:\w+:)?v>))?\s*</(?:\w+:)?c>"
)
_ATTRIBUTE = re.compile(rb'(\w+)="([^"]*)"')


def sheets(path: Path, notes: list[Note]) -> Iterator[tuple[str, list[list[Any]], list[Note]]]:
    """Each visible sheet's title, rows and notes."""
    try:
        package = _Package(path) if zipfile.is_zipfile(path) else None
        with path.open("rb") as file:  # by its content, since files are often misnamed
            book = CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                notes.append(Note("sheet", about.name))
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=not (package and package.is_open_document))
            rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
            if package:
                package.restyle(about.name, rows)
            merged = not (package and package.is_open_document) and _fill_merged(sheet, rows)
            if rows:
                for row in rows:  # most cells are plain numbers, and a call for each would double the time
                    row[:] = [
                        f"{cell:.15g}"
                        if type(cell) is float and -1e15 < cell < 1e15
                        else _TEXT.get(type(cell), str)(cell)
                        for cell in row
                    ]
                yield about.name, rows, [Note("merged")] if merged else []
    except PasswordError:
        raise FileError("it has a password. Save a copy without one.") from None
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, KeyError) as error:
        raise FileError(f"it is not an Excel workbook, or it is damaged or has a password ({error}).") from None


def _number(value: float) -> str:
    return f"{value:.0f}" if value.is_integer() and abs(value) < 2**53 else f"{value:.15g}"


_TEXT: dict[type, Callable[[Any], str]] = {
    str: lambda text: text if text.isascii() and text.isprintable() else plain(text),
    float: _number,
    bool: lambda value: str(value).lower(),
    dt.datetime: lambda moment: moment.isoformat(" ", "milliseconds").removesuffix(".000"),
    dt.timedelta: lambda length: f"{length.total_seconds() / 3600:.12g} h",
}


def _fill_merged(sheet: CalamineSheet, rows: list[list[Any]]) -> bool:
    """A label stands for all the cells that it covers. An amount stays in one, or sums would count it again."""
    filled = False
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        value = rows[top][left] if top < len(rows) and left < len(rows[top]) else ""
        is_year = isinstance(value, float | int) and value % 1 == 0 and 1900 <= value <= 2100
        is_title = left == 0 and top == bottom
        if value != "" and not is_title and (is_year or left == 0 or not isinstance(value, float | int | _Styled)):
            for row in rows[top : bottom + 1]:
                row[left : right + 1] = [value] * len(row[left : right + 1])
            filled |= bottom > top
    return filled


class _Styled(str):
    """A number as its format shows it."""


class _Package:
    """The parts of an .xlsx file that say how numbers are shown, and which formulas have no result."""

    def __init__(self, path: Path) -> None:
        self._zip = zipfile.ZipFile(path)
        if sum(entry.file_size for entry in self._zip.infolist()) > MAX_UNPACKED:
            raise FileError(f"it unpacks to more than {MAX_UNPACKED >> 20} MB. Save it as CSV or Parquet.")
        self._parts = {name.replace("\\", "/").lower(): name for name in self._zip.namelist()}
        self.is_open_document = "content.xml" in self._parts
        self._sheets: dict[str, str] = {}
        self._styles: dict[bytes, Style] = {}
        book = next((to for kind, to in self._links("").values() if kind == "officeDocument"), "")
        if book.endswith(".xml"):
            links = self._links(book)
            for sheet in self._xml(book).iterfind(".//{*}sheet"):
                link = next((value for key, value in sheet.items() if key.endswith("}id")), "")
                self._sheets[sheet.get("name", "")] = links.get(link, ("", ""))[1]
            for part in (to for kind, to in links.values() if kind == "styles"):
                self._read_styles(self._xml(part))

    def _read(self, part: str) -> bytes:
        return self._zip.read(self._parts[part.lower()]) if part.lower() in self._parts else b"<none/>"

    def _xml(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._read(part))

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(part)
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    def _read_styles(self, styles: ElementTree.Element) -> None:
        custom = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/{*}numFmt")}
        for at, one in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            number = one.get("numFmtId", "")
            if style := _style(custom.get(number) or _BUILT_IN_FORMATS.get(number, "")):
                self._styles[b"%d" % at] = style

    def restyle(self, title: str, rows: list[list[Any]]) -> None:
        xml = self._read(self._sheets.get(title, ""))
        for formula in _NO_RESULT.finditer(xml) if b"f>" in xml else ():
            cell = dict(_ATTRIBUTE.findall(_CELL.findall(xml[max(0, formula.start() - 9000) : formula.start()])[-1]))
            if cell.get(b"t") != b"str":  # its result may be empty text
                raise FileError(
                    f"the formula in {title}!{cell.get(b'r', b'').decode()} has no stored result. "
                    "Open the file in Excel or LibreOffice, and save it again."
                )
        if not self._styles:
            return
        styled = rb'c (?=[^>]*?\bs="(%b)")[^>]*?\br="([A-Z]+)(\d+)"' % b"|".join(self._styles)
        for style, letters, number in re.findall(styled, xml):
            row, column = int(number) - 1, sum((code - 64) * 26**at for at, code in enumerate(letters[::-1])) - 1
            if row < len(rows) and column < len(rows[row]) and type(value := rows[row][column]) in (float, int):
                rows[row][column] = _Styled(self._styles[style](float(value)))


def _style(code: str) -> Style | None:
    """Only formats that change what a number means: a percentage, a code with leading zeros, or money."""
    code = code.partition(";")[0]
    if "%" in re.sub(r'"[^"]*"|[\\_].', "", code):
        return lambda value: f"{value * 100:.15g}%"
    if re.fullmatch(r"00+", code):
        return lambda value: _number(value).zfill(len(code))
    shown = re.sub(r"\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].", lambda match: match[1] or "", code)
    unit = literals.unit_of(re.sub(r'[#0?,.\s"\\()+-]', "", shown) or "?")
    return partial(_with_unit, unit) if unit and literals.kind_of(unit) in ("money", "%") else None


def _with_unit(unit: str, value: float) -> str:
    return f"{_number(value)} {unit}"
