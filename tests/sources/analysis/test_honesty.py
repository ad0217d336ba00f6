"""What an analysis says of rows that do not suit it, and generated rows against plain Python."""

import random
import statistics
from collections import Counter
from itertools import combinations_with_replacement

import numpy as np
import pytest
from pytest import approx

from renderers.check import check, markdown
from renderers.widget import Context
from sources.analysis import shifts
from tests.renderers.samples import answer, reasons
from tests.sources.analysis.analysing import analysed, block, groups, over, refused, warnings

RISING = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
NOISY = [3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8]


def generated(seed):
    draw = random.Random(seed)
    count = draw.randint(40, 120)

    def blanked(cells):
        return [None if draw.random() < 0.1 else cell for cell in cells]

    return {
        "side": blanked(draw.choices(["b", "a"], k=count)),
        "yes": blanked(draw.choices([True, False], k=count)),
        "x": blanked(round(draw.gauss(50, 20), 2) for _ in range(count)),
        "y": blanked(draw.randint(-5, 400) for _ in range(count)),
        "year": blanked(draw.choices([2025, 2024], k=count)),
    }


def whole(columns, *names):
    return [row for row in zip(*(columns[name] for name in names), strict=True) if None not in row]


@pytest.mark.parametrize("seed", range(5))
def test_generated_rows_with_blanks_agree_with_plain_python(seed):
    columns = generated(seed)
    context, count = over(language=["en", "ko"][seed % 2], **columns), len(columns["x"])

    found, rows = analysed("compare", context, "SELECT side, x FROM t"), whole(columns, "side", "x")
    a, b = (statistics.fmean(x for side, x in rows if side == name) for name in "ab")
    assert (found.values["difference"], found.values["n"]) == (approx(a - b), len(rows))
    assert found.values["low"] < a - b < found.values["high"] and str(count - len(rows)) in warnings(found)

    found, rows = analysed("compare", context, "SELECT side, yes FROM t"), whole(columns, "side", "yes")
    a, b = (100 * statistics.fmean(yes for side, yes in rows if side == name) for name in "ab")
    assert found.values["difference"] == approx(a - b)

    x, y = zip(*whole(columns, "x", "y"), strict=True)
    assert analysed("correlation", context, "SELECT x, y FROM t").values["r"] == approx(statistics.correlation(x, y))
    pairs = analysed("correlation", context, "SELECT x, y, year FROM t").spec["rows"]
    assert [(row[2], row[6]) for row in pairs if row[:2] == ["x", "y"]] == [
        (approx(statistics.correlation(x, y)), len(x))
    ]
    slope, intercept = statistics.linear_regression(x, y)
    assert [row[1] for row in analysed("regression", context, "SELECT y, x FROM t").spec["rows"]] == approx(
        [intercept, slope]
    )

    rows = whole(columns, "side", "y")
    a, b = (statistics.fmean(y for side, y in rows if side == name) for name in "ab")
    terms = analysed("regression", context, "SELECT y, side FROM t").spec["rows"]
    assert [row[1] for row in terms] == approx([a, b - a]) and terms[1][0] == "side: b"

    x, found = [cell for (cell,) in whole(columns, "x")], analysed("distribution", context, "SELECT x FROM t").values
    quartiles = statistics.quantiles(x, method="inclusive")
    assert [found[name] for name in ("sd", "q1", "median", "q3")] == approx([statistics.stdev(x), *quartiles])

    moved = Counter()
    for year, y, side in zip(columns["year"], columns["y"], columns["side"], strict=True):
        moved[side] += y * (1 if year == 2025 else -1) if None not in (year, y) else 0
    found = analysed("change", context, "SELECT year, y, side FROM t")
    assert [row[4] for row in found.spec["rows"]] == sorted(moved.values(), key=abs, reverse=True)
    assert found.values["total_change"] == sum(moved.values())


@pytest.mark.parametrize(
    ("kind", "context", "options", "message"),
    [
        ("compare", groups(a=[1.5], b=[2.5, 3]), {}, "too few rows of a: 1"),
        ("compare", groups(a=[1, 2, 3]), {}, "group is constant"),
        ("compare", groups(a=[2, 2], b=[5, 5]), {}, "constant"),
        ("compare", groups(a=[1, 2], b=[2, 3], c=[5, 9]), {"method": "student"}, "takes two groups, and there are 3"),
        ("compare", groups(a=[1, 2], b=[2, 3]), {"method": "paired"}, "a row for each pair"),
        ("compare", groups(a=[120], b=[150]), {"method": "chi-square"}, "a row for each case"),
        ("compare", groups(a=[1, 2], b=[2, 3]), {"method": "pearson"}, "compare has welch"),
        ("compare", groups(a=[1, 2], b=[2, 3]), {"ahead": 3}, "only a forecast"),
        ("correlation", over(x=RISING, y=[4] * 12), {}, "y is constant"),
        ("correlation", over(x=[1, 2], y=[3, 4]), {}, "too few rows"),
        ("correlation", over(x=[1, 2, 3], y=["a", "b", "c"]), {}, "must hold numbers"),
        ("regression", over(y=NOISY, a=RISING, b=[2 * x + 1 for x in RISING]), {}, "b follows exactly from a"),
        ("regression", over(y=NOISY, a=RISING, b=[7] * 12), {}, "b is constant"),
        ("regression", over(y=[x > 6 for x in RISING], a=RISING), {}, "without fail"),
        ("regression", over(y=[1.5, 2, 4], a=[1, 2, 4], b=[3, 1, 2]), {}, "too few rows"),
        ("distribution", over(x=[None, None, None]), {}, "too few rows: 0"),
        ("change", over(when=[1, 2, 3], x=[1, 2, 3], side=list("aba")), {}, "between two periods"),
        (
            "change",
            over(when=[1, 2], x=[1, 2], side=list("ab")),
            {"sql": "SELECT t.when, avg(x), side FROM t GROUP BY ALL"},
            "has none",
        ),
        ("change", over(when=["before", "after"], x=[1, 2], side=list("ab")), {}, "came first"),
    ],
)
def test_rows_that_do_not_suit_get_a_plain_message(kind, context, options, message):
    assert message in refused(kind, context, **options)


