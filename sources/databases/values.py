"""Writes a value in a database's SQL, knowing its family, so that each operation on it means what it does in DuckDB."""

import datetime as dt
import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import Any
from zoneinfo import ZoneInfo

from duckdb import DuckDBPyConnection

from sources.databases.operations import FORMATS, OPERATIONS, SAME, Operation
from sources.queries.fetching import ZONED
from sources.queries.kinds import is_numeric
from sources.queries.sql import literal
from sources.table import Column

MAX_CHARACTERS = 2_000_000
_FAMILIES = {
    "DOUBLE": "double",
    "DECIMAL": "decimal",
    "VARCHAR": "text",
    "BOOLEAN": "bool",
    "ENUM": "enum",
    ZONED: "zoned",
}
_FAMILIES |= {"DATE": "date", "TIMESTAMP": "timestamp", "INTERVAL": "interval", "TIME": "time", '"NULL"': "null"}
_TYPES = {"int": ("bigint", "SIGNED"), "double": ("float8", "DOUBLE"), "bool": ("boolean", "SIGNED")}
_TYPES |= {"date": ("date", "DATE"), "timestamp": ("timestamp", "DATETIME(6)"), "zoned": ("timestamptz", "DATETIME(6)")}
_TYPES |= {"interval": ("interval", "SIGNED"), "time": ("time", "TIME(6)"), "decimal": ("numeric", "DECIMAL(38, {})")}
_WIDER = {"bool": ["int"], "int": ["decimal", "double"], "decimal": ["double"], "enum": ["text"]}
_WIDER |= {"date": ["timestamp", "zoned"], "timestamp": ["zoned"], "string": ["text"]}
"""What DuckDB turns a value into unasked."""
_CONSTANTS = {"count": r"[1-9]\d{0,8}", "digits": r"-?\d", "places": r"\d", "sign": r"(?s).", "word": r"[^\\\0]*"}
_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_COLLATIONS = ('COLLATE "C"', "COLLATE utf8mb4_nopad_bin")
"""Text is compared and sorted by its code points."""


class Untranslatable(Exception):
    """Says what the database cannot be asked."""


@dataclass(frozen=True)
class Value:
    sql: str
    family: str
    """`string` is text in quotes, and `null` a bare NULL. Each takes the family of what it meets."""
    labels: tuple[str, ...] = ()
    """An enum's, in their order."""
    text: str | None = None
    """A constant's."""
    indexed: str | None = None
    """A form that an index can serve. A condition's is true for the same rows."""
    is_uuid: bool = False
    """That form is PostgreSQL's own type, which refuses any other text."""


def family_of(type_name: str) -> str:
    if family := _FAMILIES.get(
        type_name.partition("(")[0], "int" if "INT" in type_name and is_numeric(type_name) else ""
    ):
        return family
    raise Untranslatable(f"it has a value of the type {type_name}")


