"""Ways to carry a series on, the back-test that picks one, and the band around its forecast."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import stats
from statsmodels.tsa.holtwinters import ExponentialSmoothing
from statsmodels.tsa.seasonal import seasonal_decompose
from statsmodels.tsa.stattools import acf

from sources.analysis.sample import LEVEL, Numbers

TRIALS = 8
LEAST_TO_LEARN = 4
HANDICAP = 0.7
"""A back-test has few points, so a rival takes the place of smoothing only if it misses by less than this share."""
DAMPING = 0.95
LEAST_TESTED = 6
FREEDOM = 5
"""The trials overlap, so their errors are worth about this many separate ones."""


def naive(values: Numbers, ahead: int, season: int) -> Numbers:
    """Each period is as it was a season ago."""
    return np.resize(values[-(season if len(values) >= season else 1) :], ahead)


def trend(values: Numbers, ahead: int, season: int) -> Numbers:
    """A straight line, plus the same amount for each period of the season."""
    steps = np.arange(len(values) + ahead)
    season = season if len(values) >= season + LEAST_TO_LEARN else 1
    design = np.column_stack([steps, np.eye(season)[steps % season]])
    return design[len(values) :] @ np.linalg.lstsq(design[: len(values)], values)[0]  # type: ignore[no-any-return]


def smoothing(values: Numbers, ahead: int, season: int) -> Numbers:
    """The mean of the Theta method and of a damped trend, with any season taken out first and put back after."""
    if not _is_seasonal(values, season):
        return _smoothed(values, ahead)
    model, places = "multiplicative" if values.min() > 0 else "additive", np.arange(ahead) + len(values)
    pattern = seasonal_decompose(values, model, period=season).seasonal
    if model == "additive":
        return _smoothed(values - pattern, ahead) + pattern[places % season]  # type: ignore[no-any-return]
    return _smoothed(values / pattern, ahead) * pattern[places % season]  # type: ignore[no-any-return]


def _is_seasonal(values: Numbers, season: int) -> bool:
    """The test of the M4 competition: values a season apart go together, at a confidence of 90%."""
    if season == 1 or len(values) < 2 * season or not np.ptp(values):
        return False
    alike = acf(values, nlags=season)
    return bool(alike[season] > 1.645 * np.sqrt((1 + 2 * np.sum(alike[1:season] ** 2)) / len(values)))


def _smoothed(values: Numbers, ahead: int) -> Numbers:
    if not (size := values.std()):
        return np.full(ahead, values[-1])
    scaled = (values - values.mean()) / size  # the optimiser stops early on very large or very small numbers
    slope = np.polyfit(np.arange(len(scaled)), scaled, 1)[0]
    level = ExponentialSmoothing(scaled).fit(use_brute=False)
    weight = max(level.params["smoothing_level"], 1e-6)
    theta = level.forecast(ahead) + slope / 2 * (np.arange(ahead) + (1 - (1 - weight) ** len(scaled)) / weight)
    damped = ExponentialSmoothing(scaled, trend="add", damped_trend=True).fit(damping_trend=DAMPING, use_brute=False)
    return (theta + damped.forecast(ahead)) / 2 * size + values.mean()  # type: ignore[no-any-return]


METHODS: dict[str, Callable[[Numbers, int, int], Numbers]] = {"smoothing": smoothing, "trend": trend, "naive": naive}


class Forecast(NamedTuple):
    method: str
    values: Numbers
    low: Numbers
    high: Numbers
    miss: float
    """How far off it was in the back-test, on average."""
    naive_miss: float
    trials: int
    tested_ahead: int


def forecast(values: Numbers, ahead: int, season: int, method: str | None = None) -> Forecast:
    """Each method forecasts from several earlier points, knowing only what came before each."""
    count, tested = len(values), max(ahead, LEAST_TESTED)
    reach = min(max(2 * tested, season), count // 2)
    starts = np.unique(np.linspace(count - reach, count - 1, TRIALS).round().astype(int)).tolist()
    errors = {
        name: {at: values[at : at + tested] - run(values[:at], min(tested, count - at), season) for at in starts}
        for name, run in METHODS.items()
        if method in (None, name) or name == "naive"
    }
    misses = {name: float(abs(np.concatenate([*own.values()])).mean()) for name, own in errors.items()}
    method = method or min(misses, key=lambda name: misses[name] * (HANDICAP if name == "smoothing" else 1))
    expected, half = METHODS[method](values, ahead, season), _half_width(values, errors[method], ahead, season)
    floor = 0 if values.min() >= 0 else -np.inf  # what has never been negative is not forecast to be
    middle, low, high = np.maximum([expected, expected - half, expected + half], floor)
    return Forecast(method, middle, low, high, misses[method], misses["naive"], len(starts), min(tested, reach))


def _half_width(values: Numbers, errors: dict[int, Numbers], ahead: int, season: int) -> Numbers:
    """From the back-test's own errors, since a model's theory of them is too hopeful on real series.

    They are taken to grow as a power of the distance: the likeliest one, leaning to a usual one. That is a random
    walk's square root, or more for years and other long steps, where it is the trend that turns out wrong.
    """

    def level(end: int) -> float:
        return float(values[max(0, end - max(season, LEAST_TO_LEARN)) : end].mean()) if values.min() > 0 else 1

    scaled = np.concatenate([own * level(len(values)) / level(at) for at, own in errors.items()])
    distances = np.concatenate([np.arange(len(own)) + 1 for own in errors.values()])
    powers, usual = np.linspace(0, 1, 11), 0.5 if season > 1 else 0.9
    spreads = np.sqrt([np.mean((scaled / distances**power) ** 2) for power in powers])
    best = np.argmin(np.log(spreads) + powers * np.log(distances).mean() + (powers - usual) ** 2 / 2)
    quantile = stats.t.ppf(1 - LEVEL / 2, min(FREEDOM, len(errors) - 1))
    return quantile * spreads[best] * (np.arange(ahead) + 1) ** powers[best]  # type: ignore[no-any-return]
