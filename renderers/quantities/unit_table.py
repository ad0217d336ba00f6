"""Units of measure and currencies: their names in English and Korean, and how they convert."""

import math
import re
from functools import lru_cache
from typing import Literal

INCH, POUND, GALLON, DAY = 0.0254, 0.45359237, 3.785411784, 86400
UNITS: dict[str, dict[str, tuple[float, str]]] = {
    "length": {
        "mm": (1e-3, "mm|millimet(?:er|re)s?|밀리미터|밀리(?!리터|그램)"),
        "cm": (0.01, "cm|centimet(?:er|re)s?|센티미터|센티|센치"),
        "m": (1, "m|met(?:er|re)s?|미터"),
        "km": (1000, "kms?|kilomet(?:er|re)s?|킬로미터"),
        "in": (INCH, 'inch(?:es)?|in(?! *[\\w$€£])|in(?= (?:by|x|and|to|in|tall|wide|long|thick|deep)\\b)|"|″|인치'),
        "ft": (12 * INCH, "ft|feet|foot|'(?![a-z])|′|피트"),
        "yd": (36 * INCH, "yds?|yards?|야드"),
        "mi": (63360 * INCH, "mi|miles?|마일"),
        "nmi": (1852, "nmi|nautical miles?|해리"),
    },
    "area": {
        "acre": (43560 * (12 * INCH) ** 2, "acres?|에이커"),
        "ha": (1e4, "ha|hectares?|헥타르"),
        "평": (400 / 121, "pyeong|평(?![균소일가단])"),
    },
    "volume": {
        "mL": (1e-6, "ml|cc|millilit(?:er|re)s?|밀리리터"),
        "L": (1e-3, "l|ℓ|lit(?:er|re)s?|리터"),
        "tsp": (GALLON / 768e3, "tsps?|teaspoons?|작은\\s?술|티스푼"),
        "tbsp": (GALLON / 256e3, "tbsps?|tablespoons?|큰\\s?술|테이블스푼"),
        "fl oz": (GALLON / 128e3, "fl\\.? ?oz|fluid ounces?|액량 온스"),
        "cup": (GALLON / 16e3, "(?:us )?cups?|컵"),
        "pint": (GALLON / 8e3, "pints?|파인트"),
        "quart": (GALLON / 4e3, "qts?|quarts?|쿼트"),
        "gal": (GALLON / 1e3, "(?:us )?(?:gal|gallons?)|갤런"),
    },
    "mass": {
        "mg": (1e-6, "mg|milligrams?|밀리그램"),
        "g": (1e-3, "g|grams?|그램|그람"),
        "kg": (1, "kgs?|kilograms?|kilos?|킬로그램"),
        "t": (1000, "tonnes?|metric tons?|톤"),
        "oz": (POUND / 16, "oz|ounces?|온스"),
        "lb": (POUND, "lbs?|pounds?|파운드"),
        "st": (14 * POUND, "stones?|스톤"),
    },
    "time": {
        "s": (1, "s|secs?|seconds?|초(?![과기])"),
        "min": (60, "mins?|minutes?|분(?![기의할])"),
        "hour": (3600, "h|hrs?|hours?|시간"),
        "day": (DAY, "days?|일(?![하해한했반])"),
        "week": (7 * DAY, "wks?|weeks?|주일|주(?![식택세는고면휴])"),
        "fortnight": (14 * DAY, "fortnights?"),
        "month": (365 * DAY / 12, "mos?|months?|개월|달(?![러리려렸])"),
        "quarter": (365 * DAY / 4, "quarters?|분기"),
        "year": (365 * DAY, "y|yrs?|years?|annum|년"),
    },
    "temperature": {
        "°C": (1, "(?:[°º] ?|deg(?:rees?)? )?(?:c|celsius|centigrade)|℃|섭씨"),
        "°F": (5 / 9, "(?:[°º] ?|deg(?:rees?)? )?(?:f|fahrenheit)|℉|화씨"),
        "K": (1, "kelvins?|켈빈"),
    },
    "angle": {"°": (1, "[°º]|deg|degrees?|도(?![착시달])"), "rad": (180 / math.pi, "rad|radians?|라디안")},
    "data": {
        "B": (1, "bytes?|바이트"),
        "KB": (1e3, "kb|kilobytes?|킬로바이트"),
        "MB": (1e6, "mb|megabytes?|megs?|메가바이트|메가"),
        "GB": (1e9, "gb|gigabytes?|gigs?|기가바이트|기가"),
        "TB": (1e12, "tb|terabytes?|테라바이트|테라"),
        "MiB": (2**20, "mib"),
        "GiB": (2**30, "gib"),
        "Mbit": (1e6 / 8, "mbits?|megabits?|메가비트"),
        "Gbit": (1e9 / 8, "gbits?|gigabits?|기가비트"),
    },
    "energy": {
        "J": (1, "j|joules?|줄(?![이어었여래])"),
        "kJ": (1e3, "kj|kilojoules?|킬로줄"),
        "kcal": (4184, "kcal|cal|(?:kilo)?calories?|(?:킬로)?칼로리"),
        "Wh": (3600, "wh|watt[ -]hours?"),
        "kWh": (3.6e6, "kwh|kilowatt[ -]hours?|킬로와트시"),
        "BTU": (1055.056, "btus?"),
    },
    "power": {
        "W": (1, "w|watts?|와트"),
        "kW": (1e3, "kw|kilowatts?|킬로와트"),
        "hp": (745.69987158227, "hp|horsepower|마력"),
    },
    "pressure": {
        "kPa": (1e3, "kpa|kilopascals?"),
        "bar": (1e5, "bars?"),
        "psi": (POUND * 9.80665 / INCH**2, "psi"),
        "atm": (101325, "atm|atmospheres?|기압"),
    },
    "force": {"N": (1, "n|newtons?|뉴턴")},
    "voltage": {"V": (1, "v|volts?|볼트")},
    "current": {"A": (1, "(?-i:A)(?! [a-z]{2}(?<!at|on|to|in))|amps?|amperes?|암페어"), "mA": (1e-3, "ma|milliamps?")},
    "resistance": {"Ω": (1, "Ω|ohms?|옴"), "kΩ": (1e3, "kΩ|kilo-?ohms?|킬로옴")},
    "charge": {"mAh": (1, "mah"), "Ah": (1e3, "ah|amp[ -]hours?")},
    "frequency": {"Hz": (1, "hz|hertz|헤르츠"), "kHz": (1e3, "khz"), "MHz": (1e6, "mhz"), "GHz": (1e9, "ghz")},
}
"""For each dimension and symbol: its size in the dimension's base unit, and a pattern of its names."""

