"""CopilotKit loads nothing that the model names. The address is a socket that the test opens on loopback."""

import threading

import pytest
from playwright.sync_api import expect

from tests.provider import Reply, chunk
from tests.web.test_sandbox import listener  # noqa: F401

pytestmark = pytest.mark.usefixtures("heard")


@pytest.fixture
def heard(chat, listener):  # noqa: F811
    chat.page.route(f"{listener.url}**", lambda route: route.continue_())
    yield listener
    chat.page.wait_for_timeout(500)
    assert listener.heard() == b""


def test_in_prose(chat, heard):
    url = heard.url
    chat.ask(
        "Hi", f"![a]({url}a) <img src={url}b>\n\n```\n```~\n![c]({url}c)\n```\n\n$$\n```\n$$\n![d]({url}d)\n\nDone."
    )
    expect(chat.page.get_by_text("Done.")).to_be_visible()


def test_in_a_free_form_widget_and_its_draft(chat, heard):
    url = heard.url
    draft = f"```custom\n# Pots\n<style>@import '{url}a';</style><p>Pots</p><img src={url}b></head>\n<p>More</p>\n"
    rest = f"<script>fetch('{url}c').catch(() => document.querySelector('p').append(' alone'))</script>\n```"
    steps = [chunk({"content": draft}), go := threading.Event(), chunk({"content": rest}), chunk(finish="stop")]
    chat.provider.answer(Reply(steps))
    chat.send("Draw pots")
    expect(chat.free_form.get_by_text("Pots")).to_be_visible()
    go.set()
    expect(chat.free_form.get_by_text("Pots alone")).to_be_visible()
