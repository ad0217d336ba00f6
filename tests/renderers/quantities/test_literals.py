import pytest

from renderers.quantities import literals


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("40", 40, ""),
        ("-0.5", -0.5, ""),
        ("+3", 3, ""),
        ("1,200", 1200, ""),
        ("$1,200.50", 1200.5, "USD"),
        ("-$5", -5, "USD"),
        ("15%", 15, "%"),
        ("6,1 %", 6.1, "%"),
        ("80k", 80_000, ""),
        ("$1.2m", 1_200_000, "USD"),
        ("1 200,50 €", 1200.5, "EUR"),
        ("1'200.50 CHF", 1200.5, "CHF"),
        ("9,900원", 9900, "KRW"),
        ("3억", 300_000_000, ""),
        ("3.5 kg", 3.5, "kg"),
        ("30 years", 30, "years"),
    ],
)
def test_a_value_is_read_with_its_unit(text, value, unit):
    assert literals.read(text) == (value, unit)


@pytest.mark.parametrize(
    "text", ["", "007", "1,5", "2031-06-14", "four", "3rd", "Q3", "2-3", "5 stars", "$5 kg", "1" * 19]
)
def test_anything_else_is_no_value(text):
    assert literals.read(text) is None
