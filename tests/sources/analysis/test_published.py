"""Each method against figures that others have published. NIST's data comes with SciPy and statsmodels."""

import re
from pathlib import Path

import pytest
import scipy
from pytest import approx
from statsmodels.datasets import longley, spector

from tests.sources.analysis.analysing import analysed, groups, over, warnings

NIST = Path(scipy.__file__).parent / "stats/tests/data"
# Student (1908), with the results that R's manual prints.
DRUG_1 = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
DRUG_2 = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]
# Dobson (1983).
PLANTS = {
    "ctrl": [4.17, 5.58, 5.18, 6.11, 4.50, 4.61, 5.17, 4.53, 5.33, 5.14],
    "trt1": [4.81, 4.17, 4.41, 3.59, 5.87, 3.83, 6.03, 4.89, 4.32, 4.69],
    "trt2": [6.31, 5.12, 5.54, 5.50, 5.37, 5.29, 4.92, 6.15, 5.80, 5.26],
}


def has(widget, rel=5e-4, **wanted):
    assert {name: widget.values[name] for name in wanted} == approx(wanted, rel=rel)


def nist(path):
    lines = (NIST / path).read_text().splitlines()
    columns = zip(*(map(float, line.split()) for line in lines[60:] if line.strip()), strict=True)
    return "\n".join(lines[:60]), *map(list, columns)


def table(counts):
    cells = [(f"g{row}", f"v{at}", count) for row, own in enumerate(counts) for at, count in enumerate(own)]
    return over(**dict(zip(["group", "outcome", "cases"], zip(*cells, strict=True), strict=True)))


def test_the_t_tests_on_students_sleep_data():
    welch = analysed("compare", groups(b=DRUG_2, a=DRUG_1))
    has(welch, statistic=-1.8608, p=0.07939, difference=-1.58, low=-3.3654832, high=0.2054832, n=20)
    student = analysed("compare", groups(a=DRUG_1, b=DRUG_2), method="Student's t-test")
    has(student, p=0.07919, low=-3.363874, high=0.203874)
    paired = analysed("compare", over(a=DRUG_1, b=DRUG_2), method="paired")
    has(paired, statistic=-4.0621, p=0.002833, difference=-1.58, low=-2.4598858, high=-0.7001142, n=10)


def test_the_rank_tests_on_the_examples_of_hollander_and_wolfe():
    term, early = [0.80, 0.83, 1.89, 1.04, 1.45, 1.38, 1.91, 1.64, 0.73, 1.46], [1.15, 0.88, 0.90, 0.74, 1.21]
    has(
        analysed("compare", groups(a=term, b=early), method="mann-whitney"),
        statistic=35,
        p=2 * 0.1272,
        difference=0.305,
        low=-0.15,
        high=0.76,
    )
    first = [1.83, 0.50, 1.62, 2.48, 1.68, 1.88, 1.55, 3.06, 1.30]
    second = [0.878, 0.647, 0.598, 2.05, 1.06, 1.29, 1.06, 3.14, 1.29]
    has(analysed("compare", over(a=first, b=second), method="wilcoxon"), p=2 * 0.01953, difference=0.46)
    dust = groups(a=[2.9, 3.0, 2.5, 2.6, 3.2], b=[3.8, 2.7, 4.0, 2.4], c=[2.8, 3.4, 3.7, 2.2, 2.0])
    has(analysed("compare", dust, method="kruskal-wallis"), statistic=0.77143, p=0.68)


def test_several_groups_get_welchs_anova():
    has(analysed("compare", groups(**PLANTS)), statistic=5.181, p=0.01739)
    has(analysed("compare", groups(**PLANTS), method="anova"), statistic=4.846, p=0.01591)


@pytest.mark.parametrize(("name", "rel"), [("SiRstv", 1e-9), ("AtmWtAg", 1e-7), ("SmLs02", 1e-9), ("SmLs04", 1e-7)])
def test_anova_gives_nists_certified_values(name, rel):
    head, group, value = nist(f"nist_anova/{name}.dat")
    certified = float(re.search(r"(?m)^Between .* (\S+)\s*$", head)[1])
    has(analysed("compare", over(group=group, value=value), method="anova"), rel, statistic=certified)


