"""Whole answers: the examples, the notation of each form, and what figures can see."""

import math
import re
from dataclasses import replace
from datetime import date

import pytest

from renderers.answer import live, stored
from renderers.answer.composer import Composer
from renderers.answer.moving import as_left
from renderers.output.markdown import whole
from renderers.widget import Context, SpecError
from tests.renderers.samples import answer, example, reasons, spec_of, with_orders


def calculator(*lines):
    return "```calculator\n" + "\n".join(lines) + "\n```\n"


@pytest.mark.parametrize(
    ("name", "ending"),
    [
        ("bayes", "A positive result means a 15.38% chance, so you are probably still well."),
        ("by-category", "The year came to $372,211.20."),
        ("curves", "They cross where \\(\\tan x = x\\)."),
        ("offers", "Offer C pays most for each day worked, at $561.70."),
        ("retirement", "Your savings peak at $1,078,185.35, and run out before 95."),
        ("trip", "항공권을 빼면 모두 ₩920,000입니다."),
        ("two-loans", "The shorter loan costs $707.80 more each month, and $264,164 less in all."),
        ("wedding", "That is 1,624 days away, so put aside $77.59 a week."),
    ],
)
def test_an_example_says_the_right_figures_and_reads_back_the_same(name, ending):
    made = answer(example(name), replace(with_orders(), today=date(2027, 1, 2)))
    assert ending in made.say
    for number, block in enumerate(made.blocks):
        block.id = str(number)
    again = stored.from_json(stored.to_json(made), {block.id: widget.spec for block, widget in made.widgets})
    assert whole(again) == whole(made)


@pytest.mark.parametrize(
    ("line", "entry"),
    [
        ("a = 40", {"value": 40, "min": 1, "max": 100}),
        ("a = $1,200 | Rent", {"value": 1200, "min": 0, "max": 3000, "unit": "USD", "label": "Rent"}),
        ("a = 15%  # the tip", {"value": 15, "max": 40, "unit": "%"}),
        ("a = 1.2m | Price (USD)", {"value": 1_200_000, "unit": "USD"}),
        ("a = 1 in 0 to 50 step 0.5 | Sales (North)", {"min": 0, "max": 50, "step": 0.5, "label": "Sales (North)"}),
        ("a = -3 | Growth (%)", {"value": -3, "min": -10, "max": 10}),
        ("a = TRUE", {"value": True}),
        ("a = 2031-06-14", {"value": "2031-06-14"}),
        ("a = {4,8,15}", {"value": [4, 8, 15]}),
        (
            "a = Monthly: 12 or Yearly: 1",
            {"value": 12, "options": [{"label": "Monthly", "value": 12}, {"label": "Yearly", "value": 1}]},
        ),
    ],
)
def test_a_value_is_a_control(line, entry):
    [found] = spec_of(calculator(line, "b = SUM(a)**2"))["inputs"]
    assert found | entry == found


