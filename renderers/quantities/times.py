"""Times as formulas hold them: shares of a day, as in a spreadsheet. So 6:00 is 0.25, and 36:00 is 1.5."""

import math
import re

CLOCK, SPAN = UNITS = ("time:day", "time:span")
"""The units of a time of day, and of a length of time. `17:30` reads as either, so what may be either is a SPAN."""
PATTERN = r"(?i:(?:1[0-2]|0?[1-9])(?::[0-5][0-9]){0,2} ?[ap]m\b|[0-9]{1,3}(?::[0-5][0-9]){1,2}(?![0-9:]))"
SECONDS = 86_400
PER_DAY = {24, 1440, SECONDS}
EXCEL = {CLOCK: "hh:mm", SPAN: "[h]:mm"}


def read(text: object) -> float | None:
    """None unless the text is a time, such as `9:30`, `9:30 pm` or `1:02:03`."""
    if not (isinstance(text, str) and re.fullmatch(PATTERN, text)):
        return None
    hours, minutes, seconds, *_ = [*map(int, re.findall("[0-9]+", text)), 0, 0]
    if is_of_day(text):
        hours = hours % 12 + 12 * ("p" in text.lower())
    return (hours * 3600 + minutes * 60 + seconds) / SECONDS


def is_of_day(text: str) -> bool:
    """It ends in am or pm."""
    return text[-1].isalpha()


def written(value: float, unit: str, language: str = "") -> str:
    """To the nearest second. A time of day goes round at midnight. web/src/engine/times.ts has its twin."""
    count = math.floor(value * SECONDS + 0.5)
    count = count % SECONDS if unit == CLOCK else count
    hours, rest = divmod(abs(count), 3600)
    tail = f":{rest // 60:02}" + (f":{rest % 60:02}" if rest % 60 else "")
    if unit == SPAN:
        return f"{'-' if count < 0 else ''}{hours}{tail}"
    if language in ("en", "en-US"):
        return f"{hours % 12 or 12}{tail} {'AM' if hours < 12 else 'PM'}"
    return f"{hours:02}{tail}"


def counts_in(value: float) -> set[float]:
    """The numbers by which a person may have given it: 1:30 is 90 minutes, 1.5 hours, or 1 and 30."""
    minutes = round(value * 1440, 6)
    return {minutes, minutes / 60, minutes // 60, minutes // 60 % 12 or 12, minutes % 60}
