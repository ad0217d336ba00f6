"""Markdown in which a spec's text stays text."""

import re
from collections.abc import Container, Iterable, Sequence

SPECIAL = re.compile(
    r"[\\`*\[\]|]|<(?![\s\d=])|<(?=\S{0,320}@)|^>|~(?=[^~]*~)|(?<!\w)_|_(?!\w)|&(?=#?\w{1,40};)"
    r"|^#|^[-+](?= )|\$(?=\$)|(?<=\$)\$"
)


def escape(text: str, *, whole: bool = True) -> str:
    """A piece of a text keeps the spaces at its ends."""
    text = re.sub(r"\s+", " ", text)
    return SPECIAL.sub(lambda found: "\\" + found[0], text.strip() if whole else text)


def code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    pad = " " if "`" in text else ""
    return f"{fence}{pad}{' '.join(text.split())}{pad}{fence}"


def table(
    header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool] = (), strong: Container[int] = ()
) -> str:
    """`right` says which columns hold numbers, and `strong` which rows are bold."""
    rule = ["---:" if flag else "---" for flag in right or [False] * len(header)]
    lines = [[escape(cell) for cell in header], rule]
    for at, row in enumerate(rows):
        lines.append([f"**{text}**" if text and at in strong else text for text in map(escape, row)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
