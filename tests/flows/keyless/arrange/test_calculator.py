from pathlib import Path

import pytest

from flows.keyless.arrange.calculator import best
from renderers.check import check
from renderers.templates.template import builtin, load
from renderers.widget import Context

CALCULATORS = {name: template for name, template in builtin().items() if template.form == "calculator"}


def test_every_templates_own_questions_get_an_answer_from_it():
    missed = [
        question
        for name, template in CALCULATORS.items()
        for language, questions in template.questions.items()
        for question in questions
        if not (one := best(question, CALCULATORS, language, None)) or one.missed or one.call["template"] != name
    ]
    assert missed == []


@pytest.mark.parametrize(
    ("question", "template", "values"),
    [
        ("Me and 3 friends split $128", "bill-split", {"bill": 128, "people": 4}),
        ("car loan 22000 4.9% 18 months", "loan", {"loan": 22000, "rate": 4.9, "years": 1.5}),
        ("I save $100 a week for 10 years at 4%", "savings", {"deposit": 100, "often": 52, "years": 10, "rate": 4}),
        ("BMI at 5'9\" and 160 lb", "bmi", {"height": 175.26, "weight": 72.5748}),
        (
            "Price 40, variable cost 25, fixed costs $9,000. Break even?",
            "break-even",
            {"price": 40, "cost": 25, "fixed": 9000},
        ),
        ("화씨 72도는 섭씨로?", "convert-temperature", {"value": 72, "source": 2, "target": 1}),
        ("연봉 3600이면 월급 얼마야", "salary-to-hourly", {"salary": 36_000_000}),
        ("what is 750 divided by 5", "arithmetic", {"a": 750, "b": 5, "op": 4}),
        ("convert inches to centimeters", "convert-length", {"source": 0.0254, "target": 0.01}),
        ("4 people, $128, 15% tip", "bill-split", {"people": 4, "bill": 128, "tip": 15}),
        ("At $27 an hour, how much do I make in a year?", "hourly-to-salary", {"wage": 27, "weeks": 52}),
        ("A $5 coffee 5 days a week, in a year?", "weekly-habit", {"price": 5, "times": 5, "weeks": 52}),
        ("I read 30 pages a day. How long for 450 pages?", "days-to-finish", {"pace": 30, "whole": 450}),
        ("What's 250 USD in euros at 0.92?", "currency-exchange", {"amount": 250, "rate": 0.92}),
        ("Carpet for a 12 by 15 room at $4 per square foot", "room-flooring", {"width": 12, "length": 15, "price": 4}),
        ("72,000원에 30주 사서 81,000원에 팔면 수익은?", "stock-profit", {"buy": 72000, "n": 30, "sell": 81000}),
        ("120만원을 6개월 할부하면?", "instalments", {"price": 1_200_000, "n": 6}),
        ("350개 중에 21개면 몇 퍼센트지?", "what-percent", {"whole": 350, "part": 21}),
        ("연봉 4200에서 4550 됐는데 인상률 몇 퍼", "percent-change", {"old": 42_000_000, "new": 45_500_000}),
        ("6% commission on a 415k house", "commission", {"rate": 6, "sales": 415_000}),
        (
            "I put $20 every week. How much after 26 weeks?",
            "recurring-cost",
            {"amount": 20, "often": 52, "years": 0.5},
        ),
        ("avg of 82 91 77", "average", {"numbers": [82, 91, 77]}),
        ("essay 92 (40%), exam 78 (60%). grade?", "weighted-average", {"scores": [92, 78], "weights": [40, 60]}),
        (
            "300 at the end of each month, 6% compounded monthly, balance after 15 years",
            "savings",
            {"deposit": 300, "often": 12, "rate": 6, "years": 15, "compounding": 12},
        ),
        ("공정하게 밥값 나누기", "bill-split", {}),
    ],
)
def test_numbers_go_to_their_inputs_in_the_inputs_units(arrange, question, template, values):
    call = arrange("calculator", question)
    assert (call["template"], call["values"]) == (template, values)


def test_an_answer_is_in_the_persons_own_unit_and_currency(arrange):
    assert check(arrange("calculator", "Area of a room 12 ft by 15 ft"), Context()).say.startswith(
        "The area is 180 ft²"
    )
    assert arrange("calculator", "Split 90 euros between 3 people")["currency"] == "EUR"


