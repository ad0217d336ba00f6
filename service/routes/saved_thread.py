"""A thread's current branch as one offline page or as Markdown, with its controls as they were left."""

from flows.answers.stored import StoredAnswers
from flows.prompting.history import naming_files
from flows.store import transcript
from flows.store.thread import Entry, Thread
from renderers.answer.parts import Answer
from renderers.markup import escape
from renderers.output import saved_answer
from renderers.output.export import MIME, stem_of
from renderers.output.images import defused
from renderers.output.markdown import whole
from service import limits


def as_page(answers: StoredAnswers) -> tuple[str, str, bytes]:
    """The file's name, its media type and its content."""
    turns, title = [turn for _, turn in _turns(answers, "html")], answers.thread.title or ""
    page = saved_answer.page(turns, title, answers.assistant.theme, answers.states)
    return f"{stem_of(title) or 'thread'}.html", MIME["html"], page.encode()


def as_markdown(answers: StoredAnswers) -> tuple[str, str, bytes]:
    title, failures = answers.thread.title or "", transcript.failures_on(answers.thread, _shown(answers.thread))
    blocks = [f"# {escape(title)}"]
    for question_id, (question, answer) in _turns(answers, "md"):
        blocks += ["---", "  \n".join(f"> {escape(line)}" for line in question.splitlines())] if question else []
        blocks.append(whole(answer, linked=False))
        blocks += [f"*{escape(failures[question_id]['message'])}*"] if question_id in failures else []
    return f"{stem_of(title) or 'thread'}.md", MIME["md"], defused("\n\n".join(filter(None, blocks)) + "\n").encode()


def _shown(thread: Thread) -> list[Entry]:
    return thread.branch(thread.head and thread.tree().tip(thread.head), most=limits.MESSAGES)


def _turns(answers: StoredAnswers, format: str) -> list[tuple[str, saved_answer.Turn]]:
    """Each with the id of its question. Attachments are named, and left out."""
    turns: list[tuple[str, saved_answer.Turn]] = []
    for entry in _shown(answers.thread):
        if entry.body["role"] == "user":
            turns.append((entry.body["id"], (naming_files(entry), Answer())))
        elif entry.body["role"] == "assistant":
            question_id, (question, _) = turns.pop() if turns and not turns[-1][1][1].parts else ("", ("", None))
            turns.append((question_id, (question, answers.for_file(entry, format))))
    return turns
