"""Reads a PDF. PDFium gives the text quickly. pdfplumber is far slower, so it sees only pages that may hold a table."""

import time
from collections.abc import Iterator
from contextlib import closing
from io import BufferedReader
from pathlib import Path
from unicodedata import east_asian_width

import pdfplumber
import pypdfium2 as pdfium

from sources.documents.reading.pieces import Piece
from sources.terms import FileError

TABLE_SECONDS = 10.0
LEAST_LINE = 5
"""In points."""
CELL_PADDING = 6
"""Word shades a cell with a box inside a box, which would be read as three columns."""
MARGIN = 0.25
"""A table that breaks across pages ends, and starts again, within this share of the page from its edge."""
FULL_LINE = 0.8
"""A line that is this share of the page's longest was broken by the margin, and not by its writer."""


def pieces(path: Path, notes: list[str]) -> Iterator[Piece]:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise FileError("it is locked with a password. Save a copy without one.") from None
        raise FileError("it is damaged, or is not a PDF.") from None
    scanned, has_text = [], False
    with closing(document), path.open("rb") as file:
        tables = _Tables(file, notes)
        for number, page in enumerate(document, 1):
            with closing(page):
                text = page.get_textpage().get_text_range()
                has_text |= bool(text.strip())
                if not text.strip() and _has_picture(page):
                    scanned.append(number)
                is_ruled = bool(text.strip()) and _is_ruled(page)
            yield from (Piece(paragraph, number) for paragraph in _paragraphs(text))
            yield from tables.of_page(number) if is_ruled else ()
    if not has_text:
        raise FileError("it has no text, only pictures, as a scan does. Run text recognition (OCR) on it first.")
    if scanned:
        listed = ", ".join(map(str, scanned[:20])) + ", …" * (len(scanned) > 20)
        notes.append(f"Pages that are pictures with no text were not read: {listed}.")


def _has_picture(page: pdfium.PdfPage) -> bool:
    """Letters that were turned into outlines are one too."""
    return next(page.get_objects(), None) is not None


def _is_ruled(page: pdfium.PdfPage) -> bool:
    """A table has lines both ways. A rule under a running head has only one."""
    is_tall = is_wide = False
    for path in page.get_objects([pdfium.raw.FPDF_PAGEOBJ_PATH]):
        left, bottom, right, top = path.get_bounds()
        is_tall, is_wide = is_tall or top - bottom > LEAST_LINE, is_wide or right - left > LEAST_LINE
        if is_tall and is_wide:
            return True
    return False


class _Tables:
    """Finds the tables of each page in turn, and sees where one runs on from the page before."""

    def __init__(self, file: BufferedReader, notes: list[str]) -> None:
        self._file, self._notes = file, notes
        self._pdf: pdfplumber.pdf.PDF | None = None
        self._spent = 0.0
        self._runs_on: tuple[int, list[int]] | None = None
        """The next page, and the edges of the columns of a table that reached the foot of its own."""

    def of_page(self, number: int) -> list[Piece]:
        started, found = time.process_time(), None
        if self._spent < TABLE_SECONDS:
            try:
                found = list(self._found(number))
            except pdfplumber.utils.exceptions.PdfminerException:  # it is stricter than PDFium
                self._notes.append(f"Any table on page {number} is read only as text.")
            self._spent += time.process_time() - started
            if self._spent >= TABLE_SECONDS:
                self._notes.append(f"Tables after page {number} are read only as text.")
        if found is None and self._runs_on and self._runs_on[0] == number:
            return [Piece(page=number, runs_on=True)]
        return found or []

    def _found(self, number: int) -> Iterator[Piece]:
        self._pdf = self._pdf or pdfplumber.open(self._file)
        with closing(self._pdf.pages[number - 1]) as page:
            for table in page.find_tables({"snap_x_tolerance": CELL_PADDING}):
                # In the order of position, the padding of one cell would be shuffled into the text of the next.
                rows = [[cell or "" for cell in row] for row in table.extract(use_text_flow=True)]
                edges = sorted({round(cell[0]) for cell in table.cells})
                runs_on = self._runs_on == (number, edges) and table.bbox[1] < page.height * MARGIN
                if runs_on or sum(sum(map(bool, row)) > 1 for row in rows) > 1:  # less is a frame round some text
                    self._runs_on = (number + 1, edges) if table.bbox[3] > page.height * (1 - MARGIN) else None
                    yield Piece(page=number, rows=rows, runs_on=runs_on)


def _paragraphs(text: str) -> Iterator[str]:
    lines = [line.strip() for line in text.splitlines()]
    widths = [len(line) if line.isascii() else sum(1 + (east_asian_width(c) == "W") for c in line) for line in lines]
    full, held = max(40, FULL_LINE * max(widths, default=0)), []
    for line, width in zip(lines, widths, strict=True):
        held.append(line)
        if width < full:
            yield " ".join(held)
            held = []
    yield " ".join(held)