def test_the_last_labelled_formula_is_the_headline_and_one_with_no_label_is_a_step():
    outputs = spec_of(calculator("a = 2", "b = a/2 | B", "c = b+1", 'd = IF(c>1,"a | b","no") | D'))["outputs"]
    assert [(one["name"], one.get("hidden", False)) for one in outputs] == [("d", False), ("b", False), ("c", True)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (calculator("a = 1", "b = 2", "a = b*2"), "a is used twice"),
        (calculator("a: 1"), "write each line as `name = value"),
        (calculator("a = 1,5", "b = a"), "is not an Excel formula"),
        (calculator("a = 30 years | Term (months)", "b = a"), "its value is in years, but its label says months"),
        (calculator("a = {$1,200, $3,400}", "b = SUM(a)"), "in a list a comma separates"),
        (calculator("a = 1 vs 2", "b = a"), "one value for each name in the option `scenarios"),
        (calculator("a = 2031-02-30", "b = a"), "2031-02-30 is not a day of the calendar"),
        (calculator("a = b+1", "b = a+1"), "there is a cycle"),
        (calculator("n = 1 to 5 step 1", "a = PREV(b,0)", "b = SUM(a)+n"), "depends on itself"),
        (calculator("n = 1 to 1e9 step 1", "a = n"), "n has more than 1,200 rows"),
        (calculator("n = 1 to 5 step 0", "a = n"), "n has more than 1,200 rows"),
        (calculator("x = 0 to 5", "y = x*2", "z = SUM(y)"), "a curve has none. Write `x = 0 to 5 step 1`"),
        (calculator("x = 0 to 5", "y = PREV(y,0)+x"), "PREV needs rows"),
        (calculator("x = 0 to 5", "y = x", "n = 1 to 5 step 1", "m = n", "z = MAX(y)"), "with n in place of x"),
        (calculator("x = 0 to 5", "y = x") + "{=MAX(y)}", "one value in place of the axis"),
        (calculator("tip = 15%", "b = IF(tip>10%,1,0)"), "10% in a formula is a fraction"),
        (calculator("a = 2", "b = a") + "{=c}", "unknown name c"),
        (calculator("a = 2", "b = a") + "{=b", "no closing brace"),
        ("{=b}\n" + calculator("a = 1", "b = a") * 2, "b is a name in 2 places"),
        (calculator("a = 1", "b = a") * 13, "may have 12 blocks"),
        ("{=1} " * 101, "may have 100 figures"),
        ("```table\na | b\n1 | 2 | 3\n```", "it has 3 cells, but there are 2 headings"),
        ("```table\na | b\nx | 2\ny | =2*3\n```", "holds a formula"),
        ("```table\nSELECT nothing FROM\n```", "does not parse"),
        ("```table\nSELECT region, count(*) n FROM orders GROUP BY 1\n```\n{=LAST(n)}", "no ORDER BY"),
        ("```map\nKyoto | north | east\nNara | 34 | east\n```", "write `name | lat | lon | note`"),
        ("```diagram\nA, then B\n```", "write each line as `A -> B | label`"),
    ],
)
def test_what_could_mean_two_things_or_nothing_is_an_error(text, reason):
    assert reason in reasons(text, with_orders())


def test_a_figure_sees_the_block_before_it_first_then_any_other():
    first, second = calculator("# One", "a = 1", "b = a+1"), calculator("# Two", "c = 5", "b = c+1")
    assert (
        answer("{=c}\n" + first + "{=b}\n" + second + "{=b} {=a} {=One.b} {=[One].[b]*b}").say == "5\n\n2\n\n6 1 2 12"
    )


def test_picking_a_scenario_of_a_value_that_they_share_gives_that_value():
    block = "```calculator\nscenarios: Low, High\nprice = 2 vs 3\ncups = 7\nsales = price*cups | Sales\n```\n"
    assert answer(block + "{=INDEX(cups,2)} cups make {=INDEX(sales,2)}.").say == "7 cups make 21."


def test_a_figure_is_text_and_is_never_read_again():
    made = answer("```table\nName\n![x](https://x.test) `{=1+1}` $$ a $$\n```\nIt is {=INDEX(Name,1)}")
    assert made.say == "It is !\\[x\\](https://x.test) \\`{=1+1}\\` \\$\\$ a \\$\\$"


def test_a_figure_sees_rows_that_were_cut():
    text = "```table\nSELECT range AS n FROM range(1, 120001) ORDER BY 1\n```\n{=SUM(n)} {=LAST(n)}"
    made = answer(text, with_orders())
    [(_, widget)] = made.widgets
    assert made.say == "7,200,060,000 120,000" and widget.spec["source"]["cut"]


def test_a_later_block_can_query_an_earlier_one():
    text = (
        "```table\nItem | Cost\na | $1,200\nb | $5\n```\n```chart\nSELECT Item, Cost*2 AS Twice FROM table1 "
        "ORDER BY 1\n```"
    )
    table, chart = (widget.spec for _, widget in answer(text, with_orders()).widgets)
    assert (table["columns"], chart["rows"]) == (["Item", "Cost (USD)"], [["a", 2400], ["b", 10]])


def test_rows_may_be_a_markdown_table_and_keep_their_codes():
    spec = spec_of(
        "```table\n| From city | Zip | Share |\n|---|--:|---|\n| **A\\|B** | 02134 | 15% |\n| C | | - |\n```"
    )
    assert (spec["columns"], spec["rows"]) == (
        ["From city", "Zip", "Share (%)"],
        [["A|B", "02134", 15], ["C", None, None]],
    )


