"""A drawing in the browser: where things are drawn, and how they are moved."""

import itertools
import math
import re

import pytest
from playwright.sync_api import expect

from renderers.output.document import standalone
from tests import servers
from tests.renderers.forms.test_drawing import SAMPLES, drawn, fenced
from tests.web.chat import Chat, swipe, violations

ON_A_CIRCLE = fenced(
    "a = 30 in 0 to 360 step 1 | Angle (°)",
    "circle (0,0) 1",
    "point (COS(RADIANS(a)),SIN(RADIANS(a))) | drag | {=a}",
)


def show(page, text, width=360):
    page.set_viewport_size({"width": width, "height": 800})
    page.set_content(standalone(drawn(text)))
    page.locator(".picture").wait_for()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


@pytest.mark.parametrize("text", SAMPLES, ids=lambda text: text.splitlines()[1])
def test_labels_are_apart_and_inside_and_it_starts_still_for_reduced_motion(page, text):
    page.emulate_media(reduced_motion="reduce")
    show(page, text)
    stage = page.locator(".picture").bounding_box()
    boxes = [label.bounding_box() for label in page.locator(".picture text.label").all()]
    for box in boxes:
        assert stage["x"] <= box["x"] and box["x"] + box["width"] <= stage["x"] + stage["width"]
    for a, b in itertools.combinations(boxes, 2):
        assert any(
            max(a[at], b[at]) + 3 >= min(a[at] + a[size], b[at] + b[size])
            for at, size in [("x", "width"), ("y", "height")]
        )
    expect(page.get_by_role("button", name="Pause")).to_have_count(0)
    assert violations(page.main_frame) == []


def test_a_curve_is_where_its_axes_say(page):
    show(page, fenced("x: -3 to 3 | Across", "curve (x,x^3-4*x)"), 800)
    ticks = page.locator("text.tick").evaluate_all(
        "all => all.map(tick => [tick, tick.getBBox()])"
        ".map(([tick, box]) => [tick.textContent, box.x + box.width / 2, box.y + box.height / 2])"
    )
    [(_, left, _)], [(_, right, _)] = ([tick for tick in ticks if tick[0] == text] for text in ("-2", "2"))
    [(_, _, low)], [(_, _, high)] = ([tick for tick in ticks if tick[0] == text] for text in ("-10", "10"))
    points = re.findall(r"([-\d.]+) ([-\d.]+)", page.locator(".curve .open").get_attribute("d"))
    assert len(points) > 300
    for across, up in points:
        x, y = (float(across) - left) / (right - left) * 4 - 2, (float(up) - low) / (high - low) * 20 - 10
        assert y == pytest.approx(x**3 - 4 * x, abs=0.5)


def test_a_pole_is_left_out_of_the_view_and_not_joined_across(page):
    show(page, fenced("x: -3 to 3", "curve (x,1/(x-0.503))"))
    assert page.locator(".curve .open").get_attribute("d").count("M") == 2
    assert max(abs(float(text)) for text in page.locator("text.tick").all_text_contents()) <= 10


def test_a_point_goes_round_its_circle_by_mouse_keys_and_touch(page):
    show(page, ON_A_CIRCLE)
    (x, y), grip, label = centre(page.locator(".circle .closed")), page.locator(".handle"), page.locator("text.label")
    drag(page, centre(grip), (x + 60 * math.cos(math.radians(-45)), y - 60 * math.sin(math.radians(-45))))
    expect(label).to_have_text("315°")
    grip.press("ArrowRight")
    expect(label).to_have_text("321°")
    swipe(page, [centre(grip), (x + 20, y + 80), (x, y + 80)])
    expect(label).to_have_text(re.compile("269°|270°|271°"))


def test_an_algorithm_steps_to_its_end_and_time_plays(page):
    show(page, SAMPLES[2])
    page.get_by_role("slider", name="Step").press("End")
    order = sorted(page.locator("text.label").all(), key=lambda label: centre(label)[0])
    assert [label.text_content() for label in order] == list("123456789")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".player b")).to_have_text("0")


def test_a_dragged_point_moves_the_prose_outlives_a_reload_and_is_saved(page, serve, provider):
    chat = Chat(page, serve(), provider)
    chat.ask("Draw it", fenced("x: 0 to 8", "y: 0 to 8", "A = (1,2)", "point A | drag | A") + "It is {=A.x} across.")
    grip = chat.widget().locator(".handle")
    grip.press("ArrowRight")
    moved = grip.get_attribute("aria-valuenow")
    assert float(moved) > 1
    expect(chat.turns.last).to_contain_text(f"It is {moved} across.")
    servers.wait_for(lambda: page.wait_for_timeout(50) or chat.stored()["controls"])
    page.reload()
    expect(chat.widget().locator(".handle")).to_have_attribute("aria-valuenow", moved)
    chat.widget().get_by_role("button", name="Save").click()
    with page.expect_download() as saving:
        chat.widget().get_by_role("button", name="Vector (.svg)").click()
    assert ">A</text>" in saving.value.path().read_text() and not chat.errors


def test_the_model_is_told_what_a_paused_frame_shows(page, serve, provider):
    chat = Chat(page, serve(), provider)
    chat.ask("Draw it", fenced("t = 0 to 200 step 1 | Flips", "half = t/2 | Heads", "point (t,half)"))
    chat.widget().get_by_role("slider", name="Flips").press("End")
    servers.wait_for(lambda: page.wait_for_timeout(50) or "Heads 100" in str(chat.stored()["controls"]))
    chat.ask("Why is it here?", "It is half.")
    told = "".join(str(message["content"]) for message in provider.fills[-1]["messages"])
    assert '"paused_at":["Flips 200","Heads 100"]' in told and "playhead" not in told
