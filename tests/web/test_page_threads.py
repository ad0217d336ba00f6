"""Earlier threads on the chat page."""

import threading

from playwright.sync_api import expect

from tests.client import Client, sample
from tests.servers import wait_for


def test_a_reload_restores_the_thread_with_its_sliders_and_an_export_has_them(chat, provider):
    widget = chat.show(sample("bill-split"))
    widget.get_by_role("slider", name="인원").press("ArrowRight")
    expect(widget.locator(".card")).to_contain_text("29,440")
    chat.page.wait_for_timeout(300)
    chat.page.reload()
    widget = chat.widget()
    expect(widget.locator(".card")).to_contain_text("29,440")
    assert len(provider.fills) == 1

    widget.get_by_role("button", name="저장").click()
    with chat.page.expect_download() as saved:
        widget.get_by_role("button", name=".html").click()
    assert saved.value.suggested_filename == "저녁값-나누기.html"
    assert '"people":5' in saved.value.path().read_text()


def test_threads_are_listed_reopened_exported_and_deleted(chat):
    chat.ask("About apples", "Red.")
    chat.button("New chat").click()
    chat.ask("About pears", "Green.")
    links = chat.page.locator("nav a")
    expect(links).to_have_count(2)
    links.get_by_text("About apples").click()
    expect(chat.turns).to_have_text(["About applesRed."])
    with chat.page.expect_download() as saved:
        chat.button("Export chat").click()
    assert "Red." in saved.value.path().read_text()

    chat.page.go_back()
    expect(chat.turns).to_have_text(["About pearsGreen."])
    address = chat.page.url
    chat.button("Delete “About pears”").click()
    chat.button("Delete").click()
    expect(links).to_have_text(["About apples"])
    expect(chat.turns).to_have_count(0)
    chat.page.goto(address)
    expect(chat.page.get_by_role("alert")).to_be_visible()
    expect(chat.page.locator(".welcome")).to_be_visible()


def test_an_answer_goes_on_while_another_thread_is_open(chat, provider):
    provider.answer("The first half, and the second half.", hold=(hold := threading.Event()))
    chat.send("Slow one")
    expect(chat.turns).to_contain_text(["The first"])
    chat.button("New chat").click()
    chat.page.get_by_role("link", name="Slow one").click()
    expect(chat.button("Stop")).to_be_visible()
    hold.set()
    expect(chat.turns).to_contain_text(["the second half."])


def test_a_long_thread_keeps_only_the_frames_near_the_view(chat, provider):
    with Client(chat.url) as client:
        for number in range(30):
            provider.answer(sample("refund") | {"title": f"Process {number}"})
            client.ask("Draw it", form="diagram")
    chat.page.goto(f"{chat.url}/#{client.thread}")
    expect(chat.widget().locator("h1")).to_have_text("Process 29")
    wait_for(lambda: chat.page.locator("iframe").count() <= 4)
    chat.page.locator(".transcript").evaluate("box => box.scrollTop = 0")
    expect(chat.widget(0).locator("h1")).to_have_text("Process 0")
    wait_for(lambda: chat.page.locator("iframe").count() <= 4)
