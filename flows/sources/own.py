"""A person's own data: the files that they attach and the tables that they paste."""

import mimetypes
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import PurePath

from flows.sources.reading.columns import FileError
from flows.sources.table import Table
from renderers.widget import Json

_RULE = re.compile(r"^[ |:]*-{2,}[ |:-]*\n", re.MULTILINE)
_OUTER_PIPES = re.compile(r"^ *\| *| *\| *$", re.MULTILINE)
_QUOTED = re.compile(r'"[^"\n]*"')


@lru_cache(maxsize=16)
def _read(filename: str, data: bytes, name: str | None) -> list[Table] | str:
    from flows.sources.copying import from_file

    try:
        return from_file(filename, data, name)
    except FileError as error:
        return str(error)


def read(filename: str, data: bytes, name: str | None = None) -> list[Table]:
    """Raises FileError. What was read lately is not read again on the next turn."""
    if isinstance(tables := _read(filename, data, name), str):
        raise FileError(tables)
    return tables


def filename_of(part: Json) -> str:
    name = PurePath(part["name"].replace("\\", "/").replace("\0", "")).name[-100:] or "document"
    return name if PurePath(name).suffix else name + (mimetypes.guess_extension(part["mime"].partition(";")[0]) or "")


def pasted(message: str) -> Iterator[str]:
    """Each run of three or more lines that has the shape of a table, with figures in it."""
    if message.count("\n") < 2:
        return
    lines = _OUTER_PIPES.sub("", _RULE.sub("", message.replace("\r\n", "\n"))).split("\n")
    for shape, run in groupby(lines, _shape):
        if shape and len(rows := list(run)) >= 3 and all(re.search(r"\d", row) for row in rows[1:3]):
            yield "\n".join(rows)


def _shape(line: str) -> tuple[str, int] | None:
    """Its delimiter and its count of cells."""
    bare = _QUOTED.sub("", line)
    delimiter = next((mark for mark in "\t|;," if mark in bare), None)
    is_prose_or_code = delimiter != "\t" and bare.rstrip().endswith((".", "?", ":", "{", ");"))
    return (delimiter, bare.count(delimiter)) if delimiter and not is_prose_or_code else None
