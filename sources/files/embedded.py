"""A worker's job that reads a SQLite or DuckDB file: its tables, all at one moment, and what it says of them."""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import duckdb

from renderers.widget import Json
from sources.digest import digest
from sources.files import copying
from sources.files.reading import files
from sources.queries import fetching
from sources.queries.kinds import kind_of
from sources.queries.sql import apart, literal, quoted
from sources.table import Column, Join, Meaning, Table
from sources.terms import FileError
from sources.workers import Unavailable


def read(path: str, names: dict[str, str], schema: str | None, most: int, folder: str, memory_mb: int) -> Json:
    """`names` gives each table its name in queries. More than `most` tables are listed, and not copied."""
    try:
        with Path(path).open("rb") as file:
            kind = _DuckDB if file.read(12)[8:] == b"DUCK" else _SQLite
    except OSError as error:
        raise FileError(f"{Path(path).name} cannot be read: {error.strerror}.") from None
    origin, tables, identity = Path(path).name, [], digest(str(Path(path).resolve()))
    try:
        with copying.connect(memory_mb) as db, closing(kind(db, Path(path), Path(folder, "scratch"))) as opened:
            listed = names or {name: name for name in opened.names(schema or "main")}
            if not listed:
                raise FileError(f"{schema} has no tables.")
            for at, (origin, name) in enumerate(listed.items()):
                own_schema, _, own = origin.rpartition(".") if names else ("", "", origin)
                place = own_schema or schema or "main", own
                types, meaning = opened.about(*place)
                if len(listed) <= most:
                    found = files.Found(name, opened.rows(*place))
                    table = copying.copy(db, found, Path(folder, f"{at}.parquet"), origin)
                else:
                    columns = [Column(heading, kind, kind_of(heading, kind, [])) for heading, kind in types.items()]
                    table = Table(name, origin, columns, 0, is_sample=True)
                joins = [join._replace(table=f"{identity}/{place[0]}/{join.table}".lower()) for join in meaning.joins]
                meaning = replace(meaning, identity=f"{identity}/{'/'.join(place)}".lower(), joins=joins)
                tables.append(replace(table, meaning=meaning))
    except (sqlite3.Error, duckdb.CatalogException, duckdb.IOException) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY or "set lock" in str(error):
            raise Unavailable(f"{origin} is being written.") from None
        raise FileError(f"{origin} cannot be read: {str(error).splitlines()[0].rstrip('.')}.") from None
    return {"tables": tables}


class _SQLite:
    def __init__(self, db: duckdb.DuckDBPyConnection, path: Path, scratch: Path) -> None:
        self._db, self._scratch = db, scratch
        self._file = sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)
        self._file.execute("BEGIN")

    def close(self) -> None:
        self._file.close()

    def names(self, schema: str) -> list[str]:
        listed = f"SELECT name FROM {quoted(schema)}.sqlite_master WHERE type IN ('table', 'view') ORDER BY 1"
        return [name for (name,) in self._file.execute(listed) if not name.startswith("sqlite_")]

    def about(self, schema: str, name: str) -> tuple[dict[str, str], Meaning]:
        """A column's type is not known until it is read. A foreign key that names no columns means the primary key."""
        described = self._file.execute(f"SELECT * FROM {quoted(schema)}.{quoted(name)} LIMIT 0").description
        joins: dict[int, Join] = {}
        for number, table, own, its in self._file.execute(
            'SELECT id, "table", "from", '
            'coalesce("to", (SELECT name FROM pragma_table_info("table") WHERE pk = seq + 1))'
            " FROM pragma_foreign_key_list(?) ORDER BY id, seq",
            [name],
        ):
            join = joins.setdefault(number, Join([], table, []))
            join.columns.append(own)
            join.its_columns.append(its or own)
        return dict.fromkeys(apart(column[0] for column in described), ""), Meaning(joins=list(joins.values()))

    def rows(self, schema: str, name: str) -> duckdb.DuckDBPyRelation:
        rows = self._file.execute(select := f"SELECT * FROM {quoted(schema)}.{quoted(name)}")
        headings = [column[0] for column in rows.description]
        fetching.store(self._db, "copied", self._held_types(select, headings), rows, self._scratch)
        named = ", ".join(f"c{place} AS {quoted(heading)}" for place, heading in enumerate(apart(headings)))
        return self._db.sql(f"SELECT {named} FROM copied")

    def _held_types(self, select: str, headings: Sequence[str]) -> list[str]:
        """SQLite's declared types bind nothing, so a column's type is that of what it holds."""
        held = ", ".join(
            f"group_concat(DISTINCT CASE WHEN {cell} = date({cell}, '+0 days') THEN 'date' ELSE typeof({cell}) END)"
            for cell in map(quoted, headings)
        )
        kinds = [
            set((found or "null").split(",")) - {"null"}
            for found in self._file.execute(f"SELECT {held} FROM ({select})").fetchone()
        ]
        known = {("integer",): "BIGINT", ("real",): "DOUBLE", ("integer", "real"): "DOUBLE", ("date",): "DATE"}
        return [known.get(tuple(sorted(some)), "VARCHAR") for some in kinds]


class _DuckDB:
    """No other process can write to the file while it is open here."""

    def __init__(self, db: duckdb.DuckDBPyConnection, path: Path, scratch: Path) -> None:
        self._db = db
        db.execute(f"ATTACH {literal(path)} AS file (READ_ONLY); USE file")
        self._tables = self._listed("duckdb_tables()", "comment")
        self._tables |= self._listed("(SELECT *, view_name AS table_name FROM duckdb_views())", "comment")
        self._columns = self._listed("duckdb_columns()", "column_name, data_type, comment")
        self._keys = self._listed(
            "(FROM duckdb_constraints() WHERE constraint_type = 'FOREIGN KEY')",
            "constraint_column_names, referenced_table, referenced_column_names",
        )

    def close(self) -> None:
        self._db.execute("USE memory; DETACH file")

    def names(self, schema: str) -> list[str]:
        return sorted(rows[0][0] for (its_schema, _), rows in self._tables.items() if its_schema == schema.lower())

    def about(self, schema: str, name: str) -> tuple[dict[str, str], Meaning]:
        if (key := (schema.lower(), name.lower())) not in self._tables:
            raise FileError(f"there is no table {name}.")
        comments = {column: comment for _, column, _, comment in self._columns[key] if comment}
        joins = [Join(*row[1:]) for row in self._keys[key]]
        meaning = Meaning(about=self._tables[key][0][1] or "", columns=comments, joins=joins)
        return {column: kind for _, column, kind, _ in self._columns[key]}, meaning

    def rows(self, schema: str, name: str) -> duckdb.DuckDBPyRelation:
        return self._db.sql(f"FROM file.{quoted(schema)}.{quoted(name)}")

    def _listed(self, source: str, cells: str) -> dict[tuple[str, str], list[list[Any]]]:
        """By the schema's and the table's name in small letters. Each row starts with the table's name."""
        found = defaultdict(list)
        asked = f"SELECT schema_name, table_name, {cells} FROM {source} WHERE database_name = 'file'"
        for schema, *row in self._db.execute(asked).fetchall():
            found[schema.lower(), row[0].lower()].append(row)
        return found
