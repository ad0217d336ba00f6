"""The same awkward rows in DuckDB and in a database, each in its own types."""

import datetime as dt
import random
from uuid import UUID

from sqlalchemy import create_engine, text

ZONES = ["America/New_York", "Asia/Seoul", "Asia/Kolkata", "UTC"]
LEVELS = "ENUM('low', 'medium', 'high')"
TYPES = {
    # DuckDB, PostgreSQL, MariaDB
    "int": ("BIGINT", "int", "int"),
    "unsigned": ("BIGINT", "smallint", "int unsigned"),
    "decimal": ("DECIMAL(19,2)", "numeric(12,2)", "decimal(12,2)"),
    "numeric": ("DOUBLE", "numeric", "double(12,3)"),
    "money": ("DECIMAL(19,2)", "money", "decimal(19,2)"),
    "double": ("DOUBLE", "float8", "double"),
    "real": ("DOUBLE", "real", "float"),
    "text": ("VARCHAR", 'text COLLATE "en-x-icu"', "text CHARSET utf8mb4"),
    "varchar": ("VARCHAR", "varchar(40)", "varchar(40) CHARSET utf8mb4"),
    "latin": ("VARCHAR", "char(12)", "char(12) CHARSET latin1"),
    "uuid": ("VARCHAR", "uuid", "uuid"),
    "bytes": ("VARCHAR", "bytea", "varbinary(8)"),
    "enum": (LEVELS, "urgency", LEVELS),
    "bool": ("BOOLEAN", "boolean", "boolean"),
    "date": ("DATE", "date", "date"),
    "timestamp": ("TIMESTAMP", "timestamp", "datetime(6)"),
    "zoned": ("TIMESTAMPTZ", "timestamptz", "timestamp(6) NULL"),
    "interval": ("INTERVAL", "interval", "time"),
    "time": ("TIME", "time", "time"),
    "list": ("BIGINT[]", "int[]", None),
    "json": ("VARCHAR", "jsonb", "json"),
}
NAMES = ["East", "EAST", "east", "East ", " West\u00a0", "Zürich", "zurich", "Émile", "서울", "it's", "a\\b", "50%", ""]
NAMES += ["Straße", "İzmir", "ΟΔΟΣ", "a_b!", "😀", "😁"]
MOMENTS = ["2025-03-09 06:59:59", "2025-03-09 07:00:00", "2025-11-02 05:30:00", "2025-11-02 06:30:00"]
MOMENTS += ["2024-12-31 23:30:00", "2025-01-01 03:00:00", "2024-02-29 15:00:00", "2025-03-09 02:30:00"]
DAYS = ["2024-02-29", "2024-12-29", "2024-12-30", "2025-01-05", "2025-01-06", "2025-01-31", "2021-01-03", "1999-12-31"]


