"""The queries for one page of a result as a table sorts, searches and filters it, and for its count of rows.

No rows are kept between two pages, so each query gives its rows in one order, whenever and wherever it runs.
A database is asked only for what it can do: there, accents count, and text is in plain order.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from renderers.widget import Json, Page, SpecError
from sources.queries.fetching import ZONED
from sources.queries.kinds import is_nested, is_numeric, is_timestamp
from sources.queries.sql import by_chance, has_order, is_aggregate, literal, nodes, parse, printed
from sources.table import Relation, Rows, Table

ROWS = '"all of the result"'
_OF_A_NUMBER = re.compile(r"-?\d*\.?\d*")
_OF_A_MOMENT = re.compile(r"[\d:.+-]+")


@dataclass(frozen=True)
class Cells:
    """A column of the result."""

    name: str
    type: str
    zone: str | None
    digits: int | None
    """The decimals that the table shows."""
    is_rounded: bool
    is_remote: bool

    @property
    def is_moment(self) -> bool:
        return self.type == "DATE" or is_timestamp(self.type)

    @property
    def value(self) -> str:
        is_float = self.type in ("DOUBLE", "FLOAT") and not self.is_remote
        return f"nullif({self.name}, 'NaN'::{self.type})" if is_float else self.name

    @property
    def text(self) -> str:
        if is_nested(self.type):
            return f"to_json({self.name})::VARCHAR"
        if is_timestamp(self.type):
            is_elsewhere = self.type == ZONED and self.zone
            local = f"timezone({literal(self.zone)}, {self.name})" if is_elsewhere else self.name
            return f"strftime({local}, '%Y-%m-%d %H:%M:%S')"
        if self.type == "BOOLEAN":
            return f"CASE WHEN {self.name} THEN 'true' WHEN NOT {self.name} THEN 'false' END"
        return self.name if self.type == "VARCHAR" else f"{self.value}::VARCHAR"

    def folded(self, text: str) -> str:
        return f"lower({text})" if self.is_remote else f"lower(strip_accents({text}))"

    def has(self, words: str) -> str:
        return f"contains({self.folded(self.text)}, {self.folded(literal(words))})"

    def found_by(self, word: str, number: str) -> list[str]:
        """`number` is the word with no grouping and no sign of money."""
        if self.is_remote and self.type in ("INTERVAL", "TIME") and ":" not in word:
            return []  # no database writes these as DuckDB does, so the rows would have to be fetched
        if not is_numeric(self.type):
            return [] if self.is_moment and not _OF_A_MOMENT.fullmatch(word) else [self.has(word)]
        if not (_OF_A_NUMBER.fullmatch(number) and number.strip("-.")):
            return []
        if self.is_remote and "INT" not in self.type:
            return [self.compared("=", number)]
        shown = f"printf('%.{self.digits}f', round({self.value}::DOUBLE, {self.digits}))"
        return [f"contains({text}, {literal(number)})" for text in [self.text, *([shown] if self.digits else [])]]

    def compared(self, sign: str, end: str) -> str:
        """A number equals what it is rounded to, and a date any start of its own, such as its month."""
        if not is_numeric(self.type):
            return f"left({self.text}, {len(end)}) {sign} {literal(end.replace('t', ' '))}"
        number = Decimal(end)
        if sign != "=" or self.digits is None or not self.is_rounded:
            return f"{self.value} {sign} {number:f}"
        half = Decimal(5).scaleb(min(-self.digits, int(number.as_tuple().exponent)) - 1)
        above, below = ">=" if number > 0 else ">", "<=" if number < 0 else "<"
        return f"({self.value} {above} {number - half:f} AND {self.value} {below} {number + half:f})"

    def filtered(self, test: Json) -> list[str]:
        if "bounds" in test:
            return [self.compared(sign, end) for sign, end in test["bounds"]]
        if "whole" in test:
            return [f"{self.folded(self.text)} = {self.folded(literal(test['whole']))}"]
        return [self.has(test["part"])]

    @property
    def key(self) -> str:
        """Text has its digits in numeric order, so that A9 comes before A10."""
        if is_numeric(self.type) or self.is_moment or self.type in ("BOOLEAN", "INTERVAL", "TIME"):
            return self.value
        text = f"nullif({self.folded(self.text)}, '')"
        padded = rf"regexp_replace({text}, '\d+', '{'0' * 24}\0', 'g')"
        return text if self.is_remote else rf"regexp_replace({padded}, '0*(\d{{24}})', '\1', 'g')"


class Result(NamedTuple):
    sql: str
    width: int
    shown: Sequence[Cells]
    """Those of its columns that the table has."""
    relations: Sequence[Relation]


def of_rows(result: Result, page: Page) -> str:
    tree, shown = parse(result.sql), result.shown
    cells = ", ".join(one.name for one in shown)
    if page.sort:
        place, is_descending = page.sort
        order = f"ORDER BY {shown[place].key} {'DESC' if is_descending else 'ASC'} NULLS LAST, {cells}"
    else:
        order = "" if has_order(tree) or _keeps_order(tree, result.relations) else f"ORDER BY {cells}"
    tail = f"WHERE {_condition(shown, page)} {order} LIMIT {page.count} OFFSET {page.start}"
    return _over(result, f"SELECT {cells} FROM {ROWS} {tail}")


def of_count(result: Result, page: Page) -> str:
    return _over(result, f"SELECT count(*) FROM {ROWS} WHERE {_condition(result.shown, page)}")


def require_same_rows(queries: Sequence[str], relations: Sequence[Relation]) -> None:
    """Pages from runs that pick different rows would repeat some and miss others."""
    for tree in map(parse, queries):
        for part in nodes(tree):
            is_limited = any("limit" in modifier for modifier in part.get("modifiers", ()))
            is_any = is_limited and not (has_order(part) or (part is tree and _keeps_order(tree, relations)))
            if is_any or part.get("sample") or part.get("function_name", "").lower() in by_chance():
                raise SpecError("Its query may pick other rows each time that it runs, so it has no pages.")


def _condition(shown: Sequence[Cells], page: Page) -> str:
    tests = [one for test in page.tests for one in shown[test["at"]].filtered(test)]
    for word, number in page.words:
        tests.append(f"({' OR '.join(way for one in shown for way in one.found_by(word, number)) or 'false'})")
    return " AND ".join(tests) or "true"


def _over(result: Result, outer: str) -> str:
    """The query's own WITH clauses stay at the top, where a database is offered each by itself."""
    tree = _with_no_ties(parse(result.sql), result.width)
    names = ", ".join(f"c{at}" for at in range(result.width))
    whole = parse(f"WITH {ROWS}({names}) AS ({printed(tree | {'cte_map': {'map': []}})}) {outer}")
    return printed(whole | {"cte_map": {"map": [*tree["cte_map"]["map"], *whole["cte_map"]["map"]]}})


