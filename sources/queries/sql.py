"""What a query says, as DuckDB's own parser reads it. Nothing here runs a query."""

import copy
import json
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Json, SpecError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MAX_CHARACTERS = 20_000
MAX_NESTING = 60
"""The parser's time grows with the square of it."""
CLOCKS = ("current_date", "current_timestamp", "localtimestamp")
OFFLINE: dict[str, Any] = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}

_parsing = threading.Lock()


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    if "\0" in str(text):  # it would end the query
        return f"({' || chr(0) || '.join(map(literal, str(text).split(chr(0))))})"
    return "NULL" if text is None else "'" + str(text).replace("'", "''") + "'"


def is_query(text: str) -> bool:
    """Whether DuckDB parses it as one SELECT."""
    try:
        parse(text)
    except SpecError:
        return False
    return True


@lru_cache(maxsize=32)
def parse(sql: str) -> Json:
    """The syntax tree of one SELECT. Raises SpecError with what is wrong."""
    depths = accumulate(1 if bracket in "([{" else -1 for bracket in re.findall(r"[][(){}]", sql[:MAX_CHARACTERS]))
    if len(sql) > MAX_CHARACTERS or max(depths, default=0) > MAX_NESTING:
        raise SpecError(f"A query may have {MAX_CHARACTERS:,} characters and {MAX_NESTING} levels of brackets.")
    if "\0" in sql:
        raise SpecError("A query cannot hold the character NUL. Write chr(0).")
    sql = sql.encode(errors="replace").decode()
    with _parsing:
        [(text,)] = _parser().execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    try:
        parsed = json.loads(text)
    except RecursionError:
        raise SpecError("The query is nested too deeply.") from None
    if parsed.get("error_type") == "parser":
        raise SpecError(f"The query does not parse: {parsed['error_message']}.")
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise SpecError("Write one SELECT statement. A PIVOT needs its IN list; the option `by:` needs none.")
    node: Json = parsed["statements"][0]["node"]
    return node


def printed(tree: Json) -> str:
    """The query of a syntax tree."""
    whole = json.dumps({"error": False, "statements": [{"node": tree}]})
    with _parsing:
        [(text,)] = _parser().execute("SELECT json_deserialize_sql(?)", [whole]).fetchall()
    return str(text)


def expression(text: str) -> Json:
    """The syntax tree of one value, which the caller may change."""
    tree = parse(f"SELECT ({text}\n)")
    if len(tree.get("select_list", ())) != 1 or tree | {"select_list": []} != parse("SELECT 1") | {"select_list": []}:
        raise SpecError("Write one expression.")
    return copy.deepcopy(dict(tree["select_list"][0]))


def text_of(expression: Json) -> str:
    return printed(parse("SELECT 1") | {"select_list": [expression | {"alias": ""}]}).removeprefix("SELECT ")


def aggregates() -> frozenset[str]:
    """The functions that make one value of many rows."""
    return _functions("function_type = 'aggregate'")


def is_aggregate(node: Json) -> bool:
    return node.get("type") == "GROUPING_FUNCTION" or (
        node.get("class") == "FUNCTION" and node["function_name"].lower() in aggregates()
    )


def reads_clock(tree: Json) -> bool:
    clocks = {*CLOCKS, *_functions("stability = 'CONSISTENT_WITHIN_QUERY'")}
    return any(part.get("column_names", [part.get("function_name", "")])[-1].lower() in clocks for part in nodes(tree))


def by_chance() -> frozenset[str]:
    return _functions("stability = 'VOLATILE' AND function_name <> 'error'")


def volatile() -> frozenset[str]:
    """Those that do not give one value for the same arguments."""
    return _functions("stability = 'VOLATILE' OR macro_definition SIMILAR TO '.*(SELECT|avg\\(|sum\\(|unnest).*'") | {
        "unnest",
        "unlist",
    }


@cache
def _functions(condition: str) -> frozenset[str]:
    with _parsing:
        found = _parser().execute(f"SELECT function_name FROM duckdb_functions() WHERE {condition}")
        return frozenset(name for (name,) in found.fetchall())


@cache
def _parser() -> "DuckDBPyConnection":
    import duckdb  # 15 MB, which a server with no data never needs

    return duckdb.connect(config=OFFLINE | {"threads": 1})


def nodes(tree: Json) -> Iterator[Json]:
    """Every part of a syntax tree."""
    waiting: list[object] = [tree]
    while waiting:
        if isinstance(one := waiting.pop(), dict):
            yield one
            waiting += reversed(one.values())
        elif isinstance(one, list):
            waiting += reversed(one)


def own_parts(node: Json) -> Iterator[Json]:
    """All but those of its subqueries."""
    inner = {id(part) for outer in nodes(node) if outer.get("subquery") for part in nodes(outer["subquery"])}
    return (part for part in nodes(node) if id(part) not in inner)


def columns_in(tree: Json) -> set[str]:
    """The columns that it names, in small letters and without their tables."""
    return {part["column_names"][-1].lower() for part in nodes(tree) if "column_names" in part}


def place_of(expression: str, sql: str) -> int | None:
    """Which column of a query's result is this very expression, whatever the query calls it."""

    def unnamed(items: list[Json]) -> list[str]:
        return [printed(parse("SELECT 1") | {"select_list": [item | {"alias": ""}]}) for item in items]

    selected = parse(sql).get("select_list", [])
    if not is_query(f"SELECT {expression}") or any(item["class"] == "STAR" for item in selected):
        return None
    wanted, items = unnamed(parse(f"SELECT {expression}").get("select_list", [])), unnamed(selected)
    return items.index(wanted[0]) if len(wanted) == 1 and wanted[0] in items else None


def tables_in(tree: Json) -> list[str]:
    """The names that it reads from, in small letters. Those of its own WITH clauses are among them."""
    return list(dict.fromkeys(one["table_name"].lower() for one in nodes(tree) if one.get("type") == "BASE_TABLE"))


def has_order(tree: Json) -> bool:
    return any(modifier["type"] == "ORDER_MODIFIER" for modifier in tree["modifiers"])


def tokens(sql: str) -> list[str]:
    """Its words and signs, each with the spaces after it."""
    import duckdb

    encoded = sql.encode()  # the places count bytes
    starts = [0, *(start for start, _ in duckdb.tokenize(sql)), len(encoded)]
    return [encoded[start:end].decode() for start, end in pairwise(starts)]


def name_in(token: str) -> str:
    """The name that a token spells, in small letters."""
    word = token.strip()
    return (word[1:-1].replace('""', '"') if word.startswith('"') else word).lower()


def renamed(sql: str, names: Mapping[str, str]) -> str:
    """The query with other names in place of some that it has in double quotes. The keys are in small letters."""
    return "".join(
        f"{quoted(names[name_in(token)])} " if token.startswith('"') and name_in(token) in names else token
        for token in tokens(sql)
    )


def apart(headings: Iterable[str]) -> list[str]:
    """The second `Price (USD)` becomes `Price 2 (USD)`."""
    made: dict[str, str] = {}
    for heading in headings:
        (label, unit), name, number = split_unit(heading), heading, 1
        while name.lower() in made:
            name = with_unit(f"{label} {(number := number + 1)}", unit)
        made[name.lower()] = name
    return list(made.values())
