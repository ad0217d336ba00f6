"""A right answer is never doubted strongly and a changed one always is, however the question is put."""

import random

import pytest

from renderers.answer.composer import compose
from renderers.grounding.conversation import Conversation
from renderers.grounding.given_inputs import marked
from renderers.widget import Context, Source, SpecError
from sources.catalog import of_files
from tests.renderers.grounding.doubted import doubts as checked
from tests.renderers.grounding.doubted import questions

ASIDES = [
    "We finished at 7:30.",
    "I've worked here 6 years.",
    "We mix it 1:10.",
    "It was in 2025.",
    "My son is 9.",
    "It took over an hour, but that was the last time.",
    "We sat at table 12.",
    "",
]
SPELLINGS = [
    lambda n: f"${n:,.2f}",
    lambda n: f"{n:g} dollars",
    lambda n: f"{n:,.2f} €".replace(",", " ").replace(".", ","),
    lambda n: f"{n:,.2f} €".replace(",", "\u202f").replace(".", ","),
    lambda n: f"{n:,.2f} €".translate(str.maketrans(",.", ".,")),
]
BILLS = [
    "Split a bill of {bill} between {people} people, with a {tip}% tip.",
    "{people} people, a {bill} bill, tip {tip} %: what does each pay?",
    "With a tip of {tip} percent, what do {people} people pay if the bill is {bill}?",
]
LISTS = [
    (", ", "{label} {value}"),
    ("; ", "{label}: {value}"),
    ("\n", "{label} {value}"),
    (", ", "{value} for {label}"),
]
SEEDS = range(40)


def with_aside(rng, question):
    return Conversation(" ".join(rng.sample([rng.choice(ASIDES), question], 2)).strip())


def split(bill, tip, people, formula="IF(people>0,bill*(1+tip/100)/people,0)", unit="USD"):
    lines = (
        f"bill = {bill} | Bill ({unit})\ntip = {tip} | Tip (%)\npeople = {people} | People\neach = {formula} "
        f"| Each ({unit})"
    )
    return f"```calculator\n{lines}\n```\nEach pays {{=each}}."


@pytest.mark.parametrize("seed", SEEDS)
def test_a_calculator(seed):
    rng = random.Random(seed)
    bill, tip, people = rng.choice([128, 1200.5, 1450, 86.4]), rng.choice([15, 18, 22]), rng.choice([3, 4, 5])
    written = rng.choice(SPELLINGS)(bill)
    unit = "EUR" if "€" in written else "USD"
    asked = with_aside(rng, rng.choice(BILLS).format(bill=written, tip=tip, people=people))
    assert all("does not use" in doubt for doubt in checked(split(bill, tip, people, unit=unit), asked))
    call = f"```calculator\ntemplate: bill-split\ncurrency: {unit}\nbill = {bill}\ntip = {tip}\npeople = {people}\n```"
    assert all("does not use" in doubt for doubt in checked(call, asked))
    for wrong in (
        split(bill * 10, tip, people, unit=unit),
        split(7919, tip, people, unit=unit),
        split(bill, tip / 100, people, unit=unit),
        split(bill, tip, 17, unit=unit),
        split(bill, tip, people, unit="GBP"),
    ):
        assert questions(wrong, asked)
    with pytest.raises(SpecError):
        checked(split(bill, tip, people, "IF(people>0,bill*(1+tip)/people,0)", unit), asked)
    twist = rng.choice(
        ["One of them pays double.", "Ann pays half.", "There is also a $5 fee.", "Two of them pay nothing."]
    )
    twisted = Conversation(f"{asked.question} {twist}")
    assert "has no place" in checked(call, twisted)[0] and not questions(call, twisted)


@pytest.mark.parametrize("seed", SEEDS)
def test_rows(seed):
    rng = random.Random(seed)
    given = dict(zip(["Rent", "Food", "Travel", "Fun"], rng.sample([1450, 520, -180, 265], 4), strict=True))
    joint, item = rng.choice(LISTS)
    listed = joint.join(item.format(label=label.lower(), value=value) for label, value in given.items())
    asked = with_aside(rng, f"Chart this: {listed}.")

    def chart(values):
        return (
            "```chart\nItem | Amount\n" + "".join(f"{a} | {b}\n" for a, b in zip(given, values, strict=False)) + "```"
        )

    values = list(given.values())
    assert not any("memory" in doubt for doubt in checked(chart(values), asked))
    assert str(abs(values[3])) in " ".join(checked(chart(values[:3]), asked))
    swapped = [values[1], values[0], *values[2:]]
    for wrong in ([1540 if one == 1450 else one for one in values], list(map(abs, values)), swapped):
        assert questions(chart(wrong), asked)


