"""A worker's job that keeps all the rows of a cut result as Parquet, with the columns c0, c1 and so on.

Two runs of a query may give its rows in two orders. So columns that are fetched apart come from one copy. That of a
large and wide result has only the columns which were asked for so far.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from renderers.widget import Json, SpecError
from sources import running
from sources.queries import fetching
from sources.queries.query import MAX_WHOLE_ROWS
from sources.queries.session import Session
from sources.queries.sql import is_aggregate, nodes, parse

SPARE_COLUMNS = 3
FEW_CELLS = 1_000_000
"""Within either of these, all is copied, so that the query need not run again."""
_RANKED = """(
    SELECT *, row_number() OVER (ORDER BY {known}, place) AS rank
    FROM (SELECT *, row_number() OVER () AS place FROM {rows})
) {rows}"""


def keep(places: list[int], copy: str, earlier: str | None, seconds: float, **query: Any) -> Json:
    """Says which columns it has kept. Their rows are in the order of an `earlier` copy, which has some of them."""
    path, fresh = Path(copy), Path(f"{copy}.fresh")
    writes = [path, fresh, Path(earlier)] if earlier else [path]
    with running.session_of(**query, writes=writes) as session:
        columns = running.columns_of(session)
        every = list(range(len(columns)))
        # A sum's last digits differ between runs, so its rows could not be paired.
        has_sums = any(is_aggregate(node) for sql in session.queries for node in nodes(parse(sql)))
        places = every if has_sums or len(every) <= len(places) + SPARE_COLUMNS else places
        _write(session, columns, places, fresh if earlier else path)
        if earlier:
            _pair(session, Path(earlier), fresh, path)
        if earlier or places == every or len(running.copied(session, path)) * len(every) > FEW_CELLS:
            return {"places": places}
    return keep(every, copy, None, seconds, **query)


def _write(session: Session, columns: Sequence[running.Given], places: Sequence[int], path: Path) -> None:
    cells = (f"{fetching.for_copy(at, columns[place].type)} AS c{place}" for at, place in enumerate(places, 1))
    rows = running.rows_of(session, columns, MAX_WHOLE_ROWS + 1, places).limit(MAX_WHOLE_ROWS + 1)
    rows.project(", ".join(cells)).write_parquet(str(path), use_tmp_file=False)


def _pair(session: Session, earlier: Path, fresh: Path, path: Path) -> None:
    """Rows that are alike in all the earlier columns can stand for each other. They keep their order."""
    old, new = running.copied(session, earlier), running.copied(session, fresh)
    old.create_view("old")
    new.create_view("new")
    count, same = len(old), " AND ".join(f"old.{name} IS NOT DISTINCT FROM new.{name}" for name in old.columns)
    if len(new) == count and (
        count > MAX_WHOLE_ROWS or len(session.db.sql(f"FROM old POSITIONAL JOIN new WHERE {same}")) == count
    ):
        fresh.rename(path)
        return
    first, second = (_RANKED.format(known=", ".join(old.columns), rows=name) for name in ("old", "new"))
    paired = (
        f"SELECT new.* EXCLUDE (rank, place) FROM {first} JOIN {second} USING (rank) WHERE {same} ORDER BY old.place"
    )
    session.db.sql(paired).write_parquet(str(path), use_tmp_file=False)
    if not count == len(new) == len(running.copied(session, path)):
        raise SpecError("The rows changed while their columns were read. Select fewer, or work this out in the query.")
    fresh.unlink()
