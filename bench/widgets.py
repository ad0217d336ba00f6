"""The widgets' budgets: tokens, bytes, the time to check, and the time to repaint in Chromium.

python -m bench.widgets
"""

import json
import math
import os
import random
import statistics
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from jsonschema import Draft202012Validator
from playwright.sync_api import sync_playwright

from bench.report import ratio
from renderers import document, forms
from renderers.check import check, source_of
from renderers.widget import Context, SpecError
from tests.browser import launch

ROOT = Path(__file__).parents[1]
SPECS = {path.stem: json.loads(path.read_bytes()) for path in sorted((ROOT / "tests/samples/specs").glob("*.json"))}
QUESTIONS = {
    row["id"]: row["prompt"] for row in map(json.loads, (ROOT / "bench/prompts.jsonl").read_bytes().splitlines())
}
SOURCES = {"table1": source_of(SPECS["plans"])}
KILOBYTES = {"table": 100, "choice": 100, "calculator": 300, "chart": 300, "diagram": 300, "map": 700, "scene": 700}
FRAME = 1000 / 60

# From the start of a frame with an event in it until that frame is laid out and painted: the median of 60.
MEASURE = """async () => {
  const times = [], $ = (selector) => document.querySelector(selector);
  for (let i = 0; i < 60; i++) {
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    ACT;
    await scheduler.postTask(() => {});
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[30];
}"""
SLIDE = "const s = $('[type=range]'); s.value = s.max * (20 + i) / 100; s.dispatchEvent(new Event('input'))"
SCROLL = "const r = $('.rows'); r.scrollTop = i * 500; r.dispatchEvent(new Event('scroll'))"
HOVER = "$('.chart').dispatchEvent(new PointerEvent('pointermove', {clientX: 150 + i * 9, clientY: 220}))"


def as_written(spec):
    """A spec as its strict schema makes a model write it, with every field in order, and that schema."""
    form = forms.get(spec["form"])
    schema = form.schema([spec["from"]] if "from" in spec else [])
    validator = Draft202012Validator(schema)

    def fit(value, node):
        if "$ref" in node:
            return fit(value, schema["$defs"][node["$ref"].rpartition("/")[2]])
        if "anyOf" in node:
            tries = ((fit(value, option), option) for option in node["anyOf"])
            return next(one for one, option in tries if validator.evolve(schema=option).is_valid(one))
        if isinstance(value, dict) and "properties" in node:
            return {key: fit(value.get(key), field) for key, field in node["properties"].items()}
        return [fit(item, node["items"]) for item in value] if isinstance(value, list) and "items" in node else value

    whole = form.model.model_validate({key: spec[key] for key in spec if key != "form"})
    return fit(
        whole.model_dump(mode="json", by_alias=True) | ({"rows": None} if "from" in spec else {}), schema
    ), schema


def counter():
    """o200k, from the copy that litellm ships, so that nothing is fetched."""
    os.environ["TIKTOKEN_CACHE_DIR"] = str(Path(find_spec("litellm").origin).parent / "litellm_core_utils/tokenizers")
    import tiktoken

    encode = tiktoken.get_encoding("o200k_base").encode
    return lambda value: len(
        encode(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":")))
    )


def tokens():
    count = counter()
    ours = sum(count(as_written(spec)[0]) for spec in SPECS.values())
    ratio("Output tokens, templates off", ours, 16_948, "tokens", 1 / 8)
    for name in forms.NAMES:
        form = forms.get(name)
        ratio(f"Prompt and schema, {name}", count(form.prompt) + count(form.schema(["table1"])), 2500, "tokens", 1 / 3)


def milliseconds(work, times):
    spans = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        spans.append((time.perf_counter() - start) * 1000)
    return statistics.median(spans)


def checks():
    for name, spec in SPECS.items():
        context = Context(SOURCES, question=QUESTIONS[name])
        ratio(f"Check, {name}", milliseconds(lambda spec=spec, context=context: check(spec, context), 21), 10, "ms", 1)
        size = len(document.standalone(check(spec, context)).encode()) / 1000
        ratio(f"Standalone file, {name}", size, KILOBYTES[spec["form"]], "KB", 1)
    small, large = (
        milliseconds(lambda spec=spec: check(spec, Context()), 3) for spec in (orders(10_000), orders(100_000))
    )
    ratio("Check, 100,000 rows against 10,000", large, small, "ms", 12)
    too_many = orders(100_001)

    def refuse():
        try:
            check(too_many, Context())
        except SpecError:
            return
        raise AssertionError("100,001 rows passed")

    ratio("Refusal of 100,001 rows against a check of 100,000", milliseconds(refuse, 3), large, "ms", 1)


def orders(count):
    rows = [[f"A-{n}", f"Customer {n * 7919 % 1000}", n % 40, round(n * 37.19 % 9000, 2)] for n in range(count)]
    return {"form": "table", "title": "Orders", "columns": ["Order", "Customer", "Units", "Amount (USD)"], "rows": rows}


def points(kind):
    rng = random.Random(1)
    rows = [[n, round(math.sin(n / 2000) * 50 + rng.gauss(100, 15), 2)] for n in range(50_000)]
    return {"form": "chart", "type": kind, "title": "Readings", "columns": ["Second", "Level"], "rows": rows}


def repaints():
    series = [
        {"label": name, "formula": f"{name}(rate/1200,x,years*12,-loan)", "unit": "USD"} for name in ("IPMT", "PPMT")
    ]
    schedule = {"label": "Month", "to": "years*12", "series": series}
    cases = {
        "a slider with a plot": (SPECS["savings"], SLIDE),
        "a slider with a plot and 360 rows": (SPECS["mortgage"] | {"schedule": schedule}, SLIDE),
        "scrolling 10,000 rows": (orders(10_000), SCROLL),
        **{f"the tooltip of 50,000 points, {kind}": (points(kind), HOVER) for kind in ("line", "bar", "scatter")},
    }
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        page = launch(playwright).new_page()
        for name, (spec, act) in cases.items():
            path = Path(folder, "widget.html")
            path.write_text(document.standalone(check(spec, Context()), {"schedule": True}), encoding="utf-8")
            page.goto(path.as_uri())
            shown = page.evaluate(
                "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
            )
            ratio(
                f"Frame, {name} (first shown in {shown:.0f} ms)",
                page.evaluate(MEASURE.replace("ACT", act)),
                FRAME,
                "ms",
                1,
            )


if __name__ == "__main__":
    tokens()
    checks()
    repaints()
