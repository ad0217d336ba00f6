import math
from fractions import Fraction

from renderers.formulas.program import Formula, Program
from tests.recalculating import needs_office
from tests.renderers.formulas.oracle import differences


@needs_office
def test_text_patterns_criteria_and_tails_agree_with_libreoffice(tmp_path):
    assert differences(1, 1200, tmp_path) == []


def test_a_binomial_tail_agrees_with_exact_fractions():
    exact = sum(math.comb(200, k) * Fraction(99, 100) ** k / 100 ** (200 - k) for k in range(151))
    [[ours]] = Program({}, {}, [Formula("", "BINOM.DIST(150,200,0.99,TRUE)")]).results()
    assert math.isclose(ours, exact, rel_tol=1e-9)
