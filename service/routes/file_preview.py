"""Shows what the reader makes of a file, before it is sent with a question."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from fastapi import APIRouter, Request
from pydantic import Base64Bytes, BaseModel, Field

from flows.errors import Code, TurnError
from renderers.widget import Json
from service import limits
from sources.digest import digest
from sources.documents import attached
from sources.files import own
from sources.files.document_files import is_document
from sources.table import Table
from sources.terms import ENCODINGS, Choices, FileError
from sources.workers import Unavailable

COLUMNS = 40

router = APIRouter()
_waiting = ThreadPoolExecutor(32, "preview")
"""Its own threads, so that previews which wait for a worker hold up no other route."""


class Attached(BaseModel):
    filename: str = Field(max_length=1000)
    data: Base64Bytes
    reading: Choices = Choices()


@router.post("/files/preview")
async def preview(body: Attached, request: Request) -> Json:
    """Each table's first rows and what was left out, or why the file cannot be read as it is.

    `unclear` names a key of `reading`, and shows what each of its values would give. A `document` has its first
    words instead. `encodings` has a few of the file's words as each `encoding` would give them.
    """
    if len(body.data) > limits.ATTACHMENT_BYTES:
        raise TurnError(Code.TOO_LARGE, f"a file may have {limits.ATTACHMENT_BYTES >> 20} MB")
    # Anyone can be a new visitor, so visitors count as one user.
    who = "\0visitors" if request.state.is_visitor else request.state.user.name
    return await asyncio.get_running_loop().run_in_executor(_waiting, _read, who, body)


def _read(who: str, body: Attached) -> Json:
    name = own.filename_of(body.filename.encode(errors="replace").decode(), "")
    upload = own.Upload(who, name, digest(body.data), lambda: body.data, body.reading)
    try:
        if is_document(name, upload.content):
            index = attached.index_of(who, name, upload.content_digest, upload.content, retry=True)
            opening, [document] = index.at(0).passage.text[:200], index.documents
            return {"tables": [], "document": {"opening": opening, "notes": document.notes}}
        tables = upload.copy().tables
    except FileError as error:
        return {"tables": [], "error": str(error), "unclear": error.unclear}
    except Unavailable as error:
        raise TurnError(Code.SERVER_BUSY, str(error)) from None
    is_detected = any(note.what == "encoding" for note in tables[0].notes)
    return {"tables": list(map(_shown, tables))} | ({"encodings": _spellings(body.data)} if is_detected else {})


def _spellings(data: bytes) -> dict[str, str]:
    """Old encodings share their bytes, so only a person can be sure which is meant."""
    found: dict[str, str] = {}
    start = data[: data.find(b"\n", 200_000) + 1 or None]
    for name in (name for name in ["cp1252", *ENCODINGS, "mac_roman"] if not name.startswith("utf")):
        with suppress(UnicodeError):
            words = [word for word in re.split(r'[\s,;|"]+', start.decode(name)) if not word.isascii()]
            found.setdefault(" ".join(list(dict.fromkeys(words))[:5])[:50], name)
    return {name: words for words, name in found.items() if words}


def _shown(table: Table) -> Json:
    return {
        "name": table.name,
        "count": table.count,
        "width": len(table.columns),
        "columns": [{"name": one.name, "kind": one.kind} for one in table.columns[:COLUMNS]],
        "rows": [row[:COLUMNS] for row in table.first],
        "notes": [note._asdict() | {"sentence": str(note)} for note in table.notes],
    }
