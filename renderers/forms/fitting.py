"""A chart's fitted lines, and what is said of them. web/src/grid/fitting.ts says the same on screen."""

from collections.abc import Iterator

from renderers.formulas import engine
from renderers.language import pick
from renderers.outline import Chart
from renderers.quantities import formatting
from renderers.widget import Cell, Json

KOREAN_STEPS = {"year": "1년", "month": "한 달", "day": "하루", "row": "한 칸"}


def cells_of(chart: Chart, at: int) -> list[Cell]:
    """With dates as YYYY-MM-DD."""
    return [chart.table.columns[at].get("iso", {}).get(row[at], row[at]) for row in chart.table.rows]


def fits(chart: Chart) -> dict[int, Json | None]:
    """By the place of each series. One with too few points has None."""
    if not (chart.view.get("fit") and chart.places):
        return {}
    across, *own = chart.places
    kind = chart.table.columns[across]["kind"]
    found = chart.view["fitted"] or engine.trends(cells_of(chart, across), kind, list(map(chart.numbers, own)))
    return dict(zip(own, found, strict=False))


def notes(chart: Chart) -> Iterator[str]:
    language = chart.table.language

    def short(value: float) -> str:
        value = float(f"{value:.5g}")
        return formatting.show(value, "", language, formatting.places(value, 15))

    for at, fit in fits(chart).items():
        axis, label = chart.table.columns[chart.places[0]], chart.table.columns[at]["label"]
        if not fit:
            yield pick(
                language, en=f"{label} has too few points for a line.", ko=f"{label}: 추세선을 그릴 점이 부족합니다."
            )
            continue
        step, slope, start = "year" if axis["kind"] == "year" else fit["step"], fit["slope"], fit["intercept"]
        if step == "number":
            line = f"{label} = {short(slope)} × {axis['label']} {'−' if start < 0 else '+'} {short(abs(start))}"
        else:
            rise = ("+" if slope > 0 else "") + formatting.show(slope, chart.table.columns[at]["unit"], language)
            english = f"{label} {rise} a {'step' if step == 'row' else step}"
            line = pick(language, en=english, ko=f"{label} {KOREAN_STEPS[step]}에 {rise}")
        quality = "" if fit["r2"] is None else f"R² = {formatting.show(fit['r2'], '', language)}, "
        yield f"{name(language)}: {line} ({quality}n = {formatting.show(fit['n'], '', language)})."


def name(language: str) -> str:
    return pick(language, en="Fitted line", ko="추세선")
