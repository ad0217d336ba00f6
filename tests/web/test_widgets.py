"""The views of the table, the chart, the calculator and the choice."""

import pytest
from playwright.sync_api import expect

from renderers.check import check
from renderers.quantities import formatting
from renderers.widget import Context
from tests.renderers.samples import SOURCES, SPECS, calculator, sample
from tests.web.chat import alone, violations
from tests.web.hosts import heard, in_page, saved

FORM = {
    "form": "choice",
    "title": "Trip",
    "questions": [
        {"label": "Where", "options": ["Sea", "Hills", "City"], "many": True},
        {"label": "Budget", "type": "number", "unit": "USD"},
        {"label": "Leaving", "type": "date"},
        {"label": "Packed", "type": "checklist", "options": ["Passport", "Charger"]},
        {"label": "Notes", "type": "text"},
    ],
}
DELIVERY = calculator("weight*zone+IF(express,5,0)", unit="EUR") | {
    "inputs": [
        {"name": "weight", "label": "Weight", "value": 2.125, "min": 0, "max": 30, "unit": "kg", "assumed": True},
        {"name": "express", "label": "Express", "value": False},
        {
            "name": "zone",
            "label": "Zone",
            "value": 2,
            "options": [{"label": "Near", "value": 2}, {"label": "Far", "value": 4}],
        },
    ],
    "schedule": {"label": "Parcels", "to": "3", "series": [{"label": "Cost", "formula": "x*out0", "unit": "EUR"}]},
}
CASES = {name: spec for name, spec in SPECS.items() if spec["form"] in ("table", "chart", "calculator", "choice")}
CASES |= {kind: SPECS["signups"] | {"type": kind} for kind in ("bar", "stacked", "area", "scatter")}
CASES |= {"form": FORM, "delivery": DELIVERY}

# Chart labels that leave the card or cover each other, and whether anything must be scrolled sideways.
CROWDING = """() => {
  const card = document.querySelector(".card").getBoundingClientRect();
  const texts = [...document.querySelectorAll(".chart text")]
    .map((text) => [text.textContent, text.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right - 1 && b.left < a.right - 1 && a.top < b.bottom - 4 && b.top < a.bottom - 4;
  const bad = texts.filter(([, a], i) => a.left < card.left || a.right > card.right
    || texts.some(([, b], j) => j < i && meet(a, b)));
  const wide = [...document.querySelectorAll("html, .card, .rows")].filter((one) => one.scrollWidth > one.clientWidth);
  return [...bad.map(([text]) => text), ...wide.map((one) => one.className)];
}"""


