"""Runs parsed formulas in QuickJS, with the same JavaScript that the widget runs."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import quickjs

from renderers.bundles import bundle
from renderers.widget import Json, SpecError

MAX_SECONDS = 1.0
MAX_BYTES = 128 * 2**20

_starting = threading.Lock()


def calls(code: Json, values: Json, wanted: Sequence[Sequence[Any]], trials: Sequence[Json] = ()) -> list[list[Any]]:
    """For each scenario, the result of each call: a method of the engine's `Scope` and its arguments.

    A formula that fails gives `{"error": code}`. The trials are other settings, which must also end in time.
    """
    return _run("calls", code, values, list(wanted), list(trials))


def figures(models: Json, trees: Sequence[Any]) -> list[Any]:
    return _run("figures", models, list(trees))


def _run(*arguments: object) -> list[Any]:
    with _starting:
        engine = _engine()
    try:
        results: list[Any] = engine(*arguments, run_gc=False)
    except (quickjs.JSException, MemoryError) as error:
        cause = str(error).partition("\n")[0] or "out of memory"
        raise SpecError(
            f"The formulas could not be run within {MAX_SECONDS:g} s and {MAX_BYTES >> 20} MB ({cause}). Simplify them."
        ) from None
    return results


@cache
def _engine() -> quickjs.Function:
    """`Function` keeps its context on one thread of its own, which QuickJS demands."""
    engine = quickjs.Function("run", bundle("engine.js"))
    engine.set_time_limit(MAX_SECONDS)
    engine.set_memory_limit(MAX_BYTES)
    return engine
