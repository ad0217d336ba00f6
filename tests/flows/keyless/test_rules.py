"""The rules, through the real app."""

import pytest

from flows.keyless import rules
from flows.keyless.asked import Asked
from tests.client import Client
from tests.flows.conftest import SMALLEST
from tests.servers import NO_KEY


@pytest.fixture
def keyless(serve):
    return lambda **settings: Client(serve(**NO_KEY | settings))


def test_with_no_key_a_bill_is_split_and_can_be_changed(keyless):
    client = keyless()
    events = client.ask("What does each of 4 people pay on a $128 bill with a 15% tip?")
    assert events.answer["values"] == {"each": 36.8, "total": 147.2}
    assert events.answer["model"].startswith("embedded") and "embedded model" in events.text
    assert client.ask("And for 5 people?").answer["values"]["each"] == 29.44


@pytest.mark.parametrize(
    ("question", "word"), [("Who wrote Middlemarch?", "cannot"), ("조선은 언제 세워졌어?", "없습니다")]
)
def test_with_no_key_a_fact_is_declined_with_the_setting_that_can_answer(keyless, question, word):
    events = keyless().ask(question)
    assert events.answer["form"] == "text"
    assert word in events.text and "OPENAI_API_KEY" in events.text


def test_with_no_key_the_teams_table_is_shown_and_charted(keyless, request):
    client = keyless(TOUCHABLE_CONFIG=request.config.rootpath / "examples/team/touchable.toml")
    table = client.ask("우리 서비스 요금제 세 개를 한눈에 비교해 줘").answer["spec"]
    chart = client.ask("이걸 차트로 바꿔 줘").answer["spec"]
    assert table["source"]["origin"].startswith("plans")
    assert chart["rows"] == [row[:2] for row in table["rows"]]
    assert client.ask("넷플릭스 요금제를 비교해 줘").answer["spec"] is None


def test_with_no_key_a_pasted_table_is_charted(keyless):
    chart = keyless().ask("month,sales\nJan,100\nFeb,140\nMar,90\nplot this").answer["spec"]
    assert (chart["type"], chart["rows"]) == ("line", [["Jan", 100], ["Feb", 140], ["Mar", 90]])


def test_a_named_local_model_has_no_such_limits(serve):
    client = Client(serve(**NO_KEY | {"TOUCHABLE_MODEL": f"local:{SMALLEST}"}))
    events = client.ask("What is the capital of France?")
    assert "Paris" in events.text and "embedded" not in events.text
    assert events.answer["model"] == f"local:{SMALLEST}"


def test_they_pick_a_form_that_they_can_fill():
    question = "Show a pendulum and its period in 3D"
    assert rules.answer(Asked(question, "en")).form == "calculator"
