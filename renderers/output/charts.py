"""A chart as Office's own. All three kinds of file hold the same XML for one, so XlsxWriter draws them all."""

import io
import re
import zipfile
from datetime import datetime
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_range_abs

from renderers.outline import Chart
from renderers.output.lines import writable
from renderers.output.look import BORDER, MUTED, Look
from renderers.output.panels import Panel, Series, panels
from renderers.output.sheet import OPTIONS, Sheet
from renderers.widget import Json

ROWS_TALL = 19
"""How many rows of a sheet a chart covers."""
UNSHOWN = "".join(f'<c:show{part} val="0"/>' for part in ("CatName", "SerName", "Percent", "BubbleSize"))
SPELLED_OUT = {
    "<c:lang [^>]*>": r'\g<0><c:roundedCorners val="0"/>',
    "<c:(grouping|scatterStyle|radarStyle) [^>]*>": r'\g<0><c:varyColors val="0"/>',
    "<c:barChart>.*?</c:barChart>": lambda found: re.sub(
        "(</c:tx><c:spPr>.*?</c:spPr>)", r'\1<c:invertIfNegative val="0"/>', found[0]
    ),
    "<c:(line|scatter)Chart>.*?</c:\\1Chart>": lambda found: found[0].replace(
        "</c:ser>", '<c:smooth val="0"/></c:ser>'
    ),
    '<c:showVal val="1"/>': rf'<c:showLegendKey val="0"/>\g<0>{UNSHOWN}',
    "</c:scaling>(?!<c:delete)": r'\g<0><c:delete val="0"/>',
    "<c:layout/>(?=</c:title>|<c:txPr>)": r'\g<0><c:overlay val="0"/>',
    "<c:plotVisOnly [^>]*>(?!<c:dispBlanksAs)": r'\g<0><c:dispBlanksAs val="gap"/>',
    "<c:printSettings>.*</c:printSettings>": '<c:externalData r:id="rId1"/>',
}
"""XlsxWriter leaves out what Excel 2007 takes for granted. Elsewhere lines would then curve, and a gap would be 0."""


def insert(sheet: Sheet, row: int, column: int, chart: Chart, *, has_rows: bool = False) -> int:
    """Gives the row below it. If the sheet `has_rows` of the chart that can be drawn as they are, it follows those."""
    for panel in panels(chart, sheet.look):
        data = sheet
        if not has_rows or any(series.column is None for series in [panel.across, *panel.series]):
            data = Sheet(sheet.book, sheet.look, f"Chart data {len(sheet.book.worksheets())}")
            data.cells.hide()
        sheet.cells.insert_chart(row, column, _drawn(panel, data, is_copy=data is not sheet))
        row += ROWS_TALL
    return row


def embedded(panel: Panel, look: Look, size: int) -> tuple[bytes, bytes]:
    """A chart part for Word or PowerPoint, with text of that size, and the workbook that it must have as `rId1`."""
    with xlsxwriter.Workbook(output := io.BytesIO(), OPTIONS) as book:
        sheet = Sheet(book, look, "Sheet1")
        sheet.cells.insert_chart(1, len(panel.series) + 4, _drawn(panel, sheet, is_copy=True, size=size))
    xml = zipfile.ZipFile(output).read("xl/charts/chart1.xml").decode()
    if isinstance(panel.across.values[0], str):  # XlsxWriter takes labels such as 007 for numbers
        numbers = "<c:cat><c:numRef>(<c:f>[^<]*</c:f>)<c:numCache>.*?</c:formatCode>(.*?)</c:numCache></c:numRef>"
        xml = re.sub(numbers, r"<c:cat><c:strRef>\1<c:strCache>\2</c:strCache></c:strRef>", xml)
    elif isinstance(panel.across.values[0], datetime):
        before = "((?:<c:cat>|<c:xVal>)<c:numRef><c:f>[^<]*</c:f><c:numCache><c:formatCode>)General"
        xml = re.sub(before, rf"\g<1>{panel.axes['x']['num_format']}", xml)
    for pattern, replacement in SPELLED_OUT.items():
        xml = re.sub(pattern, replacement, xml)  # type: ignore[call-overload]
    return xml.encode(), output.getvalue()


