import pytest

from flows.keyless.arrange.units.calculator import arrange
from renderers.check import check
from renderers.language import language_of
from renderers.widget import Context


def worked(question):
    language = language_of(question)
    spec = arrange(question, language)
    return spec and check(spec | {"form": "calculator"}, Context(language=language))


@pytest.mark.parametrize(
    ("question", "result"),
    [
        ("cat eats 65g a day, how many days from a 4kg bag", 4000 / 65),
        ("heater 1.5kw, 5 hours a night for 30 nights, 16 cents a kwh. dollars?", 36),
        ("faucet drips 15 ml a minute, litres per week", 151.2),
        ("12v across 470 ohm, current in mA", 12_000 / 470),
        ("dose 15 mg per kg, kid weighs 24 kg", 360),
        ("22 stitches per 10cm, need 55cm. stitches?", 121),
        ("i accrue 4.62 hrs pto per paycheck, 26 checks. hours a year", 120.12),
        ("150 guests, 8 per table, how many tables", 18.75),
        ("2 tb drive, games are 85 gb each, how many", 2000 / 85),
        ("900 sq ft apartment at 2250, price per sq ft", 2.5),
        ("2% cashback on 1870 a month, per year", 448.8),
        ("taxi 3.50 flag plus 2.80 a mile, 7.4 miles", 24.22),
        ("3 coffees at 4.25 and 2 muffins at 3.10", 18.95),
        ("spent 45.20, 18.75 and 102.10 today, total", 166.05),
        ("배추 한포기에 고춧가루 130g, 25포기면 몇 kg", 3.25),
        ("헬스장 6개월 39만원이면 한달에 몇 원꼴", 65_000),
        ("주차 10분에 500원 2시간이면 얼마", 6000),
        ("귤 120개 8명 한 명당 몇 개", 15),
    ],
)
def test_the_units_give_the_one_sum(question, result):
    assert worked(question).values["result"] == pytest.approx(result)


def test_it_shows_its_working_and_rounds_what_must_be_bought_whole():
    widget = worked("28 kids, 3 slices each, 8 slices a pizza. how many pizzas to order")
    assert widget.say == "28 people × 3 slices/person ÷ 8 slices/pizza = 10.5 pizzas"
    assert widget.values["whole"] == 11


@pytest.mark.parametrize(
    "question",
    [
        "cat eats 60g twice a day, 3kg bag how many days",
        "commute 18 miles each way, 5 days, total miles",
        "8 workers take 6 days, how many days for 12 workers",
        "have 900, spend 35 a day for 12 days, whats left",
        "i earn 200 a day, per year",
        "15 a day on weekdays, per week",
        "$20 an hour, per year",
        "5 cups a day, per month",
        "6% on 20000, per month",
        "50 guests 2 drinks each per hour 3 hours, drinks",
        "bought 10 at 5 and sold 10 at 8",
        "price 20, count 3, total",
        "$5 a day for 3 days and 4 euros",
        "1200 a month each for me and my wife, per year",
        "30% of 200 seats sold, how many available",
        "rental yield 1450/mo on 260k",
        "How many rolls of wallpaper for a 4 by 2.5 metre wall",
        "퇴직금 월급 320 5년 근무",
        "하루 2만원 10일 친구랑 반반",
        "0 km a day, 5 km, how many days",
    ],
)
def test_units_that_leave_a_doubt_give_no_sum(question):
    assert worked(question) is None
