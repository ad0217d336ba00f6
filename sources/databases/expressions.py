"""Turns an expression, as DuckDB parsed it, into a database's. `operations.py` lists what it may use."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple
from zoneinfo import available_timezones

from renderers.widget import Json
from sources.databases.values import Dialect, Untranslatable, Value, family_of
from sources.queries.sql import CLOCKS, is_aggregate, own_parts, parse, text_of, volatile

_COMPARISONS = {"EQUAL": "=", "NOTEQUAL": "<>", "LESSTHAN": "<", "GREATERTHAN": ">", "LESSTHANOREQUALTO": "<="}
_COMPARISONS |= {"GREATERTHANOREQUALTO": ">=", "NOT_DISTINCT_FROM": "same"}
_SECONDS = {"week": 604_800, "day": 86_400, "hour": 3600, "minute": 60, "second": 1}
_EDGES = {"UNBOUNDED_PRECEDING", "UNBOUNDED_FOLLOWING", "CURRENT_ROW_RANGE", "CURRENT_ROW_ROWS"}
_EDGES |= {"EXPR_PRECEDING_ROWS", "EXPR_FOLLOWING_ROWS"}


class Named(NamedTuple):
    table: str
    name: str
    value: Value
    is_merged: bool = False
    """USING has made it one with another, so it needs its table's name."""


class Sort(NamedTuple):
    value: Value
    is_descending: bool = False
    has_nulls_first: bool = False


@dataclass
class Layer:
    """A subquery that gains a column for each value that is wanted of it."""

    alias: str
    cells: list[str] = field(default_factory=list)
    windows: set[str] = field(default_factory=set)
    """The cells that read the others. Each gets a SELECT of its own, since MariaDB mixes up the sorts of several."""

    def lift(self, value: Value, *, is_window: bool = False) -> Value:
        if value.family in ("null", "string", "months"):
            return value
        if value.sql not in self.cells:
            self.cells.append(value.sql)
        self.windows |= {value.sql} if is_window else set()
        return Value(f"{self.alias}.c{self.cells.index(value.sql)}", value.family, value.labels)

    def over(self, source: str, distinct: str = "") -> str:
        named = {cell: f"{cell} AS c{at}" for at, cell in enumerate(self.cells)}
        first = ", ".join(named[cell] for cell in self.cells if cell not in self.windows)
        sql = f"(SELECT {distinct}{first or '1 AS one'} {source}) {self.alias}"
        for cell in (cell for cell in self.cells if cell in self.windows):
            sql = f"(SELECT {self.alias}.*, {named[cell]} FROM {sql}) {self.alias}"
        return sql


def known(value: Value) -> Json:
    """A node for a value that is translated already."""
    return {"class": "KNOWN", "type": "", "value": value}


def is_window(node: Json) -> bool:
    return node.get("class") == "WINDOW"


