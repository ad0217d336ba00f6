"""What a person can do with a chart or a table."""

import re

import pytest
from playwright.sync_api import expect

from renderers.answer.live import Live
from renderers.check import check, payload
from renderers.forms import outlining
from renderers.output import document
from renderers.output.export import export_answer
from renderers.widget import Context
from tests.renderers.forms.test_statement import ACCOUNTS
from tests.renderers.samples import CHARTS, answer, calculator, sample, with_orders
from tests.web.chat import alone, violations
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


def test_a_saved_page_keeps_its_zoom(page, tmp_path):
    saved(page, tmp_path, chart("line", ["When", "N"], DAYS[::-1]))
    for key in ("Home", "+"):
        page.locator(".chart").press(key)
    page.get_by_role("button", name="Save").click()
    with page.expect_download() as download:
        page.get_by_role("button", name=".html").click()
    download.value.save_as(tmp_path / "again.html")
    page.goto((tmp_path / "again.html").as_uri())
    page.locator(".chart").press("End")
    expect(page.locator(".tooltip")).to_contain_text("Mar 9, 2026")


def test_a_waterfall_works_out_a_blank_subtotal_and_tells_of_one_that_differs(page, tmp_path):
    rows = [["Sales", 1000], ["Goods", -333], ["Gross", None], ["Wages", -333], ["Net", 333]]
    spec = {"form": "chart", "title": "T", "type": "waterfall", "columns": ["Item", "N"], "rows": rows}
    saved(page, tmp_path, check(spec | {"subtotals": ["Gross", "Net"]}, Context()))
    expect(page.locator(".chart")).to_contain_text("667")
    expect(page.locator(".chart")).not_to_contain_text("Total")
    expect(page.locator(".remark")).to_have_text("Net is given as 333. The steps before it come to 334.")


def test_the_chart_of_a_table_averages_a_rate_and_offers_no_shares_of_it(page, tmp_path):
    rows = [["West", 10], ["East", 30], ["West", 15]]
    saved(
        page, tmp_path, sample("plans", title="T", say="", columns=["Region", "Rate (%)"], rows=rows), {"chart": True}
    )
    expect(page.locator(".remark")).to_have_text("Average of Rate for each Region.")
    expect(page.locator(".chart")).to_contain_text("12.5%")
    expect(page.get_by_role("option", name="Pie")).to_have_count(0)


def test_a_series_that_looks_like_the_accent_is_drawn_last(page, tmp_path):
    saved(page, tmp_path, chart("bar", ["Name", "A", "B", "C"], [["x", 1, 2, 3]]))
    third = page.locator(".legend rect").last
    expect(third).to_have_css("fill", "rgb(0, 158, 115)")
    page.evaluate("Touchable.theme('light', {accent: 'light-dark(#0b7a55, #5fd3a5)'})")
    expect(page.locator(".legend rect").first).to_have_css("fill", "rgb(11, 122, 85)")
    expect(third).to_have_css("fill", "rgb(204, 106, 160)")


@pytest.mark.parametrize(("scheme", "accent"), [("light", "#ffd400"), ("dark", "#1b2a6b"), ("light", "#ff5a5f")])
def test_any_accent_can_be_read(page, scheme, accent):
    frame = alone(page, calculator("a*2", a=3))
    frame.locator(".card").evaluate("(_, [scheme, accent]) => Touchable.theme(scheme, {accent})", [scheme, accent])
    frame.locator(".button.push").evaluate("button => button.classList.add('primary')")
    assert violations(frame) == []


def test_a_calculator_and_its_prose_show_the_same_cents(page, tmp_path):
    lines = ["price = 29115.25 | Price (USD)", "tax = price*0.0806873 | Tax (USD)", "net = price-tax | Net (USD)"]
    [(_, widget)] = (shown := answer("\n".join(["```calculator", "# T", *lines, "```", "It is {=net}."]))).widgets
    saved(page, tmp_path, widget)
    expect(page.locator(".results strong")).to_have_text(["$26,766.02", "$2,349.23"])
    assert [figure.text for figure in shown.figures] == ["$26,766.02"]


