"""The operator's sources. Each is read again beside the turns, so that no turn waits for one."""

import datetime as dt
import logging
import math
import os
import threading
import time
import weakref
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Protocol

from sources.definitions import Broken, Definitions
from sources.digest import digest
from sources.files import copies
from sources.table import Table
from sources.terms import Choices, FileError
from sources.workers import Unavailable

POLL_SECONDS = 1.0
"""A file is read once it has stood still for this long."""
UNFINISHED_SECONDS = 60.0
"""Or this long, if it stops in the middle of a line and did not before."""
RETRY_SECONDS = 10.0
CATCH_UP_SECONDS = 15.0
SURVEY_SECONDS = 600.0
DESCRIBED = 30
"""A source with more tables than this only lists them at first, and reads each when it is needed."""
WHO = "\0the team"

log = logging.getLogger(__name__)


@dataclass(eq=False)
class Declared:
    name: str
    description: str
    groups: frozenset[str]
    definitions: Definitions = field(default_factory=Definitions, kw_only=True)
    names: list[str] = field(default_factory=list, init=False)
    """Those of its tables, in small letters."""
    mistakes: list[Broken] = field(default_factory=list, init=False)
    """The definitions that do not fit its tables, and are left out."""
    _held: copies.Copy | str = field(default="", init=False)
    """The newest copy, or why there is none."""
    _not_before: float = field(default=0, init=False)
    _tried: tuple[float, object] = field(default=(0, None), init=False)
    """When the read that gave `_held` began, and the source's stamp then."""

    @property
    def is_derived(self) -> bool:
        return bool(self.definitions.where or self.definitions.query)

    @property
    def has_own_rule(self) -> bool:
        return bool(self.definitions.where or self.groups)

    def open(self) -> None:
        """Reads it for the first time, and then watches it. Raises FileError or Unavailable."""
        self._tried = time.monotonic(), self._stamp()
        self.hold(self._read())
        watch(self)

    def hold(self, copy: copies.Copy) -> None:
        tables, self.mistakes = self.definitions.applied(copy.tables)
        self._held, self.names = replace(copy, tables=tables), [table.name.lower() for table in tables]

    def copy(self) -> copies.Copy:
        """Never waits. Raises FileError if the source has become unreadable."""
        if isinstance(held := self._held, str):
            raise FileError(held)
        return held

    def refresh(self) -> None:
        if time.monotonic() < self._not_before or not (self._is_due() or getattr(self._held, "is_lost", False)):
            return
        tried = time.monotonic(), self._stamp()
        try:
            self.hold(self._read())
            for mistake in self.mistakes:
                log.warning("sources.%s.%s", self.name, mistake)
        except FileError as error:
            log.warning("The source %s cannot be read: %s", self.name, error)
            self._held = str(error)
        except Unavailable as error:  # the last copy serves on, and says how old it is
            log.warning("The source %s was not read again: %s", self.name, error)
            self._not_before = time.monotonic() + RETRY_SECONDS
            return
        self._tried = tried

    def catch_up(self) -> bool:
        """Waits until its copy is no older than this call. False if that takes too long."""
        asked = time.monotonic()
        while self._tried[0] < asked and self._tried[1] != self._stamp():
            if time.monotonic() > asked + CATCH_UP_SECONDS:
                return False
            time.sleep(0.05)
        return True

    def _stamp(self) -> object:
        """It differs once a file has changed."""
        return None

    def note_read(self, table: Table) -> None:
        """A query reads this table, which may be another source's."""

    def read(self, table: Table, who: str) -> copies.Copy:
        """One table that was only listed, with its profile."""
        raise NotImplementedError

    def _is_due(self) -> bool:
        return False

    def _read(self) -> copies.Copy:
        raise NotImplementedError


@dataclass(eq=False)
class Query(Declared):
    """It holds only its columns. Its rows come from the other sources, for each person who asks."""

    def __post_init__(self) -> None:
        self.names = [self.name.lower()]


class Watched(Protocol):
    name: str

    def refresh(self) -> None: ...


def watch(source: Watched) -> None:
    """Refreshes it in a thread of its own, for as long as something else holds it."""
    threading.Thread(target=_watch, args=[weakref.ref(source)], name=f"source {source.name}", daemon=True).start()


def _watch(source: weakref.ref[Watched]) -> None:
    while True:
        time.sleep(POLL_SECONDS)
        if (found := source()) is None or not threading.main_thread().is_alive():  # its copies go at exit
            return
        try:
            found.refresh()
        except Exception:
            log.exception("The source %s was not read again.", found.name)
        del found


