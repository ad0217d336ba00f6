"""An answer made again from today's data, as a new turn. No model is called."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

from flows.answers.stored import EarlierWidgets, StoredAnswers, read
from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.request import User
from flows.store.thread import Entry, Thread
from flows.supply.sources import Sources
from flows.turn import by_hand
from flows.turn.answered import Answered
from flows.turn.briefing import supplied
from renderers.answer import moving, refreshing
from renderers.answer.parts import Answer, Block
from renderers.check import source_of
from renderers.graph.links import stamps_of, table_key
from renderers.language import pick
from renderers.widget import Context, Json, Source, SpecError
from sources.queries.sql import parse, tables_in

NAME = "refresh"
"""What stands in its answer where a model's name would."""


def run(assistant: Assistant, user: User, thread_id: str, answer_id: str) -> Answered:
    """Raises SpecError, and then nothing is stored."""

    def made(thread: Thread, head: str | None) -> by_hand.Made:
        [entry] = thread.branch(thread.answer_node(answer_id), 1)
        if not thread.tree().leads_to(entry.node, head):
            raise TurnError(Code.BAD_REQUEST, "that answer is in another version of this thread; show that one first")
        return Refresh(StoredAnswers(assistant, user, thread), user, thread.branch(head)).of(entry)

    return by_hand.add_turn(assistant, user, thread_id, made, NAME)


class Refresh:
    def __init__(self, answers: StoredAnswers, user: User, branch: list[Entry]) -> None:
        self._answers, self._user, self._branch, self._thread = answers, user, branch, answers.thread
        self._earlier: dict[str, dict[str, Source | None]] = {}

    def of(self, entry: Entry) -> by_hand.Made:
        first, states = read(self._thread, entry), self._answers.states
        if not refreshing.reads_the_team(first):
            raise TurnError(Code.BAD_REQUEST, "this answer reads none of the team's data")
        new, context, renewed = self._again(entry, first, lambda block: self._thread.name_widget(block.form))
        # What a query gave at other values than its first was never stored, so those cannot be compared.
        then, inputs = first, moving.inputs_in(first, moving.without_asked(first, states))
        with suppress(SpecError):
            then = moving.at(first, inputs, Context())
        is_moved = bool(moving.asked(first, moving.inputs_in(first, states))) or then is first
        compared = refreshing.again(then, context, lambda block: block.name + "_") if is_moved else new
        since, now = first.made or self._thread.added(entry.node), datetime.now(UTC).isoformat(timespec="seconds")
        about: Json = {
            "first": first.refresh["first"] if first.refresh else since,
            "since": since,
            "changes": refreshing.changes(then, compared),
            "is_at_first_settings": is_moved,
            "kept": refreshing.kept(new, list(renewed)),
        }
        dates = (_shown(moment, first) for moment in (about["first"], since, now))
        new = refreshing.told(replace(new, made=now, frozen=first.frozen | renewed), about, *dates)
        title = next((widget.spec["title"] for _, widget in new.widgets if widget.spec.get("title")), "")
        said = ": ".join(filter(None, [pick(new.language, en="Refresh", ko="새로 고침"), title]))
        # The inputs are now the widgets' own first values. Sorts and searches go on as they were.
        views = [
            {key: value for key, value in states.get(block.id, {}).items() if key not in ("inputs", "narrowed", "rows")}
            for block in first.blocks
        ]
        return by_hand.Made(said, new, views)

    def _again(
        self, entry: Entry, first: Answer, name: Callable[[Block], str]
    ) -> tuple[Answer, Context, dict[str, Source]]:
        """The new version, the context that gave it, and the rows from beyond the answer that are new too."""
        answers, widgets = self._answers, [widget for _, widget in first.widgets]
        looked_at = {
            table: Source((), (), told.get("origin"), told["query"], as_of=told.get("as_of"))
            for widget in widgets
            if (table := widget.spec.get("recipe", {}).get("from"))
            and "query" in (told := widget.spec.get("source", {}))
        } | first.frozen
        outside = {table: self._thread.node_of(table) for widget in widgets for table in refreshing.outside(widget)}
        # A query that the model ran to look at its result, and then named in `from:`.
        queries = {
            t: rows for t, rows in looked_at.items() if t in outside and not outside[t] and rows.query and rows.as_of
        }
        tables = {key.removeprefix(table_key("")).lower() for key in stamps_of(widgets)}
        tables.update(*(tables_in(parse(rows.query or "")) for rows in queries.values()))
        for team in (supplier for supplier in answers.assistant.suppliers if isinstance(supplier, Sources)):
            team.catch_up(self._user, tables)

        earlier = EarlierWidgets(answers, [entry, *self._branch])
        toolbox = supplied(answers.assistant, self._user, self._thread, self._branch, earlier)
        toolbox.catalog.zone = first.zone
        context = Context(
            toolbox.sources,
            toolbox.catalog,
            earlier=earlier,
            language=first.language,
            today=datetime.now(ZoneInfo(first.zone) if first.zone else None).date(),
            templates=answers.assistant.templates,
        )
        moving.is_outdated(first, context)
        renewed = {table: rows for table, node in outside.items() if node and (rows := self._rows_now(table))}
        for table, rows in queries.items():
            with refreshing.explained(first.language):
                renewed[table] = toolbox.catalog.query(rows.query or "")
            if renewed[table].origin != rows.origin:
                raise moving.Lost(f"this answer was made from {rows.origin}, which is not available to you")
        toolbox.sources.update(first.frozen | renewed)
        with refreshing.explained(first.language):
            left = moving.at(first, moving.inputs_in(first, answers.states), context)
        return refreshing.again(left, context, name), context, renewed

    def _rows_now(self, widget: str) -> Source | None:
        """An earlier widget's rows from today's data, if its answer is over the team's."""
        entry = self._answers.holding(widget)
        if entry.node not in self._earlier:
            self._earlier[entry.node], first = {}, read(self._thread, entry)
            if refreshing.reads_the_team(first):
                new = self._again(entry, first, lambda block: block.name + "_")[0]
                self._earlier[entry.node] = {block.name[:-1]: source_of(made.spec) for block, made in new.widgets}
        return self._earlier[entry.node].get(widget)


def _shown(moment: str, answer: Answer) -> str:
    if not moment:  # the oldest threads kept no time
        return pick(answer.language, en="an earlier date", ko="이전 날짜")
    return f"{datetime.fromisoformat(moment).astimezone(ZoneInfo(answer.zone or 'UTC')):%Y-%m-%d %H:%M %Z}"
