"""The connection to SQLite or PostgreSQL, and all that differs between the two."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

import jiter
from alembic import command
from alembic.config import Config
from filelock import FileLock
from pydantic_core import to_json
from sqlalchemy import BigInteger, Connection, QueuePool, cast, create_engine, event, exc, extract, func, make_url
from sqlalchemy.dialects import postgresql, sqlite

from flows.errors import Code, TurnError

log = logging.getLogger("touchable")

NOW = cast(extract("epoch", func.now()), BigInteger)
"""Seconds on the database's clock, which all replicas share."""

MIGRATION_LOCK = 0x746F756368
LOCK_SECONDS = 10

# Without these, a server that vanishes leaves a turn waiting on its socket for a quarter of an hour.
POSTGRES_TIMEOUTS = {"connect_timeout": 5, "tcp_user_timeout": 10_000, "keepalives_idle": 5, "keepalives_interval": 2}


NO_PARENT_ROW = ("23503", "SQLITE_CONSTRAINT_FOREIGNKEY")


class Database:
    has_failed = False

    def __init__(self, address: str) -> None:
        url = make_url(address)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.insert = sqlite.insert if self.is_sqlite else postgresql.insert
        if self.is_sqlite:
            _create_private(Path(url.database or ""))
            # SQLite has one writer, and turns get it sooner by queueing here than by sleeping on its lock.
            options = {"pool_size": 1, "connect_args": {"timeout": LOCK_SECONDS, "check_same_thread": False}}
        else:
            url = url.set(drivername="postgresql+psycopg")
            options = {"pool_size": 10, "pool_pre_ping": True, "connect_args": POSTGRES_TIMEOUTS}
        self.engine = create_engine(
            url,
            poolclass=QueuePool,
            max_overflow=0,
            hide_parameters=True,
            json_serializer=lambda value: to_json(value).decode(),
            json_deserializer=lambda text: jiter.from_json(text.encode() if isinstance(text, str) else bytes(text)),
            **options,
        )
        if self.is_sqlite:
            event.listen(self.engine, "connect", _configure_sqlite)

    @contextmanager
    def begin(self) -> Iterator[Connection]:
        try:
            with self.engine.begin() as connection:
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = getattr(error, "orig", error)
            if (getattr(cause, "sqlstate", None) or getattr(cause, "sqlite_errorname", None)) in NO_PARENT_ROW:
                raise TurnError(Code.NOT_FOUND) from None  # the thread was deleted meanwhile
            self.has_failed = True
            log.error("The thread store failed: %s", str(cause).partition("\n")[0])
            raise TurnError(Code.STORE_UNAVAILABLE) from None

    def migrate(self) -> None:
        """Brings the tables up to date in one transaction. Replicas that start together take turns."""
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        # SQLite does not wait for its own lock while a new file is switched to WAL.
        alone = FileLock(f"{self.engine.url.database}-lock") if self.is_sqlite else nullcontext()
        with alone, self.begin() as connection:
            lock = "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"
            connection.exec_driver_sql(lock)
            config.attributes["connection"] = connection
            command.upgrade(config, "head")

    def scrub(self) -> bool:
        """Clears deleted rows out of SQLite's log, unless a backup is reading it. PostgreSQL has its vacuum."""
        if not self.is_sqlite:
            return True
        with self.begin() as connection:
            connection.exec_driver_sql("PRAGMA busy_timeout=0")  # to wait here would hold up every turn
            try:
                return not connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={LOCK_SECONDS * 1000}")


def _create_private(path: Path) -> None:
    """SQLite would let every user of the machine read a new file. Its log takes the file's own mode."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
        if not all(os.access(each, os.W_OK) for each in (path, path.parent)):
            raise PermissionError
    except OSError:
        cause = f"{path} and its folder must be writable; TOUCHABLE_DATABASE_URL names another place"
        raise TurnError(Code.STORE_UNAVAILABLE, cause) from None


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