@pytest.mark.parametrize(
    "question",
    [
        "Split $128 between 4 people with a 15% tip, a $10 coupon and a $5 fee",
        "The bill is $128 including a 15% tip. What does each of 4 people pay?",
        "Split a $128 bill plus tax between 4 people",
        "$90 dinner for 3, but one person pays half",
        "What's the annual payment on a $50,000 loan at 6% for 5 years?",
        "Loan of $10,000 at 1% per month for 12 months",
        "$5,000 at 4% compounded continuously for 10 years",
        "I saved $15 with a 20% discount. What was the price?",
        "I earn $3,000 a month and save 20%. How much do I save in a year?",
        "Split $100 and 50 euros between 2 people",
        "How many kg is 5 liters?",
        "How many days are there between March 3 and June 18?",
        "How many calories are in a banana?",
        "If each of 14 children had 30 cookies, how many did their mother prepare for the picnic?",
        "$48,000 a year, 22% tax: what do I take home each month?",
        "연봉 4800만 원, 세금 22%면 한 달에 얼마 받아?",
        "Sum of the numbers from 1 to 100",
        "geometric mean of 4 and 9",
        "sum of the squares of 3 and 4",
        "Split $120 between my wife, me and 2 friends",
        "Split $120 between Ann, Bob and 2 friends",
        "100 Mb to GB",
        "At a rate of 5%, the tax was $11. What was the price?",
        "What's the radius of a circle with an area of 50?",
        "What's the tip if the total with a 20% tip was $72?",
        "What's the standard deviation of 4, 8 and 12?",
        "Dinner was $120 for 3 couples. How much per person?",
        "4와 16의 기하평균은?",
        "넓이가 100인 원의 반지름은?",
        "1억을 연 4%로 10년 빌리면 1년에 얼마씩 갚아?",
        "Split $128 between 0 people",
        "Split $100 between 4 people, in euros",
        "How much concrete for a 10 x 10 slab 4 inches thick?",
        "Server costs $0.096 an hour. What's that per month?",
        "Divide $100 so that Ann gets 4 times as much as Bob",
        "A $40 toy increased by 80%, then was discounted by 50%. What is the price?",
        "12만원을 4명이 나누는데 한 명은 안 마셨어",
        "2억을 4%로 30년 빌리는데 3년 거치하면?",
        "from 40 to 55k, percent increase",
        "300 at the start of each month, 6% compounded monthly, 15 years",
        "3.3% 떼고 1934000원 받았는데 원래 금액은",
        "68k salary is what hourly (2080 hrs)",
        "circle circumference 50, radius",
        "triangle area 30 base 10 height",
        "took home 3120 after 22% tax, gross?",
        "commission was 4500 at 3%, sale price",
        "정사각형 넓이 81 한 변",
        "each paid 25 with 4 people, bill",
        "25% of 80 are girls, how many boys",
        "missed 4 of 50, score %",
        "50 is 20% off of what",
        "10 dollar bills, 450 total, how many",
        "rhombus 6 by 8 area",
        "42 hits in 150 at bats, batting average",
        "was 300 now 210 % off",
        "was 80 now 62 % off?",
        "What does $72,000 a year come to per hour, assuming 2,080 working hours?",
        "My card has a $3,400 balance at 22.9% APR. How much interest is that for one month, using APR over 12?",
        "Paint covers 350 sq ft a gallon and I need two coats on 620 sq ft. How many whole gallons do I buy?",
        "need 800 after 4% fee how much to charge",
        "What's the hourly equivalent of a $71,000 salary?",
        "class A 20 kids avg 70, class B 30 kids avg 85. overall average",
        "market stall fee 150, i clear 6.25 a jar. jars to cover it",
        "pool pump 750w runs 8 hrs a day, kwh per day",
        "20% 올라서 6만원이면 얼마였어",
        "$100 bill, 8% tax, 20% tip on the total",
        "동전 10번 던져 앞면 3번 이하 확률",
        "What does the paint cost for 40 m2?",
        "How much water should my 20 kg dog drink?",
    ],
)
def test_a_question_that_differs_in_substance_gets_no_result(arrange, question):
    assert arrange("calculator", question) is None


@pytest.mark.parametrize("word", ["airbnb", "refundable", "Costco", "deductible", "보증금"])
def test_a_word_that_they_do_not_know_is_never_taken_for_a_name(word):
    found = best(f"Split the {word} bill of $1470 between 7 friends", CALCULATORS, "en", None)
    assert (found.is_sure, found.missed, found.call["values"]) == (False, [word.lower()], {"bill": 1470, "people": 7})


@pytest.mark.parametrize(
    "twist", ["pro rata", "skipping weekends", "squared", "net of levies", "rounded down", "거꾸로"]
)
def test_words_that_no_list_names_keep_every_template_from_answering(arrange, twist):
    asked = [f"{template.questions['en'][0]} {twist}" for template in list(CALCULATORS.values())[::5]]
    assert [one for one in asked if arrange("calculator", one)] == []


@pytest.mark.parametrize(
    ("question", "changed"),
    [
        ("what about 6 people?", {"people": 6}),
        ("And with a 15% tip?", {"tip": 15}),
        ("팁 20%면?", {"tip": 20}),
        ("2 more people came", None),
        ("and 7 km?", None),
        ("raise the tip by 5%", None),
        ("and 5 people, in yen?", None),
    ],
)
def test_a_follow_up_changes_the_last_calculator(arrange, question, changed):
    values = {"bill": 90, "tip": 10, "people": 3}
    spec = check({"template": "bill-split", "values": values, "currency": "EUR"}, Context()).spec
    call = arrange("calculator", question, last_spec=spec)
    usual = {"form": "calculator", "template": "bill-split", "currency": "EUR"}
    assert call == (changed and usual | {"values": values | changed})


def test_a_teams_template_needs_no_hints(arrange, request):
    template = load(Path(request.config.rootpath, "examples/team/templates/seat-quote.json"))
    question = next(iter(template.questions.values()))[0]
    assert (
        arrange("calculator", question, templates=CALCULATORS | {template.name: template})["template"] == template.name
    )


def test_a_scene_takes_the_persons_numbers(arrange):
    assert arrange("scene", "Two gears with 10 and 30 teeth")["values"] == {"driver": 10, "driven": 30}
    assert arrange("scene", "Show a caffeine molecule") is None
