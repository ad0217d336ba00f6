"""Whole answers as the pieces of one document, with all that is said of where their numbers came from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from renderers import forms, maths
from renderers.answer import citations
from renderers.answer.parts import Answer, Citation, Figure, Mark, Prose
from renderers.check import definitions_note, edit_note
from renderers.forms.dashboard import filter_note
from renderers.forms.tiles import NARROWED
from renderers.language import pick
from renderers.markup import escape
from renderers.outline import Chart, Figures, Piece, Table, Text, of_markdown, said
from renderers.output.look import Look
from renderers.output.panels import Panel, panels
from renderers.widget import Ref, Widget

LONGEST_HEADING = 160


class Section(NamedTuple):
    pieces: Sequence[Piece]
    language: str
    widget: Widget | None = None
    """The one that they are of."""
    filters: Sequence[str] = ()
    """What is said of each dashboard's filters that their numbers follow."""


def sections(question: str, answer: Answer, failure: str = "") -> Iterator[Section]:
    language, graph = answer.language, answer.graph

    def filters(refs: Iterable[Ref]) -> list[str]:
        names = sorted({ref.block for ref in graph.upstream(refs) if ref.name == f"#{NARROWED}"})
        return list(filter(None, (filter_note(graph.widgets[name]) for name in names)))

    if len(question) > LONGEST_HEADING or "\n" in question:
        yield Section(
            [*said(pick(language, en="Question", ko="질문"), "heading", 1), *said(question, "quote")], language
        )
    else:
        yield Section(said(question, "heading", 1), language)
    for part in answer.parts:
        if isinstance(part, Prose):
            read = (ref for segment in part.segments if isinstance(segment, Figure) for ref in segment.reads)
            yield Section(of_markdown(_in_symbols(part)), language, filters=filters(read))
        elif widget := part.widget:
            title, body = said(widget.spec.get("title", ""), "heading", 2), forms.get(widget.form).outline(widget)
            notes = [*said(edit_note(widget), "note"), *said(definitions_note(widget), "note")]
            yield Section([*title, *body, *notes], language, widget, filters(graph.of_block(part.name)))
        else:
            yield Section(said(part.note(language), "note"), language)
    lead = pick(language, en="To check:", ko="확인할 점:")
    pieces = [piece for doubt in answer.doubts for piece in of_markdown(f"**{lead}** {escape(doubt)}")]
    cited = of_markdown(citations.footnotes(citations.listed(answer)))
    for note in (*(text.plain for text in cited if isinstance(text, Text)), answer.refreshed_note, failure):
        pieces += said(note, "note")
    queries = [piece for query in answer.queries for piece in said(query, "query")]
    yield Section([*pieces, *queries, *of_markdown(answer.notice)], language)


def _in_symbols(prose: Prose) -> str:
    """Its Markdown, with its maths as plain symbols."""
    texts, opened = list[str](), None
    for segment in prose.segments:
        if not isinstance(segment, Mark) or segment.typeset.startswith("\\"):
            text = prose.piece(segment, typeset=True)
            texts.append(escape(text) if isinstance(segment, Citation) else text)
        elif opened is None:
            opened = len(texts)
        else:
            texts[opened:], opened = [escape(maths.as_symbols("".join(texts[opened:])))], None
    return "".join(texts)


def on_paper(report: Sequence[Section], look: Look, most_rows: int) -> Iterator[Text | Figures | Table | Panel]:
    """As pages and slides show it: charts as their panels, and tables with no more than that many rows."""
    for section in report:
        for piece in section.pieces:
            if not isinstance(piece, Chart):
                yield from _shortened(piece, most_rows, section.language) if isinstance(piece, Table) else [piece]
                continue
            drawn = panels(piece, look)
            yield from drawn
            if not drawn or piece.view["type"] == "waterfall":
                yield from _shortened(piece.table, most_rows, section.language)
            yield from said("" if drawn else undrawn_note(piece), "note")


def undrawn_note(chart: Chart) -> str:
    english = f"This file cannot draw the {chart.view['type']} chart, so it has its rows."
    return pick(
        chart.table.language, en=english, ko=f"이 파일에서는 {chart.view['type']} 차트를 그릴 수 없어 표로 실었습니다."
    )


def _shortened(table: Table, most: int, language: str) -> list[Table | Text]:
    """It keeps a last row of totals."""
    last = [table.rows[-1]] if len(table.rows) - 1 in table.totals else []
    if (count := len(table.rows) - len(last)) <= most:
        return [table]
    english = (
        f"These are the first {most:,} of {count:,} rows. The Excel file has those {count:,}."
        + " The total is of all." * len(last)
    )
    korean = (
        f"{count:,}행 중 처음 {most:,}행입니다. {count:,}행은 엑셀 파일에 있습니다."
        + " 합계는 전체 기준입니다." * len(last)
    )
    totals = {at for at in table.totals if at < most} | {most}
    kept = replace(table, rows=[*table.rows[:most], *last], totals=totals)
    return [kept, *said(pick(language, en=english, ko=korean), "note")]
