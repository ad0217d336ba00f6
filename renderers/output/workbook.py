"""A table, chart or calculator as an Excel workbook. A calculator's formulas stay live."""

import io
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, product
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from renderers import forms
from renderers.check import definitions_note, edit_mark, edit_note
from renderers.forms import calculator, dashboard, grid, grid_nodes, outlining, reshaping
from renderers.formulas.parser import Node
from renderers.formulas.program import MAX_ROWS, PATTERNS, Formula, Program
from renderers.formulas.shapes import SCENARIOS
from renderers.formulas.writing import for_excel
from renderers.graph.links import Held, Links
from renderers.language import pick
from renderers.output import charts
from renderers.output.lines import writable
from renderers.output.look import Look
from renderers.output.report import Section
from renderers.output.sheet import OPTIONS, Sheet
from renderers.output.summary import summary
from renderers.quantities import dates, formatting
from renderers.quantities.headings import with_unit
from renderers.widget import Context, Json, Widget


def workbook(widgets: Sequence[Widget], look: Look, report: Sequence[Section] = ()) -> bytes:
    """With several widgets, the name of each sheet starts with its widget's number. A `report` gets the last sheet."""
    output, places = io.BytesIO(), {}
    with xlsxwriter.Workbook(output, OPTIONS) as book:
        book.set_properties({"title": writable(widgets[0].spec.get("title", "")) if widgets else ""})
        for number, widget in enumerate(widgets, 1):
            prefix, first = f"{number}. " if len(widgets) > 1 else "", len(book.worksheets())
            if (kind := forms.get(widget.form).sheets) == "tiles":
                _dashboard(book, look, widget, prefix)
            elif kind == "formulas":
                _calculator(_first_sheet(book, look, widget, prefix), widget, prefix)
            else:
                _grid(_first_sheet(book, look, widget, prefix), widget)
            places[id(widget)] = [sheet.name for sheet in book.worksheets()[first:] if not sheet.hidden]
            if name := edit_mark(widget):
                Sheet(book, look, prefix + name).write(0, 0, edit_note(widget))
            if defined := definitions_note(widget):
                Sheet(book, look, prefix + pick(widget.language, en="Definitions", ko="정의")).write(0, 0, defined)
        if report:
            summary(Sheet(book, look, pick(report[0].language, en="Summary", ko="요약")), report, places)
    return output.getvalue()


def _first_sheet(book: Any, look: Look, widget: Widget, prefix: str) -> Sheet:
    if not prefix:
        return Sheet(book, look, pick(widget.language, en="Sheet1", ko="시트1"))
    return Sheet(book, look, _sheet_name(prefix.replace(".", ""), widget.spec.get("title") or widget.form))


def _sheet_name(prefix: str, title: str) -> str:
    """It is short, and may hold few signs."""
    return (prefix + " ".join(re.findall(r"\w+", title)))[:31].strip()


def _dashboard(book: Any, look: Look, widget: Widget, prefix: str) -> None:
    """A sheet for each tile. If it was filtered, a last sheet says how."""
    results = dashboard.shown_results(widget)
    for number, ((_, result), tile) in enumerate(zip(results, widget.compiled["tiles"], strict=True), 1):
        sheet = Sheet(book, look, _sheet_name(f"{prefix.strip()}{number} ", tile["title"]))
        if shown := result.drawn(widget.language):
            _grid(sheet, shown)
        else:
            sheet.write(0, 0, result.lack(widget.language))
    if note := dashboard.filter_note(widget):
        sheet = Sheet(book, look, prefix + pick(widget.language, en="Filters", ko="필터"))
        for row, text in enumerate([note, *(title for title, _ in results)]):
            sheet.write(row, 0, text)


