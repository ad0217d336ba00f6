"""The fixed copy behind a link: making it, reading it, and continuing it in a reader's own thread."""

from collections.abc import Sequence
from dataclasses import replace

from flows.answers.stored import StoredAnswers, read
from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.prompting.history import attachments, naming_files
from flows.request import User, new_id, owners
from flows.sharing import audience
from flows.store import links
from flows.store.links import About, Fixed, Link
from flows.store.thread import WINDOW, Entry, Notes, Thread
from flows.store.transcript import title_of
from renderers.answer import moving, stored
from renderers.answer.parts import Answer
from renderers.widget import Json

MESSAGES = 2000
WITH_CHOICES = 5
"""The newest answers whose controls drive queries offer other values than those set. Each takes up to 2 s."""


def make(assistant: Assistant, user: User, thread_id: str, answer_id: str | None, *, files: bool) -> Link:
    """A link to one answer with its question, or else to the thread's current branch."""
    thread = assistant.threads.find(user.name, thread_id)
    entries = _turn(thread, answer_id) if answer_id else _answered(thread)
    # Read after the messages, so that it has the origins of a turn that has ended meanwhile.
    notes = assistant.threads.find(user.name, thread_id).notes
    origins = audience.with_present_values(assistant, audience.origins_of(assistant, notes), user)
    if audience.groups_needed(assistant, origins) is None:
        raise TurnError(Code.LINK_CLOSED, "this thread has read from a source or a tool that the server no longer has")
    widgets, states = [one for entry in entries for one in entry.widgets], thread.controls()
    # That a note was stored is true of its maker alone.
    controls = {one["id"]: states[one["id"]] for one in widgets if one["id"] in states and one["form"] != "remember"}
    attached = [part for entry in entries for part in attachments(entry)] if files else []
    fixed = Fixed(
        head=entries[-1].node,
        length=len(entries),
        controls=controls,
        carried=_carried(StoredAnswers(assistant, user, thread), entries),
        notes=Notes(counts=notes.get("counts", {}), origins=origins),
    )
    title = title_of(entries[0].body) if answer_id else thread.title
    about = About(title=title or "", whole=not answer_id, files=bool(attached), origins=origins)
    return links.add(thread, user.name, about, fixed)


def opened(assistant: Assistant, reader: User, link_id: str) -> Link:
    """The only way to a link's content. The reader's groups and the server's sources are those of this moment."""
    link = links.find(assistant.threads.db, link_id)
    if link.owner not in owners(reader.name) and not audience.admits(assistant, link.about["origins"], reader):
        raise TurnError(Code.LINK_CLOSED)
    return link


def said(link: Link) -> list[Entry]:
    """The questions and answers. Tool calls, their results and approvals are no part of a copy."""
    entries = []
    for entry in link.thread.branch(link.fixed["head"], link.fixed["length"]):
        body = {key: entry.body[key] for key in ("id", "role", "content")}
        if body["role"] == "user" or (body["role"] == "assistant" and (body["content"] or entry.outline)):
            entries.append(entry._replace(body=body))
    return entries


def answer_of(link: Link, entry: Entry) -> Answer:
    answer, carried = replace(read(link.thread, entry), notes=[]), link.fixed["carried"].get(entry.body["id"])
    return stored.with_carried(answer, carried) if carried else answer


def without_files(entry: Entry) -> Json:
    return entry.body | {"content": naming_files(entry)}


def continued(assistant: Assistant, reader: User, link: Link, moved: Json) -> str:
    """Gives the id of the reader's new thread. It inherits the origins, so a link to it is as closely kept."""
    entries, store, thread_id = said(link), assistant.threads, new_id()
    answers = [(entry.body["id"], entry.outline, entry.widgets) for entry in entries if entry.outline]
    shared = {widget["name"] for entry in entries for widget in entry.widgets}
    kept = {message_id: link.thread.answer(message_id) for message_id, _, _ in answers}
    for entry in (entry for entry in entries if entry.outline):
        kept[entry.body["id"]][0].setdefault("made", link.thread.added(entry.node))
    attached = [part for entry in entries for part in attachments(entry)] if link.about["files"] else []
    files = {part["file"]: link.thread.file(part["file"]) for part in attached if "file" in part}
    with store.claim(reader.name, thread_id) as thread:
        thread.title, thread.notes = link.about["title"], link.fixed["notes"]
        thread.append([entry.body if attached else without_files(entry) for entry in entries], after=None)
        thread.add_files(files)
        for message_id, outline, widgets in answers:
            document, specs = kept[message_id]
            document.pop("notes", None)
            outline.pop("agent", None)  # all that an agent's tools returned, and its thread with the owner
            # The rows of a tool, or of a widget that the link leaves out, were never shown to this reader.
            document["frozen"] = {name: rows for name, rows in document.get("frozen", {}).items() if name in shared}
            thread.add_answer(message_id, outline, document, [(w["id"], w["name"], specs[w["id"]]) for w in widgets])
    own = {widget["id"]: moved[widget["id"]] for entry in entries for widget in entry.widgets if widget["id"] in moved}
    states = _usable(StoredAnswers(assistant, reader, thread), link.fixed["controls"] | own)
    with store.release(thread):
        for widget_id, state in states.items():
            thread.keep_controls(widget_id, state)
        return thread_id


def _usable(answers: StoredAnswers, states: Json) -> Json:
    """Where the reader lacks a file that a query reads, its controls go back to the values that the answer shows."""
    for entry in answers.thread.branch(most=MESSAGES):
        if any(widget["id"] in states for widget in entry.widgets):
            answer = read(answers.thread, entry)
            if not moving.can_move(answer, answers.context(entry, answer)):
                states = moving.without_asked(answer, states)
    return states


def _turn(thread: Thread, answer_id: str) -> list[Entry]:
    entries = thread.branch(thread.answer_node(answer_id), WINDOW)
    return entries[max((at for at, entry in enumerate(entries) if entry.body["role"] == "user"), default=0) :]


def _answered(thread: Thread) -> list[Entry]:
    """The current branch, up to its last answer."""
    entries = thread.branch(thread.head and thread.tree().tip(thread.head), MESSAGES + 1)
    if len(entries) > MESSAGES:
        raise TurnError(Code.TOO_LARGE, f"a link may hold {MESSAGES:,} messages; share one answer instead")
    while entries and entries[-1].body["role"] != "assistant":
        entries.pop()
    if not entries:
        raise TurnError(Code.BAD_REQUEST, "this thread has no answer yet")
    return entries


def _carried(answers: StoredAnswers, entries: Sequence[Entry]) -> dict[str, list[Json]]:
    """As in a saved file, a reader's choices are worked out now. No reader's request ever reaches a source."""
    found: dict[str, list[Json]] = {}
    for entry in (entry for entry in reversed(entries) if entry.widgets):
        answer = answers.offline(entry, with_others=len(found) < WITH_CHOICES)
        if answer.carried is not None:
            found[entry.body["id"]] = stored.carried_to_json(answer)
    return found
