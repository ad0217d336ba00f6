"""`regression`: what each predictor adds to an outcome, with the others held the same."""

from typing import Any, NamedTuple

import numpy as np
from statsmodels.discrete.discrete_model import Logit
from statsmodels.regression.linear_model import OLS

from renderers.widget import Json, SpecError
from sources.analysis import correlation
from sources.analysis.sample import LEVEL, MAX_COLUMNS, ROWS, Numbers, Result, Sample, Unfit

MAX_TERMS = 100
MAX_CELLS = 30_000_000
ALIASED = 1e-9
"""A term is made of the ones before it if they leave less than this share of its spread unexplained."""
HIGH_INFLATION = 10
ROWS_FOR_EACH = 10
UNEVEN_ERRORS = 1.3
"""Where a standard error that allows for uneven scatter is this many times the usual one, the usual one misleads."""


class Term(NamedTuple):
    name: str
    values: Numbers
    place: int
    base: str | None = None
    """For a category, the one that it is measured against."""
    unit: str = ""


def analyse(sample: Sample, asked: Json) -> Result:
    sample.require_columns(2, MAX_COLUMNS, "the outcome, and then the predictors")
    sample.leave_out_blanks()
    sample.require_rows(3)
    outcome, event = _outcome(sample, asked["method"])
    terms = [term for at in range(1, len(sample.columns)) for term in _terms(sample, at)]
    if len(terms) > MAX_TERMS or len(terms) * sample.count > MAX_CELLS:
        raise SpecError(f"A regression takes {MAX_TERMS} terms, and {MAX_CELLS:,} rows times terms. Use fewer.")
    sample.require_rows(len(terms) + 2)
    # Fitting to centred columns of one size keeps the digits that a year or a price beside a share would lose.
    means, spreads = np.array([(term.values.mean(), term.values.std()) for term in terms]).T
    design = np.ones((sample.count, len(terms) + 1), order="F")
    for at, term in enumerate(terms):
        design[:, at + 1] = (term.values - means[at]) / spreads[at]
    _check_terms(sample, terms, design)
    if event:
        fit, values = _logistic(sample, outcome, design)
    else:
        fit, values = _linear(sample, outcome, design, is_robust=asked["method"] == "robust")
    back = np.diag([1, *1 / spreads])
    back[0, 1:] = -means / spreads
    tested = fit.t_test(back)
    names = [sample.say(en="Intercept", ko="절편"), *(term.name for term in terms)]
    effects = np.column_stack([tested.effect, tested.conf_int(LEVEL), tested.pvalue])
    unit = "" if event else sample.gap_unit(sample.unit(0))
    units = dict.fromkeys(["effect", "low", "high", "rmse"], unit) | {"accuracy": "%"}
    values, miss = values | {"n": sample.count}, "accuracy" if event else "rmse"
    lead = int(np.nan_to_num(abs(fit.tvalues[1:])).argmax())
    if len(terms) == 1 and terms[0].base is None and sample.is_number(1) and not event:
        correlation.warn_if_bent(sample, terms[0].values, outcome)
        chart, caption = correlation.scatter(sample, (1, 0), terms[0].values, outcome, fit.fittedvalues)
    else:
        chart, caption = _effects(sample, terms, effects[1:, :3], spreads, unit)
    return Result(
        _verdict(sample, terms[lead], effects[lead + 1], event, is_alone=len(sample.columns) == 2),
        _method(sample, terms, event, is_robust=asked["method"] == "robust"),
        values,
        [(sample.word(name), sample.show(values[name], units.get(name, ""))) for name in ("r2", miss, "n")],
        ["term", "effect", "low", "high", "p"],
        [[name, *row] for name, row in zip(names, effects, strict=True)],
        chart,
        caption,
        units,
    )


def _outcome(sample: Sample, method: str | None) -> tuple[Numbers, str]:
    """Its values, and for a logistic regression the name of what counts as 1: the later of two in sorted order."""
    is_amount = sample.is_number(0) and not sample.is_yes_or_no(0)
    if method in ("linear", "robust") or (is_amount and not method):
        sample.require_spread(values := sample.numbers(0), sample.label(0))
        return values, ""
    levels = sample.levels(0)
    sample.require_spread(levels.codes, sample.label(0))
    if len(levels.names) > 2:
        raise SpecError(
            f"The first column is the outcome: a number, or one of two values. {sample.label(0)} is neither."
        )
    return levels.codes.astype(float), sample.name_of(0, levels.names[1])


