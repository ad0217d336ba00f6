"""Decides what a column is, once, and follows that through a query."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from renderers.quantities.kinds import identifies, of_numbers
from renderers.widget import Json, Kind
from sources.queries.sql import nodes
from sources.table import Column

_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|DOUBLE|FLOAT|DECIMAL\([\d, ]+\)")
_SAME_VALUES = {"min", "max", "first", "last", "any_value", "coalesce", "mode", "arg_min", "arg_max", "lag", "lead"}
_SAME_UNIT = {"sum", "avg", "mean", "median", "round", "abs"}


def is_numeric(type_name: str) -> bool:
    return bool(_NUMERIC.fullmatch(type_name))


def is_timestamp(type_name: str) -> bool:
    return type_name.startswith("TIMESTAMP") and not type_name.endswith("]")


def is_nested(type_name: str) -> bool:
    return type_name.endswith("]") or type_name.startswith(("STRUCT", "MAP"))


def kind_of(heading: str, type_name: str, ends: Sequence[float], leading: bool = False) -> Kind:
    """`ends` are the least and the greatest of a column's numbers, if all are whole."""
    if type_name == "DATE":
        return "date"
    if is_timestamp(type_name):
        return "time"
    if not is_numeric(type_name):
        return "identifier" if identifies(heading) else "category"
    return of_numbers(heading, ends, leading=leading)


class Lineage:
    """Which column of a source each column of a result comes from.

    The SELECTs are put in one row, each before those that it can read. A name is then the first alias further along.
    """

    def __init__(self, trees: Sequence[Json], columns: Mapping[str, Column]) -> None:
        """`columns` has the sources' columns, by the names that the queries use, in small letters."""
        self.columns = columns
        self._selects = [select for tree in trees for select in _selects(tree)]

    def of_result(self, names: Sequence[str]) -> list[Column | None]:
        """None for a column that was computed."""
        selected = self._selects[0] if self._selects else []
        if len(names) == len(selected) and all(one["class"] != "STAR" for one in selected):
            return [self._behind(one, 1) for one in selected]
        return [self._named(name.lower(), 0) for name in names]

    def _named(self, name: str, start: int) -> Column | None:
        for at, selected in enumerate(self._selects[start:], start):
            if expression := next((one for one in selected if one["alias"].lower() == name), None):
                return self._behind(expression, at + 1)
        return self.columns.get(name)

    def _behind(self, expression: Json, start: int) -> Column | None:
        if expression["class"] == "COLUMN_REF":
            return self._named(expression["column_names"][-1].lower(), start)
        if expression["class"] == "CAST":
            return self._behind(expression["child"], start)
        function = expression.get("function_name") or expression["type"].lower().removeprefix("operator_")
        given = [one["expression"] for one in expression.get("arguments") or ()] or expression.get("children")
        if not given:
            return None
        if function in ("year", "isoyear") or str(given[0].get("literal", {}).get("text")).lower() == "year":
            return Column("", "BIGINT", "year")
        column = self._behind(given[0], start) if function in _SAME_VALUES | _SAME_UNIT else None
        return replace(column, kind="quantity") if column and function in _SAME_UNIT else column


def _selects(tree: Json) -> list[list[Json]]:
    """Each SELECT's list of expressions: the query's own, then those of its WITH clauses from the last to the first."""
    own = [one["select_list"] for one in nodes(tree | {"cte_map": None}) if "select_list" in one]
    clauses = reversed(tree["cte_map"]["map"])
    return own + [one["select_list"] for clause in clauses for one in nodes(clause) if "select_list" in one]
