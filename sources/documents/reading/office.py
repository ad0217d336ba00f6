"""Reads Word and PowerPoint files. The libraries open them, but their own `text` leaves out too much."""

import io
import re
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import docx
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from lxml import etree

from sources.documents.reading.numbering import Numbering, value_of
from sources.documents.reading.pieces import HIDDEN, PICTURES, STRUCK, Piece, Rows, Unread
from sources.files.reading.cells import Span, raised, spread
from sources.files.reading.workbooks import as_shown
from sources.terms import FileError

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How both an encrypted file and one from before 2007 start."""
STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")
"""Strict Open XML differs, for reading, only in its namespaces."""
SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "p": "\n", "noBreakHyphen": "-"}
SIGNS["oMath"] = "[equation]"  # its text alone would make ab of a fraction
SKIPPED = ("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr")
VALUE = qn("w:val")
OFF = ("0", "false", "off", "noStrike")


def _opened(path: Path, library: Callable[[Any], Any], suffix: str) -> Any:
    file = io.BytesIO(path.read_bytes())
    if file.getvalue().startswith(COMPOUND_FILE):
        raise FileError(f"it is locked with a password, or in an old format. Save a copy as {suffix} without one.")
    try:
        if STRICT.search((package := ZipFile(file)).read("_rels/.rels")):
            with ZipFile(file := io.BytesIO(), "w") as usual:
                for name in package.namelist():
                    usual.writestr(name, STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", package.read(name)))
        return library(file)
    except (BadZipFile, KeyError, ValueError, zlib.error, etree.XMLSyntaxError):
        raise FileError(f"it is damaged, or is not a {suffix} file.") from None


def of_word(path: Path, unread: Unread) -> Iterator[Piece]:
    document = _opened(path, docx.Document, ".docx")
    reader = _Reader(document.part, unread, 0, {style.style_id: style for style in document.styles})
    if document.element.body.find(".//{*}commentReference") is not None:
        unread.add("Comments were left out")
    yield from reader.pieces(document.element.body)
    for title, kinds in (("Notes", ("/footnotes", "/endnotes")), ("Page headers", ("/header", "/footer"))):
        parts = [link.target_part for link in document.part.rels.values() if link.reltype.endswith(kinds)]
        texts = [text for part in parts for note in parse_xml(part.blob) if (text := reader.text(note).strip())]
        yield from [Piece(title, level=1), *map(Piece, dict.fromkeys(texts))] if texts else ()


def of_slides(path: Path, unread: Unread) -> Iterator[Piece]:
    for number, slide in enumerate(_opened(path, pptx.Presentation, ".pptx").slides, 1):
        if slide.element.get("show") in ("0", "false"):
            unread.add("Hidden slides were left out", number)
            continue
        reader, title = _Reader(slide.part, unread, number, {}), slide.shapes.title
        yield Piece(reader.text(title.element) if title is not None else "", number, level=1)
        yield from reader.pieces(shape.element for shape in slide.shapes if shape != title)
        if slide.has_notes_slide and (spoken := slide.notes_slide.notes_placeholder) is not None:
            yield Piece(reader.text(spoken.element), number)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _below(parent: Any, name: str) -> Iterator[Any]:
    """Its rows, or its cells, also where a content control holds them."""
    for element in parent:
        yield from [element] if _name(element) == name else _below(element, name)


class _Reader:
    """Both programs name paragraphs, runs and tables alike, in their own namespaces."""

    def __init__(self, part: Any, unread: Unread, page: int, styles: dict[str, Any]) -> None:
        self._part, self._unread, self._page, self._styles = part, unread, page, styles
        lists = [link.target_part.element for link in part.rels.values() if link.reltype.endswith("/numbering")]
        self._numbering = Numbering(lists[0]) if lists else None

    def pieces(self, elements: Any) -> Iterator[Piece]:
        for element in (element for element in elements if self._is_shown(element)):
            if _name(element) == "tbl":
                yield self._table(element)
            elif _name(element) in ("p", "txBody"):
                yield Piece(self.text(element), self._page, self._level(element))
                yield from self.pieces(element.iter("{*}chart", "{*}relIds"))
            elif _name(element) == "chart":
                yield from self._chart(self._linked(element, "r:id"))
            elif _name(element) == "relIds":  # SmartArt
                yield Piece(self.text(self._linked(element, "r:dm")), self._page)
            else:
                yield from self.pieces(element)

    def text(self, element: Any) -> str:
        if not self._is_shown(element):
            return ""
        name = _name(element)
        if name == "ddList":  # an older form's menu and box keep their values in no text
            entries = [entry.get(VALUE) for entry in element.iterfind("{*}listEntry")]
            return "".join(entries[int(value_of(element, "{*}result") or value_of(element, "{*}default") or 0) :][:1])
        if name == "checkBox":
            state = [*element.iterfind("{*}checked"), *element.iterfind("{*}default")]
            return "☒" if state and state[0].get(VALUE) not in ("0", "false") else "☐"
        number = self._number(element) if name == "p" else ""
        inner = (element.text or "") * (name == "t") + "".join(map(self.text, element if name != "oMath" else ()))
        return SIGNS.get(name, "") + number + (self._of_run(element, inner) if name == "r" and inner else inner)

    def _number(self, paragraph: Any) -> str:
        """Its list and its depth there are each its own, or else its style's."""
        owners, style = [paragraph], self._styles.get(value_of(paragraph, "{*}pPr/{*}pStyle"))
        while style is not None and len(owners) < 10:
            owners, style = [*owners, style.element], getattr(style, "base_style", None)
        name, depth = (
            next(filter(None, (value_of(owner, f"{{*}}pPr/{{*}}numPr/{{*}}{tag}") for owner in owners)), "0")
            for tag in ("numId", "ilvl")
        )
        is_deleted = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
        return self._numbering.next(name, int(depth)) if self._numbering and not is_deleted else ""

    def _is_shown(self, element: Any) -> bool:
        if _name(element) in ("pic", "imagedata", "oleObj"):
            self._unread.add(PICTURES, self._page)
        about = element.find("*/{*}cNvPr") if _name(element) in ("sp", "grpSp", "graphicFrame") else None
        if about is not None and about.get("hidden") in ("1", "true"):
            self._unread.add(HIDDEN, self._page)
            return False
        return _name(element) not in SKIPPED

    def _of_run(self, run: Any, text: str) -> str:
        """Word has an element for each property, which a style may hold. PowerPoint has attributes."""
        found: dict[str, str] = {}
        named = [run.getparent().find("{*}pPr/{*}pStyle"), run.find("{*}rPr/{*}rStyle")]
        styles = [self._styles.get(style.get(VALUE)) for style in named if style is not None]
        for owner in [*(style.element for style in styles if style is not None), run]:
            for properties in owner.iterfind("{*}rPr"):
                found |= dict(properties.items()) | {_name(inner): inner.get(VALUE, "1") for inner in properties}
        on = {name for name, value in found.items() if value not in OFF}
        if on & {"vanish", "strike", "dstrike"}:
            self._unread.add(HIDDEN if "vanish" in on else STRUCK, self._page)
            return ""
        is_raised = found.get("vertAlign") == "superscript" or re.match("[1-9]", found.get("baseline", ""))
        return raised(text) if is_raised else text

    def _level(self, paragraph: Any) -> int:
        """Word stores the names of its own styles in English, whatever language it shows them in."""
        name = getattr(self._styles.get(getattr(paragraph, "style", "")), "name", None) or ""
        return int(found[1]) if (found := re.fullmatch(r"heading (\d)", name.lower())) else int(name == "Title")

    def _table(self, table: Any) -> Piece:
        """Word leaves out the cells that another covers to its right, and marks those below. Slides have them all."""
        rows: Rows = []
        spans: dict[tuple[int, int], Span] = {}
        headings = 0
        for top, row in enumerate(row for row in _below(table, "tr") if row.find("{*}trPr/{*}del") is None):
            flag = row.find("{*}trPr/{*}tblHeader")
            headings += top == headings and flag is not None and flag.get(VALUE) not in OFF
            rows.append(cells := [""] * getattr(row, "grid_before", 0))
            for cell in _below(row, "tc"):
                left, is_word = len(cells), cell.tag == qn("w:tc")
                width = min(100, cell.grid_span if is_word else cell.gridSpan)
                if is_word and cell.vMerge == "continue" and (span := spans.pop((top - 1, left), None)):
                    spans[top, left] = span._replace(height=span.height + 1)
                else:
                    spans[top, left] = Span(top, left, 1 if is_word else cell.rowSpan, width)
                is_covered = not is_word and (cell.hMerge or cell.vMerge)
                cells += ["" if is_covered else self.text(cell).strip(), *[""] * ((width - 1) * is_word)]
        spread(rows, [span for span in spans.values() if rows[span.top][span.left]], headings)
        return Piece(page=self._page, rows=rows, heading_rows=headings)

    def _linked(self, element: Any, attribute: str) -> Any:
        return parse_xml(self._part.rels[element.get(qn(attribute))].target_part.blob)

    def _chart(self, chart: Any) -> Iterator[Piece]:
        """A chart keeps a copy of its figures. Series that have the same labels make one table."""
        yield Piece(self.text(chart), self._page)
        tables: dict[tuple[str, ...], Rows] = {}
        for series in chart.iterfind(".//{*}ser"):
            values = _points(series.xpath("*[local-name() = 'val' or local-name() = 'yVal']"))
            labels = _points(series.xpath("*[local-name() = 'cat' or local-name() = 'xVal']"))
            rows = tables.setdefault(tuple(labels.values()), [["Label"]])
            rows += [
                [labels.get(at, str(at + 1))] + [""] * (len(rows[0]) - 1)
                for at in range(len(rows) - 1, min(5000, max([*values, *labels], default=-1) + 1))
            ]
            for at, row in enumerate(rows, -1):
                row.append(values.get(at, "") if at >= 0 else series.findtext("{*}tx//{*}v") or "Value")
        if not tables:
            self._unread.add("A chart was not read", self._page)
        yield from (Piece(page=self._page, rows=rows, heading_rows=1) for rows in tables.values())


def _points(holders: list[Any]) -> dict[int, str]:
    """A label may have several levels, and a number has its pattern."""
    found: dict[int, str] = {}
    for holder in holders:
        pattern = holder.findtext(".//{*}formatCode") or ""
        for depth, level in enumerate(holder.findall(".//{*}lvl") or [holder]):
            texts = {int(point.get("idx")): point.findtext("{*}v") or "" for point in level.iterfind(".//{*}pt")}
            for at in list(found) if depth else texts:  # an outer label is written once, for all up to the next
                text = texts.get(at) or texts.get(max((start for start in texts if start <= at), default=at), "")
                found[at] = f"{as_shown(text, pattern)} {found.get(at, '')}".strip()
    return found
