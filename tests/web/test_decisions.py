"""What a person can do with a calculator besides moving it, and the widgets that teach."""

import pytest
from playwright.sync_api import expect

from tests.renderers.samples import answer
from tests.web.chat import ROOT, violations
from tests.web.hosts import saved

LOAN = """```calculator
# Loan
loan = 200000 | Loan (USD)
rate = 6 | Rate (%)
years = 30 | Term (years)
pay = PMT(rate/1200,years*12,-loan) | Each month (USD)
```"""


@pytest.fixture
def show(page, tmp_path):
    def run(text):
        text = text if "```" in text else (ROOT / f"tests/samples/answers/{text}.md").read_text()
        saved(page, tmp_path, next(widget for _, widget in answer(text).widgets))
        return page.locator(".card")

    return run


def enter(card, name, text):
    card.get_by_role("textbox", name=name, exact=True).fill(text)
    card.get_by_role("textbox", name=name, exact=True).press("Enter")


def test_an_input_is_solved_for_or_said_to_have_no_value(show):
    card = show(LOAN)
    card.get_by_text("Solve for a target").click()
    card.get_by_label("Input to solve for").select_option(label="Rate")
    enter(card, "Target", "1k")
    expect(card).to_contain_text("Rate of 4.387")
    enter(card, "Target", "100")
    expect(card).to_contain_text("No value of Rate gives $100")


def test_a_length_that_starts_whole_is_solved_for_and_reset_clears_the_finding(show):
    card = show("```calculator\nw = 3 | Width (m)\nl = 4 | Length (m)\narea = w*l | Area (m²)\n```")
    card.get_by_text("Solve for a target").click()
    enter(card, "Target", "10")
    expect(card).to_contain_text("Width of 2.5 m gives 10 m²")
    card.get_by_role("button", name="Reset").click()
    expect(card).not_to_contain_text("gives")


def test_a_saved_calculator_has_the_patterns_that_it_uses(show):
    expect(show('```calculator\nn = 0.52 | Share of a day\nat = TEXT(n,"h:mm") | Time\n```')).to_contain_text("12:28")


def test_a_result_that_goes_in_steps_is_solved_with_a_short_number(show):
    card = show("```calculator\np = 4.2 | Price (USD)\nn = ROUNDUP(6700.001/(p-1.35),0) | Loaves\n```")
    card.get_by_text("Solve for a target").click()
    enter(card, "Target", "2000")
    expect(card).to_contain_text("Price of $4.701 gives 2,000")


def test_the_length_of_a_schedule_is_solved_for_as_a_whole_number(show):
    card = show("```calculator\nn = 48 | Months\nm = 1 to n step 1\nowed = 900-m*pay | Owed\npay = 900/n | Pay\n```")
    card.get_by_text("Solve for a target").click()
    enter(card, "Target", "14")
    expect(card).to_contain_text("The nearest is Months of 64")


def test_people_are_solved_for_as_a_whole_number(show):
    card = show("```calculator\nn = 3 | Guests (people)\ncost = n*40 | Cost (USD)\n```")
    card.get_by_text("Solve for a target").click()
    enter(card, "Target", "210")
    expect(card).to_contain_text("The nearest is Guests of 5 people")


def test_values_are_typed_pinned_compared_and_reset(show, page):
    card = show(LOAN)
    card.get_by_role("button", name="Pin").click()
    enter(card, "Loan", "1.2m")
    expect(card.locator("table")).to_contain_text("$1,199.10$7,194.61")
    enter(card, "Loan", "lots")
    expect(card).to_contain_text("$7,194.61")
    card.get_by_text("What matters most").click()
    assert violations(page.main_frame) == []
    card.get_by_role("button", name="Reset").click()
    expect(card).not_to_contain_text("$7,194.61")


@pytest.mark.parametrize("name", ["retirement", "two-loans", "wedding", "curves", "quiz"])
def test_an_example_is_accessible_and_fits_a_phone(show, page, name):
    page.set_viewport_size({"width": 360, "height": 800})
    show(name)
    assert violations(page.main_frame) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_quiz_marks_itself_keeps_score_and_starts_again(show):
    card = show("quiz")
    card.get_by_text("Mitochondria").click()
    expect(card).to_contain_text("The answer is: Chloroplasts. They hold the chlorophyll.")
    card.get_by_text("Water", exact=True).click()
    expect(card).to_contain_text("1 of 2")
    card.get_by_role("button", name="again").click()
    expect(card.locator(".verdict")).to_have_count(0)


def test_a_diagram_is_stepped_through(show):
    card = show("```diagram\n# Tea\nBoil -> Steep | | Pour it at once.\nSteep -> Drink | | Wait three minutes.\n```")
    for note in ("Pour it at once.", "Wait three minutes."):
        card.locator(".stepper button").last.click()
        expect(card.locator(".stepper")).to_contain_text(note)
    expect(card).to_contain_text("Step 2 of 2")
