"""Reads a text that is one value and nothing else: a cell, or the value of a control."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from renderers.quantities import formatting, numbers_in_text, unit_table

PLAIN = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d+)?")
MAX_LENGTH = 60


class Literal(NamedTuple):
    value: float
    unit: str = ""
    """An ISO currency code, `%`, a unit of measure as it was written, or nothing."""


def read(text: str) -> Literal | None:
    """`$1,200`, `15%`, `-3.5 kg`, `80k` or `1 200,50 €`. Words, dates and codes such as `007` give None."""
    if PLAIN.fullmatch(text):
        return Literal(float(text) if "." in text else int(text))
    if len(text) > MAX_LENGTH:
        return None
    text = normalize("NFC", text).strip().removeprefix("+")
    found = numbers_in_text.read(text)
    if len(found) != 1 or re.match(r"-?0\d|-?\d{16}", text):
        return None
    number = found[0]
    if number.start or number.spelled or number.kind in ("date", "name", "ordinal"):
        return None
    if not (rest := text[number.end :].strip()):
        return Literal(number.value, number.unit)
    unit = None if rest[0] == "-" else unit_of(rest)  # "30-year" is a name
    return None if unit is None or (number.kind == "money" != kind_of(unit)) else Literal(number.value, unit)


def unit_of(name: str) -> str | None:
    """The unit that a text names, if it is a real one: `원` is KRW, and `North` is none."""
    match = numbers_in_text.UNIT.fullmatch(name)
    kind, usual = numbers_in_text.unit_of(name) if match else (None, "")
    if kind in ("money", "percent"):
        return usual
    if code := unit_table.SIGNS.get(name):
        return code
    return name if kind in ("time", "people") or formatting.currency_of(name) or unit_table.symbol(name) else None


@lru_cache(1024)
def kind_of(unit: str) -> str:
    """What a unit measures, such as `money`, `%`, `people` or `length`. Nothing, if that is not known."""
    kind = numbers_in_text.unit_of(unit)[0]
    if formatting.currency_of(unit) or kind == "money":
        return "money"
    measured = unit_table.dimension(unit_table.symbol(unit).partition("/")[0])
    return {"percent": "%", "people": "people"}.get(kind or "", measured)


def is_same_unit(written: str, stated: str) -> bool:
    """Whether a value that is written in one unit may stand under a heading in another. Many countries write $."""
    first = stated.partition("/")[0]
    if written == "USD" and formatting.currency_of(stated):
        return first[2] in "DNP"
    return (
        written == first
        or (unit_table.symbol(written) or written) in (unit_table.symbol(first), unit_table.symbol(stated))
        or kind_of(written) == kind_of(first) == "people"
    )
