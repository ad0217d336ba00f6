"""A worker's job that gives one page of a query's result, and how many rows it is a page of."""

from collections.abc import Callable, Sequence
from typing import Any

from renderers.widget import Cell, Json, Page, SpecError
from sources import running
from sources.queries import fetching, paging
from sources.queries.session import place_among


def answer(headings: list[str], page: Json, seconds: float, **query: Any) -> Json:
    """`headings` are the table's, which may have picked some of the query's columns."""
    wanted = Page(**page)
    cells = _fetched(paging.of_rows, headings, wanted, query)
    if len(cells[0]) < wanted.count and (cells[0] or not wanted.start):
        return {"cells": cells, "found": wanted.start + len(cells[0])}
    return {"cells": cells, "found": _fetched(paging.of_count, headings, wanted, query)[0][0]}


def _fetched(
    write: Callable[[paging.Result, Page], str], headings: Sequence[str], page: Page, query: Json
) -> list[list[Cell]]:
    with running.session_of(**query) as session:
        paging.require_same_rows(session.queries, session.relations)
        given, shown = running.columns_of(session), []
        for heading, digits, is_rounded in zip(headings, page.digits, page.rounded, strict=True):
            if (at := place_among(heading, [column.heading for column in given])) is None:
                raise SpecError(f"{heading} was worked out after the query.")
            zone = running.zone_of(session, given[at])
            shown.append(paging.Cells(f"c{at}", given[at].type, zone, digits, is_rounded, bool(session.places)))
        session.sql = session.queries[0] = write(paging.Result(session.sql, len(given), shown, session.relations), page)
        columns = [running.Given("", "", str(kind), None) for kind in session.db.sql(session.sql).types]
        zones = [one.zone for one in shown[: len(columns)]]
        return fetching.columns_of(running.rows_of(session, columns, page.count), page.count, zones)
