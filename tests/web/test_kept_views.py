"""A widget that is saved, or opened again, looks as it was left."""

import json

import pytest
from playwright.sync_api import expect

from renderers.check import check
from renderers.widget import Context
from tests.renderers.samples import sample
from tests.web.hosts import heard, in_page

FREE = {
    "form": "custom",
    "title": "Echo",
    "html": '<input aria-label="Name"><output></output><button>Later</button>',
    "jsExpressions": [
        """document.querySelector("input").oninput = (event) => {
      document.querySelector("output").textContent = event.target.value;
    };
    document.querySelector("button").onclick = () => setTimeout(() => sendPrompt("Too late"), 1100);"""
    ],
}


@pytest.mark.parametrize(("name", "key"), [("coast", "camera"), ("airplane", "orbit"), ("refund", "scale")])
def test_a_zoom_goes_on_from_where_it_was_left(page, name, key):
    def zoomed(state):
        frame, before = in_page(page, sample(name), state), json.dumps(state.get(key))
        frame.get_by_role("button", name="Zoom in").click()
        state = heard(page, f"m.state?.{key} && JSON.stringify(m.state.{key}) !== JSON.stringify({before})")[-1][
            "state"
        ]
        page.goto("about:blank")
        return state, {"camera": lambda one: one[2], "orbit": lambda one: one["zoom"], "scale": float}[key](state[key])

    state, first = zoomed({})
    assert zoomed(state)[1] == pytest.approx(first * 1.5)


def test_a_trip_stays_at_its_stop_and_a_scene_stays_paused(page):
    in_page(page, sample("coast"), {}).get_by_role("slider").press("ArrowRight")
    state = heard(page, "m.state?.stop")[-1]["state"]
    page.goto("about:blank")
    expect(in_page(page, sample("coast"), state).get_by_role("slider")).to_have_value("1")

    page.goto("about:blank")
    gears = check({"form": "scene", "template": "gear-pair"}, Context())
    in_page(page, gears, {}).get_by_role("button", name="Pause").click()
    state = heard(page, "m.state?.paused >= 0")[-1]["state"]
    page.goto("about:blank")
    expect(in_page(page, gears, state).get_by_role("button", name="Play")).to_be_visible()


def test_a_free_form_widget_keeps_its_fields_and_owns_up_to_a_late_send(page):
    in_page(page, check(FREE, Context())).frame_locator("iframe").get_by_label("Name").fill("Tea")
    state = heard(page, "m.state?.fields")[-1]["state"]
    page.goto("about:blank")
    frame = in_page(page, check(FREE, Context()), state)
    expect(frame.frame_locator("iframe").locator("output")).to_have_text("Tea")
    frame.frame_locator("iframe").get_by_text("Later").click()
    expect(frame.get_by_role("dialog").get_by_role("textbox")).to_have_value("Too late")