@pytest.mark.parametrize(
    ("kind", "context", "options", "message"),
    [
        ("compare", groups(a=[1, 1, 2, 1, 2, 1, 90], b=NOISY), {}, "values of a are skewed"),
        ("compare", groups(a=[10 * x for x in NOISY], b=NOISY), {"method": "student"}, "spread alike"),
        ("compare", over(g=list("aaabbbccc"), v=list("xyzxxyzzz")), {}, "only rough"),
        ("correlation", over(x=[*RISING, 900], y=[*NOISY, 900]), {}, "far points"),
        ("correlation", over(x=RISING, y=[(x - 6.5) ** 2 for x in RISING]), {}, "follow a curve"),
        (
            "change",
            over(day=["2026-11-01", "2026-11-30", "2026-12-01", "2026-12-09"], x=[1] * 4, side=["a"] * 4),
            {"sql": "SELECT month(day), x, side FROM t"},
            "span 30 and 9 days",
        ),
        ("regression", over(y=[*NOISY, 900], x=[*RISING, 90]), {}, "sway the fit"),
        ("distribution", over(x=NOISY), {"method": "kolmogorov-smirnov"}, "Lilliefors"),
        ("distribution", over(x=NOISY), {"sql": "SELECT x FROM t USING SAMPLE 10 ROWS"}, "takes a sample"),
        ("distribution", over(x=NOISY), {"sql": "SELECT x FROM t LIMIT 10"}, "LIMIT"),
        ("distribution", over(x=NOISY), {"sql": "SELECT t.x FROM t JOIN t u ON t.x = u.x"}, "repeat rows"),
    ],
)
def test_a_broken_assumption_gets_a_warning(kind, context, options, message):
    assert message in warnings(analysed(kind, context, **options))


@pytest.mark.parametrize("seed", range(20))
def test_a_shift_is_the_median_of_all_gaps_and_leans_as_its_test_does(seed):
    draw = random.Random(seed)
    a, b = ([draw.choice([0, 1, draw.gauss(side, 2)]) for _ in range(draw.randint(6, 40))] for side in (0, 1))
    gaps = [x - y for x in a for y in b]
    assert shifts.between(np.array(a, float), np.array(b, float))[0] == approx(statistics.median(gaps), abs=1e-12)
    means = [(x + y) / 2 for x, y in combinations_with_replacement(a, 2)]
    assert shifts.within(np.array(a, float))[0] == approx(statistics.median(means), abs=1e-12)


def test_a_test_of_ranks_says_what_it_found_though_the_medians_differ_the_other_way():
    found = analysed(
        "compare", groups(a=[*range(10), *range(50, 61)], b=[*range(39, 50), *range(90, 100)]), method="mann-whitney"
    )
    assert "higher for b than for a" in found.compiled["verdict"] and found.values["difference"] < 0


def test_rows_that_suit_get_no_warning():
    draw = random.Random(1)
    x = [draw.gauss(0, 1) for _ in range(200)]
    context = over(side=["a", "b"] * 100, x=x, y=[cell + draw.gauss(0, 1) for cell in x])
    for kind, columns in [("compare", "side, x"), ("correlation", "x, y"), ("regression", "y, x, side")]:
        assert not warnings(analysed(kind, context, f"SELECT {columns} FROM t"))


@pytest.mark.parametrize("periods", [("Mar 2024", "Apr 2024"), ("Q4 2024", "Q1 2025"), ("week 9", "week 10")])
def test_a_change_runs_forward_in_time(periods):
    assert analysed("change", over(when=periods, x=[1, 5], side=["a", "a"])).values["total_change"] == 4


def test_a_dimension_of_many_values_still_adds_up_and_two_are_not_summed():
    context = over(when=[1, 2] * 300, x=list(range(600)), item=[at // 2 for at in range(600)], side=["a"] * 600)
    rows = analysed("change", context, "SELECT * EXCLUDE side FROM t").spec["rows"]
    assert len(rows) == 200 and sum(row[4] for row in rows) == 300 and rows[0][1] == "(101 others)"
    assert "twice" in reasons(block("change") + "\n{=SUM(change)}", context)


def test_no_p_is_written_as_zero_and_a_stored_analysis_needs_no_data():
    context = over(x=list(range(3000)), y=[at + at % 2 for at in range(3000)])
    shown = answer(block("correlation") + "\np is {=p}.", context)
    [(_, widget)] = shown.widgets
    assert "p is < 1E-300." in shown.say.replace("\\", "") and "| 0 |" not in markdown(widget)
    again = check(widget.spec, Context(has_passed=True))
    assert (again.compiled, again.values) == (widget.compiled, widget.values)


def test_a_model_cannot_write_the_result():
    spec = '{"type": "compare", "columns": ["a"], "rows": [[1]], "report": {"verdict": "Yes", "values": {"p": 0}}}'
    assert "it needs one" in reasons(f"```analysis\n{spec}\n```", over(x=NOISY))


@pytest.mark.parametrize("values", [{"B": RISING, "A": NOISY}, {"B": ["yes", "no"] * 6, "A": ["yes", "no", "no"] * 4}])
def test_a_difference_says_which_group_is_taken_from_which(values):
    widget = analysed("compare", groups(**values))
    assert widget.values["difference"] < 0 and "Difference, A − B" in markdown(widget)
