"""A forecast's rows as a series: one value for each of some evenly spaced periods."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderers.quantities import kinds
from renderers.widget import Cell, Json, SpecError
from sources.analysis import coverage
from sources.analysis.sample import ROWS, Numbers, Sample

MAX_PERIODS = 10_000
LEAST_PERIODS = 8
QUARTER = re.compile(r"(\d{4})([- ]?Q)([1-4])")
YEAR_AND_MONTH = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])")
SHORT_BY = 0.05
"""A period is incomplete if the table's days stop short of its end by this share of it more than in any other."""


class Calendar(NamedTuple):
    counts: NDArray[np.int64]
    """Each row's period, counted from the first."""
    label: Callable[[int], Cell]
    season: int


class Series(NamedTuple):
    values: Numbers
    label: Callable[[int], Cell]
    """Names the period at a place, also past the last."""
    season: int
    filled: NDArray[np.bool_]
    """The periods that had no row."""


def series_of(sample: Sample, asked: Json) -> Series:
    sample.require_columns(2, 2, "a date and a value")
    sample.require_numbers(1)
    sample.leave_out_blanks()
    sample.require_rows(LEAST_PERIODS)
    if sample.ask(f"SELECT 1 FROM {ROWS} GROUP BY c0 HAVING count(*) > 1 LIMIT 1") or sample.count > MAX_PERIODS:
        raise SpecError(f"A forecast takes one row for each of up to {MAX_PERIODS:,} periods. Sum them with GROUP BY.")
    labels, amounts = sample.cells(f"SELECT c0, c1::DOUBLE AS amount FROM {ROWS}", [0, None])
    counts, label, season = _calendar(sample, labels)
    if (length := counts.max() + 1) > MAX_PERIODS:
        raise SpecError("Its dates are not evenly spaced. Sum the rows by day, week or month, with date_trunc.")
    values = np.full(length, np.nan)
    values[counts] = amounts
    _fill(sample, values, filled := np.isnan(values), asked["gaps"], label)
    start, end = _whole_periods(sample, label, length)
    sample.require_rows(LEAST_PERIODS, end - start)
    sample.require_spread(values[start:end], sample.label(1))
    return Series(values[start:end], lambda at: label(at + start), asked["season"] or season, filled[start:end])


