"""Opens a database read-only and with a time limit, at any SQLAlchemy address."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from sqlalchemy import Connection, Engine, create_engine, make_url
from sqlalchemy.exc import DBAPIError

CONNECT_SECONDS = 5
_TESTED = {"postgresql": (14,), "mariadb": (10, 6)}
"""From these versions on."""
_IDENTITIES = {
    "postgresql": "SELECT extract(epoch FROM pg_postmaster_start_time()), current_database()",
    "mariadb": "SELECT @@hostname, @@port, @@datadir",
}
_GUARDS = {
    # Start-up options would be simpler, but PgBouncer refuses them.
    "postgresql": [
        "SET TRANSACTION READ ONLY; SET LOCAL statement_timeout = {ms}; "
        "SET LOCAL lock_timeout = '5s'; SET LOCAL timezone = '{zone}'; SET LOCAL datestyle = ISO; "
        "SET LOCAL intervalstyle = postgres; SET LOCAL extra_float_digits = 3"
    ],
    "mysql": [
        "SET SESSION max_execution_time = {ms}, time_zone = '+00:00'",
        "START TRANSACTION READ ONLY",
    ],
    "mariadb": [
        "SET SESSION max_statement_time = {ms} / 1000, time_zone = '+00:00', div_precision_increment = 20, "
        "sql_mode = 'NO_UNSIGNED_SUBTRACTION', collation_connection = utf8mb4_nopad_bin, max_sort_length = 16384, "
        # The cache goes by a column's collation, so a subquery would give `EAST` the result of `East`.
        "group_concat_max_len = 100000000, optimizer_switch = 'subquery_cache=off'",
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


def tested_dialect(connection: Connection) -> str:
    name = _name(connection)
    return name if name in _TESTED and (connection.dialect.server_version_info or ()) >= _TESTED[name] else ""


def identity(connection: Connection) -> object:
    """The same for two addresses of one database. MariaDB's databases are what others call schemas."""
    url, asked = connection.engine.url, _IDENTITIES.get(tested_dialect(connection))
    return str(connection.exec_driver_sql(asked).one()) if asked else [url.host, url.port, url.database]


def _name(connection: Connection) -> str:
    return "mariadb" if getattr(connection.dialect, "is_mariadb", False) else connection.dialect.name


@contextmanager
def reading(address: str, seconds: float, zone: str = "UTC") -> Iterator[Connection]:
    """A transaction that is never committed."""
    try:
        connection = engine(address).connect()
    except DBAPIError:
        raise Unreachable("the database cannot be reached, or refused the sign-in") from None
    with connection:
        for statement in _GUARDS.get(_name(connection), ()):
            connection.exec_driver_sql(statement.format(ms=int(seconds * 1000), zone=zone))
        session = _name(connection) == "mariadb" and connection.exec_driver_sql("SELECT CONNECTION_ID()").scalar()
        try:
            yield connection
        except KeyboardInterrupt:  # the turn was stopped. PostgreSQL's driver has cancelled its query by now
            if session:
                with engine(address).connect() as other:
                    other.exec_driver_sql(f"KILL QUERY {session}")
            raise


def complaint(error: DBAPIError) -> str:
    return str(error.orig).partition("\n")[0][:300]
