"""Turns a query, as DuckDB parsed it, into PostgreSQL's or MariaDB's.

Nothing of the query's own text is passed on: names are made here, constants are written anew, and a part that is not
listed is refused. Groups, windows and DISTINCT each get a subquery of their own, which both databases read alike.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from renderers.widget import Json
from sources.databases.expressions import (
    Layer,
    Named,
    Scope,
    Sort,
    is_window,
    known,
    ordering,
    window,
)
from sources.databases.values import MAX_CHARACTERS, Dialect, Untranslatable, Value
from sources.queries.sql import is_aggregate, nodes, own_parts, parse, printed

PARTS = {
    "SELECT_NODE": "modifiers cte_map select_list from_table where_clause group_expressions group_sets having qualify",
    "SET_OPERATION_NODE": "modifiers cte_map setop_type setop_all children",
    "BASE_TABLE": "table_name column_name_alias",
    "JOIN": "left right condition using_columns join_type ref_type is_implicit",
    "SUBQUERY": "subquery subquery_type child comparison_type column_name_alias",
    "STAR": "relation_name exclude_list columns",
    "FUNCTION": "function_name arguments filter order_bys distinct is_operator",
    "WINDOW": "function_name arguments partitions orders start end start_expr end_expr filter_expr",
    "CAST": "child type_expr",
    "LIMIT_MODIFIER": "limit offset",
}
"""What each part of a query may have. The tests fail for one that their generated queries never use."""
_IDLE = {"class", "type", "alias", "query_location", "query_location_length", "qualified_name", "aggregate_handling"}
_IDLE |= {"nearest_count", "nearest_order_type", "is_legacy_function_call"}
SENT_ROWS = 1000
ALL_ROWS = 2**62
JOINS = ("INNER", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")


@dataclass(frozen=True)
class From:
    sql: str
    columns: list[Named]
    order: Sequence[Sort] = ()
    tests: Sequence[str] = ()
    """Those of its SEMI and ANTI joins."""


@dataclass(frozen=True)
class Select:
    names: list[str]
    values: list[Value]
    source: str
    order: Sequence[Sort] = ()
    limit: int | None = None
    offset: int = 0


@dataclass(frozen=True)
class Translator:
    dialect: Dialect
    table: Callable[[str, "Translator"], From]
    """Gives the rows of a name that is no WITH clause."""
    clauses: Mapping[str, tuple[Json, "Translator"]] = field(default_factory=dict)
    outer: Scope | None = None
    depth: int = 0
    _numbers: "count[int]" = field(default_factory=count, init=False)

    def alias(self) -> str:
        """The same query gets the same names wherever it stands, so a group's key is known by its SQL."""
        return f"t{self.depth}_{next(self._numbers)}"

    def scope(self, columns: Sequence[Named], order: Sequence[Sort] = ()) -> Scope:
        return Scope(self.dialect, self._subquery, columns, self.outer, order)

    def sql(self, rows: Select, values: Sequence[Value], *, is_ordered: bool = False) -> str:
        cells = ", ".join(f"{value.sql} AS c{at}" for at, value in enumerate(values))
        return f"SELECT {cells} {self._tail(rows, is_ordered)}"

    def derived(self, rows: Select) -> From:
        layer = Layer(self.alias())
        values = [layer.lift(self.dialect.unified([value])[0]) for value in rows.values]
        order = [sort._replace(value=layer.lift(sort.value)) for sort in rows.order]
        columns = [Named("", name, value) for name, value in zip(rows.names, values, strict=True)]
        return From(layer.over(self._tail(rows, False)), columns, order)

    def sent(self, query: str, name: str) -> From:
        """Rows that DuckDB has, written out."""
        given = self.dialect.rows(f"SELECT *, row_number() OVER () FROM ({query})", SENT_ROWS + 1)
        if not 0 < len(given) <= SENT_ROWS:
            raise Untranslatable(f"{name} would have to be sent there, which needs 1 to {SENT_ROWS:,} rows")
        listed, alias = " UNION ALL ".join(self.sql(Select([], [], ""), row) for row in given), self.alias()
        *values, place = (Value(f"{alias}.c{at}", value.family, value.labels) for at, value in enumerate(given[0]))
        named = zip(self.dialect.db.sql(query).columns, values, strict=True)
        return From(f"({listed}) {alias}", [Named("", name, value) for name, value in named], [Sort(place)])

    def query(self, node: Json) -> Select:
        _require_listed(node)
        inner = replace(self, depth=self.depth + 1)
        for clause in node["cte_map"]["map"]:
            inner = replace(inner, clauses={**inner.clauses, clause["key"].lower(): (clause["value"], inner)})
        modifiers = {modifier["type"].removesuffix("_MODIFIER"): modifier for modifier in node["modifiers"]}
        if node["type"] not in PARTS or modifiers.keys() - {"DISTINCT", "ORDER", "LIMIT"}:
            raise Untranslatable("it is no plain SELECT")
        if node["type"] == "SELECT_NODE":
            rows = inner._select(node, inner._from(node["from_table"]), modifiers)
        else:
            rows = inner._select({"select_list": [_STAR]}, inner._set(node), modifiers)
        limit, offset = (modifiers.get("LIMIT", {}).get(key) for key in ("limit", "offset"))
        return replace(rows, limit=limit and inner._number(limit), offset=inner._number(offset) if offset else 0)

    def _number(self, node: Json) -> int:
        if not (text := self.scope(()).value(node).text or "").isdigit():
            raise Untranslatable("its LIMIT is no plain number")
        return int(text)

    def _tail(self, rows: Select, is_ordered: bool) -> str:
        if len(rows.source) > MAX_CHARACTERS:
            raise Untranslatable("it is too long")
        is_cut = rows.limit is not None or rows.offset
        order = ordering(self.dialect, rows.order) if is_cut or is_ordered else ""
        return (
            rows.source
            + order
            + (f" LIMIT {ALL_ROWS if rows.limit is None else rows.limit} OFFSET {rows.offset}" if is_cut else "")
        )

    def _subquery(self, node: Json, scope: Scope, tested: Value | None) -> Value:
        rows = replace(self, outer=scope).query(node["subquery"]["node"])
        if node["subquery_type"] == "EXISTS":
            return Value(f"(EXISTS ({self.sql(rows, rows.values)}))", "bool")
        if len(rows.values) > 1 or (tested and node["comparison_type"] != "COMPARE_EQUAL"):
            raise Untranslatable("it compares with a subquery by more than IN")
        if not tested:
            [value] = self.dialect.unified(rows.values)
            return Value(f"({self.sql(rows, [value])})", value.family, value.labels)
        tested, value = self.dialect.unified([tested, *rows.values])
        listed = self.sql(rows, [value])
        return Value(
            f"({tested.sql} IN ({listed if rows.limit is None else f'SELECT c0 FROM ({listed}) cut'}))", "bool"
        )

    def _set(self, node: Json) -> From:
        if node["setop_type"] not in ("UNION", "INTERSECT", "EXCEPT"):
            raise Untranslatable("it joins queries BY NAME")
        branches, layer = [self.query(child) for child in node["children"]], Layer(self.alias())
        columns = [self.dialect.unified(values) for values in zip(*(rows.values for rows in branches), strict=True)]
        if keeps_order := node["setop_type"] == "UNION" and node["setop_all"]:
            columns.append([self.dialect.constant(str(at)) for at in range(len(branches))])
            places = [f"row_number(){window(self.dialect, (), rows.order)}" if rows.order else "0" for rows in branches]
            columns.append([Value(place, "int") for place in places])
        word = f" {node['setop_type']}{' ALL' if node['setop_all'] else ''} "
        sql = word.join(f"({self.sql(rows, values)})" for rows, *values in zip(branches, *columns, strict=True))
        values = [Value(f"{layer.alias}.c{at}", first.family, first.labels) for at, (first, *_) in enumerate(columns)]
        named = [Named("", name, value) for name, value in zip(branches[0].names, values, strict=False)]
        return From(f"({sql}) {layer.alias}", named, list(map(Sort, values[-2:])) if keeps_order else ())

    def _from(self, node: Json) -> From:
        if node["type"] == "EMPTY":
            return From(f"(SELECT 1 AS c0) {self.alias()}", [])
        if node["type"] == "JOIN":
            return self._join(node)
        if node["type"] in ("TABLE_FUNCTION", "EXPRESSION_LIST") and not any(
            part.get("class") in ("COLUMN_REF", "SUBQUERY") for part in nodes(node)
        ):
            rows = self.sent(printed(parse("SELECT *") | {"from_table": node}), "a list")
            return _renamed(rows, node["alias"], ())
        if node["type"] == "SUBQUERY":
            rows = self.derived(self.query(node["subquery"]["node"]))
        elif node["type"] != "BASE_TABLE":
            raise Untranslatable(f"it has a {node['type'].replace('_', ' ')} in its FROM")
        elif found := self.clauses.get(node["table_name"].lower()):
            clause, then = found
            rows = _renamed(
                self.derived(replace(then, depth=self.depth).query(clause["query_node"])), "", clause["aliases"]
            )
        else:
            rows = self.table(node["table_name"].lower(), self)
        return _renamed(rows, node["alias"] or node.get("table_name", ""), node["column_name_alias"])

    def _join(self, node: Json) -> From:
        left, right, kind = self._from(node["left"]), self._from(node["right"]), node["join_type"]
        if (
            kind not in JOINS
            or node["ref_type"] not in ("REGULAR", "CROSS")
            or right.tests
            or (left.tests and kind in ("RIGHT", "FULL"))
        ):
            raise Untranslatable(f"it has this kind of join: {node['ref_type']} {kind}")
        columns, tests = left.columns + right.columns, []
        for name in node["using_columns"]:
            first, second = (
                self.scope(side.columns).value({"class": "COLUMN_REF", "type": "", "column_names": [name]})
                for side in (left, right)
            )
            tests.append((equal := self.dialect.call("=", first, second)).indexed or equal.sql)
            merged = {"RIGHT": second, "FULL": self.dialect.call("coalesce", first, second)}.get(kind, first)
            place = next(at for at, it in enumerate(columns) if it.name.lower() == name.lower() and not it.is_merged)
            columns = [it._replace(is_merged=True) if it.name.lower() == name.lower() else it for it in columns]
            columns.insert(place, Named("", columns[place].name, merged))
        on = self.scope(columns).condition(node["condition"]) if node["condition"] else " AND ".join(tests) or "1 = 1"
        if kind in ("SEMI", "ANTI"):
            return replace(
                left,
                tests=[*left.tests, f"{'NOT ' if kind == 'ANTI' else ''}EXISTS (SELECT 1 FROM {right.sql} WHERE {on})"],
            )
        if kind != "FULL":
            return From(f"({left.sql} {kind} JOIN {right.sql} ON {on})", columns, tests=left.tests)
        # MariaDB has no full join, and PostgreSQL has one only on equal keys.
        layer = Layer(self.alias())
        columns = [column._replace(value=layer.lift(column.value)) for column in columns]
        lone = f"FROM {left.sql} RIGHT JOIN {right.sql} ON 1 = 0 WHERE NOT EXISTS (SELECT 1 FROM {left.sql} WHERE {on})"
        return From(
            layer.over(
                f"FROM {left.sql} LEFT JOIN {right.sql} ON {on} UNION ALL SELECT {', '.join(layer.cells)} {lone}"
            ),
            columns,
        )

    def _select(self, node: Json, source: From, modifiers: Mapping[str, Json]) -> Select:
        scope, items = self.scope(source.columns, source.order), _Items(source.columns, node["select_list"])
        orders = items.orders(modifiers.get("ORDER", {}).get("orders", ()))
        targets = [items.target(target) for target in modifiers.get("DISTINCT", {}).get("distinct_on_targets", ())]
        where, having, qualify = (items.spelled_out(node.get(key)) for key in ("where_clause", "having", "qualify"))
        parts = list(own_parts({"all": [items.nodes, orders, targets, having, qualify]}))
        tests = [*source.tests, *([scope.condition(where)] if where else [])]
        sql = f"FROM {source.sql}" + (f" WHERE {' AND '.join(tests)}" if tests else "")

        keys = [items.target(key, columns_first=True) for key in node.get("group_expressions", ())]
        if node.get("aggregate_handling") == "FORCE_AGGREGATES":
            keys = [item for item in items.nodes if self._is_key(item)]
        is_grouped, has_windows = bool(keys or having or any(map(is_aggregate, parts))), any(map(is_window, parts))
        if is_grouped and (keys or having or has_windows or not self.outer):  # MariaDB's layers cannot read outer rows
            groups, values = Layer(self.alias()), [self.dialect.unified([scope.value(key)])[0] for key in keys]
            places = [str(groups.cells.index(value.sql) + 1) for value in values if groups.lift(value)]
            sql += self._grouping(places, node.get("group_sets", []))
            scope = replace(scope, groups=groups, keys=frozenset(groups.cells), aliases=items.aliases)
        having = f" WHERE {scope.condition(having)}" if having else ""
        scope = replace(scope, windows=Layer(self.alias()) if has_windows else None)
        values, sorts = [scope.value(item) for item in items.nodes], scope.sorts(orders)
        if not (sorts or is_grouped):
            sorts = scope.kept_order()
        qualify = f" WHERE {scope.condition(qualify)}" if qualify else ""
        partition = [scope.value(target) for target in targets]
        for layer, test in ((scope.groups, having), (scope.windows, qualify)):
            sql = f"FROM {layer.over(sql)}{test}" if layer else sql
        if "DISTINCT" not in modifiers:
            return Select(items.names, values, sql, sorts)
        return self._distinct(Select(items.names, values, sql, sorts if orders or partition else ()), partition)

    def _is_key(self, item: Json) -> bool:
        if any(is_aggregate(part) or is_window(part) for part in own_parts(item)):
            return False
        with suppress(Untranslatable):
            return not replace(self, outer=None).scope(()).value(item) or item["class"] == "KNOWN"
        return True

    def _grouping(self, places: Sequence[str], sets: Sequence[Sequence[int]]) -> str:
        if len(sets) < 2:
            return f" GROUP BY {', '.join(places)}" if places else ""
        if self.dialect.is_mariadb:
            raise Untranslatable("it has ROLLUP, CUBE or GROUPING SETS")
        listed = (", ".join(places[at] for at in chosen) for chosen in sets)
        return f" GROUP BY GROUPING SETS (({'), ('.join(listed)}))"

    def _distinct(self, rows: Select, partition: Sequence[Value]) -> Select:
        layer = Layer(self.alias())
        values, width = [layer.lift(value) for value in rows.values], len(layer.cells)
        sorts = [sort._replace(value=layer.lift(sort.value)) for sort in rows.order]
        if not partition and len(layer.cells) == width:
            return Select(rows.names, values, f"FROM {layer.over(rows.source, 'DISTINCT ')}", sorts)
        place = layer.lift(Value(f"row_number(){window(self.dialect, partition or rows.values, rows.order)}", "int"))
        return Select(rows.names, values, f"FROM {layer.over(rows.source)} WHERE {place.sql} = 1", sorts)


