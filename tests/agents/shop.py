"""What the tools of each agent do. Refunds are written to a file, so that a test can count them."""

from datetime import date
from pathlib import Path

PRICES = {"East": 10, "West": 7}


def get_orders(region: str, count: int = 30) -> list[dict]:
    """The orders of one region."""
    if region == "Nested":
        lines = [{"sku": "a", "qty": 2}, {"sku": "b", "qty": 3}]
        return [{"customer": {"name": "A"}, "lines": lines, "late": None}, {"customer": {"name": "B"}, "lines": []}]
    if region == "Python":
        return [{"day": date(2026, 1, 1)}]
    if region not in PRICES:
        return []
    return [{"day": f"2026-01-{at % 28 + 1:02}", "item": "AB"[at % 2], "amount": PRICES[region]} for at in range(count)]


def refund(order: int) -> str:
    """Pays an order back."""
    if order == 404:
        raise LookupError(order)
    with Path("refunds.txt").open("a") as file:
        print(order, file=file)
    return "Refunded."
