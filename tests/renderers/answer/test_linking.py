"""Blocks that read each other, and what moving an input does to them."""

from dataclasses import replace

import pytest

from renderers.answer import moving, stored
from renderers.widget import Context, SpecError
from tests import linked
from tests.dashboards import alone
from tests.linked import LEDGER, REFUNDS
from tests.renderers.samples import answer, reasons, with_orders


def block(form, *lines):
    return f"```{form}\n" + "\n".join(lines) + "\n```\n"


def reopened(made):
    for number, part in enumerate(made.blocks):
        part.id = str(number)
    return stored.from_json(stored.to_json(made), {part.id: widget.spec for part, widget in made.widgets})


def moved(text, **inputs):
    """As a later request finds it: stored, read back, and only then moved."""
    return moving.at(reopened(answer(text, with_orders())), inputs, with_orders())


def rows(made, place):
    return made.blocks[place].widget.spec["rows"]


@pytest.mark.parametrize("cap", [100, 150, 0, 30, 37.5])
def test_a_slider_drives_the_queries_of_every_block_and_the_prose(cap):
    made = moved(REFUNDS, calculator1={"cap": cap})
    assert made.blocks[0].widget.values["saved"] == pytest.approx(linked.saved(cap))
    assert rows(made, 1) == [[region, pytest.approx(amount)] for region, amount in linked.by_region(cap)]
    assert f"saves {linked.money(linked.saved(cap))}, most of it in {linked.by_region(cap)[0][0]}." in made.say


def test_only_what_an_input_reaches_is_run_again(monkeypatch):
    made, context, run = reopened(answer(REFUNDS, with_orders())), with_orders(), []
    query = context.data.query
    monkeypatch.setattr(context.data, "query", lambda sql, *more: run.append(sql) or query(sql, *more))
    moving.at(made, {"calculator1": {"cap": 150}}, context)
    assert len(run) == 2 and all("150" in sql for sql in run)


@pytest.mark.parametrize(
    ("line", "condition", "expected"),
    [
        ("rate = 15 | Rate (%)", "qty*10 < $rate", "qty*10 < 15"),
        ("since = 2026-06-01 | Since", "day >= $since", "day >= '2026-06-01'"),
        ("sizes = {1,3} | Sizes", "qty IN $sizes", "qty IN (1,3)"),
        ("sizes = {1,3} | Sizes", "qty IN ($sizes)", "qty IN (1,3)"),
        ("only = TRUE | Only refunded", "(refund > 0 OR NOT $only)", "refund > 0"),
        ("less = -2 | Less", "qty-$less > 4", "qty + 2 > 4"),
        ("side = IF(1>0,\"East' OR 'a'='a\",\"\") | Side", "region = $side", "false"),
        ("cap = 1 | Cap", "region <> '$cap' AND qty = $cap", "qty = 1"),
    ],
)
def test_a_value_binds_as_it_is_held(line, condition, expected):
    made = answer(block("calculator", line, f"n = (SELECT count(*) FROM orders WHERE {condition}) | N"), with_orders())
    assert [[made.blocks[0].widget.values["n"]]] == alone(f"SELECT count(*) FROM orders WHERE {expected}")


def test_a_query_of_several_rows_is_a_list_and_ends_at_its_own_bracket():
    sql = "(SELECT sum(qty) FROM orders WHERE region||'|' in ('East|', 'West|') or false GROUP BY region)"
    made = answer(block("calculator", f"each = {sql}", "most = MAX(each) | Most"), with_orders())
    expected = alone("SELECT sum(qty) FROM orders WHERE region IN ('East', 'West') GROUP BY region ORDER BY 1 DESC")
    assert made.blocks[0].widget.values["most"] == expected[0][0]


def test_a_name_is_the_nearest_before_it_unless_a_title_picks_one():
    first, second = (block("calculator", f"# {title}", f"a = {a}", "b = a*2") for title, a in (("One", 1), ("Two", 5)))
    text = first + second + block("calculator", "c = b+[One].b | C") + "{=c} {=b} {=calculator1.b}"
    assert answer(text).say == "12 10 2"
    assert moved(text, calculator1={"a": 3}).say == "16 10 6"


def test_a_chart_and_a_query_follow_a_calculators_schedule():
    schedule = block("calculator", "rate = 2 | Rate", "year = 1 to 3 step 1 | Year", "pot = rate*year | Pot")
    text = schedule + block("chart", "from: calculator1") + block("table", "SELECT sum(Pot) AS s FROM calculator1")
    made = moved(text + "{=s}", calculator1={"rate": 10})
    assert (rows(made, 1), made.say) == ([[1, 10], [2, 20], [3, 30]], "60")


def test_a_block_of_inputs_alone_serves_the_blocks_after_it():
    controls = block("calculator", 'side = "East" or Far: "West" | Side', "fee = 10 | Fee (%)")
    query = 'SELECT sum(qty)*$fee/100 AS "Paid (USD)" FROM orders WHERE region = $side'
    made = moved(controls + block("table", query) + "{=side}", calculator1={"side": "West"})
    assert (rows(made, 1), made.say) == (alone("SELECT sum(qty)*10/100 FROM orders WHERE region = 'West'"), "Far")


def test_points_may_be_scaled_outside_their_query():
    text = block("calculator", "d = 10 | Fee (%)", "r = (SELECT 50*$d)/100 | Paid (USD)") + "{=r}"
    assert answer(text, with_orders()).say == "$5.00"


