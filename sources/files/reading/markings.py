"""What a workbook states beside its values: number patterns, raised marks, and the formulas that add up a column.

calamine gives none of these, and each format keeps them in its own way.
"""

import io
import posixpath
import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise, product
from pathlib import Path
from typing import Any

import xlrd
from lxml import etree
from xlsxwriter.utility import xl_cell_to_rowcol

from sources.files.reading.cells import Span, raised
from sources.terms import MAX_UNPACKED, MAX_WIDTH, FileError

_BUILT_IN = {9: "0%", 10: "0.00%"}
_CELL = re.compile(rb"<(?:\w+:)?c ([^>]*?)/?>")
_NO_RESULT = re.compile(
    rb"(?:</(?:\w+:)?f>|<(?:\w+:)?f [^<>]*/>)\s*(?:<(?:\w+:)?v ?(?:/>|></(?:\w+:)?v>))?\s*</(?:\w+:)?c>"
)
_ATTRIBUTE = re.compile(rb'(\w+)="([^"]*)"')
_SUMMING = r"(?:(?:SUM|AVERAGE|SUBTOTAL)\([^()<]*|(?:MEDIAN|MIN|MAX)\([\w$.\[]+:[\w$.\]]+)\)"
_PARSER = etree.XMLParser(resolve_entities=False, huge_tree=True)
MAX_REPEATS = 100_000


@dataclass
class Markings:
    """Those of one sheet. A cell is known by its row and column, from 0."""

    patterns: dict[tuple[int, int], str] = field(default_factory=dict)
    texts: dict[tuple[int, int], str] = field(default_factory=dict)
    """Cells that calamine would give wrongly."""
    totals: set[tuple[int, int]] = field(default_factory=set)
    """Cells with a formula that sums up other cells of its own column, as a total or a median does."""
    spans: list[Span] | None = None
    """Merged cells, where calamine does not know them."""

    def add_formula(self, row: int, column: int, formula: str) -> None:
        columns = {xl_cell_to_rowcol(cell)[1] for cell in re.findall(r"\b[A-Z]{1,3}\$?\d+", formula)}
        is_of_a_table = re.fullmatch(r"SUBTOTAL\(\d+,\w*\[[^\[@]*\]\)", formula)
        if re.fullmatch(_SUMMING, formula) and "!" not in formula and (columns == {column} or is_of_a_table):
            self.totals.add((row, column))


def of_file(path: Path, matters: Callable[[str], object]) -> Callable[[str], Markings]:
    """Gives them by a sheet's title. Only patterns that matter are looked for."""
    if xlrd.inspect_format(str(path)) == "xls" or not zipfile.is_zipfile(path):
        book = xlrd.open_workbook(path, io.StringIO(), formatting_info=True, ignore_workbook_corruption=True)
        return partial(_of_xls, book, matters)
    package = zipfile.ZipFile(path)
    if sum(entry.file_size for entry in package.infolist()) > MAX_UNPACKED:
        raise FileError(f"it unpacks to more than {MAX_UNPACKED >> 20} MB. Save it as CSV or Parquet.")
    return _of_ods(package).__getitem__ if "content.xml" in package.namelist() else _Package(package, matters).of_sheet


def _of_xls(book: Any, matters: Callable[[str], object], title: str) -> Markings:
    if title not in book.sheet_names():  # it holds only a chart
        return Markings()
    sheet, found = book.sheet_by_name(title), Markings()
    codes = {key: pattern.format_str for key, pattern in book.format_map.items() if matters(pattern.format_str or "")}
    for row, column in product(range(sheet.nrows), range(sheet.ncols)) if codes else ():
        if code := codes.get(book.xf_list[sheet.cell_xf_index(row, column)].format_key):
            found.patterns[row, column] = code
    for place, runs in sheet.rich_text_runlist_map.items():
        text = sheet.cell_value(*place)
        found.texts[place] = text[: runs[0][0]] + "".join(
            raised(text[start:end]) if book.font_list[font].escapement == 1 else text[start:end]
            for (start, font), (end, _) in pairwise([*runs, (None, None)])
        )
    return found