def awkward(dialect, seed=1):
    """Each table's columns, as their type and their values."""
    pick = random.Random(seed)
    moments = MOMENTS + [
        str(dt.datetime(2024, 10, 1) + dt.timedelta(seconds=pick.randrange(4 * 10**7))) for _ in "x" * 20
    ]
    moments += ["2025-06-30 23:59:59.750000"]
    days = DAYS + [moment[:10] for moment in moments[8:20]]
    is_postgres = dialect == "postgresql"
    not_a_number = ["NaN"] if is_postgres else []

    def table(count, **columns):
        drawn = {
            name: (kind, [pick.choice(values) if pick.random() > 0.12 else None for _ in range(count)])
            for name, (kind, values) in columns.items()
        }
        return {"id": ("int", list(range(1, count + 1)))} | drawn

    return {
        "sales": table(
            60,
            shop=("unsigned", range(10)),
            qty=("int", range(-3, 10)),
            cents=("int", [250_000, 2_000_000_000, -70_000, 15, 25]),
            price=("decimal", ["0.00", "2.50", "-2.50", "0.05", "1.15", "19.99", "1250.00", "8.35", *not_a_number]),
            cost=("numeric", ["0.125", "2.5", "7", "-40.75"]),
            fee=("money", ["900.00", "1200.50", "85.00", "-3.25"]),
            rate=("double", [0, 0.5, 1.5, 2.5, -0.5, -3.5, 10.125, 0.25, 1024.75, *not_a_number]),
            weight=("real", [1.1, 349.75, 2.675, 8.345, -1.005]),
            name=("text", NAMES),
            region=("varchar", NAMES[:8]),
            code=("latin", ["TEA-UK", "JAM-FR", "tea-uk", "É-1-b", "7"]),
            token=("uuid", [str(UUID(int=pick.getrandbits(128), version=4)) for _ in range(4)]),
            mark=("bytes", ["ab", "Ab", "z"]),
            level=("enum", ["low", "medium", "high"]),
            paid=("bool", [True, False]),
            day=("date", days),
            ends=("date", days[:6] + (["infinity", "-infinity"] if is_postgres else ["0000-00-00"])),
            sold=("timestamp", moments),
            seen=("zoned", moments),
            took=("interval", ["10:00:00", "24:30:00", "00:45:00", "-01:30:00", "100:00:01"]),
            opens=("time", ["09:00:00", "17:30:15", "00:00:00"]),
        ),
        "shops": table(
            8, region=("varchar", NAMES[2:10]), opened=("date", days), budget=("decimal", ["10.00", "99.95"])
        ),
    }


def nested(dialect):
    columns = {"doc": ("json", ['["a", [1, 2]]', "[]", '{"a": 1}', "7", "null", None])}
    if dialect == "postgresql":
        columns["sizes"] = ("list", [[10, 2], [], [7], [1, 1, 1], None, [300]])
    return {"notes": columns}


def load(url, tables):
    """Into a database whose own defaults are not the ones that Touchable needs."""
    is_postgres = url.startswith("postgres")
    engine = create_engine(url.replace("postgresql:", "postgresql+psycopg:"))
    with engine.begin() as db:
        db.exec_driver_sql("SET timezone = 'UTC'" if is_postgres else "SET time_zone = '+00:00', sql_mode = ''")
        if is_postgres and any(kind == "enum" for columns in tables.values() for kind, _ in columns.values()):
            db.exec_driver_sql(f"CREATE TYPE urgency AS {LEVELS}")
        for name, columns in tables.items():
            typed = ", ".join(
                f"{column} {TYPES[kind][1 if is_postgres else 2]}" for column, (kind, _) in columns.items()
            )
            db.exec_driver_sql(f"CREATE TABLE {name} ({typed})")
            rows = [
                dict(zip(columns, row, strict=True))
                for row in zip(*(cells for _, cells in columns.values()), strict=True)
            ]
            db.execute(text(f"INSERT INTO {name} VALUES ({', '.join(f':{column}' for column in columns)})"), rows)
    engine.dispose()


def load_duckdb(db, dialect, tables):
    """As the docs say that a database's values are read."""
    db.execute("SET TimeZone = 'UTC'")
    own = {} if dialect == "postgresql" else {"bool": "BIGINT", "time": "INTERVAL"}

    def read(kind, cell):
        if cell is None or cell in ("NaN", "0000-00-00"):
            return None
        if kind == "interval" and dialect != "postgresql" and (hours := int(cell[:-6])) >= 24:
            return f"{hours // 24} days {hours % 24}{cell[-6:]}"
        return cell.encode().hex() if kind == "bytes" else str(int(cell) if kind == "bool" else cell)

    for name, columns in tables.items():
        typed = [
            f"unnest(?::VARCHAR[])::{own.get(kind, TYPES[kind][0])} AS {column}"
            for column, (kind, _) in columns.items()
        ]
        given = [[read(kind, cell) for cell in cells] for kind, cells in columns.values()]
        db.execute(f"CREATE TABLE {name} AS SELECT {', '.join(typed)}", given)
