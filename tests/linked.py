"""Answers whose blocks read each other, and what DuckDB itself makes of their queries."""

from tests.dashboards import alone

REFUNDS = """\
```calculator
# If we capped refunds
cap = 100 in 0 to 600 | Largest refund (USD)
now = (SELECT sum(refund) FROM orders) | Refunds now (USD)
capped = (SELECT sum(least(refund,$cap)) FROM orders) | With the cap (USD)
saved = now-capped | Saved (USD)
```
```chart
# Saved by region
SELECT region, sum(greatest(refund-$cap,0)) AS "Kept (USD)" FROM orders GROUP BY 1 ORDER BY 2 DESC, 1
```
A cap of {=cap} saves {=saved}, most of it in {=FIRST(region)}.
"""
LEDGER = """\
```table
# Trip costs
totals: yes
add: total = Price*Count | Total (USD)
Item | Price (USD) | Count | Paid
Hotel | 120 | 3 | [x]
Train | 45 | 2 | [ ]
```
```chart
# Where it goes
from: table1
columns: Item, Total
```
It comes to {=SUM(table1.total)}.
"""


def saved(cap):
    [[amount]] = alone(f"SELECT sum(refund) - sum(least(refund, {cap})) FROM orders")
    return amount


def by_region(cap):
    return alone(f"SELECT region, sum(greatest(refund - {cap}, 0)) FROM orders GROUP BY 1 ORDER BY 2 DESC, 1")


def money(amount):
    """A calculator's amounts in one currency share their decimals."""
    return f"${amount:,.2f}"


def sentence(cap):
    return f"A cap of ${cap} saves {money(saved(cap))}, most of it in {by_region(cap)[0][0]}."


AGEING = """\
```calculator
cap = 100 in 0 to 600 | Largest refund (USD)
under = (SELECT count(*) FROM orders WHERE refund <= $cap) | Orders under it
```
```table
SELECT sum(target) AS Total FROM targets
```
```calculator
twice = 2*SUM(Total) | Twice the target
```
Under it are {=under}. The target is {=SUM(Total)}, or $x = {=twice}/2$.
"""
"""The last two blocks read nothing that the slider moves."""


def move_the_target(folder):
    (folder / "targets.csv").write_text("region,target\nEast,4321\n")
