"""The documents that a person attaches. Each is read once, kept for a while, and read again when it is missing."""

from collections.abc import Callable

from sources.documents.document import Document
from sources.documents.index import Index
from sources.files import copies, own
from sources.terms import FileError

_kept = own.Kept(most=100_000_000, least=100_000)
"""An index takes about as much memory as its text would."""
forget_old = _kept.forget_old


def index_of(who: str, filename: str, content_digest: str, content: Callable[[], bytes], retry: bool = False) -> Index:
    """Raises FileError or Unavailable. With `retry`, a file that has failed is read again."""
    with _kept.lock:
        found: Index | str | None = _kept.get(content_digest + filename)
    if found is None or (retry if isinstance(found, str) else found.documents[0].is_lost):
        upload = copies.on_disk(content())
        try:
            found = Index([Document.read(who, copies.OF_A_PERSON, upload.path / "data", filename)])
            found.documents[0].folder.mark(content_digest)
        except FileError as error:
            found = str(error)
        with _kept.lock:
            _kept[content_digest + filename] = found
    if isinstance(found, str):
        raise FileError(found)
    return found
