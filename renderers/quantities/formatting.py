"""The one rule by which the server turns a value into text. web/src/runtime/format.ts is its twin in the browser.

A number is first taken to the 15 significant digits that a spreadsheet keeps, and then a half rounds away from zero. So
1.005 is 1.01, although the float is a little less. Marks and symbols come from CLDR, as those of `Intl` do.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from babel import Locale, UnknownLocaleError, numbers
from babel.core import get_global
from babel.dates import format_date, format_skeleton

from renderers.quantities import dates, times
from renderers.widget import Cell

ATTACHED = re.compile(r"[%°‰′″×가-힣ぁ-鿿]")
SCALED = re.compile(
    r"(?i)[천만억]|thousand|illion|lakh|crore|\bcents?\b|¢|[$€£₩]\s?[kmb]|(?:USD|EUR) [kmb]|\b(?:k|mn|bn|000s?)\b"
)
LONG_TIMES = re.compile("years?|months?|weeks?|days?|년|세|살|개월|주|일", re.IGNORECASE)
SIGN_AND_SCALE = re.compile(r"(?i)([$€£₩¥₹]) ?(?:['’]?000s?|([kmb]|mn|mm|bn)|(thousand|[mb]illion)s?)")
"""A unit such as `$000` or `£m`, which stands on both sides of its number."""
EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
KEPT = {digits: Context(prec=digits, rounding=ROUND_HALF_UP) for digits in (4, 9, 12, 15)}
TINY, HUGE = 1e-6, 1e21
"""Beyond these a number has an exponent, since nobody can count its zeros."""
WHOLES = {"": 1, "%": 100}
"""By unit, the value that means all of it, which a correlation of 0.99996 must not be rounded up to."""


class Style(NamedTuple):
    """How a language writes plain numbers, or one currency."""

    positive: tuple[str, str]
    """What stands before and after the digits."""
    negative: tuple[str, str]
    marks: dict[int, str]
    has_lakhs: bool


def currency_of(unit: str) -> str | None:
    """The ISO code in `USD` or `USD/kWh`."""
    code = unit.partition("/")[0]
    return code if len(code) == 3 and code in _currencies() else None


def scales(unit: str) -> list[float]:
    """What a unit such as `만 원` or `$k` may multiply its numbers by. A plain one gives nothing."""
    return [0.01, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9] if SCALED.search(unit) else []


def minor_digits(currency: str) -> int:
    return numbers.get_currency_precision(currency)


def places(value: float, kept: int = 12) -> int:
    """The decimals that a number is written with. Twelve digits leave out the noise of a long sum."""
    return max(0, -int(KEPT[kept].normalize(Decimal(value)).as_tuple().exponent))


def decimals(value: float, unit: str) -> int:
    """Money has its minor unit, unless it is tiny, or large and not exact to the cent. Other numbers have up to two
    decimals, four significant digits when small, and fewer decimals when they are long and not exact.
    """
    size, written, leading = abs(value), places(value), _kept(value).adjusted()
    if currency := currency_of(unit):
        minor = minor_digits(currency)
        if TINY <= size < 10 ** (1 - minor) / 2 and written > minor > 0:
            return min(written, 1 - leading)
        return _for_money(size, written, minor)
    if size < 1:
        return max(2, 3 - leading, _short_of_whole(size, unit))
    usual = 2 if written <= 2 else 0 if size >= 10_000 else 1 if size >= 10 and LONG_TIMES.fullmatch(unit) else 2
    return max(usual, _short_of_whole(size, unit))


def as_given(value: float, unit: str) -> int:
    """The decimals of an input, which is shown with no rounding and no padding but money's."""
    written, currency = places(value, 15), currency_of(unit)
    return max(written, minor_digits(currency)) if currency and written else written


def schedule_decimals(cells: Sequence[Cell], unit: str) -> int | None:
    """For a column that follows the controls. Money has one count of decimals, and plain numbers that close in on a
    value get enough to show it. With None, each number has as many as suit it.
    """
    values = [cell for cell in cells if isinstance(cell, int | float) and not isinstance(cell, bool)]
    most = max(map(abs, values), default=0)
    if currency := currency_of(unit):
        return _for_money(most, max(map(places, values)), minor_digits(currency)) if most >= 0.05 else None
    gaps = (abs(after - before) for before, after in pairwise(values))
    least = min((gap for gap in gaps if gap > 1e-12), default=math.inf)
    if not unit and 1 <= most < 100 and len(values) <= 30 and least < 0.005:
        return min(10, 1 - _kept(least).adjusted())
    return None


