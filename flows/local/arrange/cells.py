"""Finds the values in a message that lists data, as against the numbers that belong to its labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from renderers import measures
from renderers.language import pick
from renderers.quantities import Quantity, quantities
from renderers.widget import Cell

NUMBERED = re.compile(
    r"\b(?:week|day|month|year|quarter|trial|test|round|run|room|class|grade|store|team|group|sprint|level|phase|"
    r"step|option|plan|version|chapter|unit|floor|batch|lap|game|sample|model)\s$",
    re.IGNORECASE,
)
KOREAN_NUMBERED = re.compile(
    r"(?:월(?!급)|분기|주\s?차|일\s?차|회\s?차|차|반|학년|학기|호점?|팀|조|층|단계|교시|대(?=\s?[\d:은는]))"
)
SPAN = re.compile(
    r"(?:\b(?:last|past|first|next|these|those|top|all|over|for|our)\s(?:the\s)?|(?:최근|지난)\s?)$", re.IGNORECASE
)
KOREAN_UNITS = {
    "people": "명",
    "year": "년",
    "month": "개월",
    "week": "주",
    "day": "일",
    "hour": "시간",
    "min": "분",
    "s": "초",
}
COUNTER = re.compile(r"개|건|회|점|권|잔|대|장|표|보|세|살|곳|마리")


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    rows: list[list[Cell]]
    lead: str
    """What the person wrote before and after the data."""


def values(text: str) -> list[Quantity]:
    found = [_with_counter(text, amount) for amount in quantities(text) if not _is_label(text, amount)]
    years = [amount for amount in found if is_year(text, amount)]
    if 2 <= len(years) <= len(found) - len(years) and _steady([year.value for year in years]):
        return [amount for amount in found if amount not in years]
    return found


def is_year(text: str, amount: Quantity) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d", text[amount.start : amount.end]))


def column(label: str, amounts: Sequence[Quantity], language: str) -> tuple[str, list[Cell]] | None:
    """A heading with its unit, and the cells in that unit. None if they measure different things."""
    first = next((amount for amount in amounts if amount.unit), amounts[0])
    cells: list[Cell] = []
    for amount in amounts:
        value = measures.convert(amount.value, amount.unit or first.unit, first.unit)
        if value is None or amount.currency not in ("", first.currency) or len({amount.per, first.per} - {""}) > 1:
            return None
        cells.append(int(value) if value == int(value) else float(f"{value:.12g}"))
    unit = first.currency or pick(language, en=first.unit, ko=KOREAN_UNITS.get(first.unit, first.unit))
    unit = {"°": pick(language, en="°", ko="도"), "kilo": "킬로"}.get(unit, unit)
    if unit in ("year", "month", "week", "day", "hour", "cup"):
        unit += "s"
    if first.per not in ("", "each"):
        unit += "/" + pick(
            language, en=first.per, ko={"month": "월"}.get(first.per) or KOREAN_UNITS.get(first.per, first.per)
        )
    usual = pick(language, en="Amount", ko="금액") if first.currency else pick(language, en="Value", ko="값")
    kind = KINDS.get(measures.dimension(first.unit))
    label = label or (pick(language, en=kind[0], ko=kind[1]) if kind else usual)
    return (f"{label} ({unit})" if unit and unit != label.casefold() else label), cells


KINDS = {"time": ("Time", "시간"), "mass": ("Weight", "무게"), "length": ("Length", "길이"), "data": ("Size", "용량")}
KINDS |= {
    "people": ("People", "인원"),
    "%": ("Percent", "비율"),
    "area": ("Area", "넓이"),
    "temperature": ("Temperature", "온도"),
}


def _is_label(text: str, amount: Quantity) -> bool:
    before, written, after = (
        text[max(0, amount.start - 16) : amount.start],
        text[amount.start : amount.end],
        text[amount.end : amount.end + 12],
    )
    if amount.unit == "date" and not is_year(text, amount):
        return True
    if amount.unit == "date":  # "Ann joined in 2019" is a cell, unless the years label the rows
        return not re.search(r"(?:joined|born|founded|since|released|built) (?:in )?$", before)
    if not any(map(str.isdigit, written)):
        return True
    if re.match(r"[.)]\s", after) and re.search(r"(?:^|\n)\s*$", before) and len(written) <= 2:
        return True  # a numbered list
    if re.match(r":(?!\d\d\b)", after) or (
        SPAN.search(before)
        and amount.unit != "money"
        and amount.value < 100
        and re.match(r"\s?(?:[a-z]+s\b|[간치개]|\s[가-힣])", after)
    ):
        return True
    if KOREAN_NUMBERED.match(text, amount.start + len(re.match(r"\d*", written)[0])) and not amount.currency:  # type: ignore[index]
        return True
    if (
        not amount.unit
        and NUMBERED.search(before)
        and re.match(r"\s*(?:[-=–]\s|was |is |had |took )?\s*[$€£]?\d", after)
    ):
        return True
    is_model = re.search(r"\w*[A-Z]\w* $", before) and re.match(
        r"(?: (?:Pro|Max|Plus|Ultra|Air|Mini))* (?:[$€£]|is |costs |has |at )|[은는]", after
    )
    return not amount.unit and bool(is_model)


def _with_counter(text: str, amount: Quantity) -> Quantity:
    if amount.unit == "date":
        return replace(amount, unit="")
    if amount.per and not re.search(r"[/ ]", text[amount.start : amount.end]) and not amount.currency:
        amount = replace(amount, per="")  # the 월 of "월 8000, 화 6500" is Monday
    counter = COUNTER.match(text, amount.end) if not amount.unit else None
    return replace(amount, unit=counter[0], end=counter.end()) if counter else amount


def _steady(numbers: list[float]) -> bool:
    distinct = list(dict.fromkeys(numbers))
    return distinct in (sorted(distinct), sorted(distinct, reverse=True))
