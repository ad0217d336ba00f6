import threading

import pytest
from playwright.sync_api import expect

from renderers.check import check
from renderers.output.document import standalone
from renderers.widget import Context
from tests.provider import Reply
from tests.web.chat import alone, custom, free_form, inner, violations


@pytest.mark.parametrize("name", ["airplane", "mortgage"])
def test_a_sample_that_imports_a_library_draws_with_our_copy(page, name):
    content = inner(alone(page, free_form(name)))
    expect(content.locator("canvas")).not_to_have_attribute("width", "300")
    expect(content.locator("canvas[width]")).to_be_visible()
    assert page.get_by_role("alert").count() == 0 and violations(page) == []


def test_a_sample_s_form_starts_the_next_turn(chat, provider):
    content = chat.run(free_form("weekend"))
    provider.answer("강릉")
    content.get_by_label("바다").check()
    content.get_by_role("button", name="추천받기").click()
    expect(chat.turns).to_contain_text(["Show it", "바다"])


def test_the_ways_that_models_write_scripts_all_run(page):
    html = """<script src="https://d3js.org/d3.v7.min.js"></script><output></output>
        <button onclick="show(++count)">More</button>
        <script>addEventListener('DOMContentLoaded', () => show(count))</script>"""
    script = """import { Vector3 as V } from 'https://esm.sh/three@0.160';
        let count = new V(3, 4, 0).length();
        function show(n) { d3.select('output').text(`${n} ${token('accent')} ${window.waited}`) }"""
    content = inner(alone(page, custom(html, script, jsExpressions=["window.waited = await 'yes'"])))
    expect(content.locator("output")).to_contain_text("5 rgb(47, 91, 217)")
    content.get_by_role("button").click()
    expect(content.locator("output")).to_have_text("6 rgb(47, 91, 217) yes")


def test_a_draft_shows_the_placeholder_then_styled_content_and_runs_nothing(chat, provider):
    spec = {
        "initialHeight": 240,
        "placeholderMessages": ["Stacking blocks…"],
        "css": "h2 { color: rgb(1, 2, 3) }",
        "html": '<h2>Blocks</h2><img src=x onerror="this.remove()">' + "<br>" * 20,
        "jsFunctions": "document.querySelector('h2').append(' ran')",
    }
    reply = Reply.saying(spec | {"form": "custom"}, size=10)
    first, second = threading.Event(), threading.Event()
    reply.steps[23:23], reply.steps[11:11] = [second], [first]
    provider.answer(reply)
    chat.send("A game")
    card = chat.widget()
    expect(card.get_by_role("status")).to_have_text("Stacking blocks…")
    expect(card.locator("div.skeleton")).to_have_css("height", "240px")
    first.set()
    heading = card.frame_locator("iframe").locator("h2")
    expect(heading).to_have_css("color", "rgb(1, 2, 3)")
    expect(card.frame_locator("iframe").locator("img")).to_have_count(1)
    second.set()
    expect(heading).to_have_text("Blocks ran")


def test_a_run_time_error_shows_in_the_card_and_its_button_asks_for_a_repair(chat, provider):
    card = chat.show(custom("<p>Game</p>", jsExpressions=["startGame()"]))
    expect(card.get_by_role("alert")).to_contain_text("startGame is not defined")
    chat.errors.clear()
    provider.answer("Mended.")
    card.get_by_role("button", name="Ask for a repair").click()
    expect(chat.turns).to_contain_text(["Show it", "startGame is not defined"])


@pytest.mark.parametrize(
    "fields",
    [
        {"css": "div { min-height: 100vh; margin: 20px }"},
        {"css": "html, body, div { height: 100% } div { margin: 20px }"},
        {"jsFunctions": "a.style.cssText = 'margin: 20px; height: 100' + 'vh'"},
        {"jsFunctions": "(onresize = () => a.style.height = innerHeight + 40 + 'px')()"},
    ],
)
def test_content_as_tall_as_its_frame_does_not_grow_for_ever(page, fields):
    inner(alone(page, custom("<div id=a>Tall</div>") | fields))
    page.wait_for_timeout(700)
    assert 200 <= page.locator("iframe").bounding_box()["height"] < 400


