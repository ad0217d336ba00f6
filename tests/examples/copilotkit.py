"""Starts the CopilotKit example, and drives it as a person does."""

import subprocess
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect

from tests import servers

expect.set_options(timeout=30_000)

COUNTER = {
    "form": "custom",
    "initialHeight": 160,
    "placeholderMessages": ["Counting"],
    "css": "output{font-size:2em}",
    "html": "<h2>Counter</h2><output>0</output><button id='add'>Add</button>",
    "jsFunctions": "function add(){document.querySelector('output').value++}",
    "jsExpressions": ["document.getElementById('add').onclick=add"],
    "say": "Press Add.",
}
STILL = """async () => {
    const places = () => [...document.querySelectorAll("iframe")].map((one) => one.getBoundingClientRect().top).join();
    for (let frames = 0; frames < 10; ) {
        const before = places();
        await new Promise(requestAnimationFrame);
        frames = places() === before ? frames + 1 : 0;
    }
}"""


@contextmanager
def started(touchable_port):
    port = servers.free_port()
    url, behind = f"http://127.0.0.1:{port}", f"http://127.0.0.1:{touchable_port}/conversation"
    environment = servers.environment({"PORT": str(port), "TOUCHABLE_URL": behind, "TOUCHABLE_TOKEN": "token"})
    with subprocess.Popen(["node", "server.mjs"], cwd=servers.ROOT / "examples/copilotkit", env=environment) as process:
        try:
            servers.wait_for(lambda: servers.is_up(url), 120)
            yield url
        finally:
            process.kill()


class Chat:
    def __init__(self, page, url, provider, server=None, thread=""):
        self.page, self.provider, self.server, self.runs = page, provider, server, []
        page.on("request", lambda request: request.url.endswith("/run") and self.runs.append(request.post_data))
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        with page.expect_response(lambda response: response.url.endswith("/connect")):
            page.goto(f"{url}#{thread}")
        self.wait_until_idle()

    def send(self, text):
        self.page.get_by_test_id("copilot-chat-textarea").fill(text)
        expect(self.page.get_by_test_id("copilot-send-button")).to_be_enabled()
        self.page.get_by_test_id("copilot-send-button").click()

    def ask(self, text, reply, **pace):
        self.provider.answer(reply, **pace)
        with self.page.expect_event("requestfinished", lambda request: request.url.endswith("/run")):
            self.send(text)
        self.wait_until_idle()

    def stored(self):
        headers = {"authorization": "Bearer token", "touchable-user": "example"}
        return httpx.get(f"{self.server}/threads/{self.page.url.partition('#')[2]}", headers=headers).json()

    def wait_until_idle(self):
        expect(self.page.locator("[data-copilot-running=true]")).to_have_count(0)

    def wait_until_still(self):
        """The chat glides to its end as it grows. Playwright cannot see that from inside a frame, and would miss."""
        self.page.evaluate(STILL)

    def click(self, target):
        """Clicks something in a widget."""
        target.wait_for()
        self.wait_until_still()
        target.evaluate("element => element.scrollIntoView({block: 'center', behavior: 'instant'})")
        self.wait_until_still()  # a click straight after a scroll lands where the frame was
        target.click()

    @property
    def widget(self):
        return self.page.locator("iframe").last.content_frame

    @property
    def free_form(self):
        return self.widget.locator("iframe").content_frame
