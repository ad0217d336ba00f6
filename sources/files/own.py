"""A person's own data: the files that they attach and the tables that they paste.

Each is read once. What the model is told of it is kept with the thread, so a turn that runs no query reads no file, on
any replica. The copy that queries read is kept on disk for a while, and made again when it is missing.
"""

import mimetypes
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any
from unicodedata import normalize

from cachetools import TTLCache
from pydantic_core import to_json

from renderers.widget import Json
from sources.digest import digest
from sources.files import copies
from sources.table import Table
from sources.terms import Choices, FileError

KEPT_SECONDS = 3600
NOTED_CHARACTERS = 100_000


class Kept(TTLCache[str, Any]):
    """What was read of people's files. Even the smallest counts as `least` bytes, which bounds their number."""

    def __init__(self, most: int, least: int) -> None:
        super().__init__(most, KEPT_SECONDS, getsizeof=lambda one: least + min(getattr(one, "size", 0), most // 2))
        self.lock = threading.Lock()

    def forget_old(self) -> None:
        with self.lock:
            self.expire()


_kept = Kept(most=2048 << 20, least=1 << 20)
forget_old = _kept.forget_old


@dataclass(frozen=True)
class Upload:
    who: str
    filename: str
    content_digest: str
    content: Callable[[], bytes]
    choices: Choices = Choices()  # noqa: RUF009  (it is frozen)
    part_of: str = ""
    """The digest of the attached document that it was taken from."""

    @property
    def key(self) -> str:
        return digest([self.filename, self.content_digest, self.choices])

    def copy(self) -> copies.Copy:
        """Raises FileError or Unavailable."""
        with _kept.lock:
            found: copies.Copy | FileError | None = _kept.get(self.key) or _kept.get(self.key + self.who)
        if found is None or (isinstance(found, copies.Copy) and found.is_lost):
            try:
                name = PurePath(self.filename).stem
                found = copies.of_bytes(self.who, self.filename, self.content(), name, self.choices)
                found.folder.mark(self.part_of or self.content_digest)
            except FileError as error:
                found = FileError(str(error), error.unclear)  # without its traceback, which holds the file
            with _kept.lock:
                _kept[self.key + (self.who if isinstance(found, FileError) else "")] = found  # it may have been slow
        if isinstance(found, FileError):
            raise FileError(str(found), found.unclear)
        return found

    def tables(self, noted: Json) -> list[Table]:
        """Its tables, to describe. `noted` is the thread's record of what was read, and gains this upload."""
        if self.key not in noted:
            try:
                tables = [replace(table, path=None, first=[]) for table in self.copy().tables]
            except FileError as error:
                noted[self.key] = str(error)
            else:
                if len(to_json(tables)) <= NOTED_CHARACTERS:
                    noted[self.key] = copies.TABLES.dump_python(tables, mode="json")
                return tables
        if isinstance(noted[self.key], str):
            raise FileError(noted[self.key])
        return copies.TABLES.validate_python(noted[self.key])


def filename_of(name: str, mime: str) -> str:
    """macOS spells `é` and Hangul in parts, which nobody types."""
    name = PurePath(normalize("NFC", name).replace("\\", "/").replace("\0", "")).name[-100:] or "document"
    return name if PurePath(name).suffix else name + (mimetypes.guess_extension(mime.partition(";")[0]) or "")
