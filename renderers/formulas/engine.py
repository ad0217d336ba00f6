"""Runs compiled formulas in QuickJS, with the same JavaScript that the widget runs."""

import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import quickjs

from renderers.bundles import bundle
from renderers.widget import Json, SpecError

MAX_SECONDS = 1.0
MAX_BYTES = 64 * 2**20

_starting = threading.Lock()


def run(code: str, values: Json, settings: Sequence[Json], calls: Sequence[Sequence[Any]]) -> list[list[Any]]:
    """For each setting, the result of each call: a method of the engine's `Scope` and its arguments."""
    with _starting:
        engine = _engine()
    try:
        results: list[list[Any]] = engine(code, values, list(settings), list(calls), run_gc=False)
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