@dataclass(eq=False)
class File(Declared):
    path: Path
    choices: Choices = field(default_factory=Choices)
    tables: dict[str, str] = field(default_factory=dict)
    """For a SQLite or DuckDB file, the name that each of its tables has in queries."""
    schema: str | None = None
    _read_at: object = field(default=None, init=False)
    _seen: tuple[object, float] = field(default=(None, 0), init=False)
    _ended_whole: bool = field(default=False, init=False)

    @property
    def is_database(self) -> bool:
        return bool(self.tables or self.schema)

    def read(self, table: Table, who: str) -> copies.Copy:
        origin = table.origin if self.tables else f"{self.schema}.{table.origin}"
        [read] = (copy := self._embedded(who, {origin: table.name})).tables
        return replace(copy, tables=[replace(read, origin=table.origin, as_of=table.as_of, version=table.version)])

    def _embedded(self, who: str, names: dict[str, str]) -> copies.Copy:
        asked = {"path": str(self.path), "names": names, "schema": self.schema, "most": DESCRIBED}
        return copies.make(who, copies.OF_THE_TEAM, "embedded", self.path.name, **asked)

    def _statuses(self) -> list[os.stat_result]:
        found = []
        for path in (self.path, *(self.path.with_name(f"{self.path.name}{end}") for end in ("-wal", ".wal"))):
            try:
                found.append(path.stat())
            except OSError:
                if not found:
                    break
        return [one for at, one in enumerate(found) if one.st_size or not at]

    def _stamp(self) -> object:
        return [(one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for one in self._statuses()]

    def _ends_whole(self) -> bool:
        try:
            with self.path.open("rb") as file:
                file.seek(-1, os.SEEK_END)
                return file.read() == b"\n"
        except OSError:
            return not self.path.exists()

    def _is_due(self) -> bool:
        if (stamp := self._stamp()) == self._read_at:
            return False
        if self.is_database:  # it gives a whole state at any moment
            return True
        if stamp != self._seen[0]:
            self._seen = stamp, time.monotonic()
            return False
        return self._ends_whole() or not self._ended_whole or time.monotonic() - self._seen[1] > UNFINISHED_SECONDS

    def _read(self) -> copies.Copy:
        stamp, started = self._stamp(), time.monotonic()
        version = digest([(status.st_size, status.st_mtime_ns) for status in self._statuses()])
        saved = max((one.st_mtime for one in self._statuses()), default=0)
        try:
            if self.is_database:
                copy = self._embedded(WHO, self.tables)
            else:
                copy = copies.of_path(WHO, copies.OF_THE_TEAM, self.path, self.name, self.choices)
        except FileError:
            self._require_still(stamp)
            self._read_at = stamp
            raise
        self._require_still(stamp)
        self._read_at, self._ended_whole = (
            stamp,
            self.path.suffix.lower() in (".csv", ".tsv", ".txt") and self._ends_whole(),
        )
        self._not_before = started + 5 * (time.monotonic() - started)  # one that never rests takes a fifth of a core
        as_of = dt.datetime.fromtimestamp(saved, dt.UTC).isoformat(timespec="seconds")
        return replace(copy, tables=[replace(table, as_of=as_of, version=version) for table in copy.tables])

    def _require_still(self, stamp: object) -> None:
        if not self.is_database and self._stamp() != stamp:
            raise Unavailable(f"{self.path.name} is being written.")


@dataclass(eq=False)
class Database(Declared):
    """Queries run in the database itself. Only its tables' columns and profiles are held here."""

    url: str = field(repr=False)
    tables: dict[str, str]
    """The name that each has in queries. With none, all those of `schema` are offered, under their own."""
    schema: str | None = None
    _due_at: float = field(default=0, init=False)
    _wanted: frozenset[str] = field(default=frozenset(), init=False)
    _profiled_at: dict[str, float] = field(default_factory=dict, init=False)

    def note_read(self, table: Table) -> None:
        is_stale = time.monotonic() > self._profiled_at.get(table.origin, -SURVEY_SECONDS) + SURVEY_SECONDS
        if table.place and table.place.url == self.url and not table.place.dialect and is_stale:
            self._profiled_at[table.origin] = time.monotonic()
            self._wanted |= {table.origin}

    def read(self, table: Table, who: str) -> copies.Copy:
        if not (table.place and table.place.dialect):
            return copies.Copy([table], self.copy().folder)
        return copies.make(who, copies.OF_THE_TEAM, "sample", self.name, tables=[table])

    def _is_due(self) -> bool:
        return bool(self._wanted) or time.monotonic() > self._due_at

    def _read(self) -> copies.Copy:
        """An untested database may bill each read, so its tables are profiled only once a query has needed them."""
        self._due_at = time.monotonic() + RETRY_SECONDS
        wanted, self._wanted = self._wanted, frozenset()
        if wanted and isinstance(held := self._held, copies.Copy):
            tables = [table for table in held.tables if table.origin in wanted]
            fresh = copies.make(WHO, copies.OF_THE_TEAM, "sample", self.name, tables=tables).tables
            self._due_at, by_origin = math.inf, {table.origin: table for table in fresh}
            return replace(held, tables=[by_origin.get(table.origin, table) for table in held.tables])
        # A profile of all its rows is nobody's, if each person has only some.
        asked = {
            "url": self.url,
            "names": self.tables,
            "schema": self.schema,
            "most": 0 if self.is_derived else DESCRIBED,
        }
        copy = copies.make(WHO, copies.OF_THE_TEAM, "survey", self.name, **asked)
        is_tested = all(table.place and table.place.dialect for table in copy.tables)
        self._due_at = time.monotonic() + (SURVEY_SECONDS if is_tested else math.inf)
        return copy
