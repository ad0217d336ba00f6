"""Finds the tables that a person has pasted into a message."""

import re
from collections.abc import Iterator
from itertools import groupby

_DELIMITED = re.compile(r"(?:^(?:[^\n\t|;,]*+[\t|;,].*+|[ :-]++$)\n?){3,}+", re.MULTILINE)
_QUOTED = re.compile(r'"[^"\n]*"')


def pasted(message: str) -> Iterator[str]:
    """Each run of three or more lines that has the shape of a table, with figures in it."""
    for block in _DELIMITED.findall(message.replace("\r\n", "\n")):
        lines = (line for line in block.split("\n") if "--" not in line or line.strip(" |:-"))
        lines = (line.strip(" ").removeprefix("|").removesuffix("|").strip(" ") for line in lines)  # Markdown's bars
        for shape, run in groupby(lines, _shape):
            if shape and len(rows := list(run)) >= 3 and all(re.search(r"\d", row) for row in rows[1:3]):
                yield "\n".join(rows)


def _shape(line: str) -> tuple[str, int] | None:
    """Its delimiter and its count of cells."""
    bare = _QUOTED.sub("", line)
    delimiter = next((mark for mark in "\t|;," if mark in bare), None)
    is_prose_or_code = delimiter != "\t" and bare.rstrip().endswith((".", "?", ":", "{", ");"))
    return (delimiter, bare.count(delimiter)) if delimiter and not is_prose_or_code else None