class Columns:
    """Where a sweep's columns are on its sheet, below one row of headings."""

    def __init__(self, sheet: str, places: dict[str, int], rows: int, *, has_spare_rows: bool = False) -> None:
        self._sheet, self._letters = f"'{sheet}'!", {name: xl_col_to_name(at, True) for name, at in places.items()}
        self._rows, self._has_spare_rows = rows, has_spare_rows

    def reference(self, node: Node, row: int | None, write: Callable[[Node], str]) -> str | None:
        if node.kind == "column" and (letter := self._letters.get(node.text)):
            cells = f"{self._sheet}{letter}$2:{letter}${self._rows + 1}"
            # A schedule that is too long for its sheet has words under it. INDEX then fails, so no total is short.
            used = f'COUNT({self._sheet}$A$2:$A${self._rows + 1})+({self._sheet}$A${self._rows + 2}<>"")'
            return f"{self._sheet}{letter}$2:INDEX({cells},{used})" if self._has_spare_rows else cells
        if row is not None and node.kind == "name" and node.text in self._letters:
            return f"{self._letters[node.text]}{row + 1}"
        if row is not None and node.kind == "call" and node.text == "PREV":
            first = f"({write(node.children[1])})" if len(node.children) > 1 else "NA()"
            return f"{self._letters[node.children[0].text]}{row}" if row > 1 else first
        return None


