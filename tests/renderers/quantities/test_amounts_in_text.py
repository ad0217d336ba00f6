import pytest

from renderers.quantities.amounts_in_text import quantities


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$3.60 a gallon at 28 mpg", [(3.6, "money/gal"), (28, "mi/gal")]),
        ("a monthly fee of $5", [(5, "money/month")]),
        ("the monthly payment on $5,000", [(5000, "money")]),
        ("5 ft 9 in and 1시간 30분", [(69, "in"), (90, "min")]),
        ("12 ft and 4 inches thick", [(12, "ft"), (4, "in")]),
        ("5 in a box, for a year", [(5, ""), (1, "year")]),
        ("14 cents per kWh", [(0.14, "money/kWh")]),
        ("12 by 14 ft, 8 high", [(12, "ft"), (14, "ft"), (8, "")]),
        ("30 pages a day and $45 on food a week", [(30, "/day"), (45, "money/week")]),
        ("a 10k run", [(10, "km")]),
        ("we run on 80k", [(80_000, "")]),
        ("my 401k", []),
        ("시속 90, 리터당 1,700원", [(90, "km/hour"), (1700, "money/L")]),
        ("한 달에 50만 원씩 3년, 한 사람당 얼마", [(500_000, "money/month"), (3, "year")]),
        ("높이 10인 원기둥", [(10, "")]),
    ],
)
def test_a_number_is_read_with_its_unit(text, expected):
    assert [(one.value, one.rate) for one in quantities(text)] == expected


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("18 months", "years", 1.5),
        ("98.6°F", "°C", 37),
        ("60 mph", "km/h", 96.56064),
        ("8 L/100km", "km/L", 12.5),
        ("121평", "m²", 400),
        ("70킬로", "lb", 154.323584),
        ("5 kg", "L", None),
    ],
)
def test_a_quantity_converts_only_within_its_dimension(text, unit, value):
    assert quantities(text)[0].to(unit) == pytest.approx(value)
