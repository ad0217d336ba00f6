"""A team with orders that only some may read, and a dashboard of them."""

import shutil
from pathlib import Path

import duckdb

ORDERS = Path(__file__).parent / "samples/answers/orders.csv"
SALES = {"x-touchable-user": "ana", "x-touchable-groups": "sales"}
ANSWER = """\
```dashboard
# Sales in 2026
filters: orders.region, orders.day, amount
## By quarter
type: metrics
SELECT 'Q'||quarter(day) AS Quarter, sum(amount) "Revenue (USD)", count(DISTINCT customer) Customers,
  median(amount) "Usual order (USD)", 100*sum(refund)/sum(amount) "Refunds (%)"
FROM orders WHERE year(day)=2026 GROUP BY 1 ORDER BY 1
## By month
type: bar
SELECT date_trunc('month',day) AS Month, sum(amount) "Sales (USD)"
FROM orders WHERE year(day)=2026 GROUP BY 1 ORDER BY 1
## By category
SELECT category, count(*) Orders FROM orders o GROUP BY ALL ORDER BY 2 DESC
## Against targets
type: table
SELECT t.region, target, count(order_id) Orders FROM targets t LEFT JOIN orders USING (region) GROUP BY ALL ORDER BY 1
```

The last quarter brought {=LAST(Revenue)}, of {=SUM([By category].Orders)} orders in all.
"""


def team(folder, access='groups = ["sales"]'):
    shutil.copy(ORDERS, folder)
    (folder / "targets.csv").write_text("region,target\nEast,1000\nWest,900\nMoon,5\n")
    sources = f'[sources.orders]\npath = "orders.csv"\n{access}\n[sources.targets]\npath = "targets.csv"\n'
    (folder / "touchable.toml").write_text(sources)


def alone(sql):
    """What DuckDB itself makes of the file."""
    with duckdb.connect() as db:
        db.read_csv(str(ORDERS)).create_view("orders")
        return [list(row) for row in db.sql(sql).fetchall()]
