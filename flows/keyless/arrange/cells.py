"""Finds the values in a message that lists data, as against the numbers that belong to its labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from renderers.language import pick
from renderers.quantities import unit_table
from renderers.quantities.amounts_in_text import Quantity, quantities
from renderers.widget import Cell

NUMBERED = (
    "week|day|month|year|quarter|trial|test|round|run|room|class|grade|store|team|group|sprint|level|phase|step|option"
    "|plan|version|chapter|unit|floor|batch|lap|game|sample|model"
)
LABELS = [
    re.compile(pattern)
    for pattern in (
        r"(?:^|\n)\s*<\d\d?>[.)]\s",  # a numbered list
        r"<[^>]*>(?:[-–~]\d+|\+)?:(?!\d\d\b)|<\d+:\d\d[^>]*>",  # "2019: 45", "18-24: 120", and a time of day
        r"(?i)(?:\b(?:last|past|first|next|these|those|top|all|over|for|our)\s(?:the\s)?|(?:최근|지난)\s?)"
        r"<\d\d?(?:\s?[a-z]+s>|>\s[a-z]+s\b|[가-힣]+>)",  # "the last 6 weeks"
        r"<\d+>?(?:월(?!급)|분기|[주일회]>?\s?차|차|반|학년|학기|호점?|팀|조|층|단계|교시|대(?=\s?[\d:은는]))",
        rf"(?i)\b(?:{NUMBERED})\s<\d+>\s*(?:[-=–]\s|was |is |had |took )?\s*[$€£]?\d",  # "week 1 300"
        r"[A-Z]\w* <\d+>(?: (?:Pro|Max|Plus|Ultra|Air|Mini))* (?:[$€£]|is |costs |has |at )|<\d+>[은는]\s",  # "Pixel 8"
    )
]
"""Each is tried on a number between < and >, with the text around it."""
HAPPENED = re.compile(r"(?:joined|born|founded|since|released|built) (?:in )?$")
MONTH_AND_VALUE = re.compile(r"\s*(?:[,;\n]|\.?$|\.\s|and\s|[A-Za-z]{3,9} \d)")
COUNTER = re.compile(r"개|건|회|점|권|잔|대|장|표|보|세|살|곳|마리")
KOREAN_UNITS = {"people": "명", "year": "년", "month": "개월", "week": "주", "day": "일", "hour": "시간", "min": "분"}
KOREAN_UNITS |= {"s": "초", "°": "도", "kilo": "킬로"}
KINDS = {"time": ("Time", "시간"), "mass": ("Weight", "무게"), "length": ("Length", "길이"), "data": ("Size", "용량")}
KINDS |= {"people": ("People", "인원"), "%": ("Percent", "비율"), "area": ("Area", "넓이"), "money": ("Amount", "금액")}
KINDS |= {"temperature": ("Temperature", "온도"), "energy": ("Energy", "열량")}


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    rows: list[list[Cell]]
    lead: str
    """What the person wrote before and after the data."""


def values(text: str) -> list[Quantity]:
    found = [_with_counter(text, amount) for amount in quantities(text) if not _is_label(text, amount)]
    if (
        len(found) > 2
        and re.fullmatch(r"\s[^,;.\n]+:[^:]*(?::\s*)?", text[found[0].end : found[1].start])
        and ":" not in text[: found[0].start]
    ):
        del found[0]  # "My 2024 spending: …"
    years = [amount for amount in found if _is_year(text, amount)]
    steps = list(dict.fromkeys(year.value for year in years))
    if 2 <= len(years) <= len(found) - len(years) and steps in (sorted(steps), sorted(steps, reverse=True)):
        is_label = not HAPPENED.search(text, 0, years[0].start) and max(steps) - min(steps) <= 10 * len(steps)
        return [amount for amount in found if amount not in years] if is_label else found
    return found


def column(label: str, amounts: Sequence[Quantity], language: str) -> tuple[str, list[Cell]] | None:
    """A heading with its unit, and the cells in that unit. None if they measure different things."""
    first = next((amount for amount in amounts if amount.unit), amounts[0])
    pers = {amount.per for amount in amounts} - {"", "each"}
    cells: list[Cell] = []
    for amount in amounts:
        value = unit_table.convert(amount.value, amount.unit or first.unit, first.unit)
        if value is None or amount.currency not in ("", first.currency) or len(pers) > 1:
            return None
        cells.append(int(value) if value == int(value) else float(f"{value:.12g}"))
    plural = f"{first.unit}s" if first.unit in ("year", "month", "week", "day", "hour", "cup") else first.unit
    unit = first.currency or pick(language, en=plural, ko=KOREAN_UNITS.get(first.unit, first.unit))
    if unit and all(amount.per == first.per in pers for amount in amounts):
        korean = "월" if first.per == "month" else KOREAN_UNITS.get(first.per, first.per)
        unit += "/" + pick(language, en=first.per, ko=korean)
    kind = unit_table.dimension(first.unit if first.currency else first.rate)
    en, ko = KINDS.get(kind, ("Value", "값"))
    label = label or pick(language, en=en, ko=ko)
    return (f"{label} ({unit})" if unit and unit != label.casefold() else label), cells


def _is_year(text: str, amount: Quantity) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text[amount.start : amount.end]))


def _is_label(text: str, amount: Quantity) -> bool:
    before, written = text[max(0, amount.start - 20) : amount.start], text[amount.start : amount.end]
    after = text[amount.end : amount.end + 24]
    if amount.unit == "date":  # but "joined in 2019" is a cell, and so is the 5 of "Jan 5, Feb 8"
        if _is_year(text, amount):
            return not HAPPENED.search(before)
        return not (written.isdigit() and re.search(r"(?:[A-Za-z]|월)\s$", before) and MONTH_AND_VALUE.match(after))
    if not any(map(str.isdigit, written)):
        return True
    opening = "" if amount.start <= 20 else "…"
    around = f"{opening}{re.sub('[<>]', ' ', before)}<{written}>{re.sub('[<>]', ' ', after)}"
    return not amount.currency and any(pattern.search(around) for pattern in LABELS)


def _with_counter(text: str, amount: Quantity) -> Quantity:
    if amount.unit == "date":
        return replace(amount, unit="")
    if not amount.currency and not amount.unit and not re.search(r"[/ ]", text[amount.start : amount.end]):
        amount = replace(amount, per="")  # the 월 of "월 8000, 화 6500" is Monday
    counter = COUNTER.match(text, amount.end) if not amount.unit else None
    return replace(amount, unit=counter[0], end=counter.end()) if counter else amount
