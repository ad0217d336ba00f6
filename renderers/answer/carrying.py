"""What is worked out in advance for a reader who cannot run queries: in a saved file, a link, or an app's sandbox."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, zip_longest

from pydantic_core import to_json

from renderers import forms
from renderers.answer import live, moving
from renderers.answer.parts import Answer, Carried
from renderers.widget import Context, Json, SpecError

MOST_BYTES = 200_000
MOST_SECONDS = 2.0


def carrying(answer: Answer, states: Json, context: Context, *, with_others: bool = True) -> Answer:
    """With its inputs as they were left, and then with one of those that a query reads changed at a time.

    If a source is lost, or a query fails at those values, it holds only what it first showed.
    """
    graph = answer.graph
    if not graph.asked(graph.nodes):
        return answer
    left = moving.asked(answer, moving.inputs_in(answer, states))
    try:
        first = moving.at(answer, left, context, checks_sources=with_others)
    except SpecError:
        return replace(answer, carried=[])
    carried, spent, deadline = [Carried(left, first)], 0, time.monotonic() + MOST_SECONDS
    for inputs in _settings(answer, left) if with_others else ():
        if time.monotonic() > deadline:
            break
        if all(inputs != other.inputs for other in carried):
            with suppress(SpecError):
                moved = moving.at(answer, inputs, context, checks_sources=True)
                if (spent := spent + len(to_json(live.reply(answer, moved)))) > MOST_BYTES:
                    break
                carried.append(Carried(inputs, moved))
    return replace(answer, carried=carried)


def _settings(answer: Answer, left: dict[str, Json]) -> Iterator[dict[str, Json]]:
    """The first values, and then a stop of each input in turn, so that each gets some of the room."""
    graph, offered = answer.graph, []
    for block, name in sorted({(ref.block, moving.input_name(ref)) for ref in graph.asked(graph.nodes)}):
        widget = graph.widgets[block]
        stops = [moving.starting(widget)[name], *forms.get(widget.form).stops(widget.compiled, name)]
        offered.append([left | {block: left.get(block, {}) | {name: value}} for value in stops])
    yield {}
    yield from (moving.asked(answer, inputs) for inputs in chain(*zip_longest(*offered)) if inputs)
