"""Reads HTML, Markdown and plain text."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lxml.html
from lxml import etree
from lxml.html.defs import block_tags
from markdown_it import MarkdownIt

from sources.documents.reading.pieces import Piece
from sources.files.reading.lines import decoded

BLOCKS = block_tags | {"article", "section", "main", "header", "footer", "aside", "figure", "details", "summary"}
UNSEEN = "//head | //script | //style | //template | //nav | //svg | //*[@hidden][parent::*]"
MOST_SPANNED = 100


def _text_of(path: Path) -> str:
    return decoded(path.read_bytes(), None, [])


def of_text(path: Path, notes: list[str]) -> Iterator[Piece]:
    return map(Piece, re.split(r"\n\s*\n", _text_of(path)))


def of_markdown(path: Path, notes: list[str]) -> Iterator[Piece]:
    return _pieces(MarkdownIt("commonmark").enable("table").render(_text_of(path)))


def of_html(path: Path, notes: list[str]) -> Iterator[Piece]:
    return _pieces(_text_of(path))


def _pieces(html: str) -> Iterator[Piece]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    if (root := etree.fromstring(html.encode() or b" ", parser)) is None:
        return
    for unseen in root.xpath(UNSEEN):
        unseen.drop_tree()
    held: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in BLOCKS:
            yield Piece("".join(held))
            held = []
        if event == "end":
            held.append("\n" * (element.tag == "br") + _spaced(element.tail))
        elif whole := _whole(element):
            yield from whole
            walk.skip_subtree()
        else:
            held.append(_spaced(element.text))
    yield Piece("".join(held))


def _spaced(text: str | None) -> str:
    return re.sub(r"\s+", " ", text or "")


def _whole(element: Any) -> list[Piece]:
    """An element that is read in one go. A table round headings or other tables only lays out the page."""
    if heading := re.fullmatch(r"h([1-6])", element.tag):
        return [Piece(element.text_content(), level=int(heading[1]))]
    if element.tag == "pre":
        return [Piece(element.text_content())]
    if element.tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3"):
        return [Piece(element.xpath("string(caption)")), Piece(rows=_rows(element))]
    return []


def _rows(table: Any) -> list[list[str]]:
    """A merged cell's text stands in each place that it covers."""
    for inner in table.iter("br", *BLOCKS):
        inner.tail = f" {inner.tail or ''}" if inner is not table else inner.tail
    lines = list(table.iter("tr"))
    grid: list[dict[int, str]] = [{} for _ in lines]
    for at, line in enumerate(lines):
        column = 0
        for cell in line.iter("th", "td"):
            while column in grid[at]:
                column += 1
            covered = dict.fromkeys(range(column, column + _span(cell, "colspan")), cell.text_content())
            for row in grid[at : at + _span(cell, "rowspan")]:
                row |= covered
    return [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: Any, name: str) -> int:
    given = cell.get(name, "").strip()[:6]
    return max(1, min(int(given), MOST_SPANNED)) if given.isdecimal() else 1