class Dialect:
    def __init__(self, name: str, zone: str, db: DuckDBPyConnection) -> None:
        self.name, self.is_mariadb, self.zone, self.db = name, name == "mariadb", zone, db
        self._constants: dict[str, Value] = {}
        self.reads_json = False
        """If so, any text may be JSON, whose `len` or `contains` DuckDB refuses."""

    def quoted(self, name: str) -> str:
        mark = "`" if self.is_mariadb else '"'
        return mark + name.replace(mark, 2 * mark) + mark

    def column(self, table: str, column: Column) -> Value:
        sql = f"{table}.{self.quoted(column.name)}"
        if column.type.endswith("]"):  # a list is held as JSON
            return Value(self.call("read_list", Value(sql, "text")).sql if column.read_as else sql, "list")
        value = Value(sql, family_of(column.type), self._labels(column.type))
        read = self.call(f"read_{column.read_as}", value).sql if column.read_as else sql
        if (column.read_as, value.family) == ("decimal", "double"):
            read = self.cast(Value(read, "decimal"), "double").sql
        return replace(
            value, sql=read, indexed=sql if column.compares_as_stored else None, is_uuid=column.read_as == "uuid"
        )

    def constant(self, expression: str) -> Value:
        """DuckDB works it out, so any of its functions can be used on constants."""
        if expression not in self._constants:
            [[self._constants[expression]]] = self.rows(f"SELECT {expression}", 1)
        return self._constants[expression]

    def type_of(self, expression: str) -> str:
        return str(self.db.sql(f"SELECT {expression}").types[0])

    def rows(self, query: str, most: int) -> list[list[Value]]:
        rows = self.db.sql(query).limit(most)
        types = [str(kind) for kind in rows.types]
        cells = [
            f"timezone('UTC', #{at}) || '+00'" if kind == ZONED else f"#{at}::VARCHAR"
            for at, kind in enumerate(types, 1)
        ]
        return [
            [self.literal(text, family_of(kind), self._labels(kind)) for text, kind in zip(row, types, strict=True)]
            for row in rows.project(", ".join(cells)).fetchall()
        ]

    def literal(self, text: str | None, family: str, labels: tuple[str, ...] = ()) -> Value:
        if family == "null":
            return Value("NULL", family)
        if family not in _TYPES:
            is_indexed = text is not None and (text.isascii() or not self.is_mariadb)  # or latin1 would refuse it
            sql = f"({self._string(text)} {_COLLATIONS[self.is_mariadb]})"
            return Value(sql, family, labels, text, self._string(text) if is_indexed else None)
        given = text
        if self.is_mariadb and text:
            if text.lstrip("-") in ("infinity", "inf", "nan") or (family == "int" and abs(int(text)) >= 2**63):
                raise Untranslatable(f"MariaDB cannot hold {text}")
            given = {"true": "1", "false": "0"}.get(text, text.removesuffix("+00"))
            if family == "interval":
                split = (
                    "SELECT 12 * year(i) + month(i), round(epoch(i - to_years(year(i)) - to_months(month(i))) * 1e6)"
                )
                [(months, rest)] = self.db.execute(f"{split} FROM (SELECT ?::INTERVAL AS i)", [text]).fetchall()
                if months and rest:
                    raise Untranslatable("it has an interval of both months and days")
                if months:
                    return Value(str(months), "months")
                given = str(int(rest))
        type_name = _TYPES[family][self.is_mariadb].format(len((text or "").partition(".")[2]))
        sql = f"CAST({self._string(given)} AS {type_name})"
        return Value(sql, family, text=text, indexed=sql)

    def call(self, name: str, *given: Value, **clauses: str) -> Value:
        """Each of the `clauses` needs its place in the operation's words."""
        if self.reads_json and name in ("len", "length", "contains") and any(value.family == "text" for value in given):
            raise Untranslatable(f"{name} may misread JSON, so write json_array_length, char_length or LIKE")
        for operation in _named(name):
            words = operation.mariadb if self.is_mariadb and operation.mariadb != SAME else operation.postgresql
            takes = operation.takes.split()
            has_places = words and all(f"{{{clause}}}" in words for clause, sql in clauses.items() if sql)
            if words and has_places and len(takes) == len(given) and all(map(self._fits, given, takes)):
                return self.apply(operation, words, given, clauses)
        raise Untranslatable(f"it uses {name}({', '.join(value.family for value in given)})")

    def apply(self, operation: Operation, words: str, given: Sequence[Value], clauses: dict[str, str]) -> Value:
        takes = operation.takes.split()
        shared = [at for at, kind in enumerate(takes) if kind in ("any", "ordered")]
        alike = dict(zip(shared, self.unified([given[at] for at in shared]), strict=True))
        values = [alike.get(at) or self._as(given[at], kind) for at, kind in enumerate(takes)]
        cells = [self.ranked(value) if "ordered" in takes else value.sql for value in values]
        parts = {"over": "", "distinct": "", "order": "", "zone": self._string(self.zone)} | clauses
        if "{zone}" in words and "/" not in self.zone and self.zone != "UTC":  # PostgreSQL's CET has no summer time
            raise Untranslatable(f"{self.zone} is not the zone of a place")
        if "{offset}" in words:
            parts["offset"] = _offset(self.zone, is_local=operation.gives == "zoned").format(*cells)
        if "{tens}" in words:
            parts["tens"] = f"1e{-int(cells[1])}"
        sql = f"({words.format(*cells, **parts)})"
        result = values[min(shared, default=0)] if operation.gives == "any" else Value(sql, operation.gives)
        if result.labels and "ordered" in takes:
            listed = ", ".join(map(self._string, result.labels))
            sql = f"ELT({sql}, {listed})" if self.is_mariadb else f"((ARRAY[{listed}])[{sql}])"
        if result.family == "double":  # MariaDB would keep a count of decimals, and round to it later
            sql = f"CAST({sql} AS {_TYPES['double'][self.is_mariadb]})"
        elif result.family in ("text", "enum"):
            sql = f"({f'CONVERT({sql} USING utf8mb4)' if self.is_mariadb else sql} {_COLLATIONS[self.is_mariadb]})"
        if len(sql) > MAX_CHARACTERS:
            raise Untranslatable("it is too long")
        return Value(sql, result.family, result.labels, indexed=self._indexed(operation, values, sql))

    def _indexed(self, operation: Operation, values: Sequence[Value], sql: str) -> str | None:
        if not (values and all(value.indexed for value in values)):
            return None
        others = [value for value in values if not value.is_uuid]
        if len(others) < len(values) and not all(_UUID.fullmatch(value.text or "") for value in others):
            return None
        if (operation.names, values[0].family) == ("cast_timestamp", "date"):
            return values[0].indexed
        is_range = operation.names in ("<", ">", "<=", ">=") and values[0].family not in ("text", "enum")
        if operation.names != "=" and not is_range:
            return None
        test = f"({values[0].indexed} {operation.names} {values[1].indexed})"
        return f"({test} AND {sql})" if self.is_mariadb and test != sql else test  # there it may find more rows

    def cast(self, value: Value, family: str) -> Value:
        if value.family == family:
            return value
        if value.family == "null":
            return self.literal(None, family)
        if value.family == "string" and family == "text":
            return replace(value, family=family)
        if value.family == "string" and family in _TYPES and family != "decimal":
            type_name = {"zoned": ZONED, "int": "BIGINT"}.get(family, family)
            return self.constant(f"{literal(value.text)}::{type_name}")
        return self.call(f"cast_{family}", value)

    def unified(self, values: Sequence[Value]) -> list[Value]:
        families = {value.family for value in values} - {"null"}
        if len(families) > 1 and "enum" not in families:
            families.discard("string")
        if families == {"enum"}:
            labels = {value.labels for value in values} - {()}
            family, common = ("enum", min(labels)) if len(labels) == 1 else ("text", ())
            return [replace(self.cast(value, family), labels=common) for value in values]
        for family in [*families, "text"] if families - {"string"} else ["text" if families else "int"]:
            if all(family in (own, *_WIDER.get(own, ())) for own in families):
                return [self.cast(value, family) for value in values]
        raise Untranslatable(f"it mixes {' and '.join(sorted(families))}")

    def fold(self, name: str, values: Sequence[Value]) -> Value:
        return reduce(lambda left, right: self.call(name, left, right), self.unified(values))

    def joined(self, word: str, tests: Sequence[Value]) -> Value:
        tests = [self.cast(test, "bool") for test in tests]
        indexed = f" {word} ".join(test.indexed or test.sql for test in tests)
        return Value(f"({f' {word} '.join(test.sql for test in tests)})", "bool", indexed=f"({indexed})")

    def sent(self, value: Value) -> Value:
        return self.call(f"send_{value.family}" if value.family in ("zoned", "interval") else "send", value)

    def ranked(self, value: Value) -> str:
        """What it is sorted by."""
        if value.family == "list":
            raise Untranslatable("it sorts lists")
        ranks = "".join(f" WHEN {self._string(label)} THEN {rank}" for rank, label in enumerate(value.labels, 1))
        return f"(CASE {value.sql}{ranks} END)" if ranks else value.sql

    def pattern(self, strftime: str) -> Value:
        def piece(found: re.Match[str]) -> str:
            if found[0] in FORMATS:
                return FORMATS[found[0]][self.is_mariadb] + ("" if self.is_mariadb else '""')
            if re.search(r'[%"\\]', found[0]):
                raise Untranslatable(f"its strftime has {found[0]}")
            return found[0] if self.is_mariadb else f'"{found[0]}"'

        return self.literal(re.sub("%.?|[^%]+", piece, strftime), "text")

    def _fits(self, value: Value, kinds: str) -> bool:
        if kinds in _CONSTANTS:
            families = ("string", "text") if kinds in ("sign", "word") else ("int",)
            return (
                value.family in families
                and value.text is not None
                and bool(re.fullmatch(_CONSTANTS[kinds], value.text))
            )
        wanted = {"date", "timestamp", "zoned"} if kinds == "moment" else set(kinds.split("|"))
        others = ["bool"] if value.family == "int" else []
        return bool(wanted & {"any", "ordered", value.family, *_WIDER.get(value.family, ()), *others})

    def _as(self, value: Value, kinds: str) -> Value:
        if kinds in _CONSTANTS:
            plain = (value.text or "") if value.family == "int" else self._string(value.text)
            return replace(value, sql=plain.removeprefix("_utf8mb4 ") if kinds == "word" else plain)
        wanted = ["timestamp"] if kinds == "moment" else kinds.split("|")
        return value if value.family in wanted else self.cast(value, "double" if "double" in wanted else wanted[0])

    def _string(self, text: str | None) -> str:
        if text is None:
            return "CONVERT(NULL USING utf8mb4)" if self.is_mariadb else "CAST(NULL AS text)"
        if self.is_mariadb:
            return f"_utf8mb4 X'{text.encode().hex()}'"
        return "chr(0)" if "\0" in text else "E'" + text.replace("\\", "\\\\").replace("'", "''") + "'"

    def _labels(self, type_name: str) -> tuple[str, ...]:
        found: Any = self.db.sqltype(type_name).children[0][1] if type_name.startswith("ENUM") else ()
        return tuple(found)


@cache
def _named(name: str) -> list[Operation]:
    return [operation for operation in OPERATIONS if name in operation.names.split()]


@cache
def _offset(zone: str, *, is_local: bool) -> str:
    """MariaDB's words for a zone's offset at `{0}`. Most servers have no zones loaded, so it is told each change."""

    def offset(second: int) -> int:
        return int((dt.datetime.fromtimestamp(second, ZoneInfo(zone)).utcoffset() or dt.timedelta()).total_seconds())

    changes, week, epoch = {0: offset(0)}, 7 * 86_400, 62_167_219_200
    for start in range(0, 2**32, week):
        if (new := offset(start + week)) != offset(start):
            second = start + bisect_left(range(start, start + week), True, key=lambda at: offset(at) == new)
            changes[epoch + second + (new if is_local else 0)] = new
    return f"ELT(INTERVAL(TO_SECONDS({{0}}), {', '.join(map(str, changes))}), {', '.join(map(str, changes.values()))})"
