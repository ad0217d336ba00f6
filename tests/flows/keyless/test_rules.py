"""The rules, through the real app."""

import json
import re

import pytest

from flows.keyless import rules
from flows.keyless.asked import Asked
from flows.prompting import prompts
from renderers.check import check
from renderers.language import language_of
from renderers.widget import Context
from service.evaluation.cases import BUILT_IN, load
from sources.catalog import of_files
from tests.client import Client
from tests.flows.conftest import SMALLEST
from tests.servers import NO_KEY


@pytest.fixture
def keyless(serve):
    return lambda **settings: Client(serve(**NO_KEY | settings))


def test_with_no_key_a_bill_is_split_and_can_be_changed(keyless):
    client = keyless()
    events = client.ask("What does each of 4 people pay on a $128 bill with a 15% tip?")
    assert events.widget["values"] == {"each": 36.8, "total": 147.2}
    assert events.answer["model"].startswith("embedded") and "built-in rules" in events.text
    assert client.ask("And for 5 people?").widget["values"]["each"] == 29.44


@pytest.mark.parametrize(
    ("question", "word"), [("Who wrote Middlemarch?", "cannot"), ("조선은 언제 세워졌어?", "없습니다")]
)
def test_with_no_key_a_fact_is_declined_with_the_setting_that_can_answer(keyless, question, word):
    events = keyless().ask(question)
    assert not events.widgets
    assert word in events.text and "OPENAI_API_KEY" in events.text


def test_with_no_key_the_teams_table_is_shown_and_charted(keyless, request):
    client = keyless(TOUCHABLE_CONFIG=request.config.rootpath / "examples/team/touchable.toml")
    table = client.ask("우리 서비스 요금제 세 개를 한눈에 비교해 줘").widget["spec"]
    chart = client.ask("이걸 차트로 바꿔 줘").widget["spec"]
    assert table["source"]["origin"].startswith("plans")
    assert chart["rows"] == [row[:2] for row in table["rows"]]
    assert client.ask("넷플릭스 요금제를 비교해 줘").widgets == []


def test_with_no_key_a_pasted_table_is_charted(keyless):
    chart = keyless().ask("month,sales\nJan,100\nFeb,140\nMar,90\nplot this").widget["spec"]
    assert (chart["type"], chart["rows"]) == ("line", [["Jan", 100], ["Feb", 140], ["Mar", 90]])


def test_a_named_local_model_has_no_such_limits(serve, monkeypatch):
    monkeypatch.setattr(prompts, "prefix", lambda: "Answer briefly.")  # it takes a minute to read the forms' guides
    client = Client(serve(**NO_KEY | {"TOUCHABLE_MODEL": f"local:{SMALLEST}"}))
    events = client.ask("What is the capital of France?")
    assert "Paris" in events.text and "rules" not in events.text
    assert events.answer["model"] == f"local:{SMALLEST}"


def test_they_pick_a_form_that_they_can_fill():
    question = "Show a pendulum and its period in 3D"
    assert rules.answer(Asked(question, "en")).form == "calculator"


NEAR = "Split $120 between 3 people, rounded oddly"
SHEET = "region,product,units,revenue ($)\nNorth,tea,2,10\nSouth,tea,1,5.5\nNorth,jam,4,30\n"


@pytest.mark.parametrize("reply", ["Did you mean…?\n- Split the bill: Yes", "yes please"])
def test_a_near_calculator_shows_no_result_until_the_person_agrees(keyless, reply):
    client = keyless()
    offer = client.ask(NEAR)
    assert (offer.widget["form"], offer.widget["values"]) == ("choice", {})
    assert "oddly" in offer.text and "40" not in offer.text
    assert client.ask(reply).widget["values"]["each"] == 40


def test_an_offer_can_be_turned_down(keyless):
    client = keyless()
    client.ask(NEAR)
    assert client.ask("Did you mean…?\n- Split the bill: No").widgets == []


@pytest.mark.parametrize("hello", ["hi", "Hello there! What can you do?", "안녕하세요"])
def test_they_greet_with_examples_that_they_can_answer(hello):
    ruled = rules.answer(Asked(hello, language := language_of(hello)))
    examples = [rules.answer(Asked(one, language)) for one in re.findall(r"\*(.+)\*", ruled.text)]
    assert not ruled.declined and [one.form for one in examples if not one.declined] == ["calculator", "chart"]


def test_they_take_the_messages_of_their_own_buttons(keyless):
    client = keyless()
    client.ask("Split 90 euros between 3 people")
    sent = "Continue with these values for “Split the bill”:\n- Bill: €1,200\n- Tip: 10%\n- People: 4 people"
    assert "€330" in client.ask(sent).text
    title = client.ask("Make a poll: tea, coffee, juice").widget["spec"]["title"]
    assert "You picked" in client.ask(f"{title}\n- Options: Tea").text


