"""The unit of a formula's result, where that is plain from the units of its names."""

from collections.abc import Callable

from renderers.formulas.parser import Node
from renderers.quantities import dates, formatting, times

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
    if _is_written_time(node):
        return times.CLOCK if node.kind == "time" and times.is_of_day(node.text) else times.SPAN
    if {*inner} & {*times.UNITS} and (unit := _of_times(node, inner)) is not None:
        return unit
    if node.kind in ("group", "signed", "array") or (node.kind == "call" and node.text in KEEP_FIRST):
        return inner[0]
    if node.kind in ("call", "each"):
        if node.text in ("MIN", "MAX", "IF"):
            return next(filter(None, inner[node.text == "IF" :]), "")
        if node.text in ("SUMIF", "AVERAGEIF", "LOOKUP", "XLOOKUP"):
            return inner[2] if len(inner) > 2 else inner[node.text == "LOOKUP"]
    return _of_operator(node.text, *inner) if node.kind == "operator" else ""


def counts_hours(node: Node) -> bool:
    """It has the number of hours, minutes or seconds in a day."""
    return any(part.kind == "number" and float(part.text) in times.PER_DAY for part in node.walk())


def _is_written_time(node: Node) -> bool:
    return node.kind == "time" or (node.kind == "call" and node.text in ("TIME", "TIMEVALUE"))


def _of_times(node: Node, inner: list[str]) -> str | None:
    """None where a time goes as any other unit does. A time that is multiplied by 24 is a plain count of hours."""
    if node.kind != "operator":
        picks = {"MOD": inner[:1], "CHOOSE": inner[1:], "IFS": inner[1::2], "SWITCH": inner[2::2], "PREV": inner[::-1]}
        is_sum = node.text.startswith(("SUM", "STDEV")) and node.text != "SUMIF" and inner[0] in times.UNITS
        return times.SPAN if is_sum else next(filter(None, picks[node.text]), "") if node.text in picks else None
    left, right = (unit in times.UNITS for unit in inner)
    if node.text in ("*", "/"):
        return "" if counts_hours(node.children[left]) or (right and (left or node.text == "/")) else times.SPAN
    if node.text not in ("+", "-") or {*inner} & {*dates.UNITS}:
        return None
    is_moved = inner.count(times.CLOCK) == 1
    if node.text == "-":  # `end-9:00` may be a length, or a time of day
        is_moved = is_moved and inner[0] == times.CLOCK and not _is_written_time(node.children[1])
    return times.CLOCK if is_moved else times.SPAN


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