def test_typed_rows_are_an_input_that_totals_and_charts_follow():
    made = moved(LEDGER, table1={"rows": [["Hotel", 100, 3, True], ["Food", 12.5, 4, False]]})
    assert (rows(made, 1), made.say) == ([["Hotel", 300], ["Food", 50]], "It comes to $350.00.")


def test_a_ledger_may_be_emptied():
    query = block("chart", "SELECT Item, sum(Price) AS paid FROM table1 WHERE Paid AND Item <> 'x' GROUP BY 1")
    made = moved(LEDGER + query + block("calculator", "n = (SELECT sum(Price) FROM table1)"), table1={"rows": []})
    assert (made.say, rows(made, 2), made.blocks[3].widget.values) == ("It comes to $0.00.", [], {"n": 0})


def test_prose_follows_a_dashboards_filter():
    tile = "## All\ntype: metrics\nSELECT count(*) AS n FROM orders"
    text = block("dashboard", "filters: orders.region", tile) + block("calculator", "twice = n*2") + "{=n} {=twice}"
    [[count]] = alone("SELECT count(*) FROM orders WHERE region = 'East'")
    assert (
        moved(text, dashboard1={"narrowed": {"orders.region": {"values": ["East"]}}}).say == f"{count:,} {2 * count:,}"
    )


def test_a_chart_whose_rows_run_out_is_kept_and_says_so():
    text = block("calculator", "low = 1", "b = low") + block(
        "chart", "type: pie", "SELECT region, count(*) n FROM orders WHERE qty >= $low GROUP BY 1"
    )
    made = moved(text + "{=MAX(n)/SUM(n)}", calculator1={"low": 10_000})
    assert (rows(made, 1), made.say) == ([], "–")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (block("calculator", "a = (SELECT $b)", "b = a+1"), "there is a cycle"),
        (block("calculator", "a = (SELECT $nothing)"), "nothing"),
        (block("calculator", "a = later+1") + block("calculator", "later = 1", "c = later"), "later"),
        (block("calculator", "x = 0 to 5", "y = x*2") + block("table", "SELECT $x AS n"), "each point of an axis"),
        (block("calculator", "scenarios: A, B", "r = 1 vs 2", "n = (SELECT $r)"), "each scenario"),
        (block("calculator", "n = (SELECT region, qty FROM orders)"), "gives 2 columns"),
        (block("calculator", *(f"n{at} = (SELECT {at})" for at in range(13))), "12 queries"),
        (block("calculator", "t = 15 | Tip (%)", "u = t") + block("calculator", "p = 9*(1+t) | Pay (USD)"), "points"),
        (block("calculator", "d = 9 | Off (%)", "r = (SELECT sum(amount*(1-$d)) FROM orders) | Left"), "points"),
        (block("calculator", "d = 9 | Fee (%)", "r = (SELECT sum(amount)*$d FROM orders) | Paid (USD)"), "points"),
        (block("calculator", "d = 9 | Fee (%)") + block("table", 'SELECT $d*amount "Fee (USD)" FROM orders'), "points"),
        (block("calculator", "d = 9 | Fee (%)") + "Nothing reads it.", "it needs a result"),
        ("{=(SELECT 1)}", "a query belongs in a block"),
    ],
)
def test_what_cannot_be_linked_is_an_error(text, reason):
    assert reason in reasons(text, with_orders())


@pytest.mark.parametrize(
    ("text", "inputs", "reason"),
    [
        (REFUNDS, {"calculator9": {"cap": 1}}, "no widget named"),
        (REFUNDS, {"calculator1": {"saved": 1}}, "no input named"),
        (REFUNDS, {"calculator1": {"cap": "1; DROP TABLE orders"}}, "should be a number"),
        (REFUNDS, {"calculator1": {"cap": True}}, "should be a number"),
        (LEDGER, {"table1": {"rows": [["Hotel", "dear", 3, True]]}}, "should be a number"),
        (LEDGER, {"table1": {"rows": [["Hotel"]]}}, "a cell for each"),
    ],
)
def test_an_input_that_does_not_fit_is_refused(text, inputs, reason):
    with pytest.raises(SpecError, match=reason):
        moved(text, **inputs)


def test_with_its_table_gone_an_answer_still_opens_but_cannot_move():
    made = reopened(answer(REFUNDS, with_orders()))
    assert made.say == linked.sentence(100)
    with pytest.raises(moving.Lost, match=r"orders\.csv"):
        moving.at(made, {"calculator1": {"cap": 150}}, Context())


def test_an_answer_over_an_attached_file_says_when_a_teams_table_has_taken_its_name():
    made, context = reopened(answer(REFUNDS, with_orders())), with_orders()
    context.data.listed["orders"] = replace(context.data.listed["orders"], owner="team")
    with pytest.raises(moving.Lost, match="now that of a team's table"):
        moving.at(made, {"calculator1": {"cap": 150}}, context)


def test_an_average_is_not_summed_after_passing_through_another_block():
    text = block("table", "SELECT region, avg(qty) AS a, sum(qty) AS s FROM orders GROUP BY 1")
    made = answer(text + block("table", "totals: yes", "SELECT * FROM table1"), with_orders())
    assert [column["adds"] for column in made.blocks[1].widget.compiled["columns"]] == [False, False, True]


def test_an_option_after_a_query_is_not_dropped():
    made = answer(block("table", "SELECT region, count(*) n FROM orders GROUP BY 1", "add: d = n*2"), with_orders())
    assert all(double == 2 * count for _, count, double in rows(made, 0))
