"""The first seeds of bench/spec_fuzz.py, and what its long runs found."""

import pytest

from bench import spec_fuzz
from renderers.check import check, draft_of
from renderers.widget import Context
from tests.renderers.samples import calculator, refusal, slider


@pytest.mark.parametrize("make", [spec_fuzz.formula_case, spec_fuzz.spec_case])
def test_any_input_gives_a_widget_or_a_reason(make):
    outcomes = {spec_fuzz.attempt(make, seed) for seed in range(300)}
    assert outcomes == {True, False}


def test_a_number_may_be_a_heading_but_not_the_rows():
    assert [spec_fuzz.attempt(spec_fuzz.spec_case, seed) for seed in (498, 1250)] == [True, False]


def test_a_damaged_answer_reads_the_same_in_any_pieces():
    assert {spec_fuzz.answer_attempt(seed) for seed in range(200)} == {True, False}


def test_a_step_too_small_to_count_with_is_named():
    assert "inputs[0].step" in refusal(calculator("a") | {"inputs": [slider("a", 7) | {"step": 5e-324}]})


def test_a_unit_may_be_only_a_space():
    spec = calculator("2*a") | {"inputs": [slider("a", 7) | {"unit": " "}], "say": "It is {=a} now."}
    assert check(spec, Context()).say.split() == ["It", "is", "7", "now."]


def test_a_draft_carries_no_unchecked_number():
    draft = draft_of("choice", {"questions": [{"label": "Age", "min": float("inf")}]}, Context())
    assert draft["draft"]["questions"][0]["min"] is None


def test_a_damaged_drawing_or_analysis_passes_or_is_refused():
    assert {spec_fuzz.block_attempt(seed) for seed in range(60)} == {True, False}
    assert not any(map(spec_fuzz.block_attempt, (640, 1489, 3429, 9549)))
