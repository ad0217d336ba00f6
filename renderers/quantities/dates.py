"""Dates as formulas hold them: counts of days, as in a spreadsheet."""

import re
from datetime import date, timedelta
from typing import Any

DAY, MONTH = UNITS = ("date", "date:month")
"""The units of a number that is a day, and of one that stands for its whole month."""
ISO = re.compile(r"[0-9]{4}-[0-9][0-9]-[0-9][0-9]")
EPOCH = date(1899, 12, 30)


def serial(text: object) -> int | None:
    """None unless the text is a real day, written as YYYY-MM-DD."""
    try:
        return (date.fromisoformat(text) - EPOCH).days if isinstance(text, str) and ISO.fullmatch(text) else None
    except ValueError:
        return None


def day(count: float) -> date | None:
    try:
        return EPOCH + timedelta(days=count // 1)
    except OverflowError:
        return None


def iso(count: Any) -> Any:
    """A count of days as YYYY-MM-DD. Anything else is left as it is."""
    if isinstance(count, list):
        return [iso(one) for one in count]
    found = day(count) if type(count) in (int, float) else None
    return found.isoformat() if found else count
