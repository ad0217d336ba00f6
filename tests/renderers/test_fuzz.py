"""The first seeds of bench/spec_fuzz.py."""

import pytest

from bench import spec_fuzz


@pytest.mark.parametrize("make", [spec_fuzz.formula_case, spec_fuzz.spec_case])
def test_any_input_gives_a_widget_or_a_reason(make):
    outcomes = {spec_fuzz.attempt(make, seed) for seed in range(300)}
    assert outcomes == {True, False}
