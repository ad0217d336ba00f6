"""One thread: reading its current branch, and adding to it."""

import time
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, NotRequired, TypedDict

from sqlalchemy import JSON, Connection, bindparam, select, text, update

from flows.errors import Code, TurnError
from flows.store.database import Database
from flows.store.schema import answers, controls, files, messages, runs, specs, threads
from flows.store.tree import Tree
from renderers.widget import Json
from sources.digest import digest

SAY = "-say"
"""Ends the id of an answer's first message. Its later ones have a number after that."""
HEADS_LEFT = 50
WINDOW = 100
"""The newest messages that a turn reads, so that it costs the same however long the thread is."""


class Origin(TypedDict):
    """One of the team's sources, sets of documents or tools, with the groups that it had when it was read."""

    name: str
    groups: list[str]
    values: NotRequired[dict[str, str]]
    """A digest of each of the person's values that decided which rows they had."""


UNRECORDED = Origin(name="*", groups=[])
"""Stands for whatever a thread read before its origins were recorded."""


def origin(kind: str, name: str, groups: frozenset[str]) -> Origin:
    return Origin(name=f"{kind}.{name}", groups=sorted(groups))


class Notes(TypedDict, total=False):
    """What a thread keeps beside its messages."""

    state: object
    instructions: str
    tables: Json
    """What was found in the current branch's files and pasted tables, so that no later turn reads them to know."""
    counts: dict[str, int]
    """Widgets made so far, by form, on every branch: a name is never given twice."""
    form: str
    """The form and router of the last turn, with which it goes on after the app's tool."""
    router: str
    asked: str
    error: Json | None
    """The id of the newest question, and why its turn failed."""
    failures: dict[str, Json]
    """The same for earlier questions."""
    left: list[str]
    """The last few heads from which the person went to another version, so that a step back returns there."""
    thinks_aloud: str
    """The model whose last reply here began with thoughts that no tag opened."""
    agent: str
    """Marks the last turn that an agent finished, which is where its own memory of the thread stands."""
    origins: list[Origin]
    """All that its model has read from, on every branch. It decides who may open a link to the thread."""


class Outline(TypedDict):
    """What every later turn needs of an answer."""

    written: str
    """The model's own text."""
    results: str
    """What its blocks and figures came to, as a model is told."""
    said: list[str]
    """Pieces of its prose, by which a client's copy shows whether it has been changed."""
    widgets: list[Json]
    """The `id`, `name`, `form` and `has_rows` of each, and what it is an `edit_of`."""
    controls: NotRequired[str]
    """Where the person left them. It is added when a turn reads the outline."""
    agent: NotRequired[Json]
    """If an agent wrote it, the messages that were exchanged with it, and the tables that its tools gave."""


class Entry(NamedTuple):
    """A message, with an outline if it is an answer that is more than its text."""

    node: str
    body: Json
    outline: Outline | None

    @property
    def widgets(self) -> list[Json]:
        return self.outline["widgets"] if self.outline else []

    @property
    def form(self) -> str | None:
        return self.widgets[0]["form"] if self.widgets else None


def answer_id(message_id: str) -> str:
    """The id under which a message of an answer is stored."""
    first = message_id.rstrip("0123456789")
    return first if first.endswith(SAY) else message_id


def id_of_widget(answer: str, number: int) -> str:
    """The first widget has its answer's id, and later ones are numbered."""
    return answer if number == 1 else f"{answer}-w{number}"


def searchable(content: str | list[Json]) -> str:
    """Text in the one spelling in which it is stored for search, and searched for."""
    text = content if isinstance(content, str) else " ".join(p.get("text") or p.get("name", "") for p in content)
    return unicodedata.normalize("NFKC", text).casefold().replace("\0", "")


