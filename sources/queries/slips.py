"""Completes a query that DuckDB would refuse, where the data leaves only one thing that it can mean."""

import copy
import re
from contextlib import suppress

import duckdb

from renderers.widget import Json
from sources.queries.selects import Read, Select, Tables, conjuncts, last_name, selects_in
from sources.queries.sql import is_aggregate, own_parts, parse, printed

Place = tuple[Read, str]
"""A column of a table in the FROM."""


def forgiven(sql: str, tables: Tables) -> str:
    if not re.search(r"(?i)\bjoin\b|\bgroup\s+by\s+(?!all\b)", sql):
        return sql
    tree = copy.deepcopy(parse(sql))
    for select in selects_in(tree, tables):
        with suppress(duckdb.Error):  # running the query gives the reason
            equal = _equal_columns(select)
            _name_tables(select, equal)
            _complete_groups(select, equal)
    return sql if tree == parse(sql) else printed(tree)


def _place(select: Select, part: Json) -> Place | None:
    return (read, last_name(part).lower()) if (read := select.owner(part)) else None


def _equal_columns(select: Select) -> list[set[Place]]:
    """The pairs that every joined row has equal."""
    joins = [part for part in own_parts(select.node["from_table"]) if part.get("join_type") == "INNER"]
    tests = [test for join in joins for test in conjuncts(join["condition"]) if test["type"] == "COMPARE_EQUAL"]
    pairs = ({place for side in ("left", "right") if (place := _place(select, test[side]))} for test in tests)
    return [pair for pair in pairs if len(pair) == 2 and len({read.types[name] for read, name in pair}) == 1]


def _name_tables(select: Select, equal: list[set[Place]]) -> None:
    """`id` after `ON a.id = b.id` is the same in both."""
    aliases = {item["alias"].lower() for item in select.node["select_list"]}
    for part in (part for part in select.parts() if len(part.get("column_names", ())) == 1):
        having = [(read, name) for read in select.reads if (name := last_name(part).lower()) in read.types]
        if {*having} in equal and last_name(part).lower() not in aliases:
            part["column_names"] = [having[0][0].alias, last_name(part)]


def _complete_groups(select: Select, equal: list[set[Place]]) -> None:
    """As in PostgreSQL, `GROUP BY id` settles all the columns of a table whose key is `id`."""
    node = select.node
    if len(node["group_sets"]) != 1 or not node["group_expressions"]:
        return
    grouped = {place for key in select.grouped_by() if (place := _place(select, key))}
    settled = grouped.union(*(pair for pair in equal if pair & grouped))
    shown = {"all": [node["select_list"], node["having"], node["modifiers"]]}
    gathered = {id(inner) for part in own_parts(shown) if is_aggregate(part) for inner in own_parts(part)}
    aliases = {item["alias"].lower() for item in node["select_list"] if any(map(is_aggregate, own_parts(item)))}
    for part in list(own_parts(shown)):
        if id(part) in gathered or not (place := _place(select, part)) or place in grouped or place[1] in aliases:
            continue
        read, names = place[0], {name for owner, name in settled if owner is place[0]}
        if place in settled or (names and read.relation and select.tables.is_key(read.relation, names)):
            grouped.add(place)
            node["group_sets"][0].append(len(node["group_expressions"]))
            node["group_expressions"].append(part | {"alias": ""})
