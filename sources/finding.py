"""Finds the tables that a question needs among very many, by BM25 over their names, columns and descriptions."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from sources.documents.terms import terms
from sources.table import Join, Table

NAME_WEIGHT = 3
SATURATION = 1.2
LENGTH_WEIGHT = 0.4
PARTNER_WEIGHT = 0.5
"""What a table gains of its best join partner's score."""
QUESTION_CHARACTERS = 1000
_HUMPS = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z])(?=[A-Z][a-z])")


def joins_among(tables: Mapping[str, Table]) -> Iterator[tuple[str, Join, str]]:
    """Each join with the names of its two tables. One to a table that is not among these is left out."""
    named: dict[str, list[str]] = {}
    for name, table in tables.items():
        for key in {name.lower(), table.meaning.identity}:
            named.setdefault(key, []).append(name)
    for name, table in tables.items():
        yield from ((name, join, other) for join in table.meaning.joins for other in named.get(join.table, ()))


def ranked(tables: Mapping[str, Table], descriptions: Mapping[str, str], texts: Sequence[str]) -> list[str]:
    """Those that match at all, the best first. Each of the `texts` counts half as much as the one before it."""
    counts = {name: _terms(name, _words(table, descriptions[name])) for name, table in tables.items()}
    usual = sum(length for _, length in counts.values()) / len(counts)
    wanted: dict[int, float] = {}
    for at, text in enumerate(texts):
        short = f"{text[: QUESTION_CHARACTERS // 2]} {text[QUESTION_CHARACTERS // 2 :][-QUESTION_CHARACTERS // 2 :]}"
        wanted = dict.fromkeys(terms(_HUMPS.sub(" ", short)), 0.5**at) | wanted
    matches: dict[int, list[tuple[str, float]]] = {}
    for name, (uses, length) in counts.items():
        damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length / usual)
        for term in uses.keys() & wanted.keys():
            matches.setdefault(term, []).append((name, uses[term] / (uses[term] + damping)))
    own: dict[str, dict[int, float]] = {name: {} for name in tables}
    for term, having in matches.items():
        rarity = math.log(1 + (len(tables) - len(having) + 0.5) / (len(having) + 0.5))
        for name, weight in having:
            own[name][term] = wanted[term] * rarity * weight
    # A question's words are often spread over tables that are joined, and the table between two may have none of them.
    near = {name: dict(scores) for name, scores in own.items()}
    for left, _, right in joins_among(tables):
        for name, partner in ((left, right), (right, left)):
            for term, score in own[partner].items():
                near[name][term] = max(near[name].get(term, 0), PARTNER_WEIGHT * score)
    return sorted((name for name in tables if near[name]), key=lambda name: -sum(near[name].values()))


def _words(table: Table, description: str) -> str:
    meaning, columns = table.meaning, (column.name for column in table.columns)
    return " ".join([description, meaning.about, *columns, *meaning.columns.values(), *meaning.measures])


@lru_cache(20_000)
def _terms(name: str, words: str) -> tuple[Counter[int], int]:
    found = terms(_HUMPS.sub(" ", f"{f'{name} ' * NAME_WEIGHT}{words}"))
    return Counter(found), max(1, len(found))
