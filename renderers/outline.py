"""An answer as the pieces of a document, from which the Word, PowerPoint and Excel files are written.

A form gives its own in `Form.outline`, such as `[Figures(…), Chart(…), *said("Source: a.csv", "note")]`. One that
does not is read from its Markdown.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from renderers.quantities import formatting
from renderers.widget import Cell, Json

Style = Literal["body", "heading", "quote", "code", "note", "query"]
PRODUCT = re.compile(r"(?<=[\w)])\*(?=[\w(])", re.ASCII)
BEFORE_A_PARTICLE = re.compile(r"\*\*([^\s*][^*\n]*?[^\w\s*])\*\*(?=[^\W\d_])")
WORDS: Json = {"numeric": False, "plain": False, "digits": None, "kind": "category", "unit": ""}
"""A column whose cells are text already."""


class Span(NamedTuple):
    text: str
    marks: frozenset[str] = frozenset()
    """Any of `strong`, `em`, `s` and `code_inline`."""
    link: str = ""


@dataclass(frozen=True)
class Text:
    spans: Sequence[Span]
    style: Style = "body"
    level: int = 0
    """A heading's rank, or how deep it stands in lists. A question has rank 1, a widget's title 2, and a tile's 3."""
    marker: str = ""
    """A list item's `•` or number."""

    @property
    def plain(self) -> str:
        """With each link's address after its words."""
        return "".join(text if link in ("", text) else f"{text} ({link})" for text, _, link in self.spans)


class KeyFigure(NamedTuple):
    label: str
    text: str
    remark: str = ""


@dataclass(frozen=True)
class Figures:
    figures: Sequence[KeyFigure]


@dataclass(frozen=True)
class Table:
    headings: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    columns: Sequence[Mapping[str, Any]]
    """Each as a grid's `ColumnView`."""
    language: str = "en"
    totals: Collection[int] = ()
    """The rows that sum up others."""
    is_detail: bool = False
    """The picture beside it says much the same, so a slide has it only in the speaker's notes."""

    def is_red(self, row: int, at: int) -> bool:
        cell = self.rows[row][at] if row >= 0 else None
        return self.columns[at].get("negatives") == "red" and isinstance(cell, int | float) and cell < 0

    def texts(self, row: Sequence[Cell]) -> list[str]:
        return [
            formatting.in_column(cell, column, self.language) for cell, column in zip(row, self.columns, strict=True)
        ]


@dataclass(frozen=True)
class Chart:
    table: Table
    """It stands in the chart's place where a file has no such type."""
    view: Json
    """The `type`, and any other option of a `ChartView`."""

    def numbers(self, at: int) -> list[Any]:
        return [row[at] if type(row[at]) in (int, float) else None for row in self.table.rows]

    @cached_property
    def places(self) -> list[int]:
        """The column along x, and then each series that is neither a band nor a line over the others. Or none."""
        columns, kind, band = self.table.columns, self.view["type"], self.view.get("band", [])
        lines = self.view.get("lines", []) if kind not in ("line", "area") else []
        places = [at for at in range(1, len(columns)) if at not in band and set(self.numbers(at)) - {None}]
        own = [at for at in places if at not in lines] or places
        is_named = kind == "scatter" and not columns[0]["numeric"] and len(own) > 1
        return own if is_named or not own else [0, *(own[-1:] if kind == "histogram" else own)]


Piece = Text | Figures | Table | Chart


def said(text: str, style: Style = "body", level: int = 0) -> list[Text]:
    """Plain text as a piece, or none if it is empty."""
    return [Text([Span(text)], style, level)] if text.strip() else []


def of_markdown(markdown: str) -> list[Piece]:
    try:
        return list(_blocks(SyntaxTreeNode(_MARKDOWN.parse(markdown)), Text([])))
    except RecursionError:  # emphasis may be nested without end
        return [*said(markdown)]


def _blocks(parent: SyntaxTreeNode, like: Text) -> Iterator[Piece]:
    for at, node in enumerate(parent.children):
        here = replace(like, marker="") if at else like
        if node.type == "heading":
            yield Text(list(_spans(node)), "heading", max(2, int(node.tag[1])))
        elif node.type == "paragraph":
            yield replace(here, spans=list(_spans(node)))
        elif node.type in ("fence", "code_block"):
            yield replace(here, spans=[Span(node.content.rstrip("\n"))], style="code")
        elif node.type == "list_item":
            marker = f"{int(parent.attrs.get('start', 1)) + at}." if parent.type == "ordered_list" else "•"
            item = replace(like, level=like.level + 1, marker=marker)
            yield from _blocks(node, item) if node.children else [item]
        elif node.type == "table":
            head, *body = (row.children for section in node.children for row in section.children)
            texts = [[Text(list(_spans(cell))).plain for cell in row] for row in (head, *body)]
            columns = [WORDS | {"numeric": cell.attrs.get("style") == "text-align:right"} for cell in head]
            yield Table(texts[0], texts[1:], columns)
        else:
            yield from _blocks(node, replace(here, style="quote") if node.type == "blockquote" else here)


def _spans(parent: SyntaxTreeNode, marks: frozenset[str] = frozenset(), link: str = "") -> Iterator[Span]:
    for node in parent.children:
        if node.children:
            address = str(node.attrs.get("href") or node.attrs.get("src") or "")
            is_safe = address.lower().startswith(("http://", "https://", "mailto:"))
            yield from _spans(node, marks | {node.type}, address if is_safe else link)
        elif text := "\n" if node.type.endswith("break") else node.token and node.content:
            yield Span(text, marks | {node.type}, link)


def _stars(state: StateInline, silent: bool) -> bool:
    """As web/src/page/Markdown.tsx has it, `2*3*4` is a product, and `**15%**입니다` is strong."""
    if not silent and PRODUCT.match(state.src, state.pos):
        state.pending, state.pos = state.pending + "*", state.pos + 1
        return True
    if silent or not (found := BEFORE_A_PARTICLE.match(state.src, state.pos, state.posMax)):
        return False
    end, (state.pos, state.posMax) = state.posMax, found.span(1)
    state.push("strong_open", "strong", 1)
    state.md.inline.tokenize(state)
    state.push("strong_close", "strong", -1)
    state.pos, state.posMax = found.end(), end
    return True


_MARKDOWN = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).enable(["table", "strikethrough"])
_MARKDOWN.inline.ruler.before("emphasis", "stars", _stars)
