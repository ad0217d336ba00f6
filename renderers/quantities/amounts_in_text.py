"""Reads numbers together with their units: "$3.60 a gallon", "5 ft 9 in", "시속 90", "월 30만 원"."""

import math
import re
from dataclasses import dataclass, replace
from itertools import pairwise

from renderers.quantities import numbers_in_text, unit_table
from renderers.quantities.numbers_in_text import Figure


@dataclass(frozen=True)
class Quantity:
    value: float
    start: int
    end: int
    """With `start`, the span of the number and its unit."""
    unit: str = ""
    """A symbol of `measures`, `money`, `%`, `people`, `date`, or nothing."""
    per: str = ""
    """A symbol of `measures`, `each`, or nothing."""
    currency: str = ""
    others: tuple[float, ...] = ()
    """What else the number could mean."""

    @property
    def rate(self) -> str:
        return f"{self.unit}/{self.per}" if self.per else self.unit

    def to(self, unit: str) -> float | None:
        """The value in a unit such as `years` or `km/h`, or None if it is something else."""
        target = unit_table.symbol(unit)
        if not (target and self.unit):
            return None
        return unit_table.convert(self.value, self.rate if "/" in target else self.unit, target)


def _any(**patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in patterns.items()), re.IGNORECASE)


PERIOD = _any(
    hour=r"\bhourly\b|시급|시간\s?당|[1한]\s?시간에",
    day=r"\bdaily\b|\b(?:a|per|each|every) day\b|매일|일당|일급|하루(?!\s?(?:만에|동안))",
    week=(
        r"(?<!bi-)\bweekly\b|\b(?:a|per|each|every) week\b|매주|주급|주당(?=\s?\d+\s?시간)"
        r"|(?<![가-힣\d])(?:일주일에|[1한]\s?주일?에|주(?=\s?\d))"
    ),
    fortnight=r"\bbi-?weekly\b|\bfortnightly\b|\bevery (?:two|2|other) weeks?\b|격주|2주마다",
    month=(
        r"\bmonthly\b|\b(?:a|per|each|every) month\b|매달|매월|다달이|월급|월세|(?<![가-힣\d])(?:[1한]\s?달에"
        r"|한\s?달(?=\s?[가-힣]*\s?\d)(?!\s?(?:동안|만에|뒤|후))|달에|월(?![요말초]))"
    ),
    quarter=r"\bquarterly\b|분기마다|매\s?분기",
    year=(
        r"\byearly\b|\bannual(?:ly)?\b|\b(?:a|per|each|every) year\b|\bsalary\b|매년|해마다|연봉|연간"
        r"|(?<![가-힣\d])(?:[1일]\s?년에|연(?=\s|\d|이율|금리|소득|매출|수익|복리))"
    ),
)
PER = re.compile(r"\s*(?:/|(?:per|an?|each|every|for each|for every)\s)\s*", re.IGNORECASE)
EACH = re.compile(r"\s*(?:each\b|apiece\b|a (?:head|piece|pop|person|night|share|ticket)\b|씩)", re.IGNORECASE)
ADVERB = re.compile(
    r"\s*(?:hourly|daily|weekly|bi-?weekly|fortnightly|monthly|quarterly|yearly|annual(?:ly)?|every (?:two|2"
    r"|other) weeks?)\b",
    re.IGNORECASE,
)
LATER_PERIOD = re.compile(
    r"(?: [a-z]+s| on [a-z]+) (?:a|per|each|every) (?:day|week|month|year)\b"
    r"|(?: [a-z]+)?(?: at the end of)? (?:each|every) (?:day|week|month|year)\b"
    r"|짜리[을를]?\s?(?:[가-힣]+\s)?매[일주달월]",
    re.IGNORECASE,
)
"""The period of "30 pages a day" and "$45 on food a week"."""
BY = re.compile(r"\s?(?:by|[x×])\s?", re.IGNORECASE)
KOREAN_PER = re.compile(
    r"(?<![\d.,])(?:[1한]\s?)?([A-Za-z가-힣²]{1,6}?)\s?당\s?(?:[가-힣]+\s)?$"
    r"|(?<![\d.,])[1한]\s?([A-Za-z가-힣]{1,4})에\s?$"
)
LEADS = {
    "시속": ("km", "hour"),
    "초속": ("m", "s"),
    "연비": ("km", "L"),
    "전비": ("km", "kWh"),
    "섭씨": ("°C", ""),
    "화씨": ("°F", ""),
}
LEAD = re.compile(rf"({'|'.join(LEADS)})[은는이가]?\s?$")
SMALLER = {"ft": "in", "lb": "oz", "st": "lb", "hour": "min", "min": "s", "year": "month"}
SPAN = re.compile(
    r"(?:(?<=\bfor )|(?<=\bover )|(?<=\bafter )|(?<=\bin )|(?<=\bwithin ))(?:an?|a (?:whole|full)) (?=year"
    r"|month|week|day|hour)"
    r"|(?:(?<=\bin )|(?<=\bmake ))an? (?=mile|foot|yard|inch|pound|ounce|cup|gallon|pint|quart|lit[er]{2}"
    r"|met[er]{2}|kilo|stone"
    r"|acre|\w+spoon)"
    r"|(?P<half>\bhalf an? (?=year|hour)|(?<![가-힣])반\s?(?=년))|(?<![가-힣])일(?=주일(?!에))",
    re.IGNORECASE,
)
CLOCK = re.compile(r"(?<![\d:])\d{1,2}(?::[0-5]\d){1,2}(?![\d:])")
NOT_A_NUMBER = re.compile(
    r"\b401\s?\(?k\)?|\b3-?d\b|\b1\s?rm|\bone[ -]rep\b|\b50/30/20\b|\brule of 72\b|\b1/n\b|[12]차\s?방정식|72의"
    r"|\b(?:each|which|the|this|that|every|is|does|for|new|old|quick|no) one\b(?! (?:year|month|week|day|hour"
    r"|mile|hundred|thousand|million))"
    r"|(?<![\d가-힣])(?:[1한]\s?(?:인|사람|명|개|장|잔|병|권)\s?(?:당|에|앞|[이은]\s(?=얼마|내|낼|부담))"
    r"|하나[에당]|한\s?(?:변|잔)(?=[이의]?\s(?:[가-힣]+\s)?\d)|둘 중|두 배(?=[가로]?\s?[되돼불]))"
    r"|\bevery (?:two|2) weeks|2주마다"
    r"|\bl ?/ ?100 ?km|\bone[ -]way\b",
    re.IGNORECASE,
)
RACE = re.compile(r"\b(?:ran|pace|race|jog\w*|marathon)\b|\dk run\b(?![ -]rate)|페이스|달리기", re.IGNORECASE)
NO_UNIT = re.compile(r"인분|인\s(?!가[구족]|기준|식사)|일\s?(?:때|경우)")
"""Korean endings that are spelled like "people" and "days"."""
PAY = re.compile(r"(?:연봉|월급)[은이]?\s?$")
"""Koreans give pay in ten thousands and leave the 만 unsaid."""
MULTIPLES = re.compile(r"\b(?:double|twice|triple|thrice|half|times as)\b|[두세네]\s?배|절반|반값|반만", re.IGNORECASE)
"""Words that multiply an amount, and are no amount themselves."""
CENTS = re.compile(r"\s?(?:cents?\b|¢|(?P<pence>p\b|pence\b))")


