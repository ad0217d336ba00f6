"""A widget or a whole answer as a file to take away."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Literal, get_args

from renderers.answer.moving import GRIDS, as_left, on_screen
from renderers.answer.parts import Answer
from renderers.check import markdown, source_of
from renderers.forms import dashboard, grid
from renderers.markup import escape
from renderers.output import document, saved_answer, theme
from renderers.output.markdown import whole
from renderers.quantities import dates
from renderers.quantities.headings import with_unit
from renderers.widget import Cell, Json, SpecError, Widget

Format = Literal["html", "xlsx", "csv", "md"]
FORMATS: tuple[Format, ...] = get_args(Format)
SPREADSHEETS = ("table", "chart", "dashboard", "calculator")
STARTS_A_FORMULA = re.compile(r"\s*[=+@]|\s*-.|[\t\r]", re.DOTALL)
HARMLESS = re.compile(r"[+-]\d+|\+\d{1,3} [\d ().-]+|[+-] [^\W\d][\w ,.]*")
"""web/src/grid/saves.ts has the same two patterns."""
MIME = {
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
}


def export(
    widget: Widget, format: str, state: Json | None = None, tokens: Mapping[str, str] | None = None
) -> tuple[str, str, bytes]:
    """The file's name, its media type and its content. Raises SpecError if the form has no such format."""
    if format not in FORMATS:
        raise SpecError(f"format: {format!r} is not one of {', '.join(FORMATS)}.")
    if format in ("xlsx", "csv") and widget.form not in SPREADSHEETS:
        raise SpecError(f"format: a {widget.form} cannot be saved as .{format}. Use .html or .md.")
    return (
        f"{stem_of(widget.spec.get('title', '')) or widget.form}.{format}",
        MIME[format],
        _content(widget, format, state or {}, tokens or {}),
    )


def export_answer(
    answer: Answer, format: str, tokens: Mapping[str, str], states: Json | None = None
) -> tuple[str, str, bytes]:
    """The same for an answer. `states` are by widget id. A spreadsheet holds its first widget that has numbers."""
    widgets = [(widget, (states or {}).get(block.id)) for block, widget in answer.widgets]
    title = next((widget.spec["title"] for widget, _ in widgets if widget.spec.get("title")), "")
    if format in ("html", "md"):
        text = (
            saved_answer.page([("", answer)], title, tokens, states)
            if format == "html"
            else whole(as_left(answer, states or {})) + "\n"
        )
        return f"{stem_of(title) or 'answer'}.{format}", MIME[format], text.encode()
    if not widgets:
        raise SpecError(f"format: an answer with no widget cannot be saved as .{format}. Use .html or .md.")
    widget, state = next((found for found in widgets if found[0].form in SPREADSHEETS), widgets[0])
    return export(widget, format, state)


def stem_of(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", title))[:60]


def _content(widget: Widget, format: str, state: Json, tokens: Mapping[str, str]) -> bytes:
    if format == "html":
        return theme.apply(document.standalone(widget, state), tokens).encode()
    widget = on_screen(widget, state)
    if format == "md":
        return "\n\n".join(filter(None, [markdown(widget), escape(widget.say)])).encode() + b"\n"
    if format == "xlsx":
        from renderers.output.workbook import workbook  # XlsxWriter is slow to import

        return workbook(widget)
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in _rows(widget))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Korean


def _rows(widget: Widget) -> list[Sequence[Cell]]:
    """A grid as it is. A calculator's values, then its schedule. A dashboard's tiles, one under another."""
    if widget.form == "dashboard":
        return dashboard.stacked_rows(widget)
    rows: list[Sequence[Cell]] = []
    if widget.form == "calculator":
        shown = [one | {"value": widget.values[one["name"]]} for one in widget.compiled["outputs"] if not one["hidden"]]
        rows += [["", *widget.compiled["scenarios"]]] if widget.compiled["scenarios"] else []
        for one in [*widget.compiled["inputs"], *shown]:
            value, unit = (dates.iso(one["value"]), "") if one["unit"] in dates.UNITS else (one["value"], one["unit"])
            rows.append([with_unit(one["label"], unit), *(value if isinstance(value, list) else [value])])
    if widget.form in GRIDS:
        rows += [widget.spec["columns"], *widget.compiled["rows"]]
        if widget.spec.get("source", {}).get("cut"):
            rows += [[], [grid.cut_note(len(widget.spec["rows"]), widget.language)]]
    elif source := source_of(widget.spec):
        rows += [*([[]] if rows else []), source.columns, *source.rows]
    return rows


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula. A phone number or a dashed remark can call nothing."""
    if isinstance(cell, float):  # a spreadsheet's 15 digits drop the noise of a long sum
        return float(f"{cell:.15g}")
    return (
        f"'{cell}" if isinstance(cell, str) and STARTS_A_FORMULA.match(cell) and not HARMLESS.fullmatch(cell) else cell
    )