def test_two_samples_that_do_not_overlap_have_the_least_p_that_their_order_allows():
    """Of the 252 ways to order five and five, two keep them apart."""
    apart = groups(a=[1, 2, 3, 4, 5], b=[6, 7, 8, 9, 10])
    has(analysed("compare", apart, method="kolmogorov-smirnov"), statistic=1, p=2 / 252)


def test_the_tests_of_counts():
    parties = analysed("compare", table([[762, 327, 468], [484, 239, 477]]))  # Agresti (2007)
    has(parties, statistic=30.07, p=2.954e-07, n=2757)
    tea = analysed("compare", table([[3, 1], [1, 3]]))  # Fisher (1935)
    has(tea, p=34 / 70)
    assert "Fisher" in tea.compiled["method"]
    has(analysed("compare", table([[14, 56], [32, 48]])), 1e-3, difference=20, low=5.24, high=33.39)  # Newcombe (1998)


def test_the_correlations():
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]  # Anscombe (1973)
    y = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
    has(analysed("correlation", over(x=x, y=y)), r=0.8164205, p=0.00217, low=0.4243912, high=0.9506933)
    tuna = over(  # Hollander and Wolfe (1973), where R's manual gives one-sided values
        x=[44.4, 45.9, 41.9, 53.3, 44.7, 44.1, 50.7, 45.2, 60.1], y=[2.6, 3.1, 2.5, 5.0, 3.6, 4.0, 5.2, 2.8, 3.8]
    )
    has(analysed("correlation", tuna, method="kendall"), r=0.4444444, p=2 * 0.05972)
    has(analysed("correlation", tuna, method="spearman"), r=0.6)


def test_least_squares_gives_nists_certified_values():
    _, y, x = nist("nist_linregress/Norris.dat")
    norris = analysed("regression", over(y=y, x=x))
    assert [row[1] for row in norris.spec["rows"]] == approx([-0.262323073774029, 1.00211681802045], rel=1e-10)
    has(norris, 1e-12, r2=0.999993745883712)

    fit = analysed("regression", over(**longley.load_pandas().data.to_dict("list")))
    effects = [-3482258.63459582, 15.0618722713733, -0.0358191792925910, -2.02022980381683, -1.03322686717359]
    assert [row[1] for row in fit.spec["rows"][:5]] == approx(effects, rel=1e-10)
    errors = [(high - low) / 2 / 2.2621571628 for _, _, low, high, _ in fit.spec["rows"][:3]]
    assert errors == approx([890420.383607373, 84.9149257747669, 0.0334910077722432], rel=1e-8)
    assert "nearly collinear" in warnings(fit)


def test_logistic_regression_on_the_data_of_spector_and_mazzeo():
    context = over(**spector.load_pandas().data.to_dict("list"))
    fit = analysed("regression", context, "SELECT GRADE, GPA, TUCE, PSI FROM t")
    assert [row[1] for row in fit.spec["rows"]] == approx([-13.021, 2.826, 0.095, 2.379], abs=5e-4)  # Greene (2003)
    has(fit, r2=0.374, n=32)


def test_a_distribution():
    excel = analysed("distribution", over(x=[3, 4, 5, 2, 3, 4, 5, 6, 4, 7]))  # the examples of SKEW and KURT
    has(excel, 1e-5, skew=0.359543, kurtosis=-0.151799637, mean=4.3, median=4)
    weights = [148, 154, 158, 160, 161, 162, 166, 170, 182, 195, 236]  # Shapiro and Wilk (1965)
    has(analysed("distribution", over(x=weights)), 2e-3, statistic=0.79, outliers=1)
    close = [10000000.2, *[10000000.1, 10000000.3] * 500]  # NIST's NumAcc4
    has(analysed("distribution", over(x=close)), 1e-7, mean=10000000.2, sd=0.1)
