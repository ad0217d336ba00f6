"""Checks a query that has run against the data itself. A check that cannot be made in time finds nothing."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from time import monotonic

import duckdb

from renderers.widget import Finding, Json, SpecError
from sources.queries.repeats import inflated
from sources.queries.selects import Probe, conjuncts, selects_in
from sources.queries.session import Session
from sources.queries.spellings import COMPARED_VALUES, misspelled
from sources.queries.sql import parse, printed

SECONDS = 2.0
"""For all the checks of one query."""


class _Unanswered(Exception):
    pass


UNANSWERED = (duckdb.Error, SpecError, _Unanswered)
"""What a probe raises if it is late or cannot run, as for a subquery that reads the rows outside it."""


def prober(session: Session, seconds: float, most: int) -> Probe:
    """Runs further queries over a session's tables, wherever those are, for so long in all."""
    deadline = monotonic() + seconds

    def rows(probe: Json) -> Sequence[Sequence[object]]:
        if (left := deadline - monotonic()) < 0.01:
            raise _Unanswered
        if session.places and (fetched := _from_database(session, probe, left, most)) is not None:
            return fetched
        (alarm := threading.Timer(left, session.db.interrupt)).start()
        try:
            return session.db.execute(f"FROM ({printed(probe)}) LIMIT {most}").fetchall()
        finally:
            alarm.cancel()

    return rows


def findings(session: Session, sql: str, seconds: float, *, has_found: bool) -> list[Finding]:
    """`seconds` are those that the job has left. If the query `has_found` rows, each value that it requires exists."""
    found: list[Finding] = []
    rows = prober(session, min(SECONDS, seconds - 1), COMPARED_VALUES)
    tree = parse(sql)
    met = [test for test in conjuncts(tree.get("where_clause")) if has_found and test["type"] == "COMPARE_EQUAL"]
    for select in selects_in(tree, session):
        for check in (inflated, partial(misspelled, met=met)):
            with suppress(*UNANSWERED):
                found += (finding for finding in check(select, rows) if finding not in found)
    return found


def _from_database(session: Session, probe: Json, seconds: float, most: int) -> Sequence[Sequence[object]] | None:
    """None if the database cannot be asked. The session then has the rows that the query itself copied, if any."""
    from sqlalchemy.exc import DBAPIError

    from sources.databases import connecting, pushing, values

    try:
        return pushing.pushed(session, probe, most, seconds=seconds)
    except values.Untranslatable:
        return None
    except (DBAPIError, connecting.Unreachable):
        raise _Unanswered from None
