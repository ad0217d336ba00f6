"""Linked blocks on the chat page, in a link and in a saved file."""

import threading

import pytest
from playwright.sync_api import expect

from tests import dashboards, linked
from tests.linked import LEDGER, REFUNDS
from tests.provider import Reply
from tests.web.chat import Chat, violations


@pytest.fixture
def chat(page, serve, provider, tmp_path):
    dashboards.team(tmp_path, access="")
    page.set_viewport_size({"width": 1100, "height": 1400})
    opened = Chat(page, serve(), provider)
    yield opened
    assert opened.errors == []


def cap_of(frame):
    return frame.get_by_role("textbox", name="Largest refund")


def expect_cap(page, cap, first=0):
    calculator, chart = (page.locator("iframe").nth(first + at).content_frame for at in (0, 1))
    expect(calculator.locator(".answer")).to_contain_text(linked.money(linked.saved(cap)))
    data = chart.get_by_role("button", name="Data")
    expect(data.or_(chart.get_by_role("table")).first).to_be_visible()  # its frame may load after the calculator's
    if data.is_visible():
        data.click()
    region, amount = linked.by_region(cap)[0]
    expect(chart.locator("tbody tr").first).to_contain_text(region + linked.money(amount).removesuffix(".00"))


def test_a_slider_drives_the_chart_and_the_sentence_and_is_kept(chat):
    chat.ask("What would capping refunds at 100 save?", REFUNDS)
    with chat.page.expect_response("**/controls"):
        cap_of(chat.widget(0)).fill("150")
    for _ in range(2):
        expect(chat.page.locator(".answer .markdown")).to_have_text(linked.sentence(150))
        expect_cap(chat.page, 150)
        chat.page.reload()
    chat.button("Reset").click()
    expect_cap(chat.page, 100)
    assert len(chat.provider.fills) == 1


@pytest.mark.parametrize("ending", ["stop", "failure"])
def test_an_answer_that_was_cut_short_follows_its_controls(chat, ending):
    reply = Reply.saying(f"{REFUNDS}\n\nAnd then. Some more words.", finish=None)
    reply.steps.append(hold := threading.Event())
    chat.provider.answer(reply)
    chat.send("What would capping refunds at 100 save?")
    expect(chat.turns).to_contain_text([linked.sentence(100)])
    cap_of(chat.widget(0)).fill("150")
    if ending == "stop":
        chat.button("Stop").click()
        expect(chat.turns).to_contain_text(["Stopped."])
    hold.set()
    expect(chat.turns).to_contain_text([linked.sentence(150)])
    cap_of(chat.widget(0)).fill("20")
    expect(chat.turns).to_contain_text([linked.sentence(20)])
    expect_cap(chat.page, 20)
    expect(chat.button("Retry")).to_be_visible()


def test_old_numbers_are_dimmed_and_whole_until_the_newest_reply_has_come(chat):
    chat.ask("What would capping refunds at 100 save?", REFUNDS)
    held = []
    chat.page.route("**/recompute", lambda route: held.append(route))
    with chat.page.expect_request("**/recompute"):
        cap_of(chat.widget(0)).fill("300")
    cap_of(chat.widget(0)).fill("20")
    for card in (chat.widget(0), chat.widget(1)):
        expect(card.locator(".card")).to_have_attribute("aria-busy", "true")
    expect(chat.page.locator(".figure[aria-busy=true]")).to_have_count(2)
    expect(chat.page.locator(".answer .markdown")).to_have_text(linked.sentence(100))
    with chat.page.expect_request("**/recompute"):
        held.pop().continue_()
    expect(chat.widget(1).locator(".card")).to_have_attribute("aria-busy", "true")
    held.pop().continue_()
    expect_cap(chat.page, 20)
    expect(chat.page.locator(".figure[aria-busy=true]")).to_have_count(0)


def test_a_query_that_cannot_be_reached_keeps_the_value_and_can_be_tried_again(chat):
    chat.ask("What would capping refunds at 100 save?", REFUNDS)
    chat.page.route("**/recompute", lambda route: route.abort())
    cap_of(frame := chat.widget(0)).fill("150")
    expect(frame.get_by_role("alert")).to_contain_text("still those of the earlier values")
    chat.page.unroute("**/recompute")
    frame.get_by_role("button", name="Try again").click()
    expect_cap(chat.page, 150)


@pytest.mark.parametrize("kind", ["file", "link"])
def test_a_copy_starts_where_it_was_left_and_offers_what_it_holds(chat, tmp_path, kind):
    chat.ask("What would capping refunds at 100 save?", REFUNDS)
    cap_of(chat.widget(0)).fill("137")
    expect_cap(chat.page, 137)
    if kind == "file":
        with chat.page.expect_download() as saved:
            chat.save("Save this answer", "html")
        notice = chat.page.get_by_role("status").filter(has_text="Saved. The file also holds the results")
        expect(notice).to_be_visible()
        expect(notice).to_be_hidden()
        saved.value.save_as(tmp_path / "saved.html")
        address = (tmp_path / "saved.html").as_uri()
    else:
        chat.button("Share this answer").click()
        expect(chat.page.get_by_text("It holds their results")).to_be_visible()
        chat.button("Make a link").click()
        address = chat.page.get_by_label("Address of the link").input_value()
    chat.page.route("**/recompute", lambda route: chat.errors.append("a copy ran a query"))
    chat.page.goto(address)
    expect_cap(chat.page, 137)
    cap_of(chat.page.locator("iframe").first.content_frame).fill("297")
    expect_cap(chat.page, 300)
    expect(chat.page.locator(".markdown").last).to_have_text(linked.sentence(300))


