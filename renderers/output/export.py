"""A widget or a whole answer as a file to take away."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from renderers import forms
from renderers.answer.carrying import carrying
from renderers.answer.live import Live
from renderers.answer.moving import as_left
from renderers.answer.parts import Answer, Block, Carried, Prose
from renderers.check import edit_mark, edit_note, markdown
from renderers.markup import escape
from renderers.output import document, saved_answer, theme
from renderers.output.images import defused
from renderers.output.markdown import whole
from renderers.widget import Cell, Context, Json, SpecError, Widget

Format = Literal["html", "docx", "pptx", "xlsx", "csv", "md"]
FORMATS: tuple[Format, ...] = get_args(Format)
OFFICE = ("docx", "pptx", "xlsx")
STARTS_A_FORMULA = re.compile(r"\s*[=+@]|\s*-.|[\t\r]", re.DOTALL)
HARMLESS = re.compile(r"[+-]\d+|\+\d{1,3} [\d ().-]+|[+-] [^\W\d][\w ,.]*")
"""web/src/grid/saves.ts has the same two patterns."""
MIME = {
    "html": "text/html; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "pptx": "application/vnd.openxmlformats-officedocument.presentationml.presentation",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
}


def export(
    widget: Widget, format: str, state: Json | None = None, tokens: Mapping[str, str] | None = None
) -> tuple[str, str, bytes]:
    """The file's name, its media type and its content, with the controls as `state` left them. Raises SpecError."""
    answer = Answer([Block(widget.form, widget=widget, id="widget", name="widget")], widget.language)
    states = {"widget": state or {}}
    if format == "html":
        return export_widget(carrying(answer, states, Context()), "widget", format, tokens or {}, states)
    return export_widget(as_left(answer, states, Context()), "widget", format, tokens or {}, {})


def export_widget(
    answer: Answer, widget_id: str, format: str, tokens: Mapping[str, str], states: Json
) -> tuple[str, str, bytes]:
    """One widget of an answer, which must be as the person left it unless the file is a web page.

    A web page holds no other widget, so one that reads others must have been moved to their values already.
    """
    block, widget = next(found for found in answer.widgets if found[0].id == widget_id)
    if format not in FORMATS:
        raise SpecError(f"format: {format!r} is not one of {', '.join(FORMATS)}.")
    if format in ("xlsx", "csv") and not forms.get(widget.form).sheets:
        raise SpecError(f"format: a {widget.form} cannot be saved as .{format}. Use .html or .md.")
    if format == "html":
        carried = answer.carried and [
            Carried(inputs, Answer([part for part in moved.blocks if part.id == widget_id], refreshed=moved.refreshed))
            for inputs, moved in answer.carried
        ]
        live = Live(Answer([block], answer.language, carried=carried))
        following = live.graph() if live.groups() else None
        content = theme.apply(document.standalone(widget, states.get(widget_id), following), tokens).encode()
    elif format in ("docx", "pptx"):
        alone = Answer([block, Prose([widget.say], is_plain=True)], widget.language)
        content = office([("", alone, "")], widget.spec.get("title", ""), format, tokens)
    else:
        content = _content([widget], format, tokens)
    return f"{stem_of(widget.spec.get('title', '')) or widget.form}.{format}", MIME[format], content


def export_answer(
    answer: Answer, format: str, tokens: Mapping[str, str], states: Json | None = None
) -> tuple[str, str, bytes]:
    """The same for a whole answer. `states` are by widget id. A spreadsheet holds each widget that has numbers."""
    widgets = list(answer.widgets)
    title = next((widget.spec["title"] for _, widget in widgets if widget.spec.get("title")), "")
    if format in OFFICE:
        content = office([("", answer, "")], title, format, tokens)
    elif format == "html":
        content = saved_answer.page([("", answer)], title, tokens, states).encode()
    elif format == "md":
        content = (defused(whole(answer)) + "\n").encode()
    elif not widgets:
        raise SpecError(f"format: an answer with no widget cannot be saved as .{format}. Use .html or .md.")
    else:
        with_numbers = [(block, widget) for block, widget in widgets if forms.get(widget.form).sheets] or widgets[:1]
        if len(with_numbers) == 1 or format not in FORMATS:
            return export_widget(answer, with_numbers[0][0].id, format, tokens, {})
        content = _content([widget for _, widget in with_numbers], format, tokens)
    return f"{stem_of(title) or 'answer'}.{format}", MIME[format], content


def office(turns: Sequence[tuple[str, Answer, str]], title: str, format: str, tokens: Mapping[str, str]) -> bytes:
    """A Word, PowerPoint or Excel file. Each turn has its question, its answer, and why it failed if it did."""
    from renderers.output import look, report, slides, word, workbook  # their libraries are slow to import

    sections = [section for turn in turns or [("", Answer(), "")] for section in report.sections(*turn)]
    if format == "xlsx":
        widgets = [section.widget for section in sections if section.widget and forms.get(section.widget.form).sheets]
        return workbook.workbook(widgets, look.Look(tokens), sections)
    return (word.document if format == "docx" else slides.deck)(title, sections, look.Look(tokens))


def stem_of(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", title))[:60]


def _content(widgets: Sequence[Widget], format: str, tokens: Mapping[str, str]) -> bytes:
    if format == "md":
        texts = (text for widget in widgets for text in (markdown(widget), escape(widget.say)))
        return "\n\n".join(filter(None, texts)).encode() + b"\n"
    if format == "xlsx":
        from renderers.output import look, workbook  # XlsxWriter is slow to import

        return workbook.workbook(widgets, look.Look(tokens))
    text, rows = io.StringIO(), list[Sequence[Cell]]()
    for widget in widgets:
        if len(widgets) > 1:  # they stand one under another, each under its title
            rows += [*([[]] if rows else []), [widget.spec.get("title") or widget.form]]
        rows += forms.get(widget.form).cells(widget)
        rows += [[], [edit_note(widget)]] if edit_mark(widget) else []
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Korean


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula. A phone number or a dashed remark can call nothing."""
    if isinstance(cell, float):  # a spreadsheet's 15 digits drop the noise of a long sum
        return float(f"{cell:.15g}")
    return (
        f"'{cell}" if isinstance(cell, str) and STARTS_A_FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell
    )
