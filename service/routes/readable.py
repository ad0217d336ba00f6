"""A thread as a document that a person can read, in Markdown."""

from collections.abc import Iterator

from flows.events import PROSE
from renderers.answer.citations import footnotes
from renderers.check import check, markdown
from renderers.markup import escape
from renderers.widget import Context, Json


def as_markdown(thread: Json) -> str:
    """Takes what `GET /threads/ID` gives."""
    blocks = [f"# {escape(thread['title'])}"]
    ending, cited = None, ""
    for message in thread["messages"]:
        if message["role"] == "user":
            blocks += [cited, ending or "", "---", _question(message)]
            cited = ""
            error = thread["errors"].get(message["id"])
            ending = error and f"*{escape(error['message'])}*"
        else:
            blocks += _answer(message)
            if about := message.get("metadata", {}).get(PROSE):
                cited = "\n\n".join(filter(None, [cited, footnotes(about["citations"])]))
    return "\n\n".join(filter(None, [*blocks, cited, ending])) + "\n"


def _question(message: Json) -> str:
    content = message["content"]
    parts: list[Json] = [{"text": content}] if isinstance(content, str) else content
    texts = (part.get("text", f"📎 {part.get('metadata', {}).get('filename', part.get('type'))}") for part in parts)
    return "  \n".join(f"> {escape(line)}" for text in texts for line in text.splitlines())


def _answer(message: Json) -> Iterator[str]:
    if message["role"] == "activity" and "spec" in message["content"]:
        yield markdown(check(message["content"]["spec"], Context()))
    elif message["role"] == "assistant":
        yield message["content"]
