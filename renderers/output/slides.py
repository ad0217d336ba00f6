"""A report as PowerPoint slides. A heading starts a slide, and what does not fit goes on to the next."""

import io
import itertools
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import pptx
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR, MSO_AUTO_SIZE, PP_ALIGN
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.opc.package import Part
from pptx.oxml.ns import qn
from pptx.util import Pt

from renderers.language import pick
from renderers.outline import Figures, KeyFigure, Piece, Span, Table, Text, said
from renderers.output import charts
from renderers.output.lines import MINUS, columns_within, width_of, wrapped, writable
from renderers.output.look import MUTED, RED, SUBTLE, Look
from renderers.output.panels import Panel
from renderers.output.report import Section, on_paper

MOST_ROWS = 60
LEFT, WIDTH, TOP, BOTTOM = 48, 864, 96, 516
"""The room for content, in points, on a slide of 960 by 540."""
SIZES = {"note": 11, "code": 13}
BODY_SIZE, TABLE_SIZE, LEADING, GAP, INDENT = 17, 14, 1.25, 10, 24
LEAST_CHART, SHORT_LEAD = 215, 100
"""A lead-in that is no taller than this shares the slide of the heading that follows it."""
MOST_BESIDE, SIDE, LONGEST_FOOT = 5, 220, 160
NO_TABLE_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"


def deck(title: str, report: Sequence[Section], look: Look) -> bytes:
    """Queries, and tables that are only a picture's details, are in the speaker's notes."""
    slides = _Slides(title, report[0].language, look)
    placed = [(piece, section.filters) for section in report for piece in _pieces(section, look)]
    pieces = [None, *(piece for piece, _ in placed), None]
    for at, (piece, slides.filters) in enumerate(placed, 1):
        if isinstance(piece, Text) and piece.style == "query":
            notes = slides.current().notes_slide.notes_text_frame
            notes.text = f"{notes.text}\n{writable(piece.plain)}".strip()
        elif isinstance(piece, Text):
            slides.heading(piece) if piece.style == "heading" else slides.text(piece)
        elif isinstance(piece, Figures):
            if not _beside(piece, pieces[at + 1]):
                slides.figures(piece)
        else:
            texts: list[Any] = list(itertools.takewhile(_is_remark, pieces[at + 1 : at + 9]))
            heights = itertools.accumulate(_height(text) for text in texts if text.style != "query")
            if isinstance(piece, Table):
                slides.table(piece, max((height for height in heights if height < 80), default=0))
            else:
                below = max((height for height in heights if height < 150), default=0)
                slides.chart(piece, below, _beside(pieces[at - 1], piece))
    return slides.saved()


def _pieces(section: Section, look: Look) -> list[Text | Figures | Table | Panel]:
    """Notes in a row are one paragraph. One on filters is left to the foot of the slide, if it fits there."""
    shown, details = list[Piece](), list[Text]()
    for piece in section.pieces:
        if isinstance(piece, Text) and piece.style == "heading":
            shown, details = [*shown, *details], []
        if isinstance(piece, Table) and piece.is_detail:
            rows = [piece.headings, *map(piece.texts, piece.rows[:MOST_ROWS])]
            rows += [["…"]] if len(piece.rows) > MOST_ROWS else []
            details += said("\n".join(map(" | ".join, rows)), "query")
        elif isinstance(piece, Text) and piece.plain in section.filters and len(piece.plain) <= LONGEST_FOOT:
            continue
        elif (
            shown
            and isinstance(last := shown[-1], Text)
            and isinstance(piece, Text)
            and last.style == piece.style == "note"
        ):
            shown[-1] = replace(last, spans=[*last.spans, Span("\n"), *piece.spans])
        else:
            shown.append(piece)
    return list(on_paper([section._replace(pieces=[*shown, *details])], look, MOST_ROWS))


def _beside(figures: object, chart: object) -> Sequence[KeyFigure]:
    """The key figures that stand to the left of the chart that follows them."""
    if isinstance(figures, Figures) and isinstance(chart, Panel) and len(figures.figures) <= MOST_BESIDE:
        return () if any(figure.remark for figure in figures.figures) else figures.figures
    return ()


def _is_remark(piece: object) -> bool:
    return isinstance(piece, Text) and piece.style != "heading"


