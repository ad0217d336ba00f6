"""Rewrites what DuckDB would answer with another value than the one that was meant."""

import copy
import re
from collections.abc import Sequence

from renderers.widget import Json
from sources.queries.fetching import ZONED
from sources.queries.sql import expression, nodes, parse, printed, text_of
from sources.table import Column

_ELAPSED = f"""
    CREATE MACRO elapsed(a, b) AS CASE WHEN '{ZONED}' IN (typeof(a), typeof(b)) AND typeof(a - b) = 'INTERVAL'
    THEN cast_to_type(timezone('UTC', a::TIMESTAMPTZ) - timezone('UTC', b::TIMESTAMPTZ), a - b) ELSE a - b END"""
"""DuckDB subtracts by the calendar, so that the 23 hours of the day on which clocks go forward would count as 24."""
_ROUND = """
    CREATE MACRO round(x) AS system.main.round(x), (x, places) AS
    CASE WHEN typeof(x) = 'DOUBLE' AND places >= 0 AND abs(x::DOUBLE) * 10 ** places < 5e10
    THEN cast_to_type(system.main.round(x::DOUBLE * (1 + 2e-15), places), system.main.round(x, places))
    ELSE system.main.round(x, places) END"""
"""A mean of exactly 1.005 is held as a little less, and DuckDB would round it down."""
_LENGTH = """
    CREATE MACRO len(x) AS CASE WHEN typeof(x) IN ('VARCHAR', 'JSON') AND ltrim(x::VARCHAR)[1] IN ('[', '{')
    AND json_valid(x::VARCHAR) THEN error('len would count the characters of JSON. '
    'Write json_array_length for the items of a list, or char_length for characters') ELSE system.main.len(x) END;
    CREATE MACRO length(x) AS len(x)"""
_NOT_A_LIST = """
    CREATE MACRO not_json(x) AS CASE WHEN typeof(x) = 'VARCHAR' AND starts_with(ltrim(x::VARCHAR), '[')
    AND json_valid(x::VARCHAR) THEN error('This text is JSON, and would be read by its characters. '
    'For the items of such a column x, write from_json(x, ''["VARCHAR"]'') in its place') ELSE x END;
    CREATE MACRO contains(x, part) AS system.main.contains(not_json(x), part)"""
"""`'red' IN tags` is `contains`, which in text would also find "dark red"."""
MACROS = f"{_ELAPSED}; {_ROUND}; {_LENGTH}; {_NOT_A_LIST}"
_PICKING = re.compile(r"(?i)(array|list)_(extract|element|slice)")
_WITHIN_A_DAY = ("hour", "minute", "second")


def mended(sql: str, columns: Sequence[Column]) -> str:
    enums = {column.name.lower(): column.type for column in columns if column.type.startswith("ENUM")}
    zoned = {column.name.lower() for column in columns if column.type == ZONED}
    days = {column.name.lower() for column in columns if column.type == "DATE" and "trunc" in sql.lower()}
    if not (enums or zoned or days or "[" in sql or _PICKING.search(sql)):
        return sql
    tree, zoned = copy.deepcopy(parse(sql)), zoned and {*zoned, "now", "current_timestamp"}
    items = [(item, copy.deepcopy(item)) for part in nodes(tree) for item in part.get("select_list", ())]
    for item, _ in 3 * items:  # an alias may come from another
        if names := _names(item) if item["alias"] else None:
            zoned |= {item["alias"].lower()} if names & zoned else set()
            enums |= {item["alias"].lower(): enums[name] for name in names & enums.keys()}
    for part in list(nodes(tree)):
        sides = [argument["expression"] for argument in part.get("arguments", ())]
        is_zoned = len(sides) == 2 and all(_names(side) & zoned for side in sides)
        if is_zoned and part["function_name"] == "-":
            part.update(function_name="elapsed", is_operator=False, qualified_name={"path": ["elapsed"]})
        elif part.get("function_name", "").lower() in ("date_trunc", "datetrunc") and len(sides) == 2:
            # Compared with a constant, the hour of a date would be taken for the start of the next day.
            is_fine = sides[0].get("literal", {}).get("text", "").lower().removesuffix("s") in _WITHIN_A_DAY
            if is_fine and sides[1].get("column_names", [""])[-1].lower() in days:
                part["arguments"][1]["expression"] = expression(f"{text_of(sides[1])}::TIMESTAMP")
        elif _PICKING.fullmatch(str(part.get("function_name", part.get("type")))):
            _guard((sides or part["children"])[0], columns)
        elif part.get("class") == "BETWEEN" or "THAN" in str(part.get("type")):
            _rank(part, enums)
    for item, was in items:
        if item != was and not item["alias"] and item["class"] != "STAR":
            item["alias"] = text_of(was)
    return sql if tree == parse(sql) else printed(tree)


def _guard(picked_from: Json, columns: Sequence[Column]) -> None:
    """The first item of the text `["a", "b"]` would be its bracket. An operator cannot be replaced by a macro."""
    others = {column.name.lower() for column in columns if column.type not in ("VARCHAR", "")}
    if "column_names" in picked_from and not _names(picked_from) <= others:
        guarded = expression(f"not_json({text_of(picked_from)})")
        picked_from.clear()
        picked_from.update(guarded)


def _rank(comparison: Json, enums: dict[str, str]) -> None:
    """DuckDB compares an enum with text by spelling, so that `level > 'low'` would miss 'high'."""
    if len(types := {enums[name] for name in _names(comparison) & enums.keys()}) == 1:
        for side in ("left", "right", "lower", "upper"):
            is_text = comparison.get(side, {}).get("literal", {}).get("kind") == "STRING"
            if is_text and (label := text_of(comparison[side])) in min(types):
                comparison[side] = parse(f"SELECT {label}::{min(types)}")["select_list"][0]


def _names(expression: Json) -> set[str]:
    return {part.get("column_names", [part.get("function_name", "")])[-1].lower() for part in nodes(expression)}
