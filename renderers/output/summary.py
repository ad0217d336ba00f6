"""The sheet on which a workbook of whole answers opens. It has their words, and leads to the sheets with their rows."""

from collections.abc import Mapping, Sequence

from renderers.outline import Chart, Figures, Text
from renderers.output import charts
from renderers.output.lines import wrapped, writable
from renderers.output.look import MUTED
from renderers.output.report import Section, undrawn_note
from renderers.output.sheet import Sheet
from renderers.widget import Json

COLUMNS, EMS = 6, 62
MOST_ROWS = 20
"""A longer table is only on its own sheet."""
MOST_LINES = 20
"""A row can be only so tall."""


def summary(sheet: Sheet, report: Sequence[Section], places: Mapping[int, Sequence[str]]) -> None:
    """`places` has the names of each widget's own sheets, by its `id`."""
    book, ink, row = sheet.book, f"#{sheet.look.ink}", 0
    small, figure = {"font_size": 9, "font_color": f"#{MUTED}"}, book.add_format({"bold": True, "align": "right"})
    styles: dict[str, Json] = {
        "note": small,
        "query": small,
        "quote": {"italic": True},
        "code": {"font_name": "Courier New"},
    }

    def write(text: str, style: Mapping[str, object], size: int = 11) -> None:
        nonlocal row
        lines, look = (
            wrapped(writable(text), EMS * 11 / size),
            book.add_format({"text_wrap": True, "valign": "vcenter", **style}),
        )
        for start in range(0, len(lines), MOST_LINES):
            sheet.cells.merge_range(row, 0, row, COLUMNS - 1, "", look)
            sheet.write(row, 0, "".join(part := lines[start : start + MOST_LINES]), look)
            sheet.cells.set_row(row, 1.35 * size * len(part) + size / 2)
            row += 1

    for section in report:
        for piece in section.pieces:
            if isinstance(piece, Text) and piece.style == "heading":
                size, row = max(11, 18 - 2 * piece.level), row + bool(row)
                write(piece.plain, {"bold": True, "font_size": size, "font_color": ink}, size + 1)
            elif isinstance(piece, Text):
                style = styles.get(piece.style, {}) | {"indent": min(8, piece.level)}
                write(
                    f"{piece.marker} {piece.plain}" if piece.marker else piece.plain, style, style.get("font_size", 11)
                )
            elif isinstance(piece, Figures):
                for label, text, remark in piece.figures:
                    sheet.write(row, 0, label)
                    sheet.write(row, 1, text, figure)
                    sheet.write(row, 2, remark, book.add_format(small | {"indent": 1}))
                    row += 1
            elif isinstance(piece, Chart) and (below := charts.insert(sheet, row, 0, piece)) > row:
                row = below
            else:
                table = piece.table if isinstance(piece, Chart) else piece
                if id(section.widget) not in places or len(table.rows) <= MOST_ROWS:
                    sheet.table(row, table)
                    row += len(table.rows) + 2
                if isinstance(piece, Chart):
                    write(undrawn_note(piece), small, 9)
        for name in places.get(id(section.widget), ()):
            sheet.cells.write_url(
                row, 0, f"internal:'{name}'!A1", book.add_format({"font_color": ink, "underline": 1}), f"→ {name}"
            )
            row += 1
    sheet.cells.set_column(0, 0, 36)
    sheet.cells.set_column(1, COLUMNS - 1, 17)
    sheet.cells.hide_gridlines(2)
    sheet.cells.activate()