def quantities(text: str) -> list[Quantity]:
    """Every number that stands for an amount of something, in order."""
    skipped = {at for match in NOT_A_NUMBER.finditer(text) for at in range(*match.span())}
    found: list[Quantity] = []
    for figure in _figures(text):
        end = found[-1].end if found else 0
        if figure.kind == "name" or figure.start < end or figure.start in skipped:
            continue
        quantity = _with_unit(figure, text)
        if found and (joined := _joined(found[-1], quantity, text)):
            found[-1] = joined
        elif not _names_a_period(quantity, text):
            found.append(_with_per(quantity, text, text[max(end, quantity.start - 40) : quantity.start]))
    for at in reversed(range(len(found) - 1)):  # both sides of "12 by 14 ft" are in feet
        side, other = found[at : at + 2]
        if not side.unit and unit_table.dimension(other.rate) == "length" and BY.fullmatch(text, side.end, other.start):
            found[at] = replace(side, unit=other.unit)
    for at, (pay, other) in enumerate(pairwise(found), 1):  # both of "연봉 4200에서 4550" leave the 만 unsaid
        is_alike = (
            not other.unit and other.value < 20_000 and text[pay.end : other.start].strip() in ("에서", "->", "→")
        )
        if is_alike and pay.others == (pay.value / 10_000,):
            found[at] = replace(other, value=other.value * 10_000, others=(other.value,))
    return found


