"""A thread's current branch as one page that works offline, with its controls as they were left."""

from flows.assistant import Assistant
from flows.dashboards.stored import as_saved
from flows.prompting.history import attachments
from flows.request import User
from flows.store.thread import Thread
from flows.store.transcript import text_of
from flows.turn.answered import Answered
from renderers.answer.parts import Answer
from renderers.output import saved_answer
from renderers.output.export import MIME, stem_of
from service import limits


def as_page(assistant: Assistant, user: User, thread: Thread) -> tuple[str, str, bytes]:
    """The file's name, its media type and its content. Attachments are named, and left out."""
    turns: list[saved_answer.Turn] = []
    for entry in thread.branch(thread.head and thread.tree().tip(thread.head), most=limits.MESSAGES):
        if entry.body["role"] == "user":
            attached = [f"📎 {part.get('name') or part['type']}" for part in attachments(entry)]
            turns.append(("\n".join(filter(None, [text_of(entry.body), *attached])), Answer()))
        elif entry.body["role"] == "assistant":
            question = turns.pop()[0] if turns and not turns[-1][1].parts else ""
            turns.append((question, as_saved(assistant, user, thread, Answered.stored(thread, entry).answer, "html")))
    title = thread.title or ""
    page = saved_answer.page(turns, title, assistant.theme, thread.controls())
    return f"{stem_of(title) or 'thread'}.html", MIME["html"], page.encode()
