"""Which columns of a query's result have a meaningful sum. That of averages or of distinct counts is not."""

from collections.abc import Sequence
from typing import Any

from renderers.quantities.headings import less_brackets
from renderers.widget import Json
from sources.queries.sql import aggregates, nodes

ADDING = {"sum", "fsum", "count", "count_star", "count_if", "countif"}


def without_a_sum(tree: Json, headings: Sequence[str], inherited: Sequence[str] = ()) -> frozenset[str]:
    """Names are followed through subqueries, so `SELECT * FROM (SELECT avg(x) AS a …)` has no sum for `a` either.

    `inherited` are such columns of the tables that it reads.
    """
    parts, names = list(nodes(tree)), set(map(_key, inherited))
    if any(_has_no_sum(node["aggregates"], names) for node in parts if node.get("type") == "PIVOT"):
        return frozenset(headings)
    named = [item for node in parts for item in node.get("select_list", ()) if item["alias"]]
    while found := {_key(item["alias"]) for item in named if _has_no_sum(item, names)} - names:
        names |= found
    items = tree.get("select_list", [])
    placed = zip(headings, items, strict=True) if len(items) == len(headings) else ()
    own = {heading for heading, item in placed if _has_no_sum(item, names)}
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


def _key(name: str) -> str:
    return less_brackets(name).casefold()
