"""Has a worker run a query over some tables, under caps on time, memory and rows."""

import datetime as dt
import math
import threading
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate

from pydantic_core import to_json

from renderers import uncut
from renderers.widget import Cell, Filter, Finding, Json, Page, Source, SpecError
from sources import workers
from sources.queries.sql import has_order, parse
from sources.queries.summing import overlapping, ungrouped, without_a_sum
from sources.table import Relation, Rows, Table

CAPS = workers.Caps(seconds=10, memory_mb=1024)
DATABASE_SECONDS = 60
"""What a query may take where a database does the work."""
MAX_ROWS = 10_000
MAX_BYTES = 4_000_000
"""Of a result in a chat, which is streamed, stored and drawn."""
MAX_WHOLE_ROWS = 1_000_000
COPY = "rows.parquet"


def run(
    sql: str,
    relations: Sequence[Relation],
    who: str = "",
    *,
    filters: Sequence[Filter] = (),
    held: object = None,
    most: int = MAX_ROWS,
    zone: str | None = None,
    is_checked: bool = False,
    analysis: Json | None = None,
) -> Source:
    """Raises SpecError with a reason that a model can act on. `held` is what keeps the tables' files on disk."""
    tree, tables = parse(sql), [one for one in relations if isinstance(one, Table)]

    def ask(job: str, held: object = held, **wanted: object) -> Json:
        return _ask(job, relations, who, sql=sql, filters=filters, zone=zone, **wanted)

    copies, copying = list[tuple[workers.Folder, set[int]]](), threading.Lock()

    def copy_of(places: Sequence[int]) -> str:
        """The path of a copy of all the rows that has these columns."""
        with copying:
            last, kept = copies[-1] if copies else (None, set())
            if not last or {*places} - kept:
                earlier, last = last and str(last.path / COPY), workers.Folder()
                made = ask("keep", places=sorted({*places, *kept}), copy=str(last.path / COPY), earlier=earlier)
                copies.append((last, {*made["places"]}))
            return str(last.path / COPY)

    def from_copy(most: int, column: int | None) -> Json:
        places = range(len(reply["headings"])) if column is None else [column]
        return ask("query", most=most, column=column, is_checked=False, copy=copy_of(places))

    def whole(place: int) -> list[Cell]:
        if (column := from_copy(MAX_WHOLE_ROWS, place))["cut"]:
            raise SpecError(f"A formula can use {MAX_WHOLE_ROWS:,} rows at most. Work this figure out in the query.")
        return list(column["cells"][0])

    def sample(places: Sequence[int]) -> uncut.Sample:
        found = ask("points", places=places, most=len(rows), copy=copy_of(places))
        if (size := len(to_json(found["cells"]))) > MAX_BYTES:
            found = ask("points", places=places, most=len(rows) * MAX_BYTES // size, copy=copy_of(places))
        return _rows(found), found["count"]

    def sums(across: int, place: int, by: int | None) -> dict[Cell, Json] | None:
        copy = copy_of([across, place] if by is None else [across, place, by])
        groups = ask("sums", across=across, place=place, by=by, copy=copy)["groups"]
        return groups and dict(groups)

    if analysis:
        reply = ask("analysis", analysis=analysis, is_checked=is_checked)
    else:
        reply = ask("query", most=most, column=None, is_checked=is_checked, copy=None)
    about: Json = {
        "as_of": _age_of(relations),
        "definitions": {one.name: one.meaning.query for one in tables if one.meaning.query} | reply["measures"],
        "findings": [Finding(*found) for found in reply["findings"]],
    }
    if analysis:
        report = reply["report"]
        return Source(report["headings"], reply["rows"], origin_of(relations), sql, report=report, **about)
    rows = _rows(reply)
    if most <= MAX_ROWS and len(fitting := _fitting(rows)) < len(rows):
        rows, reply["cut"] = fitting, True
    inherited = [heading for one in relations if isinstance(one, Rows) for heading in one.no_sum]
    run_as = parse(reply["sql"] or sql)

    def overlaps(heading: str) -> bool:
        """Groups that share nothing add up to what the same query gives with no groups."""
        if len(rows) < 2 or heading not in overlapping(run_as, reply["headings"]):
            return heading in reply["repeated"]
        place = reply["headings"].index(heading)
        with suppress(SpecError, TypeError):
            [[total]] = run(ungrouped(tree, place), relations, who, filters=filters, held=held, zone=zone).rows
            return not math.isclose(sum(row[place] or 0 for row in rows), total)  # type: ignore[arg-type]
        return True

    return Source(
        reply["headings"],
        rows,
        origin_of(relations),
        sql,
        reply["cut"],
        whole=partial(uncut.Column, uncut.Result(cache(whole), sample, cache(sums))) if reply["cut"] else None,
        first_of_whole=(lambda: _rows(from_copy(len(rows), None))) if reply["cut"] else None,
        ordered=len(reply["cells"][0]) < 2 or has_order(tree),
        kinds=reply["kinds"],
        no_sum=without_a_sum(run_as, reply["headings"], inherited) | {*reply["repeated"]},
        overlaps=cache(overlaps),
        **about,
    )


def page_of(
    sql: str, relations: Sequence[Relation], who: str, zone: str | None, headings: Sequence[str], page: Page
) -> tuple[Source, int]:
    reply = _ask("page", relations, who, sql=sql, filters=[], zone=zone, headings=headings, page=page)
    return Source(headings, _fitting(_rows(reply)), as_of=_age_of(relations)), reply["found"]


def _ask(job: str, relations: Sequence[Relation], who: str, **wanted: object) -> Json:
    is_remote = any(isinstance(one, Table) and one.place for one in relations)
    caps = CAPS._replace(seconds=DATABASE_SECONDS + 2) if is_remote else CAPS  # the database stops it first
    try:
        place = {"seconds": caps.seconds, "folder": str(workers.root())}
        reply = workers.ask(who, caps, job, relations=sent(relations), **place, **wanted)
    except workers.Stopped as limits:
        raise SpecError(f"The query was stopped: {limits}. Ask for less.") from None
    except workers.Unavailable as error:
        raise SpecError(str(error)) from None
    if "error" in reply:
        raise SpecError(reply["error"])
    return reply


def _age_of(relations: Sequence[Relation]) -> str | None:
    now = dt.datetime.now(dt.UTC).isoformat(timespec="seconds")
    ages = [now if isinstance(one, Table) and one.place else one.as_of for one in relations]
    return min(filter(None, ages), default=None)


def _fitting(rows: list[list[Cell]]) -> list[list[Cell]]:
    if len(to_json(rows)) <= MAX_BYTES:
        return rows
    if not (count := bisect(list(accumulate(len(to_json(row)) + 1 for row in rows)), MAX_BYTES)):
        raise SpecError(f"One row of the result has more than {MAX_BYTES:,} bytes. Shorten it, as with left().")
    return rows[:count]


def _rows(reply: Json) -> list[list[Cell]]:
    return [list(row) for row in zip(*reply["cells"], strict=True)]


def load_analysis(who: str) -> None:
    """If this fails, the analysis itself will say why."""
    with suppress(workers.Stopped, workers.Unavailable):
        workers.ask(who, CAPS, "load")


def sent(relations: Sequence[Relation]) -> list[Json]:
    """As a worker takes them."""
    return [
        {"is": type(one).__name__, "value": replace(one, first=[], notes=[]) if isinstance(one, Table) else one}
        for one in relations
    ]


def origin_of(relations: Sequence[Relation]) -> str | None:
    return ", ".join(dict.fromkeys(part for one in relations if one.origin for part in one.origin.split(", "))) or None
