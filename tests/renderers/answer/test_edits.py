"""Follow-ups that say only what changes, and a widget's own lines."""

from dataclasses import replace

import pytest
from pydantic_core import to_json

from renderers.answer import moving
from renderers.answer.composer import Composer, finished
from renderers.answer.edits import lines_of
from renderers.check import check, edit_note, source_of
from renderers.widget import Context, SpecError
from sources.catalog import of_files
from tests import dashboards, linked
from tests.linked import LEDGER, REFUNDS
from tests.renderers.answer.test_linking import block
from tests.renderers.samples import ROOT, SOURCES, SPECS, answer, with_orders

SALES = block("dashboard", "filters: orders.region", *dashboards.ANSWER.splitlines()[3:14])
WRITTEN = [path.read_text() for path in sorted((ROOT / "tests/samples/answers").glob("*.md"))]


def after(earlier, **sources):
    """A composer for the answer that follows this one."""
    widgets, counts = earlier.graph.widgets, iter(range(21, 99))
    rows = {name: found for name, widget in widgets.items() if (found := source_of(widget.spec))}
    context = replace(
        of_files({"orders": dashboards.ORDERS}, {**sources, **rows}), earlier=dict.fromkeys(widgets, widgets)
    )
    return Composer(context, name=lambda form: f"{form}{next(counts)}")


def edited(first, text, **inputs):
    composer = after(moving.at(answer(first, with_orders()), inputs, with_orders()))
    composer.feed(text)
    return finished(composer)


def spec_after(first, form, *lines):
    return edited(first, block(form, f"edit: {form}1", *lines)).blocks[0].widget.spec


def test_a_line_keeps_its_label_and_range_and_what_read_it_is_copied():
    made = edited(REFUNDS, block("calculator", "edit: calculator1", "cap = 150") + "{=saved} in {=FIRST(region)}")
    calculator, chart = (widget for _, widget in made.widgets)
    assert calculator.spec["inputs"][0].items() >= {"value": 150, "max": 600, "label": "Largest refund"}.items()
    assert edit_note(calculator) == "Changed: Largest refund 100 → 150"
    assert chart.spec["rows"][0] == pytest.approx(linked.by_region(150)[0])
    assert made.say == f"{linked.money(linked.saved(150))} in {linked.by_region(150)[0][0]}"
    again = moving.at(made, {"calculator21": {"cap": 20}}, with_orders())
    assert again.blocks[1].widget.spec["rows"][0] == pytest.approx(linked.by_region(20)[0])


def test_an_edit_starts_from_the_widget_as_it_was_left():
    text = block("calculator", "edit: calculator1", "half = saved/2 | Half (USD)")
    made = edited(REFUNDS, text, calculator1={"cap": 40})
    assert made.blocks[0].widget.values["half"] == pytest.approx(linked.saved(40) / 2)


def test_an_earlier_answers_value_is_frozen():
    text = block("calculator", "n = 2", "b = n*calculator1.saved | B (USD)") + "{=SUM(chart1.Kept)}"
    made = edited(REFUNDS, text, calculator1={"cap": 40})
    assert made.say == linked.money(linked.saved(40))
    again = moving.at(made, {"calculator21": {"n": 3}}, Context())
    assert again.blocks[0].widget.values["b"] == pytest.approx(3 * linked.saved(40))


def test_a_row_replaces_the_one_with_its_first_cell_and_the_chart_follows():
    made = edited(LEDGER, block("table", "edit: table1", "drop: Train", "Hotel | 100 | 3 | [x]", "Food | 9 | 2 | [ ]"))
    assert made.blocks[1].widget.spec["rows"] == [["Hotel", 300], ["Food", 18]]
    assert edit_note(made.blocks[1].widget) == ""


def test_a_day_or_a_box_alone_does_not_name_a_row():
    first = block("table", "Paid | Day | Item | Cost", "[ ] | 2027-01-02 | Rent | 900", "[ ] | 2027-01-03 | Gym | 30")
    lines = ["[ ] | 2027-01-02 | Coffee | 4", "[x] | 2027-01-02 | Rent | 950", "drop: Gym"]
    assert spec_after(first, "table", *lines)["rows"] == [
        [True, "2027-01-02", "Rent", 950],
        [False, "2027-01-02", "Coffee", 4],
    ]


def test_new_words_on_an_old_day_must_say_whether_they_are_added_or_replace():
    first = block("table", "Day | Item | Cost", "2027-01-02 | Coffee | 4.5", "2027-01-05 | Coffee | 6")
    with pytest.raises(SpecError, match=r"already has `2027-01-05 \| Coffee \| 6`"):
        spec_after(first, "table", "2027-01-05 | Tea | 4")
    lines = ["drop: 2027-01-05 | Coffee", "2027-01-05 | Tea | 4", "+ 2027-01-02 | Coffee | 3"]
    assert [row[1:] for row in spec_after(first, "table", *lines)["rows"]] == [
        ["Coffee", 4.5],
        ["Tea", 4],
        ["Coffee", 3],
    ]


