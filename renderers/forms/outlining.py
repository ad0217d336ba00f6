"""A table, a chart and a dashboard's key figures as the pieces of a document."""

from collections.abc import Sequence

from renderers.forms import fitting, grid
from renderers.forms.compiling import compiled
from renderers.language import pick
from renderers.outline import Chart, Figures, KeyFigure, Piece, Table, said
from renderers.quantities import formatting
from renderers.widget import Cell, Context, Widget


def table_of(widget: Widget) -> Table:
    view, totals = widget.compiled, grid.totals(widget)
    rows = [*grid.saved_rows(widget), *([totals] if totals else [])]
    sums = [*range(len(view["rows"]), len(rows)), *([] if view.get("rearranged") else view.get("subtotals", ()))]
    return Table(widget.spec["columns"], rows, view["columns"], widget.language, {*sums, *grid.sums_in(widget)})


def of_grid(widget: Widget) -> list[Piece]:
    """As on screen, a chart draws all its rows. If the person has sorted or filtered its data, those rows follow."""
    if not (chart := chart_of(widget)):
        return [table_of(widget), *notes(widget)]
    fitted = (piece for text in fitting.notes(chart) for piece in said(text, "note"))
    return [chart, *fitted, *([table_of(widget)] if chart.view.get("rearranged") else []), *notes(widget)]


def chart_of(widget: Widget) -> Chart | None:
    view = widget.compiled
    if not view.get("type") or view["is_undrawn"]:
        return None
    whole = (
        compiled(widget.spec, Context(has_passed=True, language=widget.language)) if view.get("rearranged") else widget
    )
    return Chart(table_of(whole), view)


def fit_notes(widget: Widget) -> list[str]:
    chart = widget.compiled.get("fit") and chart_of(widget)
    return list(fitting.notes(chart)) if chart else []


def of_figures(widget: Widget, periods: Sequence[Cell]) -> list[Piece]:
    """The figures of the last of these periods, each with that of the one before. With no period, there is one row."""
    view, language = widget.compiled, widget.language
    rows = {row[0]: row for row in view["rows"]}

    def shown(period: Cell, at: int) -> str:
        column, cell = view["columns"][at], rows[period][at] if period in rows else None
        return (
            "–" if cell is None else str(cell) if column["plain"] else formatting.show(cell, column["unit"], language)
        )

    now, *before = reversed(periods or [view["rows"][0][0]])
    figures = [
        KeyFigure(
            f"{column['label']}, {now}" if periods else column["label"],
            shown(now, at),
            f"{before[0]}: {shown(before[0], at)}" if before else "",
        )
        for at, column in enumerate(view["columns"])
        if at or not periods
    ]
    return [Figures(figures), *notes(widget)]


def notes(widget: Widget) -> list[Piece]:
    """Which rows are left out, and where they all came from."""
    told, language = widget.compiled["source"] or {}, widget.language
    left, count = len(widget.compiled["rows"]), len(widget.spec["rows"])
    english, korean = f"Filtered to {left:,} of {count:,} rows.", f"{count:,}행 중 필터에 맞는 {left:,}행입니다."
    if (found := widget.compiled.get("found")) is not None:
        english, korean = f"Filtered to {found:,} rows.", f"필터에 맞는 {found:,}행입니다."
    narrowed_by = widget.compiled.get("narrowed_by")
    texts = [
        f"{pick(language, en=english, ko=korean)} {narrowed_by}" if narrowed_by else "",
        grid.cut_note(widget),
        *grid.gap_notes(widget),
        grid.recalled(language) if told.get("recalled") else "",
        grid.credit(told, language) if told.get("origin") else "",
    ]
    query = told.get("bound") or told.get("query") or ""
    return [*(piece for text in texts for piece in said(text, "note")), *said(query, "query")]
