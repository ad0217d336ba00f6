"""The unit of a formula's result, where that is plain from the units of its names."""

from collections.abc import Callable

from renderers.formulas.parser import Node
from renderers.quantities import dates, formatting

KEEP_FIRST = {"SUM", "AVERAGE", "MEDIAN", "ABS", "INDEX", "FIRST", "LAST", "PREV", "LARGE", "SMALL", "PERCENTILE"}
KEEP_FIRST |= {"QUARTILE", "ROUND", "ROUNDUP", "ROUNDDOWN", "INT", "TRUNC", "CEILING", "FLOOR", "MROUND", "STDEV"}
KEEP_FIRST |= {"STDEV.S", "MINIFS", "MAXIFS", "SUMIFS", "AVERAGEIFS", "IFERROR"}
GIVE_DATES = {"TODAY", "DATE", "EDATE", "EOMONTH", "WORKDAY"}


def unit_of(node: Node, units: Callable[[str], str]) -> str:
    if node.kind in ("name", "column"):
        return units(node.text)
    inner = [unit_of(child, units) for child in node.children]
    if node.kind == "date" or (node.kind == "call" and node.text in GIVE_DATES):
        return dates.DAY
    if node.kind in ("group", "signed", "array") or (node.kind == "call" and node.text in KEEP_FIRST):
        return inner[0]
    if node.kind in ("call", "each"):
        if node.text in ("MIN", "MAX", "IF"):
            return next(filter(None, inner[node.text == "IF" :]), "")
        if node.text in ("SUMIF", "AVERAGEIF", "LOOKUP", "XLOOKUP"):
            return inner[2] if len(inner) > 2 else inner[node.text == "LOOKUP"]
    return _of_operator(node.text, *inner) if node.kind == "operator" else ""


def _of_operator(sign: str, left: str, right: str) -> str:
    if sign in ("+", "-"):
        if left in dates.UNITS or right in dates.UNITS:
            return "" if left in dates.UNITS and right in dates.UNITS else dates.DAY
        return left or right if not (left and right) or left == right else ""
    money = [unit for unit in (left, right) if formatting.currency_of(unit) == unit]
    if len(money) == 1 and (sign == "*" or (sign == "/" and money[0] == left and not formatting.currency_of(right))):
        return money[0]
    return ""


def digits_of(node: Node) -> int | None:
    """The decimals that a formula asks for by ending in ROUND."""
    if node.kind == "call" and node.text.startswith("ROUND") and len(node.children) == 2:
        digits = node.children[1]
        if digits.kind == "number" and digits.text.isdigit() and int(digits.text) <= 12:
            return int(digits.text)
    return None
