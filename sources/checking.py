"""Checks a query that has run against the data itself. A check that cannot be made in time finds nothing."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from time import monotonic

import duckdb

from renderers.widget import Finding, Json, SpecError
from sources.queries.repeats import inflated
from sources.queries.selects import conjuncts, selects_in
from sources.queries.session import Session
from sources.queries.spellings import COMPARED_VALUES, misspelled
from sources.queries.sql import parse, printed

SECONDS = 2.0
"""For all the checks of one query."""


class _Unanswered(Exception):
    pass


def findings(session: Session, sql: str, seconds: float, *, has_found: bool) -> list[Finding]:
    """`seconds` are those that the job has left. If the query `has_found` rows, each value that it requires exists."""
    found: list[Finding] = []
    deadline = monotonic() + min(SECONDS, seconds - 1)

    def rows(probe: Json) -> Sequence[Sequence[object]]:
        if (left := deadline - monotonic()) < 0.01:
            raise _Unanswered
        if session.places and (fetched := _from_database(session, probe, left)) is not None:
            return fetched
        (alarm := threading.Timer(left, session.db.interrupt)).start()
        try:
            return session.db.execute(f"FROM ({printed(probe)}) LIMIT {COMPARED_VALUES}").fetchall()
        finally:
            alarm.cancel()

    tree = parse(sql)
    met = [test for test in conjuncts(tree.get("where_clause")) if has_found and test["type"] == "COMPARE_EQUAL"]
    for select in selects_in(tree, session):
        for check in (inflated, partial(misspelled, met=met)):
            with suppress(duckdb.Error, SpecError, _Unanswered):  # as for a subquery that reads the rows outside it
                found += (finding for finding in check(select, rows) if finding not in found)
    return found


def _from_database(session: Session, probe: Json, seconds: float) -> Sequence[Sequence[object]] | None:
    """None if the database cannot be asked. The session then has the rows that the query itself copied, if any."""
    from sqlalchemy.exc import DBAPIError

    from sources.databases import connecting, pushing, values

    try:
        return pushing.pushed(session, probe, COMPARED_VALUES, seconds=seconds)
    except values.Untranslatable:
        return None
    except (DBAPIError, connecting.Unreachable):
        raise _Unanswered from None
