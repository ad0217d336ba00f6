"""Reads a PDF: each page's text in the order in which it is read, and the tables that are sure."""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from unicodedata import east_asian_width

import pypdfium2 as pdfium

from sources.documents.reading import hyphens, printed
from sources.documents.reading.pieces import PICTURES, STRUCK, UNSURE, Piece, Unread
from sources.documents.reading.printed import Box, Word
from sources.documents.reading.ruled import Ruled, tables_among
from sources.files.reading.cells import is_value
from sources.files.reading.layout import Line, heads
from sources.terms import FileError

TABLE_SECONDS = 15.0
"""After this long, only text is read, so that a long file is not refused whole."""
FOOT = 0.25
"""A table that was broken by the page ends within this share of it from its foot."""
MARGIN = 0.07
"""Only running heads and page numbers lie this near to the edge."""
FULL_LINE = 0.8
"""A line that is this share of the page's longest was broken by the margin, and not by its writer."""
PICTURED = 0.1
"""Pictures that cover less of a page are logos and banners."""
Lines = list[list[Word]]


@dataclass
class Page:
    number: int
    box: Box
    lines: Lines
    tables: list[Ruled]


def pieces(path: Path, unread: Unread) -> Iterator[Piece]:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise FileError("it is locked with a password. Save a copy without one.") from None
        raise FileError("it is damaged, or is not a PDF.") from None
    found: list[Piece] = []
    has_text, before, deadline = False, None, time.process_time() + TABLE_SECONDS
    with closing(document):
        document.init_forms()
        for number, source in enumerate(document, 1):
            is_late = bool(before) and time.process_time() > deadline
            with closing(source):
                page, typed = _read(source, number, document.formenv, is_late, unread)
            if is_late and before and before.tables and before.tables[-1].is_sure:  # it may go on
                found.append(Piece(page=number, runs_on=True))
            has_text |= bool(page.lines or typed)
            found += [Piece(text, number) for text in [*_paragraphs(_in_columns(page.lines)), *typed]]
            found += _tables(page, before, unread)
            before = page
    if not has_text:
        raise FileError("it has no text, only pictures, as a scan does. Run text recognition (OCR) on it first.")
    return hyphens.settled(found)


def _read(source: pdfium.PdfPage, number: int, form: object, is_late: bool, unread: Unread) -> tuple[Page, list[str]]:
    """The page, and what was typed into its fields."""
    rules, shades, pictured = printed.drawn_on(source)
    typed, strikes = printed.annotations_on(source, form)
    words, has_struck = printed.words_of(source, rules + strikes)
    if has_struck:
        unread.add(STRUCK, number)
    if pictured > PICTURED and printed.has_unseen_text(source):
        unread.add("The text was recognised from a scan, so any word or figure in it may be wrong", number)
    elif pictured > PICTURED or (not words and next(source.get_objects(), None)):  # letters may be outlines
        unread.add(PICTURES, number)
    lines, fields = printed.lines_of(words), []
    starts = [line[0].box for line in lines if not (line[0].turn or is_value(line[0].text))]
    rises = [after.bottom < box.top and abs(after.left - box.left) < printed.THIN for box, after in pairwise(starts)]
    if sum(rises) > max(4, len(rises) / 10):
        unread.add("The text is not stored in reading order, so a line may not belong to the heading before it", number)
    for name, value in typed:
        labels = [run for line in lines for run in line if run.box.right <= value.box.right and run.gap_to(value) < 20]
        label = max(labels, key=lambda run: run.box.right).text.rstrip(": _") if labels else ""
        fields.append(" ".join(filter(None, [label, name and f"[{name}]:", value.text])))
    left, bottom, right, top = source.get_bbox()
    tables = tables_among([*words, *(value for _, value in typed)], rules, shades) if words and not is_late else []
    if is_late and rules:
        unread.add("The file is long, so any tables are given only as text", number)
    return Page(number, Box(left, -top, right, -bottom), lines, tables), list(dict.fromkeys(fields))


def _tables(page: Page, before: Page | None, unread: Unread) -> Iterator[Piece]:
    """Leaves in the page only those that are tables, for the next page to go on from."""
    found, page.tables = page.tables, []
    for table in found:
        last = before.tables[-1] if before and before.tables and not page.tables else None
        runs_on = bool(before and last and _runs_on(last, before, table, page, unread))
        if not (runs_on or table.is_table):
            continue
        page.tables.append(table)
        if last and runs_on:
            table.is_sure &= last.is_sure
            yield from [Piece(page=page.number, runs_on=True)] if last.is_sure and not table.is_sure else ()
        if table.is_sure:
            yield Piece(page=page.number, rows=table.rows, runs_on=runs_on)
        else:
            unread.add(UNSURE, page.number)
        table.heading = last.heading if last and runs_on else table.rows[0]


