"""Runs parsed formulas in QuickJS, with the same JavaScript that the widget runs."""

import json
import threading
from collections.abc import Sequence
from functools import cache
from typing import Any

import quickjs

from renderers.bundles import bundle
from renderers.widget import Json, SpecError

MAX_SECONDS = 1.0
MAX_BYTES = 128 * 2**20
CELLS_A_SECOND = 10_000
"""Work on more cells than this gets time and memory in proportion, up to `LONGEST` seconds."""
LONGEST = 40

_starting = threading.Lock()


def calls(code: Json, values: Json, wanted: Sequence[Sequence[Any]], trials: Sequence[Json] = ()) -> list[list[Any]]:
    """For each scenario, the result of each call: a method of the engine's `Scope` and its arguments.

    A formula that fails gives `{"error": code}`. The trials are other settings, which must also end in time.
    """
    return list(_run(_cells(values), "calls", code, values, list(wanted), list(trials)))


def tabulated(code: Json, values: Json, layout: Json) -> list[list[Any]]:
    """A calculator's rows, with its scenarios side by side. `layout` is a `Layout` of web/src/engine/rows.ts."""
    return list(_run(_cells(values), "tabulated", code, values, layout))


def rows_in_view(columns: Sequence[Any], rows: Sequence[Any], state: Json) -> list[int]:
    """The places of the rows that a table shows, in their order, as its search, filters and sort were left."""
    return list(_run(len(rows) * len(columns), "arranged", columns, rows, state))


def understood(columns: Sequence[Any], state: Json) -> Json:
    """What a table's search, filters and sort ask for: the `words`, `tests` and `sort` of a `Page`."""
    return dict(_run(0, "understood", columns, state))


def trends(across: Sequence[Any], kind: str, series: Sequence[Sequence[Any]]) -> list[Json | None]:
    """The least-squares line of each series, as a chart works it out in the browser."""
    return list(_run(len(across) * (1 + len(series)), "trends", across, kind, series))


def lines(sums: Sequence[Json]) -> list[Json | None]:
    """The same from each series' `Sums`."""
    return list(_run(0, "lines", sums))


def statement(rows: Sequence[Sequence[Any]], layout: Json) -> Any:
    """The rows with their subtotals worked out. `layout` is a `Layout` of web/src/engine/statement.ts."""
    return _run(sum(map(len, rows)), "statement", rows, layout)


def surveyed(view: object, values: Json) -> Any:
    """What a drawing's frames come to: a `Survey` of web/src/engine/survey.ts."""
    return _run(2 * CELLS_A_SECOND, "surveyed", view, values)


def _cells(values: Json) -> int:
    return sum(len(one) for one in values.values() if isinstance(one, list))


def _run(cells: int, *arguments: object) -> Any:
    seconds, room = min(LONGEST, MAX_SECONDS + cells // CELLS_A_SECOND), MAX_BYTES + min(cells, 2_000_000) * 200
    try:
        if seconds > MAX_SECONDS:
            return _run_apart(seconds, room, arguments)
        with _starting:
            engine = _engine()
        return engine(*arguments, run_gc=False)
    except (quickjs.JSException, MemoryError) as error:
        cause = str(error).partition("\n")[0] or "out of memory"
        raise SpecError(
            f"The formulas could not be run within {seconds:g} s and {room >> 20} MB ({cause}). Simplify them."
        ) from None


def _run_apart(seconds: float, room: int, arguments: Sequence[object]) -> Any:
    """In a context of its own on the caller's thread, so that nobody's small sums wait for it."""
    context = quickjs.Context()
    context.eval(bundle("engine.js"))
    context.set_time_limit(seconds)
    context.set_memory_limit(room)
    run = context.eval("(text) => JSON.stringify(run(...JSON.parse(text)))")
    return json.loads(run(json.dumps(arguments)))


@cache
def _engine() -> quickjs.Function:
    """`Function` keeps its context on one thread of its own, which QuickJS demands."""
    engine = quickjs.Function("run", bundle("engine.js"))
    engine.set_time_limit(MAX_SECONDS)
    engine.set_memory_limit(MAX_BYTES)
    return engine
