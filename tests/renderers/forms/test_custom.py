import json
import random
from dataclasses import replace

import pytest
from jiter import from_json

from renderers import forms
from renderers.answer import moving
from renderers.answer.edits import lines_of
from renderers.check import check, draft_of, markdown
from renderers.widget import Context, SpecError
from tests.client import sample
from tests.renderers.samples import answer, reasons, with_orders
from tests.web.chat import ROOT, custom, free_form

WORKING = sorted({path.stem for path in (ROOT / "bench/freeform").glob("*.json")} - {"coast", "plans"})


@pytest.mark.parametrize("name", WORKING)
def test_a_model_written_sample_passes_and_reopens_the_same(name):
    widget = check(free_form(name), Context())
    assert check(widget.spec, Context()) == widget
    assert len(json.dumps(widget.spec)) < 20_000, "a library is never stored"


@pytest.mark.parametrize(
    ("spec", "library"),
    [
        (free_form("coast"), "leaflet"),
        (custom("<p>", "import('gsap')"), "gsap"),
        (custom("<p>", "import('three/addons/loaders/GLTFLoader.js')"), "GLTFLoader"),
        (
            custom('<script src="https://unpkg.com/@tweenjs/tween.js@23/dist/tween.umd.js"></script>'),
            "@tweenjs/tween.js",
        ),
    ],
)
def test_a_library_that_we_do_not_supply_is_named(spec, library):
    with pytest.raises(SpecError, match=f"the library {library} is not available"):
        check(spec, Context())


@pytest.mark.parametrize(
    ("spec", "reason"),
    [
        (custom("<p>", "function f( {"), "jsFunctions: SyntaxError"),
        (custom("<p>", "}); (function () {"), "jsFunctions: SyntaxError"),
        (custom("<p>", jsExpressions=["go();", "go(;"]), r"jsExpressions\[1\]: SyntaxError"),
        (custom("<script>let = = 1</script>"), "html: SyntaxError"),
        (custom("<p>", "const a = 1", jsExpressions=["const a = 2"]), "together with jsFunctions"),
        (custom("<p>", "const a = await f()"), "async function"),
        (custom("<p>", "(" * 100_000), "jsFunctions"),
        (custom("<p>", "1" * 200_001), "at most 200000"),
    ],
)
def test_a_fault_in_the_script_is_named(spec, reason):
    with pytest.raises(SpecError, match=reason):
        check(spec, Context())


def test_the_check_runs_none_of_the_script():
    assert check(custom("<p>", "while (true) {}", jsExpressions=["missing()"]), Context()).form == "custom"


def test_only_a_library_that_is_used_is_supplied():
    plain, charted = (len(check(custom("<p>", code), Context()).compiled["script"]) for code in ("", "new Chart(a)"))
    assert plain < 3000 < 100_000 < charted


def test_markdown_has_the_widget_s_text_and_none_of_its_code():
    text = markdown(
        check(custom("<h2>Snake <b>II</b></h2><style>p{}</style><p>Use keys</p><script>a</script>"), Context())
    )
    assert text.endswith("- Snake II\n- Use keys")


@pytest.mark.parametrize("name", ["refund", "coast", "airplane", "free-form"])
def test_every_prefix_of_a_spec_has_a_draft(name):
    spec = free_form("weekend") if name == "free-form" else sample(name)
    form, text = forms.get(spec.pop("form")), json.dumps(spec).encode()
    for end in range(1, len(text), 3):
        draft = draft_of(form.name, from_json(text[:end], partial_mode="trailing-strings"), Context())
        assert "say" not in draft["draft"] and draft["height"] > 40


def reading(lines, names, before=""):
    return f"{before}```calculator\n{lines}\n```\n```custom\nreads: {names}\n<p>Hello</p>\n```"


def given(text, context=None):
    return [*answer(text, context).widgets][-1][1].compiled["held"]


@pytest.mark.parametrize("seed", range(4))
def test_it_is_given_exactly_the_values_that_no_query_reaches(seed):
    draw, lines, tainted = random.Random(seed), ["a = 2", "b = 3", "q = (SELECT count(*) FROM orders)"], {"q"}
    names = ["a", "b", "q"]
    for name in ("c", "d", "e", "f", "g", "h"):
        x, y = draw.sample(names, 2)
        lines.append(f"{name} = " + draw.choice([f"{x}+{y}", f"IF({x}>1,{y},0)", f"MAX({x},{y})"]))
        names.append(name)
        tainted |= {name} if {x, y} & tainted else set()
    first = "```calculator\n" + "\n".join(lines[:6]) + "\n```\n"
    for name in names:
        text = reading("\n".join(lines[6:]), name, first)
        if name in tainted:
            assert "may not read" in reasons(text, with_orders())
        else:
            assert list(given(text, with_orders())) == [name]


COUNT = "(SELECT count(DISTINCT region) FROM orders)"


@pytest.mark.parametrize(
    ("before", "lines"),
    [
        ("```table\nSELECT sum(amount) AS total FROM orders\n```\n", "x = SUM(total)*2"),
        ("```table\nfrom: orders\n```\n", "x = SUM(amount)"),
        ("```table\nSELECT sum(amount) AS x FROM orders\n```\n", "y = 1\nz = y*2"),
        ("```table\nItem | Cost\nA | 1\nB | 2\n```\n", "x = SUM(Cost)"),
        ("```analysis\ntype: distribution\nSELECT amount FROM orders\n```\n", "x = mean+1"),
        ("", f"n = {COUNT}\nx = 1 to n step 1\ny = x*2"),
        ("", f"n = {COUNT}\ni = 1 to n step 1\ny = i*2\nx = SUM(y)"),
        ("", f"n = {COUNT}\ni = 1 to 20 step n\nx = PREV(x,0)+1"),
        ("", f"i = 1 to {COUNT} step 1\ny = PREV(y,0)+1\nx = LAST(y)"),
    ],
)
def test_no_other_way_leads_from_data_to_its_code(before, lines):
    assert "may not read" in reasons(reading(lines, "x", before), with_orders())


def test_of_an_earlier_answer_it_reads_only_what_is_known_to_be_free_of_data():
    old = answer(f"```calculator\nrate = 5\nn = {COUNT}\nboth = n*rate\n```", with_orders()).graph.widgets
    context = replace(with_orders(), earlier={"calculator9": {"calculator9": old["calculator1"]}})
    assert given(reading("a = 1\nb = a*2", "calculator9.rate"), context) == {"calculator9.rate": 5}
    for name in ("calculator9.both", "b"):
        assert "may not read" in reasons(reading("a = 1\nb = a*calculator9.n", name), context)


def test_its_values_follow_a_move_and_reopen_with_no_calculator_at_hand():
    made = answer(reading("# Loan\nrate = 5\ni = 1 to 3 step 1\ny = i*rate", "[Loan].rate, y"))
    widget = moving.at(made, {"calculator1": {"rate": 7}}, Context()).blocks[1].widget
    assert check(widget.spec, Context()).compiled["held"] == {"Loan.rate": 7, "y": [7, 14, 21]}
    assert "reads: [Loan].rate, y" in lines_of(widget)
