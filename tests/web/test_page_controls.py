"""A move of a control reaches the server and the model, whatever fails on the way."""

import pytest
from playwright.sync_api import expect

from flows.request import User
from flows.store import accounts
from tests import servers
from tests.web.chat import Chat

TIP = "```calculator\n# Tip\nbill = 100 in 0 to 500 | Bill (USD)\ntip = bill*0.2 | Tip (USD)\n```"
CONTROLS = "**/controls"


def set_bill(chat, amount):
    field = chat.widget(0).get_by_role("textbox", name="Bill")
    field.fill(str(amount))
    field.press("Enter")


def wait_until_stored(chat, amount):
    def is_stored():
        states = chat.stored().get("controls", {}).values()
        return [state["inputs"] for state in states] == [{"bill": amount}]

    servers.wait_for(is_stored)


@pytest.mark.parametrize("status", [None, 429, 500, 503])
def test_a_failed_save_is_tried_again_and_so_are_later_moves(chat, status):
    chat.show(TIP)
    chat.page.route(CONTROLS, lambda route: route.fulfill(status=status, json={}) if status else route.abort(), times=1)
    set_bill(chat, 123)
    wait_until_stored(chat, 123)
    set_bill(chat, 234)
    wait_until_stored(chat, 234)


def test_a_question_waits_for_the_moves_before_it_which_outlive_a_reload(chat, provider):
    chat.show(TIP)
    chat.page.route(CONTROLS, lambda route: route.abort())
    set_bill(chat, 123)
    expect(chat.widget().locator(".card")).to_contain_text("24.6")
    chat.send("And now?")
    expect(chat.turns.last).to_contain_text("connection to the server was lost")
    chat.page.reload()
    expect(chat.widget().locator(".card")).to_contain_text("24.6")

    chat.page.unroute(CONTROLS)
    provider.answer("Still fair.")
    chat.turns.last.get_by_role("button", name="Retry").click()
    expect(chat.turns.last).to_contain_text("Still fair.")
    assert len(provider.fills) == 2 and "123" in provider.fills[1]["messages"][-1]["content"]


def test_a_move_after_the_end_of_a_session_is_saved_at_the_next_sign_in(page, build, provider):
    server = build(TOUCHABLE_TOKEN="server-token")
    accounts.put(server["assistant"].threads.db, User("ada"), "correct horse")
    with servers.running(server["app"]) as url:
        page.request.post(f"{url}/session", data={"name": "ada", "password": "correct horse"})
        chat = Chat(page, url, provider)
        chat.show(TIP)
        page.context.clear_cookies()
        set_bill(chat, 123)
        page.get_by_label("Name", exact=True).fill("ada")
        page.get_by_label("Password").fill("correct horse")
        chat.button("Sign in").click()
        wait_until_stored(chat, 123)
