"""Reads HTML, Markdown and plain text."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import cssselect2
import lxml.html
import tinycss2
from lxml import etree
from lxml.html.defs import block_tags
from markdown_it import MarkdownIt

from sources.documents.reading.pieces import HIDDEN, PICTURES, STRUCK, Piece, Unread
from sources.files.reading.cells import Span, raised, spread
from sources.files.reading.lines import decoded
from sources.terms import Note

BLOCKS = block_tags | {"article", "section", "main", "header", "footer", "aside", "figure", "details", "summary"}
BLOCKS -= {"del", "ins"}
UNSEEN = "//head | //script | //style | //template | //nav | //svg"
BUILT_IN = "[hidden] { display: none } s, del, strike { text-decoration: line-through } sup { vertical-align: super }"
MOST_SPANNED = 100


def _text_of(path: Path, unread: Unread) -> str:
    notes: list[Note] = []
    text = decoded(path.read_bytes(), None, notes)
    for note in notes:
        unread.add(f"{note} If its letters are wrong, save it as UTF-8")
    return text


def of_text(path: Path, unread: Unread) -> Iterator[Piece]:
    return map(Piece, re.split(r"\n\s*\n", _text_of(path, unread)))


def of_markdown(path: Path, unread: Unread) -> Iterator[Piece]:
    return _pieces(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(_text_of(path, unread)), unread)


def of_html(path: Path, unread: Unread) -> Iterator[Piece]:
    return _pieces(_text_of(path, unread), unread)


def _pieces(html: str, unread: Unread) -> Iterator[Piece]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    if (root := etree.fromstring(html.encode() or b" ", parser)) is None:
        return
    _apply_styles(root, unread)
    if root.xpath("//img | //svg | //canvas"):
        unread.add(PICTURES)
    if root.xpath("//script | //iframe | //object | //embed"):
        unread.add("Any text, table or chart that a script or a frame adds to the page was not read")
    for unseen in root.xpath(UNSEEN):
        unseen.drop_tree()
    for numbered in root.iter("ol"):
        start = int(given) if (given := numbered.get("start", "")[:6]).isdecimal() else 1
        for number, item in enumerate(numbered.findall("li") if numbered.get("type", "1") == "1" else (), start):
            first = item[0] if len(item) and item[0].tag == "p" and not (item.text or "").strip() else item
            first.text = f"{item.get('value', number)}. {first.text or ''}"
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


def _apply_styles(root: Any, unread: Unread) -> None:
    """Leaves the text as a browser shows it, by the styles that the file itself has."""
    matcher = cssselect2.Matcher()
    for rule in tinycss2.parse_stylesheet(" ".join([BUILT_IN, *root.xpath("//style[not(@media = 'print')]/text()")])):
        with suppress(cssselect2.SelectorError):
            for selector in cssselect2.compile_selector_list(rule.prelude) if rule.type == "qualified-rule" else ():
                matcher.add_selector(selector, _declared(rule.content))
    styled = []
    for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
        matched = [declared for _, _, pseudo, declared in matcher.match(wrapper) if not pseudo]
        styled.append((wrapper.etree_element, [*matched, _declared(wrapper.etree_element.get("style", ""))]))
    for element, declared in reversed(styled):
        style = {name: value for some in declared for name, value in some.items()}
        is_struck = "line-through" in style.get("text-decoration", "") + style.get("text-decoration-line", "")
        is_gone = style.get("display") == "none"
        if (is_struck or is_gone or style.get("visibility") == "hidden") and element.tag not in ("html", "body"):
            if element.text_content().strip():
                unread.add(STRUCK if is_struck else HIDDEN)
            element.text, element[:] = "", []
            if is_gone:  # otherwise a cell keeps its place
                element.drop_tree()
        elif style.get("vertical-align") == "super":
            element.text, element[:] = raised(element.text_content()), []


def _declared(rules: Any) -> dict[str, str]:
    found = (rule for rule in tinycss2.parse_blocks_contents(rules) if rule.type == "declaration")
    return {rule.lower_name: tinycss2.serialize(rule.value).strip().lower() for rule in found}


def _spaced(text: str | None) -> str:
    return re.sub(r"\s+", " ", text or "")


def _whole(element: Any) -> list[Piece]:
    """An element that is read in one go. A table round headings or other tables only lays out the page."""
    if heading := re.fullmatch(r"h([1-6])", element.tag):
        return [Piece(element.text_content(), level=int(heading[1]))]
    if element.tag == "pre":
        return [Piece(element.text_content())]
    if element.tag == "table" and not element.xpath(".//table | .//h1 | .//h2 | .//h3"):
        return [Piece(element.xpath("string(caption)")), _table(element)]
    return []


def _table(table: Any) -> Piece:
    for inner in table.iter():
        inner.text, inner.tail = _spaced(inner.text), "\n" * (inner.tag in {"br", *BLOCKS}) + _spaced(inner.tail)
    lines = list(table.iter("tr"))
    grid: list[dict[int, str]] = [{} for _ in lines]
    spans = []
    for at, line in enumerate(lines):
        column = 0
        for cell in line.iter("th", "td"):
            while column in grid[at]:
                column += 1
            spans.append(span := Span(at, column, _span(cell, "rowspan"), _span(cell, "colspan")))
            for row in grid[at : at + span.height]:
                row |= dict.fromkeys(range(column, column + span.width), "")
            grid[at][column] = cell.text_content()
    rows = [[row.get(column, "") for column in range(max(row, default=-1) + 1)] for row in grid]
    headings = len(list(takewhile(lambda line: line.xpath("parent::thead or not(td[normalize-space()])"), lines)))
    spread(rows, spans, headings)
    return Piece(rows=rows, heading_rows=headings)


def _span(cell: Any, name: str) -> int:
    given = cell.get(name, "").strip()[:6]
    return max(1, min(int(given), MOST_SPANNED)) if given.isdecimal() else 1
