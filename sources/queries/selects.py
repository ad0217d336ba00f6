"""One SELECT of a query: what its FROM reads, whose columns it names, and whether its joins can repeat a row."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import duckdb

from renderers.widget import Json
from sources.queries.kinds import is_numeric
from sources.queries.sql import is_aggregate, own_parts, parse, printed
from sources.queries.tracing import OPTIONAL_SIDES
from sources.table import Relation

Probe = Callable[[Json], Sequence[Sequence[Any]]]
"""Gives the rows of a query's syntax tree."""


class Tables(Protocol):
    db: duckdb.DuckDBPyConnection
    relations: Sequence[Relation]

    def types(self, relation: Relation) -> dict[str, str]: ...

    def is_key(self, relation: Relation, names: Collection[str]) -> bool: ...


@dataclass(eq=False)
class Read:
    """A table or a subquery in a FROM. All names are in small letters."""

    node: Json
    alias: str
    types: Mapping[str, str]
    relation: Relation | None
    is_optional: bool
    """An outer join may give blanks in place of one of its rows."""


def selects_in(part: object, tables: Tables, clauses: Sequence[Json] = ()) -> Iterator["Select"]:
    """Each comes after those that it reads."""
    if isinstance(part, list):
        for inner in part:
            yield from selects_in(inner, tables, clauses)
    elif isinstance(part, dict):
        for clause in (part.get("cte_map") or {}).get("map", ()):
            yield from selects_in(clause["value"], tables, clauses)
            clauses = [*(known for known in clauses if known["key"].lower() != clause["key"].lower()), clause]
        yield from selects_in([inner for key, inner in part.items() if key != "cte_map"], tables, clauses)
        if part.get("type") == "SELECT_NODE":
            yield Select(part, tables, clauses)


