import pytest
from playwright.sync_api import expect

from tests import dashboards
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
        with chat.page.expect_response("**/api/dashboard?*"):
            choose_east(chat.widget)
        chat.page.reload()
    assert len(chat.provider.fills) == 1