@dataclass(frozen=True)
class Scope:
    """What the expressions of one SELECT can read: its rows, then their groups, then windows over those."""

    dialect: Dialect
    subquery: Callable[[Json, "Scope", Value | None], Value]
    columns: Sequence[Named] = ()
    outer: "Scope | None" = None
    order: Sequence[Sort] = ()
    """The order in which a subquery gave the rows. DuckDB keeps it."""
    aliases: Mapping[str, Json] = field(default_factory=dict)
    groups: Layer | None = None
    keys: frozenset[str] = frozenset()
    windows: Layer | None = None

    def find(self, names: Sequence[str]) -> Value | None:
        *table, name = (part.lower() for part in names)
        found = [
            it
            for it in self.columns
            if it.name.lower() == name and (table == [it.table] if table else not it.is_merged)
        ]
        return found[0].value if found else None

    def value(self, node: Json) -> Value:
        parts = list(own_parts(node))
        if all(self._is_constant(part) for part in parts):
            kind, text = (node.get("literal", {}).get(key) for key in ("kind", "text"))
            if kind in ("STRING", "NULL_LITERAL"):
                return self.dialect.literal(text or "", "string" if kind == "STRING" else "null")
            return self.dialect.constant(text if kind == "INTEGER" else text_of(node))
        if self.windows and is_window(node):
            return self.windows.lift(self._gathered(node), is_window=True)
        if self.windows and not any(map(is_window, parts)):
            return self.windows.lift(replace(self, windows=None).value(node))
        if self.groups:
            rows = replace(self, groups=None, windows=None)
            if is_aggregate(node):
                return self.groups.lift(rows.value(node))
            if not any(is_aggregate(part) or is_window(part) for part in parts):
                with suppress(Untranslatable):
                    if (key := rows.value(node)).sql in self.keys:
                        return self.groups.lift(key)
        return self._built(node)

    def condition(self, node: Json) -> str:
        test = self.dialect.cast(self.value(node), "bool")
        return test.indexed or test.sql

    def sorts(self, orders: Sequence[Json]) -> list[Sort]:
        return [sort(self.value(order["expression"]), order) for order in orders]

    def kept_order(self) -> list[Sort]:
        return [sort._replace(value=self.value(known(sort.value))) for sort in self.order]

    def _is_constant(self, part: Json) -> bool:
        if part.get("class") == "COLUMN_REF":
            return part["column_names"][0].lower() in CLOCKS and not self.find(part["column_names"])
        is_read = part.get("class") in ("KNOWN", "SUBQUERY", "WINDOW", "STAR", "POSITIONAL_REFERENCE")
        return not (is_read or is_aggregate(part) or part.get("function_name", "").lower() in volatile())

    def _column(self, node: Json) -> Value:
        value = node.get("value") or self.find(node["column_names"])
        if value and not self.groups:
            return value
        name = ".".join(node.get("column_names", ())).lower()
        if value and name in self.aliases:  # as in `sum(qty) AS qty … HAVING qty > 3`
            return replace(self, aliases={}).value(self.aliases[name])
        if value or not self.outer:
            raise Untranslatable(f"it is not clear what {name or '*'} names")
        return replace(self.outer, aliases={}).value(node)

    def _built(self, node: Json) -> Value:
        dialect, kind = self.dialect, node["type"].removeprefix("COMPARE_")
        if node["class"] in ("COLUMN_REF", "KNOWN"):
            return self._column(node)
        if node["class"] == "SUBQUERY":
            return self.subquery(node, self, node["child"] and self.value(node["child"]))
        if node["class"] == "FUNCTION" and is_aggregate(node):
            return self._gathered(node)
        if node["class"] == "FUNCTION":
            return self._function(
                node["function_name"].lower(), [self.value(it["expression"]) for it in node["arguments"]]
            )
        if node["class"] == "CAST":
            return self._cast(
                self.value(node["child"]),
                dialect.type_of(text_of(node | {"child": parse("SELECT NULL")["select_list"][0]})),
            )
        if node["class"] == "CASE":
            results = [self.value(check["then_expr"]) for check in node["case_checks"]] + [
                self.value(node["else_expr"])
            ]
            *results, otherwise = dialect.unified(results)
            for check, result in reversed(list(zip(node["case_checks"], results, strict=True))):
                otherwise = dialect.call("if", dialect.cast(self.value(check["when_expr"]), "bool"), result, otherwise)
            return otherwise
        children = node.get("children") or [
            node[side] for side in ("left", "right", "input", "lower", "upper") if side in node
        ]
        values = [self.value(child) for child in children]
        match kind, values:
            case "CONJUNCTION_AND" | "CONJUNCTION_OR", _:
                return dialect.joined(kind.removeprefix("CONJUNCTION_"), values)
            case "BETWEEN", _:
                tested, low, high = dialect.unified(values)
                return dialect.joined("AND", [dialect.call(">=", tested, low), dialect.call("<=", tested, high)])
            case "IN" | "EQUAL", _:
                tested, *listed = dialect.unified(values)
                return dialect.joined("OR", [self._equal(tested, value) for value in listed])
            case "OPERATOR_NOT", [test]:
                return dialect.call("not", test)
            case "OPERATOR_IS_NULL", [tested]:
                return dialect.call("is_null", tested)
            case "OPERATOR_IS_NOT_NULL", [tested]:
                return dialect.call("not", dialect.call("is_null", tested))
            case "DISTINCT_FROM", _:
                return dialect.call("not", dialect.call("same", *values))
            case "OPERATOR_COALESCE", _:
                return dialect.fold("coalesce", values)
            case "GROUPING_FUNCTION", [key]:
                return Value(f"GROUPING({key.sql})", "int")
        return dialect.call(_COMPARISONS.get(kind, kind), *values)

    def _equal(self, tested: Value, value: Value) -> Value:
        if "\0" in (value.text or "") and not self.dialect.is_mariadb:  # no text there can hold it
            return self.dialect.call("<>", tested, tested)
        return self.dialect.call("=", tested, value)

    def _cast(self, value: Value, type_name: str) -> Value:
        dialect, family = self.dialect, family_of(type_name)
        if family != "decimal":
            return dialect.cast(value, family)
        scale = type_name.removesuffix(")").partition(",")[2]
        if value.family == "double":
            tens = dialect.constant(f"1e{scale}")
            value = dialect.call("/", dialect.call("round", dialect.call("*", value, tens)), tens)
        return dialect.call("round", dialect.cast(value, family), dialect.constant(scale))

    def _function(self, name: str, values: list[Value]) -> Value:
        dialect, call = self.dialect, self.dialect.call
        word = (values[0].text or "") if values and values[0].family == "string" else ""
        unit = word.lower().removesuffix("s")
        match name, values:
            case "date_part" | "datepart", [_, moment] if unit.isalpha():
                return call(unit, moment)
            case "date_trunc" | "datetrunc", [_, moment]:
                return self._start(unit, moment)
            case "date_diff" | "datediff", [_, first, last]:
                return self._between(unit, *dialect.unified([first, last]))
            case "timezone", [_, moment] if word in available_timezones():
                there = Dialect(dialect.name, word, dialect.db)
                return there.call("cast_timestamp" if moment.family == "zoned" else "cast_zoned", moment)
            case "strftime", [moment, Value(text=str(pattern))]:
                return call(name, moment, dialect.pattern(pattern))
            case "dayname" | "monthname", [moment]:
                named = call("strftime", moment, dialect.pattern("%A" if name == "dayname" else "%B"))
                return call("if", call("isfinite", moment), named, dialect.literal(None, "null"))
            case "greatest" | "least", _:
                return dialect.fold(name, values)
            case "nullif", [value, other]:
                return call("if", call("=", value, other), dialect.literal(None, "null"), value)
            case "||", _:
                return call(name, *(dialect.cast(value, "text") for value in values))
            case "concat", _:
                texts = [call("coalesce", dialect.cast(value, "text"), dialect.literal("", "text")) for value in values]
                return dialect.fold("||", texts)
            case "+" | "-", [Value(family="zoned") as moment, step] if dialect.is_mariadb and _is_by_calendar(step):
                return dialect.cast(call(name, dialect.cast(moment, "timestamp"), step), "zoned")
            case "trim", [text]:
                return call("ltrim", call("rtrim", text))
            case "!~~" | "!~~*", _:
                return call("not", self._function(name[1:], values))
            case "~~*", _:
                return call("~~", *(call("lower", value) for value in values))
        return call("-" if name == "elapsed" else name, *values)

    def _start(self, unit: str, moment: Value) -> Value:
        """Minutes are the same in every zone, and in UTC none comes twice."""
        is_zoned = moment.family == "zoned"
        dialect = Dialect(self.dialect.name, "UTC", self.dialect.db) if is_zoned and unit == "minute" else self.dialect
        start = dialect.call(f"start_{unit}", dialect.cast(moment, "timestamp"))
        return dialect.cast(start, "zoned") if is_zoned else start

    def _between(self, unit: str, *ends: Value) -> Value:
        """How many of the unit's boundaries lie between two moments. Weeks are whole sevens of days."""
        call, number = self.dialect.call, lambda number: self.dialect.constant(str(number))

        def counted(moment: Value) -> Value:
            if unit in ("year", "quarter", "month"):
                years = call("*", call("year", moment), number({"year": 1, "quarter": 4, "month": 12}[unit]))
                return years if unit == "year" else call("+", years, call(unit, moment))
            if unit in ("week", "day"):
                moment = self.dialect.cast(moment, "date")
            elif unit != "second":
                moment = self._start(unit, moment)
            return self.dialect.cast(call("floor", call("epoch", moment)), "int")

        first, last = map(counted, ends)
        return call("//", call("-", last, first), number(_SECONDS.get(unit, 1)))

    def _gathered(self, node: Json) -> Value:
        """An aggregate or a window. All that take a FILTER pass over NULL."""
        dialect, name = self.dialect, node["function_name"].lower().removesuffix("_star")
        values = [self.value(argument["expression"]) for argument in node["arguments"]]
        values = values or ([dialect.constant("1")] if name == "count" else [])
        sorts = self.sorts(node.get("order_bys", {}).get("orders", ()))
        if name == "quantile_cont" and len(sorts) == len(values) == 1 and not sorts[0].is_descending:
            values, sorts = [sorts[0].value, *values], []
        if name in ("lag", "lead") and len(values) == 3:
            values[2] = dialect.cast(values[2], values[0].family)
        if test := node.get("filter") or node.get("filter_expr"):
            values[0] = dialect.call("if", self.value(test), values[0], dialect.literal(None, "null"))
        if name in ("string_agg", "group_concat", "listagg") and not node["distinct"]:
            sorts = sorts or self.kept_order()
        if dialect.is_mariadb:  # in GROUP_CONCAT it does not take two NULLs for a tie
            sorts = [filled for sort in sorts for filled in _without_nulls(dialect, sort)]
        over = self._over(node) if is_window(node) else ""
        clauses = {"over": over, "distinct": "DISTINCT " if node["distinct"] else "", "order": ordering(dialect, sorts)}
        return dialect.call(name, *values, **clauses)

    def _over(self, node: Json) -> str:
        def edge(side: str) -> str:
            rows = node[f"{side}_expr"] and self.value(node[f"{side}_expr"]).text
            if node[side] not in _EDGES or (node[side].startswith("EXPR") and not (rows or "").isdigit()):
                raise Untranslatable("its window's frame is no plain count of rows")
            return (
                str(node[side])
                .replace("EXPR", rows or "")
                .removesuffix("_ROWS")
                .removesuffix("_RANGE")
                .replace("_", " ")
            )

        edges = node["start"], node["end"]
        mode = "RANGE" if "CURRENT_ROW_RANGE" in edges else "ROWS"
        is_placed = node["type"] not in ("WINDOW_AGGREGATE", "WINDOW_FIRST_VALUE", "WINDOW_LAST_VALUE")
        is_default = is_placed or edges == ("UNBOUNDED_PRECEDING", "CURRENT_ROW_RANGE")
        frame = "" if is_default else f" {mode} BETWEEN {edge('start')} AND {edge('end')}"
        sorts = self.sorts(node["orders"])
        if not sorts and self.order and not self.groups:
            if mode == "ROWS" or node["type"] in ("WINDOW_ROW_NUMBER", "WINDOW_LAG", "WINDOW_LEAD", "WINDOW_NTILE"):
                sorts = self.kept_order()
            elif node["type"] != "WINDOW_AGGREGATE":
                raise Untranslatable("its window needs an ORDER BY")
        return window(self.dialect, [self.value(key) for key in node["partitions"]], sorts, frame)


