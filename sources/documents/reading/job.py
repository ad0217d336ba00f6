"""A worker's job that reads one document, and leaves its passages, tables and terms in a folder."""

import csv
import importlib
import json
from array import array
from base64 import b32encode
from collections import Counter
from hashlib import sha256
from itertools import zip_longest
from pathlib import Path, PurePath

import numpy as np

from renderers.widget import Json
from sources.documents.reading.pieces import UNSURE, Piece, Unread, cut
from sources.documents.terms import terms
from sources.files.document_files import SAVE_AS, suffix_of
from sources.files.reading.layout import HEAD_LINES, Line, layouts
from sources.terms import FileError

KEY_LENGTH = 6
READERS = {
    ".pdf": "pdf.pieces",
    ".docx": "office.of_word",
    ".pptx": "office.of_slides",
    ".md": "markup.of_markdown",
    ".markdown": "markup.of_markdown",
    ".html": "markup.of_html",
    ".htm": "markup.of_html",
    ".txt": "markup.of_text",
}
"""Each is imported when it is first needed, since its library is slow to load."""


def read(filename: str, path: str, folder: str, memory_mb: int) -> Json:
    try:
        return _read(filename, Path(path), Path(folder))
    except FileError as error:
        raise FileError(f"{filename} cannot be read: {error}") from None


def _read(filename: str, path: Path, folder: Path) -> Json:
    if (suffix := suffix_of(filename)) not in READERS:
        raise FileError(f"save it as {SAVE_AS.get(suffix, '.pdf, .docx, .pptx, .md, .html or .txt')}.")
    if not path.stat().st_size:
        raise FileError("it is empty.")
    module, _, function = READERS[suffix].partition(".")
    reader = getattr(importlib.import_module(f"sources.documents.reading.{module}"), function)
    unread = Unread("slide" if suffix == ".pptx" else "page")
    seen: Counter[str] = Counter()
    tables: list[Piece] = []
    firsts: dict[int, int] = {}
    keys, starts, lengths, postings, size = [], [], [], array("I"), 0
    with (folder / "passages").open("wb") as file:
        for number, one in enumerate(cut(reader(path, unread), tables)):
            # The key outlasts an edit elsewhere in the file, so an old citation still opens.
            words = f"{filename}\0{one.heading}\0{one.text}"
            named = sha256((words + "\0" * seen[words]).encode()).digest()
            seen.update([words] if one.table else [])  # two equal tables are still two sources
            keys.append(key := b32encode(named).decode().lower()[:KEY_LENGTH])
            starts.append(file.tell())
            if one.table:
                firsts.setdefault(one.table, file.tell())
            file.write(json.dumps(vars(one) | {"key": key, "file": filename}, ensure_ascii=False).encode() + b"\n")
            counts = Counter(terms(f"{PurePath(filename).with_suffix('')} {one.heading} {one.text}"))
            lengths.append(counts.total())
            postings.extend(value for term, count in counts.items() for value in (term, number, count))
            size += len(one.text.encode())
    if not keys:
        raise FileError(" ".join(["it has no text.", *unread]))
    for number, table in enumerate(tables, 1):
        rows = list(zip(*filter(any, zip_longest(*table.rows, fillvalue="")), strict=True))
        lines = [Line.of(row, at) for at, row in enumerate(rows[:HEAD_LINES])]
        said = {note.what for layout in layouts(lines, None, table.heading_rows) for note in layout.notes}
        if said & {"headings", "no-header", "first-row"}:
            unread.add(UNSURE if "headings" in said else "A table's first row may be headings or data", table.page)
        with (folder / f"{number}.csv").open("w", encoding="utf-8", newline="") as sheet:
            csv.writer(sheet).writerows([] if "headings" in said else rows)
    np.savez(
        folder / "index.npz",
        keys=np.array(keys, "S"),
        starts=np.array(starts),
        lengths=np.array(lengths, np.float32),
        postings=np.array(postings, np.uint32).reshape(-1, 3),
    )
    about = {"passages": len(keys), "size": size, "tables": list(firsts.values()), "notes": list(unread)}
    return about | {"heading_rows": [min(table.heading_rows, HEAD_LINES) for table in tables]}
