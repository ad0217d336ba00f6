"""Gathers what the model is told in one turn, and what its spec is then checked against."""

import re
from collections.abc import Sequence

from pydantic_core import to_json

from flows.assistant import Assistant
from flows.delivery.stream import Stream
from flows.prompting import history
from flows.prompting.brief import Brief
from flows.request import Request
from flows.store.thread import Entry, Thread
from flows.store.transcript import text_of
from flows.tools import kit as tools
from renderers.language import language_of
from renderers.widget import Context

_FOR_DRAWING = re.compile(r"A2UI|^Sandbox functions available|generateSandboxedUi")
"""Context entries in which CopilotKit teaches a model to write widgets, often 60 KB of them."""


def equip(assistant: Assistant, request: Request, thread: Thread, branch: Sequence[Entry], stream: Stream) -> tools.Kit:
    kit = tools.Kit()
    kit.sources.maps.append(history.EarlierRows(branch, thread))  # type: ignore[arg-type]
    for supply in assistant.suppliers:
        supply(kit, request.user, thread, branch)
    for tool in tools.of_app(request.tools):
        kit.add(tool)
    kit.prompt += [thread.notes.get("instructions", "")]
    kit.prompt += [
        f"{c['description']}: {c['value']}" for c in request.context if not _FOR_DRAWING.search(c["description"])
    ]
    if state := thread.notes.get("state"):
        kit.prompt += [f"The app's shared state: {to_json(state).decode()}"]
        if isinstance(state, dict):
            kit.add(tools.state_writer(thread, state, stream))
    return kit


def brief(assistant: Assistant, thread: Thread, branch: Sequence[Entry], kit: tools.Kit) -> Brief:
    question = next((text_of(entry.body) for entry in reversed(branch) if entry.body["role"] == "user"), "")
    answers = (entry.form or "text" for entry in reversed(branch) if entry.body["role"] == "assistant")
    return Brief(
        question=question,
        language=language_of(question),
        messages=history.chat(branch, thread),
        previous_form=next(answers, None),
        sources=kit.sources,
        instructions="\n".join(filter(None, [assistant.instructions, *kit.prompt])),
        tools=kit.definitions(),
    )


def context(brief: Brief, branch: Sequence[Entry], looked_up: Sequence[str]) -> Context:
    """Earlier specs are not among the things said, or an input that was assumed there would count as stated."""
    said = [entry.shown["say"] if entry.shown else text_of(entry.body) for entry in branch]
    return Context(
        sources=brief.sources,
        question=brief.question,
        said="\n".join([brief.instructions, *said, *looked_up]),
        language=None if brief.language == "en" else brief.language,
        templates=brief.templates,
    )
