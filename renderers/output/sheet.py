"""One sheet of an Excel workbook, and values as its cells hold them."""

from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from renderers.formulas.program import PATTERNS
from renderers.outline import Table
from renderers.output.look import Look
from renderers.quantities import formatting
from renderers.widget import Cell

OPTIONS = {"in_memory": True, "use_future_functions": True}
NEGATIVES = {"brackets": "{0}_);({0})", "red": "{0};[Red]-{0}"}
EXACT = 10**15
"""Excel keeps 15 digits of a number."""


class Sheet:
    """Writes text as text, whatever it starts with."""

    def __init__(self, book: Any, look: Look, name: str) -> None:
        self.book, self.look, self.cells = book, look, book.add_worksheet(name)
        self.cells.fit_to_pages(1, 0)

    def style(self, unit: str, digits: int | None, negatives: str = "", **more: Any) -> Any:
        pattern = NEGATIVES.get(negatives, "{0}").format(number_format(unit, digits))
        return self.book.add_format({"num_format": pattern, **more})

    def write(self, row: int, column: int, value: Cell, style: Any = None) -> None:
        if isinstance(value, str):
            self.cells.write_string(row, column, value.encode(errors="replace").decode(), style)
        elif value is not None:
            self.cells.write(row, column, value, style)

    def headings(self, row: int, texts: Sequence[str], numeric: Container[int] = ()) -> None:
        style = {"bold": True, "font_color": "#FFFFFF", "bg_color": f"#{self.look.ink}"}
        for at, text in enumerate(texts):
            self.write(row, at, text, self.book.add_format(style | _aligned(at, at in numeric)))

    def table(self, top: int, table: Table) -> list[Any]:
        """Gives the style of each column."""
        self.headings(top, table.headings, [at for at, column in enumerate(table.columns) if column["numeric"]])
        styles, strong = (
            [self._style(at, column, bold=bold) for at, column in enumerate(table.columns)] for bold in (False, True)
        )
        for at, cells in enumerate(table.rows):
            for place, (cell, style) in enumerate(zip(cells, strong if at in table.totals else styles, strict=True)):
                self.write(top + 1 + at, place, value_of(cell, table.columns[place]), style)
        return styles

    def _style(self, at: int, column: Mapping[str, Any], *, bold: bool) -> Any:
        if column["kind"] == "quantity":
            return self.style(column["unit"], column["digits"], column.get("negatives", ""), bold=bold)
        pattern = {"date": "yyyy-mm-dd", "time": "yyyy-mm-dd hh:mm:ss", "identifier": "0"}.get(column["kind"])
        return self.book.add_format(
            {"num_format": pattern or "General", "bold": bold} | _aligned(at, column["numeric"])
        )

    def formula(
        self, row: int, column: int, text: str, value: Any, style: Any, *, rows: int = 1, is_array: bool = False
    ) -> None:
        """The value is what shows until the sheet is recalculated. A list takes a cell in each of its `rows`."""
        first, *rest = value if isinstance(value, list) else [value]
        cached = "" if first is None else first
        if is_array or rows > 1:
            self.cells.write_array_formula(row, column, row + rows - 1, column, f"{{={text}}}", style, cached)
            for below, item in enumerate(rest, row + 1):
                self.write(below, column, item, style)
        else:
            self.cells.write_formula(row, column, f"={text}", style, cached)


def _aligned(at: int, is_numeric: bool) -> dict[str, Any]:
    """Words keep clear of the numbers before them."""
    return {"align": "right"} if is_numeric else {"align": "left", "indent": min(at, 1)}


def number_format(unit: str, digits: int | None) -> str:
    """A percent stays in points, so its sign is only a label."""
    if unit in PATTERNS:
        return PATTERNS[unit]
    currency = formatting.currency_of(unit)
    if digits is None and currency:
        digits = formatting.minor_digits(currency)
    number = "General" if digits is None else "#,##0" + ("." + "0" * digits if digits else "")
    return number + ('"%"' if unit == "%" else "")


def value_of(cell: Cell, column: Mapping[str, Any]) -> Any:
    """Dates become Excel's own. What it would change stays text: a long number, a zone, a day before March 1900."""
    if column["kind"] in ("date", "time") and isinstance(cell, str):
        with suppress(ValueError):
            moment = datetime.fromisoformat(column.get("iso", {}).get(cell, cell))
            return cell if moment.tzinfo or moment.isoformat() < "1900-03" else moment
    return str(cell) if isinstance(cell, int) and abs(cell) >= EXACT else cell
