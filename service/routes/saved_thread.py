"""A thread's current branch as one file, with its controls as they were left."""

from flows.answers.stored import StoredAnswers
from flows.prompting.history import naming_files
from flows.store import transcript
from flows.store.thread import Entry, Thread
from renderers.answer.parts import Answer
from renderers.markup import escape
from renderers.output import saved_answer
from renderers.output.export import MIME, office, stem_of
from renderers.output.images import defused
from renderers.output.markdown import whole
from service import limits


def thread_file(answers: StoredAnswers, format: str) -> tuple[str, str, bytes]:
    """The file's name, its media type and its content."""
    title, tokens = answers.thread.title or "", answers.assistant.theme
    failures = {
        key: failure["message"]
        for key, failure in transcript.failures_on(answers.thread, _shown(answers.thread)).items()
    }
    turns = [(question, answer, failures.get(key, "")) for key, (question, answer) in _turns(answers, format)]
    if format == "html":
        content = saved_answer.page([turn[:2] for turn in turns], title, tokens, answers.states).encode()
    else:
        content = _markdown(turns, title) if format == "md" else office(turns, title, format, tokens)
    return f"{stem_of(title) or 'thread'}.{format}", MIME[format], content


def _markdown(turns: list[tuple[str, Answer, str]], title: str) -> bytes:
    blocks = [f"# {escape(title)}"]
    for question, answer, failure in turns:
        blocks += ["---", "  \n".join(f"> {escape(line)}" for line in question.splitlines())] if question else []
        blocks += [whole(answer, linked=False), failure and f"*{escape(failure)}*"]
    return defused("\n\n".join(filter(None, blocks)) + "\n").encode()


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
