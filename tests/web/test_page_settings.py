"""What the operator's settings change on the chat page."""

import json

import pytest
from playwright.sync_api import expect
from starlette.applications import Starlette
from starlette.routing import Mount

from flows.request import User
from flows.store import accounts
from tests import servers
from tests.client import sample
from tests.programs import nginx
from tests.provider import Reply
from tests.web.chat import PIXEL, Chat, violations

TEAM = """
name = "Acme"
starters = [
    { title = "Trip", prompt = "Map it" },
    { title = "Bill", prompt = "Split it", language = "en" },
    { title = "밥값", prompt = "나눠 줘", language = "ko" },
]
theme = { colors = { accent = "rgb(120, 0, 90)" }, logo = "logo.png" }
tools.refund = { function = "tools.py:refund" }
"""
TOOLS = """
from pathlib import Path

def refund(order: int, note: str) -> str:
    '''Pays an order back.'''
    Path(__file__).with_name("refunded").write_text(str(order))
    return "paid"
"""


@pytest.fixture
def team(page, serve, provider, tmp_path):
    (tmp_path / "touchable.toml").write_text(TEAM)
    (tmp_path / "tools.py").write_text(TOOLS)
    (tmp_path / "logo.png").write_bytes(PIXEL)
    return Chat(page, serve(TOUCHABLE_CONFIG=tmp_path / "touchable.toml"), provider)


def test_a_download_shows_its_progress_until_the_model_is_ready(page, serve, provider):
    changes = {"model": {"name": "Small", "state": "loading", "detail": "Downloading", "progress": 0.42}}
    page.route("**/config", lambda route: route.fulfill(json=route.fetch().json() | changes))
    chat = Chat(page, serve(), provider)
    expect(page.locator(".model-status")).to_contain_text("Preparing the model: SmallDownloading · 42%")
    assert violations(page) == []
    chat.field.fill("Typed meanwhile")
    changes["model"] = {"name": "Small", "state": "ready"}
    expect(page.locator(".model-status")).to_have_count(0)
    expect(chat.field).to_have_value("Typed meanwhile")


def test_the_operator_s_name_starters_and_theme_reach_the_page_and_its_widgets(page, team):
    expect(page).to_have_title("Acme")
    expect(page.locator(".welcome button")).to_have_text(["TripMap it", "BillSplit it"])
    expect(page.locator(".logo")).to_have_js_property("naturalWidth", 1)
    widget = team.show(sample("coast"))
    expect(widget.locator(".number").first).to_have_css("background-color", "rgb(120, 0, 90)")
    team.button("Switch to dark").click()
    expect(widget.locator("html")).to_have_css("color-scheme", "dark")
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_sign_in_and_widgets_work_under_a_path_prefix(page, build, provider):
    server = build(TOUCHABLE_TOKEN="server-token")
    accounts.put(server["assistant"].threads.db, User("ada"), "correct horse")
    with servers.running(Starlette(routes=[Mount("/team/chat", server["app"])])) as url:
        chat = Chat(page, f"{url}/team/chat/", provider)
        page.get_by_label("Name", exact=True).fill("ada")
        page.get_by_label("Password").fill("wrong")
        chat.button("Sign in").click()
        expect(page.get_by_role("alert")).to_have_text("The name or the password is wrong.")
        assert violations(page) == []
        page.get_by_label("Password").fill("correct horse")
        chat.button("Sign in").click()
        expect(chat.show(sample("refund")).locator("h1")).to_have_text("Refund process")
        chat.button("Sign out").click()
        expect(page.get_by_label("Password")).to_be_visible()


@pytest.mark.parametrize("returning", ["ada", "bob"])
def test_a_question_outlives_the_end_of_a_session_for_the_same_person_alone(page, build, provider, returning):
    def sign_in(name):
        page.get_by_label("Name", exact=True).fill(name)
        page.get_by_label("Password").fill("correct horse")
        chat.button("Sign in").click()
        expect(page.locator(".account b")).to_have_text(name)
        expect(chat.field).to_be_visible()

    server = build(TOUCHABLE_TOKEN="server-token")
    for name in ("ada", "bob"):
        accounts.put(server["assistant"].threads.db, User(name), "correct horse")
    with servers.running(server["app"]) as url:
        chat = Chat(page, url, provider)
        with page.expect_response("**/threads?*"):  # or this request would find the session gone, before the question
            sign_in("ada")
        page.context.clear_cookies()
        chat.send("A long question")
        expect(chat.field).to_be_hidden()
        sign_in(returning)
        if returning == "ada":
            provider.answer("Its answer.")
            chat.button("Retry").click()
            expect(page.get_by_text("Its answer.")).to_be_visible()
        else:
            expect(page.get_by_text("A long question")).to_have_count(0)


