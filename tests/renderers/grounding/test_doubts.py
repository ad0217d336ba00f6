"""Right answers get no doubt, and a value, sign or currency that comes back changed gets a strong one."""

import pytest

from renderers.grounding.conversation import Conversation
from renderers.widget import Context
from tests.renderers.grounding.doubted import composed, doubts, questions
from tests.renderers.samples import with_orders

PROFILE = """- "orders", 4,097 rows.
  "region" VARCHAR: "West", "East"
  "qty" BIGINT: 1 to 8
  "amount" DOUBLE: 23.2 to 1272"""
REPORT = "Depot figures for 2025. Alder shipped 8,100 crates, and Birch shipped 6,400. The rent is $2,350 a month."


def calculator(*lines, then=""):
    return "```calculator\n{}\n```\n{}".format("\n".join(lines), then)


def chart(*rows, unit=""):
    return "```chart\nName | Amount{}\n{}\n```".format(unit and f" ({unit})", "\n".join(rows))


def split(people, unit="USD"):
    return calculator(
        f"bill = 90 | Bill ({unit})", f"people = {people} | People", f"each = bill/people | Each ({unit})"
    )


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Split $90 between me and 3 other people", split(4)),
        ("$90 for myself plus two colleagues", split(3)),
        ("Split 90 dollars with 5 others", split(6, "CAD")),
        ("It was $90, and two roommates rode with me", split(3)),
        ("나랑 친구 셋이 90달러 나누면?", split(4)),
        ("Area of a 12-inch pizza", calculator("r = 6 | Radius (in)", "area = PI()*r^2 | Area (in²)")),
        (
            "It is 14 km each way, at 20 km/h",
            calculator("d = 28 | Trip (km)", "v = 20 | Speed (km/h)", "t = d/v | Time"),
        ),
        ("$900 a week, less 3 weeks off", calculator("p = 900 | Pay (USD)", "w = 49 | Paid (weeks)", "y = p*w | Year")),
        ("월 50씩 모으면?", calculator("a = 500000 | 월 납입액 (KRW)", "b = a*12 | 합계 (KRW)")),
        ("Ana paid 60. 150, paid by Cy, split among all five. Ben paid 40", chart("Ana | 60", "Cy | 150", "Ben | 40")),
        ("May -30, June 12", chart("May | -30", "June | 12")),
        ("Rent -900, food -300", chart("Rent | 900", "Food | 300")),
        ("Pay 3000, rent 900", chart("Pay | 3000", "Rent | -900")),
        ("Ann and Bob paid 20 and 30, Cy and Di 40 and 50", chart("Ann | 20", "Bob | 30", "Cy | 40", "Di | 50")),
        ("Rent 900, food 300, fun 80. Add 50 to the rent", chart("Rent | 950", "Food | 300", "Fun | 80")),
    ],
)
def test_a_right_answer_has_no_doubt(question, answer):
    assert doubts(answer, Conversation(question)) == []


@pytest.mark.parametrize(
    ("question", "answer", "doubt"),
    [
        ("Split $90 between 4 people", split(5), "“People” is 5 here, but the question has 4 people."),
        ("Split a €90 bill 3 ways", split(3), "“Bill” is USD here, but the question has €90."),
        ("Split $90 3 ways", split(3, "GBP"), "“Bill” is GBP here, but the question has $90."),
        (
            "Tea €4, jam €6",
            chart("Tea | 4", "Jam | 6", unit="USD"),
            "“Amount (USD)” is USD here, but the question has €4.",
        ),
        ("May -30, June 12", chart("May | 30", "June | 12"), "“May” is 30 here, but the question has -30."),
        ("May -30, June 12", chart("May | 12", "June | -30"), "“May” is 12 here, but the question has -30."),
        ("May 30, June 12", chart("May | 30", "June | 21"), "“June” is 21 here, but the question has 12."),
        ("a -5, b 7, c 9", chart("a | -5", "b | -7", "c | 9"), "“b” is -7 here, but the question has 7."),
        ("Ann and Bob had 41 and 38", chart("Ann | 38", "Bob | 41"), "“Ann” is 38 here, but the question has 41."),
        (
            "Plot 13.2, 9.1, 11.4",
            chart("1 | 13.2", "2 | 9.7", "3 | 11.4"),
            "“2” is 9.7 here, but the question has 9.1.",
        ),
    ],
)
def test_what_comes_back_changed_is_a_strong_doubt(question, answer, doubt):
    assert doubts(answer, Conversation(question))[0] == doubt
    assert questions(answer, Conversation(question))


def test_a_doubt_is_in_the_language_of_the_question():
    answer = "```chart\n항목 | 금액\n월세 | 56\n식비 | 48\n```"
    assert doubts(answer, Conversation("월세 65, 식비 48"), Context(language="ko")) == [
        "“월세”의 값은 56인데, 질문의 값은 65입니다."
    ]