def _figures(text: str) -> list[Figure]:
    """Besides numbers, "for a year" and times on a stopwatch."""
    spans = [Figure(0.5 if match["half"] else 1, *match.span(), match[0]) for match in SPAN.finditer(text)]
    clocks = []
    for match in CLOCK.finditer(text):
        seconds = sum(int(part) * 60**place for place, part in enumerate(reversed(match[0].split(":"))))
        others = (seconds,) if match[0].count(":") == 1 else ()  # 3:45 may be hours and minutes
        clocks.append(Figure(seconds / 60, *match.span(), match[0], "minute", "time", others=others))
    return sorted([*clocks, *spans, *numbers_in_text.read(text)], key=lambda figure: figure.start)


def _with_unit(figure: Figure, text: str) -> Quantity:
    bare = Quantity(figure.value, figure.start, figure.end, others=figure.others)
    written = numbers_in_text.UNIT.match(text, figure.end)
    end = written.end() if written and numbers_in_text.unit_of(written[0])[0] == figure.kind else figure.end
    if ":" in figure.text:
        return replace(bare, unit="min")
    if figure.kind == "money":
        return replace(bare, unit="money", currency=figure.unit, end=end)
    if figure.kind == "percent":
        return replace(bare, unit="%", end=end)
    if NO_UNIT.match(text, figure.end):
        return bare
    if figure.kind == "people":
        return replace(bare, unit="people", end=end)
    if figure.kind in ("date", "ordinal"):
        return replace(bare, unit="date", end=end)
    if re.fullmatch(r"\d\d?k", figure.text, re.IGNORECASE) and RACE.search(text, max(0, end - 80), end + 80):
        return replace(bare, value=figure.value / 1000, unit="km")
    if not figure.kind and 100 <= figure.value < 10_000 * 2 and PAY.search(text, max(0, end - 14), figure.start):
        return replace(bare, value=figure.value * 10_000, others=(figure.value,))
    if cents := CENTS.match(text, figure.end):
        currency = "GBP" if cents["pence"] else "USD"
        return replace(bare, value=figure.value / 100, unit="money", currency=currency, end=cents.end())
    named = unit_table.name_at(text, figure.end + (text[figure.end : figure.end + 1] in (" ", "-")))
    if named and named[0] in ("°C", "°F") and re.match("로", text[named[1] :]):  # "화씨 98.6 섭씨로" asks for °C
        named = None if text[figure.end] == " " else named
    if named and not re.match(r" [A-Za-z]:", text[figure.end : figure.end + 3]):  # the "y:" of a list is no year
        unit, _, per = named[0].partition("/")
        half = figure.value % 1 == 0.5 and re.match(r"\s?반", text[named[1] : named[1] + 2])  # it is in the value
        bare = replace(bare, unit=unit, per=per, end=named[1] + (half.end() if half else 0))
    elif figure.kind == "time" and figure.spelled:
        bare = replace(bare, unit=figure.unit)
    if lead := LEAD.search(text, max(0, figure.start - 6), figure.start):
        unit, per = LEADS[lead[1]]
        bare = replace(bare, unit=unit if bare.unit in ("", "kilo", "°") else bare.unit, per=bare.per or per)
    return bare


