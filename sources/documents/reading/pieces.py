"""What every reader gives, and how that is cut into passages."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from textwrap import wrap

from renderers.passage import Passage
from sources.files.reading.lines import plain

CHARACTERS = 1000
"""The most in one passage."""
HEADING_CHARACTERS = 120
SENTENCE_END = re.compile(r"(?<=[.!?。])\s+")
UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\xad\ud800-\uf8ff\ufffe\uffff]")
"""Control characters, soft hyphens, and the private signs that symbol fonts use for bullets."""

STRUCK = "Struck-out text was left out"
HIDDEN = "Hidden text was left out"
PICTURES = "Pictures, and any words in them, were not read"
UNSURE = "A table could not be read for certain, so it is given only as text"

Rows = list[list[str]]


class Unread:
    """What of a document was not read, or not for certain. The person and the model are both told."""

    def __init__(self, part: str = "page") -> None:
        self._part = part
        self._pages: dict[str, set[int]] = {}

    def add(self, what: str, page: int = 0) -> None:
        self._pages.setdefault(what, set()).update([page] if page else [])

    def __iter__(self) -> Iterator[str]:
        for what, pages in self._pages.items():
            listed = ", ".join(map(str, sorted(pages)[:20])) + ", …" * (len(pages) > 20)
            yield f"{what} ({self._part} {listed})." if pages else f"{what}."


@dataclass(frozen=True)
class Piece:
    """A paragraph, a heading or a table."""

    text: str = ""
    page: int = 0
    level: int = 0
    """From 1, if it is a heading."""
    rows: Rows = field(default_factory=list)
    heading_rows: int = 0
    """How many of them the file marks as headings."""
    runs_on: bool = False
    """Its rows are more of the table before it. With no rows, the rest of that table could not be read."""


def clean(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", plain(UNPRINTABLE.sub("", text))).strip()


def _on_one_line(cell: str) -> str:
    """With only a space between them, 188 above 140 would be 188 140."""
    return " ".join(re.sub(r"(?<=\d)\s*\n\s*(?=\d)", "; ", clean(cell)).split())


def cut(pieces: Iterable[Piece], tables: list[Piece]) -> Iterator[Passage]:
    """No passage crosses a page or a heading. `tables` gets each table, with no rows if it is not whole."""
    headings: dict[int, str] = {}
    held = blank = Passage(key="", file="", text="")
    is_bare = False  # the newest heading has had nothing under it
    for piece in pieces:
        text = clean(piece.text)
        rows = [cells for row in piece.rows if any(cells := list(map(_on_one_line, row)))]
        if piece.runs_on and not piece.rows and tables:
            tables[-1].rows.clear()
        if not (text or rows or (piece.level and piece.page)):  # a slide with no title still ends the one before
            continue
        is_heading = bool(piece.level) and len(text) <= HEADING_CHARACTERS
        if is_heading and is_bare and piece.level <= max(headings):
            yield replace(held, text=headings[max(headings)])
        is_bare = is_heading and bool(text)
        if is_heading:
            headings = {level: one for level, one in headings.items() if level < piece.level}
            headings[piece.level] = " ".join(text.split())
        here = replace(blank, page=piece.page, heading=" › ".join(list(headings.values())[-3:]))
        if is_heading or rows or piece.page != held.page or len(held.text) + len(text) >= CHARACTERS:
            yield from [held] * bool(held.text)
            held = here
        if rows:
            stated = sum(any(map(clean, row)) for row in piece.rows[: piece.heading_rows])
            yield from _of_table(replace(piece, rows=rows, heading_rows=stated * (stated < len(rows))), here, tables)
        elif not is_heading:
            *whole, rest = _packed(SENTENCE_END.split(text), " ") if len(text) > CHARACTERS else [text]
            yield from (replace(here, text=one) for one in whole)
            held = replace(here, text=f"{held.text}\n{rest}".strip())
    if held.text or is_bare:
        yield replace(held, text=held.text or headings[max(headings)])


def _of_table(piece: Piece, here: Passage, tables: list[Piece]) -> Iterator[Passage]:
    """Each passage of a long table starts with its first row."""
    rows = piece.rows
    if piece.runs_on and tables and tables[-1].rows:
        rows = rows[1:] if rows[0] == tables[-1].rows[0] else rows
        tables[-1].rows.extend(rows)
        here = replace(here, table=len(tables))
    elif len(rows) > 1 and max(map(len, rows)) > 1:
        tables.append(piece)
        here, rows = replace(here, table=len(tables)), rows[1:]
    lines, head = [" | ".join(row) for row in rows], f"{' | '.join(tables[-1].rows[0])}\n" if here.table else ""
    if len(head) > CHARACTERS // 2:
        lines, head = [head.strip(), *lines], ""
    return (replace(here, text=head + one) for one in _packed(lines, "\n", CHARACTERS - len(head)))


def _packed(parts: Sequence[str], joint: str, most: int = CHARACTERS) -> list[str]:
    """Texts of about the same length, so that the last is no scrap."""
    total = sum(map(len, parts)) + len(parts)
    even = total / max(1, ceil(total / most))
    packed: list[str] = []
    for part in (one for whole in parts for one in (wrap(whole, most) if len(whole) > most else [whole])):
        if packed and len(packed[-1]) < even and len(packed[-1]) + len(part) < most:
            packed[-1] += joint + part
        else:
            packed.append(part)
    return packed