def test_a_line_keeps_its_note_and_can_be_dropped_by_its_label():
    places = spec_after(block("map", "Porto | 41.1 | -8.6 | Day 3"), "map", "Porto | 41.15 | -8.61")["places"]
    assert "Day 3" in str(places) and "41.15" in str(places)
    assert len(spec_after(REFUNDS, "calculator", "drop: saved, Refunds now")["outputs"]) == 1


@pytest.mark.parametrize(
    ("lines", "rows"),
    [
        (["Item | Weight", "Boots | 1400"], [["Item", "Weight (g)", "Count"], ["Shirt", 200, 3], ["Boots", 1400, 1]]),
        (["drop: Count, Shirt", "Hat | 90"], [["Item", "Weight (g)"], ["Boots", 900], ["Hat", 90]]),
        (
            ["drop: Weight", "Item | Bag", "Boots | Big"],
            [["Item", "Count", "Bag"], ["Shirt", 3, None], ["Boots", 1, "Big"]],
        ),
    ],
)
def test_some_columns_can_be_changed_added_or_dropped(lines, rows):
    spec = spec_after(
        block("table", "Item | Weight (g) | Count", "Shirt | 200 | 3", "Boots | 900 | 1"), "table", *lines
    )
    assert [spec["columns"], *spec["rows"]] == rows


def test_a_menu_keeps_its_options_when_another_is_picked():
    first = block("calculator", 'side = "East" or "West" | Side', 'b = side&"!"')
    [entry] = spec_after(first, "calculator", 'side = "West"')["inputs"]
    assert (entry["value"], len(entry["options"])) == ("West", 2)


def test_a_query_an_option_and_a_tile_are_replaced():
    spec = spec_after(REFUNDS, "chart", "type: pie")
    assert (spec["type"], spec["rows"][0]) == ("pie", pytest.approx(linked.by_region(100)[0]))
    assert len(spec_after(REFUNDS, "chart", "SELECT category, count(*) n FROM orders GROUP BY 1")["rows"]) == 4
    tiles = spec_after(SALES, "dashboard", "drop: By quarter", "## By month", "type: line")["tiles"]
    assert [(tile["title"], tile.get("type")) for tile in tiles] == [("By month", "line"), ("By category", None)]


@pytest.mark.parametrize(
    ("form", "first", "lines", "kept", "gone"),
    [
        ("diagram", "A -> B | go\nB -> C", ["A -> B | run", "C -> D"], ["run", '"D"'], "go"),
        (
            "map",
            "Kyoto | 35.01 | 135.77\nNara | 34.69 | 135.8",
            ["Osaka | 34.69 | 135.5", "drop: Nara"],
            ["Kyoto", "Osaka"],
            "Nara",
        ),
        ("choice", "Which\n- Tea\n- Coffee\nWhen\n- Now\n- Later", ["drop: When"], ["Coffee"], "Later"),
        ("scene", "r = 1 in 1 to 3 | Radius\nsphere r | red", ["r = 2"], ["Radius", '"value":2'], '"value":1,'),
    ],
)
def test_every_form_can_be_edited(form, first, lines, kept, gone):
    text = to_json(spec_after(block(form, first), form, *lines) | {"edited": None}).decode()
    assert all(piece in text for piece in kept) and gone not in text


@pytest.mark.parametrize(
    ("first", "text", "reason"),
    [
        (REFUNDS, block("calculator", "edit: calculator7", "cap = 1"), "no earlier widget"),
        (REFUNDS, block("calculator", "edit: calculator1", "drop: capped"), "capped is still read"),
        (REFUNDS, block("calculator", "edit: calculator1", "drop: nothing"), "nothing"),
        (REFUNDS, block("map", "edit: calculator1"), "is a calculator"),
        (block("table", "A | B\nx | 1\nx | 2"), block("table", "edit: table1", "x | 3"), "matches 2 lines"),
    ],
)
def test_an_edit_that_is_unclear_or_breaks_a_reader_is_an_error(first, text, reason):
    with pytest.raises(SpecError, match=reason):
        edited(first, text)


def run_again(made, name, **sources):
    composer = after(made, **sources)
    composer.add_edit(name, lines_of(made.graph.widgets[name]))
    return finished(composer).blocks[0].widget


@pytest.mark.parametrize("text", [REFUNDS, LEDGER, SALES, *WRITTEN], ids=lambda text: text[:40])
def test_a_widgets_own_lines_give_it_again(text):
    sources = SOURCES if "FROM table1" in text else {}
    context = of_files({"orders": dashboards.ORDERS}, sources)
    for part, widget in (made := answer(text, context)).widgets:
        again = run_again(made, part.name, **sources)
        assert (again.values, again.spec.get("rows")) == (widget.values, widget.spec.get("rows"))
        assert edit_note(again) in ("Edited by hand", "직접 수정함")


@pytest.mark.parametrize("name", SPECS)
def test_a_json_spec_has_lines_too(name):
    composer = Composer(Context(SOURCES))
    part = composer.add(SPECS[name])
    again, first = run_again(composer.answer, part.name, **SOURCES), check(SPECS[name], Context(SOURCES))
    assert (again.values, again.spec.get("rows"), again.spec["edited"]["changes"]) == (
        first.values,
        first.spec.get("rows"),
        [],
    )
