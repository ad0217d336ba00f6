"""What a dashboard's filters can do with some tables, which are by their names in small letters."""

from collections.abc import Callable, Collection, Mapping, Sequence

from renderers.forms.filters import MAX_OPTIONS
from renderers.quantities.headings import split_unit
from renderers.widget import Cell, Filter, Json, Source, SpecError
from sources.queries import tracing
from sources.queries.sql import quoted
from sources.table import Table


def trace(tables: Mapping[str, Table], sql: str, place: int | None) -> Json:
    reach = sorted(tracing.narrowable(sql) & tables.keys())
    if place is None or not tracing.has_rows_behind(sql, place):
        return {"reach": reach}
    key = tracing.key_of(sql, place, tables)
    return {"reach": reach, "place": place, "picks_from": key and key.table}


def field(tables: Mapping[str, Table], query: Callable[[str], Source], name: str, within: Collection[str]) -> Json:
    wanted = name.replace('"', "").lower()
    found = [
        (table, column)
        for small, table in tables.items()
        if small in within
        for column in table.columns
        for spelling in {column.name.lower(), split_unit(column.name)[0].lower()}
        if wanted in (text.replace('"', "") for text in (spelling, f"{small}.{spelling}"))
    ]
    if len(found) != 1:
        offered = [f"{tables[one].name}.{column.name}" for one in within for column in tables[one].columns]
        problem = "names several columns" if found else "is no column that narrows a tile"
        if not found and wanted.partition(".")[0] in tables.keys() - within:
            problem += ", since no tile reads its table, or only through an outer join. Use a plain JOIN"
        raise SpecError(f"filters: {name} {problem}. These are: {', '.join(offered)[:1500] or 'none'}.")
    [(table, column)] = found
    cell, rows = quoted(column.name), quoted(table.name)
    about = {"table": table.name.lower(), "column": column.name, "is_time": column.kind in tracing.OF_TIME}
    if column.kind in ("quantity", "date", "time"):
        [ends] = query(f"SELECT min({cell}) AS low, max({cell}) AS high FROM {rows} WHERE isfinite({cell})").rows
        low, high = (end[:10] if isinstance(end, str) else end for end in ends)
        return about | {"kind": "number" if column.kind == "quantity" else "date", "low": low, "high": high}
    commonest = f"SELECT {cell} FROM {rows} GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT {MAX_OPTIONS + 1}"
    values = [value for (value,) in query(commonest).rows]
    options = sorted(
        values[:MAX_OPTIONS], key=lambda one: (one is None, one.casefold() if isinstance(one, str) else one)
    )
    return about | {"kind": "values", "options": options, "has_more": len(values) > MAX_OPTIONS}


def picking(
    tables: Mapping[str, Table], sql: str, place: int, values: Sequence[Cell] | None
) -> tuple[Filter, bool] | None:
    key = tracing.key_of(sql, place, tables)
    return (Filter(key.table, "", values, expression=key.expression), key.is_time) if key else None
