"""`compare`: whether groups differ in a number. Categories go to `counts.py`."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from renderers.widget import Json, SpecError
from sources.analysis import counts, distribution, shifts
from sources.analysis.sample import LEVEL, Numbers, Result, Sample

BY_RANK = ("mann-whitney", "wilcoxon", "kruskal-wallis", "kolmogorov-smirnov")
UNEVEN_SPREAD = 2
"""Where one group's standard deviation is this many times another's, a test that pools them misleads."""


class Test(NamedTuple):
    english: str
    korean: str
    run: Callable[..., Any]
    takes_many: bool = False


TESTS = {
    "welch": Test("Welch's t-test", "웰치 t 검정", lambda *groups: stats.ttest_ind(*groups, equal_var=False)),
    "student": Test("Student's t-test", "스튜던트 t 검정", stats.ttest_ind),
    "paired": Test("Paired t-test", "대응표본 t 검정", stats.ttest_rel),
    "mann-whitney": Test("Mann-Whitney U test", "맨-휘트니 U 검정", stats.mannwhitneyu),
    "wilcoxon": Test("Wilcoxon signed-rank test", "윌콕슨 부호 순위 검정", stats.wilcoxon),
    "kolmogorov-smirnov": Test("Kolmogorov-Smirnov test", "콜모고로프-스미르노프 검정", stats.ks_2samp),
    "anova": Test("One-way ANOVA", "일원 분산분석", stats.f_oneway, True),
    "kruskal-wallis": Test("Kruskal-Wallis test", "크러스컬-월리스 검정", stats.kruskal, True),
    "many": Test("Welch's ANOVA", "웰치 분산분석", lambda *groups: stats.f_oneway(*groups, equal_var=False), True),
}


def analyse(sample: Sample, asked: Json) -> Result:
    method = asked["method"]
    sample.require_columns(2, 3, "a group and a value")
    sample.leave_out_blanks()
    sample.require_rows(2)
    if method in ("chi-square", "fisher") or (not method and (not sample.is_number(1) or sample.is_yes_or_no(1))):
        return counts.analyse(sample, method)
    sample.require_columns(2, 2, "a group and a value. Only a test of counts takes a third column, with the counts")
    is_paired = method in ("paired", "wilcoxon")
    names, groups = _pairs(sample) if is_paired else _groups(sample)
    method = method or "welch"
    test = TESTS["many" if method == "welch" and len(groups) > 2 else method]
    if len(groups) > 2 and not test.takes_many:
        raise sample.unfit(
            en=f"{test.english} takes two groups, and there are {len(groups)}. ANOVA and Kruskal-Wallis take more.",
            ko=f"{test.korean}은 두 그룹만 비교하는데, 그룹이 {len(groups)}개입니다.",
        )
    judged = {sample.word("difference"): groups[0] - groups[1]} if is_paired else dict(zip(names, groups, strict=True))
    _check(sample, method, judged, is_many=test is TESTS["many"])
    tested, by_rank = test.run(*groups), method in BY_RANK
    values = {"statistic": tested.statistic, "p": tested.pvalue, "n": sample.count}
    if len(groups) == 2 and method != "kolmogorov-smirnov":
        values |= dict(zip(("difference", "low", "high"), _gap(method, list(judged.values())), strict=True))
    unit, centre = sample.unit(1), "median" if by_rank else "mean"
    gap_unit, ends = sample.gap_unit(unit), [(_median if by_rank else _mean)(group) for group in groups]
    chart: Json = {
        "type": "dots",
        "columns": [sample.word("group"), *(sample.word(name, unit) for name in (centre, "low", "high"))],
        "rows": [[name, *row] for name, row in zip(names, ends, strict=True)],
        "band": [sample.word("low", unit), sample.word("high", unit)],
    }
    verdict = _of_ranks(sample, method, names, groups, values) if by_rank else _of_means(sample, names, groups)
    shift = sample.say(en=". The difference is Hodges and Lehmann's", ko=". 차이는 호지스-레만 추정값입니다")
    return Result(
        f"{verdict} {sample.chance(tested.pvalue)}",
        sample.say(en=test.english, ko=test.korean) + shift * (by_rank and "difference" in values),
        values,
        sample.key_figures(values, "difference", gap_unit, names),
        ["group", "count", "mean", "median", "sd"],
        [
            [name, len(own), own.mean(), np.median(own), own.std(ddof=1)]
            for name, own in zip(names, groups, strict=True)
        ],
        chart,
        sample.say(
            en=f"The {centre} of each, with its 95% interval.", ko=f"그룹별 {sample.word(centre)}과 95% 구간입니다."
        ),
        dict.fromkeys(["mean", "median", "sd"], unit) | dict.fromkeys(["difference", "low", "high"], gap_unit),
    )


def _groups(sample: Sample) -> tuple[list[str], list[Numbers]]:
    numbers, levels = sample.numbers(1), sample.levels(0)
    sample.require_spread(levels.codes, sample.label(0))
    names = [sample.name_of(0, name) for name in levels.names]
    return names, [numbers[levels.codes == code] for code in range(len(names))]


def _pairs(sample: Sample) -> tuple[list[str], list[Numbers]]:
    """Rows have no order that could be trusted to pair them, so each row holds a pair."""
    if not sample.is_number(0) or (sample.is_yes_or_no(0) and not sample.is_yes_or_no(1)):
        raise SpecError("A paired test takes a row for each pair, with its two values in two columns, and no group.")
    return [sample.label(0), sample.label(1)], [sample.numbers(0), sample.numbers(1)]


def _check(sample: Sample, method: str, groups: dict[str, Numbers], *, is_many: bool) -> None:
    """Refuses what the method cannot do, and warns where the data breaks what it assumes."""
    by_rank = method in BY_RANK
    for name, group in groups.items():
        sample.require_rows(1 if by_rank or method == "anova" else 2, len(group), name)
        if is_many:
            sample.require_spread(group, name)
    if by_rank:
        sample.require_spread(np.concatenate([*groups.values(), [0] * (method == "wilcoxon")]), sample.label(1))
        return
    sample.require_spread(np.array([0, *map(np.ptp, groups.values())]), ", ".join(groups))
    # Cochran's rule: a mean is near enough to normal once there are 25 rows times the square of the skew.
    small = {name: group for name, group in groups.items() if 3 <= len(group) < 20_000 and np.ptp(group)}
    lopsided = [name for name, group in small.items() if len(group) < 25 * stats.skew(group) ** 2]
    if lopsided := [name for name in lopsided if distribution.normality(small[name], None)[1].pvalue < LEVEL]:
        sample.warn(
            en=f"The values of {', '.join(lopsided[:5])} are skewed for so few rows. A test of ranks is safer.",
            ko=f"{', '.join(lopsided[:5])}의 값이 행 수에 비해 치우쳐 있습니다. 순위 검정이 더 안전합니다.",
        )
    spreads = [group.std(ddof=1) for group in groups.values() if len(group) > 1]
    if method in ("student", "anova") and max(spreads) > UNEVEN_SPREAD * min(spreads):
        sample.warn(
            en="This test assumes that the groups spread alike, and they do not. Welch's test is safer.",
            ko="이 검정은 그룹의 분산이 같다고 가정하지만 실제로는 다릅니다. 웰치 검정이 더 안전합니다.",
        )


def _gap(method: str, groups: Sequence[Numbers]) -> tuple[float, float, float]:
    """The first group less the second, and its interval. Pairs come as one group, of their differences."""
    if len(groups) == 1:
        return (shifts.within if method in BY_RANK else _mean)(groups[0])
    first, second = groups
    if method in BY_RANK:
        return shifts.between(first, second)
    ends = stats.ttest_ind(first, second, equal_var=method != "welch").confidence_interval(1 - LEVEL)
    return first.mean() - second.mean(), *ends


def _mean(group: Numbers) -> tuple[float, float, float]:
    return float(group.mean()), *distribution.interval_of_mean(group)


def _median(group: Numbers) -> tuple[float, float, float]:
    middle, reach = float(np.median(group)), shifts.REACH * _median_error(group)
    return middle, middle - reach, middle + reach


def _median_error(group: Numbers) -> float:
    """The standard error of Price and Bonett (2001), from two of the sorted values. It assumes no shape."""
    count = len(group)
    place = max(1, round((count + 1) / 2 - count**0.5))
    low, high = np.partition(group, [place - 1, count - place])[[place - 1, count - place]]
    return float((high - low) / (2 * stats.norm.isf(stats.binom.cdf(place - 1, count, 0.5))))


def _of_means(sample: Sample, names: list[str], groups: list[Numbers]) -> str:
    means, of, unit = np.array([group.mean() for group in groups]), sample.label(1), sample.unit(1)
    low, high = np.argsort(means, kind="stable")[[0, -1]]
    if len(names) > 2:
        least, most = (f"{sample.show(means[at], unit)} ({names[at]})" for at in (low, high))
        return sample.say(
            en=f"The mean of {of} runs from {least} to {most}.", ko=f"{of} 평균은 {least}에서 {most}까지입니다."
        )
    if means[0] == means[1]:
        return sample.say(en="The two have the same mean.", ko="둘의 평균이 같습니다.")
    gap = sample.show(means[high] - means[low], sample.gap_unit(unit))
    return sample.say(
        en=f"The mean is {gap} higher for {names[high]} than for {names[low]}.",
        ko=f"{names[high]}의 평균이 {names[low]}보다 {gap} 높습니다.",
    )


def _of_ranks(sample: Sample, method: str, names: list[str], groups: list[Numbers], values: Json) -> str:
    """It says what the test looked at, which is not the medians."""
    if method == "kolmogorov-smirnov":
        gap = sample.show(100 * values["statistic"], sample.gap_unit("%"))
        return sample.say(
            en=f"The shares of {names[0]} and of {names[1]} that lie below some value differ by up to {gap}.",
            ko=f"{names[0]}, {names[1]}의 누적 비율은 최대 {gap} 차이가 납니다.",
        )
    if method == "wilcoxon":
        gaps = (groups[0] - groups[1])[groups[0] != groups[1]]
        ranks = np.array([np.sign(gaps) @ stats.rankdata(abs(gaps)), 0])
    elif method == "mann-whitney":
        ranks = np.array([values["statistic"], len(groups[0]) * len(groups[1]) / 2])
    else:
        ends = np.cumsum([len(group) for group in groups])[:-1]
        ranks = np.array([own.mean() for own in np.split(stats.rankdata(np.concatenate(groups)), ends)])
    if not np.ptp(ranks):
        return sample.say(en="Their values rank alike.", ko="순위에 차이가 없습니다.")
    low, high = (names[at] for at in (ranks.argmin(), ranks.argmax()))
    english = f"higher for {high} than for {low}" if len(names) == 2 else f"highest for {high}, and lowest for {low}"
    return sample.say(
        en=f"Values tend to rank {english}.", ko=f"값의 순위는 {high} 쪽이 높고 {low} 쪽이 낮은 편입니다."
    )