def test_a_band_is_no_series_and_months_are_fitted_as_equal_steps(page, tmp_path):
    rows = [["2026-01", 10, None, None], ["2026-02", 20, 18, 23], ["2026-03", 30, 25, 36]]
    spec = {"form": "chart", "title": "T", "type": "line", "columns": ["Month", "N", "Low", "High"], "rows": rows}
    saved(page, tmp_path, check(spec | {"band": ["Low", "High"], "fit": True}, Context()))
    expect(page.locator(".remark")).to_have_text("Fitted line: N +10 a month (R² = 1, n = 3).")
    for kind in ("Line", "Bars", "Dots"):
        page.get_by_role("combobox", name="Type of chart").select_option(label=kind)
        page.locator(".chart").press("End")
        expect(page.locator(".tooltip")).to_have_text("Mar 2026N30Low – High25 to 36")
        expect(page.locator(".legend button")).to_have_count(1)


@pytest.mark.parametrize("shares", [("30%", "(30%)", "0%"), None])
def test_the_subtotals_of_a_statement_follow_an_edit(page, tmp_path, shares):
    whole = answer(ACCOUNTS if shares else re.sub("add:.*\n", "", ACCOUNTS))
    path = tmp_path / "accounts.html"
    path.write_text(document.standalone(next(whole.widgets)[1], None, Live(whole).graph()), encoding="utf-8")
    page.goto(path.as_uri())
    page.get_by_role("button", name="Edit").click()
    page.get_by_role("textbox", name="Amount, Goods").fill("-700")
    page.get_by_role("button", name="Remove Rent").click()
    page.get_by_role("button", name="Done").click()
    rows = zip(["Gross300", "Overheads(300)", "Net0"], shares or [""] * 3, strict=True)
    expect(page.locator("tr.subtotal, tr.section")).to_have_text(["".join(row) for row in rows])
    assert violations(page) == []


def test_a_time_is_typed_and_moved_by_keys_across_midnight(page, tmp_path):
    lines = "start = 10 pm | Start\ntook = 1:15 | Trip (h:mm)\nend = start+took | Arrives"
    saved(page, tmp_path, next(answer(f"```calculator\n# T\n{lines}\n```").widgets)[1])
    page.locator("[type=time]").fill("23:30")
    expect(page.locator(".card")).to_contain_text("12:45 AM")
    page.get_by_role("textbox", name="Trip").fill("26:00")
    page.get_by_role("slider", name="Start").press("ArrowRight")
    expect(page.locator(".card")).to_contain_text("1:35 AM")


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_time_axis_names_its_years_at_every_width(page, tmp_path, language):
    rows = [[f"{2024 + month // 12}-{month % 12 + 1:02}-01", month] for month in range(1, 47)]
    spec = {"form": "chart", "title": "T", "type": "line", "columns": ["Month", "N"], "rows": rows}
    saved(page, tmp_path, check(spec, Context(language=language)))
    for width in range(360, 1000, 45):
        page.set_viewport_size({"width": width, "height": 700})
        page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done))))")
        expect(page.locator(".chart"), str(width)).to_contain_text(re.compile("2025.*2026.*2027"))


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize(
    "cells", [[1, 2.5, 7], [2021, 2022, 2025], ["2026-01-02", "2026-01-05", "2026-02-01"], [*"abc"]]
)
def test_a_file_says_of_a_fitted_line_what_the_card_says(page, tmp_path, cells, language):
    rows = [[cell, y, y / 3e7] for cell, y in zip(cells, [5000, 3000.5, -20], strict=True)]
    spec = {"form": "chart", "title": "T", "type": "line", "fit": True, "rows": rows}
    widget = check(spec | {"columns": ["Year" if 2021 in cells else "x", "A (USD)", "B"]}, Context(language=language))
    saved(page, tmp_path, widget)
    expect(page.locator(".remark")).to_have_text(" ".join(outlining.fit_notes(widget)))


def test_a_minus_never_ends_a_line_without_its_amount(page, tmp_path):
    made = answer(
        "```calculator\ncost = 5451500 | Cost\nloss = -cost | Loss (KRW)\n```\n" + "It came to {=loss} in all. " * 9
    )
    (tmp_path / "a.html").write_bytes(export_answer(made, "html", {})[2])
    page.goto((tmp_path / "a.html").as_uri())
    expect(page.locator(".figure")).to_have_count(9)
    is_whole = "all => all.every(figure => figure.getBoundingClientRect().height < 30)"
    for width in range(300, 420, 6):
        page.set_viewport_size({"width": width, "height": 700})
        assert page.locator(".figure").evaluate_all(is_whole)