def _lines(text: Text) -> tuple[list[str], float]:
    """Its lines, and the height of each."""
    size, words = SIZES.get(text.style, BODY_SIZE), "".join(span.text for span in text.spans)
    ems = (WIDTH - INDENT * min(8, text.level + (text.style == "quote"))) / size
    return wrapped(words, ems * (0.75 if text.style == "code" else 1)), size * LEADING


def _height(text: Text) -> float:
    lines, height = _lines(text)
    return len(lines) * height + GAP


def _between(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    places = itertools.accumulate((len(span.text) for span in spans), initial=0)
    cut = (
        span._replace(text=span.text[max(0, start - at) : max(0, end - at)])
        for span, at in zip(spans, places, strict=False)
    )
    return [span for span in cut if span.text]


class _Slides:
    def __init__(self, title: str, language: str, look: Look) -> None:
        self.file: Any = pptx.Presentation()
        self.look, self.language, self.title, self.rank = look, language, title, 0
        self.slide: Any = None
        self.box: Any = None
        """The text box that the next paragraph joins."""
        self.top: float = TOP
        self.filters: Sequence[str] = ()
        """Those of the piece that is being placed."""
        self._feet: dict[int, set[str]] = {}
        look.apply(self.file.part.package)
        about, master = self.file.core_properties, self.file.slide_master
        about.title, about.author, about.comments, about.last_modified_by = writable(title)[:255], "", "", ""
        about.created = about.modified = datetime.now(UTC)
        self.file.slide_width, self.file.slide_height = Pt(960), Pt(540)
        for shape in (shape for holder in (master, *master.slide_layouts) for shape in holder.placeholders):
            for edge in shape.element.xpath(".//a:off | .//a:xfrm/a:ext"):  # the template is 720 points wide
                key = "x" if edge.get("x") else "cx"
                edge.set(key, str(int(edge.get(key)) * 4 // 3))
        if title:
            cover = self._titled(title, 170, 160, 40)
            cover.background.fill.solid()
            cover.background.fill.fore_color.rgb = RGBColor.from_string(look.ink)
            for run in cover.shapes.title.text_frame.paragraphs[0].runs:
                run.font.color.rgb = RGBColor(255, 255, 255)

    def saved(self) -> bytes:
        for key, filters in self._feet.items():
            frame = self.file.slides.get(key).shapes.add_textbox(*map(Pt, (LEFT, BOTTOM - 6, WIDTH, 28))).text_frame
            frame.word_wrap, frame.margin_left, frame.margin_top = True, 0, 0
            words = textwrap.shorten(" ".join(sorted(filters)), LONGEST_FOOT, placeholder=" …")
            _write(frame.paragraphs[0], [Span(words, frozenset({"strong"}))], 10, self.look.ink)
        self.file.save(output := io.BytesIO())
        return output.getvalue()

    def _use(self, room: float) -> Any:
        """A slide with that much room for the piece, which gets its filters."""
        slide = self.current(room)
        if self.filters:
            self._feet.setdefault(slide.slide_id, set()).update(self.filters)
        return slide

    def _titled(self, title: str, top: int = 24, height: int = 64, size: int = 26) -> Any:
        slide = self.file.slides.add_slide(self.file.slide_layouts.get_by_name("Title Only"))
        shape = slide.shapes.title
        shape.left, shape.top, shape.width, shape.height = map(Pt, (LEFT, top, WIDTH, height))
        self._entitle(slide, title, size)
        return slide

    def _entitle(self, slide: Any, title: str, size: int = 26) -> None:
        frame, room = slide.shapes.title.text_frame, slide.shapes.title.height.pt
        while size > 8 and len(wrapped(title, 0.92 * WIDTH / size)) * size * LEADING > room:
            size -= 2
        frame.clear()
        frame.margin_left, frame.paragraphs[0].alignment = 0, PP_ALIGN.LEFT
        _write(frame.paragraphs[0], [Span(title, frozenset({"strong"}))], size, self.look.ink)

    def current(self, room: float = 0) -> Any:
        """A slide that has that much room left, unless none could."""
        if not self.slide or (self.top > TOP and self.top + room > BOTTOM):
            more = pick(self.language, en=" (continued)", ko=" (계속)") if self.slide and self.title else ""
            self.slide, self.top, self.box = self._titled(self.title + more), TOP, None
        return self.slide

    def _take(self, height: float) -> tuple[Any, ...]:
        """The place of a shape of that height, on a slide that has room for it."""
        self._use(height)
        self.box, self.top = None, self.top + height + GAP
        return tuple(map(Pt, (LEFT, self.top - height - GAP, WIDTH, height)))

    def heading(self, text: Text) -> None:
        is_bare = not self.slide or (self.box and len(self.slide.shapes) == 2 and self.top <= TOP + SHORT_LEAD)
        if is_bare and 0 < self.rank < text.level:  # the slide keeps its question or its dashboard's title
            self.text(Text([Span(text.plain, frozenset({"strong"}))]))
        elif is_bare and self.slide and not self.rank:
            self._entitle(self.slide, text.plain)
        else:
            if self.rank:
                self.current()
            self.slide = None
        self.title, self.rank = text.plain, text.level

    def text(self, text: Text) -> None:
        (lines, height), start = _lines(text), 0
        while lines:
            slide = self._use(min(len(lines), 6) * height)
            fitting = max(1, int((BOTTOM - self.top) / height))
            end, tall = start + len("".join(lines[:fitting])), len(lines[:fitting]) * height + GAP
            if self.box:
                paragraph = self.box.text_frame.add_paragraph()
            else:
                self.box = slide.shapes.add_textbox(*map(Pt, (LEFT, self.top, WIDTH, 0)))
                frame = self.box.text_frame
                frame.word_wrap, frame.margin_left, frame.margin_right, frame.margin_top = True, 0, 0, 0
                paragraph = frame.paragraphs[0]
            self.box.height, self.top = self.box.height + Pt(tall), self.top + tall
            spans = _between(text.spans, start, end)
            if text.style == "code":
                spans = [span._replace(marks=frozenset({"code_inline"})) for span in spans]
            _write(paragraph, spans, SIZES.get(text.style, BODY_SIZE), MUTED if text.style in ("note", "quote") else "")
            paragraph.space_after, options = Pt(GAP), paragraph._p.get_or_add_pPr()
            options.set("marL", str(Pt(INDENT * min(8, text.level + (text.style == "quote")))))
            if text.marker:
                options.set("indent", str(Pt(-INDENT)))
                number = {"type": "arabicPeriod", "startAt": text.marker[:-1]}
                is_counted = 0 < int(text.marker[:-1] or 0) < 2**15
                options.append(
                    options.makeelement(
                        *((qn("a:buAutoNum"), number) if is_counted else (qn("a:buChar"), {"char": text.marker}))
                    )
                )
            text, lines, start = replace(text, marker=""), lines[fitting:], end

    def figures(self, piece: Figures) -> None:
        across = len(piece.figures) if len(piece.figures) <= 4 else 3
        width = (WIDTH + GAP) / across - GAP
        for start in range(0, len(piece.figures), across):
            row = piece.figures[start : start + across]
            size = max(12, min(28, *(int((width - 30) / (1.1 * width_of(text) or 1)) for _, text, _ in row)))
            lines = [[(text, own) for text, own in zip(figure, (13, size, 12), strict=True) if text] for figure in row]
            tall = max(
                sum(len(wrapped(text, (width - 24) / own)) * own * LEADING for text, own in card) for card in lines
            )
            left, top, _, height = self._take(min(tall + 20, BOTTOM - TOP))
            for at, figure in enumerate(row):
                self._card(figure, size, left + Pt(at * (width + GAP)), top, Pt(width), height)

    def _card(self, figure: KeyFigure, size: int, *place: int) -> None:
        card = self.slide.shapes.add_textbox(*place)
        card.fill.solid()
        card.fill.fore_color.rgb, frame = RGBColor.from_string(SUBTLE), card.text_frame
        frame.word_wrap, frame.auto_size, frame.vertical_anchor = True, MSO_AUTO_SIZE.NONE, MSO_ANCHOR.MIDDLE
        frame.margin_left, frame.margin_top, frame.margin_bottom = Pt(12), 0, 0
        _write(frame.paragraphs[0], [Span(figure.label)], min(13, size), MUTED)
        _write(frame.add_paragraph(), [Span(figure.text, frozenset({"strong"}))], size, self.look.ink)
        if figure.remark:
            _write(frame.add_paragraph(), [Span(figure.remark)], 12, MUTED)

    def chart(self, panel: Panel, below: float, figures: Sequence[KeyFigure]) -> None:
        """It leaves that much room for the words that follow it, and has these key figures on its left."""
        self.current(LEAST_CHART + below + GAP)
        (left, top, width, height), package = self._take(BOTTOM - self.top - below - GAP), self.file.part.package
        for at, figure in enumerate(figures):
            each = min(76, height.pt / len(figures))
            size = max(10, int(min(24, each - 27, (SIDE - 30) / (1.1 * width_of(figure.text) or 1))))
            self._card(figure, size, left, top + Pt(at * each), Pt(SIDE), Pt(each - 5))
        aside = Pt(SIDE + GAP if figures else 0)
        place = left + aside, top, width - aside, height
        xml, rows = charts.embedded(panel, self.look, 12)
        part = Part(package.next_partname("/ppt/charts/chart%d.xml"), CONTENT_TYPE.DML_CHART, package, xml)
        book = Part(package.next_partname("/ppt/embeddings/chart%d.xlsx"), CONTENT_TYPE.SML_SHEET, package, rows)
        part.relate_to(book, RELATIONSHIP_TYPE.PACKAGE)
        self.slide.shapes._add_chart_graphicFrame(self.slide.part.relate_to(part, RELATIONSHIP_TYPE.CHART), *place)

    def table(self, table: Table, below: float) -> None:
        """Each slide repeats the headings. A row that is taller than half a slide becomes several."""
        texts = [table.headings, *map(table.texts, table.rows)]
        for shares in columns_within(texts, WIDTH / TABLE_SIZE):
            rows = []
            for at, row in enumerate(texts, -1):
                cells = [wrapped(row[place], share * WIDTH / TABLE_SIZE - 1.2) for place, share in shares.items()]
                for start in range(0, max(map(len, cells)), 10):
                    parts = [lines[start : start + 10] for lines in cells]
                    rows.append((at, list(map("".join, parts)), max(map(len, parts)) * TABLE_SIZE * LEADING + 9))
            head, *rows = rows
            whole = head[2] + sum(height for *_, height in rows) + below + GAP
            self.current(whole if whole <= BOTTOM - TOP else BOTTOM - TOP - SHORT_LEAD)
            while True:
                ends = itertools.accumulate((height for *_, height in rows), initial=self.top + head[2])
                count = max(1, sum(end + below + GAP <= BOTTOM for end in ends) - 1)
                self._grid([head, *rows[:count]], shares, table)
                if not (rows := rows[count:]):
                    break
                self.current(BOTTOM)

    def _grid(self, rows: list[tuple[int, list[str], float]], shares: dict[int, float], table: Table) -> None:
        place = self._take(sum(height for *_, height in rows))
        grid = self.slide.shapes.add_table(len(rows), len(shares), *place).table
        grid._tbl.tblPr[0].text, grid.horz_banding = NO_TABLE_STYLE, False
        for column, share in zip(grid.columns, shares.values(), strict=True):
            column.width = Pt(WIDTH * share)
        for row, (at, texts, height) in zip(grid.rows, rows, strict=True):
            row.height, marks = Pt(height), frozenset({"strong"} if at < 0 or at in table.totals else ())
            for cell, text, column in zip(row.cells, texts, shares, strict=True):
                cell.fill.solid()
                cell.fill.fore_color.rgb = RGBColor.from_string(
                    self.look.ink if at < 0 else SUBTLE if at % 2 else "FFFFFF"
                )
                cell.vertical_anchor, paragraph = MSO_ANCHOR.MIDDLE, cell.text_frame.paragraphs[0]
                paragraph.alignment = PP_ALIGN.RIGHT if table.columns[column]["numeric"] else PP_ALIGN.LEFT
                color = "FFFFFF" if at < 0 else RED if table.is_red(at, column) else ""
                _write(paragraph, [Span(text, marks)], TABLE_SIZE, color)


def _write(paragraph: Any, spans: Sequence[Span], size: int, color: str) -> None:
    for words, marks, link in spans:
        words = words if "code_inline" in marks else MINUS.sub("\N{NON-BREAKING HYPHEN}", words)
        for at, line in enumerate(writable(words).split("\n")):
            if at:
                paragraph.add_line_break()
            run = paragraph.add_run()
            run.text, run.font.size, run.font.bold, run.font.italic = line, Pt(size), "strong" in marks, "em" in marks
            run.font.color.rgb = RGBColor.from_string(color or "171A21")
            run.font.name, run.hyperlink.address = "Courier New" if "code_inline" in marks else None, link or None
            if "s" in marks:
                run.font._rPr.set("strike", "sngStrike")
    paragraph._p.get_or_add_endParaRPr().set(
        "sz", str(100 * size)
    )  # or an empty cell is as tall as the template's text
