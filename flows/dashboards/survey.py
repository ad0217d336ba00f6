"""Answers what a dashboard's check asks about the tables of a turn."""

from collections.abc import Collection, Mapping

from renderers.quantities.headings import split_unit
from renderers.widget import Json, Source, SpecError
from sources.catalog import Catalog
from sources.queries import tracing
from sources.queries.sql import quoted
from sources.table import Table

MAX_OPTIONS = 500
LASTING = ("team", "attached", "pasted", "document")
"""The owners of the tables that can still be read after their turn."""


class Survey:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        lasting = {name: one for name, one in catalog.listed.items() if one.owner in LASTING}
        self.tables: dict[str, Table] = {name.lower(): one.table for name, one in lasting.items()}

    @classmethod
    def of(cls, sources: Mapping[str, Source]) -> "Survey":
        """Takes a turn's or a command's chain of sources."""
        return cls(next((one for one in getattr(sources, "maps", ()) if isinstance(one, Catalog)), Catalog({})))

    def origin(self, table: str) -> str:
        return self.tables[table].origin

    def trace(self, sql: str, place: int | None) -> Json:
        reach = sorted(tracing.narrowable(sql) & self.tables.keys())
        if place is None or not tracing.has_rows_behind(sql, place):
            return {"reach": reach}
        key = tracing.key_of(sql, place, self.tables)
        return {"reach": reach, "place": place, "picks_from": key and key.table}

    def field(self, name: str, within: Collection[str]) -> Json:
        wanted = name.replace('"', "").lower()
        found = [
            (table, column)
            for small, table in self.tables.items()
            if small in within
            for column in table.columns
            for spelling in {column.name.lower(), split_unit(column.name)[0].lower()}
            if wanted in (spelling, f"{small}.{spelling}")
        ]
        if len(found) != 1:
            offered = [
                f"{self.tables[one].name}.{column.name}" for one in within for column in self.tables[one].columns
            ]
            problem = "names several columns" if found else "is no column that narrows a tile"
            if not found and wanted.partition(".")[0] in self.tables.keys() - within:
                problem += ", since no tile reads its table, or only through an outer join. Use a plain JOIN"
            raise SpecError(f"filters: {name} {problem}. These are: {', '.join(offered)[:1500] or 'none'}.")
        [(table, column)] = found
        cell, rows = quoted(column.name), quoted(table.name)
        about = {"table": table.name.lower(), "column": column.name, "is_time": column.kind in tracing.OF_TIME}
        if column.kind in ("quantity", "date", "time"):
            [ends] = self.catalog.query(f"SELECT min({cell}) AS low, max({cell}) AS high FROM {rows}").rows
            low, high = (end[:10] if isinstance(end, str) else end for end in ends)
            return about | {"kind": "number" if column.kind == "quantity" else "date", "low": low, "high": high}
        commonest = f"SELECT {cell} FROM {rows} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT {MAX_OPTIONS + 1}"
        values = [value for (value,) in self.catalog.query(commonest).rows]
        options = sorted(
            values[:MAX_OPTIONS], key=lambda one: (one is None, one.casefold() if isinstance(one, str) else one)
        )
        return about | {"kind": "values", "options": options, "has_more": len(values) > MAX_OPTIONS}