_BRANCH = text("""
    WITH RECURSIVE branch AS (
        SELECT node, parent, id, body, 1 AS depth FROM messages WHERE thread = :key AND node = :head
        UNION ALL
        SELECT m.node, m.parent, m.id, m.body, depth + 1 FROM branch
        JOIN messages m ON m.thread = :key AND m.node = branch.parent WHERE depth < :most
    )
    SELECT node, body, outline FROM branch
    LEFT JOIN answers ON thread = :key AND message = id ORDER BY depth DESC
""").columns(body=JSON, outline=JSON)
_ANCESTORS = """
    WITH RECURSIVE branch AS (
        SELECT node, parent, 1 AS depth FROM messages WHERE thread = :key AND node = :head
        UNION ALL
        SELECT m.node, m.parent, depth + 1 FROM branch JOIN messages m ON m.thread = :key AND m.node = branch.parent
    )
    SELECT m.node, body FROM branch CROSS JOIN messages m WHERE m.node = branch.node AND
"""
_MAY_HAVE_DATA = """
    thread = :key AND role = 'user'
    AND (CAST(body AS TEXT) LIKE '%"document"%' OR CAST(body AS TEXT) LIKE :lines ESCAPE '!')
"""
_DATA_ON_BRANCH = text(f"{_ANCESTORS} {_MAY_HAVE_DATA} ORDER BY depth DESC").columns(body=JSON)
_DATA_ANYWHERE = text(f"SELECT node, body FROM messages WHERE {_MAY_HAVE_DATA} ORDER BY added").columns(body=JSON)
_RUN = select(runs.c.node, runs.c.router, runs.c.model).where(
    runs.c.thread == bindparam("key"), runs.c.digest == bindparam("digest")
)
_SAVE = update(threads).where(threads.c.key == bindparam("thread"), threads.c.claim == bindparam("holder"))