def _of_ods(package: zipfile.ZipFile) -> dict[str, Markings]:
    """A cell states its own type and currency. Only leading zeros and durations must be looked up in its style."""
    styles: dict[str, Any] = {}
    sheets: dict[str, Markings] = {}
    found, row, defaults = Markings(spans=[]), 0, list[str]()
    tags = ("{*}style", "{*}number-style", "{*}time-style", "{*}table-column", "{*}table-row", "{*}table")
    for part in (name for name in ("styles.xml", "content.xml") if name in package.namelist()):
        for _, element in etree.iterparse(package.open(part), tag=tags, resolve_entities=False):
            about, tag = _attributes(element), etree.QName(element).localname
            if tag == "table":
                sheets[about["name"]], found, row, defaults = found, Markings(spans=[]), 0, []
            elif tag == "table-column":
                defaults += [about.get("default-cell-style-name", "")] * _repeats(about, "columns", MAX_WIDTH)
            elif tag == "table-row":
                rows = range(row, row := row + _repeats(about, "rows", 2**20))
                _of_ods_row(element, rows[:MAX_REPEATS], defaults, styles, found)
                element.clear()
            else:
                styles[about["name"]] = {
                    key: value for inner in element.iter() for key, value in _attributes(inner).items()
                }
    return sheets


def _of_ods_row(cells: Any, rows: range, defaults: list[str], styles: dict[str, Any], found: Markings) -> None:
    column = 0
    for cell in cells:
        about = _attributes(cell)
        columns = range(column, column := column + _repeats(about, "columns", MAX_WIDTH))
        if "value-type" not in about:
            continue
        style = styles.get(about.get("style-name") or "".join(defaults[columns[0] : columns[0] + 1]), {})
        shown = styles.get(style.get("data-style-name"), {})
        time = re.fullmatch(r"(-?)PT(\d+)H(\d+)M(\d+(?:\.\d+)?)S", about.get("time-value", ""))
        if time and (time[1] or int(time[2]) > 23 or shown.get("truncate-on-overflow") == "false"):  # a duration
            hours = int(time[2]) + int(time[3]) / 60 + float(time[4]) / 3600
            found.texts |= dict.fromkeys(product(rows, columns), f"{time[1]}{hours:.12g} h")
        zeros = "0" * min(20, int(shown.get("min-integer-digits", 0)))
        pattern = {"percentage": "0%", "currency": f"[${about.get('currency', '')}]0"}.get(about["value-type"], zeros)
        if len(pattern) > 1:
            found.patterns |= dict.fromkeys(product(rows, columns), pattern)
        marks = [
            span
            for span in cell.iterfind("{*}p/{*}span")
            if re.match("super|[1-9]", styles.get(_attributes(span).get("style-name", ""), {}).get("text-position", ""))
        ]
        for span in marks:
            span.text = raised(span.text or "")
        if marks or about["value-type"] == "error":
            text = "\n".join("".join(line.itertext()) for line in cell.iterfind("{*}p"))
            found.texts |= dict.fromkeys(product(rows, columns), text)
        if "formula" in about:  # `[$Other.B2]` is on another sheet
            found.add_formula(rows[0], columns[0], re.sub(r"\[[^.]", "!", about["formula"].partition("=")[2]))
        if "number-rows-spanned" in about and found.spans is not None:
            size = int(about["number-rows-spanned"]), int(about.get("number-columns-spanned", 1))
            found.spans.append(Span(rows[0], columns[0], *size))


def _attributes(element: Any) -> dict[str, str]:
    return {key.rpartition("}")[2]: value for key, value in element.items()}


def _repeats(about: dict[str, str], what: str, most: int) -> int:
    return max(1, min(most, int(about.get(f"number-{what}-repeated", 1))))


