"""A chart as the series and axes that Office can draw, with their options as XlsxWriter takes them."""

import math
from dataclasses import dataclass, field
from datetime import UTC, datetime, time
from itertools import chain
from typing import Any

from renderers.forms import fitting
from renderers.language import pick
from renderers.outline import Chart
from renderers.output.lines import width_of
from renderers.output.look import MUTED, RED, Look
from renderers.output.sheet import number_format, value_of
from renderers.quantities import formatting
from renderers.widget import Json

TYPES = {
    **{kind: {"type": "column"} for kind in ("bar", "histogram")},
    **{kind: {"type": "column", "subtype": "stacked"} for kind in ("stacked", "waterfall")},
    **{kind: {"type": kind} for kind in ("line", "area", "pie", "radar")},
    "percent": {"type": "column", "subtype": "percent_stacked"},
    "scatter": {"type": "scatter", "subtype": "straight_with_markers"},
    "funnel": {"type": "bar"},
    "dots": {"type": "line"},
}
"""Any other type is saved as its rows."""
DASHED = {"color": f"#{MUTED}", "width": 1.25, "dash_type": "dash"}
MOST_LABELS = 14


@dataclass
class Series:
    name: str
    values: list[Any]
    options: Json
    column: int | None = None
    """Where its table has these very values."""
    is_line: bool = False
    """It is drawn over the others."""
    whiskers: dict[str, list[float]] = field(default_factory=dict)
    """Their lengths on the `minus` side and on the `plus` side."""


def panels(chart: Chart, look: Look) -> list["Panel"]:
    """As on screen, there is one for each unit. There is none if Office cannot draw it."""
    view, columns, kind = chart.view, chart.table.columns, chart.view["type"]
    lines, band = view.get("lines", []) if kind not in ("line", "area") else [], view.get("band", [])
    if kind not in TYPES or not chart.places:
        return []
    (across, *own), fits = chart.places, fitting.fits(chart)
    units = list(dict.fromkeys(columns[at]["unit"] for at in own))
    found = []
    for unit in units:
        others = set(units) - {unit}

        def is_here(given: str, unit: str = unit, others: set[str] = others) -> bool:
            return given == unit or (unit == units[0] and given not in others)

        marks = [mark for mark in view.get("marks", ()) if is_here(mark["unit"]) and mark["value"] is not None]
        part = view | {"fits": fits, "marks": marks, "band": [at for at in band if is_here(columns[at]["unit"])]}
        part["lines"] = [at for at in lines if at not in own and unit == units[0]]
        found.append(Panel(Chart(chart.table, part), look, across, own, unit))
    return found


