"""Which days lie behind each period of a query. A month that has only nine would read as a collapse."""

from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from sources import checking
from sources.analysis.sample import Sample
from sources.queries.sql import nodes, parse, text_of

MOST_DAYS = 50_000


def days_by_period(sample: Sample) -> list[NDArray[np.datetime64]]:
    """In the order of time. There are none unless the first column is worked out from one column of dates."""
    session = sample.session
    if (tree := parse(session.sql))["type"] != "SELECT_NODE":
        return []
    dated = {
        name.lower()
        for relation in session.relations
        for name, column in zip(session.names(relation), session.columns[relation.name], strict=True)
        if column.type.startswith(("DATE", "TIMESTAMP"))
    }
    period = tree["select_list"][0] | {"alias": ""}
    read = [part for part in nodes(period) if part.get("class") == "COLUMN_REF"]
    if len(days := {text_of(part) for part in read if part["column_names"][-1].lower() in dated}) != 1:
        return []
    probe = parse(f"SELECT DISTINCT {text_of(period)} AS period, CAST({days.pop()} AS DATE) AS day")
    probe |= {key: tree[key] for key in ("from_table", "where_clause", "cte_map")}
    found: dict[str, list[str]] = {}
    with suppress(*checking.UNANSWERED):
        rows = checking.prober(session, checking.SECONDS, MOST_DAYS)(probe)
        for label, day in rows if len(rows) < MOST_DAYS else ():
            if label is not None and day is not None:
                found.setdefault(str(label), []).append(str(day))
    return sorted((np.sort(np.array(own, "datetime64[D]")) for own in found.values()), key=lambda own: own[0])