@pytest.mark.parametrize(
    ("question", "form", "rows"),
    [
        ("Total revenue by region", "table", [["North", 40], ["South", 5.5]]),
        ("Chart the average units per product", "chart", [["jam", 4], ["tea", 1.5]]),
        ("How many sales are there in each region?", "table", [["North", 2], ["South", 1]]),
        ("What is the total revenue?", "table", [[45.5]]),
        ("region별 units 합계", "table", [["North", 6], ["South", 1]]),
        ("Total revenue by region for tea", "text", None),
        ("Median revenue by region", "text", None),
        ("Total revenue by region in 2024", "text", None),
        ("Total by region", "text", None),
    ],
)
def test_a_files_column_by_another(tmp_path, question, form, rows):
    (path := tmp_path / "sales.csv").write_text(SHEET)
    context = of_files({"sales": path})
    sources, query = context.sources, context.data.query
    asked = Asked(question, "en", sources=sources, tables={"sales": ""}, files=["sales"], query=query)
    ruled = rules.answer(asked)
    assert ruled.form == form
    assert not rows or check(ruled.spec, Context(sources=ruled.sources)).spec["rows"] == rows


@pytest.mark.parametrize(
    "question",
    [
        "salon took 48200 last yr, 41900 this yr. % odd",
        "gym 40 a month plus 99 joining fee, cost per month over a year",
        "250 a day freelance, 4 day week, per year with 46 weeks",
        "spread of 82 91 77 68 95",
        "class A 20 kids avg 70, class B 30 kids avg 85. overall average",
    ],
)
def test_a_sum_that_they_cannot_do_is_not_laid_out_as_data(question):
    assert rules.answer(Asked(question, "en")).form not in ("table", "chart")


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("Median revenue by region", "do not know “median”"),
        ("Total revenue by region in 2024", "do not know “2024”"),
        ("Total by region", "one column of numbers"),
        ("Chart this", "Several rows have the same region"),
        ("Split $128 between 0 people", "zero"),
        ("Map Springfield", "Several towns are called Springfield"),
    ],
)
def test_a_refusal_gives_its_cause(tmp_path, question, cause):
    (path := tmp_path / "sales.csv").write_text(SHEET)
    context = of_files({"sales": path})
    asked = Asked(
        question, "en", sources=context.sources, tables={"sales": ""}, files=["sales"], query=context.data.query
    )
    assert cause in rules.answer(asked).text


def test_a_list_of_numbers_can_be_offered():
    assert "4, 8, 12" in rules.answer(Asked("The average of 4, 8 and 12, oddly", "en")).spec["say"]


AS_A_CHANGE = {"terse-31": (41_900 - 48_200) / 48_200 * 100, "terse-45": (74.5 - 82) / 82 * 100}
"""These ask for the size of a fall, which the rules show as a change below zero."""


def test_no_terse_tuning_question_is_shown_wrong_and_many_are_answered():
    answered = []
    for case in load(BUILT_IN["tuning"]):
        if case.id.startswith("terse-"):
            ruled = rules.answer(Asked(case.prompt, language_of(case.prompt)))
            if not ruled.declined:
                values = check(ruled.spec, Context()).values.values()
                expected = AS_A_CHANGE.get(case.id, case.value)
                assert pytest.approx(expected, rel=1e-4, abs=0.005) in values, case.prompt
            answered += [not ruled.declined] * (case.kind == "terse")
    assert sum(answered) >= 0.4 * len(answered) > 0


def test_numbers_in_names_are_no_table():
    assert rules.answer(Asked("Compare the iPhone 16 and Pixel 9", "en")).declined


def test_every_starter_that_the_page_shows_with_no_model_is_answered(request):
    cards = json.loads((request.config.rootpath / "web/src/page/starters.json").read_bytes())
    for language in ("en", "ko"):
        assert {language_of(card[language]["prompt"]) for card in cards["withRules"] + cards["withModel"]} == {language}
        answers = [rules.answer(Asked(card[language]["prompt"], language)) for card in cards["withRules"]]
        assert [one.form for one in answers] == ["calculator", "map", "chart", "calculator", "diagram", "scene"]


@pytest.mark.parametrize("folder", ["examples/team", "service/starter"])
def test_every_starter_of_the_sample_teams_is_answered(serve, request, folder):
    url = serve(**NO_KEY, TOUCHABLE_CONFIG=request.config.rootpath / folder / "touchable.toml")
    for starter in Client(url).get("/config").json()["starters"]:
        events = Client(url).ask(starter["prompt"])
        assert events.widgets or events.answer["citations"], starter["prompt"]
