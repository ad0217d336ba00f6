"""One person makes a link in the page, and another opens it."""

import threading

from playwright.sync_api import expect

from flows.request import User
from flows.store import accounts
from tests import dashboards, servers
from tests.web.chat import Chat, violations
from tests.web.test_dashboard import revenue
from tests.web.test_live_answer import BAYES, set_ill


def sign_in(page, name):
    page.locator("[name=name]").fill(name)
    page.locator("[name=password]").fill("correct horse")
    page.locator("[name=password]").press("Enter")


def test_a_link_is_made_by_keyboard_opened_on_a_phone_continued_and_revoked(browser, page, build, provider):
    server = build(TOUCHABLE_TOKEN="server-token")
    for name in ("ada", "bob"):
        accounts.put(server["assistant"].threads.db, User(name), "correct horse")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    phone = browser.new_context(viewport={"width": 360, "height": 740}, locale="ko-KR")
    with servers.running(server["app"]) as url, phone:
        ada = Chat(page, url, provider)
        sign_in(page, "ada")
        ada.ask("Something private", "Kept.")
        ada.ask("Explain Bayes", BAYES)
        set_ill(ada.widget(), "20")
        expect(ada.turns.last).to_contain_text("a 81.82% chance")
        ada.button("Share this answer").last.press("Enter")
        expect(ada.button("Make a link")).to_be_focused()
        expect(page.get_by_role("dialog")).not_to_contain_text("nobody else can open the link")
        page.keyboard.press("Enter")
        expect(ada.button("Copy link")).to_be_focused()
        page.keyboard.press("Enter")
        expect(ada.button("Copied")).to_be_visible()
        address = page.evaluate("navigator.clipboard.readText()")
        assert violations(page) == []
        page.keyboard.press("Escape")

        bob = Chat(phone.new_page(), address, provider)
        sign_in(bob.page, "bob")
        expect(bob.turns).to_contain_text(["a 81.82% chance"])
        assert "private" not in bob.page.content() and bob.field.count() == 0 and violations(bob.page) == []
        set_ill(bob.widget(), "5")
        bob.widget().get_by_role("button", name="Reset").click()
        expect(bob.turns).to_contain_text("a 81.82% chance")
        set_ill(bob.widget(), "10")
        expect(bob.turns).to_contain_text("a 66.67% chance")
        bob.button("내 대화로 이어 가기").click()
        expect(bob.field).to_be_visible()
        expect(bob.turns).to_contain_text("a 66.67% chance")
        bob.ask("Is that high?", "Fairly.")
        assert "66.6" in provider.fills[-1]["messages"][-1]["content"] and "link=" not in bob.page.url
        bob.page.go_back()
        expect(bob.turns).to_contain_text(["a 81.82% chance"])

        ada.button("Shared links").click()
        expect(page.locator(".links a")).to_have_text(["Explain Bayes"])
        assert violations(page) == []
        ada.button("Revoke the link to “Explain Bayes”").click()
        expect(page.locator(".links a")).to_have_count(0)
        bob.page.reload()
        expect(bob.page.get_by_role("alert")).to_contain_text("열 수 없는 링크입니다")
        assert ada.errors + bob.errors == []


def test_a_shared_dashboard_filters_for_its_groups_and_is_closed_to_others(page, serve, provider, tmp_path):
    dashboards.team(tmp_path)
    page.set_extra_http_headers(dashboards.SALES)
    chat = Chat(page, serve(), provider)
    chat.ask("How did we do?", dashboards.ANSWER)
    chat.button("Share this chat").click()
    chat.button("Make a link").click()
    expect(page.get_by_role("dialog")).to_contain_text("Only people in sales can open it")
    address = page.get_by_label("Address of the link").input_value()

    page.set_extra_http_headers(dashboards.SALES | {"x-touchable-user": "sam"})
    page.goto(address)
    frame = chat.widget()
    frame.get_by_role("button", name="Region All").click()
    frame.get_by_label("East").check()
    expect(frame.locator(".dash-figures")).to_contain_text(revenue("region = 'East'"))

    page.set_extra_http_headers({"x-touchable-user": "ben"})
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("not open to you")
    assert "How did" not in page.content() and chat.errors == []


def test_a_link_waits_for_a_running_answer_and_prints_a_table_with_its_search(page, serve, provider):
    chat = Chat(page, serve(), provider)
    chat.ask("List them", "```table\n# Pots\nName | Size\n" + "".join(f"Pot {at} | {at}\n" for at in range(40)) + "```")
    expect(page.locator(".answer").get_by_text("Pots").filter(visible=True)).to_have_count(0)
    chat.widget().get_by_role("searchbox").fill("Pot 1")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.locator(".paper-table caption")).to_have_text("Pots · Search: Pot 1")
    page.evaluate("dispatchEvent(new Event('afterprint'))")

    provider.answer("The first half, and the second half.", hold=(go := threading.Event()))
    chat.send("And then?")
    chat.button("Share this chat").click()
    expect(chat.button("Make a link")).to_be_disabled()
    go.set()
    chat.button("Make a link").click()
    page.goto(page.get_by_label("Address of the link").input_value())
    expect(chat.turns.last).to_contain_text("the second half")
