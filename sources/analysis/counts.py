"""`compare` where the value is a category, or yes or no: whether its shares differ between the groups."""

import numpy as np
from numpy.typing import NDArray
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from renderers.quantities.headings import with_unit
from renderers.widget import Json, SpecError
from sources.analysis.sample import LEVEL, Result, Sample

LEAST_EXPECTED = 5
"""Chi-square is an approximation, which wants about this many rows in each cell."""
MOST_SERIES = 24


def analyse(sample: Sample, method: str | None) -> Result:
    names, outcomes, table = _counted(sample)
    expected, is_two_by_two = stats.contingency.expected_freq(table), table.shape == (2, 2)
    is_sparse = expected.min() < 1 or (expected < LEAST_EXPECTED).mean() > 0.2
    if method == "fisher" and not is_two_by_two:
        raise sample.unfit(
            en="Fisher's test takes two groups and two outcomes. Chi-square takes more.",
            ko="피셔 검정은 두 그룹과 두 결과만 비교합니다.",
        )
    if method == "fisher" or (not method and is_two_by_two and is_sparse):
        tested, name = stats.fisher_exact(table), sample.say(en="Fisher's exact test", ko="피셔의 정확 검정")
    else:
        tested, name = stats.chi2_contingency(table), sample.say(en="Chi-square test", ko="카이제곱 검정")
        name += sample.say(en=", with Yates's correction", ko="(예이츠 보정)") if is_two_by_two else ""
        if is_sparse:
            sample.warn(
                en=f"Some cells would be expected to have fewer than {LEAST_EXPECTED} rows, so p is only rough.",
                ko=f"기대 빈도가 {LEAST_EXPECTED} 미만인 칸이 있어 p 값이 정확하지 않습니다.",
            )
    sizes = table.sum(axis=1)
    shares, gap_unit = 100 * table / sizes[:, None], sample.gap_unit("%")
    values = {"statistic": tested.statistic, "p": tested.pvalue, "n": table.sum()}
    if is_two_by_two:
        ends = confint_proportions_2indep(table[0, 1], sizes[0], table[1, 1], sizes[1], method="newcomb", alpha=LEVEL)
        values |= {"difference": shares[0, 1] - shares[1, 1], "low": 100 * ends[0], "high": 100 * ends[1]}
    # Of two outcomes, the second is the 1, the yes or the true. Of more, the one whose share varies most is told.
    told = 1 if len(outcomes) == 2 else int(np.ptp(shares, axis=0).argmax())
    order = [0, 1] if len(names) == 2 else np.argsort(shares[:, told], kind="stable")[[0, -1]].tolist()
    first, second = (f"{sample.show(shares[at, told], '%')} ({names[at]})" for at in order)
    english = f"is {first} against {second}" if len(names) == 2 else f"runs from {first} to {second}"
    verdict = sample.say(
        en=f"The share with {outcomes[told]} {english}.", ko=f"{outcomes[told]} 비율은 {first}, {second}입니다."
    )
    return Result(
        f"{verdict} {sample.chance(tested.pvalue)}",
        name,
        values,
        sample.key_figures(values, "difference", gap_unit, names),
        ["group", "value", "count", "share"],
        [[names[row], outcomes[at], table[row, at], shares[row, at]] for row, at in np.ndindex(table.shape)],
        _picture(sample, names, outcomes, table),
        sample.say(en="Each share, with its 95% interval.", ko="그룹별 비율과 95% 구간입니다.") * (len(outcomes) == 2),
        {"share": "%"} | dict.fromkeys(["difference", "low", "high"], gap_unit),
    )


def _counted(sample: Sample) -> tuple[list[str], list[str], NDArray[np.int64]]:
    """The groups, the outcomes and their table. A third column says how many cases each row stands for."""
    groups, outcomes = sample.levels(0), sample.levels(1)
    weights = sample.numbers(2) if len(sample.columns) == 3 else np.ones(sample.count)
    if (weights < 0).any() or (weights % 1).any():
        raise SpecError(f"A third column holds counts, and {sample.label(2)} does not.")
    shape = len(groups.names), len(outcomes.names)
    table = np.bincount(groups.codes * shape[1] + outcomes.codes, weights, shape[0] * shape[1]).reshape(shape)
    sample.require_rows(2, int(table.sum()))
    rows, columns = np.flatnonzero(table.sum(axis=1)), np.flatnonzero(table.sum(axis=0))
    sample.require_spread(rows, sample.label(0))
    sample.require_spread(columns, sample.label(1))
    if len(sample.columns) == 2 and sample.is_number(1) and table.max() == 1:
        raise SpecError("A test of counts takes a row for each case, or else a group, an outcome and their count.")
    return (
        [sample.name_of(0, groups.names[at]) for at in rows],
        [sample.name_of(1, outcomes.names[at]) for at in columns],
        table[np.ix_(rows, columns)].astype(np.int64),
    )


def _picture(sample: Sample, names: list[str], outcomes: list[str], table: NDArray[np.int64]) -> Json:
    if len(outcomes) > 2:
        rows = [[name, *row] for name, row in zip(names, table, strict=True)]
        kind = "percent" if len(outcomes) <= MOST_SERIES else "heatmap"
        return {"type": kind, "columns": [sample.word("group"), *outcomes], "rows": rows}
    sizes = table.sum(axis=1)
    shares = 100 * np.array([table[:, 1] / sizes, *proportion_confint(table[:, 1], sizes, LEVEL, "wilson")])
    band = [sample.word("low", "%"), sample.word("high", "%")]
    rows = [[name, *row] for name, row in zip(names, shares.T, strict=True)]
    columns = [sample.word("group"), with_unit(outcomes[1], "%"), *band]
    return {"type": "dots", "columns": columns, "rows": rows, "band": band}