def sort(value: Value, order: Json) -> Sort:
    return Sort(value, order["type"] == "DESCENDING", order["null_order"] == "NULLS FIRST")


def _is_by_calendar(step: Value) -> bool:
    return step.family == "months" or (step.family == "interval" and (step.text or "").endswith(("day", "days")))


def _without_nulls(dialect: Dialect, sort: Sort) -> list[Sort]:
    filled = Value(f"COALESCE({dialect.ranked(sort.value)}, 0)", "int")
    return [Sort(dialect.call("is_null", sort.value), sort.has_nulls_first), sort._replace(value=filled)]


def ordering(dialect: Dialect, sorts: Sequence[Sort]) -> str:
    def key(value: Value, is_descending: bool, has_nulls_first: bool) -> str:
        plain = dialect.ranked(value) + (" DESC" if is_descending else "")
        if not dialect.is_mariadb:
            return f"{plain} NULLS {'FIRST' if has_nulls_first else 'LAST'}"
        return (
            plain
            if has_nulls_first != is_descending
            else f"{value.sql} IS {'NOT ' if has_nulls_first else ''}NULL, {plain}"
        )

    keys = [key(*sort) for sort in sorts if sort.value.family != "null"]
    return f" ORDER BY {', '.join(keys)}" if keys else ""


def window(dialect: Dialect, keys: Sequence[Value], sorts: Sequence[Sort], frame: str = "") -> str:
    partition = f"PARTITION BY {', '.join(key.sql for key in keys)}" if keys else ""
    return f" OVER ({partition}{ordering(dialect, sorts)}{frame})"
