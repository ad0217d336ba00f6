"""Records the README's moving picture from the real chat page, with a scripted reply: `python -m scripts.film`."""

import io
import re
import tempfile

from PIL import Image
from playwright.sync_api import Page, sync_playwright

from scripts.gallery import DOCS, TOKENS
from tests import servers
from tests.browser import launch
from tests.provider import Provider
from tests.web.chat import ROOT, Chat

QUESTION = "What would we save if we capped refunds?"
REPLY = re.findall(r"(?s)````markdown\n(.*?)````", (DOCS / "tutorial.md").read_text("utf-8"))[0]
SHARES = [*range(17, 2, -2), *range(3, 42, 3), *range(39, 16, -3)]
"""Where the slider is in each frame, in hundredths of its length."""


def frames_of(page: Page, chat: Chat) -> list[Image.Image]:
    page.locator("input[type=file]").set_input_files(ROOT / "tests/samples/answers/orders.csv")
    page.get_by_text("order_id").first.wait_for(state="attached")
    chat.ask(QUESTION, REPLY)
    page.wait_for_timeout(1500)
    track = chat.widget(0).get_by_role("slider").first.bounding_box()
    turn, prose = chat.turns.last.bounding_box(), page.get_by_text("A cap of").bounding_box()
    assert track and turn and prose
    turn["height"] = prose["y"] + prose["height"] + 10 - turn["y"]
    frames: list[Image.Image] = []
    for share in SHARES:
        page.mouse.move(track["x"] + track["width"] * share / 100, track["y"] + track["height"] / 2)
        if not frames:
            page.mouse.down()
        page.wait_for_timeout(600)
        frames.append(Image.open(io.BytesIO(page.screenshot(clip=turn))))
    return frames


def main() -> None:
    provider = Provider()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder) as server,
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        page = browser.new_page(viewport={"width": 1060, "height": 1400})
        shown = {"theme": {"tokens": TOKENS}}
        page.route("**/config", lambda route: route.fulfill(json=route.fetch().json() | shown))
        first, *rest = frames_of(page, Chat(page, server.url, provider))
    provider.close()
    first.save(DOCS / "images/slider.webp", save_all=True, append_images=rest, duration=160, loop=0, quality=80)


if __name__ == "__main__":
    main()