def _grid(sheet: Sheet, widget: Widget) -> None:
    columns, rows = widget.compiled["columns"], widget.compiled["rows"]
    styles = sheet.table(0, replace(outlining.table_of(widget), rows=grid.saved_rows(widget)))
    _totals(sheet, widget)
    for row, text in enumerate([*grid.gap_notes(widget), *outlining.fit_notes(widget)], len(rows) + 3):
        sheet.write(row, 0, text)
    if note := grid.cut_note(widget):
        sheet.write(len(rows) + 2, 0, note)
    elif widget.spec.get("computed"):
        _computed(sheet, widget, styles)
    for column, heading in enumerate(widget.spec["columns"]):
        texts = [heading, *(str(cells[column] or "") for cells in rows[:200])]
        sheet.cells.set_column(
            column, column, min(60, 5 + max((len(text) + len(text.encode())) // 2 for text in texts))
        )
    sheet.cells.freeze_panes(1, 0)
    if "statement" in widget.compiled:
        _statement(sheet, widget)
    else:
        sheet.cells.autofilter(0, 0, len(rows), len(columns) - 1)
    if chart := outlining.chart_of(widget):
        charts.insert(sheet, 1, len(columns) + 1, chart, has_rows=not widget.compiled.get("rearranged"))


def _totals(sheet: Sheet, widget: Widget) -> None:
    end, marked = len(widget.compiled["rows"]) + 1, grid.sums_in(widget)
    for at, (total, column) in enumerate(zip(grid.totals(widget), widget.compiled["columns"], strict=False)):
        if not at:
            sheet.write(end, 0, total, sheet.book.add_format({"bold": True, "top": 1}))
        elif total is not None:
            steps = [row for row in range(end - 1) if row not in marked]
            text = f"SUM({_cells(at, steps)})" if marked else f"SUBTOTAL(109,{_cells(at, steps)})"
            sheet.formula(end, at, text, total, _of_a_sum(sheet, column))


def _of_a_sum(sheet: Sheet, column: Json) -> Any:
    return sheet.style(column["unit"], column["digits"], column.get("negatives", ""), bold=True, top=1)


def _cells(at: int, rows: Sequence[int]) -> str:
    """These rows of a table's column, as in `B2:B4,B6`."""
    runs = [[row for _, row in run] for _, run in groupby(enumerate(rows), lambda pair: pair[1] - pair[0])]
    return ",".join(xl_range(run[0] + 1, at, run[-1] + 1, at) for run in runs) or "0"


def _statement(sheet: Sheet, widget: Widget) -> None:
    """A subtotal is the sum of the one before it, the sections since then, and the steps since the last of those."""
    view = widget.compiled
    roles, marked = view["statement"]["roles"], sorted(grid.sums_in(widget))
    for row, at in product(marked, range(len(view["columns"]))):
        if view["rows"][row][at] is None:  # a computed column's formula means nothing here
            sheet.cells.write_blank(row + 1, at, None, _of_a_sum(sheet, view["columns"][at]))
    for row, at in view["statement"]["tallied"]:
        before = [place for place in marked if place < row]
        start = max((place for place in before if roles[place] == "subtotal"), default=0)
        parts = [place for place in before if place >= start and roles[row] == "subtotal"]
        parts += range(max(before, default=-1) + 1, row)
        style = _of_a_sum(sheet, view["columns"][at])
        sheet.formula(row + 1, at, f"SUM({_cells(at, parts)})", view["rows"][row][at], style)


def _computed(sheet: Sheet, widget: Widget, styles: list[Any]) -> None:
    """Puts live formulas in the columns that `add` made. A working step gets a hidden column after them."""
    computed, whole = [reshaping.Computed(**one) for one in widget.spec["computed"]], grid.source(widget.spec)
    width = len(whole.columns) - len(computed)
    held = {name: Held(**entry) for name, entry in widget.spec.get("held", {}).items()}
    program = grid_nodes.program_of(grid.picked(whole, range(width)), computed, (), Links(held, Context()), 0)
    series = program.axes["schedule"].series
    reaches = any(node.kind == "column" or node.text == "PREV" for one in series for node in one.tree.walk())
    if any(formula.tree.names & held.keys() for formula in series):
        return  # They read other widgets, which the workbook does not have.
    if reaches and widget.compiled.get("rearranged"):
        return  # Over other rows, or in another order, the formulas would not give what the screen showed.
    whole = replace(whole, rows=widget.compiled["rows"])
    places = {name: at for at, name in enumerate([*whole.columns[:width], *(one.name for one in series)])}
    table, marked = Columns(sheet.cells.name, places, len(whole.rows)), grid.sums_in(widget)
    for name, at in places.items():
        is_day = program.units.get(name) in dates.UNITS
        style = sheet.style(dates.DAY, None) if is_day else styles[at] if at < len(styles) else None
        strong = _of_a_sum(sheet, widget.compiled["columns"][at]) if at < len(styles) and not is_day else style
        for row, cells in enumerate(whole.rows, 1):
            value = cells[at] if at < len(cells) else None
            value = dates.serial(value) if is_day else value
            if at >= width:
                text = _written(series[at - width].tree, lambda node, write, row=row: table.reference(node, row, write))  # type: ignore[misc]
                sheet.formula(row, at, f'IFERROR({text},"")', value, strong if row - 1 in marked else style)
            elif is_day:
                sheet.write(row, at, value, style)
    if len(places) > len(whole.columns):
        sheet.cells.set_column(len(whole.columns), len(places) - 1, None, None, {"hidden": True})


def _written(tree: Node, reference: Callable[[Node, Callable[[Node], str]], str | None]) -> str:
    return for_excel(tree, lambda node: reference(node, lambda inner: _written(inner, reference)))


def _digits(part: Json, values: list[Any]) -> int | None:
    """Left to itself, a cell shows all of a division's endless tail, or ### where that does not fit."""
    tails = [value for value in values if isinstance(value, float) and formatting.places(value) > 4]
    is_settled = part["digits"] is not None or formatting.currency_of(part["unit"]) or not tails
    return part["digits"] if is_settled else formatting.column_decimals(tails, part["unit"])


def _calculator(sheet: Sheet, widget: Widget, prefix: str) -> None:
    program, view = calculator.reopen(widget.spec)
    layout = _Layout(sheet, widget, program, view, prefix)
    for case in range(len(view["scenarios"]) or 1):
        layout.write_values(case)
        for kind in program.axes:
            layout.write_sweep(kind, case)


class _Layout:
    """A calculator's first sheet has a row for each input and result, and a column of values for each scenario."""

    def __init__(self, sheet: Sheet, widget: Widget, program: Program, view: Any, prefix: str) -> None:
        self.sheet, self.widget, self.program, self.view, self.prefix = sheet, widget, program, view, prefix
        language, cases = widget.language, view["scenarios"]
        self.inputs = list(view["inputs"])
        if program.uses_today:
            asked = {"name": "TODAY()", "label": pick(language, en="Today", ko="오늘"), "kind": "date", "options": []}
            self.inputs.append(asked | {"value": dates.serial(widget.spec["today"]), "unit": dates.DAY})
        fixed = pick(language, en="fixed here", ko="여기서는 고정")
        for name, value in view["held"].items():
            kind, shown = "list" if isinstance(value, list) else "held", None if isinstance(value, dict) else value
            self.inputs.append({"name": name, "label": f"{name} ({fixed})", "kind": kind, "value": shown})
            self.inputs[-1]["unit"] = program.units.get(name, "")
        results = program.results(may_fail=True)
        self.results = [[None if isinstance(value, dict) else value for value in case] for case in results]
        self.swept = {kind: calculator.sweep_rows(view, kind) for kind in program.axes}
        self.columns = {
            (kind, case): self._columns(kind, case) for kind in program.axes for case in range(len(self.results))
        }
        self.rows: dict[str, range] = {}
        value, unit = pick(language, en="Value,Unit", ko="값,단위").split(",")
        sheet.write(0, 0, widget.spec.get("title", ""), sheet.book.add_format({"bold": True, "font_size": 14}))
        sizes = [len(one["value"]) if one["kind"] == "list" else 1 for one in self.inputs]
        lengths = [len(one) if isinstance(one, list) else 1 for one in self.results[0]]
        row = 1
        for heading, entries, heights in (
            (pick(language, en="Inputs", ko="입력"), self.inputs, sizes),
            (pick(language, en="Results", ko="결과"), view["outputs"], lengths),
        ):
            sheet.headings(row, [heading, *(cases or [value]), unit], range(1, 1 + (len(cases) or 1)))
            for entry, height in zip(entries, heights, strict=False):
                self.rows[entry["name"]] = range(row + 1, row + 1 + height)
                coded = (one for one in entry.get("options", ()) if one["value"] != one["label"])
                options = ", ".join(f"{one['value']} = {one['label']}" for one in coded)
                sheet.write(row + 1, 0, entry["label"])
                sheet.write(row + 1, 1 + (len(cases) or 1), options or calculator.unit_beside(entry))
                row += height
            row += 2
        if labels := ", ".join(entry["label"] for entry in view["inputs"] if entry["name"] in view["asked"]):
            english = f"Queries do not run here. Changing {labels} will not change their results."
            korean = f"여기서는 쿼리가 실행되지 않아 {labels} 값을 바꿔도 그 결과는 그대로입니다."
            sheet.write(row - 1, 0, pick(language, en=english, ko=korean))
        sheet.cells.set_column(0, 0, 30)
        sheet.cells.set_column(1, 1 + (len(cases) or 1), 18)

    def write_values(self, case: int) -> None:
        for entry in self.inputs:
            if entry["kind"] == "scenarios" or not case:
                given = entry["value"][case] if entry["kind"] == "scenarios" else entry["value"]
                for row, value in zip(
                    self.rows[entry["name"]], given if isinstance(given, list) else [given], strict=True
                ):
                    unit = entry["unit"] if entry["unit"] in PATTERNS else ""
                    style = self.sheet.style(
                        unit,
                        (formatting.places(value) or None) if isinstance(value, int | float) else None,
                        font_color="#2F5BD9",
                    )
                    self.sheet.write(row, 1 + case, value, None if entry["kind"] == "toggle" else style)
        for place, output in enumerate(self.view["outputs"]):
            formula, rows = self.program.formulas[place], self.rows[output["name"]]
            text, value = self._text(formula, case), self.results[case][place]
            style = self.sheet.style(output["unit"], _digits(output, [value]), bold=not place)
            self.sheet.formula(rows[0], 1 + case, text, value, style, rows=len(rows), is_array=self._has_lists(formula))

    def write_sweep(self, kind: str, case: int) -> None:
        axis, sweep, known = self.program.axes[kind], self.view[kind], self.swept[kind][case]
        page, steps = (
            Sheet(self.sheet.book, self.sheet.look, self._page_name(kind, case)),
            len(axis.series) - len(sweep["series"]),
        )
        labels = [with_unit(one["label"], calculator.unit_beside(one)) for one in sweep["series"]]
        page.headings(0, [sweep["label"], *labels, *["…"] * steps], range(len(axis.series) + 1))
        page.cells.set_column(0, len(axis.series), 20)
        page.cells.freeze_panes(1, 0)
        styles = [
            page.style(part["unit"], _digits(part, [row[at] for row in known]))
            for at, part in enumerate(sweep["series"], 1)
        ]
        styles += [None] * steps
        first = page.style(sweep["unit"], None) if sweep["unit"] in PATTERNS else None
        start, to, step = (f"({self._text(end, case, elsewhere=True)})" for end in axis.range)
        arrays = [self._has_lists(formula) for formula in axis.series]
        # Spare rows stay blank until a longer term needs them. A plot's points keep their share of its range.
        for at in range(self._length(kind, case)):
            cached = known[at] if at < len(known) else [None] * (len(styles) + 1)
            if kind == "schedule":
                x = f'IF({at}<=ROUND(({to}-{start})/{step},9),{start}+{at}*{step},"")'
            else:
                low, here, high = (float(known[place][0] or 0) for place in (0, at, -1))
                x = f"MIN({start},{to})+ABS({to}-{start})*{here - low!r}/{(high - low) or 1!r}"
            page.formula(at + 1, 0, x, cached[0], first, is_array=any(map(self._has_lists, axis.range)))
            for column, formula in enumerate(axis.series, 1):
                text = f'IF($A{at + 2}="","",{self._text(formula, case, at + 1, elsewhere=True)})'
                page.formula(at + 1, column, text, cached[column], styles[column - 1], is_array=arrays[column - 1])
        if kind == "schedule":
            full = pick(self.widget.language, en="There is no room for more rows", ko="행을 더 넣을 수 없습니다")
            text = f'IF({MAX_ROWS}<=ROUND(({to}-{start})/{step},9),"{full}","")'
            page.formula(MAX_ROWS + 1, 0, text, None, None, is_array=any(map(self._has_lists, axis.range)))

    def _page_name(self, kind: str, case: int) -> str:
        name = pick(self.widget.language, en=kind.title(), ko={"schedule": "상세 내역", "plot": "그래프"}[kind])
        return self.prefix + (f"{name} {case + 1}" if self.view["scenarios"] else name)

    def _length(self, kind: str, case: int) -> int:
        return MAX_ROWS if kind == "schedule" else len(self.swept[kind][case])

    def _has_lists(self, formula: Formula) -> bool:
        is_listed = any(len(self.rows.get(name, "-")) > 1 for name in formula.tree.names)
        return is_listed or any(node.kind == "array" for node in formula.tree.walk())

    def _columns(self, kind: str, case: int) -> Columns:
        axis = self.program.axes[kind]
        places = {name: at for at, name in enumerate([axis.name, *(one.name for one in axis.series)])}
        return Columns(self._page_name(kind, case), places, self._length(kind, case), has_spare_rows=True)

    def _text(self, formula: Formula, case: int, row: int | None = None, *, elsewhere: bool = False) -> str:
        def reference(node: Node, write: Callable[[Node], str]) -> str | None:
            for kind in self.program.axes:
                if found := self.columns[kind, case].reference(node, row if kind == formula.axis else None, write):
                    return found
            if node.kind != "name" and (node.kind, node.text) != ("call", "TODAY"):
                return None
            name = node.text if node.kind == "name" else "TODAY()"
            if name not in self.rows:
                return str(case + 1)  # the number of the scenario
            letter = xl_col_to_name(1 + case * bool(self.program.shapes.get(name, frozenset()) & SCENARIOS), True)
            rows = self.rows[name]
            cells = f"{letter}${rows[0] + 1}" + f":{letter}${rows[-1] + 1}" * (len(rows) > 1)
            return f"'{self.sheet.cells.name}'!" * elsewhere + cells

        return _written(formula.tree, reference)