def _with_no_ties(tree: Json, width: int) -> Json:
    [by_all] = parse(f"SELECT 1 ORDER BY {', '.join(str(at + 1) for at in range(width))}")["modifiers"]
    modifiers = [
        one | {"orders": one["orders"] + by_all["orders"]}
        if "orders" in one and one["orders"][0]["expression"]["class"] != "STAR"
        else one
        for one in tree["modifiers"]
    ]
    return tree | {"modifiers": modifiers}


def _keeps_order(tree: Json, relations: Sequence[Relation]) -> bool:
    """Whether it only picks rows and columns of one file, which DuckDB gives in the file's order."""
    is_file = all(isinstance(one, Rows) or (isinstance(one, Table) and one.path) for one in relations)
    if not (is_file and tree["type"] == "SELECT_NODE" and tree["from_table"]["type"] == "BASE_TABLE"):
        return False
    is_grouped = tree["group_expressions"] or tree["aggregate_handling"] == "FORCE_AGGREGATES"
    mixes = ("WINDOW", "SUBQUERY", "DISTINCT_MODIFIER")
    is_mixed = any(is_aggregate(part) or (part.get("class") or part.get("type")) in mixes for part in nodes(tree))
    return not (is_grouped or is_mixed or tree["cte_map"]["map"])
