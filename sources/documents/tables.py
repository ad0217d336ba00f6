"""Makes a document's tables sources, each read as a sheet is, and only once it is wanted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath

from sources.catalog import Catalog
from sources.digest import digest
from sources.documents.document import Document
from sources.documents.index import Index
from sources.files import own
from sources.table import Table
from sources.terms import FileError

NAME = re.compile(r"\b(\w{1,40})_table(\d{1,5})\b")


def add(catalog: Catalog, who: str, document: Document, number: int) -> list[Table]:
    """Returns what the catalog gained. Raises FileError or Unavailable."""
    if not (content := document.table(number)):
        raise FileError("Only a part of it could be read.")
    upload = own.Upload(who, f"{_stem(document)}_table{number}.csv", digest(content), lambda: content)
    first, before = document.passage(document.tables[number - 1]), len(catalog)
    read = [replace(table, origin=first.place()) for table in upload.tables({})]
    catalog.add(read, first.heading, "document", upload.copy)
    return [one.table for one in list(catalog.listed.values())[before:]]


def named_in(text: str, indexes: Sequence[Index]) -> Iterator[tuple[Document, int]]:
    """The tables that an earlier query names. A name that two documents could give is left alone."""
    for stem, number in dict.fromkeys(NAME.findall(text) if "_table" in text else ()):
        fitting = [one for index in indexes for one in index.documents if _stem(one).lower() == stem.lower()]
        if len(fitting) == 1 and 0 < int(number) <= len(fitting[0].tables):
            yield fitting[0], int(number)


def _stem(document: Document) -> str:
    return re.sub(r"\W+", "_", str(PurePath(document.name).with_suffix("")))[-40:].strip("_") or "document"
