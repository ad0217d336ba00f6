"""A few hundred rows in the shape of TPC-H, drawn so that each of its questions finds some."""

import datetime as dt
import random

NATIONS = {"FRANCE": 0, "GERMANY": 0, "BRAZIL": 1, "CANADA": 1, "INDIA": 2}
KINDS = ["PROMO PLATED BRASS", "ECONOMY ANODIZED STEEL", "MEDIUM POLISHED TIN"]


def rows(dialect):
    pick = random.Random(5)

    def keys(count):
        return "int", list(range(count))

    def drawn(kind, count, values):
        return kind, [pick.choice(values) for _ in range(count)]

    def named(stem, count):
        return "varchar", [f"{stem} {number:03}" for number in range(count)]

    def money(count, low, high):
        return "decimal", [f"{pick.uniform(low, high):.2f}" for _ in range(count)]

    def later(days, most):
        return [day + dt.timedelta(pick.randint(1, most)) for day in days]

    ordered = later([dt.date(1993, 6, 1)] * 240, 1200)
    orders = drawn("int", 900, range(240))
    shipped = later([ordered[order] for order in orders[1]], 90)
    supplies = [(part, (part + step * 3) % 10) for part in range(40) for step in range(3)]
    parts, suppliers = zip(*(pick.choice(supplies) for _ in range(900)), strict=True)
    return {
        "region": {"r_regionkey": keys(3), "r_name": ("latin", ["EUROPE", "AMERICA", "ASIA"])},
        "nation": {
            "n_nationkey": keys(5),
            "n_name": ("latin", list(NATIONS)),
            "n_regionkey": ("int", list(NATIONS.values())),
        },
        "supplier": {
            "s_suppkey": keys(10),
            "s_name": named("Supplier", 10),
            "s_nationkey": ("int", [0, 1, 2, 3, 4] * 2),
            "s_acctbal": money(10, -900, 9000),
            "s_comment": drawn("text", 10, ["prompt", "quiet", "Customer sent Complaints"]),
        },
        "customer": {
            "c_custkey": keys(60),
            "c_name": named("Customer", 60),
            "c_nationkey": drawn("int", 60, range(5)),
            "c_phone": drawn("latin", 60, ["13-555-0100", "31-555-0101", "23-555-0102", "10-555-0103"]),
            "c_acctbal": money(60, -900, 9000),
            "c_mktsegment": drawn("latin", 60, ["BUILDING", "MACHINERY"]),
        },
        "part": {
            "p_partkey": keys(40),
            "p_name": drawn("varchar", 40, ["forest green", "pale green lace", "navy"]),
            "p_brand": drawn("latin", 40, ["Brand#12", "Brand#23", "Brand#45"]),
            "p_type": drawn("varchar", 40, KINDS),
            "p_size": drawn("int", 40, [3, 9, 15]),
            "p_container": drawn("latin", 40, ["SM BOX", "MED BOX", "LG CASE"]),
        },
        "partsupp": {
            "ps_partkey": ("int", [part for part, _ in supplies]),
            "ps_suppkey": ("int", [supplier for _, supplier in supplies]),
            "ps_availqty": drawn("int", 120, range(1, 500)),
            "ps_supplycost": money(120, 1, 1000),
        },
        "orders": {
            "o_orderkey": keys(240),
            "o_custkey": drawn("int", 240, range(45)),
            "o_orderstatus": drawn("latin", 240, "FO"),
            "o_totalprice": money(240, 900, 400_000),
            "o_orderdate": ("date", ordered),
            "o_orderpriority": drawn("latin", 240, ["1-URGENT", "2-HIGH", "5-LOW"]),
            "o_comment": drawn("text", 240, ["none", "special packing requests"]),
        },
        "lineitem": {
            "l_orderkey": orders,
            "l_partkey": ("int", list(parts)),
            "l_suppkey": ("int", list(suppliers)),
            "l_quantity": drawn("decimal", 900, range(1, 51)),
            "l_extendedprice": money(900, 900, 90_000),
            "l_discount": money(900, 0, 0.1),
            "l_tax": money(900, 0, 0.08),
            "l_returnflag": drawn("latin", 900, "RAN"),
            "l_linestatus": drawn("latin", 900, "FO"),
            "l_shipdate": ("date", shipped),
            "l_commitdate": ("date", later(shipped, 30)),
            "l_receiptdate": ("date", later(shipped, 30)),
            "l_shipmode": drawn("latin", 900, ["MAIL", "SHIP", "AIR"]),
        },
    }