@dataclass
class Thread:
    db: Database
    key: str
    title: str | None
    head: str | None
    notes: Notes
    claim: str | None = None
    _connection: Connection | None = None

    @contextmanager
    def transaction(self, connection: Connection | None = None) -> Iterator[Connection]:
        """All that is done inside is stored together, or not at all."""
        if self._connection:
            yield self._connection
            return
        with nullcontext(connection) if connection else self.db.begin() as self._connection:
            try:
                yield self._connection
            finally:
                self._connection = None

    def branch(self, head: str | None = None, most: int = WINDOW) -> list[Entry]:
        """The messages that lead to `head`, or to the thread's own head, oldest first."""
        with self.transaction() as connection:
            rows = connection.execute(_BRANCH, {"key": self.key, "head": head or self.head, "most": most}).all()
        return [Entry(*row) for row in rows]

    def with_data(self, head: str | None) -> list[Entry]:
        """The person's messages that may hold a file or a pasted table, oldest first.

        They are all those that lead to `head`, or with no head, those of every branch.
        """
        values = {"key": self.key, "head": head, "lines": r"%\n%\n%"}
        with self.transaction() as connection:
            rows = connection.execute(_DATA_ON_BRANCH if head else _DATA_ANYWHERE, values).all()
        return [Entry(row.node, row.body, None) for row in rows]

    def tree(self) -> Tree:
        with self.transaction() as connection:
            return Tree(connection, self.key)

    def note_leaving(self) -> None:
        if self.head:
            self.notes["left"] = [*self.notes.get("left", ()), self.head][-HEADS_LEFT:]

    def rewind_state(self, branch: Sequence[Entry]) -> None:
        """The state that is shared with an agent is as its last answer on this branch left it."""
        if "agent" in self.notes and "state" in self.notes:
            records = [entry.outline["agent"] for entry in branch if entry.outline and "agent" in entry.outline]
            self.notes["state"] = (records[-1].get("state", self.notes["state"]) if records else None) or {}

    def controls(self) -> dict[str, Json]:
        """Where the person left each widget's controls, by the widget's id."""
        query = select(controls.c.widget, controls.c.state).filter_by(thread=self.key)
        with self.transaction() as connection:
            return {row.widget: row.state for row in connection.execute(query)}

    def keep_controls(self, widget_id: str, state: Json) -> None:
        new = self.db.insert(controls).values(thread=self.key, widget=widget_id, state=state)
        with self.transaction() as connection:
            connection.execute(new.on_conflict_do_update(index_elements=["thread", "widget"], set_={"state": state}))

    def answer(self, message_id: str) -> tuple[Json, dict[str, Json]]:
        """An answer's document, and its specs by their ids."""
        own = {"thread": self.key, "message": message_id}
        with self.transaction() as connection:
            document: Json | None = connection.scalar(select(answers.c.document).filter_by(**own))
            found = {row.id: row.spec for row in connection.execute(select(specs.c.id, specs.c.spec).filter_by(**own))}
        if document is None:
            raise TurnError(Code.NOT_FOUND)
        return document, found

    def spec(self, widget_id: str) -> Json:
        query = select(specs.c.spec).filter_by(thread=self.key, id=widget_id)
        with self.transaction() as connection:
            spec: Json | None = connection.scalar(query)
        if spec is None:
            raise TurnError(Code.BAD_REQUEST, "this thread has no such widget")
        return spec

    def node_of(self, widget: str) -> str | None:
        """The node of the answer that holds the widget of this id or name."""
        is_it = (specs.c.id == widget) | (specs.c.name == widget)
        message = select(specs.c.message).where(specs.c.thread == self.key, is_it).limit(1).scalar_subquery()
        with self.transaction() as connection:
            node: str | None = connection.scalar(select(messages.c.node).filter_by(thread=self.key, id=message))
        return node

    def answer_node(self, message_id: str) -> str:
        """The node of the answer that has this message or this widget."""
        wanted, nodes = answer_id(message_id), self.tree().nodes
        node = nodes.get(wanted) or nodes.get(wanted + SAY)
        if not node or self.branch(node, 1)[0].body["role"] != "assistant":
            raise TurnError(Code.NOT_FOUND)
        return node

    def added(self, node: str) -> str:
        """When a message was stored, in ISO form. Empty for the oldest threads, which kept no time."""
        with self.transaction() as connection:
            moment = connection.scalar(select(messages.c.added).filter_by(thread=self.key, node=node))
        return datetime.fromtimestamp(moment // 10**6, UTC).isoformat() if moment else ""

    def file(self, file_digest: str) -> bytes:
        query = select(files.c.data).where(files.c.thread == self.key, files.c.digest == file_digest)
        with self.transaction() as connection:
            data: bytes = connection.execute(query).scalar_one()
        return data

    def finished_run(self, run_digest: str) -> tuple[Entry, str, str] | None:
        """The answer, router and model of a run that has finished before."""
        with self.transaction() as connection:
            run = connection.execute(_RUN, {"key": self.key, "digest": run_digest}).first()
        return (self.branch(run.node, 1)[0], run.router, run.model) if run else None

    def append(self, bodies: Sequence[Json], after: str | None, shown: str = "") -> None:
        """Puts messages after the node `after`, or at the root, and makes the last of them the head.

        A search finds them by their text, and by what is `shown` with them.
        """
        rows: list[Json] = []
        for body in bodies:
            node = digest([after, body])
            rows.append({"thread": self.key, "node": node, "parent": after, "id": body["id"], "body": body})
            if node == self.head and body is not bodies[-1]:  # all so far is stored
                rows.clear()
            after = node
        with self.transaction() as connection:
            if len(rows) > 1:  # a client may have changed only the last few messages
                newest = [row["node"] for row in rows[-8:]]
                query = select(messages.c.node).where(messages.c.thread == self.key, messages.c.node.in_(newest))
                known = set(connection.scalars(query))
                rows = rows[max((at for at, row in enumerate(rows) if row["node"] in known), default=0) :]
            added = time.time_ns() // 1_000
            for row in rows:
                words = f"{searchable(row['body']['content'])} {searchable(shown)}"
                row |= {"role": row["body"]["role"], "words": words, "added": added}
            connection.execute(self.db.insert(messages).on_conflict_do_nothing(), rows)
        self.head = after

    def add_files(self, by_digest: Mapping[str, bytes]) -> set[str]:
        """Gives the digests of all the files that the thread then has."""
        with self.transaction() as connection:
            known = set(connection.scalars(select(files.c.digest).where(files.c.thread == self.key)))
            for name in by_digest.keys() - known:
                connection.execute(files.insert(), {"thread": self.key, "digest": name, "data": by_digest[name]})
        return known | by_digest.keys()

    def name_widget(self, form: str) -> str:
        counts = self.notes.setdefault("counts", {})
        counts[form] = counts.get(form, 0) + 1
        return f"{form}{counts[form]}"

    def add_answer(
        self, message_id: str, outline: Outline, document: Json, widgets: Sequence[tuple[str, str, Json]]
    ) -> None:
        """Each widget is its id, its name and its spec."""
        own = {"thread": self.key, "message": message_id}
        with self.transaction() as connection:
            connection.execute(answers.insert(), own | {"outline": outline, "document": document})
            if rows := [own | {"id": widget_id, "name": name, "spec": spec} for widget_id, name, spec in widgets]:
                connection.execute(specs.insert(), rows)

    def add_run(self, run_digest: str, router: str, model: str) -> None:
        row = {"thread": self.key, "digest": run_digest, "node": self.head, "router": router, "model": model}
        with self.transaction() as connection:
            connection.execute(runs.insert(), row)

    def save(self, *, release: bool = False) -> None:
        """Writes the head, title and notes, unless another turn has taken the thread over."""
        values: Json = {"thread": self.key, "holder": self.claim, "updated": time.time_ns() // 10**6}
        values |= {"head": self.head, "title": self.title, "notes": self.notes}
        with self.transaction() as connection:
            if not connection.execute(_SAVE, values | ({"claim_until": 0, "claim": None} if release else {})).rowcount:
                raise TurnError(Code.INTERRUPTED, "the thread was deleted, or taken over by another turn")
