"""A small shop with several tenants, in each kind of place that a source can be."""

import csv
import json
import random

import duckdb
from sqlalchemy import create_engine, text

from flows.request import User
from flows.store.thread import Notes, Thread
from service.team.opening import open_file

KINDS = ["csv", "sqlite", "duckdb", "postgresql", "mariadb"]
SCHEMA = {
    "customers": "id int PRIMARY KEY, tenant varchar(20), name varchar(40), tier varchar(20)",
    "orders": "id int PRIMARY KEY, tenant varchar(20), customer int, region varchar(20), code varchar(20), day date, "
    "amount int, refund int, FOREIGN KEY (customer) REFERENCES customers (id)",
    "items": "order_id int, product varchar(20), qty int, FOREIGN KEY (order_id) REFERENCES orders (id)",
}
MEASURES = {"revenue (USD)": "sum(amount - refund)", "sales": "count(*)", "basket (USD)": "revenue / sales"}
OWN = "tenant IN $groups"
WHERE = {"customers": OWN, "orders": OWN, "items": "order_id IN (SELECT id FROM orders)"}
ANN, BOB = User("ann", frozenset({"acme"})), User("bob", frozenset({"globex"}))


def rows_of(tenant, seed, first=0, word=""):
    """`word` is in each of its texts. Only with none is each code a number."""
    pick, customers, orders = random.Random(seed), range(first + 1, first + 7), range(first + 1, first + 31)
    return {
        "customers": [[at, tenant, f"{word}Customer {at}", word + pick.choice(["Gold", "Basic"])] for at in customers],
        "orders": [
            [
                *(at, tenant, pick.choice([*customers[:-1], None]), word + pick.choice(["East", "West", "North"])),
                *(f"{word}0{pick.randrange(50)}", f"2025-0{pick.randint(1, 6)}-1{pick.randrange(9)}"),
                *(pick.choice([10, 10, 25, 990]) * (10**5 if word else 1), pick.choice([0, 0, 5])),
            ]
            for at in orders
        ],
        "items": [
            [at, word + pick.choice(["Tea", "Jam", "Pot"]), pick.randint(1, 4)]
            for at in orders
            for _ in range(pick.randrange(4))
        ],
    }


def together(*tenants):
    return {name: [row for rows in tenants for row in rows[name]] for name in SCHEMA}


def headings(name):
    return [part.split()[0] for part in SCHEMA[name].split(", ") if not part.startswith("FOREIGN")]


def save(kind, rows, folder, url=None):
    """Gives the keys that say where each table is."""
    folder.mkdir(exist_ok=True)
    if kind == "csv":
        for name in SCHEMA:
            with (folder / f"{name}.csv").open("w", newline="") as file:
                csv.writer(file).writerows([headings(name), *rows[name]])
        return {name: {"path": f"{name}.csv"} for name in SCHEMA}
    if kind == "duckdb":
        with duckdb.connect(folder / "shop.db") as db:
            for name, columns in SCHEMA.items():
                db.execute(f"CREATE TABLE {name} ({columns})")
                db.executemany(f"INSERT INTO {name} VALUES ({', '.join('?' * len(headings(name)))})", rows[name])
    else:
        engine = create_engine(url or f"sqlite:///{folder}/shop.db")
        with engine.begin() as db:
            for name, columns in SCHEMA.items():
                db.execute(text(f"CREATE TABLE {name} ({columns})"))
                given = [dict(zip(headings(name), row, strict=True)) for row in rows[name]]
                db.execute(text(f"INSERT INTO {name} VALUES (:{', :'.join(headings(name))})"), given)
        engine.dispose()
    return {name: ({"url": url} if url else {"path": "shop.db"}) | {"table": name} for name in SCHEMA}


def declare(folder, sources):
    def value(given):
        pairs = (f"{json.dumps(key)} = {value(item)}" for key, item in given.items()) if isinstance(given, dict) else ()
        return f"{{ {', '.join(pairs)} }}" if pairs else json.dumps(given)

    (folder / "touchable.toml").write_text(
        "".join(f"sources.{name} = {value(keys)}\n" for name, keys in sources.items())
    )
    return folder / "touchable.toml"


def by_tenant(places):
    sources = {name: keys | {"where": WHERE[name]} for name, keys in places.items()}
    sources["orders"] |= {"measures": MEASURES}
    return sources | {"large": {"query": "SELECT * FROM orders WHERE amount > 10"}}


def opened(folder, sources):
    """Gives a function that gives a user's catalog."""
    supplier = open_file(declare(folder, sources)).suppliers[0]

    def catalog_of(user=ANN):
        catalog = supplier.catalog({}, user, Thread(None, "thread", None, None, Notes()), [])
        catalog.checks_queries = True
        return catalog

    return catalog_of