@dataclass
class Select:
    node: Json
    tables: Tables
    clauses: Sequence[Json]
    """The WITH clauses that it can read."""

    @cached_property
    def reads(self) -> list[Read]:
        return list(self._reads(self.node["from_table"], is_optional=False))

    def parts(self) -> list[Json]:
        """Its own expressions and all their parts, without those of its FROM and its subqueries."""
        return list(own_parts(self.node | {"from_table": None, "cte_map": None}))

    def alone(self, tree: Json) -> Json:
        """A query that can read the same WITH clauses."""
        return tree | {"cte_map": {"map": list(self.clauses)}}

    def owner(self, reference: Json) -> Read | None:
        *table, name = (part.lower() for part in reference.get("column_names", [""]))
        return next((read for read in self.reads if name in read.types and table[-1:] in ([], [read.alias])), None)

    def owners(self, expressions: Sequence[Json]) -> list[Read]:
        found = (self.owner(part) for expression in expressions for part in own_parts(expression))
        return list(dict.fromkeys(filter(None, found)))

    def inner(self, read: Read) -> "Select | None":
        """The SELECT of a subquery or a WITH clause, if it gives a row for each row of its own FROM."""
        clause = self._clause(read.node)
        tree = clause["value"]["query_node"] if clause else read.node.get("subquery", {}).get("node")
        if not tree or tree["type"] != "SELECT_NODE" or read.node["column_name_alias"]:
            return None
        clauses = self.clauses[: self.clauses.index(clause)] if clause else self.clauses
        inner = Select(tree, self.tables, [*clauses, *tree["cte_map"]["map"]])
        is_distinct = any(modifier["type"] == "DISTINCT_MODIFIER" for modifier in tree["modifiers"])
        is_grouped = inner.grouped_by() or any(map(is_aggregate, inner.parts()))
        return None if is_distinct or is_grouped or (clause and clause["value"]["aliases"]) else inner

    def item(self, name: str) -> Json | None:
        """The column of its result that has this name, unless a `*` gives it."""
        items = self.node["select_list"]
        return next((item for item in items if name == (item["alias"] or last_name(item)).lower()), None)

    def grouped_by(self) -> list[Json]:
        """What its rows are grouped by."""
        items = self.node["select_list"]
        if self.node["aggregate_handling"] == "FORCE_AGGREGATES":
            return [item for item in items if self.owners([item]) and not any(map(_gathers, own_parts(item)))]
        return [self._meant(key) for key in self.node["group_expressions"]]

    def has_once(self, reads: Collection[Read]) -> bool:
        """Whether keys show that no row of these tables, or combination of their rows, can come twice."""
        return self._has_once(self.node["from_table"], reads)

    def _meant(self, key: Json) -> Json:
        if key.get("literal", {}).get("kind") == "INTEGER":
            items: dict[int, Json] = dict(enumerate(self.node["select_list"], 1))
            return items.get(int(key["literal"]["text"]), key)
        return key if self.owner(key) or not last_name(key) else self.item(last_name(key).lower()) or key

    def _clause(self, source: Json) -> Json | None:
        name = None if source.get("schema_name") else source.get("table_name", "").lower()
        return next((clause for clause in self.clauses if clause["key"].lower() == name), None)

    def _reads(self, source: Json, *, is_optional: bool) -> Iterator[Read]:
        if source["type"] == "JOIN":
            optional = OPTIONAL_SIDES.get(source["join_type"], [])
            for side in ("left",) if source["join_type"] in ("SEMI", "ANTI") else ("left", "right"):
                yield from self._reads(source[side], is_optional=is_optional or side in optional)
        elif source["type"] != "EMPTY":
            name = source.get("table_name", "").lower()
            is_whole = not (self._clause(source) or source.get("column_name_alias"))
            relation = next((given for given in self.tables.relations if given.name.lower() == name and is_whole), None)
            types = self.tables.types(relation) if relation else self._types(source)
            yield Read(source, source["alias"].lower() or name, types, relation, is_optional)

    def _types(self, source: Json) -> dict[str, str]:
        with suppress(duckdb.BinderException):  # it reads the rows beside it
            rows = self.tables.db.sql(printed(self.alone(parse("SELECT *") | {"from_table": source})))
            return {name.lower(): str(kind) for name, kind in zip(rows.columns, rows.types, strict=True)}
        return {}

    def _within(self, source: Json) -> list[Read]:
        if source["type"] == "JOIN":
            return self._within(source["left"]) + self._within(source["right"])
        return [read for read in self.reads if read.node is source]

    def _has_once(self, source: Json, reads: Collection[Read]) -> bool:
        if source["type"] != "JOIN":
            return True
        sides = [source["left"]] if source["join_type"] in ("SEMI", "ANTI") else [source["left"], source["right"]]
        return all(
            self._has_once(side, own) if (own := {*reads} & {*self._within(side)}) else self._matches_once(source, side)
            for side in sides
        )

    def _matches_once(self, join: Json, side: Json) -> bool:
        """Whether each row of the join's other side meets at most one row of this one."""
        within = self._within(side)
        others = [read for read in self._within(join) if read not in within]
        tests = conjuncts(join["condition"]) + conjuncts(self.node["where_clause"])
        for read in within:
            pairs = [(name, other, name) for name in map(str.lower, join["using_columns"]) for other in others]
            pairs = [pair for pair in pairs if sum(pair[0] in beside.types for beside in within) == 1]
            for test in (test for test in tests if test["type"] == "COMPARE_EQUAL"):
                for own, theirs in ((test["left"], test["right"]), (test["right"], test["left"])):
                    if self.owner(own) is read and (other := self.owner(theirs)) and other in others:
                        pairs.append((last_name(own).lower(), other, last_name(theirs).lower()))
            # Text that is compared with a number is turned into one, and '01' then equals '1'.
            names = {
                name
                for name, other, its in pairs
                if name in read.types
                and its in other.types
                and is_numeric(read.types[name]) >= is_numeric(other.types[its])
            }
            if names and read.relation and self.tables.is_key(read.relation, names) and self._has_once(side, [read]):
                return True
        return False


def last_name(expression: Json) -> str:
    """A column's name without its table's, or nothing for any other expression."""
    return str(expression.get("column_names", [""])[-1])


def conjuncts(test: Json | None) -> list[Json]:
    if test and test["type"] == "CONJUNCTION_AND":
        return [part for child in test["children"] for part in conjuncts(child)]
    return [test] if test else []


def _gathers(part: Json) -> bool:
    return is_aggregate(part) or part.get("class") == "WINDOW"
