"""A drawing's lines, its formulas over several ranges, and its check."""

import math
import random
from itertools import pairwise

import pytest
from pytest import approx

from renderers import forms
from renderers.answer import moving
from renderers.check import check, markdown
from renderers.grounding.conversation import Conversation
from renderers.widget import Context, SpecError
from tests.renderers.answer.test_edits import edited
from tests.renderers.grounding.doubted import questions
from tests.renderers.samples import ROOT, answer, reasons, with_orders

SAMPLES = (ROOT / "tests/samples/drawings.md").read_text("utf-8").split("\n\n")


def fenced(*lines):
    return "```drawing\n" + "\n".join(lines) + "\n```\n"


def drawn(text, context=None):
    return list(answer(text, context).widgets)[-1][1]


def value(*lines):
    """That of the line named `out`."""
    return drawn(fenced(*lines, "point (0,0)")).scopes[0].nodes["out"].value()


@pytest.mark.parametrize("text", SAMPLES, ids=lambda text: text.splitlines()[1])
def test_a_sample_opens_again_and_its_lines_give_the_same_drawing(text):
    widget = drawn(text)
    assert check(widget.spec, Context(has_passed=True)).compiled == widget.compiled
    assert drawn(fenced(forms.get("drawing").write(widget.spec).text)).compiled == widget.compiled
    assert "cannot be shown here" in markdown(widget)


@pytest.mark.parametrize("seed", range(15))
def test_ranges_that_meet_agree_with_loops(seed):
    draw = random.Random(seed)
    n, m, a, b = draw.randint(2, 6), draw.randint(1, 5), draw.randint(-3, 3), draw.randint(1, 4)
    lines = [f"i = 1 to {n} step 1", f"j = i to i+{m} step 1", f"cell = {a}*i-j^2/{b}", "row = SUM(cell)"]
    rows = [sum(a * i - j**2 / b for j in range(i, i + m + 1)) for i in range(1, n + 1)]
    assert value(*lines, "out = MAX(row)") == approx(max(rows))
    assert value(*lines, "out = row") == approx(rows)

    lines = [f"t = 0 to {m} step 1", "held = PREV(held,k)*0.5+t", f"k = 1 to {n} step 1", "out = SUM(held)"]
    held, totals = list(range(1, n + 1)), []
    for time in range(m + 1):
        held = [before * 0.5 + time for before in held]
        totals.append(sum(held))
    assert value(*lines) == approx(totals)


@pytest.mark.parametrize("seed", range(10))
def test_the_sample_of_quicksort_sorts(seed):
    numbers = random.Random(seed).choices(range(1, 20), k=seed + 2)
    text = SAMPLES[2].replace("7,2,9,4,8,1,6,3,5", ",".join(map(str, numbers)))
    assert drawn(text).spec["inputs"][0]["value"] == numbers
    frames = drawn(
        text.replace("i = 1 to", "end = IFERROR(IF(ROWS(todo)=0,SUMPRODUCT(a,SEQUENCE(ROWS(a))),0),0)\ni = 1 to")
    )
    assert max(frames.scopes[0].nodes["end"].value()) == sum(at * cell for at, cell in enumerate(sorted(numbers), 1))


@pytest.mark.parametrize(
    ("lines", "wanted"),
    [
        (["a = 3", "out = -a^2+2^-1"], -8.5),
        (["out = COS(pi)+LN(e)"], 0),
        (["e = 0.5", "out = e"], 0.5),
        (["P = (1,2)", "Q = 2*P+(10,20)", "out = Q.x*100+Q.y"], 1224),
        (["f(x) = x^2", "g(x,y) = f(x+1)-f(y)", "out = g(f(2),3)+f(-1)"], 17),
        (["T(p) = (-p.y,p.x)", "P = (1,2)", "Q = T(T(P)+(0,1))", "out = Q.x*10+Q.y"], -22),
        (["P = IF(1>2,(1,2),(3,MAX(4,5)))", "out = P.y"], 5),
        (["a = {4,8,15}", "out = HSTACK(SWAP(a,1,3),PUT(a,2,0),TAKE(a,-1),DROP(a,3))"], [15, 8, 4, 4, 0, 15, 15]),
        (["a = {4,8,15}", "out = INDEX(SORT(-a),FILTER(SEQUENCE(3),a>5))"], [-8, -4]),
        (['out = "a^b (c,d) pi"'], "a^b (c,d) pi"),
    ],
)
def test_places_functions_and_lists(lines, wanted):
    assert value(*lines) == approx(wanted)


