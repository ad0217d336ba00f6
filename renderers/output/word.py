"""A report as a Word document."""

import io
import itertools
from collections.abc import Sequence
from datetime import UTC, datetime
from html import escape
from typing import Any

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt, RGBColor

from renderers.language import pick
from renderers.outline import Figures, Span, Table, Text
from renderers.output import charts
from renderers.output.lines import MINUS, columns_within, writable
from renderers.output.look import BORDER, MUTED, RED, SUBTLE, Look
from renderers.output.panels import Panel
from renderers.output.report import Section, on_paper

MOST_ROWS = 2000
WIDTH, CHART_HEIGHT = Mm(170), Mm(82)
TABLE_SIZE = 9
STYLES = {"body": "Normal", "quote": "Quote", "code": "Code", "note": "Note", "query": "Code"}
MARKS = {"strong": "bold", "em": "italic", "s": "strike"}
W = nsdecls("w")


def document(title: str, report: Sequence[Section], look: Look) -> bytes:
    """Queries stand at the end, each under the heading that it belongs to."""
    pages, queries, heading = _Pages(title, report[0].language, look), list[Text](), ""
    pieces = list(on_paper(report, look, MOST_ROWS))
    for piece, following in itertools.zip_longest(pieces, pieces[1:]):
        has_note = isinstance(following, Text) and following.style == "note"
        if isinstance(piece, Text) and piece.style == "query":
            queries += [Text([Span(heading)], "note"), piece] if heading else [piece]
        elif isinstance(piece, Text):
            heading = piece.plain if piece.style == "heading" else heading
            if piece is not pieces[0] or piece.plain != title:
                pages.text(piece)
        elif isinstance(piece, Figures):
            pages.figures(piece)
        elif isinstance(piece, Table):
            pages.table(piece)
        else:
            pages.chart(piece).paragraph_format.keep_with_next = has_note
    if queries:
        for text in [Text([Span(pick(report[0].language, en="Queries", ko="쿼리"))], "heading", 2), *queries]:
            pages.text(text).paragraph_format.keep_with_next = text.style != "query"
    pages.file.save(output := io.BytesIO())
    return output.getvalue()


