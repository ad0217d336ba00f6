"""Finds the filters on a value that no row has, while some row has it in another spelling: 'east' for 'East'."""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from unicodedata import normalize

from renderers.widget import Finding, Json
from sources.queries.selects import Probe, Select, last_name
from sources.queries.sql import is_aggregate, literal, own_parts, parse, text_of
from sources.table import Table

COMPARED_VALUES = 20_000
LIKENESS = 0.8
_EQUAL = ("COMPARE_EQUAL", "COMPARE_NOTEQUAL", "COMPARE_IN", "COMPARE_NOT_IN")


def misspelled(select: Select, rows: Probe, met: Sequence[Json]) -> Iterator[Finding]:
    """The comparisons that are known to be `met` by some row cost no query."""
    for tested, text, is_pattern in _comparisons(select, met):
        owners, parts = select.owners([tested]), list(own_parts(tested))
        if len(owners) != 1 or any(map(is_aggregate, parts)):
            continue
        [read] = owners
        types = [read.types[last_name(part).lower()] for part in parts if select.owner(part)]
        columns = read.relation.columns if isinstance(read.relation, Table) else []
        facts = [column.facts for column in columns if column.name.lower() == last_name(tested).lower()]
        is_enum = any(kind.startswith("ENUM") for kind in types)
        if not (is_enum or "VARCHAR" in types) or (facts and json.dumps(text, ensure_ascii=False) in facts[0]):
            continue

        compared = f"({text_of(tested)})::VARCHAR" if is_enum else text_of(tested)

        def values(test: str, most: int, cell: str = compared, source: Json = read.node) -> list[str]:
            """The first match ends the search for one."""
            probe = parse(f"SELECT {'DISTINCT ' if most > 1 else ''}{cell} WHERE ({cell}) {test} LIMIT {most}")
            return [str(value) for (value,) in rows(select.alone(probe | {"from_table": source}))]

        if values(f"{'LIKE' if is_pattern else '='} {literal(text)}", 1):
            continue
        others = values(f"ILIKE {literal(text if is_pattern else f'%{text.strip()}%')}", 3 if is_pattern else 1000)
        if not is_pattern:
            others = _alike(text, others) or _alike(text, values("IS NOT NULL", COMPARED_VALUES))
        if others:
            yield Finding("spelling", last_name(tested) or text_of(tested), [text, *sorted(others)[:3]])


def _comparisons(select: Select, met: Sequence[Json]) -> Iterator[tuple[Json, str, bool]]:
    """What is compared with a text, that text, and whether it is a pattern."""
    for part in [*select.parts(), *own_parts(select.node["from_table"])]:
        is_pattern = part.get("function_name") in ("~~", "!~~")
        if is_pattern or (part.get("type") in _EQUAL and part["class"] != "SUBQUERY" and part not in met):
            sides = part.get("children") or [argument["expression"] for argument in part.get("arguments", ())]
            sides = sorted(sides or [part["left"], part["right"]], key=lambda side: side["class"] == "CONSTANT")
            for side in sides[1:]:
                if side.get("literal", {}).get("kind") == "STRING" and side["literal"].get("text"):
                    yield sides[0], side["literal"]["text"], is_pattern


def _alike(text: str, values: Sequence[str]) -> list[str]:
    """The same letters and digits, or else nearly the same letters, or a start of them. Other digits mean another."""
    wanted, by_letters = _letters(text), dict[str, list[str]]()
    for value in values:
        if (letters := _letters(value)) and re.findall(r"\d+", letters) == re.findall(r"\d+", wanted):
            by_letters.setdefault(letters, []).append(value)
    close = [wanted] if wanted in by_letters else get_close_matches(wanted, by_letters, 3, LIKENESS)
    close = close or [letters for letters in by_letters if wanted.startswith(letters) or letters.startswith(wanted)]
    return [value for letters in close for value in by_letters[letters]] if wanted else []


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", normalize("NFKD", text).casefold())