@pytest.mark.parametrize(
    "formula",
    [
        "a*r/100",
        "a*(1+r%)",
        "a*r*0.01",
        "PMT((r+1)/1200,12,-a)",
        "a*(100+r)/100",
        "a*100/r",
        "1000*r/100",
        "a*m",
        "a/(1+r/100)",
    ],
)
def test_points_that_are_divided_pass(formula):
    assert checked(f"```calculator\na = 50\nr = 5%\nm = r/100\nb = {formula} | B (USD)\n```", Conversation()) == []


@pytest.mark.parametrize("formula", ["a*r", "a*(1+r)", "a/(1+r)", "PMT(r/12,12,-a)", "a*(1+m)^2", "a*r/100+MAX(0,a*r)"])
def test_points_that_are_used_as_a_fraction_fail(formula):
    with pytest.raises(SpecError, match="r is in percent points"):
        checked(f"```calculator\na = 50\nr = 5%\nm = r/12\nb = {formula} | B (USD)\n```", Conversation())


def test_a_piece_of_a_number_in_another_locale_is_not_the_number():
    text = "```calculator\nmontant = {} | Montant (EUR)\ntaux = 15%\npart = montant*taux/100 | Part (EUR)\n```"
    asked = Conversation("15 % de 1 200,50 €")
    assert checked(text.format(1200.5), asked) == []
    assert "has 1 200,50" in questions(text.format(50), asked)


def test_what_is_read_from_prose_is_a_doubt():
    asked = Conversation("Split $128 between 4 people with a 15% tip. Parking was $9.")
    said = " In 2025, $$s = ½gt² + 3$$ and `42` held, and about 68% paid $36.80, or {=each}."
    assert checked(split(128, 15, 4) + said, asked) == [
        "The question has $9, which the answer does not use.",
        "The model typed 68%, $36.80, which was not computed.",
    ]


def test_rows_come_from_a_source_or_are_labelled_as_memory():
    sales = {"sales": Source(["region", "amount"], [["East", 5], ["West", 7]])}
    asked = Conversation("Totals, please", tables={"sales": ["region", "amount"]}, own_tables=["sales"])
    for invented in ("Region | Total\nNorth | 120\nSouth | 80", "Area | Total\nEast | 120\nWest | 80"):
        assert "the table sales has such data" in questions(f"```table\n{invented}\n```", asked, Context(sales))
    assert checked("```table\n# Planets\nPlanet | Moons\nMars | 2\nNeptune | 16\n```", asked, Context(sales)) == [
        "The rows of “Planets” come from the model's memory, not from a source."
    ]


def test_a_row_that_looks_like_headings_is_not_lost():
    asked = Conversation("Pie of rent 2000, food 450")
    assert "is read as the headings" in questions("```chart\nRent | 2000\nFood | 450\n```", asked)


def test_numbers_typed_into_a_query_or_a_figure_are_still_typed():
    context, asked = of_files({}), Conversation("Chart rent 1450, food 520")
    query = "```chart\nSELECT * FROM (VALUES ('Rent',{}),('Food',520)) t(Item,Amount)\n```\nIn all {{=2345}}."
    assert checked(query.format(1450), asked, context) == ["The model typed 2345, which was not computed."]
    assert "has 1450" in questions(query.format(1540), asked, context)


def test_a_scenario_with_none_of_a_cost_is_not_assumed():
    text = "```calculator\nscenarios: Own, Rent\nrent = 0 vs 1200 | Rent (USD)\nyear = rent*12 | Year (USD)\n```"
    widget = marked(next(compose(text, Context()).widgets)[1], Conversation("The rent is $1,200"))
    assert not widget.compiled["inputs"][0]["assumed"]


@pytest.mark.parametrize(
    ("question", "block"),
    [
        ("Plot 4 weeks of rain: 13.2, 9.1, 11.4, 8.3", "chart\nWeek | Rain\n1 | 13.2\n2 | 9.1\n3 | 11.4\n4 | 8.3"),
        (
            "A demand lesson for my year 10s",
            "calculator\ne = 1 | Elasticity of demand\nfall = e*5 | Fall in sales",
        ),
    ],
)
def test_a_number_that_only_looks_like_a_label_or_a_time_gets_no_second_look(question, block):
    assert not questions(f"```{block}\n```", Conversation(question))


def test_a_heading_that_is_a_number_in_json_is_compared_as_text():
    block = '```table\n{"columns": ["Cost", 2026], "rows": [["Rent", 2100], ["Food", 450]]}\n```'
    assert "the question has 1200" in questions(block, Conversation("As a table: rent 1200, food 450"))


def test_a_slip_is_told_of_before_a_number_that_is_only_near():
    block = "```table\nCost | Amount\nRent | 2100\nFood | 450\n```"
    assert "the question has 1200" in questions(block, Conversation("Show 2026 as a table: rent 1200, food 450"))