class _Pages:
    def __init__(self, title: str, language: str, look: Look) -> None:
        self.file: Any = docx.Document()
        self.look, self._numbers = look, itertools.count(1)
        look.apply(self.file.part.package)
        about, page, styles = self.file.core_properties, self.file.sections[0], self.file.styles
        about.title, about.author, about.comments, about.language = writable(title)[:255], "", "", language
        about.created = about.modified = datetime.now(UTC)
        page.page_width, page.page_height = Mm(210), Mm(297)
        page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
        page.footer.paragraphs[0].alignment = 2
        page.footer.paragraphs[0]._p.append(
            parse_xml(f'<w:fldSimple {W} w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>')
        )
        for name in ("Code", "Note", "Cell"):
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        headings = {f"Heading {level}": (max(11, 18 - 2 * level), look.ink, 16, 6) for level in range(1, 7)}
        for name, (size, color, before, after) in {
            **{"Title": (22, look.ink, 0, 14), "Normal": (10.5, "171A21", 0, 8), "Quote": (10.5, MUTED, 0, 8)},
            **{
                "Code": (8.5, "171A21", 0, 8),
                "Note": (8.5, MUTED, 0, 5),
                "Cell": (TABLE_SIZE, "171A21", 3, 3),
                **headings,
            },
        }.items():
            font, spacing = styles[name].font, styles[name].paragraph_format
            font.size, font.color.rgb = Pt(size), RGBColor.from_string(color)
            spacing.space_before, spacing.space_after = Pt(before), Pt(after)
        styles["Code"].font.name, styles["Cell"].paragraph_format.line_spacing = "Courier New", 1
        styles["Title"].element.pPr.remove_all("w:pBdr")
        if title:
            self.file.add_paragraph(writable(title), "Title")

    def text(self, text: Text) -> Any:
        is_heading, is_bullet = text.style == "heading", text.marker == "•"
        name = f"Heading {text.level}" if is_heading else "List Bullet" if is_bullet else STYLES[text.style]
        paragraph = self.file.add_paragraph(f"{text.marker}\t" if text.marker and not is_bullet else "", name)
        if depth := 0 if is_heading else text.level + (text.style == "quote"):
            indents = paragraph.paragraph_format
            indents.left_indent, indents.first_line_indent = Pt(20 * depth), Pt(-20 if text.marker else 0)
        for words, marks, link in text.spans:
            run, is_code = paragraph.add_run(), "code_inline" in marks or text.style in ("code", "query")
            run._r.extend(parse_xml(f"<w:r {W}>{_words(words, is_code=is_code)}</w:r>"))
            for mark in marks & MARKS.keys():
                setattr(run.font, MARKS[mark], True)
            if "code_inline" in marks:
                run.font.name = "Courier New"
            if link:
                run.font.underline, run.font.color.rgb = True, RGBColor.from_string(self.look.ink)
                key = self.file.part.relate_to(link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
                paragraph._p.append(anchor := parse_xml(f'<w:hyperlink {nsdecls("w", "r")} r:id="{key}"/>'))
                anchor.append(run._r)
        return paragraph

    def figures(self, piece: Figures) -> None:
        across = len(piece.figures) if len(piece.figures) <= 4 else 3
        small, large = f'<w:color w:val="{MUTED}"/>', f'<w:b/><w:color w:val="{self.look.ink}"/><w:sz w:val="28"/>'
        cells = [
            _cell(_line(label, small) + _line(text, large) + (remark and _line(remark, small)), SUBTLE)
            for label, text, remark in piece.figures
        ]
        cells += [_cell(_line(""), SUBTLE)] * (-len(cells) % across)
        self._add([_row(cells[at : at + across]) for at in range(0, len(cells), across)], [1 / across] * across)

    def table(self, table: Table) -> None:
        """Its XML is written whole, since python-docx takes a millisecond for a cell."""
        texts = [table.headings, *map(table.texts, table.rows)]
        for shares in columns_within(texts, WIDTH.pt / TABLE_SIZE):
            rows = []
            for at, row in enumerate(texts, -1):
                font = '<w:b/><w:color w:val="FFFFFF"/>' if at < 0 else "<w:b/>" if at in table.totals else ""
                fill = self.look.ink if at < 0 else SUBTLE if at in table.totals else ""
                keep = "<w:keepNext/>" if at < 1 or len(texts) <= 12 else ""
                cells = []
                for place in shares:
                    color = f'<w:color w:val="{RED}"/>' if table.is_red(at, place) else ""
                    side = '<w:jc w:val="right"/>' if table.columns[place]["numeric"] else ""
                    cells.append(_cell(_line(row[place], font + color, keep + side), fill))
                rows.append(_row(cells, is_head=at < 0))
            self._add(rows, list(shares.values()))

    def _add(self, rows: list[str], shares: list[float]) -> None:
        lines = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="{BORDER}"/>' for side in ("bottom", "insideH"))
        grid = "".join(f'<w:gridCol w:w="{round(WIDTH.twips * share)}"/>' for share in shares)
        options = f'<w:tblW w:w="5000" w:type="pct"/><w:tblBorders>{lines}</w:tblBorders><w:tblLayout w:type="fixed"/>'
        gap = self.file.add_paragraph()
        gap.paragraph_format.line_spacing, gap.paragraph_format.space_after = Pt(8), 0
        gap._p.addprevious(
            table := parse_xml(f"<w:tbl {W}><w:tblPr>{options}</w:tblPr><w:tblGrid>{grid}</w:tblGrid></w:tbl>")
        )
        table.extend(map(parse_xml, rows))

    def chart(self, panel: Panel) -> Any:
        number, package = next(self._numbers), self.file.part.package
        xml, rows = charts.embedded(panel, self.look, 9)
        part = Part(PackURI(f"/word/charts/chart{number}.xml"), CONTENT_TYPE.DML_CHART, xml, package)
        book = Part(PackURI(f"/word/embeddings/chart{number}.xlsx"), CONTENT_TYPE.SML_SHEET, rows, package)
        part.relate_to(book, RELATIONSHIP_TYPE.PACKAGE)
        key, paragraph = self.file.part.relate_to(part, RELATIONSHIP_TYPE.CHART), self.file.add_paragraph()
        drawing = (
            f'<w:drawing {nsdecls("w", "wp", "a", "c", "r")}><wp:inline><wp:extent cx="{WIDTH}" cy="{CHART_HEIGHT}"/>'
            f'<wp:docPr id="{number}" name="Chart {number}"/><a:graphic>'
            '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">'
            f'<c:chart r:id="{key}"/></a:graphicData></a:graphic></wp:inline></w:drawing>'
        )
        paragraph.add_run()._r.append(parse_xml(drawing))
        return paragraph


def _words(text: str, *, is_code: bool = False) -> str:
    start, parts = '<w:t xml:space="preserve">', [writable(text)] if is_code else MINUS.split(writable(text))
    words = f"</w:t><w:noBreakHyphen/>{start}".join(map(escape, parts))
    return start + words.replace("\n", f"</w:t><w:br/>{start}").replace("\t", f"</w:t><w:tab/>{start}") + "</w:t>"


def _line(text: str, font: str = "", options: str = "") -> str:
    words = _words(text)
    return f'<w:p><w:pPr><w:pStyle w:val="Cell"/>{options}</w:pPr><w:r><w:rPr>{font}</w:rPr>{words}</w:r></w:p>'


def _cell(lines: str, fill: str) -> str:
    shade = fill and f'<w:tcPr><w:shd w:val="clear" w:fill="{fill}"/></w:tcPr>'
    return f"<w:tc>{shade}{lines}</w:tc>"


def _row(cells: list[str], *, is_head: bool = False) -> str:
    return f"<w:tr {W}><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * is_head}</w:trPr>{''.join(cells)}</w:tr>"
