"""What a person can do with a chart or a table."""

import re

from playwright.sync_api import expect

from renderers.check import check, payload
from renderers.widget import Context
from tests.renderers.samples import CHARTS, answer, sample, with_orders
from tests.web.hosts import saved

DAYS = [[f"2026-03-{day:02}T09:00+09:00", day] for day in range(1, 31)]


def chart(kind, columns, rows):
    return check({"form": "chart", "title": "T", "type": kind, "columns": columns, "rows": rows}, Context())


def test_every_type_draws_and_is_read_by_keyboard_and_by_pointer(page, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    saved(page, tmp_path, sample("signups"))
    for text in CHARTS:
        [(_, widget)] = answer(text, with_orders()).widgets
        page.evaluate("shown => Touchable.show(shown, {})", payload(widget))
        page.locator(".chart").press("End")
        expect(page.locator(".tooltip"), text).to_contain_text(re.compile(r"\d"))
        page.locator(".chart").press("Escape")
        page.locator(".chart").hover(position={"x": 150, "y": 50})
        expect(page.locator(".tooltip"), text).to_be_visible()
    assert errors == []


def test_a_person_hides_a_series_switches_the_type_and_saves_a_picture(page, tmp_path):
    saved(page, tmp_path, sample("signups"))
    page.get_by_role("combobox", name="Type of chart").select_option(label="Stacked")
    expect(page.locator(".chart")).to_contain_text("2,040")
    page.get_by_role("button", name="Mobile").click()
    page.locator(".chart").press("End")
    expect(page.locator(".tooltip")).to_have_text("DecWeb940")
    page.get_by_role("button", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Vector").click()
    assert all(word in download.value.path().read_text() for word in (">Web<", ">Dec<", ">940<"))


def test_times_keep_their_zone_and_a_drag_zooms(page, tmp_path):
    saved(page, tmp_path, chart("line", ["When", "N"], [*DAYS, [None, 5]]))
    expect(page.locator(".remark")).to_have_text("1 row lacks a value and is not drawn.")
    surface = page.locator(".chart")
    surface.drag_to(surface, source_position={"x": 5, "y": 99}, target_position={"x": 200, "y": 99})
    surface.press("End")
    expect(page.locator(".tooltip")).to_contain_text("Mar 8, 2026, 9:00 AM UTC+09:00")
    page.get_by_role("button", name="Show all").click()
    surface.press("End")
    expect(page.locator(".tooltip")).to_contain_text("Mar 30")


def test_each_of_fifty_bars_is_named_and_a_blank_is_no_zero(page, tmp_path):
    rows = [[f"Item {n}", n, n] for n in range(1, 50)] + [[None, None, None]]
    saved(page, tmp_path, chart("stacked", ["Name", "A (USD)", "B (USD)"], rows))
    assert page.locator(".chart text", has_text="Item").count() == 49
    page.locator(".chart").press("End")
    expect(page.locator(".tooltip")).to_have_text("(blank)A–B–")


def test_a_table_is_searched_filtered_totalled_and_selected(page, tmp_path):
    rows = [[f"{'Even' if n % 2 == 0 else 'Odd'} {n}", n] for n in range(20)]
    saved(page, tmp_path, sample("plans", title="T", say="", columns=["Name", "N"], rows=rows))
    page.get_by_role("searchbox").fill("odd")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("textbox", name="Filter N", exact=True).fill("5..9")
    page.get_by_role("button", name="Totals").click()
    expect(page.locator("tfoot")).to_have_text("Total21")
    page.get_by_role("checkbox", name="Select all").check()
    expect(page.get_by_role("button", name="Continue with 3 selected")).to_be_visible()
