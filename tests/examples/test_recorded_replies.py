"""The main job in the chat page and in the CopilotKit example, with a real model's replies at a real model's pace."""

import json

from playwright.sync_api import Locator, expect

from tests.servers import ROOT
from tests.web import chat as our_page

REPLIES = json.loads((ROOT / "tests/samples/recorded-replies.json").read_bytes())
_, CHART, EXPLAIN = REPLIES
PACE = {"size": 4, "pause": 1 / 25}
"""About 25 tokens a second."""


def chart_then_calculator(page, provider, ask, widget, click):
    page.locator("input[type=file]").set_input_files(ROOT / "tests/samples/answers/orders.csv")
    expect(page.get_by_text("orders.csv").first).to_be_visible()
    ask(CHART)
    expect(widget().locator(".card:not(.draft)")).to_contain_text("Apparel")
    click(widget().get_by_role("button", name="Data"))
    expect(widget().get_by_role("row").nth(1)).to_contain_text("Apparel155,520.3")
    expect(page.get_by_text("total amount spent by category.")).to_be_visible()
    assert len(provider.fills) == 1

    ask(EXPLAIN)
    expect(page.get_by_text("how the total amount and interest change.")).to_be_attached()
    expect(widget().locator(".card")).to_contain_text("$628.89")
    widget().get_by_role("slider").first.press("Home")
    expect(widget().locator(".card")).not_to_contain_text("$628.89")


def test_in_copilotkit(chat, page, provider):
    chart_then_calculator(
        page, provider, lambda text: chat.ask(text, REPLIES[text], **PACE), lambda: chat.widget, chat.click
    )


def test_in_the_page(page, serve, provider):
    chat = our_page.Chat(page, serve(), provider)

    def ask(text):
        provider.answer(REPLIES[text], **PACE)
        chat.send(text)
        expect(chat.turns).to_have_count(1 + (text == EXPLAIN))
        expect(chat.turns.last).to_have_attribute("aria-busy", "false", timeout=60_000)

    chart_then_calculator(page, provider, ask, chat.widget, Locator.click)
    assert chat.errors == []
