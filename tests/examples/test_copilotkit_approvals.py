"""The example's own buttons for a tool that needs approval."""

import pytest
from playwright.sync_api import expect

from tests.examples.test_copilotkit_features import settings  # noqa: F401
from tests.provider import Reply, call, chunk


@pytest.fixture
def asked(chat, page, provider):
    """The model has asked for two refunds."""
    calls = [call("refund", {"order": order}, index) for index, order in enumerate("AB")]
    chat.ask("Refund both", Reply([*calls, chunk(finish="tool_calls")]))
    expect(page.get_by_role("button", name="Approve")).to_have_count(2)
    provider.answer("Settled.")
    chat.wait_until_still()
    return page


def test_a_double_click_approves_one_call_and_a_reload_keeps_each_outcome(asked, chat, tmp_path):
    asked.get_by_role("button", name="Approve").first.dblclick(delay=100)
    expect(asked.get_by_text("Approved, and done.")).to_be_visible()
    chat.wait_until_idle()
    asked.reload()
    asked.get_by_role("button", name="Decline").click()
    expect(asked.get_by_text("Settled.")).to_be_visible()
    chat.wait_until_idle()
    asked.reload()
    expect(asked.get_by_role("status")).to_contain_text(["Approved, and done.", "Declined."])
    assert (tmp_path / "refunds").read_text() == "A" and "cannot ask" not in asked.content()
    assert chat.stored()["versions"] == {}


def test_a_message_that_is_typed_meanwhile_is_answered_and_the_calls_lapse(asked, chat, tmp_path):
    chat.send("No, wait")
    expect(asked.get_by_text("Settled.")).to_be_visible()
    expect(asked.get_by_text("It was not run.")).to_have_count(2)
    assert "No, wait" in chat.provider.fills[-1]["messages"][-1]["content"] and not (tmp_path / "refunds").exists()
