"""Reads numbers out of prose, as people write them: "$1.2k", "four", "128,000원", "12만 8천", "네 명"."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

Kind = Literal["money", "percent", "time", "people", "ordinal", "date", "name"]


@dataclass(frozen=True)
class Figure:
    value: float
    start: int
    end: int
    """With `start`, the span of the number, its sign, any currency sign before it and its scale, but not its unit."""
    text: str
    unit: str = ""
    """An ISO currency code, `%`, a unit of time in English (`year`), `people`, or else nothing."""
    kind: Kind | None = None
    """`name` is a number that is part of a word, as in Q3."""
    spelled: bool = False
    resolution: float = 1
    """The size of its last written digit: 100,000 for "1.2 million"."""
    others: tuple[float, ...] = ()
    """What else it could mean: 1234 for "1.234", or the items of "320,410"."""


def _counted(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, group in enumerate(words.split()) for word in group.split("|")}


def _either(words: object) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))  # type: ignore[call-overload]


ENGLISH = _counted(
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen",
    0,
) | _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "lakh": 10**5, "million": 10**6}
SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "mil": 10**6, "b": 10**9, "bn": 10**9}
EASTERN = {
    "십": 10,
    "백": 100,
    "천": 1000,
    "千": 1000,
    "만": 10**4,
    "万": 10**4,
    "억": 10**8,
    "億": 10**8,
    "亿": 10**8,
    "조": 10**12,
}
SINO = _counted("일 이 삼 사 오 육 칠 팔 구")
NATIVE_ONES = _counted("한|하나 두|둘 세|셋|석 네|넷 다섯 여섯 일곱 여덟 아홉")
NATIVE_TENS = _counted("열 스물|스무 서른 마흔 쉰 예순 일흔 여든 아흔", 10, 10)
NATIVE_DAYS = _counted("이틀 사흘 나흘 닷새", 2) | {"열흘": 10, "보름": 15}

SIGNS = {"$": "USD", "US$": "USD", "C$": "CAD", "CA$": "CAD", "A$": "AUD", "AU$": "AUD", "R$": "BRL", "€": "EUR"}
SIGNS |= {"£": "GBP", "¥": "JPY", "₩": "KRW", "￦": "KRW", "₹": "INR"}
SIGNS |= {code: code for code in ["USD", "EUR", "GBP", "JPY", "KRW", "CNY", "INR", "CAD", "AUD", "CHF"]}
UNITS: list[tuple[Kind, str, str]] = [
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
    (
        "people",
        "people",
        r"people\b|persons?\b|friends?\b|guests?\b|adults?\b|ways\b|of us\b|명|사람|인(?!치|데|지|가\b)|人",
    ),
]
UNIT = re.compile("[ -]?(?:" + "|".join(f"({pattern})" for *_, pattern in UNITS) + ")", re.IGNORECASE)

DIGITS = r"\d{1,3}(?:\.\d{3})+,\d+|\d{1,3}(?:\.\d{3}){2,}|\d{1,3}(?:,\d{2})*(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?(?:[eE][+-]?\d{1,2}(?!\d))?|(?<![\w.])\.\d+"
BIG = rf"(?:[십백천千]?[만万억億亿]|[십백천千]|조(?=\s?[\d원달]))(?!큼)"
COUNTERS = "명|사람|개|달|시간|살|번|잔|마리|장|권|병|대|배|그릇|판|조각|가지|곳|끼|컵|바퀴|봉지|상자|박스|주"
WORD = rf"(?:{_either([*ENGLISH, *SCALES.keys() - {'grand'}])})\b"
MONTHS = r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
NUMBER = re.compile(
    rf"""
    (?P<date>(?<![\d.])(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d{{4}}-[01]\d)(?!\d))
  | (?P<minus>(?<![\w)%°])[-−]|\bminus\s|\bnegative\s|영하\s?|마이너스\s?)?
    (?:(?P<sign>(?-i:{_either(SIGNS)}))\s?(?P<owed>-)?)?
    (?:
      (?P<eastern>(?:(?:{DIGITS})\s?{BIG}+)(?:\s?(?:{DIGITS}){BIG}+|\s?[십백천]만?(?=\s?원))*(?:(?<=[십백천千만万억億亿])(?:\d{{1,4}}(?![\d,.])|\s?\d[\d,]{{0,4}}(?=\s?원)))?)
    | (?P<fraction>(?:\d{{1,6}}\s)?(?<![\d/])[1-7]/(?:[2-8]|16)(?![\d/])|(?:\d{{1,6}}\s?)?[¼½¾⅓⅔⅛])
    | (?P<digits>{DIGITS})(?:\s?(?P<scale>{_either(SCALES)})s?\b|(?P<short>{_either(SHORT_SCALES)})(?![a-z/²³\d]))?
    | (?P<english>\b(?:(?:half\s)?a\s(?=(?:{_either(SCALES)})\b)\w+|{WORD})(?:[\s-]{WORD}|\sgrand\b|(?<=[dn])\sand\s(?<=(?:red|and|ion)\sand\s){WORD}){{0,12}})
    | (?<![가-힣])(?P<sino>(?:[일이삼사오육칠팔구]?[십백천만억]\s?){{1,12}}[일이삼사오육칠팔구]?|[일이삼사오육칠팔구](?=\s?(?:년|개월|퍼센트|주일)))(?=\s?(?:원|달러|엔|유로|퍼센트|프로|년|개월|주일|명|킬로))
    | (?<![가-힣])(?P<native>(?:{_either(NATIVE_TENS)})?(?:{_either(NATIVE_ONES)})|{_either(NATIVE_TENS)})(?=\s?(?:{COUNTERS})|(?<=[둘셋넷섯곱덟홉])(?:이|\b)|이서)
    | (?<![가-힣])(?P<days>{_either(NATIVE_DAYS)})
    )(?P<half>\sand\sa\shalf\b)?
    """,
    re.VERBOSE | re.IGNORECASE,
)
AFTER_MONTH = re.compile(rf"(?:{MONTHS}|\d월)\s?$", re.IGNORECASE)
BEFORE_YEAR = re.compile(r"\b(?:in|since|until|by|for|from|to|of|year|fy)\s$", re.IGNORECASE)
MAX_DIGITS = 60


def read(text: str) -> list[Figure]:
    """Every number in the text, in order."""
    return [figure for match in NUMBER.finditer(text) if len(match[0]) <= MAX_DIGITS for figure in _figures(match)]


def values(text: str) -> set[float]:
    """The size of every number in the text, under each of its readings."""
    return {abs(value) for figure in read(text) for value in (figure.value, *figure.others)}


def within(value: object) -> Iterator[float]:
    """The size of every number in a spec, those in its texts included."""
    if isinstance(value, str):
        yield from values(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from within(item)
    elif isinstance(value, int | float) and not isinstance(value, bool):
        yield abs(value)


def unit_of(text: str) -> tuple[Kind | None, str]:
    """The kind and the usual name of the unit that the text starts with."""
    match = UNIT.match(text)
    return UNITS[match.lastindex - 1][:2] if match and match.lastindex else (None, "")


def _figures(match: re.Match[str]) -> list[Figure]:
    text, (start, end) = match.string, match.span()
    if match["date"]:
        parts = re.finditer(r"\d+", match[0])
        return [Figure(int(part[0]), start + part.start(), start + part.end(), part[0], kind="date") for part in parts]
    before, after = text[max(0, start - 12) : start], text[end : end + 16]
    kind, unit = ("money", SIGNS[match["sign"]]) if match["sign"] else unit_of(after)
    value, resolution, others = _value(match, before, after)
    if match["short"]:
        scale = SHORT_SCALES[match["short"].lower()]
        if kind == "money" or match["short"] in ("k", "K", "M", "bn", "mil"):
            value, resolution, others = value * scale, resolution * scale, [*others, value]
        else:  # metres or bytes
            end, kind, unit, others = match.start("short"), None, "", [*others, value * scale]
    if match["half"] or (kind == "time" and re.match(r"\s?(?:시간|년|달|개월)\s?반(?!환|복|납)", after)):
        value, others = value + Decimal("0.5"), [*others, value]
    if match["days"]:
        kind, unit = "time", "day"
    elif match["native"] and after.startswith("이"):
        kind, unit = "people", "people"
    elif match["digits"] and not match["sign"]:
        is_year = 1900 <= value <= 2100 and match["digits"].isdigit()
        if re.search(r"[A-Za-z_]$", before) and not re.search(r"(?:\d[a-z]{0,3}|\bx)$", before):
            kind, unit = "name", ""
        elif is_year and (unit == "year" or (not kind and (BEFORE_YEAR.search(before) or AFTER_MONTH.search(before)))):
            kind, unit = "date", ""
        elif value <= 31 and unit in ("", "day") and AFTER_MONTH.search(before):
            kind, unit = "date", ""
    if kind == "people" and (
        re.match(r"\s?(?:friend|guest)", after) or re.search(r"(?i)\bme and |(?:친구|동료)들? ?$", before)
    ):
        others = [*others, value + 1]  # and the speaker
    sign = -1 if match["minus"] or match["owed"] else 1
    spelled = any(match[group] for group in ("english", "sino", "native", "days"))
    readings = tuple(map(_plain, others))
    return [Figure(_plain(sign * value), start, end, text[start:end], unit, kind, spelled, float(resolution), readings)]  # type: ignore[arg-type]


def _value(match: re.Match[str], before: str, after: str) -> tuple[Decimal, Decimal, list[Decimal]]:
    """The number, the size of its last digit, and its other readings."""
    one = Decimal(1)
    if written := match["digits"]:
        value, others = _digits(written)
        if comma := re.match(r",(\d{1,2})(?![\d,])", after):  # "6,1 %" is one number in much of the world
            others.append(value + Decimal(f"0.{comma[1]}"))
        if (whole := re.search(r"(?<![\d,])(\d+),$", before)) and written.isdigit():
            others.append(Decimal(f"{whole[1]}.{written}"))
        if (
            len(written) == 3
            and written.isdigit()
            and (head := re.search(r"(?<!\d)\d{1,3}(?:[\s']\d{3})*[\s']$", before))
        ):
            others.append(Decimal(re.sub(r"\D", "", head[0]) + written))  # 128 000
        if tail := re.match(r"(?:[\s']\d{3})+(?!\d)", after) if written.isdigit() else None:
            others.append(Decimal(written + re.sub(r"\D", "", tail[0])))
        scale = SCALES[match["scale"].lower()] if match["scale"] else 1
        last = one.scaleb(int(value.as_tuple().exponent))
        return value * scale, last * scale, [*others, value] if scale > 1 else others
    if written := match["eastern"] or match["sino"]:
        return _eastern(written)
    if written := match["fraction"]:
        parts = [
            Decimal(part)
            for part in re.findall(r"\d+", unicodedata.normalize("NFKC", re.sub(r"(?=[¼-¾⅓⅔⅛])", " ", written)))
        ]
        return sum(parts[:-2], parts[-2] / parts[-1]), Decimal("0.01"), parts
    if written := match["english"]:
        return _english(written.lower()), one, []
    counts = NATIVE_TENS | NATIVE_ONES | NATIVE_DAYS
    return Decimal(sum(counts[word] for word in re.findall(_either(counts), match["native"] or match["days"]))), one, []


def _digits(written: str) -> tuple[Decimal, list[Decimal]]:
    if re.fullmatch(r"[\d.]+\.\d{3},\d+|\d+(\.\d{3}){2,}", written):
        return Decimal(written.replace(".", "").replace(",", ".")), [
            Decimal(part) for part in written.split(",") if part.count(".") < 2
        ]
    others = [Decimal(part) for part in written.split(",")] if "," in written else []
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written):
        others.append(Decimal(written.replace(".", "")))
    return Decimal(written.replace(",", "")), others


def _eastern(written: str) -> tuple[Decimal, Decimal, list[Decimal]]:
    """Counts by ten thousands: 1억 2천만 is 120,000,000."""
    total = group = Decimal(0)
    pending: Decimal | None = None
    last, big = Decimal(1), 0
    tokens = re.findall(r"[\d,.]*\d(?:[eE][+-]?\d+)?|\S", written)
    for token in tokens:
        if token not in EASTERN:
            pending = Decimal(SINO[token]) if token in SINO else _digits(token)[0]
            last = Decimal(1).scaleb(int(pending.as_tuple().exponent))
            continue
        last *= EASTERN[token]
        if EASTERN[token] < 10**4:
            group += (1 if pending is None else pending) * EASTERN[token]
        else:
            total, group, big = total + (group + (pending or 0) or 1) * EASTERN[token], Decimal(0), EASTERN[token]
        pending = None
    rest = group + (pending or 0)
    if big == 10**8 and group:  # "3억 5천" leaves its 만 unsaid
        return total + rest * 10**4, last * 10**4, [total + rest]
    value = total + rest
    return (
        value,
        last,
        [value / scale for scale in {big, 10**4} if scale and value >= scale]
        + ([value * 10**4] if not big and group >= 1000 else []),
    )


def _english(written: str) -> Decimal:
    total = group = Decimal(0)
    for word in re.findall(r"[a-z]+", written):
        if word == "half":
            group = Decimal("0.5")
        elif word in ENGLISH:
            group += ENGLISH[word]
        elif word in SCALES and SCALES[word] < 1000:
            group = (group or 1) * SCALES[word]
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], Decimal(0)
    return total + group


def _plain(value: Decimal) -> float:
    return int(value) if value == value.to_integral_value() else float(value)
