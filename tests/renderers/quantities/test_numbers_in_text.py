import pytest

from renderers.quantities import numbers_in_text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("128,000원을 네 명이서 팁 15% 얹어", [(128000, "KRW"), (4, "people"), (15, "%")]),
        ("12만 8천 원", [(128000, "KRW")]),
        ("12만8000원", [(128000, "KRW")]),
        ("1억 2천만 원을 30년", [(120_000_000, "KRW"), (30, "year")]),
        ("3억 5천 대출", [(350_000_000, "")]),
        ("2억 5000만원", [(250_000_000, "KRW")]),
        ("3천 500만 320만 410만", [(35_000_000, ""), (3_200_000, ""), (4_100_000, "")]),
        ("1.5억", [(150_000_000, "")]),
        ("3천5백 원", [(3500, "KRW")]),
        ("5만 3명", [(50000, ""), (3, "people")]),
        ("삼만 오천 원", [(35000, "KRW")]),
        ("천만 원", [(10_000_000, "KRW")]),
        ("셋이서 열두 달", [(3, "people"), (12, "month")]),
        ("1시간 반", [(1.5, "hour")]),
        ("사흘 동안", [(3, "day")]),
        ("영하 5도", [(-5, "")]),
        ("세금과 한도, 두통, 네 이름, 만약 이 원인", []),
        ("$1.2k and €3m", [(1200, "USD"), (3_000_000, "EUR")]),
        ("a 100m sprint on 64B", [(100, ""), (64, "")]),
        ("115k/mo at 5m/s", [(115000, ""), (5, "")]),
        ("2.5 million dollars", [(2_500_000, "USD")]),
        ("four people, twenty-five percent", [(4, "people"), (25, "%")]),
        ("two hundred and fifty bucks", [(250, "USD")]),
        ("between five and ten", [(5, ""), (10, "")]),
        ("two and a half hours", [(2.5, "hour")]),
        ("half a million", [(500_000, "")]),
        ("someone often attended", []),
        ("1 1/2 cups and ¾ cup", [(1.5, ""), (0.75, "")]),
        ("a 30-year loan at 6.1%.", [(30, "year"), (6.1, "%")]),
        ("5-10 days at -3", [(5, ""), (10, "day"), (-3, "")]),
        ("1.234,56 €", [(1234.56, "EUR")]),
        ("₹12,50,000", [(1_250_000, "INR")]),
        ("320, 410, 390", [(320, ""), (410, ""), (390, "")]),
    ],
)
def test_numbers_as_people_write_them(text, expected):
    assert [(figure.value, figure.unit) for figure in numbers_in_text.read(text)] == expected


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("a wage of 2000 from 2019 to 2024", [None, "date", "date"]),
        ("Q3 in 2024", ["name", "date"]),
        ("2024-01-05", ["date"] * 3),
        ("3월 5일", ["date"] * 2),
        ("a 403(b) and a W-2", ["name", "name"]),
        ("May -30, June 1.5, July 4", [None, None, "date"]),
        ("the 2nd", ["ordinal"]),
    ],
)
def test_numbers_that_measure_nothing(text, kinds):
    assert [figure.kind for figure in numbers_in_text.read(text)] == kinds


@pytest.mark.parametrize(("text", "reading"), [("6,1 %", 6.1), ("320,410", 410), ("128 000", 128000), ("1.200", 1200)])
def test_an_unclear_number_keeps_its_other_reading(text, reading):
    assert reading in numbers_in_text.values(text)


def test_a_span_holds_the_number_without_its_unit():
    text = "pay $1.2k over 18 months"
    assert [text[figure.start : figure.end] for figure in numbers_in_text.read(text)] == ["$1.2k", "18"]
