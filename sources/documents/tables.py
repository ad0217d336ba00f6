"""Makes a document's tables sources, each read as a sheet is, and only once it is wanted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, count
from pathlib import PurePath
from unicodedata import normalize

from sources.catalog import Catalog
from sources.digest import digest
from sources.documents.document import Document
from sources.documents.index import Index
from sources.files import own
from sources.table import Table
from sources.terms import Choices, FileError

NAME = re.compile(r"\b(\w{1,40})_table(\d{1,5})(?!\d)")


class Names:
    """What each document's tables are called. After `report.pdf`, the first of `report.docx` is `report_docx_table1`.

    An earlier document keeps its name whatever follows it.
    """

    def __init__(self, indexes: Sequence[Index]) -> None:
        self._indexes = indexes

    def of(self, document: Document, number: int) -> str:
        stem = next(stem for stem, named in self._by_stem.values() if named is document)
        return f"{stem}_table{number}"

    def used_in(self, text: str) -> Iterator[tuple[Document, int]]:
        """The tables that an earlier query names."""
        for stem, number in dict.fromkeys(NAME.findall(text) if "_table" in text else ()):
            _, document = self._by_stem.get(stem.lower(), ("", None))
            if document and 0 < int(number) <= len(document.tables):
                yield document, int(number)

    @cached_property
    def _by_stem(self) -> dict[str, tuple[str, Document]]:
        found: dict[str, tuple[str, Document]] = {}
        for document in (document for index in self._indexes for document in index.documents if document.tables):
            bare = str(PurePath(document.name).with_suffix(""))
            spellings = chain([bare, document.name], (f"{document.name} {number}" for number in count(2)))
            stem = next(stem for stem in map(_stem, spellings) if stem.lower() not in found)
            found[stem.lower()] = stem, document
        return found


def add(catalog: Catalog, who: str, document: Document, number: int, names: Names) -> list[Table]:
    """Returns what the catalog gained. Raises FileError or Unavailable."""
    if not (content := document.table(number)):
        raise FileError("It could not be read for certain.")
    filename = f"{names.of(document, number)}.csv"
    choices = Choices(encoding="utf-8", heading_rows=document.heading_rows[number - 1])
    upload = own.Upload(who, filename, digest(content), lambda: content, choices, part_of=document.folder.made_from)
    first, before = document.passage(document.tables[number - 1]), len(catalog)
    read = [replace(table, origin=first.place()) for table in upload.tables({})]
    catalog.add(read, first.heading, "document", upload.copy)
    return [one.table for one in list(catalog.listed.values())[before:]]


def _stem(name: str) -> str:
    return re.sub(r"\W+", "_", normalize("NFC", name))[-40:].strip("_") or "document"
