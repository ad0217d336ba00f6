"""What the person has attached and pasted on one branch, however long ago.

A file belongs to its message. January's `sales.csv` stays the source of January's answer, and February's stands in
for it only in the answers that follow February's message.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from pathlib import PurePath
from unicodedata import normalize

from flows.prompting.history import attachments
from flows.store import leftovers
from flows.store.thread import Entry, Thread
from flows.store.transcript import text_of
from renderers.widget import Json
from sources.digest import digest
from sources.files import own
from sources.files.document_files import is_document
from sources.files.pasted import pasted

FILES = 100
"""The most that a message may have. A branch that has more keeps its newest as sources."""


@dataclass(frozen=True)
class Attachment:
    filename: str
    label: str
    """Its name in an answer. The second `sales.csv` of a message is `sales (2).csv`."""
    digest: str
    reading: Json
    node: str
    """Its message."""
    content: Callable[[], bytes] = field(compare=False)

    @property
    def is_document(self) -> bool:
        return is_document(self.filename, self.content)


@dataclass(frozen=True)
class Attached:
    files: list[Attachment]
    """A file that stands in for another takes its place here, and so its table's name."""
    left_out: list[str]
    """The labels of the files that are older than the newest `FILES`."""
    pasted: list[str]
    replaced: list[str]
    """The names that an earlier file, with other contents, had too."""

    @classmethod
    def on(cls, thread: Thread, branch: Sequence[Entry]) -> "Attached":
        """The branch may be only its newest messages."""
        messages = thread.with_data(branch[-1].node) if branch else []
        by_name: dict[str, list[Attachment]] = {}
        earlier: list[Attachment] = []
        for message in messages:
            own_files = _by_name(thread, message)
            earlier += [file for name in own_files for file in by_name.get(name, ())]
            by_name |= own_files
        files = _labelled(file for group in by_name.values() for file in group)
        places = {message.node: place for place, message in enumerate(messages)}
        old = {file.label for file in sorted(files, key=lambda file: places[file.node])[:-FILES]}
        texts = [text for message in messages for text in pasted(text_of(message.body))]
        leftovers.note(thread, map(digest, texts))
        digests = {file.digest for file in files}
        replaced = sorted({file.filename for file in earlier if file.digest not in digests})
        return cls([file for file in files if file.label not in old], sorted(old), texts, replaced)


def ever_labelled(thread: Thread, label: str) -> Iterator[Attachment]:
    """Each file that may have had this label on some branch of the thread, newest first."""
    composed = normalize("NFC", label)  # an older answer may cite a name that is spelled in parts
    for message in reversed(thread.with_data(None)):
        for group in _by_name(thread, message).values():
            for file in group:
                number = composed.removeprefix(f"{PurePath(file.filename).stem} (").partition(")")[0]
                if composed in (file.filename, _numbered(file.filename, number)):
                    yield replace(file, label=label)


def _by_name(thread: Thread, message: Entry) -> dict[str, list[Attachment]]:
    found: dict[str, list[Attachment]] = {}
    for part in attachments(message):
        if part["type"] == "document":
            filename, content = own.filename_of(part["name"], part["mime"]), partial(thread.file, part["file"])
            file = Attachment(filename, filename, part["file"], part.get("reading", {}), message.node, content)
            found.setdefault(filename, []).append(file)
    leftovers.note(thread, (file.digest for group in found.values() for file in group))
    return found


def _labelled(files: Iterable[Attachment]) -> list[Attachment]:
    by_label: dict[str, Attachment] = {}
    for file in files:
        label, numbers = file.filename, count(2)
        while label in by_label:
            label = _numbered(file.filename, str(next(numbers)))
        by_label[label] = replace(file, label=label)
    return list(by_label.values())


def _numbered(filename: str, number: str) -> str:
    path = PurePath(filename)
    return f"{path.stem} ({number}){path.suffix}"