def _runs_on(last: Ruled, before: Page, table: Ruled, page: Page, unread: Unread) -> bool:
    """It must have the same columns, nothing before it, and either the same headings or a record for its first row."""
    frame = before.box.turned(last.turn)
    is_at_foot = last.box.bottom > frame.bottom - FOOT * frame.height or not last.is_sure  # its end is unknown
    if table.turn != last.turn or len(table.widths) != len(last.widths):
        return False
    is_repeated, first, records = table.rows[0] == last.heading, Line.of(table.rows[0]), [*map(Line.of, last.rows[-3:])]
    has_values = any(record.values for record in records)
    if not is_at_foot if is_repeated or not has_values else any(heads(first, record) for record in records):
        return False
    # A page's number changes, so digits count only above the table, where `Table 2` may stand.
    below = {re.sub(r"\d", "", text) for text in _texts(before, last.turn, last.box.bottom, frame.bottom)}
    below -= {re.sub(r"\d", "", text) for text in _texts(page, last.turn, last.box.bottom, frame.bottom)}
    above = _texts(page, last.turn, frame.top, table.box.top) - _texts(before, last.turn, frame.top, table.box.top)
    if ((below or above) and last.is_sure) or not table.has_columns_of(last):
        if is_at_foot:
            unread.add("A table may be more of the one on the page before, but was read apart from it", page.number)
        return False
    table.is_sure &= is_repeated or has_values  # among words alone, nothing tells headings from a record
    # A row with no figures beside the break may be a section's title, or half of a row that the page has cut.
    at_break = [last.rows[-1], *table.rows[is_repeated:][:1]]
    table.is_sure &= not has_values or all(any(map(is_value, row)) for row in at_break if any(row))
    return True


def _texts(page: Page, turn: int, top: float, bottom: float) -> set[str]:
    frame = page.box.turned(turn)
    top, bottom = max(top, frame.top + MARGIN * frame.height), min(bottom, frame.bottom - MARGIN * frame.height)
    between = Box(frame.left, top, frame.right, bottom)
    return {run.text for line in page.lines for run in line if between.holds(run.seen_from(turn))}


def _in_columns(lines: Lines) -> Lines:
    """Some programs draw each line right across two columns of prose. Those are put one after the other."""
    ordered: Lines = []
    at = 0
    while at < len(lines):
        end, gutter = at, lines[at][-1].box.left - printed.THIN
        while len(lines[at]) > 1 and end < len(lines) and _is_parted(lines[end], gutter, lines[max(at, end - 1)]):
            end += 1
        left = [runs for line in lines[at:end] if (runs := [run for run in line if run.box.left < gutter])]
        right = [runs for line in lines[at:end] if (runs := [run for run in line if run.box.left >= gutter])]
        is_prose = _is_prose(left) and _is_prose(right)
        ordered += [*_in_columns(left), *right] if is_prose else [lines[at]]
        at = end if is_prose else at + 1
    return ordered


def _is_parted(line: Sequence[Word], gutter: float, above: Sequence[Word]) -> bool:
    is_next = -1 < line[0].base - above[0].base < 3 * line[0].box.height
    return is_next and not any(run.box.left < gutter < run.box.right for run in line)


def _is_prose(lines: Lines) -> bool:
    """Its lines are long, and mostly go on with the sentence of the line before, as a table's cells do not."""
    texts = [line[-1].text for line in lines]
    going_on = [text for text in texts[1:] if text[0].isalpha() and not text[0].isupper()]
    return len(texts) > 1 and 2 * len(going_on) >= len(texts) - 1 and sum(map(_width, texts)) > 18 * len(texts)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(sign) == "W") for sign in text)


def _paragraphs(lines: Lines) -> Iterator[str]:
    """A line with wide gaps is a row of some table, and stays a line of its own."""
    # PDFium marks a broken word only if its hyphen is the plain one.
    texts = [re.sub(r"(?<=\w)\u2010$", "\xad", " ".join(run.text for run in line)) for line in lines]
    full, held = max(40, FULL_LINE * max(map(_width, texts), default=0)), ""
    for line, text in zip(lines, texts, strict=True):
        if len(line) > 1:
            yield held
            held = ""
        held += text if text.endswith("\xad") else f"{text} "
        if (len(line) > 1 or _width(text) < full) and not text.endswith("\xad"):
            yield held
            held = ""
    yield held
