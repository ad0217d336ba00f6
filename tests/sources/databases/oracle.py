"""Asks Touchable over a database, and plain DuckDB over the same rows, and compares the two."""

import json
import math
import re
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from unittest.mock import patch
from uuid import uuid4

import duckdb
from pydantic_core import to_json

from renderers.widget import Source, SpecError
from sources import declared, worker
from sources.catalog import Catalog
from sources.databases import connecting
from sources.queries import fetching
from tests.sources.databases import tables

GOALS = [["East", 100, "2025-01-01"], ["a\\b", 2.5, "2024-01-01"], ["Zürich", None, "2024-11-01"], [None, 7, None]]
ROUND_AS_WRITTEN = """
    CREATE MACRO round_as_written(x, places) AS
    CASE WHEN abs(x) < 1e12 THEN round(printf('%.15g', x)::DECIMAL(38, 20), places)::DOUBLE ELSE round(x, places) END
"""


@contextmanager
def in_this_process(copied_rows=-1):
    """By default no table is small enough to leave its database, so an answer shows that the query ran there."""

    def ask(who, caps, job, stop=None, **arguments):
        return json.loads(to_json(worker._reply(job, json.loads(to_json(arguments)), 512)))

    with patch("sources.workers.ask", ask), patch("sources.databases.pushing.COPIED_ROWS", copied_rows):
        yield


def catalog_of(url, names=(), schema=None, others=None):
    source = declared.Database("shop", "", frozenset(), url, {name: name for name in names}, schema)
    source.open()
    catalog = Catalog(others or {})
    catalog.add(source.copy().tables, "", "team", source.copy)
    return catalog


class Oracle:
    def __init__(self, url, rows):
        self.dialect = "postgresql" if url.startswith("postgres") else "mariadb"
        tables.load(url, rows := rows(self.dialect))
        self.catalog = catalog_of(url, rows, others={"goals": Source(["region", "target", "since"], GOALS)})
        self._db = duckdb.connect(config={"threads": 1})
        tables.load_duckdb(self._db, self.dialect, rows)
        self._db.execute("SET ieee_floating_point_ops = false; SET error_on_division_by_zero = false")
        self._db.execute(ROUND_AS_WRITTEN)
        self._db.execute("CREATE TABLE goals (region VARCHAR, target DOUBLE, since DATE)")
        self._db.executemany("INSERT INTO goals VALUES (?, ?, ?)", GOALS)

    def expected(self, written, zone):
        self._db.execute(f"SET TimeZone = '{zone}'")
        sql = re.sub("«.*?¦(.*?)»", r"\1", written)
        places = ", ".join(f"c{at}" for at in range(len(self._db.sql(sql).columns)))
        rows = self._db.sql(f"FROM ({sql}) t({places})")
        columns = fetching.columns_of(rows, 10_000, [zone] * len(rows.columns))
        return [list(row) for row in zip(*columns, strict=True)], [str(kind) for kind in rows.types]

    def difference(self, written, zone="UTC"):
        """None if they agree."""
        sql = re.sub("«(.*?)¦.*?»", r"\1", written)
        expected, types = self.expected(written, zone)
        self.catalog.zone = zone
        try:
            found = self.catalog.query(sql)
        except SpecError as error:
            return f"refused: {str(error)[:260]}\n  {sql}"
        theirs, ours = ([list(map(self._comparable, row, types)) for row in rows] for rows in (expected, found.rows))
        if not (found.ordered or re.search(r"\) LIMIT \d$", sql)):
            theirs, ours = (sorted(rows, key=_roughly) for rows in (theirs, ours))
        if len(theirs) != len(ours):
            return f"differs: {len(ours)} rows for {len(theirs)} in {zone}\n  {sql}"
        for their_row, our_row in zip(theirs, ours, strict=True):
            if not all(map(_is_same, their_row, our_row)):
                return f"differs: {our_row} for {their_row} in {zone}\n  {sql}"
        return None

    @staticmethod
    def with_zones(queries):
        return zip(queries, cycle(tables.ZONES))

    def differences(self, queries):
        return [difference for query in self.with_zones(queries) if (difference := self.difference(*query))]

    def _comparable(self, cell, type_name):
        """30 hours are a day and 6 hours."""
        if type_name != "INTERVAL" or cell is None:
            return cell
        return self._db.execute("SELECT epoch(?::INTERVAL) / 86400", [cell]).fetchone()[0]


def _roughly(row):
    return [f"{cell + 0.0:.7e}" if isinstance(cell, int | float) else repr(cell) for cell in row]


def _is_same(theirs, ours):
    if float in (type(theirs), type(ours)) and {type(theirs), type(ours)} <= {int, float}:
        return math.isclose(theirs, ours, rel_tol=1e-11, abs_tol=1e-9)
    return theirs == ours


def written(name):
    """The queries of a file beside this one."""
    text = Path(__file__).with_name(f"{name}.sql").read_text(encoding="utf-8").partition("\n")[2]
    return [query.strip() for query in text.split(";")[:-1]]


def new_database(server):
    """Another, on the server of this address."""
    name = f"db{uuid4().hex}"
    with connecting.engine(server).connect().execution_options(isolation_level="AUTOCOMMIT") as db:
        db.exec_driver_sql(f"CREATE DATABASE {name}")
    return f"{server.rpartition('/')[0]}/{name}"
