"""Has a worker run queries over some tables, under caps on time, memory and rows."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from renderers.widget import Cell, Json, Source, SpecError
from sources import workers
from sources.queries.sql import has_order, parse
from sources.queries.summing import without_a_sum
from sources.table import Filter, Relation, Table

CAPS = workers.Caps(seconds=10, memory_mb=1024)
DATABASE_SECONDS = 60
"""What a query may take where a database does the work."""
MAX_ROWS = 10_000
MAX_WHOLE_ROWS = 1_000_000


Asked = tuple[str, Sequence[Filter]]
"""A query, and the filters that narrow its tables first."""


def run(sql: str, relations: Sequence[Relation], who: str = "") -> Source:
    return only(run_all([(sql, ())], relations, who))


def only(results: Sequence[Source | SpecError]) -> Source:
    [found] = results
    if isinstance(found, SpecError):
        raise found
    return found


def run_all(
    queries: Sequence[Asked], relations: Sequence[Relation], who: str = "", held: object = None, most: int = MAX_ROWS
) -> list[Source | SpecError]:
    """Queries over the same relations. An error has a reason that a model can act on, and is raised if it ends all.

    `held` is what keeps the tables' files on disk.
    """
    trees = [parse(sql) for sql, _ in queries]
    is_remote = any(isinstance(one, Table) and one.place for one in relations)
    seconds = DATABASE_SECONDS + 2 if is_remote else CAPS.seconds  # the database stops it first

    def answers(some: Sequence[Asked], most: int, column: int | None = None, held: object = held) -> list[Json]:
        try:
            folder = workers.Folder()
            given = [
                {"is": type(one).__name__, "value": replace(one, first=[], notes=[]) if isinstance(one, Table) else one}
                for one in relations
            ]
            reply = workers.ask(
                who,
                CAPS._replace(seconds=seconds * len(some)),
                "query",
                queries=[{"sql": sql, "filters": filters} for sql, filters in some],
                relations=given,
                most=most,
                column=column,
                folder=str(folder.path),
            )
        except workers.Stopped as limits:
            raise SpecError(f"The query was stopped: {limits}. Ask for less.") from None
        except workers.Unavailable as error:
            raise SpecError(str(error)) from None
        if "error" in reply:
            raise SpecError(reply["error"])
        return list(reply["results"])

    def whole(asked: Asked, place: int) -> list[Cell]:
        [column] = answers([asked], MAX_WHOLE_ROWS, place)
        if column["cut"]:
            raise SpecError(f"A formula can use {MAX_WHOLE_ROWS:,} rows at most. Work this figure out in the query.")
        return list(column["cells"][0])

    replies, now = answers(queries, most), dt.datetime.now(dt.UTC).isoformat(timespec="seconds")
    ages = [now if isinstance(one, Table) and one.place else one.as_of for one in relations]

    def source(asked: Asked, tree: Json, reply: Json) -> Source | SpecError:
        if "error" in reply:
            return SpecError(reply["error"])
        rows = [list(row) for row in zip(*reply["cells"], strict=True)]
        return Source(
            reply["headings"],
            rows,
            origin_of(relations),
            asked[0],
            reply["cut"],
            whole=cache(partial(whole, asked)) if reply["cut"] else None,
            ordered=len(rows) < 2 or has_order(tree),
            kinds=reply["kinds"],
            as_of=min(filter(None, ages), default=None),
            no_sum=without_a_sum(tree, reply["headings"]),
        )

    return list(map(source, queries, trees, replies))


def origin_of(relations: Sequence[Relation]) -> str | None:
    return ", ".join(dict.fromkeys(part for one in relations if one.origin for part in one.origin.split(", "))) or None
