"""The operator's file or folder of documents. It is read again beside the turns, and only where it has changed."""

import logging
import os
import threading
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize

from sources import declared, workers
from sources.documents.document import Document
from sources.documents.index import Index
from sources.files import copies
from sources.files.document_files import SUFFIXES, suffix_of
from sources.terms import FileError

WHO = "\0the team's documents"
REST = 50
"""The folder is left alone for this many times as long as it took to list, so a large one costs little to watch."""

Stamps = dict[Path, tuple[int, ...]]
log = logging.getLogger(__name__)


@dataclass(eq=False)
class DocumentFolder:
    name: str
    path: Path
    description: str = ""
    groups: frozenset[str] = frozenset()
    index: Index | None = field(default=None, init=False)
    unread: list[str] = field(default_factory=list, init=False)
    """Why each file that was left out could not be read."""
    is_ready: bool = field(default=False, init=False)
    """It has been read once."""
    _read: dict[Path, Document | str] = field(default_factory=dict, init=False)
    _read_at: Stamps = field(default_factory=dict, init=False)
    _seen: Stamps = field(default_factory=dict, init=False)
    _not_before: float = field(default=0, init=False)

    def open(self, patience: float | None = None) -> None:
        """Reads it for the first time, and then watches it. Raises FileError or Unavailable.

        After `patience` seconds the reading goes on in the background, and a failure is only logged.
        """
        if not self.path.exists():
            raise FileError(f"there is no file or folder {self.path}.")
        opened: Future[None] = Future()
        threading.Thread(target=self._open, args=[opened], name=f"documents {self.name}", daemon=True).start()
        with suppress(TimeoutError):
            opened.result(patience)
            if self.unread and not self.index:
                raise FileError(self.unread[0])

    def _open(self, opened: Future[None]) -> None:
        try:
            self._seen = self._stamps()
            self._update(self._seen)
            opened.set_result(None)
        except Exception as error:  # the watcher tries again
            log.warning("The documents %s were not read: %s", self.name, error)
            opened.set_exception(error)
        declared.watch(self)

    def refresh(self) -> None:
        """A file is read once it has stood still between two looks."""
        if (started := time.monotonic()) < self._not_before:
            return
        before, self._seen = self._seen, self._stamps()
        lost = [path for path, one in self._read.items() if isinstance(one, Document) and one.is_lost]
        self._not_before = started + REST * (time.monotonic() - started)
        for path in lost:
            self._read_at[path] = ()
        still = {path: now if before.get(path) == now else self._read_at.get(path) for path, now in self._seen.items()}
        if (stamps := {path: stamp for path, stamp in still.items() if stamp}) != self._read_at or not self.is_ready:
            try:
                self._update(stamps)
            except workers.Unavailable as error:
                log.warning("The documents %s were not read again: %s", self.name, error)
                self._not_before = time.monotonic() + declared.RETRY_SECONDS

    def _stamps(self) -> Stamps:
        """Hidden files, Office's lock files and links that lead out of the folder are passed over."""
        paths, root = [self.path] * self.path.is_file(), self.path.resolve()
        for folder, inner, names in os.walk(self.path):
            inner[:] = [name for name in inner if not name.startswith(".")]
            wanted = (name for name in names if not name.startswith((".", "~$")))
            found = (Path(folder, name) for name in wanted if suffix_of(name) in SUFFIXES)
            paths += [one for one in found if one.is_file() and (not one.is_symlink() or root in one.resolve().parents)]
        stamps: Stamps = {}
        for path in sorted(paths):
            try:
                status = path.stat()
            except OSError:  # it has just been removed
                continue
            stamps[path] = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return stamps

    def _update(self, stamps: Stamps) -> None:
        changed = [path for path, stamp in stamps.items() if self._read_at.get(path) != stamp]
        with ThreadPoolExecutor(workers.EACH) as pool:
            fresh = dict(zip(changed, pool.map(self._document, changed), strict=True))
        read = {path: fresh.get(path) or self._read[path] for path in stamps}
        documents = [one for one in read.values() if isinstance(one, Document)]
        self.index = Index(documents) if documents else None
        self._read, self._read_at = read, dict(stamps)
        self.unread = [one for one in read.values() if isinstance(one, str)]
        self.is_ready = True

    def _document(self, path: Path) -> Document | str:
        if not threading.main_thread().is_alive():  # or the server could not end until all were read
            raise workers.Unavailable("The server is stopping.")
        name = path.name if path == self.path else path.relative_to(self.path).as_posix()
        name = normalize("NFC", name.encode(errors="replace").decode())
        try:
            document = Document.read(WHO, copies.OF_THE_TEAM, path, name)
        except FileError as error:
            log.warning("documents.%s: %s", self.name, error)
            return str(error)
        for note in document.notes:
            log.warning("documents.%s: %s: %s", self.name, name, note)
        return document
