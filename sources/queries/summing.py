"""Which columns of a query's result have a meaningful sum. That of averages or of distinct counts is not."""

from collections.abc import Callable, Sequence
from typing import Any

from renderers.quantities.headings import less_brackets
from renderers.widget import Json, SpecError
from sources.queries.sql import aggregates, nodes, parse, printed

FIRST = "first of "
"""Starts the name of the column that lets a measure count a joined row once."""
ADDING = {"sum", "fsum", "count", "count_star", "count_if", "countif"}


def overlapping(tree: Json, headings: Sequence[str]) -> frozenset[str]:
    """Those in which one thing may be counted in several rows: distinct counts, and measures across a join."""
    return _followed(tree, headings, (), _overlaps)


def ungrouped(tree: Json, place: int) -> str:
    """The query of one of its columns over all its rows. Raises SpecError if it has no groups of its own."""
    if not (tree.get("group_expressions") or tree.get("aggregate_handling") == "FORCE_AGGREGATES"):
        raise SpecError("It has no groups.")
    kept = {key: tree[key] for key in ("cte_map", "from_table", "where_clause")}
    return (
        f"FROM ({printed(parse('SELECT 1') | kept | {'select_list': tree['select_list'][place : place + 1]})}) LIMIT 1"
    )


def without_a_sum(tree: Json, headings: Sequence[str], inherited: Sequence[str] = ()) -> frozenset[str]:
    """`inherited` are such columns of the tables that it reads."""
    return _followed(tree, headings, inherited, _has_no_sum)


def _followed(
    tree: Json, headings: Sequence[str], inherited: Sequence[str], is_such: Callable[[Any, set[str]], bool]
) -> frozenset[str]:
    """Names are followed through subqueries, so `SELECT * FROM (SELECT avg(x) AS a …)` has no sum for `a` either."""
    parts, names = list(nodes(tree)), set(map(_key, inherited))
    if any(is_such(node["aggregates"], names) for node in parts if node.get("type") == "PIVOT"):
        return frozenset(headings)
    named = [item for node in parts for item in node.get("select_list", ()) if item["alias"]]
    while found := {_key(item["alias"]) for item in named if is_such(item, names)} - names:
        names |= found
    items = tree.get("select_list", [])
    placed = zip(headings, items, strict=True) if len(items) == len(headings) else ()
    own = {heading for heading, item in placed if is_such(item, names)}
    return frozenset(own | {heading for heading in headings if _key(heading) in names})


def _has_no_sum(expression: Any, names: set[str]) -> bool:
    for node in nodes(expression):
        kind, function = node.get("class"), node.get("function_name")
        is_ratio = function in ("/", "//") and node["arguments"][-1]["expression"]["class"] != "CONSTANT"
        is_summary = function in aggregates() and (function not in ADDING or node.get("distinct"))
        if (
            is_ratio
            or is_summary
            or kind == "WINDOW"
            or (kind == "COLUMN_REF" and _key(node["column_names"][-1]) in names)
        ):
            return True
    return False


def _overlaps(expression: Any, names: set[str]) -> bool:
    read = {_key(node["column_names"][-1]) for node in nodes(expression) if "column_names" in node}
    is_distinct = any(node.get("function_name") in ADDING and node.get("distinct") for node in nodes(expression))
    return is_distinct or bool(read & names) or any(name.startswith(FIRST) for name in read)


def _key(name: str) -> str:
    return less_brackets(name).casefold()
