"""The answers of one thread, over the sources that the person who is asking now may read."""

import json
from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.prompting.history import EarlierRows
from flows.request import User
from flows.store.thread import Entry, Thread
from flows.supply.documents import Documents
from flows.supply.sources import Sources
from renderers.answer import moving, stored
from renderers.answer.carrying import carrying
from renderers.answer.composer import of_text
from renderers.answer.parts import Answer, Block
from renderers.forms import paging
from renderers.widget import Context, Json, SpecError, Widget


def read(thread: Thread, entry: Entry) -> Answer:
    """An assistant's message as it was first shown."""
    if entry.outline:
        return stored.from_json(*thread.answer(entry.body["id"]))
    return Answer([of_text(entry.body["content"])] if entry.body["content"] else [])


class StoredAnswers:
    def __init__(self, assistant: Assistant, user: User, thread: Thread) -> None:
        self.assistant, self._user, self.thread = assistant, user, thread
        self._left: dict[str, Answer] = {}

    @cached_property
    def states(self) -> Json:
        """Where the person left each widget's controls, by its id."""
        return self.thread.controls()

    def holding(self, widget: str) -> Entry:
        """The answer that has a widget of this id or name, on any branch."""
        if not (node := self.thread.node_of(widget)):
            raise TurnError(Code.BAD_REQUEST, f"this thread has no widget {widget[:60]!r}")
        return self.thread.branch(node, 1)[0]

    def context(self, entry: Entry, answer: Answer) -> Context:
        """Names mean what they did in the answer's own turn."""
        if not any(node.kind == "query" for node in answer.graph.nodes.values()):
            return Context()
        thread, suppliers = self.thread, self.assistant.suppliers
        branch = thread.branch(entry.node)
        sources = ChainMap(answer.frozen, EarlierRows(branch[:-1], thread))  # type: ignore[arg-type]
        team = next((supplier for supplier in suppliers if isinstance(supplier, Sources)), Sources())
        catalog = team.catalog(sources, self._user, thread, branch)
        catalog.zone = answer.zone
        names = json.dumps(
            [list(scope.held) for _, widget in answer.widgets for scope in widget.scopes], ensure_ascii=False
        )
        for documents in (supplier for supplier in suppliers if isinstance(supplier, Documents)):
            documents.add_tables(catalog, self._user, thread, branch, names.replace("\\n", " "))
        return Context(ChainMap(sources, catalog), catalog)  # type: ignore[arg-type]

    def as_left(self, entry: Entry) -> Answer:
        """If a source is lost, or a query fails at those values, the inputs that it reads are at their first."""
        if entry.node not in self._left:
            answer = read(self.thread, entry)
            if any(self.states.get(block.id) for block in answer.blocks):
                context = self.context(entry, answer)
                try:
                    answer = moving.as_left(answer, self.states, context)
                except SpecError:
                    answer = moving.as_left(answer, moving.without_asked(answer, self.states), context)
            self._left[entry.node] = answer
        return self._left[entry.node]

    def widget(self, widget: str) -> tuple[Block, Widget]:
        """The one with this id or name, as it was left."""
        return next(
            found for found in self.as_left(self.holding(widget)).widgets if widget in (found[0].id, found[0].name)
        )

    def offline(self, entry: Entry, *, with_others: bool = True) -> Answer:
        """With what a reader who cannot run queries is offered."""
        answer = read(self.thread, entry)
        if not answer.graph.asked(answer.graph.nodes):
            return answer
        return carrying(answer, self.states, self.context(entry, answer), with_others=with_others)

    def for_file(self, entry: Entry, format: str) -> Answer:
        """A web page starts where it was left, and can be moved. Any other file holds what was on screen."""
        return self.offline(entry) if format == "html" else self._in_whole(entry, self.as_left(entry))

    def for_widget_file(self, entry: Entry, name: str, format: str) -> Answer:
        """The same for a file of one widget. Raises SpecError, where a whole answer has its first values."""
        answer = read(self.thread, entry)
        moved = moving.at(answer, moving.inputs_in(answer, self.states), self.context(entry, answer))
        if format != "html":
            return self._in_whole(entry, moving.on_screen(moved, self.states))
        return moved if answer.graph.blocks_read_by(name) else self.offline(entry)

    def _in_whole(self, entry: Entry, answer: Answer) -> Answer:
        """If that fails, the screen too shows the first rows, and both say so."""
        with suppress(SpecError):
            if any(paging.is_paged(widget) for _, widget in answer.widgets):
                return moving.in_whole(answer, self.states, self.context(entry, answer))
        return answer


class EarlierWidgets(Mapping[str, Mapping[str, Widget]]):
    """For each widget of a branch, all those of its answer. They are worked out only when a block names one."""

    def __init__(self, answers: StoredAnswers, branch: Sequence[Entry]) -> None:
        self.answers, self.branch = answers, branch
        self._entries = {widget["name"]: entry for entry in branch for widget in entry.widgets}
        widgets = (widget for entry in branch for widget in entry.widgets)
        self.edits = {widget["edit_of"]: widget["name"] for widget in widgets if "edit_of" in widget}

    def __getitem__(self, name: str) -> Mapping[str, Widget]:
        return self.answers.as_left(self._entries[name]).graph.widgets

    def spec(self, name: str) -> Json:
        return self[name][name].spec

    def __contains__(self, name: object) -> bool:
        return name in self._entries

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)
