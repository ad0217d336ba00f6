"""Tools, approvals, context and state, from features.tsx on the example's server."""

import json
import os
import subprocess
import threading
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import components, servers
from tests.client import PROMPTS, sample
from tests.examples.copilotkit import COUNTER
from tests.provider import Reply

TOOLS = '''
from pathlib import Path
def refund(order: str) -> str:
    """Refunds an order."""
    with Path(__file__).with_name("refunds").open("a") as file:
        file.write(order)
    return "Refunded."
'''


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    folder, packages = tmp_path_factory.mktemp("app"), servers.ROOT / "examples/copilotkit/node_modules"
    flags = ["--bundle", "--splitting", "--minify", "--format=esm", "--jsx=automatic", "--log-level=error"]
    flags += [f"--loader:{suffix}=empty" for suffix in (".css", ".woff", ".woff2", ".ttf")]
    command = [packages / ".bin/esbuild", f"app={Path(__file__).with_name('features.tsx')}", f"--outdir={folder}"]
    subprocess.run([*command, *flags], env=os.environ | {"NODE_PATH": str(packages)}, check=True)
    return folder


@pytest.fixture
def page(page, bundle):
    page.route("**/*.js", lambda route: route.fulfill(path=bundle / route.request.url.rpartition("/")[2]))
    return page


@pytest.fixture
def settings(tmp_path):
    (tmp_path / "tools.py").write_text(TOOLS)
    (tmp_path / "touchable.toml").write_text('[tools.refund]\nfunction = "tools.py:refund"')
    components.team(tmp_path, (tmp_path / "touchable.toml").read_text() + components.TEAM)
    return {"TOUCHABLE_CONFIG": tmp_path / "touchable.toml"}


def last_result(provider):
    return next(m["content"] for m in reversed(provider.fills[-1]["messages"]) if m["role"] == "tool")


def test_a_widget_is_written_from_a_frontend_tools_result_with_no_second_routing(chat, page, provider, routings):
    provider.answer(Reply.calling("stock_of", {"item": "bolts"}))
    table = {"form": "table", "title": "Stock", "columns": ["Item", "Count"], "rows": [["Bolts", 42]]}
    provider.answer(table | {"say": "There are 42."})
    chat.send("A table of our bolts in stock")
    expect(page.get_by_text("There are 42.")).to_be_visible()
    expect(page.get_by_text("Bolts", exact=True)).to_be_visible()
    assert json.loads(last_result(provider)) == {"item": "bolts", "count": 42}
    assert (len(routings), len(chat.runs)) == (1, 2)


def test_the_model_reads_the_context_and_shows_the_apps_component(chat, page, provider):
    provider.answer(Reply.calling("show_badge", {"label": "Shipped"}))
    provider.answer("It is on its way.")
    chat.send("Where is this order?")
    expect(page.get_by_text("It is on its way.")).to_be_visible()
    expect(page.locator("mark")).to_have_text("Shipped")
    instructions = "".join(message["content"] for message in provider.fills[0]["messages"])
    assert 'The open order: {"number":"A-17"}' in instructions and "A2UI" not in instructions
    offered = {tool["function"]["name"] for tool in provider.fills[0]["tools"]}
    assert offered == {"stock_of", "show_badge", "confirm_order", "refund", "query"}


def test_the_apps_own_approval_reaches_the_model(chat, page, provider):
    provider.answer(Reply.calling("confirm_order", {}))
    provider.answer("Ordered.")
    chat.send("Order it")
    page.get_by_role("button", name="Approve").click()
    expect(page.get_by_text("Ordered.")).to_be_visible()
    assert json.loads(last_result(provider)) == {"approved": True}


@pytest.mark.parametrize("button", ["Approve", "Decline"])
def test_a_tool_of_ours_runs_once_and_only_if_approved(chat, page, provider, tmp_path, button):
    provider.answer(Reply.calling("refund", {"order": "A-17"}))
    provider.answer("That is settled.")
    chat.send("Refund it")
    expect(page.get_by_text('{"tool":"refund","arguments":{"order":"A-17"}}')).to_be_visible()
    assert not (tmp_path / "refunds").exists()
    page.get_by_role("button", name=button).click()
    expect(page.get_by_text("That is settled.")).to_be_visible()
    assert (last_result(provider) == "Refunded.") == (button == "Approve")
    chat.wait_until_idle()
    chat.ask("Did it work?", "As I said.")
    assert ("Refunded." in last_result(provider)) == (button == "Approve")
    assert [file.read_text() for file in tmp_path.glob("refunds")] == ["A-17"] * (button == "Approve")


def test_state_goes_both_ways(chat, page, provider):
    page.get_by_label("Note").fill("urgent")
    provider.answer(Reply.calling("update_state", {"colour": "red"}))
    chat.ask("Make it red", "Done.")
    assert '{"note":"urgent"}' in provider.fills[0]["messages"][-1]["content"]
    expect(page.locator("output")).to_have_text('{"note":"urgent","colour":"red"}')
    page.get_by_label("Note").fill("calm")
    chat.ask("And now?", "Calm.")
    assert '{"note":"calm","colour":"red"}' in provider.fills[-1]["messages"][-1]["content"]


def test_an_edit_to_another_key_during_a_run_stands(chat, page, provider):
    page.get_by_label("Note").fill("urgent")
    go = threading.Event()
    provider.answer(Reply([go, *Reply.calling("update_state", {"colour": "red"}).steps]))
    provider.answer("Done.")
    chat.send("Make it red")
    servers.wait_for(lambda: page.wait_for_timeout(20) or provider.fills)
    page.get_by_label("Note").fill("calm")
    go.set()
    expect(page.get_by_text("Done.")).to_be_visible()
    expect(page.locator("output")).to_have_text('{"note":"calm","colour":"red"}')


def test_widgets_take_the_scheme_that_the_app_names(chat):
    chat.ask(PROMPTS["mortgage"], sample("mortgage"))
    expect(chat.widget.locator(".card")).to_have_css("background-color", "rgb(24, 27, 33)")
    chat.ask("A counter", COUNTER)
    expect(chat.free_form.locator("body:has(#add)")).to_have_css("background-color", "rgb(24, 27, 33)")


def test_a_component_of_the_apps_catalog_follows_a_slider_and_starts_the_next_turn(chat, page):
    chat.ask("Plans for 2 seats?", components.COMPUTED)
    cards = page.get_by_role("button").filter(has_text="$")
    expect(cards).to_have_text(components.FIRST)
    chat.widget.locator("iframe").content_frame.get_by_role("textbox", name="Seats").fill("7")
    expect(cards).to_have_text(components.AT_SEVEN[components.COMPUTED])
    chat.provider.answer("A good choice.")
    cards.last.click()
    expect(page.get_by_text("A good choice.")).to_be_visible()
    assert '{"plan":"Team"}' in chat.provider.fills[-1]["messages"][-1]["content"]
