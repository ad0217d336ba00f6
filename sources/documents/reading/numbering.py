"""Word keeps no numbers in its paragraphs, but counts as it shows them. Without them, "clause 4.2" names nothing."""

import re
from typing import Any

from docx.oxml.ns import qn

_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def value_of(parent: Any, path: str) -> str:
    return "" if (found := parent.find(path)) is None else str(found.get(qn("w:val"), ""))


class Numbering:
    def __init__(self, definitions: Any) -> None:
        self._lists = {found.get(qn("w:numId")): found for found in definitions.iterfind("{*}num")}
        self._kinds = {found.get(qn("w:abstractNumId")): found for found in definitions.iterfind("{*}abstractNum")}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next(self, name: str, depth: int) -> str:
        """The label of a list's next paragraph. A bullet, or a kind of numeral that is not known here, gives none."""
        if name not in self._lists or (kind := value_of(self._lists[name], "{*}abstractNumId")) not in self._kinds:
            return ""
        levels = {int(level.get(qn("w:ilvl"))): level for level in self._kinds[kind].iterfind("{*}lvl")}
        starts = {at: int(value_of(level, "{*}start") or 1) for at, level in levels.items()}
        if depth not in levels:
            return ""
        counts = {at: count for at, count in self._counts.get(kind, {}).items() if at <= depth}
        restart = value_of(self._lists[name], f"{{*}}lvlOverride[@{qn('w:ilvl')}='{depth}']/{{*}}startOverride")
        is_restarted = restart and (name, depth) not in self._begun
        counts[depth] = int(restart) if is_restarted else counts.get(depth, starts[depth] - 1) + 1
        self._counts[kind] = counts
        self._begun.add((name, depth))
        shown = {str(at + 1): _numeral(counts.get(at, starts[at]), value_of(levels[at], "{*}numFmt")) for at in levels}
        label = re.sub(r"%(\d)", lambda place: shown.get(place[1], "?"), value_of(levels[depth], "{*}lvlText"))
        return f"{label} " if shown[str(depth + 1)] != "?" else ""


def _numeral(count: int, kind: str) -> str:
    small = {
        "Letter": chr(97 + (count - 1) % 26) * min(9, (count + 25) // 26),
        "Roman": "x" * (count // 10) + _ROMAN[count % 10] if count < 40 else "?",
        "decimal": str(count),
        "decimalZero": f"{count:02}",
    }.get(kind.removeprefix("lower").removeprefix("upper"), "?")
    return small.upper() if kind.startswith("upper") else small