def column_decimals(values: Sequence[float], unit: str) -> int | None:
    """One count of decimals for a table's column: as many as were written, unless they are a division's endless tail.

    A tail is cut where the largest value still shows three digits. The smallest, and the gap between the least and the
    greatest, show two, or one if they are percents.
    So are the fractions of a cent in amounts that reach 100 or have seven digits, which are no unit prices.
    No count suits a column that holds a p-value of 1e-30, so with None each number has as many as suit it.
    """
    currency = currency_of(unit)
    fractions = [number for number in values if number % 1]
    if fractions and abs(min(fractions, key=abs)) < TINY:
        if not currency:
            return None
        fractions = [number for number in fractions if abs(number) >= TINY]
    sample = [*fractions[:: len(fractions) // 200 + 1], min(fractions, key=abs)] if fractions else []
    digits = max(map(places, sample), default=0)
    are_amounts = currency and digits > 2 and max(map(abs, values)) >= min(100, 10 ** (6 - digits))
    if are_amounts or any(places(value) > 4 and f"{value:.10g}" != f"{value:.12g}" for value in sample):
        smallest = min(*map(abs, sample), float(f"{max(values):.12g}") - float(f"{min(values):.12g}") or math.inf)
        nearest = max((size for size in map(abs, fractions) if size < WHOLES.get(unit, 0)), default=0)
        sizes = (max(map(abs, values)) / 100, smallest if unit == "%" else smallest / 10)
        digits = min(digits, max(2, -math.floor(math.log10(min(sizes))), _short_of_whole(nearest, unit)))
    return max(digits, minor_digits(currency)) if currency and digits else digits


def show(value: Cell, unit: str, language: str, digits: int | None = None, *, bare: bool = False) -> str:
    """A number has `digits` decimals, or else as many as suit it. A `bare` one leaves its unit to the words near it."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "✓" if value else "✗"
    if unit in dates.UNITS:
        return _date(value, unit, language)
    if unit in times.UNITS:
        return times.written(value, unit, language)
    currency, exact, size = currency_of(unit), _kept(value), abs(value)
    is_padded = digits is not None or currency is not None
    most = decimals(value, unit) if digits is None else digits
    if size >= HUGE or (0 < size < TINY and (most > 12 or not is_padded)):
        exact = KEPT[4 if digits is None else 15].normalize(exact)
        text = _number(exact.scaleb(-exact.adjusted()), language, None) + f"E{exact.adjusted()}"
        return text if bare else _with_unit(text, unit)
    rounded = EXACT.quantize(exact, _step(most))
    text = _number(rounded if is_padded else EXACT.normalize(rounded), language, None if bare else currency)
    if bare or not unit:
        return text
    return text + unit[3:] if currency else _with_unit(text, unit)


def in_column(cell: Cell, column: Mapping[str, Any], language: str) -> str:
    """A cell under a heading that names its unit. Years and identifiers are `plain`."""
    if column["plain"] and cell is not None:
        return str(cell)
    if column.get("negatives") == "brackets" and isinstance(cell, int | float) and cell < 0:
        return f"({show(-cell, '', language, column['digits'])})"
    return show(cell, "", language, column["digits"])


def _kept(value: float) -> Decimal:
    """A whole number that a float holds exactly keeps all its digits."""
    is_exact = isinstance(value, int) or (value.is_integer() and abs(value) < 2**53)
    return Decimal(value) if is_exact else KEPT[15].create_decimal_from_float(value)


def _for_money(size: float, written: int, minor: int) -> int:
    return 0 if size >= 10_000 and not 0 < written <= minor else minor


def _short_of_whole(size: float, unit: str) -> int:
    """The decimals that show a number to be less than 1, or than 100%. A gap in the tenth digit is a sum's noise."""
    gap = WHOLES.get(unit, 0) - KEPT[9].create_decimal(Decimal(size))
    return -gap.adjusted() if gap > 0 else 0


@lru_cache(64)
def _step(digits: int) -> Decimal:
    return Decimal(1).scaleb(-digits)


def _number(number: Decimal, language: str, currency: str | None) -> str:
    style, digits = _style(language, currency), f"{number.copy_abs():,f}"
    if style.has_lakhs:
        whole, point, fraction = digits.replace(",", "").partition(".")
        digits = re.sub(r"\B(?=(?:\d\d)*\d{3}$)", ",", whole) + point + fraction
    before, after = style.negative if number < 0 else style.positive
    return before + digits.translate(style.marks) + after


def _with_unit(text: str, unit: str) -> str:
    if scaled := SIGN_AND_SCALE.fullmatch(unit):
        sign, letters, word = scaled.groups()
        return re.sub(r"(?=\d)", sign, text, count=1) + (f" {word}" if word else letters or "k")
    if "000" in unit:  # it would read as more of the number
        return f"{text} ({unit})"
    return text + (unit if not unit or ATTACHED.match(unit) else f" {unit}")


def _date(serial: float, unit: str, language: str) -> str:
    if (day := dates.day(serial)) is None:
        return "–"
    locale = _locale(language)
    text = format_date(day, "long", locale) if unit == dates.DAY else format_skeleton("yMMMM", day, locale=locale)
    return text.replace("\u202f", " ")  # as browsers do


@lru_cache(1024)
def _style(language: str, currency: str | None) -> Style:
    """Babel's own formatting leaves out the minus sign and the space after `CHF`, and is slow for a million cells."""
    locale = _locale(language)
    pattern = locale.currency_formats["standard"] if currency else locale.decimal_formats[None]
    symbols = locale.number_symbols["latn"]
    symbol = numbers.get_currency_symbol(currency, locale) if currency else ""

    def around(before: str, after: str) -> tuple[str, str]:
        if before.endswith("¤") and unicodedata.category(symbol[-1])[0] not in "SZ":
            before += "\xa0"
        if after.startswith("¤") and unicodedata.category(symbol[0])[0] not in "SZ":
            after = "\xa0" + after
        signs = {ord("¤"): symbol, ord("-"): symbols["minusSign"]}
        return before.translate(signs), after.translate(signs)

    group = (currency and symbols.get("currencyGroup")) or symbols["group"]
    point = (currency and symbols.get("currencyDecimal")) or symbols["decimal"]
    positive, negative = map(around, pattern.prefix, pattern.suffix)
    return Style(positive, negative, {ord(","): group, ord("."): point}, pattern.grouping == (3, 2))


@cache
def _currencies() -> frozenset[str]:
    """Those in use, so that a unit such as `MTP` or `ESP` stays text."""
    held = get_global("territory_currencies").values()
    return frozenset(code for history in held for code, _, end, tender in history if tender and not end)


@lru_cache(256)
def _locale(language: str) -> Locale:
    for tag in (language, language.partition("-")[0]):
        with suppress(UnknownLocaleError, ValueError):
            return Locale.parse(tag, sep="-")
    return Locale("en")
