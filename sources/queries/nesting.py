"""Lets a query read nested JSON as it looks: a list as a list, and the column "customer.name" as `customer.name`."""

import copy
import json
import re
from collections.abc import Collection, Sequence
from typing import Any

from renderers.widget import Cell, Json
from sources.queries.sql import expression, literal, nodes, parse, printed
from sources.terms import MAX_WIDTH

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"')
_PICKS = ("->>", "json_extract_string", "struct_extract", "ARRAY_EXTRACT")


def shape_of(values: list[Any]) -> object:
    """The type that holds all of these, as `from_json` takes it. Where none does, they stay JSON."""
    values = [value for value in values if value is not None]
    kinds = set(map(type, values))
    if kinds == {list}:
        return [shape_of([item for value in values for item in value])]
    if kinds == {dict}:
        keys = list(dict.fromkeys(key for value in values for key in value))
        if 0 < len(keys) == len({key.lower() for key in keys if key}) <= MAX_WIDTH:
            return {key: shape_of([value.get(key) for value in values]) for key in keys}
    if kinds == {int}:
        return "BIGINT" if all(abs(value) < 2**63 for value in values) else "JSON"
    if kinds and kinds <= {int, float}:
        return "DOUBLE"
    return "BOOLEAN" if kinds == {bool} else "VARCHAR" if kinds <= {str} else "JSON"


def shape_in(cells: Sequence[Cell]) -> object:
    """That of a result's column of lists, which holds them as JSON with no spaces. None for any other column."""
    texts = [str(cell) for cell in cells if cell is not None]
    try:
        lists = [json.loads(text) for text in texts] if all(text.startswith("[") for text in texts) else []
    except (ValueError, RecursionError):
        return None
    return shape_of(lists) if lists and not any(", " in _STRING.sub("", text) for text in texts) else None


def as_lists(cell: str, shape: object) -> str:
    """As text, a list's length would be that of its characters."""
    return f"from_json({cell}, {literal(json.dumps(shape))})" if shape else cell


def flattened(sql: str, columns: Collection[str]) -> str:
    """`columns` are the names, in small letters, of all the columns that the query can read."""
    if not (dotted := {name for name in columns if "." in name and name.partition(".")[0] not in columns}):
        return sql
    tree = copy.deepcopy(parse(sql))
    reads = (part for part in nodes(tree) if part.get("type") in ("BASE_TABLE", "SUBQUERY", "TABLE_FUNCTION"))
    tables = {(part.get("alias") or part.get("table_name", "")).lower() for part in reads}
    selected = {id(item) for part in nodes(tree) for item in part.get("select_list", ())}
    for part in nodes(tree):
        path = _path(part)
        table = path[:1] if path and path[0].lower() in tables else []
        field = path[len(table) :]
        if len(field) > 1 and ".".join(field).lower() in dotted:
            alias = part["alias"] or (field[-1] if id(part) in selected else "")
            part.clear()
            part.update(expression("x"), column_names=[*table, ".".join(field)], alias=alias)
    return sql if tree == parse(sql) else printed(tree)


def _path(part: Json) -> list[str]:
    """The names in `a.b`, `a['b']` or `a->>'b'`. None for any other expression."""
    if "column_names" in part:
        return list(part["column_names"])
    if (part.get("function_name") or part.get("type")) not in _PICKS:
        return []
    sides = [one["expression"] for one in part.get("arguments", ())] or part["children"]
    key = sides[-1].get("literal", {})
    within = _path(sides[0]) if len(sides) == 2 and key.get("kind") == "STRING" else []
    return within and [*within, *key["text"].removeprefix("$.").split(".")]
