"""Writes docs/gallery.md and its pictures from real renders in Chromium: `python -m scripts.gallery`."""

import io
import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

from renderers import forms
from renderers.check import check
from renderers.output.document import standalone
from renderers.widget import Context, Widget
from tests import servers
from tests.browser import launch
from tests.client import sample
from tests.provider import Provider
from tests.renderers.samples import CHARTS, answer, example, with_orders
from tests.web.chat import ROOT, Chat

DOCS = ROOT / "docs"
TOKENS = {"font": "Inter, 'Noto Sans CJK KR', system-ui, sans-serif"}
SCALE = 1.5
TEMPLATES = ("solar-system", "gear-pair")
ANSWERS = ("quarter", "retirement", "two-loans", "quiz")
FREE_FORM = ROOT / "bench/freeform/throw.json"

EARLIER = {
    "Map a road trip down the California coast": "coast",
    "요금제 세 개를 비교해 줘": "plans",
    "Draw our refund process": "refund",
    "Explain pitch, roll and yaw": "airplane",
}
QUESTION = "Explain Bayes' theorem with a medical test that I can play with."

INTRODUCTION = """# Gallery

Each picture is a real render of the model-written answer, spec or template that its caption links to.
`python -m scripts.gallery` makes this page. To touch one, save it as a file and open that:

```sh
./run render tests/samples/specs/airplane.json -o airplane.html
```
"""


def specs() -> dict[Path, Any]:
    found = {path: json.loads(path.read_bytes()) for path in sorted((ROOT / "tests/samples/specs").glob("*.json"))}
    found |= {ROOT / f"renderers/templates/library/{name}.toml": {"template": name, "values": {}} for name in TEMPLATES}
    return found | {FREE_FORM: {"form": "custom", **json.loads(FREE_FORM.read_bytes())["arguments"]}}


def widgets() -> Iterator[tuple[Path, str, Widget]]:
    """Each with the file that it comes from, and a name for its picture."""
    table = forms.get("table").source(check(sample("plans"), Context()).spec)
    for path, spec in specs().items():
        yield path, path.stem, check(spec, Context(sources={"table1": table} if table else {}))
    for name in ANSWERS:
        yield ROOT / f"tests/samples/answers/{name}.md", name, next(answer(example(name), with_orders()).widgets)[1]
    for text in (analyses := ROOT / "tests/samples/analyses.md").read_text("utf-8").split("\n\n"):
        for _, widget in answer(text, with_orders()).widgets:
            yield analyses, widget.spec["type"], widget
    for at, text in enumerate((drawings := ROOT / "tests/samples/drawings.md").read_text("utf-8").split("\n\n")[:4]):
        yield drawings, str(at + 1), next(answer(text).widgets)[1]
    for text in CHARTS:
        for _, widget in answer(text, with_orders()).widgets:
            yield ROOT / "tests/samples/charts.md", f"type-{widget.spec['type']}", widget


def gallery(browser: Browser) -> None:
    sections: dict[str, list[str]] = {name: [] for name in forms.NAMES if forms.get(name).may_lead}
    for path, name, widget in widgets():
        page = browser.new_page(
            viewport={"width": 808, "height": 900}, device_scale_factor=SCALE, reduced_motion="reduce"
        )
        page.set_content(standalone(widget))
        page.evaluate("tokens => Touchable.theme('light', tokens)", TOKENS)
        page.evaluate("() => document.fonts.ready")
        page.wait_for_timeout(500)
        picture = f"images/{widget.form}-{name}.webp"
        Image.open(io.BytesIO(page.locator(".card").screenshot())).save(DOCS / picture, quality=85, method=6)
        page.close()
        title, source = widget.compiled["title"], path.relative_to(ROOT).as_posix()
        kind = f"`type: {widget.spec['type']}`, in " if widget.form == "chart" else ""
        caption = f"{kind}[{source}](../{source})"
        sections[widget.form].append(f'<img src="{picture}" alt="{title}" width="760">\n\n{caption}\n')
    body = [f"## `{name}`\n\n{forms.get(name).summary}\n\n" + "\n".join(rows) for name, rows in sections.items()]
    (DOCS / "gallery.md").write_text("\n".join([INTRODUCTION, *body]), encoding="utf-8")


def chat_page(browser: Browser) -> None:
    """The real server answers, with a scripted provider in place of a model."""
    provider = Provider()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder) as server,
    ):
        page = browser.new_page(viewport={"width": 1200, "height": 1020}, device_scale_factor=SCALE)
        shown = {"theme": {"tokens": TOKENS}, "model": {"name": "scripted replies", "state": "ready"}}
        page.route("**/config", lambda route: route.fulfill(json=route.fetch().json() | shown))
        chat = Chat(page, server.url, provider)
        for question, name in EARLIER.items():
            chat.ask(question, sample(name))
            chat.button("New chat").click()
        page.wait_for_timeout(1000)
        chat.ask(QUESTION, example("bayes"))
        chat.widget().get_by_role("slider").first.wait_for()
        page.mouse.move(0, 0)
        page.wait_for_timeout(500)
        page.screenshot(path=DOCS / "images/page.png")
    provider.close()


if __name__ == "__main__":
    (DOCS / "images").mkdir(exist_ok=True)
    # Without the flag, a sandboxed frame is drawn at one pixel to the point.
    with sync_playwright() as playwright, launch(playwright, f"--force-device-scale-factor={SCALE}") as chromium:
        gallery(chromium)
        chat_page(chromium)
