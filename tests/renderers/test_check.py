import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from renderers import forms
from renderers.check import check, draft_of, markdown, source_of
from renderers.widget import Context, Source
from tests.renderers.samples import SOURCES, SPECS, asked, calculator, refusal, sample, slider


@pytest.mark.parametrize("name", SPECS)
def test_a_checked_spec_gives_the_same_widget_by_itself(name):
    widget = asked(SPECS[name], question="Show me", language="de-DE", sources=SOURCES)
    assert check(json.loads(json.dumps(widget.spec)), Context()) == widget


@pytest.mark.parametrize("name", SPECS)
def test_every_prefix_of_a_reply_has_a_draft_without_results(name):
    import jiter

    text, form = json.dumps(SPECS[name]).encode(), forms.get(SPECS[name]["form"])
    drafts = [
        draft_of(form.name, jiter.from_json(text[:end], partial_mode="trailing-strings"), Context())
        for end in range(1, len(text), 7)
    ]
    assert drafts[-1]["draft"]["title"] == SPECS[name]["title"]
    assert not any({"say", "code"} & draft["draft"].keys() for draft in drafts)


def test_nulls_mean_nothing():
    assert check(SPECS["bill-split"] | {"plot": None, "schedule": None}, Context()).spec == SPECS["bill-split"]


def test_results_and_sentence():
    assert sample("bill-split").values == {"each": 36800, "total": 147200}
    assert sample("bill-split").say == "팁을 더하면 ₩147,200, 한 사람당 ₩36,800입니다."
    assert (
        sample("mortgage").say
        == "You would pay $2,545.18 a month before tax and insurance, and $496,264.12 in interest."
    )


def test_checks_from_many_threads_keep_apart():
    with ThreadPoolExecutor(8) as pool:
        results = pool.map(lambda n: check(calculator("n*2", n=n), Context()).values["out0"], range(64))
    assert list(results) == list(range(0, 128, 2))


def sweep(formula, to="3"):
    return {"label": "x", "to": to, "series": [{"label": "y", "formula": formula}]}


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        ([], "must be a JSON object"),
        ({"form": "poem"}, "'poem' is not one of table, chart"),
        (SPECS["plans"] | {"colour": "red"}, "colour: there is no such field."),
        (SPECS["plans"] | {"title": "\ud800"}, "not valid Unicode"),
        (SPECS["plans"] | {"columns": json.loads("[" * 50 + "]" * 50)}, "nested more than 12"),
        (SPECS["plans"] | {"rows": [["a", 1]]}, "rows[0]: this row has 2 cells, but there are 5 columns."),
        (SPECS["budget"] | {"rows": [["a", float("nan")]]}, "rows[0][1]: should be a finite number"),
        (SPECS["budget"] | {"rows": [["a", 1]] * 100_001}, "100,001 rows of 2 columns are too many"),
        (
            SPECS["budget"] | {"rows": [["a", "5"], ["b", "about 6"]]},
            "rows[1][1]: column 'Amount' needs plain numbers, not 'about 6'.",
        ),
        (SPECS["budget"] | {"rows": [["a", -1]]}, "a pie cannot show the negative value -1"),
        (SPECS["signups"] | {"type": "pie"}, "a pie has one column of numbers, not 2"),
        (SPECS["signups"] | {"type": "spiral"}, "type: should be 'bar', 'stacked'"),
        (SPECS["plans-chart"] | {"from": "table7"}, "no source named 'table7'. The sources are: table1."),
        (SPECS["plans-chart"] | {"columns": ["요금제", "가격"]}, "columns[1]: table1 has no column '가격'."),
        (calculator("bil*2", bill=1), "outputs[0].formula (out0): unknown name bil. Did you mean bill?"),
        (calculator("out1+1", "out0*2"), "there is a cycle, out0 → out1 → out0."),
        (
            calculator("out1+1", "a/b", a=1, b=0),
            "outputs[1].formula (out1): it divides by zero (#DIV/0!) at the starting values.",
        ),
        (calculator("1") | {"inputs": [slider("a", 5) | {"max": 4}]}, "the value 5 of a is outside its range, 0 to 4."),
        (calculator("1") | {"inputs": [slider("a", 5) | {"value": "5"}]}, "inputs[0].value: should be a number."),
        (
            calculator("1") | {"inputs": [{"name": "a", "label": "A", "value": 1}]},
            "inputs[0].min: this field is required.",
        ),
        (calculator("1") | {"inputs": [slider("a b", 5)]}, "'a b' cannot be a name"),
        (calculator("1", out0=1), "out0 is used twice"),
        (calculator("x"), "unknown name x"),
        (
            calculator("1") | {"schedule": sweep("1/(x-2)")},
            "schedule.series[0].formula: it divides by zero (#DIV/0!) at x = 2.",
        ),
        (calculator("1") | {"plot": sweep("SQRT(-1-x)")}, "plot.series[0].formula: it has no numeric answer"),
        (SPECS["weekend"] | {"questions": [{"label": "?", "options": ["a", "a"]}]}, "'a' is there twice"),
    ],
)
def test_a_fault_is_named_exactly(spec, reason):
    assert reason in refusal(spec, sources=SOURCES)


