"""Numbers with their units, as the widget's `Intl` writes them. Both take their rules from CLDR."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache

from babel import Locale, UnknownLocaleError, numbers
from babel.core import get_global
from babel.dates import format_date, format_skeleton

from renderers.quantities import dates
from renderers.widget import Cell

ATTACHED = re.compile(r"[%°‰′″×가-힣ぁ-鿿]")
SCALED = re.compile(
    r"(?i)[천만억]|thousand|illion|lakh|crore|\bcents?\b|¢|[$€£₩]\s?[kmb]|(?:USD|EUR) [kmb]|\b(?:k|mn|bn|000s?)\b"
)
LONG_TIMES = re.compile("years?|months?|weeks?|days?|년|세|살|개월|주|일", re.IGNORECASE)
EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def currency_of(unit: str) -> str | None:
    """The ISO code in `USD` or `USD/kWh`."""
    code = unit.partition("/")[0]
    return code if len(code) == 3 and code in _currencies() else None


def scales(unit: str) -> list[float]:
    """What a unit such as `만 원` or `$k` may multiply its numbers by. A plain one gives nothing."""
    return [0.01, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9] if SCALED.search(unit) else []


def minor_digits(currency: str) -> int:
    return numbers.get_currency_precision(currency)


def places(value: float) -> int:
    """The decimals that a number is written with."""
    return max(0, -int(Decimal(f"{value:.12g}").as_tuple().exponent))


def decimals(value: float, unit: str) -> int:
    """Money has its minor unit, unless it is tiny, or large and not exact to the cent. Other numbers have up to two
    decimals, four significant digits when small, and fewer decimals when they are long and not exact.
    """
    size, written = abs(value), places(value)
    leading = Decimal(f"{value:.15g}").adjusted()
    if currency := currency_of(unit):
        minor = minor_digits(currency)
        if 1e-6 <= size < 10 ** (1 - minor) / 2 and written > minor > 0:
            return min(written, 1 - leading)
        return 0 if size >= 10_000 and not 0 < written <= minor else minor
    if size < 1:
        return max(2, 3 - leading)
    return 2 if written <= 2 else 0 if size >= 10_000 else 1 if size >= 10 and LONG_TIMES.fullmatch(unit) else 2


def as_given(value: float, unit: str) -> int:
    """The decimals of an input, which is shown with no rounding and no padding but money's."""
    written, currency = min(20, places(value)), currency_of(unit)
    return max(written, minor_digits(currency)) if currency and written else written


def column_decimals(values: Sequence[float], unit: str) -> int:
    """One count of decimals for a column: as many as were written, unless they are a division's endless tail.

    A tail is cut where the smallest value, and the gap between the least and the greatest, still show three digits.
    """
    fractions = [number for number in values if number % 1]
    sample = [*fractions[:: len(fractions) // 200 + 1], min(fractions, key=abs)] if fractions else []
    digits = min(20, max(map(places, sample), default=0))
    if any(places(value) > 4 and f"{value:.10g}" != f"{value:.12g}" for value in sample):
        smallest = min(*map(abs, sample), float(f"{max(values):.12g}") - float(f"{min(values):.12g}") or math.inf)
        digits = min(digits, max(2, 2 - math.floor(math.log10(smallest))))
    currency = currency_of(unit)
    return max(digits, minor_digits(currency)) if currency and digits else digits


def show(value: Cell, unit: str, language: str, digits: int | None = None, *, bare: bool = False) -> str:
    """A number has `digits` decimals, or else as many as suit it."""
    if value is None or isinstance(value, str):
        return value or ""
    if isinstance(value, bool):
        return "✓" if value else "✗"
    currency, locale = currency_of(unit), _locale(language)
    if unit in dates.UNITS:
        if (day := dates.day(value)) is None:
            return "–"
        return format_date(day, "long", locale) if unit == dates.DAY else format_skeleton("yMMMM", day, locale=locale)
    exact = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    fixed = digits is not None or currency is not None
    digits = decimals(value, unit) if digits is None else digits
    if abs(exact) >= 10**21 or (digits > 12 and not fixed):
        return f"{value:.3E} {'' if bare else unit}".strip()
    rounded = EXACT.quantize(exact, Decimal(1).scaleb(-digits)) or Decimal(0)
    pattern = _pattern(language, bool(currency and not bare), digits if fixed else 0, digits)
    text: str = pattern.apply(rounded, locale, currency=currency, currency_digits=False)
    if bare or not unit:
        return text
    return text + (unit[3:] if currency else unit if ATTACHED.match(unit) else f" {unit}")


def in_column(cell: Cell, digits: int, language: str, *, plain: bool = False) -> str:
    """A cell under a heading that names its unit. Years and identifiers are `plain`."""
    if plain and cell is not None:
        return str(cell)
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return grouped(cell, digits, language)
    return show(cell, "", language)


def grouped(value: float, digits: int, language: str) -> str:
    """A bare number. This is many times faster than `show`, which a table of a million cells needs."""
    return f"{Decimal(str(value)):,.{digits}f}".translate(_marks(language))


@lru_cache(256)
def _marks(language: str) -> dict[int, str]:
    locale = _locale(language)
    return {ord(","): numbers.get_group_symbol(locale), ord("."): numbers.get_decimal_symbol(locale)}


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


@lru_cache(1024)
def _pattern(language: str, money: bool, least: int, most: int) -> numbers.NumberPattern:
    locale = _locale(language)
    pattern = numbers.parse_pattern(
        (locale.currency_formats["standard"] if money else locale.decimal_formats[None]).pattern
    )
    pattern.frac_prec = (least, most)
    return pattern
