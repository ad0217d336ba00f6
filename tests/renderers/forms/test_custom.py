import json

import pytest
from jiter import from_json

from renderers import forms
from renderers.check import check, draft_of, markdown
from renderers.widget import Context, SpecError
from tests.client import sample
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
