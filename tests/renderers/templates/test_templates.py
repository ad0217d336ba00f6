"""Every template's worked cases, whose results come from outside our engine."""

import re

import pytest

from renderers.check import check, markdown
from renderers.templates.template import builtin
from renderers.widget import Context

CALCULATORS = [name for name, template in builtin().items() if template.form == "calculator"]


@pytest.mark.parametrize("name", CALCULATORS)
def test_a_template_gives_the_results_of_its_cases(name):
    template = builtin()[name]
    shown = {output["name"] for output in template.outputs if not output.get("hidden")}
    assert len(template.cases) >= 2
    for case in template.cases:
        call = {"template": name, "values": case.values, "currency": case.currency}
        values = check(call, Context(language="en")).values
        assert case.expect.keys() == shown
        for key in shown:
            assert values[key] == pytest.approx(case.expect[key], rel=1e-8, abs=1e-9), (key, case.values)


@pytest.mark.parametrize("name", CALCULATORS)
def test_a_template_speaks_korean(name):
    widget = check({"template": name, "values": {}}, Context(language="ko"))
    assert re.search("[가-힣]", widget.spec["title"])
    assert "{" not in widget.say
    assert builtin()[name].questions.keys() == {"en", "ko"}


@pytest.mark.parametrize(("currency", "shares"), [("USD", ["33.34", "33.33", "33.33"]), ("KRW", ["34", "33", "33"])])
def test_the_shares_of_a_bill_add_up_to_the_smallest_coin(currency, shares):
    widget = check({"template": "bill-split", "values": {"bill": 100, "people": 3}, "currency": currency}, Context())
    assert re.findall(r"(?m)^\| \d \| \D*([\d.]+) \|$", markdown(widget)) == shares


def test_a_bill_is_split_among_more_people_than_a_schedule_has_rows():
    assert check({"template": "bill-split", "values": {"bill": 10_000, "people": 5000}}, Context()).values["each"] == 2


def test_units_options_and_solids_are_translated():
    def spec(name):
        return check({"template": name}, Context(language="ko")).spec

    assert spec("gear-pair")["inputs"][0]["unit"] == "개"
    assert spec("gear-pair")["groups"][0]["parts"][0]["label"] == "구동 기어"
    assert [option["label"] for option in spec("convert-energy")["inputs"][1]["options"]][::5] == ["줄", "BTU"]
