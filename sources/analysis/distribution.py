"""`distribution`: the centre, the spread and the shape of one column, and whether it could be normal."""

from typing import Any, NamedTuple

import numpy as np
from scipy import stats
from statsmodels.stats.diagnostic import lilliefors, normal_ad

from renderers.forms import distributions
from renderers.widget import Json
from sources.analysis.sample import LEVEL, Numbers, Result, Sample

MOST_FOR_SHAPIRO = 5000
"""Its p-value is known to be accurate up to this many rows."""
LEAST_FOR_OTHERS = 8


class Tested(NamedTuple):
    statistic: float
    pvalue: float


TESTS: dict[str, tuple[str, str, Any]] = {
    "shapiro-wilk": ("Shapiro-Wilk", "샤피로-윌크", stats.shapiro),
    "dagostino": ("D'Agostino-Pearson", "다고스티노-피어슨", stats.normaltest),
    "anderson-darling": ("Anderson-Darling", "앤더슨-달링", normal_ad),
    "lilliefors": ("Lilliefors", "릴리포스", lilliefors),
    "kolmogorov-smirnov": (
        "Kolmogorov-Smirnov",
        "콜모고로프-스미르노프",
        lambda values: stats.ks_1samp(values, stats.norm(values.mean(), values.std(ddof=1)).cdf),
    ),
}


def normality(values: Numbers, method: str | None) -> tuple[str, Tested]:
    method = method or ("shapiro-wilk" if len(values) <= MOST_FOR_SHAPIRO else "dagostino")
    return method, Tested(*TESTS[method][2](values))


def interval_of_mean(values: Numbers) -> tuple[float, float]:
    mean, reach = values.mean(), stats.t.ppf(1 - LEVEL / 2, len(values) - 1) * stats.sem(values)
    return mean - reach, mean + reach


def analyse(sample: Sample, asked: Json) -> Result:
    sample.require_columns(1, 1, "one, of raw values. To set groups side by side, use `type: compare`")
    sample.require_numbers(0)
    sample.leave_out_blanks()
    sample.require_rows(3 if asked["method"] in (None, "shapiro-wilk") else LEAST_FOR_OTHERS)
    numbers, name, unit = np.sort(sample.numbers(0)), sample.label(0), sample.unit(0)
    sample.require_spread(numbers, name)
    method, tested = normality(numbers, asked["method"])
    _warn(sample, method, numbers)
    mean, sd, (low, high) = numbers.mean(), numbers.std(ddof=1), interval_of_mean(numbers)
    q1, median, q3 = np.quantile(numbers, [0.25, 0.5, 0.75])
    amounts = {"mean": mean, "low": low, "high": high, "median": median, "sd": sd}
    amounts |= {"least": numbers[0], "q1": q1, "q3": q3, "greatest": numbers[-1]}
    values = amounts | {
        "skew": stats.skew(numbers, bias=False),
        "kurtosis": stats.kurtosis(numbers, bias=False) if sample.count > 3 else None,
        "outliers": np.count_nonzero((numbers < q1 - 1.5 * (q3 - q1)) | (numbers > q3 + 1.5 * (q3 - q1))),
        "beyond_3sd": np.count_nonzero(abs(numbers - mean) > 3 * sd),
        **{"statistic": tested.statistic, "p": tested.pvalue, "n": sample.count},
    }
    others = ("least", "q1", "q3", "greatest", "skew", "kurtosis", "outliers", "beyond_3sd")
    figures = [(sample.word(key), sample.show(values[key], unit)) for key in ("median", "mean", "sd")]
    figures.insert(2, (sample.word("interval"), sample.span(low, high, unit)))
    headings, bins = distributions.binned(sample.columns[0].heading, numbers.tolist(), sample.language)
    english, korean, _ = TESTS[method]
    return Result(
        _verdict(sample, values),
        sample.say(en=f"{english} test for a normal shape", ko=f"{korean} 정규성 검정"),
        values,
        [*figures, (sample.word("n"), sample.show(sample.count))],
        ["statistic", "value"],
        [[sample.word(key), sample.show(values[key], unit if key in amounts else "")] for key in others],
        {"type": "histogram", "summed": True, "columns": headings, "rows": bins},
        units=dict.fromkeys(amounts, unit),
    )


def _warn(sample: Sample, method: str, numbers: Numbers) -> None:
    if method == "shapiro-wilk" and len(numbers) > MOST_FOR_SHAPIRO:
        sample.warn(
            en=f"With more than {MOST_FOR_SHAPIRO:,} rows, this test's p is only rough.",
            ko=f"{MOST_FOR_SHAPIRO:,}행을 넘으면 이 검정의 p 값은 근삿값입니다.",
        )
    if method == "kolmogorov-smirnov":
        corrected = normality(numbers, "lilliefors")[1].pvalue
        text = sample.p_text(0 if corrected <= 0.001 else corrected)  # its table ends there
        sample.warn(
            en=f"The curve was fitted to these rows, so this test is too lenient. With Lilliefors's mend, p is {text}.",
            ko=f"정규분포를 이 데이터에 맞췄으므로 이 검정은 관대합니다. 릴리포스 보정을 하면 p 값은 {text}입니다.",
        )


def _verdict(sample: Sample, values: Json) -> str:
    name, p = sample.label(0), sample.p_clause(values["p"])
    low, high = (sample.show(values[key], sample.unit(0)) for key in ("q1", "q3"))
    if values["p"] >= LEVEL:
        english, korean = "Its shape could be normal", "정규분포로 볼 수 있습니다"
    elif abs(values["skew"]) < 0.5:
        english, korean = "It is roughly even on both sides, but not normal", "대체로 대칭이지만 정규분포는 아닙니다"
    elif values["skew"] > 0:
        english, korean = (
            "It has a long tail of high values, and is not normal",
            "높은 쪽 꼬리가 길어 정규분포가 아닙니다",
        )
    else:
        english, korean = (
            "It has a long tail of low values, and is not normal",
            "낮은 쪽 꼬리가 길어 정규분포가 아닙니다",
        )
    return sample.say(
        en=f"The middle half of {name} runs from {low} to {high}. {english} ({p}).",
        ko=f"{name}의 가운데 절반은 {low}에서 {high} 사이입니다. {korean}({p}).",
    )
