import pytest

from renderers.widget import Source

PLANS = {"table1": Source(["Plan", "Price (USD)", "Seats"], [["Solo", 8, 1], ["Duo", 14, 2]])}


@pytest.mark.parametrize(
    ("question", "kind", "rows"),
    [
        ("Chart this: apples (12), figs (7)", "bar", [["Apples", 12], ["Figs", 7]]),
        ("Plot Jan 5, Feb 8, Mar 13", "line", [["Jan", 5], ["Feb", 8], ["Mar", 13]]),
        ("Graph 60% rent and 40% food", "pie", [["Rent", 60], ["Food", 40]]),
        ("My 2024 spending: travel 3200, gifts 950", "bar", [["Travel", 3200], ["Gifts", 950]]),
        ("We had 12 in 2020, 19 in 2021 and -3 in 2022", "line", [[2020, 12], [2021, 19], [2022, -3]]),
        ("Nov to Jan. Web: 1, 2, 3. App: 4, 5, 6.", "line", [["Nov", 1, 4], ["Dec", 2, 5], ["Jan", 3, 6]]),
        ("Sales were 10, 12 and 19 million from 2020 to 2022", "line", [[2020, 10], [2021, 12], [2022, 19]]),
        ("Ages: 18-24: 120, 25+: 340", "bar", [["18-24", 120], ["25+", 340]]),
        ("1분기 3억, 2분기 4억 2천만 막대로", "bar", [["1분기", 300_000_000], ["2분기", 420_000_000]]),
        ("Chart, biggest first: tea 4, milk 9", "bar", [["Milk", 9], ["Tea", 4]]),
        ("Chart this: iPhone 14 120, iPhone 15 180", "bar", [["iPhone 14", 120], ["iPhone 15", 180]]),
        ("Scatter (1, 52), (2, 58.5)", "scatter", [[1, 52], [2, 58.5]]),
    ],
)
def test_a_chart_has_exactly_the_persons_data(arrange, question, kind, rows):
    spec = arrange("chart", question)
    assert (spec["type"], spec["rows"]) == (kind, rows)


@pytest.mark.parametrize(
    ("question", "columns", "rows"),
    [
        (
            "Basic is $9/mo with 3 users and 500 GB. Pro is $29/mo with 15 users and 2 TB.",
            ["Item", "Amount (USD/month)", "Users", "Size (GB)"],
            [["Basic", 9, 3, 500], ["Pro", 29, 15, 2000]],
        ),
        (
            "Compare iPhone 15 ($799, 171 g) and Pixel 8 ($699, 187 g)",
            ["Item", "Amount (USD)", "Weight (g)"],
            [["iPhone 15", 799, 171], ["Pixel 8", 699, 187]],
        ),
        ("Ann math 90 art 70; Bob art 60 math 80", ["Item", "Math", "Art"], [["Ann", 90, 70], ["Bob", 80, 60]]),
        (
            "Columns name, age, city: Ann 31 Oslo, Bob 45 Lima",
            ["Name", "Age", "City"],
            [["Ann", 31, "Oslo"], ["Bob", 45, "Lima"]],
        ),
        (
            "라이트는 월 5,000원에 사용자 2명, 메일 지원. 프로는 월 2만 원에 10명, 전화 지원.",
            ["항목", "금액 (KRW/월)", "사용자 (명)", "지원"],
            [["라이트", 5000, 2, "메일 지원"], ["프로", 20000, 10, "전화 지원"]],
        ),
    ],
)
def test_a_table_lines_up_the_fields_of_each_item(arrange, question, columns, rows):
    spec = arrange("table", question)
    assert (spec["columns"], spec["rows"]) == (columns, rows)


@pytest.mark.parametrize(
    "question",
    [
        "Chart the GDP of France",
        "Plot January to June: 5, 6, 7, 8",
        "Web: 1, 2, 3. App: 4, 5, 6, 7.",
        "Chart the running total: Mon 3, Tue 4, Wed 5",
        "Chart this: rope 3 kg, chain 4 km",
        "Ann has 12 apples. Bob has 5 apples. How many do they have?",
        "I have 3 kids and each gets $10 a week allowance. Per year?",
        "Chart only the cheapest",
        "Chart the top 1",
        "Chart " + "a 1, " * 50_000,
    ],
    ids=lambda question: question[:40],
)
def test_what_is_not_given_whole_is_declined(arrange, question):
    assert arrange("chart", question, sources=PLANS) is None


@pytest.mark.parametrize(
    ("question", "kind", "series"),
    [("이걸 차트로 바꿔 줘", "bar", "Price (USD)"), ("Now a pie of the seats", "pie", "Seats")],
)
def test_a_follow_up_refers_to_the_rows_and_does_not_type_them_again(arrange, question, kind, series):
    spec = arrange("chart", question, sources=PLANS)
    assert (spec["from"], spec["type"], spec["columns"], "rows" in spec) == ("table1", kind, ["Plan", series], False)