def _calendar(sample: Sample, labels: Sequence[Cell]) -> Calendar:
    texts = [str(label) for label in labels]
    if all(quarters := [QUARTER.fullmatch(text) for text in texts]):
        counts = np.array([4 * int(found[1]) + int(found[3]) - 1 for found in quarters if found])
        return _evenly(counts, lambda at: QUARTER.sub(rf"{at // 4}\g<2>{at % 4 + 1}", texts[0]), lambda step: 4 // step)
    if all(map(YEAR_AND_MONTH.fullmatch, texts)):
        counts = np.array([12 * int(text[:4]) + int(text[4:]) - 1 for text in texts])
        return _evenly(counts, lambda at: f"{at // 12}-{at % 12 + 1:02}", lambda step: 12 // step)
    if all(type(label) is int for label in labels):
        return _evenly(np.array(labels), int, lambda step: 1)
    if not (written := kinds.moments(labels)):
        raise SpecError(f"The first column must hold dates or whole numbers, and {sample.label(0)} does not.")
    times = np.array([written[str(label)][:19] for label in labels], "datetime64[s]")
    days, months = times.astype("datetime64[D]"), times.astype("datetime64[M]")
    if (times != days).any():
        return _evenly(times, lambda time: str(time).replace("T", " "), lambda step: 86_400 // step)
    if (months != (days + 1).astype("datetime64[M]")).all():
        return _evenly(months, lambda month: str((month + 1).astype("datetime64[D]") - 1), lambda step: 12 // step)
    if len(set(into := days - months)) == 1:
        width = len(written[str(labels[0])])  # a month that came as 2024-01 stays so
        return _evenly(months, lambda month: str(month + into[0])[:width], lambda step: 12 // step)
    if np.is_busday(days).all() and np.diff(np.sort(days)).min() == 1:
        first = days.min()
        return Calendar(np.busday_count(first, days), lambda at: str(np.busday_offset(first, at)), 5)
    return _evenly(days, str, lambda step: {1: 7, 7: 52}.get(step, 1))


def _evenly(moments: NDArray[Any], write: Callable[[Any], Cell], season: Callable[[int], int]) -> Calendar:
    first = moments.min()
    offsets = (moments - first).astype(np.int64)
    if len(set(offsets)) < len(offsets):
        raise SpecError("Two rows have the same period. Sum them with GROUP BY.")
    step = int(np.gcd.reduce(offsets))
    return Calendar(offsets // step, lambda at: write(first + at * step), max(1, season(step)))


def _fill(
    sample: Sample, values: Numbers, gaps: NDArray[np.bool_], how: str | None, label: Callable[[int], Cell]
) -> None:
    """Only the person or the model can know whether nothing happened in a period, or nothing was recorded."""
    if not (count := len(places := np.flatnonzero(gaps))):
        return
    first = label(int(places[0]))
    if not how:
        raise sample.unfit(
            en=f"The dates have a gap: {count:,} of {len(values):,} periods have no value, the first being {first}. "
            "Use longer periods, or `gaps: zero` if nothing happened then, or `gaps: line` if it is not known.",
            ko=f"날짜가 비어 있습니다. {first}부터 {count:,}개 기간에 값이 없습니다. 더 긴 기간으로 묶거나, 실적이 "
            "없었다면 `gaps: zero`, 기록이 없다면 `gaps: line`을 쓰세요.",
        )
    values[gaps] = 0 if how == "zero" else np.interp(places, np.flatnonzero(~gaps), values[~gaps])
    english, korean = ("0", "0") if how == "zero" else ("the line between their neighbours", "앞뒤 값을 이은 값")
    sample.warn(
        en=f"Periods with no value were taken as {english}: {count:,}, the first being {first}.",
        ko=f"값이 없는 {count:,}개 기간({first}부터)은 {korean}으로 채웠습니다.",
    )


def _whole_periods(sample: Sample, label: Callable[[int], Cell], length: int) -> tuple[int, int]:
    """A table that ends on the 12th has half a month in its last sum, which would read as a collapse."""
    days = np.sort(np.concatenate([np.array([], "datetime64[D]"), *coverage.days_by_period(sample)]))
    starts = [str(label(at)) for at in range(length + 1)]
    if not (len(days) > length and re.fullmatch(r"\d{4}(-\d\d){0,2}", starts[0])):
        return 0, length
    edges = np.array(starts, "datetime64[D]")
    inside = np.split(days, np.searchsorted(days, edges))[1:-1]
    if not all(map(len, [inside[0], inside[-1]])):
        return 0, length
    spans = [(own, start, end) for own, start, end in zip(inside, edges, edges[1:], strict=False) if len(own)]
    late = [(own[0] - start) / (end - start) for own, start, end in spans]
    early = [(end - own[-1]) / (end - start) for own, start, end in spans]
    starts_late = days[0] > edges[0] and late[0] > max(late[1:]) + SHORT_BY
    ends_early = days[-1] < edges[-1] and early[-1] > max(early[:-1]) + SHORT_BY
    if starts_late:
        sample.warn(
            en=f"The data starts on {days[0]}, so the first period is incomplete and was left out.",
            ko=f"데이터가 {days[0]}에 시작해 첫 기간은 온전하지 않으므로 제외했습니다.",
        )
    if ends_early:
        sample.warn(
            en=f"The data ends on {days[-1]}, so the last period is incomplete. It was left out, and is forecast.",
            ko=f"데이터가 {days[-1]}에 끝나 마지막 기간은 온전하지 않으므로, 제외하고 예측했습니다.",
        )
    return int(starts_late), length - int(ends_early)
