import pytest
from playwright.sync_api import expect

from tests import dashboards, linked
from tests.web.test_dashboard import choose_east, revenue


@pytest.fixture
def settings(tmp_path):
    dashboards.team(tmp_path, access="")
    return {}


def test_a_dashboard_is_filtered_through_the_app_before_and_after_a_reload(chat):
    chat.ask("How did we do?", dashboards.ANSWER)
    for _ in range(2):
        expect(chat.widget.locator(".dash-figures")).to_contain_text(revenue())
        chat.wait_until_still()
        with chat.page.expect_response("**/api/recompute?*"):
            choose_east(chat.widget)
        chat.page.reload()
    assert len(chat.provider.fills) == 1


def test_linked_widgets_share_a_frame_in_which_a_slider_drives_the_chart_and_the_sentence(chat, tmp_path):
    chat.ask("What would capping refunds at 100 save?", linked.REFUNDS)
    for cap in (150, 30):
        expect(chat.page.locator("iframe")).to_have_count(1)
        calculator, chart = (chat.widget.locator("iframe").nth(at).content_frame for at in (0, 1))
        calculator.get_by_role("textbox", name="Largest refund").fill(str(cap))
        expect(chat.widget.locator(".sentences")).to_have_text(linked.sentence(cap))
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