@pytest.mark.parametrize("name", CASES)
def test_a_widget_is_accessible_and_fits(page, tmp_path, name):
    saved(page, tmp_path, check(CASES[name], Context(SOURCES)))
    for width, scheme in ((900, "light"), (360, "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        assert page.evaluate(CROWDING) == []
        if name in SPECS or scheme == "dark":  # axe-core is slow, and the variants share their samples' markup
            assert violations(page) == []


@pytest.mark.parametrize("form", ["table", "chart", "calculator", "choice"])
def test_text_stays_text(page, tmp_path, form):
    text = "</script><img src=x onerror=\"document.title='run'\"><!--"
    grid = {"columns": [text, f"{text} (<b>)"], "rows": [[text, 1]]}
    spec = {
        "table": grid,
        "chart": grid | {"type": "pie"},
        "calculator": {"inputs": [], "outputs": [{"name": "a", "label": text, "formula": '"</script><img src=x>"'}]},
        "choice": {"questions": [{"label": text, "options": [text]}], "submit": text},
    }[form]
    saved(page, tmp_path, check({"form": form, "title": text, "say": text} | spec, Context()))
    expect(page.get_by_role("heading")).to_have_text(text)
    assert (page.title(), page.locator("img, .card b").count()) == (text, 0)


def test_a_table_sorts_sends_its_picked_rows_and_turns_into_a_chart(page):
    frame = in_page(page, sample("plans"))
    frame.get_by_role("button", name="월 요금").dblclick()
    expect(frame.locator("tbody td:first-child")).to_have_text(["엔터프라이즈", "프로", "베이직"])
    frame.get_by_role("checkbox", name="프로", exact=True).check()
    frame.get_by_role("button", name="고른 1개로 계속").click()
    assert heard(page, "m.type === 'prompt'")[0]["text"].endswith(
        "- 요금제: 프로, 월 요금 (KRW): 29000, 사용자 (명): 15, 저장 공간 (GB): 200, 지원: 채팅"
    )
    frame.get_by_role("button", name="차트").click()
    expect(frame.locator(".chart")).to_contain_text("₩99,000")


def test_a_long_table_draws_only_the_rows_in_view(page, tmp_path):
    saved(page, tmp_path, sample("plans", columns=["Name", "N"], rows=[[f"Row {n}", n] for n in range(10_000)]))
    page.locator(".rows").evaluate("rows => { rows.scrollTop = rows.scrollHeight }")
    expect(page.get_by_text("Row 9999")).to_be_in_viewport()
    assert page.locator("tr").count() < 100


def test_a_chart_is_read_by_pointer_by_keyboard_and_as_data(page, tmp_path):
    saved(page, tmp_path, sample("signups"))
    page.locator(".chart").press("End")
    expect(page.locator(".tooltip")).to_have_text("DecWeb940Mobile1,100")
    page.locator(".chart").hover(position={"x": 55, "y": 150})
    expect(page.locator(".tooltip")).to_have_text("JanWeb320Mobile150")
    page.get_by_role("button", name="Data").click()
    expect(page.get_by_role("row")).to_have_count(13)


def test_a_typed_value_may_leave_the_range_and_an_error_is_a_dash_with_its_reason(page, tmp_path):
    saved(page, tmp_path, sample("bill-split"))
    answer = page.locator(".results strong").first
    page.get_by_role("textbox", name="총액").fill("₩1,000,000")
    expect(answer).to_have_text("₩287,500")
    page.get_by_role("textbox", name="인원").fill("0")
    expect(answer).to_have_text("–0으로 나눌 수 없습니다")
    page.get_by_role("button", name="처음 값으로").click()
    expect(answer).to_have_text("₩36,800")


def test_toggles_selects_and_the_schedule_follow_each_other(page, tmp_path):
    saved(page, tmp_path, check(DELIVERY, Context()))
    expect(page.get_by_text("assumed")).to_be_visible()
    page.get_by_role("switch", name="Express").check()
    page.get_by_role("combobox", name="Zone").select_option(label="Far")
    expect(page.locator("td.number")).to_have_text(["€13.50", "€27.00", "€40.50"])
    page.get_by_role("slider", name="Weight").press("End")
    expect(page.locator(".results strong")).to_have_text("€125.00")
    expect(page.get_by_text("assumed")).to_be_hidden()


@pytest.mark.parametrize("language", ["en", "ko", "de"])
def test_the_widget_and_the_sentence_write_numbers_alike(page, tmp_path, language):
    cases = [
        (1.005, "USD"),
        (-0.001, "EUR"),
        (1234567.5, "KRW"),
        (2.5, "KWD"),
        (12.345, "%"),
        (0.00012345, "g"),
        (3, "명"),
    ]
    outputs = [
        {"name": f"a{at}", "label": "A", "formula": str(value), "unit": unit} for at, (value, unit) in enumerate(cases)
    ]
    saved(page, tmp_path, check(calculator() | {"outputs": outputs}, Context(language=language)))
    shown = page.locator(".results strong").all_text_contents()
    assert shown == [formatting.show(*case, language) for case in cases]


def test_a_choice_sends_what_was_set_once(page):
    frame = in_page(page, check(FORM, Context()))
    for option in ("City", "Sea", "Charger"):
        frame.get_by_role("checkbox", name=option).check()
    frame.get_by_role("textbox", name="Budget").fill("lots")
    expect(frame.get_by_role("button", name="Send")).to_be_disabled()
    frame.get_by_role("textbox", name="Budget").fill("1,200")
    frame.locator("[type=date]").fill("2027-03-05")
    frame.get_by_role("button", name="Send").dblclick()
    heard(page, "m.state?.sent")
    assert [message["text"] for message in heard(page, "m.type === 'prompt'")] == [
        "Trip\n- Where: Sea, City\n- Budget: $1,200\n- Leaving: 2027-03-05\n- Packed: done: Charger; not yet: Passport"
    ]
    expect(frame.get_by_role("checkbox", name="Hills")).to_be_disabled()


def test_a_cut_table_says_that_its_search_and_sort_miss_rows(page):
    rows = [[f"Item {n}", n] for n in range(20)]
    frame = alone(page, {"form": "table", "columns": ["Item", "Count"], "rows": rows, "source": {"cut": True}})
    warning = frame.get_by_text("Only the first 20 rows are sorted and searched.")
    frame.get_by_role("searchbox").fill("Item 99")
    expect(warning).to_be_visible()
    frame.get_by_role("searchbox").fill("")
    expect(warning).to_be_hidden()
    frame.get_by_role("button", name="Count").click()
    expect(warning).to_be_visible()
