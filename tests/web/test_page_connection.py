"""Nothing is lost to a reload, a lost network or a second tab."""

import re
import threading

from playwright.sync_api import expect

from flows.errors import Code
from tests.client import sample
from tests.provider import Reply
from tests.servers import ROOT
from tests.web.chat import Chat

ANSWER = "The first half, and the second half."


def held(chat):
    chat.provider.answer(ANSWER, hold=(hold := threading.Event()))
    chat.send("Slow one")
    expect(chat.turns).to_contain_text(["The first"])
    return hold


def test_a_reload_and_a_second_tab_rejoin_the_running_answer(chat, provider):
    hold = held(chat)
    chat.page.reload()
    tabs = chat, Chat(chat.page.context.new_page(), chat.page.url, provider)
    for tab in tabs:
        expect(tab.turns).to_contain_text(["The first"])
        expect(tab.button("Stop")).to_be_visible()
    hold.set()
    for tab in tabs:
        tab.settle(1)
        expect(tab.turns).to_have_text([f"Slow one{ANSWER}"])
    chat.ask("More", "Seen in both.")
    expect(tabs[1].turns.last).to_have_text("MoreSeen in both.")


def test_a_lost_network_rejoins_the_answer(chat, provider):
    hold = held(chat)
    chat.page.context.set_offline(True)
    expect(chat.turns).to_contain_text(["Reconnecting"])
    hold.set()
    chat.page.context.set_offline(False)
    expect(chat.turns).to_have_text([f"Slow one{ANSWER}"])
    assert len(provider.fills) == 1


def test_stop_works_after_a_reload_and_the_text_is_kept_and_marked(chat, provider):
    held(chat)
    chat.page.reload()
    chat.button("Stop").click()
    expect(chat.turns).to_contain_text(["Stopped."])
    assert provider.dropped.wait(5)
    provider.answer("Whole.")
    chat.button("Retry").click()
    chat.button("Previous version").click()
    chat.page.wait_for_timeout(200)
    chat.page.reload()
    expect(chat.turns).to_contain_text([re.compile(r"The first.*1/2Stopped\.")])


def test_a_double_click_on_send_does_not_stop_the_answer(chat, provider):
    provider.answer(ANSWER, wait=0.5)
    chat.field.fill("Slow one")
    chat.button("Send").dblclick(delay=60)
    expect(chat.turns).to_have_text([f"Slow one{ANSWER}"])


def test_a_question_sent_offline_is_there_after_a_reload_with_its_file(chat, provider):
    chat.page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"a\n1\n"})
    chat.page.get_by_text("a.csv").wait_for()
    chat.page.context.set_offline(True)
    chat.send("Anyone there?")
    expect(chat.page.get_by_role("alert")).to_contain_text("connection to the server was lost")
    chat.page.context.set_offline(False)
    chat.page.goto(chat.url)
    chat.page.get_by_role("link", name="Anyone there?").click()
    expect(chat.turns).to_contain_text(["This question has not been sent."])
    provider.answer("Yes.")
    chat.button("Retry").click()
    expect(chat.turns).to_have_text(["a.csvAnyone there?Yes."])
    chat.page.reload()
    expect(chat.turns).to_have_text(["a.csvAnyone there?Yes."])


def test_a_second_tab_does_not_drop_the_first_ones_unsent_question(chat, provider):
    chat.ask("Apples?", "Red.")
    other = Chat(chat.page.context.new_page(), chat.page.url, provider)
    other.settle(1)
    chat.page.context.set_offline(True)
    chat.send("Thanks")
    expect(chat.button("Discard")).to_be_visible()
    chat.page.context.set_offline(False)
    with other.page.expect_response("**/threads/*"):
        other.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    other.page.wait_for_timeout(200)
    chat.page.reload()
    expect(chat.turns).to_contain_text(["Apples?", "This question has not been sent."])


def test_a_draft_outlives_a_reload_and_stays_in_its_thread(chat):
    chat.ask("Apples?", "Red.")
    chat.field.fill("Half a thought")
    chat.button("New chat").click()
    expect(chat.field).to_have_value("")
    chat.page.go_back()
    chat.page.reload()
    expect(chat.field).to_have_value("Half a thought")


def test_a_draft_that_was_sent_after_a_starter_does_not_come_back(chat, provider):
    provider.answer("Started.")
    chat.field.fill("Half a thought")
    chat.page.locator(".welcome li button").first.click()
    chat.settle(1)
    chat.ask("Half a thought, whole", "Yes.")
    chat.button("New chat").click()
    expect(chat.turns).to_have_count(0)
    expect(chat.field).to_have_value("")


def test_a_long_silence_is_named(chat, provider):
    chat.page.clock.install()
    provider.answer(Reply([go := threading.Event()]))
    chat.send("Anyone there?")
    expect(chat.turns).to_contain_text(["Writing"])
    chat.page.clock.run_for(16_000)
    expect(chat.turns).to_contain_text(["Nothing has come for a while"])
    go.set()


def test_every_error_has_its_own_words():
    words = (ROOT / "web/src/page/failures.ts").read_text()
    assert [code.name for code in Code if f"  {code.name}: " not in words] == ["INTERNAL"]


def test_a_widgets_button_says_sent_only_when_it_was(chat, provider):
    chat.page.set_viewport_size({"width": 900, "height": 1400})
    choice = chat.show(sample("weekend"))
    button, sent = choice.get_by_role("button", name="추천받기"), choice.get_by_text("보냈습니다")
    choice.get_by_text("바다", exact=True).click()
    hold = held(chat)
    button.click()
    expect(chat.page.locator(".offer")).to_contain_text("will be sent when the answer has finished")
    chat.button("Dismiss").click()
    hold.set()
    chat.settle(2)

    chat.page.context.set_offline(True)
    button.click()
    if chat.page.locator(".offer, .failure").first.text_content().startswith("This widget offers"):
        chat.page.locator(".offer .primary").click()
    chat.button("Discard").click()
    expect(sent).to_have_count(0)
    expect(button).to_be_enabled()


def test_a_button_that_is_pressed_during_an_answer_is_sent_after_it(chat, provider):
    choice = chat.show(sample("weekend"))
    choice.get_by_text("바다", exact=True).click()
    hold = held(chat)
    provider.answer("Gangneung.")
    choice.get_by_role("button", name="추천받기").click()
    expect(choice.get_by_text("보내려고 기다리는 중")).to_be_visible()
    expect(choice.get_by_role("radio").first).to_be_disabled()
    hold.set()
    expect(chat.turns).to_contain_text(["Show it", ANSWER, "Gangneung."])
    expect(choice.get_by_text("보냈습니다")).to_have_count(1)


def test_thoughts_that_only_a_closing_tag_marks_leave_the_answer(chat, provider):
    provider.answer("Let me think about this at some length.\n</think>\nHello.", hold=(hold := threading.Event()))
    chat.send("Hi")
    expect(chat.turns).to_contain_text(["Let me think"])
    hold.set()
    chat.settle(1)
    expect(chat.turns.get_by_text("Hello.", exact=True)).to_be_visible()
    expect(chat.turns.get_by_text("Let me think")).to_be_hidden()
    assert not chat.errors
