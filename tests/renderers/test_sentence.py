import pytest

from renderers.check import check
from renderers.widget import Context, Source
from tests.renderers.samples import SPECS, calculator, refusal, sample


@pytest.mark.parametrize(
    ("name", "say", "expected"),
    [
        ("budget", "In all {=SUM(Amount)}.", "In all 3,000."),
        ("budget", "{=INDEX(Item,MATCH(MAX(amount),Amount,0))} is {=MAX(Amount)/SUM(Amount)*100}%.", "Rent is 48.33%."),
        ("signups", '{=COUNTIF(Mobile-Web,">0")} months', "3 months"),
        ("plans", "{=MIN([월 요금]/사용자)}, {=MAX(월 요금)}, {=SUM([저장 공간 (GB)])}", "₩990, ₩99,000, 2,210 GB"),
        ("bill-split", "{=people}명이 {=each}원, 팁 {=tip}%는 {=total-bill}", "4명이 36,800원, 팁 15%는 ₩19,200"),
        ("mortgage", "${=pay} for {=years} years on {=loan}", "$2,545.18 for 30 years on $420,000"),
        ("weekend", "{braces} stay, {=1+1}", "{braces} stay, 2"),
        ("mortgage", '{pay} {=} {a, b} {=SUM({1,2})} {="}"}', "{pay} {=} {a, b} 3 }"),
    ],
)
def test_figures_are_worked_out_and_carry_their_unit_once(name, say, expected):
    assert sample(name, say=say).say == expected


@pytest.mark.parametrize(
    ("formula", "unit", "language", "expected"),
    [
        ("1.005", "USD", "en", "$1.01"),
        ("-1e-9", "USD", "en", "$0.00"),
        ("0.00017", "USD", "en", "$0.00017"),
        ("1084172.5534", "USD", "en", "$1,084,173"),
        ("12345.67", "USD", "en", "$12,345.67"),
        ("94.0312", "years", "en", "94 years"),
        ("1234.5", "JPY", "en", "¥1,235"),
        ("1.2345", "KWD", "en", "KWD\xa01.235"),
        ("1234.5", "EUR", "de", "1.234,50\xa0€"),
        ("0.12", "USD/kWh", "en", "$0.12/kWh"),
        ("1/3000", "g", "en", "0.0003333 g"),
    ],
)
def test_money_has_its_minor_unit(formula, unit, language, expected):
    assert check(calculator(formula, unit=unit, say="{=out0}"), Context(language=language)).say == expected


@pytest.mark.parametrize(
    ("unit", "words", "expected"),
    [
        ("items", "cups", "942 cups"),
        ("items", "T-shirts", "942 T-shirts"),
        ("tiles", "people", "942 people"),
        ("people", "visitors", "942 visitors"),
        ("people", "share it", "942 people share it"),
        ("items", "was the goal", "942 items was the goal"),
        ("items", "plus tax", "942 items plus tax"),
        ("kg", "bags", "942 kg bags"),
        ("kbps", "streams", "942 kbps streams"),
        ("hours", "shifts", "942 hours shifts"),
        ("millions", "cups", "942 millions cups"),
    ],
)
def test_the_name_of_a_count_gives_way_to_the_sentences_own(unit, words, expected):
    assert check(calculator("942", unit=unit, say="{=out0} " + words), Context()).say == expected


def test_statistics_take_a_long_column():
    rows = [["a", n % 2] for n in range(70_000)]
    assert sample("plans", columns=["k", "n"], rows=rows, say="{=STDEV.P(n)}").say == "0.5"


def test_a_single_row_can_be_named_by_its_column():
    source = Source(["Year", "Total (USD)"], [[2024, 1250.5]])
    assert (
        check({"form": "table", "from": "q", "say": "{=Year}: {=Total}"}, Context({"q": source})).say
        == "2024: $1,250.50"
    )


def test_a_figure_is_checked_like_any_formula():
    assert "say: {=totl}: unknown name totl. Did you mean total?" in refusal(SPECS["savings"] | {"say": "{=totl}"})
    assert "needs a single number" in refusal(SPECS["budget"] | {"say": "{=Amount}"})
