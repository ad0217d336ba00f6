"""A table of more rows than it holds, on the chat page."""

import duckdb
import pytest
from playwright.sync_api import expect

from tests.office import read
from tests.servers import wait_for
from tests.web.chat import Chat, violations

ANSWER = """\
```calculator
# Least
low = 0 in 0 to 30000 step 5000
kept = 2*low
```
```table
# Orders
SELECT "order", customer, amount FROM orders WHERE amount >= $low
```
"""


@pytest.fixture
def chat(page, serve, provider, tmp_path):
    rows = """SELECT 'A' || range AS "order", 'Shop ' || range % 7 AS customer, range AS amount FROM range(1, 25001)"""
    duckdb.sql(rows).write_parquet(str(tmp_path / "orders.parquet"))
    (tmp_path / "touchable.toml").write_text('[sources.orders]\npath = "orders.parquet"\n')
    opened = Chat(page, serve(), provider)
    opened.ask("List the orders", ANSWER)
    yield opened
    assert opened.errors == []


def test_a_sort_a_search_and_a_saved_file_cover_all_rows(chat):
    frame = chat.widget()
    count, first = frame.locator(".count"), frame.locator("tbody tr:not([inert])").first
    expect(count).to_contain_text("Only the first 10,000 rows")
    frame.get_by_role("button", name="All rows").click()
    expect(count).to_contain_text("1–1,000 of 25,000 rows")
    frame.get_by_role("button", name="Next page").click()
    expect(first).to_contain_text("A1001")
    frame.get_by_label("A1001", exact=True).check()
    frame.get_by_role("button", name="amount").dblclick()
    expect(first).to_contain_text("A25000")
    expect(frame.get_by_role("button", name="Continue with 1 selected")).to_be_visible()
    frame.get_by_role("searchbox").fill("A249")
    expect(count).to_contain_text("111 found")
    assert violations(frame) == []

    frame.get_by_role("button", name="Save").click()
    with chat.page.expect_download() as saved:
        frame.get_by_role("button", name="CSV").click()
    lines = saved.value.path().read_text().splitlines()
    assert (len(lines), lines[1]) == (112, "A24999,Shop 2,24999")
    with chat.page.expect_download() as saved:
        chat.save("Save this answer", "docx")
    assert "Filtered to 111 rows. Search: A249" in read(saved.value.path().read_bytes(), "docx").text

    chat.page.reload()
    frame = chat.widget()
    expect(frame.locator(".count")).to_contain_text("111 found")
    chat.widget(0).get_by_role("slider").press("ArrowRight")
    expect(frame.locator(".count")).to_contain_text("100 found")


def test_a_page_of_a_changed_source_says_that_the_rest_is_older(chat, tmp_path):
    rows = """SELECT 'A' || range AS "order", 'Shop' AS customer, range AS amount FROM range(1, 20001)"""
    duckdb.sql(rows).write_parquet(str(tmp_path / "orders.parquet"))
    (frame := chat.widget()).get_by_role("button", name="All rows").click()

    def is_read_again():
        frame.get_by_role("button", name="amount").click()
        expect(frame.locator(".card[aria-busy=true]")).to_have_count(0)
        return "of 20,000 rows" in frame.locator(".count").inner_text()

    wait_for(is_read_again)
    expect(frame.get_by_text("The source may have changed")).to_be_visible()


def test_a_page_that_fails_says_what_is_shown_instead(chat):
    chat.page.route("**/recompute", lambda route: route.abort())
    frame = chat.widget()
    frame.get_by_role("searchbox").fill("A249")
    expect(frame.get_by_text("Only the first 10,000 rows are sorted and searched.")).to_be_visible()
    chat.page.unroute("**/recompute")
    frame.get_by_role("button", name="Try again").click()
    expect(frame.locator(".count")).to_contain_text("111 found")
