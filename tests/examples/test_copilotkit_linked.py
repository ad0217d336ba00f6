import pytest
from playwright.sync_api import expect

from tests import dashboards, linked
from tests.examples.copilotkit import Chat, started
from tests.web.test_custom import FOLLOWING
from tests.web.test_dashboard import choose_east, revenue


@pytest.fixture
def settings(tmp_path):
    dashboards.team(tmp_path, access="")
    return {}


def moving(chat):
    """Waits until what is done within has been stored."""
    return chat.page.expect_response(lambda response: response.request.method == "PUT" and response.ok)


def test_a_dashboards_filter_is_kept_told_and_saved(chat, tmp_path):
    chat.ask("How did we do?", dashboards.ANSWER)
    expect(chat.widget.locator(".dash-figures")).to_contain_text(revenue())
    chat.wait_until_still()
    with moving(chat):
        choose_east(chat.widget)
    chat.page.reload()
    expect(chat.widget.locator(".dash-figures")).to_contain_text(east := revenue("region = 'East'"))
    chat.click(chat.widget.get_by_role("button", name="Save").first)
    with chat.page.expect_download() as saved:
        chat.click(chat.widget.get_by_role("button", name="Web page"))
    saved.value.save_as(tmp_path / "saved.html")
    chat.ask("Why?", "Because.")
    assert 'has since set dashboard1 to {"inputs":{"narrowed":{"orders.region"' in str(chat.provider.fills[1])
    chat.page.unroute_all()
    chat.page.goto((tmp_path / "saved.html").as_uri())
    expect(chat.page.locator(".dash-figures")).to_contain_text(east)
    expect(chat.page.get_by_role("alert")).to_have_count(0)


def test_a_ticked_row_of_linked_widgets_is_kept_and_told(chat):
    chat.ask("My trip", linked.LEDGER)
    box = chat.widget.locator("iframe").first.content_frame.locator("td [type=checkbox][aria-label*=Paid]").last
    with moving(chat):
        chat.click(box)
    chat.page.reload()
    expect(box).to_be_checked()
    chat.ask("What is left?", "Nothing.")
    assert "has since edited the rows of table1" in str(chat.provider.fills[1])


DOUBLE = "```calculator\n# Double\na = 2 | A\nc = 1 | C\nb = a*2+c | B\n```"


def test_a_restarted_app_has_the_chat_and_an_edit_starts_where_the_slider_was_left(chat, example):
    chat.ask("Double 2 and add 1", DOUBLE)
    with moving(chat):
        chat.widget.get_by_role("textbox", name="A").fill("411")
    with started(example[1]) as restarted:
        again = Chat(chat.page.context.new_page(), restarted, chat.provider, thread=chat.page.url.partition("#")[2])
        expect(again.page.get_by_text("Double 2 and add 1")).to_be_visible()
        expect(again.widget.locator(".card")).to_contain_text("823")
        again.ask("Add 5 instead", "```calculator\nedit: calculator1\nc = 5\n```")
        again.page.reload()
        expect(again.page.locator("iframe")).to_have_count(2)
        expect(again.widget.locator(".card")).to_contain_text("827")


def test_a_move_that_could_not_be_stored_is_tried_again(chat):
    chat.ask("Double 2 and add 1", DOUBLE)
    field = chat.widget.get_by_role("textbox", name="A")
    field.wait_for()
    chat.page.route("**/api/controls?*", lambda route: route.abort(), times=1)
    with moving(chat):
        field.fill("411")
        expect(chat.widget.get_by_role("alert")).to_have_text("Your changes are not saved yet.")
    expect(chat.widget.get_by_role("alert")).to_have_count(0)

    chat.page.route("**/api/controls?*", lambda route: route.abort(), times=1)
    chat.page.reload()
    expect(chat.widget.get_by_role("alert")).to_contain_text("could not be loaded")
    field.fill("7")
    chat.ask("Thanks", "Welcome.")
    assert list(chat.stored()["controls"].values()) == [{"inputs": {"a": 411}}]


def test_linked_widgets_share_a_frame_in_which_a_slider_drives_the_chart_and_the_sentence(chat, tmp_path):
    chat.ask("What would capping refunds at 100 save?", linked.REFUNDS)
    for cap in (150, 30):
        expect(chat.page.locator("iframe")).to_have_count(1)
        calculator, chart = (chat.widget.locator("iframe").nth(at).content_frame for at in (0, 1))
        calculator.get_by_role("textbox", name="Largest refund").fill(str(cap))
        expect(chat.widget.locator(".sentences")).to_have_text(linked.sentence(cap))
        if cap == 150:  # this is kept too
            with moving(chat):
                chat.click(chart.get_by_role("button", name="Data"))
        expect(chart.locator("tbody tr").first).to_contain_text(linked.money(linked.by_region(cap)[0][1]))
        with chat.page.expect_download() as saved:
            chat.click(chat.widget.get_by_role("button", name="Save this answer"))
        saved.value.save_as(tmp_path / "saved.html")
        chat.page.reload()
    chat.page.unroute_all()
    chat.page.goto((tmp_path / "saved.html").as_uri())
    expect(chat.page.locator(".sentences")).to_have_text(linked.sentence(30))
    assert len(chat.provider.fills) == 1


def test_after_a_source_changes_a_move_renews_the_cards_that_it_does_not_reach(chat, tmp_path):
    chat.ask("How many are under a cap of 100?", linked.AGEING)
    expect(chat.page.locator("iframe")).to_have_count(1)
    calculator, table = (chat.widget.locator("iframe").nth(at).content_frame for at in (0, 1))
    expect(table.locator("body")).to_contain_text("1,905")
    linked.move_the_target(tmp_path)
    for cap in range(101, 140):  # until the file has been read
        with moving(chat):
            calculator.get_by_role("textbox", name="Largest refund").fill(str(cap))
        if "4,321" in chat.widget.locator(".sentences").inner_text():
            break
    expect(table.locator("body")).to_contain_text("4,321")


def test_a_free_form_widget_follows_a_calculator_and_keeps_its_storage(chat):
    chat.ask("A lap counter at a speed of 4 from 2026-03-01", FOLLOWING)
    expect(chat.page.locator("iframe")).to_have_count(1)
    calculator, card = (chat.widget.locator("iframe").nth(at).content_frame for at in (0, 1))
    content = card.locator("iframe").content_frame
    with moving(chat):
        calculator.get_by_role("textbox", name="Speed").fill("6")
    expect(content.locator("output")).to_have_text("6 2 2026-03-01 0")
    with chat.page.expect_response(lambda response: "laps" in (response.request.post_data or "")):
        chat.click(content.get_by_role("button"))
    chat.page.reload()
    expect(content.locator("output")).to_have_text("6 2 2026-03-01 1")
