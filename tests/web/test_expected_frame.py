"""The frame of the router's form is loaded before the model writes."""

import threading

from playwright.sync_api import expect

from tests.client import PROMPTS
from tests.provider import Reply

QUESTIONS = {"chart": PROMPTS["signups"], "calculator": PROMPTS["mortgage"]}
CHART = "Here it is.\n\n```chart\ntype: line\nMonth | Sales\nJan | 3\nFeb | 9\nMar | 4\n```\nIt peaks in February."


def waiting_frame(chat, text, form):
    """The frame that is there while the model is silent, and the event that lets the model write."""
    speaks, reply = threading.Event(), Reply.saying(text)
    reply.steps.insert(0, speaks)
    chat.provider.answer(reply)
    chat.send(QUESTIONS[form])
    frame = chat.page.wait_for_selector(".expected iframe", state="attached").content_frame()
    frame.locator(".card.draft").wait_for(state="attached")
    assert frame.url.endswith(f"/frames/{form}")
    return frame, speaks


def test_the_widget_takes_the_frame_that_waited_unseen(chat):
    frame, speaks = waiting_frame(chat, CHART, "chart")
    expect(chat.page.locator("iframe")).to_be_hidden()
    width = frame.evaluate("window.waited = innerWidth")
    speaks.set()
    chat.settle(1)
    shown = chat.widget()
    expect(shown.locator(".chart")).to_have_count(1)
    expect(shown.locator(".chart")).to_contain_text("Feb")
    assert shown.evaluate("[window.waited, innerWidth]") == [width, width]
    expect(chat.page.locator(".answer > *").nth(1)).to_have_class("widget")


def test_a_widget_of_another_form_gets_its_own_frame(chat):
    waiting_frame(chat, CHART, "calculator")[1].set()
    chat.settle(1)
    expect(chat.widget().locator(".chart")).to_contain_text("Feb")
    expect(chat.page.locator("iframe")).to_have_count(1)


def test_an_answer_of_prose_alone_leaves_no_frame(chat):
    waiting_frame(chat, "There is nothing to draw.", "chart")[1].set()
    chat.settle(1)
    expect(chat.turns).to_contain_text("There is nothing to draw.")
    expect(chat.page.locator("iframe")).to_have_count(0)
