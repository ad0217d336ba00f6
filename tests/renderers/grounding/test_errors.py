"""What the rules decline: a spec with an error or a doubt."""

import pytest

from tests.renderers.samples import PROMPTS, SOURCES, SPECS, answer, asked, calculator, reasons, refusal

BILL = "What does each of 4 people pay on a $128 bill with a 15% tip?"
SPLIT = "bill*(1+tip/100)/people"


def bill(formula=SPLIT, **changes):
    return calculator(
        formula, unit="USD", **{"bill": (128, "USD"), "tip": (15, "%"), "people": (4, "people")} | changes
    )


def grid(columns, *rows):
    return {"form": "table", "title": "Test", "columns": columns, "rows": list(rows)}


def assumed(spec, question, said=""):
    return [one["name"] for one in asked(spec, question=question, said=said).compiled["inputs"] if one["assumed"]]


@pytest.mark.parametrize("name", PROMPTS)
def test_each_example_answers_its_question(name):
    assert asked(SPECS[name], question=PROMPTS[name], sources=SOURCES).form == SPECS[name]["form"]


@pytest.mark.parametrize(
    ("question", "spec"),
    [
        (BILL, bill()),
        ("BMI for 5 ft 9 in and 160 lbs", calculator("703*w/(f*12+i)^2", f=(5, "ft"), i=(9, "in"), w=(160, "lb"))),
        ("$900 at 5%, compounded every 3 months", calculator("p*(1+r/400)^4", unit="USD", p=(900, "USD"), r=(5, "%"))),
        ("2박 3일에 1박 12만원", calculator("n*p", unit="KRW", n=(2, "박"), p=(120000, "KRW"))),
        (
            "A 1TB, B 100GB, C 200GB, D 300GB",
            grid(["Plan", "Size (GB)"], ["A", 1000], ["B", 100], ["C", 200], ["D", 300]),
        ),
        ("a 10, b 20, c 30, d 40, 2 decimals please", grid(["k", "v"], ["a", 10], ["b", 20], ["c", 30], ["d", 40])),
        ("Make the tip 15% instead of 20%", bill()),
        ("팁은 10% 말고 15%로", bill()),
        ("BMI at 5 ft 9 in and 154 lb", calculator("w/(h/100)^2", w=(69.85, "kg"), h=(175.26, "cm"))),
        ("Me and three friends owe $128, plus fifteen percent.", bill()),
        ("I'm 35 years old. On 2024-03-05 our table 12 ran up $128; 15% tip, four of us.", bill()),
        ("$128, 15% tip, 4 people: is it $36.80 each?", bill()),
        ("Two years ago I ate for $128 with a 15% tip", bill()),
        ("$80 plus 8% tax", calculator("price*1.08", unit="USD", price=(80, "USD"))),
        ("$1.2k a month for 18 months", calculator("a*n*12", unit="USD", a=(1200, "USD"), n=(1.5, "years"))),
        (
            "A 5-year loan of $20,000 at 7%",
            calculator("PMT(r/1200,n,-a)", unit="USD", a=(20000, "USD"), r=(7, "%"), n=(60, "months")),
        ),
        ("연봉 5,400만 원이면 월급은?", calculator("a/12", unit="만 원", a=(5400, "만 원"))),
        (
            "3억 5천을 연 4.2%로 삼십 년",
            calculator("PMT(r%/12,n*12,-a)", unit="KRW", a=(350_000_000, "KRW"), r=(4.2, "%"), n=(30, "년")),
        ),
        ("Drive 2 hours 30 minutes at 80 km/h", calculator("t*v", t=(2.5, "h"), v=(80, "km/h"))),
        (
            "$25 an hour, 8 hours a day, 5 days a week",
            calculator("w*h*d", unit="USD", w=(25, "USD/h"), h=(8, "h/day"), d=(5, "days")),
        ),
        ("How much do I save in 12 months at $50 a month?", calculator("a*12", unit="USD", a=(50, "USD"))),
        ("20% of what is $50?", calculator("a*100/p", unit="USD", a=(50, "USD"), p=(20, "%"))),
        ("Wie viel sind 6,1 % von 1.200 €?", calculator("a*p/100", unit="EUR", a=(1200, "EUR"), p=(6.1, "%"))),
        ("I earn $5,000. Tip on $128 at 15%?", bill() | {"say": "Your $5,000 income does not change it."}),
        ("Top 3 of: a 50, b 40, c 30, d 20", grid(["Name", "Score"], ["a", 50], ["b", 40], ["c", 30])),
        (
            "I make 3000. Rent 1450, food 520, fun 240.",
            grid(["Item", "USD"], ["Rent", 1450], ["Food", 520], ["Fun", 240]),
        ),
        ("Sales were $1.2M, $1.5M and $2M", grid(["Year", "Sales (million USD)"], [1, 1.2], [2, 1.5], [3, 2])),
        ("a,320,410\nb,150,180\nc,5,7", grid(["k", "x", "y"], ["a", 320, 410], ["b", 150, 180], ["c", 5, 7])),
        (
            "Compare the iPhone 14, 15 and 16",
            grid(["Model", "Weight (g)"], ["iPhone 14", 172], ["iPhone 15", 171], ["iPhone 16", 170]),
        ),
    ],
)
def test_a_right_answer_passes(question, spec):
    assert asked(spec, question=question).form == spec["form"]


