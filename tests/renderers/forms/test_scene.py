import pytest

from renderers.check import check, markdown
from renderers.formulas import engine
from renderers.widget import Context, SpecError
from tests.client import sample
from tests.renderers.samples import answer


def scene(inputs=(), **solid):
    part = {"shape": "box", "size": [1, 1, 1], **solid}
    return check({"form": "scene", "inputs": list(inputs), "groups": [{"parts": [part]}]}, Context())


def value(widget, term, **setting):
    values = {entry["name"]: entry["value"] for entry in widget.compiled["inputs"]} | {"t": 0} | setting
    return engine.calls(widget.compiled["code"], values, [["formula", term["formula"]]])[0][0]


def test_the_example_compiles_its_formulas_and_reopens_the_same():
    widget = check(sample("airplane"), Context())
    turn = widget.compiled["groups"][0]["turn"]
    assert [value(widget, term, pitch=10, yaw=20, roll=30) for term in turn] == [10, -20, -30]
    assert not widget.compiled["animated"]
    assert check(widget.spec, Context()) == widget


def test_markdown_names_the_parts_and_the_controls():
    text = markdown(check(sample("airplane"), Context()))
    assert "- Rudder: yaw" in text
    assert "| Pitch | 0° | -45° … 45° |" in text


def test_time_animates_unless_an_input_has_its_name():
    assert scene(at=["SIN(t)", 0, 0]).compiled["animated"]
    slider = {"name": "t", "label": "Time", "value": 0, "min": 0, "max": 9}
    assert not scene([slider], at=["SIN(t)", 0, 0]).compiled["animated"]


@pytest.mark.parametrize(
    ("solid", "reason"),
    [
        ({"at": [0, "hieght", 0]}, r"groups\[0\]\.parts\[0\]\.at\[1\]: unknown name hieght"),
        ({"size": [1, 1, "1/t"]}, r"size\[2\]: it divides by zero"),
        ({"size": [1, 1]}, r"parts\[0\]\.size"),
        ({"size": [1, 0, 0]}, "invisible"),
        ({"shape": "teapot"}, "shape"),
        ({"at": ['"left"', 0, 0]}, r"at\[0\]: it should give a number"),
    ],
)
def test_a_fault_is_named(solid, reason):
    with pytest.raises(SpecError, match=reason):
        scene(**solid)


@pytest.mark.parametrize(("driver", "driven"), [(12, 24), (9, 31), (40, 8)])
def test_the_gears_touch_and_turn_tooth_for_tooth(driver, driven):
    widget = check({"template": "gear-pair", "values": {"driver": driver, "driven": driven, "rpm": 10}}, Context())
    first, second = widget.compiled["groups"]
    diameters = [value(widget, group["parts"][0]["size"][0]) for group in (first, second)]
    assert value(widget, second["at"][0]) - value(widget, first["at"][0]) == sum(diameters) / 2
    turns = [(value(widget, g["turn"][2], t=60) - value(widget, g["turn"][2])) / 360 for g in (first, second)]
    assert turns == pytest.approx([-10, 10 * driver / driven])


def test_the_planets_years_are_the_real_ones():
    widget = check({"template": "solar-system", "values": {}}, Context())
    turns = [group["turn"][1] for group in widget.compiled["groups"][1:]]
    years = [360 / (value(widget, turn, day=365.25) - value(widget, turn)) for turn in turns]
    assert years == pytest.approx([0.2408, 0.6152, 1, 1.881, 11.86, 29.46, 84.01, 164.8], rel=1e-3)


def test_solids_and_prose_use_working_steps_but_prose_none_that_moves():
    block = (
        "```scene\nr = 2 | Reach (m)\nfar = d*2 | Far (m)\nd = r+1\nnow = t*d\nlater = now+1\nsphere 1 at "
        "far,later,0\n```\n"
    )
    made = answer(block + "From {=r} it gets to {=far}.")
    [(_, widget)] = made.widgets
    assert made.say == "From 2 m it gets to 6 m." and check(widget.spec, Context()) == widget
    assert [value(widget, term, t=2) for term in widget.compiled["groups"][0]["parts"][0]["at"][:2]] == [6, 7]
    with pytest.raises(SpecError, match="unknown name later"):
        answer(block + "{=later}")
