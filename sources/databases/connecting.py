"""Opens a database read-only and with a time limit, at any SQLAlchemy address."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from sqlalchemy import Connection, Engine, create_engine, make_url
from sqlalchemy.exc import DBAPIError

CONNECT_SECONDS = 5
_DIALECTS = {"postgresql": "postgres", "cockroachdb": "postgres", "mariadb": "mysql", "mssql": "tsql"}
_DIALECTS |= {"clickhousedb": "clickhouse", "awsathena": "athena"}
"""sqlglot's name for a database, where it is not SQLAlchemy's."""
_GUARDS = {
    # Start-up options would be simpler, but PgBouncer refuses them.
    "postgresql": [
        "SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = {ms}; "
        "SET LOCAL lock_timeout = '5s'; SET LOCAL timezone = 'UTC'; SET LOCAL datestyle = ISO"
    ],
    "mysql": [
        "SET SESSION max_execution_time = {ms}, time_zone = '+00:00', div_precision_increment = 20",
        "START TRANSACTION READ ONLY",
    ],
    "mariadb": [
        "SET SESSION max_statement_time = {ms} / 1000, time_zone = '+00:00', div_precision_increment = 20",
        "START TRANSACTION READ ONLY",
    ],
    "sqlite": ["PRAGMA query_only = ON"],
}


class Unreachable(Exception):
    """The database gave no connection. The driver's own words may hold its address, so they are not passed on."""


@cache
def engine(address: str) -> Engine:
    url = make_url(address)
    if url.drivername in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
    options: dict[str, object] = (
        {"connect_timeout": CONNECT_SECONDS} if url.get_backend_name() in ("postgresql", "mysql", "mariadb") else {}
    )
    if url.get_driver_name() == "psycopg":
        options |= {"prepare_threshold": None, "client_encoding": "utf8"}  # a pooler may not keep prepared statements
    return create_engine(url, connect_args=options, pool_pre_ping=True, hide_parameters=True)


def dialect(address: str) -> str:
    name = engine(address).dialect.name
    return _DIALECTS.get(name, name)


@contextmanager
def reading(address: str, seconds: float) -> Iterator[Connection]:
    """A transaction that is never committed."""
    try:
        connection = engine(address).connect().execution_options(no_parameters=True)
    except DBAPIError:
        raise Unreachable("the database cannot be reached, or refused the sign-in") from None
    with connection:
        name = "mariadb" if getattr(connection.dialect, "is_mariadb", False) else connection.dialect.name
        for statement in _GUARDS.get(name, ()):
            connection.exec_driver_sql(statement.format(ms=int(seconds * 1000)))
        yield connection


def complaint(error: DBAPIError) -> str:
    return str(error.orig).partition("\n")[0][:300]