def test_the_frame_follows_content_that_grows_and_shrinks(page):
    content = inner(
        alone(page, custom("<details><summary>More</summary><div style='height: 500px'></div></details><br><br>"))
    )
    frame = page.locator("iframe")
    for height in ("563px", "63px", "563px", "63px"):
        content.get_by_text("More").click()
        expect(frame).to_have_css("height", height)


def test_it_also_runs_in_a_host_that_forbids_eval(page):
    html = standalone(
        check(custom("<button onclick=more(this)>0</button>", "const more = b => b.innerText++"), Context())
    )
    page.set_content(html.replace("'unsafe-eval'", ""))
    button = page.frame_locator("iframe").get_by_role("button")
    button.click()
    expect(button).to_have_text("1")


FOLLOWING = """\
```calculator
# Pace
speed = 4 in 0 to 10 | Speed
start = 2026-03-01 | Start
time = 12/speed | Time
```
```custom
reads: speed, time, start
<output></output> <button onclick="localStorage.laps=++laps;show()">Lap</button>
<script>onValues(values => { now = values; show() })
let now, laps = Number(localStorage.getItem('laps'))
function show() { document.querySelector('output').value = `${now.speed} ${now.time} ${now.start} ${laps}` }</script>
```"""


def test_it_follows_a_calculator_and_keeps_its_storage_through_a_reload_and_in_a_file(chat, provider, tmp_path):
    chat.ask("A lap counter at a speed of 4 from 2026-03-01", FOLLOWING)
    content = inner(chat.widget(1))
    expect(content.locator("output")).to_have_text("4 3 2026-03-01 0")
    for speed, time in (("0", "null"), ("6", "2")):
        chat.widget(0).get_by_role("textbox", name="Speed").fill(speed)
        expect(content.locator("output")).to_have_text(f"{speed} {time} 2026-03-01 0")
    with chat.page.expect_response(lambda response: 'laps\\":\\"3' in (response.request.post_data or "")):
        content.get_by_role("button").click(click_count=3)
    chat.page.reload()
    expect(inner(chat.widget(1)).locator("output")).to_have_text("6 2 2026-03-01 3")
    with chat.page.expect_download() as saved:
        chat.save("Save this answer", "html")
    saved.value.save_as(tmp_path / "saved.html")

    chat.ask("Mend it", "```custom\nedit: custom1\n<p id=a></p><script>onValues(v => a.append(v.time))</script>\n```")
    expect(inner(chat.widget(2)).locator("p")).to_have_text("2")
    assert "storage" not in provider.fills[-1]["messages"][-1]["content"]

    chat.page.goto((tmp_path / "saved.html").as_uri())
    calculator, card = (chat.page.locator("iframe").nth(at).content_frame for at in (0, 1))
    calculator.get_by_role("textbox", name="Speed").fill("3")
    expect(card.locator("iframe").content_frame.locator("output")).to_have_text("3 4 2026-03-01 3")


def test_its_storage_is_bounded_and_loses_nothing_when_it_is_full(page):
    script = """localStorage.setItem('a', 1); localStorage.b = 2; localStorage.c = 3; delete localStorage.c
        try { localStorage.setItem('a', 'x'.repeat(20_000)) }
        finally { out.append(JSON.stringify({ ...localStorage }), localStorage.length, localStorage.getItem('c')) }"""
    expect(inner(alone(page, custom("<p id=out>:</p>", script))).locator("p")).to_have_text(':{"a":"1","b":"2"}2null')
    expect(page.get_by_role("alert")).to_contain_text("localStorage holds 20000 characters")