def test_the_other_forms_have_lines_too():
    assert spec_of("```diagram\ntype: tree\nA -> B -> C | x\n```")["edges"] == [["A", "B"], ["B", "C", "x"]]
    assert spec_of("```choice\nWhere? | many\n- A\n- B\nHow much? | number (USD)\nPack\n- [ ] Hat\n```")[
        "questions"
    ] == [
        {"label": "Where?", "options": ["A", "B"], "many": True},
        {"label": "How much?", "type": "number", "unit": "USD"},
        {"label": "Pack", "type": "checklist", "options": ["Hat"]},
    ]
    assert spec_of(example("quiz"))["questions"][1]["right"] == ["Water"]
    assert spec_of("```scene\nr = 2\ngroup turn 0,MOD(t,r),0\nsphere r at 1,0,0 | red | Ball\n```")["groups"] == [
        {
            "turn": [0, "MOD(t,r)", 0],
            "parts": [{"shape": "sphere", "size": ["r"] * 3, "at": [1, 0, 0], "color": "red", "label": "Ball"}],
        }
    ]
    assert spec_of('```table\n{"columns": ["a"], "rows": [[1]], "source": {"origin": "x"}}\n```') == {
        "form": "table",
        "columns": ["a"],
        "rows": [[1]],
    }


@pytest.mark.parametrize("name", ["calculator", "table", "chart", "diagram", "map", "scene", "choice", "custom"])
def test_the_examples_that_a_model_is_shown_pass_their_check(name, tmp_path):
    from renderers import forms
    from sources.catalog import of_files

    (bills := tmp_path / "bills.csv").write_text("paid,team,cost\n2026-01-05,A,10\n2026-02-05,B,20\n")
    context = of_files({"bills": bills})
    form = forms.get(name)
    for text in filter(None, (form.guide, form.advice)):
        made = answer(text, context)
        assert len(list(made.widgets)) == text.count(f"```{name}")


def test_the_examples_of_querying_pass_their_check(tmp_path):
    from flows.prompting.prompts import QUERYING
    from sources.catalog import of_files

    (spending := tmp_path / "spending.csv").write_text("payer_id,cost\n1,10\n2,20\n")
    (staff := tmp_path / "staff.csv").write_text("id,name,team\n1,A,Sales\n2,B,Legal\n")
    context = of_files({"spending": spending, "staff": staff})
    assert "It is Legal, with 20." in answer(QUERYING, context).say


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        (["b = 50 | Bill", "c = b*2", "b = b+c | Total"], "150"),
        (["b = 50", "b = b*2", 'b = b&"b" | Total'], "100b"),
        (["a = 2", "b = a*2", "b = a*2"], "4"),
        (["a = 2", "b = a*2", "", "It comes to {=b}."], "4"),
        (["a: 3 | Boxes", "b: a*2 | Items"], "6"),
        (["a = 1, 2, 4", "b = SUM(a)"], "7"),
        (["template: bill-split", "bill = 90", "b = bill/4"], "22.5"),
    ],
)
def test_a_calculator_is_read_as_a_small_model_writes_it(lines, said):
    assert answer(calculator(*lines) + "{=b}").say == said


@pytest.mark.parametrize(
    ("before", "after"), [("", "The regions are these."), ("Region | Count\n--- | ---\n", ""), ("", "\nA | 1\nB | 2")]
)
def test_a_query_stands_among_headings_guessed_rows_and_closing_words(before, after):
    query = "SELECT region, count(*)\nFROM orders GROUP BY 1"
    [(_, widget)] = answer(f"```table\n{before}{query}\n{after}\n```", with_orders()).widgets
    assert widget.spec["source"]["query"].strip() == query


@pytest.mark.parametrize("line", ["query: {}", 'query "{}"', "query = `{}`", "Query:\n{}"])
def test_a_query_may_follow_its_name(line):
    query = 'SELECT count(*) FROM "orders"'
    [(_, widget)] = answer(f"```table\n{line.format(query)}\n```", with_orders()).widgets
    assert widget.spec["rows"] == [[4097]]


def test_a_figure_may_quote_the_sql_of_a_single_rows_column():
    table = "```table\nSELECT max(qty) AS Most, count(*) AS Orders FROM orders{}\n```\n"
    assert answer(table.format("") + "{=COUNT(*)} and {=max( qty )}", with_orders()).say == "4,097 and 8"
    assert "not an Excel formula" in reasons(table.format(" GROUP BY region") + "{=COUNT(*)}", with_orders())
    assert "unknown name" in reasons(table.format("") + "{=min(qty)}", with_orders())


