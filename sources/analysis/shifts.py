"""The effects that go with tests of ranks, after Hodges and Lehmann. A gap between medians can point the other way."""

import numpy as np
from scipy import stats

from sources.analysis.sample import LEVEL, Numbers

REACH = float(stats.norm.ppf(1 - LEVEL / 2))


def between(first: Numbers, second: Numbers) -> tuple[float, float, float]:
    """The median of the gaps from each value of one group to each of the other, and its interval."""
    count = len(first) * len(second)
    spread = np.sqrt(count * (len(first) + len(second) + 1) / 12)
    return _middle(first, -second, np.array([]), count, spread, 1)


def within(gaps: Numbers) -> tuple[float, float, float]:
    """The median of the means of each two gaps, a gap with itself included, and its interval."""
    count = len(gaps) * (len(gaps) + 1) // 2
    return _middle(gaps / 2, gaps / 2, gaps, count, np.sqrt(count * (2 * len(gaps) + 1) / 12), 2)


def _middle(
    a: Numbers, b: Numbers, more: Numbers, count: int, spread: float, copies: int
) -> tuple[float, float, float]:
    """Of all the sums of one of `a` and one of `b`, and `more`, where each stands so many times."""
    (values, weights), b, more = np.unique(a, return_counts=True), np.sort(b), np.sort(more)
    values, weights = values[::-1], weights[::-1]

    def ranked(rank: int) -> float:
        """A million rows have too many sums to list, so the one of this rank is closed in on."""
        low, high = values[-1] + b[0], values[0] + b[-1]
        while low < (half := (low + high) / 2) < high:
            places = np.searchsorted(b, half - values, "right")
            if weights @ places + np.searchsorted(more, half, "right") >= rank * copies:
                high = min(half, (values + b[places - 1])[places > 0].max(initial=low))
            else:
                low = max(half, (values + b[places % len(b)])[places < len(b)].min(initial=high))
        return float(high)

    centre = ranked(count // 2 + 1)
    centre = centre if count % 2 else (centre + ranked(count // 2)) / 2
    outer = int(count / 2 - REACH * spread + 0.5)
    return (centre, ranked(outer), ranked(count + 1 - outer)) if outer >= 1 else (centre, np.nan, np.nan)
