"""A table, chart or calculator as an Excel workbook. A calculator's formulas stay live."""

import io
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_rowcol_to_cell

from renderers.forms import calculator
from renderers.formulas.parser import Node, excel
from renderers.language import pick
from renderers.quantities import formatting
from renderers.widget import Cell, Widget

SPARE_ROWS = 600
CHARTS = {"bar": {"type": "column"}, "stacked": {"type": "column", "subtype": "stacked"}}


def workbook(widget: Widget) -> bytes:
    output = io.BytesIO()
    with xlsxwriter.Workbook(output, {"in_memory": True, "use_future_functions": True}) as book:
        book.set_properties({"title": widget.spec.get("title", "")})
        sheet = Sheet(book, pick(widget.language, en="Sheet1", ko="시트1"))
        (_calculator if widget.form == "calculator" else _grid)(sheet, widget)
    return output.getvalue()


class Sheet:
    """Writes text as text, whatever it starts with."""

    def __init__(self, book: Any, name: str) -> None:
        self.book, self.cells = book, book.add_worksheet(name)
        self.heading = book.add_format({"bold": True, "bottom": 1, "bg_color": "#F4F5F8"})

    def style(self, unit: str, digits: int | None, **more: Any) -> Any:
        """A percent stays in points, so its sign is only a label."""
        currency = formatting.currency_of(unit)
        if digits is None and currency:
            digits = formatting.minor_digits(currency)
        number = "General" if digits is None else "#,##0" + ("." + "0" * digits if digits else "")
        return self.book.add_format({"num_format": number + ('"%"' if unit == "%" else ""), **more})

    def write(self, row: int, column: int, value: Cell, style: Any = None) -> None:
        if isinstance(value, str):
            self.cells.write_string(row, column, value, style)
        elif value is not None:
            self.cells.write(row, column, value, style)

    def headings(self, row: int, texts: list[str]) -> None:
        for column, text in enumerate(texts):
            self.write(row, column, text, self.heading)

    def formula(self, row: int, column: int, tree: Node, text: str, value: Cell, style: Any) -> None:
        """The value is what shows until the sheet is recalculated."""
        cached = "" if value is None else value
        if any(node.kind == "array" for node in tree.walk()):
            self.cells.write_array_formula(row, column, row, column, f"{{={text}}}", style, cached)
        else:
            self.cells.write_formula(row, column, f"={text}", style, cached)


def _grid(sheet: Sheet, widget: Widget) -> None:
    columns, rows = widget.compiled["columns"], widget.compiled["rows"]
    sheet.headings(0, widget.spec["columns"])
    styles = [
        sheet.style(one["unit"], one["digits"]) if one["numeric"] and not one["plain"] else None for one in columns
    ]
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, styles[column])
    for column, heading in enumerate(widget.spec["columns"]):
        texts = [heading, *(str(cells[column] or "") for cells in rows[:200])]
        sheet.cells.set_column(
            column, column, min(60, 5 + max((len(text) + len(text.encode())) // 2 for text in texts))
        )
    sheet.cells.freeze_panes(1, 0)
    sheet.cells.autofilter(0, 0, len(rows), len(columns) - 1)
    if kind := widget.spec.get("type"):
        chart, name = sheet.book.add_chart(CHARTS.get(kind, {"type": kind})), sheet.cells.name
        across = int(kind == "scatter" and not columns[0]["numeric"] and len(columns) > 2)
        for column in range(across + 1, len(columns)):
            categories, values = ([name, 1, at, len(rows), at] for at in (across, column))
            chart.add_series({"name": [name, 0, column], "categories": categories, "values": values})
        sheet.cells.insert_chart(1, len(columns) + 1, chart)


def _calculator(sheet: Sheet, widget: Widget) -> None:
    program, view = calculator.reopen(widget.spec)
    language = widget.language
    value_unit = pick(language, en="Value,Unit", ko="값,단위").split(",")
    first_output = len(view["inputs"]) + 4
    rows = {entry["name"]: row for row, entry in enumerate(view["inputs"], 2)}
    rows |= {entry["name"]: row for row, entry in enumerate(view["outputs"], first_output)}

    def text(place: int, x: str | None = None) -> str:
        def cell(written: str) -> str:
            name = program.resolve(written, swept=x is not None)
            return x if x and name == "x" else f"'{sheet.cells.name}'!" * (x is not None) + f"$B${rows[name] + 1}"

        return excel(program.trees[place], cell)

    sheet.write(0, 0, widget.spec.get("title", ""), sheet.book.add_format({"bold": True, "font_size": 14}))
    sheet.headings(1, [pick(language, en="Inputs", ko="입력"), *value_unit])
    for entry in view["inputs"]:
        row, options = rows[entry["name"]], entry["options"]
        sheet.write(row, 0, entry["label"])
        style = (
            None
            if entry["kind"] == "toggle"
            else sheet.style("", formatting.places(entry["value"]) or None, font_color="#2F5BD9")
        )
        sheet.write(row, 1, entry["value"], style)
        sheet.write(row, 2, ", ".join(f"{one['value']} = {one['label']}" for one in options) or entry["unit"])
    sheet.headings(first_output - 1, [pick(language, en="Results", ko="결과"), *value_unit])
    for place, output in enumerate(view["outputs"]):
        row, style = rows[output["name"]], sheet.style(output["unit"], output["digits"], bold=not place)
        sheet.write(row, 0, output["label"])
        sheet.formula(row, 1, program.trees[place], text(place), widget.values[output["name"]], style)
        sheet.write(row, 2, output["unit"])
    sheet.cells.set_column(0, 0, 30)
    sheet.cells.set_column(1, 2, 18)

    for kind, sweep in (("schedule", view["schedule"]), ("plot", view["plot"])):
        if sweep is None:
            continue
        page = Sheet(sheet.book, pick(language, en=kind.title(), ko={"schedule": "상세 내역", "plot": "그래프"}[kind]))
        page.headings(0, [sweep["label"], *(formatting.header(one["label"], one["unit"]) for one in sweep["series"])])
        page.cells.set_column(0, len(sweep["series"]), 20)
        page.cells.freeze_panes(1, 0)
        styles = [page.style(one["unit"], one["digits"]) for one in sweep["series"]]
        start, to = (f"({text(place, '')})" for place in (sweep["start"], sweep["to"]))
        known = calculator.sweep_rows(view, kind)
        # Spare rows stay blank until a longer term needs them. A plot's points keep their share of its range.
        for step in range(max(len(known), SPARE_ROWS) if kind == "schedule" else len(known)):
            cached = known[step] if step < len(known) else [None] * (len(styles) + 1)
            if kind == "schedule":
                x = f'IF({start}+{step}<={to},{start}+{step},"")'
            else:
                low, here, high = (float(known[at][0] or 0) for at in (0, step, -1))
                x = f"MIN({start},{to})+ABS({to}-{start})*{here - low!r}/{(high - low) or 1!r}"
            page.formula(step + 1, 0, program.trees[sweep["to"]], x, cached[0], None)
            at = xl_rowcol_to_cell(step + 1, 0, col_abs=True)
            for column, series in enumerate(sweep["series"], 1):
                formula = f'IF({at}="","",{text(series["formula"], at)})'
                page.formula(
                    step + 1, column, program.trees[series["formula"]], formula, cached[column], styles[column - 1]
                )
