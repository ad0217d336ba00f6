import threading

import pytest
from playwright.sync_api import expect

from tests import components
from tests.examples.test_copilotkit_linked import moving


@pytest.fixture
def settings(tmp_path):
    components.team(tmp_path)
    return {}


def test_the_apps_component_follows_a_slider_and_starts_the_next_turn(chat, page):
    chat.ask("Plans for 2 seats?", components.QUERIED)
    cards = page.get_by_role("region", name="Plans").get_by_role("button")
    expect(cards).to_have_text(components.FIRST)
    with moving(chat):
        chat.widget.locator("iframe").content_frame.get_by_role("textbox", name="Seats").fill("7")
    expect(cards).to_have_text(components.AT_SEVEN[components.QUERIED])
    assert len(chat.runs) == len(chat.provider.fills) == 1
    chat.provider.answer("A good choice.")
    cards.click()
    expect(page.get_by_text("A good choice.")).to_be_visible()
    expect(cards).to_have_text(components.AT_SEVEN[components.QUERIED])
    chat.wait_until_idle()
    page.reload()
    expect(cards).to_have_text(components.AT_SEVEN[components.QUERIED])


def test_a_slider_that_is_moved_during_a_later_answer_is_followed(chat, page):
    chat.ask("Plans for 2 seats?", components.QUERIED)
    chat.provider.answer("The first half, and the second half.", hold=(go := threading.Event()))
    chat.send("Slow")
    page.get_by_text("The first").wait_for()
    chat.widget.locator("iframe").content_frame.get_by_role("textbox", name="Seats").fill("7")
    expect(chat.widget.get_by_text("$8,400.00")).to_be_visible()
    go.set()
    chat.wait_until_idle()
    cards = page.get_by_role("region", name="Plans").get_by_role("button")
    expect(cards).to_have_text(components.AT_SEVEN[components.QUERIED])
