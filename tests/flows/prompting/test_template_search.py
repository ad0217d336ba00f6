import pytest

from flows.prompting.template_search import nearest
from renderers.templates.template import builtin


@pytest.mark.parametrize(
    ("question", "name"),
    [
        ("What does each of 4 people pay on a $128 bill with a 15% tip?", "bill-split"),
        ("how much should we all chip in for dinner", "bill-split"),
        ("집 살 때 빌린 돈 다달이 얼마나 갚아", "loan"),
        ("nest egg if I put by 300 a month at 4% for 20 years", "savings"),
        ("15000원의 20%는", "percent-of"),
    ],
)
def test_a_template_is_found_in_other_words(question, name):
    assert nearest(question, builtin())[0].name == name


@pytest.mark.parametrize("question", ["", "hello", "고양이 이름 지어 줘"])
def test_nothing_is_offered_when_nothing_is_near(question):
    assert nearest(question, builtin()) == []


def test_a_template_with_too_few_inputs_for_the_question_is_not_offered():
    question = "A copier does 30 pages a minute. How many minutes for 4 copies of 90 pages?"
    assert "convert-time" not in [template.name for template in nearest(question, builtin())]
