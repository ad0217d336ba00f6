from playwright.sync_api import expect

from tests.client import sample
from tests.web.chat import alone, swipe, violations


def spots(widget):
    """Where each label points on the screen, with y upward."""
    pairs = widget.locator(".callout").evaluate_all(
        "all => all.map(one => [one.textContent, one.firstChild.getPointAtLength(0)]).map(([n, p]) => [n, [p.x, -p.y]])"
    )
    return {name.partition(":")[0]: spot for name, spot in pairs}


def test_the_airplane_turns_the_right_way(chat):
    widget = chat.show(sample("airplane"))
    expect(widget.locator(".callout")).to_have_count(4)
    level = spots(widget)
    assert level["Ailerons"][0] > level["Cockpit"][0], "the label is on the right wing"

    def moved(name):
        field = widget.get_by_role("textbox", name=name)
        field.fill("25")
        turned = spots(widget)
        field.fill("0")
        return {part: (x - level[part][0], y - level[part][1]) for part, (x, y) in turned.items()}

    pitch, roll, yaw = moved("Pitch"), moved("Roll"), moved("Yaw")
    assert pitch["Cockpit"][1] > 10 and pitch["Rudder"][1] < -10
    assert roll["Ailerons"][1] < -10 and roll["Rudder"][0] > 5
    assert yaw["Cockpit"][0] > 10 and yaw["Rudder"][0] < -10
    assert violations(widget) == []


def test_it_orbits_by_mouse_keys_and_touch_and_goes_back(page):
    widget = alone(page, sample("airplane"))
    view, start = widget.get_by_role("application"), spots(widget)
    picture = view.screenshot()
    view.drag_to(view, source_position={"x": 100, "y": 150}, target_position={"x": 160, "y": 150}, steps=3)
    dragged = spots(widget)
    assert dragged != start and view.screenshot() != picture
    view.press("ArrowUp")
    assert spots(widget) not in (start, dragged)
    widget.get_by_role("button", name="Fit to view").click()
    assert spots(widget) == start
    swipe(page, [(300, 250), (340, 250), (380, 250)])
    assert spots(widget) != start


def test_time_moves_a_scene_unless_motion_is_reduced(page):
    page.emulate_media(reduced_motion="reduce")
    widget = alone(page, {"form": "scene", "template": "solar-system", "values": {}})
    line = widget.locator(".callout", has_text="Earth").locator("path")
    start = line.get_attribute("d")
    page.wait_for_timeout(200)
    assert line.get_attribute("d") == start
    widget.get_by_role("button", name="Play").click()
    expect(line).not_to_have_attribute("d", start)
    assert violations(widget) == []


def test_a_part_whose_formula_fails_is_hidden_with_a_reason(page):
    inputs = [{"name": "n", "label": "Count", "value": 1, "min": 0, "max": 5}]
    parts = [{"shape": "box", "size": ["1/n", 1, 1], "label": "Slice"}]
    widget = alone(page, {"form": "scene", "title": "Slices", "inputs": inputs, "groups": [{"parts": parts}]})
    widget.get_by_role("textbox", name="Count").fill("0")
    expect(widget.get_by_role("status")).to_contain_text("its formula has no value")
    assert spots(widget) == {}