def test_the_sign_in_works_over_an_open_dialog_and_has_its_own_title(page, build, provider):
    server = build(TOUCHABLE_TOKEN="server-token")
    accounts.put(server["assistant"].threads.db, User("ada"), "correct horse")
    with servers.running(server["app"]) as url:
        chat = Chat(page, url, provider)
        for title in ("Touchable", "My salary · Touchable"):
            expect(page).to_have_title("Sign in")
            page.get_by_label("Name", exact=True).fill("ada")
            page.get_by_label("Password").fill("correct horse")
            chat.button("Sign in").click()
            expect(page).to_have_title(title)
            chat.ask("My salary", "Private.")
            chat.button("Share this answer").last.click()
            page.context.clear_cookies()
            page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def test_signing_out_clears_every_tab(page, build, provider):
    server = build(TOUCHABLE_TOKEN="server-token")
    accounts.put(server["assistant"].threads.db, User("ada"), "correct horse")
    with servers.running(server["app"]) as url:
        page.request.post(f"{url}/session", data={"name": "ada", "password": "correct horse"})
        chat = Chat(page, url, provider)
        chat.ask("A secret", "Kept.")
        chat.field.fill("A secret draft")
        other = Chat(page.context.new_page(), page.url, provider)
        expect(other.turns).to_have_count(1)
        chat.button("Sign out").click()
        expect(other.page.get_by_label("Password")).to_be_visible()
        assert "secret" not in other.page.content() + json.dumps(page.context.storage_state())


def test_a_file_that_a_proxy_refuses_is_explained(page, serve, provider, tmp_path):
    with nginx(tmp_path, [serve(TOUCHABLE_OPEN_TO_ANYONE="true")], "/chat/") as url:
        chat = Chat(page, url, provider)
        page.locator("[type=file]").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"1\n" * 2**19})
        page.get_by_text("a.csv").wait_for()
        chat.send("Sum it")
        expect(chat.turns).to_contain_text("Attach a smaller file.")


def test_a_visitor_s_key_is_asked_for_used_and_kept_in_memory_only(page, serve, provider):
    chat = Chat(
        page, serve(TOUCHABLE_VISITOR_KEYS="true", OPENAI_API_KEY="", OPENAI_BASE_URL=f"{provider.url}/v1"), provider
    )
    chat.button("Your API keys").click()
    page.get_by_label("OpenAI key").fill(" visitor-key ")
    assert violations(page) == []
    chat.button("Use these keys").click()
    chat.ask("Hello", "Hi")
    assert set(provider.keys) == {"visitor-key"}
    assert "visitor-key" not in json.dumps(page.context.storage_state()) + page.evaluate(
        "JSON.stringify(sessionStorage)"
    )
    page.reload()
    page.route("**/conversation", lambda route: route.fulfill(status=401, json={"code": "credentials_required"}))
    chat.send("Again")
    expect(page.get_by_label("OpenAI key")).to_have_value("")


@pytest.mark.parametrize("verdict", ["Approve", "Decline"])
def test_a_tool_waits_for_a_verdict_across_a_reload(page, team, provider, tmp_path, verdict):
    team.ask("Refund order 7", Reply.calling("refund", {"order": 7, "note": "<b>now</b>"}))
    expect(page.locator(".approval")).to_contain_text("refundorder7note<b>now</b>")
    assert violations(page) == [] and not (tmp_path / "refunded").exists()
    page.reload()
    provider.answer("Noted.")
    team.button(verdict).click()
    expect(team.turns).to_contain_text(["Noted."])
    assert (tmp_path / "refunded").exists() == (verdict == "Approve")
    team.settle(1)
    page.reload()
    expect(page.locator(".approval h2")).to_contain_text(f"{verdict}d")
    assert team.button("Approve").count() == 0


def test_a_tab_that_missed_the_verdict_shows_what_really_happened(page, team, provider):
    team.ask("Refund order 7", Reply.calling("refund", {"order": 7, "note": ""}))
    with page.context.browser.new_context() as elsewhere:
        late = Chat(elsewhere.new_page(), page.url, provider)
        late.button("Decline").wait_for()
        provider.answer("Refunded.")
        team.button("Approve").click()
        expect(team.turns).to_contain_text(["Refunded."])
        team.settle(1)
        late.button("Decline").click()
        expect(late.page.locator(".approval h2")).to_contain_text("Approved, and done")
        expect(late.turns).to_contain_text(["Refunded."])
