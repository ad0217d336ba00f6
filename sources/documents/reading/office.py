"""Reads Word and PowerPoint files."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import docx
import pptx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from docx.table import Table
from lxml import etree

from sources.documents.reading.pieces import Piece
from sources.terms import FileError

COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
"""How both an encrypted file and one from before 2007 start."""
# python-docx's own `text` leaves out tracked insertions, content controls and text boxes.
SHOWN = etree.XPath(
    "(.//w:t | .//w:r/w:tab | .//w:br | .//w:noBreakHyphen | .//w:p | .//m:oMath)"
    "[not(ancestor::w:del or ancestor::w:moveFrom or ancestor::*[local-name() = 'Fallback'] or ../w:rPr/w:vanish)]",
    namespaces={"w": nsmap["w"], "m": nsmap["m"]},
)
SIGNS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:p"): "\n", qn("w:noBreakHyphen"): "-"}
SIGNS[qn("m:oMath")] = "[equation]"  # its text alone would make ab of a fraction


def _opened(path: Path, library: Callable[[Any], Any], suffix: str) -> Any:
    with path.open("rb") as file:
        if file.read(4) == COMPOUND_FILE:
            raise FileError(f"it is locked with a password, or in an old format. Save a copy as {suffix} without one.")
        try:
            return library(file)
        except (BadZipFile, KeyError, ValueError, etree.XMLSyntaxError):
            raise FileError(f"it is damaged, or is not a {suffix} file.") from None


def of_word(path: Path, notes: list[str]) -> Iterator[Piece]:
    document = _opened(path, docx.Document, ".docx")
    levels = {style.style_id: _level(style.name or "") for style in document.styles}
    yield from _within(document.element.body, document, levels)
    for related in document.part.rels.values():
        if related.reltype in (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES):
            texts = [text for note in parse_xml(related.target_part.blob) if (text := _text(note).strip())]
            yield from [Piece("Notes", level=1), *map(Piece, texts)] if texts else ()


def _level(style: str) -> int:
    """Word stores the names of its own styles in English, whatever language it shows them in."""
    return int(found[1]) if (found := re.fullmatch(r"heading (\d)", style.lower())) else int(style == "Title")


def _within(parent: Any, document: Any, levels: dict[str, int]) -> Iterator[Piece]:
    for element in parent:
        if element.tag == qn("w:p"):
            yield Piece(_text(element), level=levels.get(element.style, 0))
        elif element.tag == qn("w:tbl"):
            rows = Table(element, document).rows
            yield Piece(rows=[[""] * row.grid_cols_before + [_text(cell._tc) for cell in row.cells] for row in rows])
        else:
            yield from _within(element, document, levels)


def _text(element: Any) -> str:
    return "".join(SIGNS.get(one.tag) or one.text or "" for one in SHOWN(element))


def of_slides(path: Path, notes: list[str]) -> Iterator[Piece]:
    for number, slide in enumerate(_opened(path, pptx.Presentation, ".pptx").slides, 1):
        title = slide.shapes.title
        named = title.text.strip() if title is not None else ""
        yield Piece(named, number, level=1)
        yield from _of_shapes([shape for shape in slide.shapes if shape != title], number)
        if slide.has_notes_slide and (spoken := slide.notes_slide.notes_text_frame) is not None:
            yield Piece(spoken.text, number)


def _of_shapes(shapes: Any, number: int) -> Iterator[Piece]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _of_shapes(shape.shapes, number)
        elif shape.has_text_frame:
            yield Piece(shape.text_frame.text, number)
        elif getattr(shape, "has_table", False):
            yield Piece(page=number, rows=[[cell.text for cell in row.cells] for row in shape.table.rows])
