"""Earlier threads on the chat page."""

import threading

from playwright.sync_api import expect

from tests.client import Client, sample, user
from tests.provider import Reply
from tests.servers import running, wait_for
from tests.web.chat import Chat, violations


def test_a_reload_restores_the_thread_with_its_sliders_and_an_export_has_them(chat, provider):
    widget = chat.show(sample("bill-split"))
    widget.get_by_role("slider", name="인원").press("ArrowRight")
    expect(widget.locator(".card")).to_contain_text("29,440")
    wait_for(lambda: chat.stored()["controls"])
    chat.page.evaluate("localStorage.clear()")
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
        chat.save("Save this chat", "md")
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
    wait_for(lambda: chat.page.locator("iframe").count() <= 6)
    chat.page.locator(".transcript").evaluate("box => box.scrollTop = 0")
    expect(chat.widget(0).locator("h1")).to_have_text("Process 0")
    wait_for(lambda: chat.page.locator("iframe").count() <= 6)


def test_a_frame_that_loads_late_has_a_placeholder_and_moves_nothing_that_is_being_read(chat, provider):
    page, held = chat.page, []
    page.set_viewport_size({"width": 390, "height": 800})
    with Client(chat.url) as client:
        for _ in range(10):
            provider.answer(sample("bill-split"))
            client.ask("Split it", form="calculator")
    page.route("**/frames/*", lambda route: held.append(route))
    page.goto(f"{chat.url}/#{client.thread}")
    late, below = page.locator(".widget").nth(1), chat.turns.nth(2)
    below.evaluate("turn => turn.parentElement.scrollTop = turn.offsetTop - 300")
    expect(late.locator("iframe")).to_be_attached()
    planned, top = late.bounding_box()["height"], below.bounding_box()["y"]
    page.unroute("**/frames/*")
    expect(late).not_to_have_css("height", f"{planned:g}px")
    assert abs(below.bounding_box()["y"] - top) <= 1

    height = late.bounding_box()["height"]
    page.reload()
    expect(late).to_have_css("height", f"{height:g}px")
    expect(late).to_have_css("outline-style", "solid")
    expect(late.locator("iframe")).to_have_count(0)


def test_a_file_is_removed_by_editing_its_question(chat, provider):
    file = {"name": "stock.csv", "mimeType": "text/csv", "buffer": b"item,units\nTea,4\n"}
    chat.page.locator("input[type=file]").set_input_files([file])
    expect(chat.page.locator(".composer .files li")).to_have_count(1)
    chat.ask("Units?", "Some.")
    provider.answer("None.")
    chat.button("Edit the question").click()
    chat.button("Remove stock.csv").click()
    chat.button("Ask again").click()
    expect(chat.turns).to_have_text(["Units?2/2None."])
    assert "stock" not in str(provider.fills[-1])


def test_a_question_is_edited_an_answer_retried_and_the_versions_stepped_between(chat, provider):
    chat.ask("Apples?", "Red.")
    chat.ask("Why?", "Sun.")
    provider.answer("Green.")
    chat.button("Retry").first.click()
    expect(chat.turns).to_have_text(["Apples?Green.2/2"])
    chat.button("Previous version").click()
    expect(chat.turns).to_have_text(["Apples?Red.1/2", "Why?Sun."])
    provider.answer("Rain.")
    chat.button("Edit the question").last.click()
    chat.page.get_by_role("textbox", name="Edit the question").fill("How?")
    chat.button("Ask again").click()
    expect(chat.turns).to_have_text(["Apples?Red.1/2", "How?2/2Rain."])
    assert violations(chat.page) == []
    chat.page.reload()
    chat.button("Previous version").last.click()
    expect(chat.turns).to_have_text(["Apples?Red.1/2", "Why?1/2Sun."])


def test_a_retry_that_fails_leaves_the_good_answer(chat, provider):
    chat.ask("Apples?", "Red.")
    provider.answer(Reply(status=401))
    chat.button("Retry").click()
    expect(chat.page.get_by_role("alert")).to_contain_text("The model's provider refused")
    expect(chat.turns).to_have_text(["Apples?Red."])
    chat.page.context.set_offline(True)
    chat.button("Retry").click()
    expect(chat.page.get_by_role("alert")).to_contain_text("The connection to the server was lost")
    expect(chat.turns).to_have_text(["Apples?Red."])


def test_discarding_an_offline_edit_brings_the_later_turns_back(chat):
    chat.ask("Apples?", "Red.")
    chat.ask("Why?", "Sun.")
    chat.page.context.set_offline(True)
    chat.button("Edit the question").first.click()
    chat.page.get_by_role("textbox", name="Edit the question").fill("Pears?")
    chat.button("Ask again").click()
    chat.button("Retry").click()
    chat.button("Discard").click()
    expect(chat.turns).to_have_text(["Apples?Red.", "Why?Sun."])


def test_a_thread_that_is_deleted_in_one_tab_leaves_the_other(chat, provider):
    chat.ask("Apples?", "Red.")
    other = Chat(chat.page.context.new_page(), chat.page.url, provider)
    other.settle(1)
    chat.page.request.delete(chat.page.url.replace("#", "threads/"))
    other.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(other.page.get_by_role("alert")).to_contain_text("may have been deleted")
    expect(other.turns).to_have_count(0)


def test_every_thread_can_be_listed_found_by_its_contents_and_renamed(page, build, provider):
    server = build()
    for number in range(105):
        with server["assistant"].threads.claim("local", f"t{number}") as thread:
            thread.title = f"Chat {number}"
            thread.append([user(f"Chat {number}"), user(f"about word{number}x")], after=None)
        with server["assistant"].threads.release(thread):
            pass
    with running(server["app"]) as url:
        chat, links = Chat(page, url, provider), page.locator("nav a")
        chat.button("Show older chats").click()
        expect(links).to_have_count(105)
        page.get_by_label("Search chats").fill("WORD0x")
        expect(links).to_have_text(["Chat 0"])
        links.click()
        chat.button("Rename “Chat 0”").click()
        page.get_by_label("Title").fill("The first")
        page.keyboard.press("Enter")
        expect(links).to_have_text(["The first"])
        page.reload()
        expect(page.locator("h1")).to_have_text("The first")
