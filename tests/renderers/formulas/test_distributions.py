"""SciPy judges the distributions and the tests over generated calls, far into their tails."""

import io
import random
import re
import zipfile

import pytest
from scipy import stats

from renderers.check import check
from renderers.formulas.functions import FUNCTIONS
from renderers.formulas.program import Formula, Program
from renderers.output.export import export
from renderers.widget import Context
from tests.renderers.samples import calculator, reasons


def ours(formulas):
    found = []
    for start in range(0, len(formulas), 20):
        program = Program({}, {}, [Formula("", formula) for formula in formulas[start : start + 20]])
        found += program.results(may_fail=True)[0]
    return found


def continuous(dice):
    m, n = (dice.choice([1, 2, 3, 9, 30, 500, 20_000, 10**6]) for _ in "mn")
    a, b = (round(10 ** dice.uniform(-1, 3), 2) for _ in "ab")
    share = dice.choice([dice.random(), 10 ** -dice.uniform(1, 12), 10 ** -dice.uniform(12, 100)])
    laws = {
        "T": (stats.t(n), n),
        "CHISQ": (stats.chi2(n), n),
        "F": (stats.f(m, n), f"{m},{n}"),
        "GAMMA": (stats.gamma(a, scale=b), f"{a},{b}"),
        "BETA": (stats.beta(a, b), f"{a},{b}"),
        "LOGNORM": (stats.lognorm(a / 500), f"0,{a / 500}"),
        "WEIBULL": (stats.weibull_min(a, scale=b), f"{a},{b}"),
        "EXPON": (stats.expon(scale=1 / a), a),
    }
    for name, (law, given) in laws.items():
        x, far = float(law.ppf(share)), float(law.isf(max(share, 1e-12) if name == "F" else share))
        if not 1e-100 < abs(x) < 1e100 or law.cdf(x) != pytest.approx(share, rel=1e-9, abs=0):
            continue  # beyond a float, or SciPy does not agree with itself
        yield f"{name}.DIST({x},{given},TRUE)", law.cdf(x)
        yield f"{name}.DIST({x},{given},FALSE)", law.pdf(x)
        if f"{name}.INV" in FUNCTIONS:
            yield f"{name}.INV({share},{given})", x
        if f"{name}.DIST.RT" in FUNCTIONS:
            yield f"{name}.DIST.RT({far},{given})", law.sf(far)
        if f"{name}.INV.RT" in FUNCTIONS:
            yield f"{name}.INV.RT({float(law.sf(far))},{given})", far
        if name == "T":
            yield f"T.DIST.2T({abs(x)},{n})", 2 * law.sf(abs(x))
            yield f"T.INV.2T({float(2 * law.sf(abs(x)))},{n})", abs(x)


def discrete(dice):
    n, p = dice.choice([5, 60, 4000, 10**6]), dice.choice([0.001, 0.3, 0.5, 0.99])
    laws = {
        "BINOM": (stats.binom(n, p), f"{n},{p}"),
        "POISSON": (stats.poisson(n * p), n * p),
        "NEGBINOM": (stats.nbinom(n, p), f"{n},{p}"),
        "HYPGEOM": (stats.hypergeom(3 * min(n, 4000), 5, min(n, 4000)), f"5,{min(n, 4000)},{3 * min(n, 4000)}"),
    }
    for name, (law, given) in laws.items():
        count = int(min(law.support()[1], max(0, law.mean() + dice.uniform(-20, 8) * law.std())))
        yield f"{name}.DIST({count},{given},TRUE)", law.cdf(count)
        yield f"{name}.DIST({count},{given},FALSE)", law.pmf(count)
    yield f"BINOM.INV({n},{p},{(share := dice.random())})", laws["BINOM"][0].ppf(share)