def test_a_schedule_keeps_the_unit_of_its_axis_in_markdown():
    made = answer(calculator("load = 10 to 30 step 10 | Load (kg)", "force = load*2 | Force (N)"))
    assert "| 20 kg | 40 N |" in whole(made)


def test_a_broken_last_clause_is_not_dropped_from_a_query():
    assert "does not parse" in reasons("```table\nSELECT region FROM orders\nWHERE region is is\n```", with_orders())


def test_a_short_column_of_words_is_listed():
    table = "```table\nPlan | Price\nSolo | 9\nTeam | 49\n```\n"
    assert answer(table + "{=Plan}").say == "Solo, Team"
    assert "Take one value" in reasons(table + "{=Price}")


def test_a_template_takes_its_values_from_the_lines_and_lends_its_sentence():
    call = calculator("template: bill-split", "bill = €90", "people = 3")
    assert answer(call).say == "Each person pays €30.00 of €90.00."
    assert answer(call + "Just {=each}.").say == "Just €30.00."


def test_a_schedule_carries_over_and_gives_results():
    made = answer(
        calculator(
            "start = 2027-01-31",
            "n = 1 to 4 step 1",
            "due = EDATE(start,n) | Due",
            "pot = PREV(pot,100)*2 | Pot",
            "share = pot/MAX(pot) | Share",
            "over = SUM(MAX(0,pot-500)) | Over",
            "first = XLOOKUP(TRUE,pot>500,due) | First over",
        )
        + '{=first}, {=SUM(MAX(0,pot-500))}, {="by "&LAST(due)}'
    )
    assert next(made.widgets)[1].values == {"first": "2027-04-30", "over": 1400}
    assert made.say == "April 30, 2027, 1,400, by 2027-05-31"


def test_a_curve_over_a_list_goes_point_by_point():
    lines = [
        "from = {0,100}",
        "rate = {10,10}",
        "pay = 0 to 300 step 100",
        "tax = SUMPRODUCT((pay>from)*(pay-from)*rate/100) | Tax",
    ]
    assert answer(calculator(*lines) + "{=tax}").say == "0, 10, 30, 50"


def test_scenarios_may_differ_in_a_formula():
    made = answer(calculator("scenarios: Rent, Buy", "a = 2 vs 3", "cost = a*10 vs a+1 | Cost") + "{=cost}")
    assert (next(made.widgets)[1].values, made.say) == ({"cost": [20, 4]}, "20 / 4")


def test_a_plot_fills_a_hole_and_breaks_at_a_pole():
    from renderers.formulas import engine

    [(_, widget)] = answer(calculator("x = -5 to 5", "a = SIN(x)/x | a", "b = TAN(x) | b", "c = INT(x) | c")).widgets
    [[points]] = engine.calls(widget.compiled["code"], {}, [["plot", 150]])
    assert next(row[1] for row in points if row[0] == 0) == pytest.approx(1)
    gaps = {math.floor(row[0] / math.pi) for row in points if row[2] is None}
    assert gaps == {-2, -1, 0, 1} and None not in [row[3] for row in points]


def test_prose_follows_controls_that_were_moved():
    made = answer(
        "```table\nItem | Cost\na | 10\n```\n" + calculator("n = 2", "b = n*3 | B") + "{=b} and {=SUM(Cost)*n}"
    )
    made.blocks[1].id = "w"
    assert as_left(made, {"w": {"inputs": {"n": 5}}}, Context()).say == "15 and 50"
    with pytest.raises(SpecError, match="no widget"):
        from renderers.output.export import export_answer

        export_answer(answer("Only prose."), "csv", {})


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("type: bar\nSELECT 1 AS n", "no such option"),
        ("Totals\nSELECT 1 AS n", "A query stands alone"),
        ("Rent | 1300\nFood | 450", "must be headings"),
        ("Rent | $1,300 | $900\nFood | $450 | $400", "must be headings"),
    ],
)
def test_a_line_that_is_no_heading_is_not_taken_for_one(body, reason):
    assert reason in reasons(f"```table\n{body}\n```")


@pytest.mark.parametrize("headings", ["City | 2024", "Cohort | 0 | 1", "Plan | 2025 | 2024"])
def test_years_and_steps_may_be_headings(headings):
    row = " | ".join(["a", *["5"] * headings.count("|")])
    assert spec_of(f"```table\n{headings}\n{row}\n```")["columns"] == headings.split(" | ")