def _terms(sample: Sample, at: int) -> list[Term]:
    column, label = sample.columns[at], sample.label(at)
    if column.type.startswith(("DATE", "TIMESTAMP")):
        values = sample.array(f"(epoch(c{at}) - (SELECT epoch(min(c{at})) FROM {ROWS})) / 86400")
        terms = [Term(label, values, at, unit=sample.say(en="day", ko="일"))]
    elif sample.is_number(at) and not (column.behind and column.behind.kind == "identifier"):
        terms = [Term(label, values := sample.numbers(at), at, unit=sample.gap_unit(sample.unit(at)))]
    else:
        names, values = sample.levels(at)
        base, *others = (f"{label}: {name}" if isinstance(name, str) else sample.name_of(at, name) for name in names)
        terms = [Term(name, values == code, at, base) for code, name in enumerate(others, 1)]
    sample.require_spread(values, label)
    return terms


def _check_terms(sample: Sample, terms: list[Term], design: Numbers) -> None:
    products = (design.T @ design)[1:, 1:] / len(design)
    if np.linalg.eigvalsh(products)[0] < 1e-10:  # products lose half the digits, so the columns themselves decide
        upper = np.asarray(np.linalg.qr(design, mode="r"))[1:, 1:] / np.sqrt(len(design))
        for at in np.flatnonzero(abs(np.diag(upper)) < ALIASED)[:1]:
            weights = np.linalg.solve(upper[:at, :at], upper[:at, at])
            parts = ", ".join(term.name for term, weight in zip(terms, weights, strict=False) if abs(weight) > 1e-6)
            raise sample.unfit(
                en=f"The predictors are collinear: {terms[at].name} follows exactly from {parts}. Leave one out.",
                ko=f"예측 변수가 공선적입니다. {terms[at].name} 값이 {parts} 값으로 정해지므로 하나를 빼야 합니다.",
            )
    inflated = abs(np.diag(np.linalg.pinv(products, rcond=0))) > HIGH_INFLATION
    if names := ", ".join(
        term.name for term, is_high in zip(terms, inflated, strict=True) if is_high and not term.base
    ):
        sample.warn(
            en=f"These are nearly collinear with other predictors, so their own effects are unsure: {names}.",
            ko=f"다른 예측 변수와 거의 공선적이어서 개별 효과가 불확실합니다: {names}",
        )


def _linear(sample: Sample, outcome: Numbers, design: Numbers, *, is_robust: bool) -> tuple[Any, Json]:
    fit = OLS(outcome, design, hasconst=True).fit(method="qr", cov_type="HC1" if is_robust else "nonrobust", use_t=True)
    _warn_if_few(sample, sample.count, design)
    if fit.rsquared < 1 - 1e-12:  # an exact fit leaves only the noise of the arithmetic
        weights = design @ fit.normalized_cov_params
        leverage, squares = np.einsum("ij,ij->i", weights, design), fit.resid**2
        if not is_robust and (np.sqrt(squares @ weights**2) > UNEVEN_ERRORS * fit.bse)[1:].any():
            sample.warn(
                en="The scatter is uneven, so the intervals are too narrow. Robust errors would be safer.",
                ko="잔차의 분산이 고르지 않아 구간이 실제보다 좁습니다. 강건 표준오차가 더 안전합니다.",
            )
        cook = squares * leverage / (design.shape[1] * fit.scale * (1 - leverage) ** 2)
        if swaying := np.count_nonzero(cook[leverage < 1 - 1e-9] > 1):
            sample.warn(
                en=f"Rows that sway the fit by themselves (Cook's distance over 1): {swaying}.",
                ko=f"혼자서 결과를 좌우하는 행(쿡의 거리 1 초과)이 {swaying}개 있습니다.",
            )
    rmse = np.sqrt(fit.ssr / sample.count)
    return fit, {"r2": fit.rsquared, "adjusted_r2": fit.rsquared_adj, "rmse": rmse, "overall_p": float(fit.f_pvalue)}