for _symbol in ("cm", "m", "km", "in", "ft", "yd", "mi"):
    _side, _names = UNITS["length"][_symbol]
    _names = "in|inch(?:es)?|인치" if _symbol == "in" else _names
    UNITS["area"][f"{_symbol}²"] = (
        _side**2,
        f"(?:sq\\.? ?|square[ -]|제곱\\s?|평방\\s?)(?:{_names})|(?:{_names})(?:²|\\^?2(?!\\d))",
    )
    UNITS["volume"][f"{_symbol}³"] = (
        _side**3,
        f"(?:cu\\.? ?|cubic |세제곱\\s?)(?:{_names})|(?:{_names})(?:³|\\^?3(?!\\d))",
    )

Kind = Literal["money", "percent", "time", "people", "ordinal", "date", "name"]
SIGNS = {"$": "USD", "US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "R$": "BRL", "€": "EUR"}
SIGNS |= {"£": "GBP", "¥": "JPY", "₩": "KRW", "￦": "KRW", "₹": "INR"}
SIGNS |= {code: code for code in ["USD", "EUR", "GBP", "JPY", "KRW", "CNY", "INR", "CAD", "AUD", "CHF"]}
SUFFIXES: list[tuple[Kind, str, str]] = [
    ("percent", "%", r"[%％]|per ?cent\b|pct\b|퍼센트|퍼(?![가-힣])|프로(?![그젝필])"),
    ("money", "USD", r"dollars?\b|bucks?\b|usd\b|\$(?!\s?\d)|달러|불(?!과)"),
    ("money", "KRW", r"won\b|krw\b|원"),
    ("money", "EUR", r"euros?\b|eur\b|€(?!\s?\d)|유로"),
    ("money", "GBP", r"gbp\b|quid\b"),
    ("money", "JPY", r"yen\b|jpy\b|엔|円"),
    ("money", "CNY", r"yuan\b|cny\b|위안|元"),
    ("money", "INR", r"rupees?\b|inr\b"),
    ("ordinal", "", r"(?:st|nd|rd|th)\b|번째|째"),
    ("time", "year", r"years?\b|yrs?\b|년|年"),
    ("time", "month", r"months?\b|mos?\b|개월|달(?!러)"),
    ("time", "week", r"weeks?\b|wks?\b|주(?!식|택|세요)"),
    ("time", "day", r"days?\b|nights?\b|일(?!\s?[때경])|박(?!스)"),
    ("time", "hour", r"hours?\b|hrs?\b|h\b|시간"),
    ("time", "minute", r"minutes?\b|mins?\b|분(?!기|의)"),
    ("time", "second", r"seconds?\b|secs?\b|초"),
    ("date", "", r"[ap]\.?m\b|o'clock|월(?!급|세)|시(?![간작])"),
    ("people", "people", r"people\b|ppl\b|persons?\b|friends?\b|guests?\b|adults?\b|ways\b|of us\b"),
    ("people", "people", r"명|사람|인(?!치|데|지|가\b)|人"),
]
"""Words that say what the number before them counts, as they are found in running text."""
RATES = {
    "km/hour": "kph|kmh|kmph",
    "mi/hour": "mph",
    "nmi/hour": "knots?|노트(?!북)",
    "mi/gal": "mpg",
    "gal/min": "gpm",
    "km/L": "kmpl",
    "Mbit/s": "mbps|(?-i:Mb)/s",
    "Gbit/s": "gbps|(?-i:Gb)/s",
    "L/100km": "(?:l|lit(?:er|re)s?) ?(?:/|per) ?100 ?km",
    "m/s²": "m/s(?:²|\\^?2)|met(?:er|re)s per second squared",
    "m²": "㎡",
    "kilo": "킬로|키로",
}
"""Units that have a name of their own. A Korean 킬로 is a kilogram or a kilometre."""

SIZES = {symbol: (dimension, size) for dimension, units in UNITS.items() for symbol, (size, _) in units.items()}
SIZES |= {"100km": ("length", 1e5), "s²": ("time²", 1)}
ZERO = {"°C": 273.15, "°F": 459.67, "K": 0}
NAMES = [
    (symbol, re.compile(f"(?:{names})(?:(?<![a-z])|(?![a-z]))", re.IGNORECASE))
    for symbol, names in [*RATES.items(), *((s, n) for units in UNITS.values() for s, (_, n) in units.items())]
]


def name_at(text: str, at: int = 0) -> tuple[str, int] | None:
    """The symbol of the unit whose name starts there, and where the name ends."""
    found = _longest(text[at : at + 28])
    return found and (found[0], at + found[1])


@lru_cache(4096)
def _longest(text: str) -> tuple[str, int] | None:
    found = [(symbol, match.end()) for symbol, pattern in NAMES if (match := pattern.match(text))]
    return max(found, key=lambda one: one[1], default=None)


@lru_cache(1024)
def symbol(name: str) -> str:
    """`miles per hour` as `mi/hour`. A name that is no unit gives nothing."""
    name = re.sub(r"\s*\(.*", "", name)
    if (whole := name_at(name)) and whole[1] == len(name):
        return whole[0]
    parts = [symbol(part) for part in re.split(r"/| per ", name)] if re.search(r"/| per ", name) else [""]
    return "/".join(parts) if all(parts) else ""


@lru_cache(1024)
def dimension(unit: str) -> str:
    """`length/time` for `km/hour`."""
    return "/".join(SIZES.get(part, (part,))[0] for part in unit.split("/"))


def convert(value: float, unit: str, target: str) -> float | None:
    """None if the two measure different things."""
    if unit == target:
        return value
    if unit.startswith("kilo"):
        unit = unit.replace("kilo", "kg" if dimension(target).startswith("mass") else "km")
    if not all(part in SIZES for part in f"{unit}/{target}".split("/")):
        return None
    if unit in ZERO and target in ZERO:
        return (value + ZERO[unit]) * _size(unit) / _size(target) - ZERO[target]
    if dimension(unit) == dimension(target):
        return value * _size(unit) / _size(target)
    if {dimension(unit), dimension(target)} == {"length/volume", "volume/length"} and value:
        return 1 / (value * _size(unit) * _size(target))
    return None


@lru_cache(1024)
def _size(unit: str) -> float:
    above, *below = (SIZES[part][1] for part in unit.split("/"))
    return above / math.prod(below)
