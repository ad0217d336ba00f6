"""Follows a tile's query back to its tables: which a filter may narrow, and what each of its marks stands for."""

import copy
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Json
from sources.queries.sql import aggregates, literal, nodes, parse, printed, text_of
from sources.table import Table

OPTIONAL_SIDES = {"LEFT": ["right"], "RIGHT": ["left"], "FULL": ["left", "right"], "ANTI": ["right"]}
OF_TIME = ("date", "time", "year")


@dataclass(frozen=True)
class Key:
    """What a result's column is worked out from, row by row, in one table."""

    table: str
    expression: str
    """Over columns named c0, c1 and so on, as a `Filter` takes it."""
    is_time: bool


def narrowable(sql: str) -> set[str]:
    """The tables, in small letters, whose rows can be taken away without adding rows to the result or zeroing them."""
    read = list(_reads(parse(sql), {}, is_optional=False))
    return {name for name, _ in read} - {name for name, is_optional in read if is_optional}


def _reads(
    part: object, clauses: Mapping[str, list[tuple[str, bool]]], is_optional: bool
) -> Iterator[tuple[str, bool]]:
    """Each table that is read, and whether the result goes on without its rows. `clauses` are those of WITH."""
    if isinstance(part, list):
        for one in part:
            yield from _reads(one, clauses, is_optional)
    if not isinstance(part, dict):
        return
    for clause in (part.get("cte_map") or {}).get("map", ()):
        clauses = {**clauses, clause["key"].lower(): list(set(_reads(clause["value"], clauses, False)))}
    if part.get("type") == "BASE_TABLE":
        name = part["table_name"].lower()
        yield from ((table, is_optional or inner) for table, inner in clauses.get(name, [(name, False)]))
    optional = OPTIONAL_SIDES.get(part.get("join_type", ""), [])
    for key, value in part.items():
        if key == "children" and part.get("setop_type") == "EXCEPT":
            yield from _reads(value[:1], clauses, is_optional)
            yield from _reads(value[1:], clauses, True)
        elif key != "cte_map":
            yield from _reads(value, clauses, is_optional or key in optional or part.get("type") == "OPERATOR_NOT")


def key_of(sql: str, place: int, tables: Mapping[str, Table]) -> Key | None:
    """None unless that column of the result comes straight from one of `tables`, which are by small names."""
    tree = parse(sql)
    if not (expression := copy.deepcopy(_row_by_row(tree, place))):
        return None
    shadowed = {clause["key"].lower() for clause in tree["cte_map"]["map"]}
    joined = list(_joined(tree["from_table"]))
    if not all(one["type"] == "BASE_TABLE" and not one["column_name_alias"] for one in joined):
        return None
    named = {(one["alias"] or one["table_name"]).lower(): one["table_name"].lower() for one in joined}
    found = []
    for reference in (one for one in nodes(expression) if one.get("class") == "COLUMN_REF"):
        *qualifier, name = (part.lower() for part in reference["column_names"])
        having = [
            (table, at)
            for alias, table in named.items()
            if table in tables and table not in shadowed and qualifier in ([], [alias])
            for at, column in enumerate(tables[table].columns)
            if name in (column.name.lower(), split_unit(column.name)[0].lower())
        ]
        # A name that several tables have is one that they are joined on. One that a table has twice is unclear.
        if not having or len({table for table, _ in having}) < len(having):
            return None
        found.append(having[0])
        reference["column_names"] = [f"c{having[0][1]}"]
    if len({table for table, _ in found}) != 1 or list(named.values()).count(table := found[0][0]) > 1:
        return None
    if table not in narrowable(sql):
        return None
    return Key(table, text_of(expression), any(tables[table].columns[at].kind in OF_TIME for _, at in found))


def has_rows_behind(sql: str, place: int) -> bool:
    return _row_by_row(parse(sql), place) is not None


def rows_behind(sql: str, place: int, value: Cell) -> str:
    """A query for the rows that the given one reads, where it gives that value in that column."""
    tree = parse(sql)
    expression = _row_by_row(tree, place)
    assert expression
    wanted = parse(f"SELECT * WHERE ({text_of(expression)}) {'IS NULL' if value is None else f'= {literal(value)}'}")
    tests = [one for one in (tree["where_clause"], wanted["where_clause"]) if one]
    both = parse("SELECT a AND b")["select_list"][0] | {"children": tests}
    kept = {"cte_map": tree["cte_map"], "from_table": tree["from_table"]}
    return printed(wanted | kept | {"where_clause": both if len(tests) > 1 else tests[0]})


def _row_by_row(tree: Json, place: int) -> Json | None:
    """The expression of a result's column, if each row that is read has a value for it."""
    selected = tree.get("select_list", [])
    if place >= len(selected) or len(tree["group_sets"]) > 1:  # a subtotal's blank is no value
        return None
    if any(one.get("class") == "STAR" for one in nodes({"all": selected[: place + 1]})):
        return None
    parts = list(nodes(selected[place]))
    is_gathered = any(
        one.get("class") in ("WINDOW", "SUBQUERY", "LAMBDA")
        or one.get("function_name", "").lower() in {*aggregates(), "unnest"}
        for one in parts
    )
    return None if is_gathered or not any(one.get("class") == "COLUMN_REF" for one in parts) else selected[place]


def _joined(source: Json) -> Iterator[Json]:
    if source["type"] == "JOIN":
        yield from _joined(source["left"])
        yield from _joined(source["right"])
    else:
        yield source