def _logistic(sample: Sample, outcome: Numbers, design: Numbers) -> tuple[Any, Json]:
    try:
        fit = Logit(outcome, design, hasconst=True, check_rank=False).fit(disp=False, maxiter=25, tol=1e-8)
    except np.linalg.LinAlgError:
        raise _separated(sample) from None
    if not fit.mle_retvals["converged"]:
        raise _separated(sample)
    ones, share = outcome.sum(), outcome.mean()
    _warn_if_few(sample, min(ones, sample.count - ones), design)
    unaided = ones * np.log(share) + (sample.count - ones) * np.log1p(-share)  # statsmodels would fit this again
    return fit, {"r2": 1 - fit.llf / unaided, "accuracy": 100 * np.mean((fit.fittedvalues > 0) == outcome)}


def _separated(sample: Sample) -> Unfit:
    return sample.unfit(
        en="Some predictor, or one of its categories, tells the outcome without fail, so its effect has no size.",
        ko="어떤 예측 변수나 범주가 결과를 완전히 갈라 효과의 크기를 구할 수 없습니다.",
    )


def _warn_if_few(sample: Sample, cases: float, design: Numbers) -> None:
    if cases < ROWS_FOR_EACH * (design.shape[1] - 1):
        sample.warn(
            en=f"There are fewer than {ROWS_FOR_EACH} cases for each term, so the fit may not hold for other rows.",
            ko=f"항마다 사례가 {ROWS_FOR_EACH}개 미만이어서 다른 데이터에는 맞지 않을 수 있습니다.",
        )


def _effects(sample: Sample, terms: list[Term], effects: Numbers, spreads: Numbers, unit: str) -> tuple[Json, str]:
    """Effects for a year and for a dollar cannot share an axis, so each is drawn for a usual step of its own."""
    steps = [1 if term.base or np.ptp(term.values) == 1 else sd for term, sd in zip(terms, spreads, strict=True)]
    rows = [
        [term.name if step == 1 else f"{term.name} (+{sample.show(step)})", *row * step]
        for term, row, step in zip(terms, effects, steps, strict=True)
    ]
    columns = [sample.word("term"), *(sample.word(name, unit) for name in ("effect", "low", "high"))]
    caption = sample.say(en="Each effect, with its 95% interval.", ko="각 효과와 95% 구간입니다.")
    if set(steps) != {1}:
        caption += sample.say(
            en=" That of a number is drawn for one standard deviation of it, so that sizes compare.",
            ko=" 숫자 변수는 크기를 비교할 수 있게 1 표준편차당 효과로 그렸습니다.",
        )
    return {"type": "dots", "columns": columns, "rows": rows, "band": columns[2:], "marks": [{"value": 0}]}, caption


def _verdict(sample: Sample, term: Term, row: Numbers, event: str, *, is_alone: bool) -> str:
    """Of the term whose effect is the surest."""
    unit = sample.gap_unit(sample.unit(0))
    step = sample.show(1, term.unit, 0)
    english = f"{term.name}, against {term.base}," if term.base else f"{step} more of {term.name}"
    korean = f"{term.base} 대비 {term.name}" if term.base else f"{term.name} {step} 증가"
    if event:
        size = sample.estimate(*np.exp(row[:3]))
        english += f" multiplies the odds of {event} by {size}."
        korean += f" 시 {event}의 오즈는 {size}배입니다."
    else:
        size = sample.estimate(row[0], row[1], row[2], unit)
        english += f" goes with a change in {sample.label(0)} of {size}."
        korean += f" 시 {sample.label(0)} 변화는 {size}입니다."
    held = "" if is_alone else sample.say(en="With the others held the same, ", ko="다른 변수가 같을 때, ")
    return f"{held}{sample.say(en=english, ko=korean)} {sample.chance(row[3])}"


def _method(sample: Sample, terms: list[Term], event: str, *, is_robust: bool) -> str:
    if event:
        text = sample.say(
            en=f"Logistic regression of {event}. Effects are log odds, and R² is McFadden's",
            ko=f"{event}의 로지스틱 회귀. 효과는 로그 오즈이고 R²는 맥패든 값입니다",
        )
    else:
        text = sample.say(en="Least squares", ko="최소제곱 회귀")
        text += sample.say(en=", with errors that allow for uneven scatter (HC1)", ko="(HC1 표준오차)") * is_robust
    if bases := "; ".join(dict.fromkeys(term.base for term in terms if term.base)):
        text += sample.say(en=f". Categories are measured against {bases}", ko=f". 기준 범주는 {bases}")
    return text
