"""Specs for the tests of the renderers."""

import json
from functools import cache
from pathlib import Path

import pytest

from renderers.check import check, source_of, unvouched
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import checked_against, on_its_own
from renderers.widget import Context, SpecError
from sources.catalog import of_files

ROOT = Path(__file__).parents[2]
SPECS = {path.stem: json.loads(path.read_bytes()) for path in sorted((ROOT / "tests/samples/specs").glob("*.json"))}
PROMPTS = {
    row["id"]: row["prompt"] for row in map(json.loads, (ROOT / "bench/prompts.jsonl").read_bytes().splitlines())
}
CHARTS = (ROOT / "tests/samples/charts.md").read_text(encoding="utf-8").split("\n\n")
SOURCES = {"table1": source_of(SPECS["plans"])}


def sample(name, **changes):
    return check(SPECS[name] | changes, Context(SOURCES))


def slider(name, value, unit=""):
    return {"name": name, "label": name, "value": value, "min": min(0, value), "max": abs(value) * 3 + 1, "unit": unit}


def calculator(*formulas, unit="", say="", **inputs):
    """Outputs are named out0, out1 and so on. An input is a value, or a value and its unit."""
    return {
        "form": "calculator",
        "title": "Test",
        "inputs": [slider(name, *(given if isinstance(given, tuple) else [given])) for name, given in inputs.items()],
        "outputs": [
            {"name": f"out{at}", "label": "Result", "formula": one, "unit": unit} for at, one in enumerate(formulas)
        ],
        "say": say,
    }


def value_of(formula, **inputs):
    return check(calculator(formula, **inputs), Context()).values["out0"]


def asked(spec, question=None, said="", answered="", **context):
    """A spec as it is checked when a model writes it in answer to a question."""
    if question is None:
        return check(spec, Context(**context))
    return checked_against(unvouched(spec), Conversation(question, said, answered), Context(**context))


def refusal(spec, **context):
    with pytest.raises(SpecError) as caught:
        asked(spec, **context)
    return str(caught.value)


def example(name):
    return (ROOT / f"tests/samples/answers/{name}.md").read_text("utf-8")


@cache
def with_orders():
    return of_files({"orders": ROOT / "tests/samples/answers/orders.csv"})


def answer(text, context=None):
    return on_its_own(text, context or Context())


def spec_of(text, context=None):
    return next(answer(text, context).widgets)[1].spec


def reasons(text, context=None):
    with pytest.raises(SpecError) as caught:
        answer(text, context)
    return str(caught.value)
