"""Drives the chat page as a person does."""

import base64
import json
from pathlib import Path

from playwright.sync_api import expect

from renderers.check import check
from renderers.output.document import standalone
from renderers.widget import Context

ROOT = Path(__file__).parents[2]
AXE = ROOT / "web/node_modules/axe-core/axe.min.js"
PIXEL = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg=="
)

expect.set_options(timeout=20_000)


def free_form(name):
    return {"form": "custom", **json.loads((ROOT / f"bench/freeform/{name}.json").read_bytes())["arguments"]}


def custom(html, script="", **fields):
    return {"form": "custom", "initialHeight": 200, "html": html, "jsFunctions": script, **fields}


def alone(page, spec):
    """A widget as a saved file, which is quicker than a turn."""
    page.set_content(standalone(check(spec, Context())))
    return page.main_frame


def inner(card):
    """The frame that holds a free-form widget's content, once its script has run."""
    frame = card.locator("iframe").element_handle().content_frame()
    frame.locator("body:not([inert]) > *").first.wait_for(state="attached")
    return frame


def swipe(page, *fingers):
    """Each finger is a list of the points that it passes."""
    screen = page.context.new_cdp_session(page)
    screen.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})
    for step, points in enumerate(zip(*fingers, strict=True)):
        touches = [{"id": finger, "x": x, "y": y} for finger, (x, y) in enumerate(points)]
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": touches})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.evaluate("new Promise(requestAnimationFrame)")


def violations(frame):
    """What axe-core finds in this document alone."""
    frame.evaluate(AXE.read_text())
    found = frame.evaluate("axe.run({iframes: false})")["violations"]
    return [(violation["id"], violation["nodes"][0]["html"][:120]) for violation in found]


class Chat:
    def __init__(self, page, url, provider):
        self.page, self.url, self.provider = page, url, provider
        self.errors = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.goto(url)
        self.field = page.locator(".composer textarea")
        self.turns = page.locator(".turn")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def save(self, button, format):
        self.button(button).click()
        self.page.get_by_role("button", name=f"(.{format})").click()

    def send(self, question):
        self.field.fill(question)
        self.field.press("Enter")

    def stored(self):
        return self.page.request.get(self.page.url.replace("#", "threads/")).json()

    def settle(self, turns):
        expect(self.turns).to_have_count(turns)
        expect(self.turns.last).to_have_attribute("aria-busy", "false")

    def ask(self, question, answer):
        """Scripts an answer, asks for it and waits for it."""
        before = self.turns.count()
        self.provider.answer(answer)
        self.send(question)
        self.settle(before + 1)

    def widget(self, index=-1):
        """A widget's frame, once its card is there."""
        frame = self.page.locator(".widget").nth(index).locator("iframe").element_handle().content_frame()
        frame.locator(".card").wait_for()
        return frame

    def show(self, spec):
        """The frame of a checked widget."""
        self.ask("Show it", spec)
        frame = self.widget()
        frame.locator(".card:not(.draft)").wait_for()
        return frame

    def run(self, spec):
        return inner(self.show(spec))
