"""Gathers what the model is told in one turn, what its blocks can draw on, and what they are compared with."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pydantic_core import to_json

from flows.answers.stored import EarlierWidgets
from flows.assistant import Assistant
from flows.delivery.stream import Stream
from flows.models.agent import Agent
from flows.prompting import history
from flows.prompting.brief import Brief
from flows.prompting.whereabouts import Whereabouts
from flows.request import Request, User
from flows.routing.base import Route
from flows.store import remembered
from flows.store.thread import UNRECORDED, Entry, Thread
from flows.store.transcript import FOR_DRAWING, text_of
from flows.tools.toolbox import Toolbox, of_app, state_writer
from flows.turn.claim import Claim
from renderers.grounding.conversation import Conversation
from renderers.widget import Context, Source
from sources import describing
from sources.catalog import Catalog


@dataclass(frozen=True)
class Briefing:
    toolbox: Toolbox
    brief: Brief
    conversation: Conversation
    context: Context

    @classmethod
    def gather(
        cls, assistant: Assistant, request: Request, claim: Claim, toolbox: Toolbox, earlier: EarlierWidgets
    ) -> "Briefing":
        question = claim.question
        where = Whereabouts.read(request.options, question)
        answers = (entry.form or "text" for entry in reversed(claim.branch) if entry.body["role"] == "assistant")
        profile = toolbox.describe() if assistant.model else ""
        lasting, passing = ("", profile) if describing.is_large(toolbox.catalog) else (profile, "")
        notes = (
            [note.text for note in remembered.of(assistant.threads.db, request.user.name)] if assistant.model else []
        )
        brief = Brief(
            question=question,
            language=where.language,
            messages=history.chat(claim.branch, claim.thread),
            previous_form=next(answers, None),
            templates=assistant.templates,
            instructions="\n".join(filter(None, [assistant.instructions, lasting, *toolbox.prompt])),
            situation="\n".join(filter(None, [passing, *toolbox.situation])),
            notes=notes,
            next_names=[f"{form}{count + 1}" for form, count in claim.thread.notes.get("counts", {}).items()],
            has_widgets=bool(earlier),
            has_tables="query" in toolbox.tools,
            is_for_agent=isinstance(assistant.model, Agent),
            passages=toolbox.reading.first if toolbox.reading else "",
            whereabouts=where.told(),
        )
        conversation = _conversation(assistant, request, claim, toolbox, profile, notes)
        context = Context(
            sources=toolbox.sources,
            data=toolbox.catalog,
            earlier=earlier,
            edits=earlier.edits,
            language=where.language,
            currency=lambda: conversation.currency or where.currency,
            today=where.today,
            passages=toolbox.reading.passages if toolbox.reading else None,
            templates=assistant.templates,
            components=toolbox.components,
        )
        return cls(toolbox, brief, conversation, context)

    def leading_with(self, route: Route, *, is_named: bool) -> "Briefing":
        forms = (route.form, *route.others)
        return replace(self, brief=replace(self.brief, forms=forms, is_named=is_named))

    def queries(self) -> dict[str, Source]:
        """Those that the model ran to look at their results, with those results."""
        held = self.toolbox.sources.maps[0].items()
        return {rows.query: rows for name, rows in held if name.startswith("query") and rows.query}


def supplied(
    assistant: Assistant, user: User, thread: Thread, branch: Sequence[Entry], earlier: EarlierWidgets
) -> Toolbox:
    """One with all that the team and the thread offer."""
    toolbox = Toolbox(origins=thread.notes.setdefault("origins", [UNRECORDED]))
    toolbox.sources.maps.append(history.EarlierRows(earlier.branch, thread, earlier.spec))  # type: ignore[arg-type]
    for supply in assistant.suppliers:
        supply(toolbox, user, thread, branch)
    return toolbox


def equip(assistant: Assistant, request: Request, claim: Claim, stream: Stream, earlier: EarlierWidgets) -> Toolbox:
    thread = claim.thread
    toolbox = supplied(assistant, request.user, thread, claim.branch, earlier)
    toolbox.catalog.zone = Whereabouts.read(request.options, "").zone
    toolbox.catalog.checks_queries = bool(assistant.model)
    for tool in of_app(request.tools):
        toolbox.add(tool)
    toolbox.prompt.append(thread.notes.get("instructions", ""))
    if isinstance(assistant.model, Agent):  # it is sent the app's context and state as they came
        return toolbox
    toolbox.situation += _from_app(request, claim)
    if (state := thread.notes.get("state")) and isinstance(state, dict):
        toolbox.add(state_writer(thread, state, stream))
    return toolbox


def columns_by_table(catalog: Catalog) -> dict[str, list[str]]:
    return {name: [column.name for column in listed.table.columns] for name, listed in catalog.listed.items()}


def _from_app(request: Request, claim: Claim) -> list[str]:
    notes = claim.thread.notes
    context = [f"{c['description']}: {c['value']}" for c in request.context if not FOR_DRAWING.search(c["description"])]
    state = [f"The app's shared state: {to_json(notes['state']).decode()}"] if notes.get("state") else []
    return [*context, *state]


def _conversation(
    assistant: Assistant, request: Request, claim: Claim, toolbox: Toolbox, profile: str, notes: Sequence[str]
) -> Conversation:
    """Earlier answers are kept apart from what was said, or an input that was assumed there would count as stated."""
    last = max((at for at, entry in enumerate(claim.branch) if entry.body["role"] == "user"), default=-1)
    others = [entry for at, entry in enumerate(claim.branch) if at != last]
    said = [text_of(entry.body) for entry in others if entry.body["role"] != "assistant"]
    controls, instructions = history.controls(others), claim.thread.notes.get("instructions", "")
    said = [assistant.instructions, *notes, instructions, *_from_app(request, claim), *said, controls]
    answers = [entry for entry in others if entry.body["role"] == "assistant"]
    listed = toolbox.catalog.listed
    return Conversation(
        question=claim.question,
        said="\n".join(filter(None, said)),
        answered="\n".join(map(history.as_written, answers)),
        results="\n".join(filter(None, [*map(history.results, answers), controls])),
        profile=profile if listed else "",
        tables=columns_by_table(toolbox.catalog),
        own_tables=[name for name, one in listed.items() if one.owner == "attached"],
    )