class Panel:
    def __init__(self, chart: Chart, look: Look, across: int, own: list[int], unit: str) -> None:
        self._chart, self._look, self._language = chart, look, chart.table.language
        table, view, kind = chart.table, chart.view, chart.view["type"]
        self.kind, self.axes = TYPES[kind], dict[str, Json]()
        self.joins_gaps = kind == "scatter"
        """A line over points may be given by its two ends."""
        self.captions = [table.headings[own[0]]] if kind == "pie" else []
        """What is said above it."""
        self.across = self._across(across)
        shown = [at for at in own if table.columns[at]["unit"] == unit]
        self._unit, self.axes["y"] = unit, self._axis(shown)
        if self.kind["type"] == "area" and any(None in chart.numbers(at) for at in shown):
            self.kind = TYPES["line"]  # an area would draw a gap as 0
        hues = {at: look.color(hue) for hue, at in enumerate(sorted({*own, *view["lines"]}))}
        self.series = [self._series(at, hues[at], len(shown)) for at in [*shown, *view["lines"]]]
        if kind == "waterfall":
            self._as_steps()
        for at in shown:
            if fit := view["fits"].get(at):
                self._add_fit(across, fit, hues[at])
        self._add_band()
        self._add_marks()
        self._put_in_order()
        labels = self.across.values
        is_crowded = len(labels) <= 20 and max(width_of(str(label)) for label in labels) * len(labels) > 55
        is_free = table.columns[0]["kind"] == "category" and not any(series.is_line for series in self.series)
        if kind == "funnel" or (kind in ("bar", "stacked", "percent") and is_crowded and is_free and not view["band"]):
            self.kind = self.kind | {"type": "bar"}  # on its side, where XlsxWriter's x is the axis of the values
            self.axes = {"x": self.axes["y"] | {"label_position": "high"}, "y": self.axes["x"] | {"reverse": True}}

    def _across(self, at: int) -> Series:
        """Also sets the axis. A line's points stand as far apart as their dates or numbers."""
        table, kind = self._chart.table, self._chart.view["type"]
        column, name, cells = table.columns[at], table.headings[at], [row[at] for row in table.rows]
        written = [column.get("iso", {}).get(cell, cell) for cell in cells]
        days = [value_of(f"{iso}-01" if len(str(iso)) == len("YYYY-MM") else iso, column) for iso in written]
        is_scaled, pattern = kind in ("line", "area", "scatter"), ""
        if all(isinstance(day, datetime) for day in days):
            is_timed, is_monthly = any(day.time() != time() for day in days), all(day.day == 1 for day in days)
            pattern = "yyyy-mm-dd hh:mm" if is_timed else "yyyy-mm" if is_monthly else "yyyy-mm-dd"
        if is_scaled and pattern:
            self.kind = TYPES["scatter"] if "hh" in pattern else self.kind
            scale = {"min": min(days), "max": max(days)} if self.kind == TYPES["scatter"] else {"date_axis": True}
            self.axes["x"] = scale | {"num_format": pattern}
            return Series(name, days, {}, at if days == [value_of(cell, column) for cell in cells] else None)
        if is_scaled and column["numeric"] and (known := set(numbers := self._chart.numbers(at)) - {None}):
            self.kind, self.axes["x"], spread = TYPES["scatter"], self._axis([at]), max(known) - min(known)
            self.axes["x"] |= {"min": min(known), "max": max(known)} if kind != "scatter" and spread else {}
            self.axes["x"] |= {"major_unit": 1} if column["plain"] and spread <= 12 else {}
            return Series(name, numbers, {}, at)
        self.kind, texts = TYPES["dots"] if kind == "scatter" else self.kind, list(map(table.texts, table.rows))
        self.axes["x"] = {"text_axis": True, "name": name if column["numeric"] and not column["plain"] else ""}
        self.axes["x"] |= {"num_format": pattern} if pattern else {}
        if kind == "histogram":
            return Series(name, [f"{low}–{high}" for low, high, _ in texts], {})
        labels = [f"{day:%Y-%m}" for day in days] if pattern == "yyyy-mm" else [row[at] or "–" for row in texts]
        if column["numeric"] and column["unit"]:
            labels = [formatting.show(cell, column["unit"], self._language, column["digits"]) or "–" for cell in cells]
        return Series(name, labels, {}, None if {bool, type(None)} & set(map(type, cells)) else at)

    def _axis(self, places: list[int]) -> Json:
        """Office picks the ticks, so only those that are sure to be whole are grouped. Bars start at zero."""
        table, column = self._chart.table, self._chart.table.columns[places[0]]
        known = {number for at in places for number in self._chart.numbers(at)} - {None} or {0}
        ticks = "0" if column["plain"] else "#,##0" if max(known) - min(known) >= 100 else "General"
        if self._chart.view["type"] == "percent":
            return {"num_format": "0%"}
        axis: Json = {"name": table.headings[places[0]] if len(places) == 1 else column["unit"], "num_format": ticks}
        view = self._chart.view
        lowest = min(*known, *(mark["value"] for mark in view["marks"]), 0)
        is_alone = not (view["lines"] or view["band"] or view["type"] == "waterfall")
        return axis | ({"min": 0} if self.kind["type"] in ("column", "bar") and is_alone and not lowest else {})

    def _series(self, at: int, color: str, among: int) -> Series:
        table, view, kind = self._chart.table, self._chart.view, self._chart.view["type"]
        column, values, is_line = table.columns[at], self._chart.numbers(at), at in view["lines"]
        size, width = (6, 2) if len(values) < 300 else (3, 0.75)
        dot = {"type": "circle", "size": size, "fill": {"color": color}}
        options: Json = {"marker": dot | {"border": {"none": True}}, "line": {"color": color, "width": width}}
        if kind in ("scatter", "dots") and not is_line:
            options["line"] = {"none": True}
        elif is_line or self.kind["type"] in ("line", "scatter", "radar"):
            runs = "".join("." if value is not None else " " for value in values).split()
            if len(values) > 24 and "." not in runs:  # a point between two gaps has no line
                del options["marker"]
        else:
            options = {"fill": {"color": color, "transparency": 55 * (kind == "area")}}
            options["gap"] = 4 if kind == "histogram" else 45
        if is_line and self.kind["type"] == "column" and column["unit"] != self._unit:
            options["y2_axis"], self.axes["y2"] = True, self._axis([at])
        if kind in ("bar", "funnel", "pie") and len(values) * among <= MOST_LABELS and not view["lines"] + view["band"]:
            shape = number_format(column["unit"], column["digits"])
            options["data_labels"] = {"value": True, "num_format": shape, "position": "outside_end"}
        if kind == "pie":
            options["points"] = [{"fill": {"color": self._look.color(row)}} for row in range(len(values))]
        return Series(table.headings[at], values, options, None if None in values else at, is_line)

    def _as_steps(self) -> None:
        """A waterfall is stacked bars on an unseen base. One that crosses zero is in two parts."""
        running, bars = 0.0, []
        for at, value in enumerate(self.series[0].values):
            is_total = not at or at in self._chart.table.totals
            start = 0 if is_total else running
            running = start + (value or 0)
            bars.append((0 if is_total else 1 if running >= start else 2, *sorted((start, running))))
        bases = [max(low, 0) + min(high, 0) for _, low, high in bars]
        self.series = [Series("", bases, {"fill": {"none": True}, "gap": 45})]
        names = pick(self._language, en="Total,Increase,Decrease", ko="합계,증가,감소").split(",")
        for role, color in enumerate((self._look.color(0), "#14733F", f"#{RED}")):
            above = [max(high, 0) - max(low, 0) if own == role else None for own, low, high in bars]
            below = [min(low, 0) - min(high, 0) if own == role else None for own, low, high in bars]
            for name, sizes in zip((names[role], ""), filter(any, (above, below)), strict=False):
                self.series.append(Series(name, sizes, {"fill": {"color": color}}))

    def _add_fit(self, across: int, fit: Json, color: str) -> None:
        """Office's own trend line would fit only the rows that it has, and count a month in days."""
        line = [
            None if cell is None else fit["intercept"] + fit["slope"] * _along(cell, row, fit["step"])
            for row, cell in enumerate(fitting.cells_of(self._chart, across))
        ]
        self.series.append(
            Series(fitting.name(self._language), line, {"line": DASHED | {"color": color}}, is_line=True)
        )

    def _add_band(self) -> None:
        """Whiskers on bars and dots, and elsewhere a dotted line at either end."""
        ends, first = {at: self._chart.numbers(at) for at in self._chart.view["band"]}, self.series[0]
        if ends and self._chart.view["type"] in ("bar", "dots"):
            spans = [(0, 0, 0) if None in span else span for span in zip(first.values, *ends.values(), strict=True)]
            below, above = [mid - low for mid, low, _ in spans], [high - mid for mid, _, high in spans]
            first.whiskers, first.column = {"minus": below, "plus": above}, None
            on_axis = [series.values for series in self.series if not series.options.get("y2_axis")]
            marks = [mark["value"] for mark in self._chart.view["marks"]] + [0] * (self.kind["type"] == "column")
            reach = set(chain(*ends.values(), *on_axis, marks)) - {None}
            if spread := max(reach) - min(reach):  # left to itself, LibreOffice would clip them
                step = 10 ** math.floor(math.log10(spread / 2))
                self.axes["y"] |= {
                    "min": step * math.floor(min(reach) / step),
                    "max": step * math.ceil(max(reach) / step),
                }
            return
        for at, values in ends.items():
            line = DASHED | {"dash_type": "square_dot"}
            self.series.append(Series(self._chart.table.headings[at], values, {"line": line}, is_line=True))

    def _add_marks(self) -> None:
        """XlsxWriter cannot put lines on both axes, nor one across x, so such a mark is said in words."""
        kind, count = self._chart.view["type"], len(self.across.values)
        units = {"histogram": self._chart.table.columns[0]["unit"], "percent": "%"}
        for mark in self._chart.view["marks"]:
            value = formatting.show(mark["value"], mark["unit"] or units.get(kind, self._unit), self._language)
            name = f"{mark['label']}: {value}" if mark["label"] else value
            if "y2" in self.axes or kind in units or count < 2:
                self.captions.append(f"{pick(self._language, en='Reference line', ko='기준선')} – {name}")
            else:
                name = name if mark["label"] else ""  # the axis gives its value
                self.series.append(Series(name, [mark["value"]] * count, {"line": DASHED}, is_line=True))

    def _put_in_order(self) -> None:
        """A line joins its points in the order of x. Office would put a point with no x at its row's number."""
        xs = self.across.values
        order = [at for at, x in enumerate(xs) if x is not None]
        is_joined = self._chart.view["type"] != "scatter" or any(series.is_line for series in self.series)
        if is_joined and not isinstance(xs[0], str):
            order.sort(key=xs.__getitem__)
        for series in [self.across, *self.series] if order != list(range(len(xs))) else ():
            series.values, series.column = [series.values[at] for at in order], None


def _along(cell: Any, row: int, step: str) -> float:
    """Where a row is on a fitted line's x, as web/src/engine/trend.ts counts."""
    if step in ("row", "number"):
        return row + 1 if step == "row" else float(cell)
    if step != "day":
        return ((int(cell[:4]) - 1970) * 12 + int(cell[5:7]) - 1) / (12 if step == "year" else 1)
    moment = datetime.fromisoformat(cell + "-01" * (len(cell) == len("YYYY-MM")))
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86_400
