"""Histograms and box plots. Their rows are summed up here, from all of a source, so that no cut changes a figure."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from statistics import quantiles

from renderers.forms import reshaping
from renderers.forms.chart_types import is_gap
from renderers.language import pick
from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Cell, Source, SpecError

MAX_BOXES = 60


def histogram(source: Source, language: str) -> Source:
    """A row for each bin: the least value that it holds, the value that it stops short of, and its count."""
    if len(source.columns) != 1:
        raise SpecError("columns: a histogram takes one column of values, and counts them. For counts, use bars.")
    columns, rows = binned(source.columns[0], _numbers(source.columns[0], reshaping.all_of(source, 0)), language)
    return replace(source, columns=columns, rows=rows, kinds=["quantity"] * 3, cut=False, whole=None)


def binned(heading: str, values: Sequence[float], language: str) -> tuple[list[str], list[list[float]]]:
    """The headings and the rows of a histogram of these sorted values."""
    step = _step(values)
    first, last = (math.floor(Decimal(str(value)) / step) for value in (values[0], values[-1]))
    edges = [int(edge) if edge == int(edge) else float(edge) for edge in (at * step for at in range(first, last + 2))]
    below = [*(bisect_left(values, edge) for edge in edges[:-1]), len(values)]
    rows = [[edges[at], edges[at + 1], below[at + 1] - below[at]] for at in range(len(edges) - 1)]
    to, count = pick(language, en="Up to,Count", ko="미만,개수").split(",")
    return [heading, with_unit(to, split_unit(heading)[1]), count], rows


def boxes(source: Source, language: str) -> Source:
    """A row for each group, or else for each column. The quartiles are those of a spreadsheet's QUARTILE."""
    groups: dict[Cell, list[Cell]] = defaultdict(list)
    is_grouped = len(source.columns) == 2 and reshaping.kinds_of(source)[0] != "quantity"
    if is_grouped:
        for group, value in zip(reshaping.all_of(source, 0), reshaping.all_of(source, 1), strict=True):
            groups[group] += [] if is_gap(value) else [value]
    else:
        groups |= {split_unit(one)[0]: list(reshaping.all_of(source, at)) for at, one in enumerate(source.columns)}
    units = {split_unit(heading)[1] for heading in source.columns[is_grouped:]}
    if len(groups) > MAX_BOXES or len(units) > 1:
        raise SpecError(f"columns: a box plot takes up to {MAX_BOXES} groups, then their values in one unit.")
    rows: list[list[Cell]] = []
    for group, cells in groups.items():
        values = _numbers(source.columns[-1] if is_grouped else str(group), cells) if cells else []
        if values:
            middle = quantiles(values, method="inclusive") if len(values) > 1 else values * 3
            rows.append([group, values[0], *middle, values[-1], len(values)])
    name, *ranks, count = pick(
        language,
        en="Column,Least,Lower quartile,Median,Upper quartile,Greatest,Count",
        ko="열,최솟값,1사분위,중앙값,3사분위,최댓값,개수",
    ).split(",")
    columns = [source.columns[0] if is_grouped else name, *(with_unit(rank, min(units)) for rank in ranks), count]
    lead = reshaping.kinds_of(source)[0] if is_grouped else "category"
    rows = rows if source.ordered else sorted(rows, key=lambda row: row[3] or 0, reverse=True)
    return replace(source, columns=columns, rows=rows, kinds=[lead, *["quantity"] * 6], cut=False, whole=None)  # type: ignore[list-item]


def _numbers(heading: str, cells: Sequence[Cell]) -> list[float]:
    if word := next((str(cell) for cell in cells if isinstance(cell, str | bool) and not is_gap(cell)), None):
        raise SpecError(f"rows: column {heading!r} needs plain numbers, not {word[:40]!r}.")
    if not (values := sorted(cell for cell in cells if isinstance(cell, int | float))):
        raise SpecError("rows: there are no values to plot.")
    return values


def _step(values: Sequence[float]) -> Decimal:
    """A round width that gives about as many bins as the Rice rule, and at most 40."""
    rough = (values[-1] - values[0]) / min(40, max(5, 2 * len(values) ** (1 / 3))) or 1
    if not any(value % 1 for value in values):
        rough = max(rough, 1)
    power = Decimal(10) ** math.floor(math.log10(rough))
    return next(power * size for size in (1, 2, 5, 10) if power * size >= Decimal(str(rough)))