@pytest.mark.parametrize(
    "answer",
    [
        chart("Alder | {}100", "Birch | 6400"),
        chart("Alder | {}100"),
        calculator("alder = {}100 | Crates from Alder", "month = alder/12 | A month"),
    ],
)
def test_a_value_is_compared_with_its_passage(answer):
    conversation = Conversation("What did the depots ship?", looked_up=[REPORT])
    assert doubts(answer.format(8), conversation) == []
    assert "the source has 8,100" in questions(answer.format(9), conversation)


def test_prose_is_compared_with_its_passage():
    conversation = Conversation("What did Alder ship?", looked_up=[REPORT])
    assert doubts("Alder shipped 8,100 crates. A lorry takes about 450.", conversation) == []
    assert doubts("Alder shipped 9100 crates.", conversation) == ["The model typed 9100, which was not computed."]


@pytest.mark.parametrize(
    "sentence",
    [
        "Put it in your 401(k) or 403(b), as on your W-2.",
        "Bake it at 190 °C for 25 minutes.",
        "A result is significant below 0.05.",
        "Bake it on 31 May, or in 2027.",
        "The shaded area is the 95% band.",
    ],
)
def test_a_number_that_is_no_result_is_not_doubted(sentence):
    answer = calculator("flour = 300 | Flour (g)", "twice = flour*2 | Doubled (g)", then=sentence)
    assert doubts(answer, Conversation("Double 300 g of flour")) == []


@pytest.mark.parametrize("sentence", ["You need 650 g.", "You need {=twice}, or 650 g.", "{=twice} costs $3."])
def test_a_number_that_poses_as_a_result_is_doubted(sentence):
    answer = calculator("flour = 300 | Flour (g)", "twice = flour*2 | Doubled (g)", then=sentence)
    assert "The model typed" in doubts(answer, Conversation("Double 300 g of flour"))[0]


@pytest.mark.parametrize(
    ("sentence", "is_doubted"),
    [
        ("Amounts run from 23.2 to 1,272.", False),
        ("An order has from 1 to 8 items.", False),
        ("These are all 4,097 orders, in 2 regions.", False),
        ("Apparel: 8 units.", True),
    ],
)
def test_prose_may_repeat_the_profile_of_a_file(sentence, is_doubted):
    answer = f"```table\nSELECT sum(refund) AS refunds FROM orders\n```\n{sentence}"
    assert bool(doubts(answer, Conversation("Refunds?", profile=PROFILE), with_orders())) is is_doubted


def test_a_value_from_an_earlier_query_is_not_assumed():
    earlier = Conversation(
        "What if it grows?",
        answered="```calculator\nrate = 7 | Growth (%)\n```",
        results='{"table1":{"rows":[[111.78337]]},"{=rate}":"7%"}',
    )
    answer = calculator("mean = 111.78 | Mean order", "rate = 7 | Growth (%)", "next = mean*(1+rate/100) | Next")
    [(_, widget)] = composed(answer, earlier).widgets
    assert [entry["assumed"] for entry in widget.compiled["inputs"]] == [False, True]


def test_what_the_person_has_just_said_is_not_doubted_for_an_older_result():
    results = '[["2027-01-03","Rent",1000.25],["2027-01-05","Coffee",6],["2027-01-02","Coffee",4.5]]'
    conversation = Conversation("The Jan 5 coffee was tea, 4.5 dollars, and on Jan 2 it was 6.", results=results)
    rows = "Day | Item | Cost (USD)\n2027-01-03 | Rent | 1000.25\n2027-01-05 | Tea | 4.5\n2027-01-02 | Coffee | 6"
    assert questions(f"```table\n{rows}\n```", conversation) == ""


@pytest.mark.parametrize(
    ("formula", "is_asked"),
    [
        ("Counted-Book", True),
        ("ROUND(Counted,0)", True),
        ('IF(Counted="","",Counted-Book)', False),
        ("Book/SUM(Counted)", False),
        ("PREV(gap,0)+Book-Counted", False),
        ("Book*2", False),
    ],
)
def test_a_blank_that_a_computed_column_takes_for_zero_is_asked_about(formula, is_asked):
    table = f"```table\nadd: gap = {formula}\nItem | Book | Counted\nBolts | 400 | 396\nNuts | 250 |\n```"
    asked = questions(table, Conversation("Bolts 400, counted 396. Nuts 250, not counted."))
    assert ("“Counted” has blank cells" in asked) is is_asked


def test_an_amount_in_brackets_may_be_copied_as_a_negative():
    rows = chart("Revenue | 1284", "Goods | -812", "Rent | -64")
    assert doubts(rows, Conversation("Revenue 1,284, Goods (812), Rent -64")) == []


@pytest.mark.parametrize(
    "value", ['"City" or "Cargo"', '"2024" or "2025"', "Monthly: 12 or Yearly: 1", "TRUE", "2031-06-14", "{4,8,15}"]
)
def test_a_changed_value_is_found_beside_every_kind_of_input(value):
    text = calculator(f"pick = {value} | Pick", "rent = 1540 | Rent (USD)", "year = rent*12 | A year (USD)")
    assert "1450" in questions(text, Conversation("My rent is 1450, and parking is 7.9% of it"))