def test_a_ledger_is_edited_and_its_total_chart_and_sentence_follow(chat):
    chat.ask("Hotel 120 x 3, train 45 x 2", LEDGER)
    table, chart = chat.widget(0), chat.widget(1)
    with chat.page.expect_response("**/controls"):
        chart.get_by_role("button", name="Data").click()
    table.get_by_label("Paid, Train").check()
    table.get_by_role("button", name="Edit").click()
    table.get_by_label("Price, Hotel").fill("lots")
    chat.page.keyboard.press("Tab")
    expect(table.get_by_role("alert")).to_have_text("“lots” does not fit this column")
    table.get_by_label("Price, Hotel").fill("99.5")
    table.get_by_role("button", name="Remove Train").click()
    table.get_by_role("button", name="Add a row").click()
    for text in ("Ferry", "30", "2"):
        chat.page.keyboard.type(text)
        chat.page.keyboard.press("Tab")
    assert violations(table) == []
    with chat.page.expect_response(lambda response: '"Ferry",30,2,true' in (response.request.post_data or "")):
        table.get_by_label("Paid, Ferry").check()
    table.get_by_role("button", name="Done").click()
    for _ in range(2):
        expect(chat.page.locator(".answer .markdown")).to_have_text("It comes to $358.50.")
        expect(chat.widget(0).locator("tfoot td")).to_have_text(["Total", "", "5", "2 / 2", "$358.50"])
        expect(chat.widget(1).locator("tbody tr")).to_have_text(["Hotel$298.50", "Ferry$60.00"])
        chat.page.reload()


def test_a_cards_lines_are_corrected_and_run_and_the_new_card_marks_the_change(chat):
    chat.ask("What would capping refunds at 100 save?", REFUNDS)
    chat.widget(0).get_by_role("button", name="Show its lines").click()
    lines = (field := chat.page.get_by_label("The card's lines")).input_value()
    field.fill(lines.replace("now-capped", "now-caped"))
    chat.button("Run").click()
    expect(chat.page.get_by_role("alert")).to_contain_text("caped")
    field.fill(lines.replace("cap = 100", "cap = 250"))
    chat.button("Run").click()
    chat.settle(2)
    expect(chat.turns.last.locator(".question")).to_be_in_viewport()
    expect_cap(chat.page, 250, first=2)
    expect(chat.widget(2).locator(".edited-note")).to_have_text("Edited by hand: Largest refund 100 → 250")
    expect(chat.widget(2).locator(".control.edited")).to_have_count(1)
    assert len(chat.provider.fills) == 1


def test_a_column_that_started_empty_takes_numbers(chat):
    chat.ask(
        "Track run and read", "```table\ntotals: yes\nHabit | Minutes\nRun |\nRead |\n```\nSo far {=SUM(Minutes)}."
    )
    (table := chat.widget()).get_by_role("button", name="Edit").click()
    table.get_by_label("Minutes, Run").fill("30")
    table.get_by_label("Minutes, Read").fill("5")
    expect(chat.page.locator(".answer .markdown")).to_have_text("So far 35.")
    expect(table.locator("tfoot")).to_contain_text("35")


def test_refresh_adds_a_version_that_a_reload_and_a_second_tab_show(chat, tmp_path):
    chat.ask("Trip costs", LEDGER)
    expect(chat.button("Refresh")).to_have_count(0)
    chat.ask("What would capping refunds at 100 save?", REFUNDS)
    other = chat.page.context.new_page()
    other.goto(chat.page.url)
    expect(other.locator(".turn")).to_have_count(2)
    (tmp_path / "orders.csv").write_text("region,amount\nMoon,400\n")
    chat.button("Refresh").click()
    expect(chat.page.get_by_role("alert")).to_contain_text("Nothing was refreshed")
    (tmp_path / "orders.csv").write_text("region,refund\nMoon,400\nSun,200\n")
    chat.button("Refresh").click()
    chat.settle(3)
    assert violations(chat.page) == []
    chat.page.reload()
    for page in (chat.page, other):
        expect(page.locator(".turn").nth(1)).to_contain_text(linked.sentence(100))
        expect(page.locator(".turn").nth(2)).to_contain_text("saves $400.00, most of it in Moon")
        expect(page.locator(".turn").nth(2)).to_contain_text("What changed since")
    expect(chat.widget(4).locator(".edited-note")).to_contain_text("→ $400.00")
    cap_of(chat.widget(4)).fill("300")
    expect(chat.turns.last).to_contain_text("saves $100.00")
    assert len(chat.provider.fills) == 2


def test_after_a_source_changes_a_move_renews_the_cards_that_it_does_not_reach(chat, tmp_path):
    chat.ask("How many are under a cap of 100?", linked.AGEING)
    expect(chat.widget(1).locator("body")).to_contain_text("1,905")
    linked.move_the_target(tmp_path)
    for cap in range(101, 140):  # until the file has been read
        with chat.page.expect_response("**/recompute") as reply:
            cap_of(chat.widget(0)).fill(str(cap))
        if reply.value.json()["note"]:
            break
    with chat.page.expect_response("**/controls"):
        cap_of(chat.widget(0)).fill("150")
    for _ in range(2):
        expect(chat.page.locator(".answer .markdown")).to_contain_text("The target is 4,321")
        expect(chat.page.locator(".answer .maths")).to_contain_text("642")
        expect(chat.widget(1).locator("body")).to_contain_text("4,321")
        expect(chat.widget(2).locator(".answer")).to_contain_text("8,642")
        chat.page.reload()
