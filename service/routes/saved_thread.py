"""A thread's current branch as one offline page or as Markdown, with its controls as they were left."""

from contextlib import suppress

from flows.assistant import Assistant
from flows.dashboards.stored import as_saved
from flows.prompting.history import naming_files
from flows.request import User
from flows.store import transcript
from flows.store.thread import Thread
from flows.turn.answered import Answered
from renderers.answer.moving import as_left
from renderers.answer.parts import Answer
from renderers.markup import escape
from renderers.output import saved_answer
from renderers.output.export import MIME, stem_of
from renderers.output.markdown import whole
from renderers.widget import SpecError
from service import limits


def as_page(assistant: Assistant, user: User, thread: Thread) -> tuple[str, str, bytes]:
    """The file's name, its media type and its content."""
    turns, title = [turn for _, turn in _turns(assistant, user, thread, "html")], thread.title or ""
    page = saved_answer.page(turns, title, assistant.theme, thread.controls())
    return f"{stem_of(title) or 'thread'}.html", MIME["html"], page.encode()


def as_markdown(assistant: Assistant, user: User, thread: Thread) -> tuple[str, str, bytes]:
    title, failures, controls = thread.title or "", transcript.failures(thread.notes), thread.controls()
    blocks = [f"# {escape(title)}"]
    for question_id, (question, answer) in _turns(assistant, user, thread, "md"):
        blocks += ["---", "  \n".join(f"> {escape(line)}" for line in question.splitlines())] if question else []
        with suppress(SpecError):  # values at which a formula fails leave the first ones standing
            answer = as_left(answer, controls)
        blocks.append(whole(answer, linked=False))
        blocks += [f"*{escape(failures[question_id]['message'])}*"] if question_id in failures else []
    return f"{stem_of(title) or 'thread'}.md", MIME["md"], ("\n\n".join(filter(None, blocks)) + "\n").encode()


def _turns(assistant: Assistant, user: User, thread: Thread, format: str) -> list[tuple[str, saved_answer.Turn]]:
    """Each with the id of its question. Attachments are named, and left out."""
    turns: list[tuple[str, saved_answer.Turn]] = []
    for entry in thread.branch(thread.head and thread.tree().tip(thread.head), most=limits.MESSAGES):
        if entry.body["role"] == "user":
            turns.append((entry.body["id"], (naming_files(entry), Answer())))
        elif entry.body["role"] == "assistant":
            question_id, (question, _) = turns.pop() if turns and not turns[-1][1][1].parts else ("", ("", None))
            answer = as_saved(assistant, user, thread, Answered.stored(thread, entry).answer, format)
            turns.append((question_id, (question, answer)))
    return turns