def test_a_bar_in_maths_or_code_is_text_and_a_label_has_no_marks():
    text = "```choice\nIs \\(P(A|B)\\) P(B|A)?\n- [x] \\(2\\pi \\times r\\) | Use `len`.\n- No\n```"
    [question] = spec_of(text)["questions"]
    assert (question["label"], question["why"]) == ("Is P(A|B) P(B|A)?", {"2π × r": "Use len."})


def test_an_absolute_value_in_a_quiz_keeps_its_bars():
    first, second = spec_of("```choice\nWhat is |-7|?\n- [x] |7| | Both are 7.\n- -7\nWhen?|date\n```")["questions"]
    assert (first["label"], first["why"], second["type"]) == ("What is |-7|?", {"|7|": "Both are 7."}, "date")


def test_a_figure_or_result_that_is_rounded_shows_those_decimals():
    text = "```calculator\na = 2\nb = ROUND(SQRT(a),5) | Root\n```\n{=b} {=ROUND(SQRT(a),8)}"
    assert answer(text).say == "1.41421 1.41421356"


def test_an_example_of_markdown_may_hold_a_fence():
    inner = "markdown\n```bash\nls\n```\n"
    made = answer(f"```{inner}```\n```calculator\na = 2\nb = a*3 | B\n```\n{{=b}}")
    assert made.say.split() == f"````{inner}````\n6".split()


def test_a_length_of_time_that_names_a_row_stays_a_name():
    assert spec_of("```table\nLoan | Rate\n30-year | 6\n15-year | 5\n```")["rows"] == [["30-year", 6], ["15-year", 5]]


def test_a_row_of_a_table_in_prose_is_a_sentence_in_the_card():
    made = answer("```calculator\na = 2\nb = a*3 | B\n```\n| What | Value |\n|---|---|\n| Triple | {=b} |\n")
    [pieces] = live.Live(made).sentences(["calculator1"])
    assert "".join(one if isinstance(one, str) else one["text"] for one in pieces) == "Triple: 6."


def test_a_pivot_may_have_two_columns_of_labels():
    rows = "Region | Team | Way | Sold\nEast | A | Web | 1\nEast | B | Web | 2\nEast | A | Shop | 3"
    spec = spec_of(f"```table\nby: Way\n{rows}\n```")
    assert (spec["columns"], spec["rows"]) == (
        ["Region", "Team", "Web", "Shop"],
        [["East", "A", 1, 3], ["East", "B", 2, None]],
    )


def test_by_the_only_column_of_labels_changes_nothing():
    assert spec_of("```chart\nby: Item\nItem | Cost\na | 1\nb | 2\n```")["rows"] == [["a", 1], ["b", 2]]


def test_a_calculator_may_end_with_the_name_of_its_result():
    assert answer("```calculator\na = 2\nb = a*3\nb\n```\n{=b}").say == "6"


def test_a_name_with_spaces_is_found_in_any_case():
    assert answer("```table\nShed | Pots in stock\nA | 2\nB | 3\n```\n{=SUM(pots in Stock)}").say == "5"


def test_one_repair_mends_a_figure_that_was_written_twice():
    composer = Composer(Context())
    composer.feed("```calculator\na = 2\nb = a*3 | Pots\n```\n{=c} pots, and again {=c} pots.")
    composer.end()
    list(composer.work())
    composer.mend(composer.failed, "{=b}")
    assert (composer.failed, composer.answer.say) == (None, "6 pots, and again 6 pots.")
    assert "{=c}" not in composer.answer.written


@pytest.mark.parametrize(
    ("series", "total"), [("north", "$9.00"), ("[North (USD)]", "$9.00"), ("[2025]", "$2.00"), ("[<18]", "$4.00")]
)
def test_a_figure_that_names_a_series_of_by_is_told_a_formula_that_works(series, total):
    rows = "North | North | 1\nNorth | 2025 | 2\nSouth | <18 | 4\nSouth | North | 8"
    chart = f"```chart\nby: Sold to\nMaker | Sold to | Sales (USD)\n{rows}\n```\n"
    [formula] = re.findall(r"write (SUMIFS.*\))\.", reasons(chart + f"{{=SUM({series})}}"))
    assert answer(chart + f"{{={formula}}}").figures[0].text == total
