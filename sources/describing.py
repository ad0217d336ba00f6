"""Chooses which of a turn's tables the model is told of. The prompt is no larger for thousands than for thirty."""

import time
from collections.abc import Sequence

from sources import finding
from sources.catalog import Catalog
from sources.declared import DESCRIBED
from sources.outline import outline
from sources.queries.sql import quoted
from sources.table import Table
from sources.terms import FileError
from sources.workers import Unavailable

PROFILED = 6
"""Of many tables, the best matches that are described in full."""
NAMED = 100
SECONDS = 5
"""A table that is not read by then is described by its columns alone."""


def is_large(catalog: Catalog) -> bool:
    return sum(listed.owner == "team" for listed in catalog.listed.values()) > DESCRIBED


def first(catalog: Catalog, texts: Sequence[str] = ()) -> str:
    """`texts` are the question and what came before it, the newest first. A person's own tables are always there."""
    if not is_large(catalog):
        return _outline(catalog, list(catalog.listed), [], catalog.remarks)
    own = _own(catalog)
    best = [name for name in _ranked(catalog, texts) if name not in own]
    in_full = [*own, *best[:PROFILED]]
    others = [name for name in dict.fromkeys([*best[PROFILED:], *catalog.listed]) if name not in in_full]
    more = f"These are a few of {len(catalog):,} tables. If they lack what is asked, call `find_tables`."
    return _outline(catalog, in_full, others[:NAMED], [*catalog.remarks, more])


def likeliest(catalog: Catalog, question: str) -> list[str]:
    """The tables that are worth reading for a question: all of them, unless they are many."""
    if not is_large(catalog):
        return list(catalog.listed)
    return list(dict.fromkeys([*_own(catalog), *_ranked(catalog, [question])[:PROFILED]]))


def found(catalog: Catalog, words: str) -> str:
    best = _ranked(catalog, [words])
    return _outline(catalog, best[:PROFILED], best[PROFILED:20], []) if best else "No table has those words."


def _own(catalog: Catalog) -> list[str]:
    return [name for name, listed in catalog.listed.items() if listed.owner != "team"]


def _ranked(catalog: Catalog, texts: Sequence[str]) -> list[str]:
    tables = {name: listed.table for name, listed in catalog.listed.items()}
    return finding.ranked(tables, {name: listed.description for name, listed in catalog.listed.items()}, texts)


def _outline(catalog: Catalog, names: Sequence[str], others: Sequence[str], remarks: Sequence[str]) -> str:
    deadline, remarks = time.monotonic() + SECONDS, list(remarks)

    def described(at: int) -> tuple[Table, str]:
        listed = catalog.listed[names[at]]
        try:
            return listed.profiled() if time.monotonic() < deadline else listed.table, listed.description
        except (FileError, Unavailable) as error:
            remarks.append(f"{names[at]} is not available now. If it is needed, say why: {error}")
            return listed.table, listed.description

    joins: dict[str, list[str]] = {}
    for name, join, other in finding.joins_among({name: listed.table for name, listed in catalog.listed.items()}):
        pairs = zip(join.columns, join.its_columns, strict=True)
        tests = (f"{quoted(name)}.{quoted(own)} = {quoted(other)}.{quoted(its)}" for own, its in pairs)
        joins.setdefault(name, []).append(" AND ".join(tests))
    brief = [(catalog.listed[name].table, catalog.listed[name].description) for name in others]
    return outline(catalog.each(described, len(names)), remarks, joins, brief)