@pytest.mark.parametrize(
    ("question", "spec", "reason"),
    [
        (BILL, bill(bill=(182, "USD")), "“bill” is 182 here, but the question has $128"),
        (BILL, bill(people=(5, "people")), "“people” is 5 here"),
        ("$1,200 a month for 18 months", calculator("a*n*12", a=(1200, "USD"), n=(18, "years")), "“n” is 18 here"),
        (
            "BMI at 5 ft 9 in and 70 kg",
            calculator("w/(h/100)^2", w=(70, "kg"), h=(159, "cm")),
            "“h” is 159 here, but the question has 5 ft 9 in",
        ),
        (BILL, bill(tip=(0.15, "%")), "is 0.15 here, but the question has 15%"),
        (BILL, bill("bill*(1+tip)/people"), "tip is in percent points"),
        ("저녁값 12만 8천 원을 네 명이", bill(bill=(12800, "KRW")), "“bill” is 12800 here"),
        (
            "$900 at 6% for a month",
            calculator("a*r/12", unit="USD", a=(900, "USD"), r=(6, "%")),
            "r is in percent points",
        ),
        (
            PROMPTS["budget"],
            SPECS["budget"] | {"rows": [["Rent", 1540], *SPECS["budget"]["rows"][1:]]},
            "“Rent” is 1540 here, but the question has 1450",
        ),
        (
            "A 50%, B 30%, C 20%",
            grid(["Name", "Share (%)"], ["A", 0.5], ["B", 0.3], ["C", 0.2]),
            "is 0.5 here, but the question has 50%",
        ),
    ],
)
def test_a_changed_or_dropped_number_is_named(question, spec, reason):
    assert reason in refusal(spec, question=question)


def test_inputs_that_nobody_stated_are_assumed():
    assert assumed(bill(), BILL) == []
    assert assumed(bill(), "Split $128") == ["tip", "people"]
    assert assumed(bill(), "And with four people?", said="Split $128") == ["tip"]
    assert assumed(bill(tip=(4, "%")), "Split $128 among 4 people") == ["tip"]
    assert assumed(SPECS["throw"], PROMPTS["throw"]) == ["angle", "v"]


@pytest.mark.parametrize(
    ("figure", "reason"),
    [('COUNTIF(Margin,">10%")', "Write 10"), ('TEXT(MAX(Margin),"0%")', "divide it by 100")],
)
def test_a_criterion_or_a_pattern_may_not_take_points_for_a_fraction(figure, reason):
    table = "```table\nShop | Margin (%)\nAsh | 4\nElm | 15\n```\n"
    assert reason in reasons(f"{table}{{={figure}}}")
    assert answer(table + '{=COUNTIF(Margin,">10")} at {=TEXT(MAX(Margin)/100,"0%")}').say == "1 at 15%"
