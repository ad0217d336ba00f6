"""Text as Office files can hold it, and how much room it takes there, since nothing in them measures it for us."""

import re
from collections.abc import Sequence

UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
WIDTHS = dict.fromkeys(" .,:;'ijlftr", 0.36) | dict.fromkeys("MWm@%", 1.0) | {"w": 0.82, "\t": 5}
WORD = re.compile(r"\n|[^\S\n]+|\S+")
MINUS = re.compile(r"(?<!\w)-(?=[^\s\d-]{1,4}\xa0?\d)", re.ASCII)
"""Before a currency's sign, where a line could break and leave the amount to read as positive."""


def writable(text: str) -> str:
    """XML cannot hold a control character, so it becomes its sign, such as ␀."""
    text = re.sub("\r\n?", "\n", text)
    return UNWRITABLE.sub(lambda found: chr(0x2400 + ord(found[0])) if found[0] < " " else "\ufffd", text)


def width_of(text: str) -> float:
    """In ems. It allows for a font as wide as Verdana."""
    return sum(WIDTHS.get(sign) or (1 if sign >= "\u1100" else 0.76 if sign.isupper() else 0.64) for sign in text)


def wrapped(text: str, ems: float) -> list[str]:
    """The lines that it takes at that width. Joined, they are the text again."""
    lines, used = [""], 0.0
    for word in WORD.findall(text):
        for piece in word if width_of(word) > ems else [word]:
            if lines[-1].endswith("\n") or (used and used + width_of(piece) > ems and not piece.isspace()):
                lines.append("")
                used = 0
            lines[-1], used = lines[-1] + piece, used + width_of(piece)
    return lines


def columns_within(rows: Sequence[Sequence[str]], ems: float) -> list[dict[int, float]]:
    """Each column's share of that width. A table that is too wide is cut into several, each with the first column."""
    columns = list(zip(*rows[:200], rows[-1], strict=True))
    wanted = [1.5 + min(40, max(width_of(text[:80]) for text in column)) for column in columns]
    least = [
        1.5 + min(12, max(2, *(width_of(text[:80]) for text in [*heading.split(), *cells])))
        for heading, *cells in columns
    ]
    groups = [[0]]
    for at in range(1, len(columns)):
        is_full = sum(least[place] for place in [*groups[-1], at]) > ems
        groups[-1:] = [groups[-1], [0, at]] if is_full else [[*groups[-1], at]]

    def shares(group: list[int]) -> dict[int, float]:
        spare, more = ems - sum(least[at] for at in group), {at: max(1, wanted[at] - least[at]) for at in group}
        return {at: (least[at] + spare * more[at] / sum(more.values())) / ems for at in group}

    return list(map(shares, groups))