def test_random_shares_are_even_and_unrelated():
    shares = value("i = 1 to 2000 step 1", "out = RAND(i,1)")
    others = value("i = 1 to 2000 step 1", "out = RAND(i,2)")
    assert max(abs(share - at / 2000) for at, share in enumerate(sorted(shares))) < 1.63 / math.sqrt(2000)
    for pairs in (zip(shares, others, strict=True), pairwise(shares)):
        assert abs(sum((a - 0.5) * (b - 0.5) for a, b in pairs) * 12 / 2000) < 0.07


@pytest.mark.parametrize(
    "lines",
    ["circle (1,2) 3", "circle 3 at 1,2", "circle at (1, 2) radius 3", "circle (1,2) r=3", "P = (1,2)\ncircle P, 3"],
)
def test_a_shapes_numbers_may_be_written_in_several_ways(lines):
    view = drawn(fenced(lines)).compiled
    formulas = [view["code"]["formulas"][at] for at in view["marks"][0]["terms"]]
    assert formulas in ([1, 2, 3], ["P__x", "P__y", 3])


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["x: 0 to 1", "point (5,5)"], "Nothing is in view"),
        (["point (1,1) if 1>2"], "Nothing is in view"),
        (["curve (x,SQRT(-1-x^2))"], "no numeric answer"),
        (["point (t,1) | red | {=1/0*t}"], "divides by zero"),
        (["t = 0 to 9 step 1", "a = PREV(a,0)+INDEX({1,2},t+1)", "point (a,0)"], "at t=2"),
        (["t = 0 to 100 step 0.001", "point (t,t)"], "larger step"),
        (["i = 1 to 99 step 1", "j = 1 to 99 step 1", "point (i,j)"], "Use fewer"),
        (["x = 0 to 1", "point (x,x)"], "only a curve or an area"),
        (["a = PREV(a,1)", "point (a,t)"], "PREV needs a range"),
        (["f(x) = f(x-1)", "point (f(1),1)"], "too deeply"),
        (["arrow (0,0)"], "two places"),
        (["point (1,2) | drag"], "must read a slider"),
        (["a = b", "b = a", "point (a,b)"], "cycle"),
    ],
)
def test_what_cannot_be_drawn_is_an_error(lines, message):
    assert message in reasons(fenced(*lines))


def test_in_a_calculator_a_minus_before_a_power_is_an_error():
    assert "could mean two things" in reasons("```calculator\nx = 2\ny = EXP(-x^2/2)\n```")


def test_a_calculator_has_none_of_its_functions():
    assert "unknown function SWAP" in reasons("```calculator\na = {1,2}\nb = SUM(SWAP(a,1,2))\n```")


def test_it_reads_other_blocks_and_queries_and_prose_follows_its_points():
    text = "```calculator\nk = 2 | Scale\n```\n" + fenced(
        "A = (1,2)", "most = (SELECT max(qty) FROM orders)", "far = k*A.y+most | Far", "point A | drag", "point (0,far)"
    )
    first = answer(text + "It is {=far}, from {=A.x}.", with_orders())
    assert first.say.endswith("It is 12, from 1.")
    moved = moving.at(first, {"calculator1": {"k": 3}, "drawing1": {"A_x": 7, "A_y": 5}}, with_orders())
    assert moved.say.endswith("It is 23, from 7.")


BARS = fenced(
    "x: 0 to 3 | Length", "i = 1 to 3 step 1", "rect (i-1,0) (i,i) | orange | bar", "point (0,1)", "point (0,2)"
)


def after_edit(*lines):
    return edited(BARS, fenced("edit: drawing1", *lines)).blocks[0]


def test_an_edit_replaces_the_shape_of_its_kind_and_colour_and_keeps_its_labels():
    spec = after_edit(
        "x: 0 to 9", "rect (i-1,0) (i,i-1) | orange", "+ point (0,3)", "rect (0,0) (1,1) | red"
    ).widget.spec
    assert [(shape["places"], shape.get("label")) for shape in spec["shapes"]] == [
        ("(i-1,0) (i,i-1)", "bar"),
        ("(0,1)", None),
        ("(0,2)", None),
        ("(0,3)", None),
        ("(0,0) (1,1)", None),
    ]
    assert spec["x"] == {"start": "0", "to": "9", "label": "Length"}


def test_an_edit_that_could_mean_two_shapes_is_refused():
    with pytest.raises(SpecError, match="could replace 2 shapes"):
        after_edit("point (0,5)")
    assert len(after_edit("drop: point (0,1)", "+ point (0,5)").widget.spec["shapes"]) == 3


def test_a_small_count_in_the_question_is_no_value_for_a_slider():
    text = fenced("lam = 4 in 2 to 8 | Wavelength (m)", "curve (x,SIN(x/lam))")
    assert not questions(text, Conversation("Show two waves making a standing wave."))
    assert "3 m" in questions(text, Conversation("Show a wave with a wavelength of 3 m."))
