"""Asking and answering on the chat page."""

import base64
import json
import threading

import pytest
from playwright.sync_api import expect

from tests.client import sample
from tests.provider import Reply, chunk
from tests.web.chat import PIXEL, Chat, violations


def test_a_starter_runs_the_agent_and_a_widget_s_button_asks_the_next_question(chat, provider):
    provider.answer(sample("weekend"))
    chat.page.get_by_role("button", name="Plan a trip").click()
    chat.settle(1)
    provider.answer("강릉을 추천합니다.")
    widget = chat.widget()
    for pick in ("바다", "1시간", "혼자", "10만 원"):
        widget.get_by_text(pick, exact=True).click()
    with chat.page.expect_request("**/conversation") as sent:
        widget.get_by_role("button", name="추천받기").click()
    expect(chat.turns.last).to_contain_text("강릉을 추천합니다.")
    (only,) = sent.value.post_data_json["messages"]
    assert "바다" in only["content"]


def test_a_draft_has_no_live_controls_and_becomes_the_widget_in_the_same_frame(chat, provider):
    provider.answer(sample("mortgage"), hold=(hold := threading.Event()))
    chat.send("A $420,000 loan at 6.1% for 30 years")
    widget = chat.widget()
    expect(widget.locator(".draft")).to_contain_text("Rate")
    assert widget.get_by_role("slider").count() == 0
    hold.set()
    expect(widget.get_by_role("slider")).to_have_count(3)
    expect(chat.turns.last).to_contain_text("You would pay $2,545.18")


def test_stop_cancels_the_provider_takes_the_draft_away_and_offers_retry(chat, provider):
    provider.answer(sample("refund"), hold=threading.Event())
    chat.send("Draw it")
    chat.widget()
    chat.button("Stop").click()
    expect(chat.turns.last).to_contain_text("Stopped.")
    expect(chat.field).to_be_focused()
    assert provider.dropped.wait(5) and chat.page.locator(".widget").count() == 0
    provider.answer("Second try")
    chat.button("Retry").click()
    expect(chat.turns).to_have_text(["Draw itSecond try"])


def test_an_error_says_what_to_do_survives_a_reload_and_can_be_retried(chat, provider):
    chat.ask("Hello", Reply(status=401))
    chat.page.reload()
    expect(chat.page.get_by_role("alert")).to_contain_text("refused the API key")
    expect(chat.page.get_by_text("OPENAI_API_KEY")).to_be_hidden()
    chat.page.get_by_text("Details").click()
    expect(chat.page.get_by_text("OPENAI_API_KEY")).to_be_visible()
    provider.answer("Hi")
    chat.button("Retry").click()
    chat.settle(1)
    chat.page.reload()
    expect(chat.turns).to_have_text(["HelloHi"])


def test_streaming_never_moves_what_is_being_read(chat, provider):
    chat.ask("First", "A line.\n\n" * 60)
    provider.answer("Another line.\n\n" * 200, hold=(hold := threading.Event()))
    chat.send("Second")
    expect(chat.turns.last).to_contain_text("Another line.")
    transcript = chat.page.locator(".transcript")
    assert chat.turns.last.bounding_box()["y"] == pytest.approx(transcript.bounding_box()["y"], abs=1)
    transcript.evaluate("box => box.scrollTop = 300")
    hold.set()
    chat.settle(2)
    assert transcript.evaluate("box => box.scrollTop") == 300
    chat.button("Go to the latest answer").click()
    expect(chat.turns.last.locator(".markdown p").last).to_be_in_viewport()


def test_enter_does_not_send_during_composition_or_with_shift(chat, provider):
    chat.field.click()
    keyboard = chat.page.context.new_cdp_session(chat.page)
    keyboard.send("Input.imeSetComposition", {"text": "안녕", "selectionStart": 2, "selectionEnd": 2})
    keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    keyboard.send("Input.insertText", {"text": "안녕"})
    chat.field.dispatch_event("keydown", {"key": "Enter", "keyCode": 229})
    chat.field.press("Shift+Enter")
    expect(chat.field).to_have_value("안녕\n")
    provider.answer("네")
    chat.field.press("Enter")
    expect(chat.turns).to_have_text(["안녕네"])