_STAR: Json = {"class": "STAR", "relation_name": "", "exclude_list": [], "columns": False}


class _Items:
    """A SELECT's list, with each `*` and each use of an alias spelled out."""

    def __init__(self, columns: Sequence[Named], listed: Sequence[Json]) -> None:
        self._taken = {column.name.lower() for column in columns}
        self.names: list[str] = []
        self.nodes: list[Json] = []
        self.aliases: dict[str, Json] = {}
        for item in listed:
            if item["class"] == "STAR" and not item["columns"]:
                table, left_out = item["relation_name"].lower(), {name.lower() for name in item["exclude_list"]}
                chosen = [
                    it
                    for it in columns
                    if (it.table == table if table else not it.is_merged) and it.name.lower() not in left_out
                ]
                if not chosen:
                    raise Untranslatable(f"it is not clear what {table}.* names")
                self.names += [column.name for column in chosen]
                self.nodes += [known(column.value) for column in chosen]
                continue
            self.names.append(item["alias"] or item.get("column_names", [""])[-1])
            self.nodes.append(self.spelled_out(item))
            if item["alias"]:
                self.aliases[item["alias"].lower()] = self.nodes[-1]

    def spelled_out(self, node: Any) -> Any:
        """A column goes before an alias of the same name."""
        if isinstance(node, list):
            return [self.spelled_out(part) for part in node]
        if not isinstance(node, dict):
            return node
        if (name := _name(node)) in self.aliases and name not in self._taken:
            return self.aliases[name]
        return {key: part if key == "subquery" else self.spelled_out(part) for key, part in node.items()}

    def target(self, node: Json, *, columns_first: bool = False) -> Json:
        """In ORDER BY, GROUP BY and DISTINCT ON, a number or an alias stands for an item."""
        if node.get("literal", {}).get("kind") == "INTEGER":
            return self.nodes[int(node["literal"]["text"]) - 1]
        if not columns_first and (name := _name(node)) and name in (names := [name.lower() for name in self.names]):
            return self.aliases.get(name) or self.nodes[names.index(name)]
        return dict(self.spelled_out(node))

    def orders(self, orders: Sequence[Json]) -> list[Json]:
        if len(orders) == 1 and orders[0]["expression"]["class"] == "STAR":
            return [orders[0] | {"expression": item} for item in self.nodes]
        return [order | {"expression": self.target(order["expression"])} for order in orders]


def _name(node: Json) -> str:
    return ".".join(node.get("column_names", ())).lower()


def _renamed(rows: From, table: str, names: Sequence[str]) -> From:
    named = [*names, *(column.name for column in rows.columns[len(names) :])]
    apart = [f"{name}_{at}" if (at := named[:place].count(name)) else name for place, name in enumerate(named)]
    return replace(rows, columns=[Named(table.lower(), apart[at], it.value) for at, it in enumerate(rows.columns)])


def features(tree: Json) -> set[tuple[str, str]]:
    """What its parts have, in the terms of `PARTS`."""
    return {
        (kind, key)
        for node in nodes(tree)
        if (kind := node.get("class") or node.get("type")) in PARTS
        for key, given in node.items()
        if given and key not in _IDLE and given not in ("NO_OTHER", "ROW_COUNT")
    }


def _require_listed(tree: Json) -> None:
    for kind, key in features(tree):
        if key not in PARTS[kind].split():
            raise Untranslatable(f"it uses {key.replace('_', ' ')}")
