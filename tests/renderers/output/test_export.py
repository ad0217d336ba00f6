import pytest

from renderers.output.export import export
from renderers.widget import SpecError
from tests.renderers.samples import sample


def text(widget, format, state=None):
    return export(widget, format, state)[2].decode()


def test_a_file_is_named_after_its_title_in_any_script():
    assert export(sample("bill-split"), "html")[0] == "저녁값-나누기.html"
    assert export(sample("plans", title="../a\r\n"), "csv")[0] == "a.csv"
    assert export(sample("plans", title="?"), "md")[0] == "table.md"


def test_csv_has_plain_numbers_and_no_live_formulas():
    widget = sample("plans", columns=["이름", "값 (%)"], rows=[["=1+1", -15], ['a,"b"', None]])
    assert text(widget, "csv") == '\ufeff이름,값 (%)\r\n\'=1+1,-15\r\n"a,""b""",\r\n'


def test_a_calculator_is_saved_as_it_was_left():
    state = {"inputs": {"people": 32, "unknown": 1, "tip": "x"}}
    assert text(sample("bill-split"), "csv", state).splitlines()[2:4] == ["인원 (명),32", "1인당 (KRW),4600"]
    assert "**₩4,600**" in text(sample("bill-split"), "md", state)
    assert text(sample("bill-split"), "md").endswith("한 사람당 ₩36,800입니다.\n")


def test_a_form_without_cells_has_no_sheet():
    with pytest.raises(SpecError, match="a choice cannot be saved as"):
        export(sample("weekend"), "xlsx")


@pytest.mark.parametrize(("name", "budget"), [("plans", 900), ("weekend", 100), ("mortgage", 900), ("signups", 900)])
def test_a_standalone_file_is_within_its_budget(name, budget):
    assert len(export(sample(name), "html")[2]) <= budget * 1000


def test_a_calculator_with_no_plot_carries_no_chart_library():
    assert len(export(sample("bill-split"), "html")[2]) <= 250_000