def test_markdown_stays_text_and_loads_nothing(chat):
    requests = []
    chat.page.on("request", lambda request: requests.append(request.url))
    chat.ask(
        "<b>bold?</b>",
        f"![chart]({chat.url}/leak) <img src={chat.url}/leak onerror=alert(1)> [go](javascript:alert(1)) R&amp;D\n\n"
        "**15%**입니다. 2~3시간, 10~20만 원, ~~old~~\n\n| a |\n|--:|\n| 1 |\n\n- [x] done",
    )
    turn = chat.turns.last
    expect(turn).to_contain_text("<b>bold?</b>[Image: chart] <img src=")
    expect(turn).to_contain_text("go R&D")
    expect(turn.locator("strong, del, td, li")).to_have_text(["15%", "old", "1", "☑ done"])
    assert turn.locator("img, a[href^=javascript]").count() == 0
    assert not [url for url in requests if "leak" in url]


def test_copy_shows_on_hover_and_takes_the_widget_s_numbers_along(chat):
    chat.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    chat.show(sample("plans"))
    copy = chat.page.locator(".actions button").first
    expect(copy).to_have_css("opacity", "0")
    chat.page.locator(".answer .markdown").hover()
    expect(copy).to_have_css("opacity", "1")
    copy.click()
    expect(chat.button("Copied")).to_be_visible()
    text = chat.page.evaluate("navigator.clipboard.readText()")
    assert "| 베이직 |" in text and text.count(sample("plans")["say"]) == 1


def test_reasoning_is_folded_away(chat):
    reply = Reply.saying("Four.")
    reply.steps.insert(2, chunk({"reasoning_content": "Two and two."}))
    chat.ask("2+2?", reply)
    expect(chat.page.get_by_text("Two and two.")).to_be_hidden()
    chat.page.get_by_text("Reasoning").click()
    expect(chat.page.get_by_text("Two and two.")).to_be_visible()


def test_attachments_go_with_the_question_and_a_wrong_one_is_named(chat, provider):
    files = {"dot.png": PIXEL, "매출.csv": b"a,b\n1,2\n", "virus.exe": b"MZ"}
    picker = chat.page.locator("input[type=file]")
    picker.set_input_files([{"name": name, "mimeType": "a/b", "buffer": body} for name, body in files.items()])
    expect(chat.page.get_by_role("alert")).to_contain_text("virus.exe cannot be attached")
    expect(chat.page.locator(".composer li")).to_have_text(["dot.png", "매출.csv"])
    with chat.page.expect_request("**/conversation") as sent:
        chat.ask("Look", "Seen.")
    parts = sent.value.post_data_json["messages"][0]["content"]
    assert [part["type"] for part in parts] == ["text", "image", "document"]
    assert base64.b64encode(PIXEL).decode() in json.dumps(provider.fills[0])
    chat.page.reload()
    expect(chat.page.locator(".question li")).to_have_text(["dot.png", "매출.csv"])


@pytest.mark.parametrize(("locale", "scheme", "width"), [("en-US", "light", 1100), ("ko-KR", "dark", 360)])
def test_the_page_is_accessible_and_fits(browser, serve, provider, locale, scheme, width):
    options = {"locale": locale, "color_scheme": scheme, "has_touch": width < 400}
    with browser.new_context(viewport={"width": width, "height": 740}, **options) as context:
        chat = Chat(context.new_page(), serve(), provider)
        starter = "여행 계획 짜기" if locale == "ko-KR" else "Plan a trip"
        expect(chat.page.get_by_role("button", name=starter)).to_be_visible()
        assert violations(chat.page) == []
        chat.ask("x" * 300, "# Title\n\n```\n" + "wide " * 60 + "\n```\n\n[link](https://example.com)")
        chat.ask("Again", Reply(status=401))
        expect(chat.page.locator(".failure p")).to_contain_text("API 키" if locale == "ko-KR" else "API key")
        assert violations(chat.page) == []
        assert chat.page.locator(".transcript").evaluate("box => box.scrollWidth <= box.clientWidth")
        assert chat.page.locator("html").get_attribute("lang") == locale[:2]
        expect(chat.page.locator(".question button").first).to_have_css("opacity", "1" if width < 400 else "0")