def test_a_plot_may_have_a_gap_and_a_slider_may_reach_an_error():
    widget = check(calculator("6/n", n=2) | {"plot": sweep("1/x")}, Context())
    assert widget.values == {"out0": 3}
    assert source_of(widget.spec).rows[:2] == [[0, None], [0.2, 5]]


def test_formulas_past_the_time_limit_are_refused():
    heavy = "+".join(["WORKDAY(x,90000)*0"] * 60)
    assert "could not be run within 1 s" in refusal(calculator("1") | {"schedule": sweep(heavy, "1200")})
    assert sample("bill-split").values["each"] == 36800


def test_a_chart_takes_its_rows_and_units_from_its_source():
    widget = sample("plans-chart", columns=["요금제", "월 요금 (USD)"])
    assert widget.spec["columns"] == ["요금제", "월 요금 (KRW)"]
    assert widget.spec["rows"] == [["베이직", 9900], ["프로", 29000], ["엔터프라이즈", 99000]]
    assert "from" not in widget.spec


def test_a_source_s_true_and_false_are_not_stored_as_numbers():
    widget = check({"form": "table", "from": "plans"}, Context({"plans": Source(["Plan", "SSO"], [["Pro", True]])}))
    assert json.dumps(widget.spec["rows"]) == '[["Pro", true]]'
    assert markdown(widget).endswith("| Pro | ✓ |")


def test_a_source_is_named_only_by_the_check():
    sales = Source(["Region", "Total (USD)"], [["East", 5]], "sales.csv", "SELECT 1", cut=True)
    widget = asked({"form": "table", "from": "sales"}, question="Sales?", sources={"sales": sales})
    assert markdown(widget).endswith("Only the first 1 rows are shown.\n\nSource: sales.csv\n\n`SELECT 1`")
    assert check(widget.spec, Context()) == widget
    assert asked(widget.spec, question="Again").spec["source"] == {"recalled": True}


def test_markdown_carries_the_worked_answer():
    assert markdown(asked(SPECS["bill-split"], question="128,000원을 네 명이")) == (
        "**저녁값 나누기**\n\n"
        "- 1인당: **₩36,800** (`each = total/people`)\n"
        "- 팁 포함: **₩147,200** (`total = bill*(1+tip/100)`)\n\n"
        "계산에 쓴 값:\n\n"
        "- 총액 (`bill`): ₩128,000\n"
        "- 팁 (`tip`): 15% *(가정)*\n"
        "- 인원 (`people`): 4명"
    )


def test_cells_stay_text_in_markdown():
    from markdown_it import MarkdownIt

    texts = ["<img src=x>", "a|b", "![i](http://x)", "**b** _c_ `d`", "~~e~~", "&amp;", "<1@x.org>", "2~3시간 < 5"]
    table = markdown(sample("plans", title="", columns=["A"], rows=[[text] for text in texts]))
    cells = [token.children for token in MarkdownIt("js-default", {"html": True}).parse(table) if token.children]
    assert [[(part.type, part.content) for part in cell] for cell in cells[1:]] == [[("text", text)] for text in texts]