def _drawn(panel: Panel, data: Sheet, *, is_copy: bool, size: int = 10) -> Any:
    listed, count, name = [panel.across, *panel.series], len(panel.across.values), data.cells.name
    for at, series in enumerate(listed) if is_copy else ():
        style = data.style("date", None) if isinstance(series.values[0], datetime) else None
        for row, cell in enumerate([series.name, *series.values]):
            data.write(row, at, _label(cell) if isinstance(cell, str) else cell, style)
    x, *places = range(len(listed)) if is_copy else [series.column for series in listed]
    chart, font = data.book.add_chart(panel.kind), {"name": data.look.font, "size": size, "color": f"#{MUTED}"}
    lines = data.book.add_chart({"type": "line"}) if panel.kind["type"] in ("column", "area") else chart
    for place, series in zip(places, panel.series, strict=True):
        target = lines if series.is_line else chart
        cells = {"categories": [name, 1, x, count, x], "values": [name, 1, place, count, place]}
        style = {"marker": {"type": "none"}} if series.is_line or "line" in series.options else {}
        labels = {"data_labels": given | {"font": font}} if (given := series.options.get("data_labels")) else {}
        whiskers = {"y_error_bars": _whiskers(series, data, len(listed))} if series.whiskers else {}
        target.add_series({"name": [name, 0, place]} | cells | style | series.options | labels | whiskers)
    if lines is not chart and lines.series:
        chart.combine(lines)
    for key, axis in panel.axes.items():
        has_grid = key == ("x" if panel.kind["type"] == "bar" else "y")
        look = {
            "name": _title(axis.get("name", "")),
            "num_font": font,
            "name_font": font | {"bold": False},
            "line": {"none": True} if has_grid else {"color": f"#{BORDER}"},
            "major_gridlines": {"visible": has_grid, "line": {"color": "#E9EBEF"}},
            "major_tick_mark": "none",
            "minor_tick_mark": "none",
        }
        getattr(lines if key == "y2" else chart, f"set_{key}_axis")(
            {"label_position": "next_to" if key == "y2" else "low"} | axis | look
        )
    is_pie, unnamed = panel.kind["type"] == "pie", [at for at, series in enumerate(panel.series) if not series.name]
    legend = {"position": "right" if is_pie else "top", "font": font, "delete_series": unnamed}
    chart.set_legend(legend if is_pie or len(panel.series) - len(unnamed) > 1 else {"none": True})
    title = _title("; ".join(panel.captions))
    chart.set_title({"name": title, "name_font": font | {"bold": False}} if title else {"none": True})
    chart.show_blanks_as("span" if panel.joins_gaps else "gap")
    chart.set_chartarea({"border": {"none": True}})
    chart.set_size({"width": 720, "height": 20 * (ROWS_TALL - 1)})
    return chart


def _whiskers(series: Series, data: Sheet, column: int) -> Json:
    """Their lengths go into cells from that column on. In a workbook, LibreOffice draws no others."""
    options: Json = {"type": "custom"}
    for at, (side, lengths) in enumerate(series.whiskers.items(), column):
        data.cells.write_column(0, at, [side, *lengths])
        options[f"{side}_values"] = f"='{data.cells.name}'!{xl_range_abs(1, at, len(lengths), at)}"
        options[f"{side}_data"] = lengths
    return options


def _title(text: str) -> str:
    """XlsxWriter would read `Sheet1!A1` as a reference."""
    return _label(text).replace("!", "!\u200b")


def _label(text: str) -> str:
    return writable(text).replace("\n", " ")