class _Package:
    """An .xlsx file, or an .xlsb, which has the same parts as binary records."""

    def __init__(self, package: zipfile.ZipFile, matters: Callable[[str], object]) -> None:
        self._zip = package
        self._parts = {name.replace("\\", "/").lower(): name for name in package.namelist()}
        book = next((to for kind, to in self._links("").values() if kind == "officeDocument"), "xl/workbook.xml")
        links = self._links(book)
        parts = dict(links.values())
        self._is_binary = book.endswith(".bin")
        self._raised: dict[bytes, str] = {}
        if self._is_binary:
            sheets = [_strings(data, 8) for kind, data in _records(self._read(book)) if kind == 156]
            styles = list(_records(self._read(parts.get("styles", ""))))
            custom = {_short(data, 0): _strings(data, 2)[0] for kind, data in styles if kind == 44}
            cells_start = next((at for at, (kind, _) in enumerate(styles) if kind == 617), 0)
            used = [_short(data, 2) for kind, data in styles[cells_start:] if kind == 47]
        else:
            named = map(_attributes, self._xml(book).iterfind(".//{*}sheet"))
            sheets = [[sheet.get("id", ""), sheet["name"]] for sheet in named]
            root = self._xml(parts.get("styles", ""))
            custom = {int(code.get("numFmtId")): code.get("formatCode") for code in root.iterfind("{*}numFmts/*")}
            used = [int(style.get("numFmtId", 0)) for style in root.iterfind("{*}cellXfs/{*}xf")]
            if b"superscript" in self._read(strings := parts.get("sharedStrings", "")):
                texts = enumerate(map(_with_marks, self._xml(strings).iterfind("{*}si")))
                self._raised = {b"%d" % at: text for at, text in texts if text}
        self._sheets = {title: links.get(link, ("", ""))[1] for link, title in sheets}
        codes = _BUILT_IN | custom
        self._patterns = {at: codes[number] for at, number in enumerate(used) if matters(codes.get(number) or "")}

    def _read(self, part: str) -> bytes:
        return self._zip.read(self._parts[part.lower()]) if part.lower() in self._parts else b""

    def _xml(self, part: str) -> Any:
        return etree.fromstring(self._read(part) or b"<none/>", _PARSER)

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        folder, name = posixpath.split(part)
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in self._xml(posixpath.join(folder, "_rels", f"{name}.rels"))
        }

    def of_sheet(self, title: str) -> Markings:
        content, found, row = self._read(self._sheets.get(title, "")), Markings(), 0
        if not self._is_binary:
            return self._of_xml(title, content)
        for kind, data in _records(content) if self._patterns else ():
            if kind == 0:
                [row] = struct.unpack_from("<I", data)
            elif kind in (2, 5, 9) and _short(data, 4) in self._patterns:  # the three kinds of cell with a number
                found.patterns[row, _short(data, 0)] = self._patterns[_short(data, 4)]
        return found

    def _of_xml(self, title: str, xml: bytes) -> Markings:
        """By patterns, since a parser would take several times as long as calamine does for all the values."""
        for formula in _NO_RESULT.finditer(xml) if b"f>" in xml else ():
            cell = dict(_ATTRIBUTE.findall(_CELL.findall(xml[max(0, formula.start() - 9000) : formula.start()])[-1]))
            if cell.get(b"t") != b"str":  # its result may be empty text
                raise FileError(
                    f"the formula in {title}!{cell.get(b'r', b'').decode()} has no stored result. "
                    "Open the file in Excel or LibreOffice, and save it again."
                )

        def cells(having: bytes) -> Iterator[tuple[tuple[int, int], bytes]]:
            for value, cell in re.findall(rb'c (?=%b)[^>]*?\br="([A-Z]{1,3}\d+)"' % having, xml):
                yield xl_cell_to_rowcol(cell.decode()), value

        found, numbers = Markings(), b"|".join(b"%d" % at for at in self._patterns)
        if self._patterns:
            found.patterns = {at: self._patterns[int(style)] for at, style in cells(rb'[^>]*?\bs="(%b)"' % numbers)}
        for at, number in cells(rb'[^>]*?\bt="s"[^>]*>\s*<[\w:]+>(\d+)') if self._raised else ():
            found.texts |= {at: self._raised[number]} if number in self._raised else {}
        for at, text in cells(rb"[^>]*>\s*<(?:\w+:)?f\b[^>]*>(%b)<" % _SUMMING.encode()) if b"f>" in xml else ():
            found.add_formula(*at, text.decode())
        return found


def _with_marks(text: Any) -> str:
    """Nothing, unless a part of it is raised."""
    runs = [(run.findtext("{*}t", ""), run.findall(".//{*}vertAlign[@val='superscript']")) for run in text.iter("{*}r")]
    return "".join(raised(part) if up else part for part, up in runs) if any(up for _, up in runs) else ""


def _records(data: bytes) -> Iterator[tuple[int, bytes]]:
    """Each starts with its kind and its length, in seven bits to the byte."""
    head, at = re.compile(rb"([\x80-\xff]?[\0-\x7f])([\x80-\xff]{0,3}[\0-\x7f])"), 0
    while match := head.match(data, at):
        kind, length = (sum((byte & 127) << 7 * place for place, byte in enumerate(part)) for part in match.groups())
        yield kind, data[match.end() : (at := match.end() + length)]


def _short(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 2], "little")


def _strings(data: bytes, at: int) -> list[str]:
    end = at + 4 + 2 * _short(data, at)
    return [data[at + 4 : end].decode("utf-16-le"), *_strings(data, end)] if at < len(data) else []
