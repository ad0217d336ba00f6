"""A dashboard on the chat page, and as a saved file."""

import pytest
from playwright.sync_api import expect

from tests import dashboards, servers
from tests.dashboards import ANSWER, alone
from tests.office import read
from tests.web.chat import Chat, violations


def revenue(where="true"):
    [[total]] = alone(f"SELECT sum(amount) FROM orders WHERE day >= '2026-10-01' AND {where}")
    return f"${total:,.0f}"


@pytest.fixture
def chat(page, serve, provider, tmp_path):
    dashboards.team(tmp_path, access="")
    opened = Chat(page, serve(), provider)
    opened.ask("How did we do?", ANSWER)
    yield opened
    assert opened.errors == []


def choose_east(frame):
    frame.get_by_role("button", name="Region All").click()
    frame.get_by_label("East").check()
    frame.get_by_label("East").press("Escape")
    expect(frame.locator(".dash-figures")).to_contain_text(revenue("region = 'East'"))


def test_a_filter_repaints_the_tiles_says_what_it_misses_and_survives_a_reload(chat):
    frame = chat.widget()
    expect(frame.locator(".dash-figures")).to_contain_text(revenue())
    with chat.page.expect_response("**/controls"):
        choose_east(frame)
    expect(frame.locator(".missed")).to_have_text("Not filtered by Region")
    expect(chat.page.locator(".figure").first).to_have_text(revenue("region = 'East'"))
    assert violations(frame) == []
    chat.page.reload()
    frame = chat.widget()
    expect(frame.locator(".dash-figures")).to_contain_text(revenue("region = 'East'"))
    frame.get_by_role("button", name="Clear filters").click()
    expect(frame.locator(".dash-figures")).to_contain_text(revenue())


def test_a_filter_that_fails_says_so_and_is_kept_for_another_try(chat):
    chat.page.route("**/recompute", lambda route: route.abort())
    frame = chat.widget()
    frame.get_by_role("button", name="Region All").click()
    frame.get_by_label("East").click()
    expect(frame.get_by_role("alert")).to_contain_text("still those of the earlier values")
    chat.page.unroute("**/recompute")
    frame.get_by_label("East").press("Escape")
    frame.get_by_role("button", name="Try again").click()
    expect(frame.locator(".dash-figures")).to_contain_text(revenue("region = 'East'"))


def test_a_saved_thread_has_each_turn_and_opens_with_its_filters(chat, tmp_path):
    choose_east(chat.widget())
    chat.ask("And <b>why</b>?", "It was *cold*.")
    with chat.page.expect_download() as saved:
        chat.save("Save this chat", "html")
    saved.value.save_as(path := tmp_path / "saved.html")
    chat.page.goto(path.as_uri())
    expect(chat.page.locator(".asked")).to_have_text(["How did we do?", "And <b>why</b>?"])
    expect(chat.page.locator("em")).to_have_text("cold")
    expect(chat.page.frame_locator("iframe").locator(".dash-figures")).to_contain_text(revenue("region = 'East'"))


def test_an_answer_and_a_thread_are_saved_as_documents(chat):
    choose_east(chat.widget())
    for button, format in (("Save this answer", "pptx"), ("Save this chat", "docx"), ("Save this chat", "xlsx")):
        with chat.page.expect_download() as saved:
            chat.save(button, format)
        assert saved.value.suggested_filename.endswith(format)
        assert "Filtered to Region: East" in read(saved.value.path().read_bytes(), format).text


def test_a_click_on_a_bar_filters_the_other_tiles_and_leads_to_its_rows(chat):
    frame = chat.widget()
    months = frame.locator(".dash-tile").nth(1)
    box = months.bounding_box()
    months.click(position={"x": box["width"] * 0.885, "y": box["height"] * 0.7})
    expect(frame.locator(".dash-figures")).to_contain_text(revenue("month(day) = 11"))
    frame.get_by_role("button", name="See the rows").click()
    [[count]] = alone("SELECT count(*) FROM orders WHERE strftime(day, '%Y%m') = '202611'")
    expect(frame.locator(".behind header")).to_have_text(f"The rows behind Nov 2026{count} rows")


def test_a_saved_file_holds_single_choices_and_says_what_it_lacks(chat, tmp_path):
    frame = chat.widget()
    frame.get_by_role("button", name="Save").click()
    with chat.page.expect_download() as saved:
        frame.get_by_role("button", name="Web page").click()
    saved.value.save_as(path := tmp_path / "saved.html")
    chat.page.goto(path.as_uri())
    choose_east(chat.page)
    expect(chat.page.get_by_role("button", name="Day")).to_be_disabled()
    expect(chat.page.locator(".offline")).to_contain_text("one control at a time")


def test_a_range_that_ends_before_it_starts_says_so(chat):
    frame = chat.widget()
    frame.get_by_role("button", name="Day All").click()
    frame.get_by_label("From").fill("2026-10-01")
    frame.get_by_label("To", exact=True).fill("2026-03-01")
    expect(frame.get_by_role("alert")).to_contain_text("From is past To")


def test_prose_follows_a_picked_mark_of_the_tile_that_it_reads(chat):
    chat.ask("And by month?", ANSWER.replace("SUM([By category].Orders)", "SUM([By month].Sales)"))
    months = chat.widget(1).locator(".dash-tile").nth(1)
    box = months.bounding_box()
    november = {"x": box["width"] * 0.885, "y": box["height"] * 0.7}
    # Just after the page has scrolled, the pointer may not yet reach the bar. Its tooltip shows when it does.
    servers.wait_for(lambda: months.hover(position=november) or months.get_by_text("Nov 2026").last.is_visible())
    months.click(position=november)
    [[total]] = alone("SELECT sum(amount) FROM orders WHERE strftime(day, '%Y%m') = '202611'")
    expect(chat.page.locator(".figure").last).to_have_text(f"${total:,.2f}")


def test_a_slice_keeps_its_colour_under_a_filter(page, serve, provider, tmp_path):
    dashboards.team(tmp_path, access="")
    chat = Chat(page, serve(), provider)
    tile = "type: pie\nSELECT region, count(*) Orders FROM orders GROUP BY 1 ORDER BY 2 DESC"
    chat.ask("Orders?", f"```dashboard\n# Orders\nfilters: orders.region\n## Regions\n{tile}\n## Again\n{tile}\n```")
    frame = chat.widget()
    slices = frame.locator(".dash-tile").first.locator(".slice")
    name, fill = slices.last.locator(".name").text_content(), slices.last.locator("rect").get_attribute("fill")
    frame.get_by_role("button", name="Region All").click()
    frame.get_by_label(name).check()
    expect(slices).to_have_count(1)
    expect(slices.locator("rect")).to_have_attribute("fill", fill)
