import json

import pytest

from renderers.check import check, source_of
from renderers.templates.template import Template, describe, load
from renderers.widget import Context, SpecError
from tests.renderers.samples import SPECS, asked, refusal

SPLIT = Template.model_validate(
    {
        "name": "split",
        "description": "Split a bill",
        "unless": ["tax", "세금"],
        "title": {"en": "Split", "ko": "나누기"},
        "inputs": [
            {"name": "bill", "label": "Bill", "value": 100, "min": 0, "max": 500, "unit": "currency"},
            {"name": "tip", "label": "Tip", "value": 0, "min": 0, "max": 30, "unit": "%", "optional": True},
            {"name": "people", "label": "Diners", "value": 2, "min": 1, "max": 20},
        ],
        "outputs": [{"name": "coins", "label": "Coins", "formula": "ROUND(bill*(1+tip%)*10^minor_digits)"}],
        "schedule": {
            "label": "Person",
            "to": "people",
            "series": [
                {
                    "label": "Pays",
                    "formula": "(INT(coins/people)+(x<=MOD(coins,people)))/10^minor_digits",
                    "unit": "currency",
                }
            ],
        },
    }
)
TEMPLATES = {"split": SPLIT}


def call(**values):
    return {"form": "calculator", "template": "split", "values": values}


def test_a_split_adds_up_in_the_question_s_currency():
    dollars = asked(call(bill=100, people=3), question="$100 for three", templates=TEMPLATES)
    won = asked(call(bill=1_000_000, people=3), question="백만 원을 셋이서", language="ko", templates=TEMPLATES)
    assert source_of(dollars.spec).rows == [[1, 33.34], [2, 33.33], [3, 33.33]]
    assert source_of(won.spec).rows == [[1, 333334], [2, 333333], [3, 333333]]
    assert (won.spec["title"], won.spec["inputs"][0]["max"]) == ("나누기", 2_000_000)


def test_a_missing_value_is_assumed_and_the_widget_reopens_without_the_template():
    widget = asked(call(bill=80), question="Split $80", templates=TEMPLATES)
    assert [one["name"] for one in widget.compiled["inputs"] if one["assumed"]] == ["tip", "people"]
    assert check(widget.spec, Context()) == widget


def test_only_a_template_is_called_prebuilt():
    widget = asked(call(bill=80), question="Split $80", templates=TEMPLATES)
    assert widget.compiled["prebuilt"]
    assert not asked(widget.spec, question="Split $80").compiled["prebuilt"]


@pytest.mark.parametrize(
    ("question", "spec", "reason"),
    [
        ("$80 for 4, plus a $5 corkage fee", call(bill=80, people=4), "“$5”, for which"),
        ("$80 for 4, plus a $4 corkage fee", call(bill=80, people=4), "“$4”, for which"),
        ("$80 for 4 with a 15% tip", call(bill=80, people=4, tip=0.15), "is 0.15 here"),
        ("$80 for 4, before taxes", call(bill=80, people=4), "“tax”, for which"),
        ("€80 for 4", call(bill=80, people=4) | {"currency": "USD"}, "the question has €80"),
        ("$80", call(bill=80, fee=5), "values.fee: split has only bill, tip, people."),
        ("$80", call(bill="80"), "values.bill: should be a number."),
        ("$80", call(bill=80) | {"currency": "dollars"}, "not an ISO currency code"),
        ("$80", call(bill=80) | {"template": "tips"}, "there is none named 'tips'"),
    ],
)
def test_a_template_is_never_forced(question, spec, reason):
    assert reason in refusal(spec, question=question, templates=TEMPLATES)


def test_a_model_is_told_what_a_template_takes_and_gives():
    told = "\n- split, a calculator: Split a bill. Takes bill in money, tip in %, people 'Diners'. Gives coins."
    assert describe([SPLIT]).endswith(told)


def test_a_spec_file_with_a_description_is_a_template(tmp_path):
    path = tmp_path / "dinner.json"
    path.write_text(json.dumps(SPECS["bill-split"] | {"description": "Dinner"}))
    widget = check({"template": "dinner", "values": {"people": 8}}, Context(templates={"dinner": load(path)}))
    assert widget.values["each"] == 18400
    path.write_text(json.dumps(SPECS["bill-split"]))
    with pytest.raises(SpecError, match=r"dinner\.json: description"):
        load(path)
