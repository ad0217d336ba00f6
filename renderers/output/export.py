"""A widget as a file to take away."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, get_args

from renderers.check import check, markdown, source_of
from renderers.markup import escape
from renderers.output import document
from renderers.quantities import formatting
from renderers.widget import Cell, Context, Json, SpecError, Widget

Format = Literal["html", "xlsx", "csv", "md"]
FORMATS: tuple[Format, ...] = get_args(Format)
MIME = {
    "html": "text/html; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "md": "text/markdown; charset=utf-8",
}


def export(widget: Widget, format: str, state: Json | None = None) -> tuple[str, str, bytes]:
    """The file's name, its media type and its content. Raises SpecError if the form has no such format."""
    if format not in FORMATS:
        raise SpecError(f"format: {format!r} is not one of {', '.join(FORMATS)}.")
    if format in ("xlsx", "csv") and widget.form not in ("table", "chart", "calculator"):
        raise SpecError(f"format: a {widget.form} cannot be saved as .{format}. Use .html or .md.")
    stem = "-".join(re.findall(r"[^\W_]+", widget.spec.get("title", "")))[:60] or widget.form
    return f"{stem}.{format}", MIME[format], _content(widget, format, state or {})


def _content(widget: Widget, format: str, state: Json) -> bytes:
    if format == "html":
        return document.standalone(widget, state).encode()
    widget = _as_left(widget, state)
    if format == "md":
        return "\n\n".join(filter(None, [markdown(widget), escape(widget.say)])).encode() + b"\n"
    if format == "xlsx":
        from renderers.output.workbook import workbook

        return workbook(widget)
    text = io.StringIO()
    csv.writer(text).writerows([_inert(cell) for cell in row] for row in _rows(widget))
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel garbles Korean


def _as_left(widget: Widget, state: Json) -> Widget:
    """The widget checked again with its controls where a person left them."""
    moved = state.get("inputs")
    if not isinstance(moved, dict) or not moved or "inputs" not in widget.spec:
        return widget
    inputs = []
    for entry in widget.spec["inputs"]:
        value = moved.get(entry["name"], entry["value"])
        if value != entry["value"] and isinstance(value, int | float):
            reach = {"min": min(entry["min"], value), "max": max(entry["max"], value)} if "min" in entry else {}
            entry = entry | reach | {"value": value, "assumed": False}
        inputs.append(entry)
    again = check(widget.spec | {"inputs": inputs}, Context())
    # The sentence's own words may hold the first values.
    return widget if inputs == widget.spec["inputs"] else replace(again, say="")


def _rows(widget: Widget) -> list[Sequence[Cell]]:
    """A grid as it is. A calculator's values, then its schedule."""
    rows: list[Sequence[Cell]] = []
    if widget.form == "calculator":
        rows += [[formatting.header(one["label"], one["unit"]), one["value"]] for one in widget.compiled["inputs"]]
        shown = [one for one in widget.compiled["outputs"] if not one["hidden"]]
        rows += [[formatting.header(one["label"], one["unit"]), widget.values[one["name"]]] for one in shown]
    if source := source_of(widget.spec):
        rows += [*([[]] if rows else []), source.columns, *source.rows]
    return rows


def _inert(cell: Cell) -> Cell:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and re.match(r"\s*[=+@]|\s*-.|[\t\r]", cell, re.DOTALL) else cell