def significance(dice):
    size, gap = dice.randint(3, 30), dice.choice([0, 1, 20])
    xs, ys = ([round(dice.gauss(50 + shift, 1 + bool(shift)), 2) for _ in range(size)] for shift in (0, gap))
    a, b, short = ("{" + ",".join(map(str, values)) + "}" for values in (xs, ys, ys[1:]))
    yield f"T.TEST({a},{b},2,1)", stats.ttest_rel(xs, ys).pvalue
    yield f"T.TEST({a},{short},1,2)", stats.ttest_ind(xs, ys[1:]).pvalue / 2
    yield f"T.TEST({a},{short},2,3)", stats.ttest_ind(xs, ys[1:], equal_var=False).pvalue
    ratio, law = stats.tvar(xs) / stats.tvar(ys[1:]), stats.f(size - 1, size - 2)
    yield f"F.TEST({a},{short})", 2 * min(law.cdf(ratio), law.sf(ratio))
    yield f"Z.TEST({a},49)", stats.norm.sf(stats.ttest_1samp(xs, 49).statistic)
    yield f"CHISQ.TEST({a},{b})", stats.chisquare(xs, ys, sum_check=False).pvalue
    yield f"CONFIDENCE.T(0.05,2,{size})", stats.t.isf(0.025, size - 1) * 2 / size**0.5


@pytest.mark.parametrize("maker", [continuous, discrete, significance])
def test_generated_calls_agree_with_scipy(maker):
    dice = random.Random(3)
    cases = dict(case for _ in range(40) for case in maker(dice))
    found = zip(cases.items(), ours(list(cases)), strict=True)
    assert [(case, got) for case, got in found if got != pytest.approx(case[1], rel=1e-8, abs=1e-290)] == []


def test_the_examples_in_the_help_of_excel():
    examples = {
        "T.DIST.2T(1.959999998,60)": "0.054645",
        "T.DIST(8,3,FALSE)": "0.00073691",
        "T.INV.2T(0.546449,60)": "0.606533",
        "CHISQ.DIST.RT(18.307,10)": "0.0500006",
        "F.INV.RT(0.01,6,4)": "15.20686",
        "BETA.DIST(2,8,10,TRUE,1,3)": "0.6854706",
        "GAMMA.DIST(10.00001131,9,2,FALSE)": "0.032639",
        "WEIBULL.DIST(105,20,100,TRUE)": "0.929581",
        "HYPGEOM.DIST(1,4,8,20,TRUE)": "0.4654",
        "CONFIDENCE.NORM(0.05,2.5,50)": "0.692952",
        "T.TEST({3,4,5,8,9,1,2,4,5},{6,19,3,2,14,4,5,17,1},2,1)": "0.196016",
        "F.TEST({6,7,9,15,21},{20,28,31,38,40})": "0.64831785",
        "Z.TEST({3,6,7,8,6,5,4,2,1,9},4)": "0.090574",
    }
    found = zip(ours(list(examples)), examples.values(), strict=True)
    assert [f"{got:.{len(text.split('.')[1])}f}" for got, text in found] == list(examples.values())


def test_a_table_of_counts_is_not_tested_as_if_it_were_one_row():
    for lines in ("p = CHISQ.TEST({5,1;2,4},{3,3;3,3})", "seen = {5,1;2,4}\np = CHISQ.TEST(seen,{3,3,3,3})"):
        assert "a list is one row" in reasons(f"```calculator\n{lines}\n```")


def test_excel_gets_the_prefix_of_each_of_its_newer_functions():
    newer = [name for name in FUNCTIONS if "." in name]
    calls = [f"IFERROR({name}({','.join('a' * FUNCTIONS[name].least)}),0)" for name in newer]
    sheet = zipfile.ZipFile(io.BytesIO(export(check(calculator(*calls, a=1), Context()), "xlsx")[2]))
    written = re.findall(r"IFERROR\(([\w.]+)\(", sheet.read("xl/worksheets/sheet1.xml").decode())
    assert written == [f"_xlfn.{name}" for name in newer]
