import pytest

from tests.renderers.samples import calculator, refusal, value_of


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("=-2^2", 4),
        ("2^3^2", 64),
        ("-2**2+2×3÷4", -2.5),
        ("2031-06-14-2031-06-01", 13),
        ("2^-1+50%", 1),
        ("0.1+0.2=0.3", True),
        ("MOD(-7,3)", 2),
        ("round(2.675,2)", 2.68),
        ("ROUND(-2.5)", -3),
        ("ROUNDDOWN(0.29*100,0)", 29),
        ("DEGREES(ATAN2(0,1))", 90),
        ("IF(TRUE,1,1/0)+IFERROR(1/0,2)", 3),
        ("PMT(0,10,-100,,1)", 10),
        ('"a""b"&1.5', 'a"b1.5'),
        ('"</script>"&"${x}`\\"', "</script>${x}`\\"),
    ],
)
def test_a_formula_means_what_it_does_in_excel(formula, expected):
    assert value_of(formula) == expected


def test_names_ignore_case_unless_two_differ_only_by_it():
    assert value_of("RATE*2", rate=3) == 6
    assert value_of("M/m", M=6, m=2) == 3
    assert value_of("금액/constructor", 금액=6, constructor=2) == 3


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("PMNT(1,2,3)", "unknown function PMNT. These are all there are: ABS"),
        ('TEXT(1,"week d")', "has the letter w"),
        ("PMT(1,2)", "PMT is written PMT(rate, periods, present, [future], [type]), but has 2 arguments"),
        ("2*(3", "it ends too early"),
        ("2 @ 3", "'@ 3' at character 3 is unexpected"),
        ("2*pi", "Write PI()."),
        ("globalThis.run(1)", "unknown function globalThis.run"),
        ("1e999", "too large"),
        ("10^400", "has no numeric answer"),
        ('"a"*2', "needs a single number"),
        ("1+" * 1000 + "1", "at most 2,000 characters"),
        ("(" * 900 + "1" + ")" * 900, "at most 100 operations deep"),
    ],
)
def test_a_bad_formula_is_named(formula, reason):
    assert reason in refusal(calculator(formula))
