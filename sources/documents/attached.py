"""The documents that a person attaches. Each is read once, kept for a while, and read again when it is missing."""

import threading
from collections.abc import Callable

from cachetools import TTLCache

from sources.documents.document import Document
from sources.documents.index import Index
from sources.files import copies, own
from sources.terms import FileError

KEPT_BYTES = 100_000_000
"""An index takes about as much memory as its text would."""
_LEAST_SIZE = 100_000

_kept: TTLCache[tuple[str, str], Index | str] = TTLCache(
    KEPT_BYTES,
    own.KEPT_SECONDS,
    getsizeof=lambda one: _LEAST_SIZE + min(getattr(one, "size", 0), KEPT_BYTES // 2),
)
_lock = threading.Lock()


def forget_old() -> None:
    with _lock:
        _kept.expire()


def index_of(who: str, filename: str, content_digest: str, content: Callable[[], bytes], retry: bool = False) -> Index:
    """Raises FileError or Unavailable. With `retry`, a file that has failed is read again."""
    with _lock:
        found = _kept.get((filename, content_digest))
    if found is None or (retry if isinstance(found, str) else found.documents[0].is_lost):
        upload = copies.on_disk(content())
        try:
            found = Index([Document.read(who, copies.OF_A_PERSON, upload.path / "data", filename)])
            found.documents[0].folder.mark(content_digest)
        except FileError as error:
            found = str(error)
        with _lock:
            _kept[filename, content_digest] = found
    if isinstance(found, str):
        raise FileError(found)
    return found