def _joined(first: Quantity, second: Quantity, text: str) -> Quantity | None:
    """5 ft 9 in, or 1시간 30분, as one quantity."""
    smaller = SMALLER.get(first.unit)
    if first.unit == "hour" and text[second.start : second.end].endswith(f"{second.value}m"):  # 2h 45m
        second = replace(second, unit="min")
    implied = not second.unit and second.value < {"ft": 12, "st": 14, "hour": 60}.get(first.unit, -math.inf)
    gap = text[first.end : second.start].strip()
    is_apart = gap and (gap != "and" or unit_table.dimension(first.unit) != "time")
    if not smaller or first.per or is_apart or not (second.unit == smaller or (implied and not gap)):
        return None
    whole = (unit_table.convert(first.value, first.unit, smaller) or 0) + second.value
    return _with_per(Quantity(round(whole, 9), first.start, second.end, smaller), text, "")


def _names_a_period(quantity: Quantity, text: str) -> bool:
    """The 한 달 of "한 달에 얼마" and the 1L of "1L당" are no amounts."""
    if quantity.value != 1 or quantity.unit in ("money", "%", ""):
        return False
    after = text[quantity.end : quantity.end + 5]
    if quantity.unit == "year":
        return after.startswith("에 ")
    return bool(re.match(r"\s?당|에(?!서)|\s?(?:이자|월급|생활비|식비|전기|요금|비용)", after))


def _with_per(quantity: Quantity, text: str, before: str) -> Quantity:
    if quantity.per or quantity.unit in ("date", "people"):
        return quantity
    if link := PER.match(text, quantity.end):
        if named := unit_table.name_at(text, link.end()):
            return replace(quantity, per=named[0], end=named[1])
        if noun := re.match(r"(?:/|\s?per\s)[^\W\d]+", text[quantity.end : quantity.end + 24]):
            return replace(quantity, per="each", end=quantity.end + noun.end())
    adverb = quantity.unit not in ("month", "year") and ADVERB.match(text, quantity.end)  # not "10 years monthly"
    if adverb and (period := PERIOD.search(adverb[0])):
        if not quantity.unit and period.lastgroup == "month" and text.startswith(" payments", adverb.end()):
            return replace(quantity, unit="month", end=adverb.end())
        return replace(quantity, per=period.lastgroup or "", end=adverb.end())
    if (korean := KOREAN_PER.search(before)) and not re.search("배당|수당|식당|적당|해당|일당|할당", korean[0]):
        name = korean[1] or korean[2]
        return replace(
            quantity, per="each" if name == "주" and quantity.unit == "money" else unit_table.symbol(name) or "each"
        )
    later = quantity.unit in ("money", "") and LATER_PERIOD.match(text, quantity.end)
    if later and (period := PERIOD.search(later[0])):
        return replace(quantity, per=period.lastgroup or "")
    if earlier := _period_before(quantity, before):
        return replace(quantity, per=earlier)
    is_each = EACH.match(text, quantity.end) and quantity.unit in ("money", "")
    return replace(quantity, per="each") if is_each else quantity


def _period_before(quantity: Quantity, before: str) -> str | None:
    """The period of "a monthly fee of $5" and "매달 30만 원", but not that of "the monthly payment on $5,000"."""
    clause = re.split(r"[,.;?!]\s|\b(?:on|for|if|and|with|at|from|to|in|over|after|when|be)\b|얼마", before)[-1]
    periods = list(PERIOD.finditer(clause + "0"))
    if not periods or len(clause[periods[-1].end() :].split()) > 3 or re.search(r"compound|복리", clause):
        return None
    period = periods[-1].lastgroup or ""
    if unit_table.dimension(quantity.unit) == "time":
        return (
            period
            if unit_table.SIZES[quantity.unit][1] * quantity.value <= unit_table.SIZES[period][1] / 1.01
            else None
        )
    if quantity.unit == "%" and re.search(r"salary|월급|연봉|월세|시급|payment", clause, re.IGNORECASE):
        return None
    return period
