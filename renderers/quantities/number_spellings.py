"""The ways in which a number is written, each as a pattern and its reader: digits, fractions, English and Korean."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple
from unicodedata import normalize


class Reading(NamedTuple):
    value: Decimal
    resolution: Decimal = Decimal(1)
    """The size of its last written digit."""
    others: tuple[Decimal, ...] = ()
    """What else it could mean."""

    def times(self, scale: int) -> "Reading":
        return Reading(self.value * scale, self.resolution * scale, (*self.others, self.value))


def either(words: Iterable[str]) -> str:
    return "(?:" + "|".join(map(re.escape, sorted(words, key=len, reverse=True))) + ")"


def _counted(words: str, first: int = 1, step: int = 1) -> dict[str, int]:
    return {word: first + index * step for index, group in enumerate(words.split()) for word in group.split("|")}


WORDS = _counted("zero one two three four five six seven eight nine ten eleven twelve", 0)
WORDS |= _counted("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", 13)
WORDS |= _counted("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "lakh": 10**5, "million": 10**6}
SCALES |= {"crore": 10**7, "billion": 10**9, "trillion": 10**12}
POWERS = {sign: 10**power for sign, power in _counted("십 백 천|千 만|万").items()}
POWERS |= {"억": 10**8, "億": 10**8, "亿": 10**8, "조": 10**12}
SINO_DIGITS = _counted("일 이 삼 사 오 육 칠 팔 구")
ONES = _counted("한|하나 두|둘 세|셋|석 네|넷 다섯 여섯 일곱 여덟 아홉")
TENS = _counted("열 스물|스무 서른 마흔 쉰 예순 일흔 여든 아흔", 10, 10)
DAY_COUNTS = _counted("이틀 사흘 나흘 닷새", 2) | {"열흘": 10, "보름": 15}

# Patterns for re.VERBOSE. Every repeat of a group is bounded, so that a long list costs linear time.
DOTTED = r"\d{1,3} (?: (?:\.\d{3}){1,6} ,\d+ | (?:\.\d{3}){2,6} )"
# A plain space may also stand between two numbers, so it joins groups only in front of decimals or a unit's sign.
SPACED = r"""\d{1,3} (?: (?:[\u00a0\u202f'’]\d{3}){1,6} (?:[.,]\d+)?
                    | (?:[ ]\d{3}){1,6} (?: ,\d\d?(?!,?\d) | (?=\s?€(?!\s?\d)) ) ) (?!\d)"""
DECIMAL_COMMA = r"(?<![\d,]) \d+ ,\d\d? (?=\s?[%€])"
DIGITS = rf"""(?:
    {DOTTED}                                                         # 1.234,56
  | {SPACED}                                                         # 1 234,56
  | {DECIMAL_COMMA}                                                  # 6,1 %
  | \d{{1,3}} (?:,\d\d){{0,4}} (?:,\d{{3}}){{1,12}} (?!\d) (?:\.\d+)?  # 1,234.56 and 12,34,567
  | \d+ (?:\.\d+)? (?:[eE][+-]?\d\d?(?!\d))?
  | (?<![\w.]) \.\d+
)"""
FRACTION = r"(?:\d{1,6}\s)? (?<![\d/]) [1-7]/(?:[2-8]|16) (?![\d/]) | (?:\d{1,6}\s?)? [¼½¾⅓⅔⅛]"

WORD = either([*WORDS, *SCALES.keys() - {"grand"}]) + r"\b"
ENGLISH = rf"""
    \b (?: (?:half\s)? a\s {either(SCALES)}\b | {WORD} )
    (?: [\s-]{WORD} | \sgrand\b | (?<=red|and|ion) \sand\s {WORD} ){{0,12}}
"""

POWER = r"(?: [십백천千]?[만万억億亿] | [십백천千] | 조(?=\s?[\d원달]) ) (?!큼)"
EASTERN = rf"""
    {DIGITS} \s? (?:{POWER})+
    (?:                                                              # 12만 8천, but not the list 30만 20만
        (?! (?<=만)\s?[\d,.십백천]+[만억] | (?<=억)\s?[\d,.십백천]+억 | (?<=천)\s?[\d.]+천 ) \s? {DIGITS} (?:{POWER})+
      | \s? [십백천]만? (?=\s?원)
    ){{0,6}}
    (?: \d{{1,4}} (?![\d,.]) | \s?\d[\d,]{{0,4}} (?=\s?원) )?          # 12만8000
"""
# Spelled in Hangul, a number looks like the start of many other words, so it counts only before its unit.
SINO = rf"""
    (?: (?:{either(SINO_DIGITS)}? [십백천만억] \s?){{1,12}} {either(SINO_DIGITS)}?
      | {either(SINO_DIGITS)} (?=\s?(?:년|개월|퍼센트|주일)) )
    (?= \s? (?:원|달러|엔|유로|퍼센트|프로|년|개월|주일|명|킬로) )
"""
COUNTER = "명|사람|개|달|시간|살|번|잔|마리|장|권|병|대|배|그릇|판|조각|가지|곳|끼|컵|바퀴|봉지|상자|박스|주"
NATIVE = rf"""
    (?: {either(TENS)}? {either(ONES)} | {either(TENS)} )
    (?= \s?(?:{COUNTER}) | (?<=[둘셋넷섯곱덟홉])(?:이|\b) | 이서 )
"""


def digits(written: str) -> Reading:
    if re.search(r"[\s'’]|^\d+,\d\d?$", written):
        written = re.sub(r"[\s'’]", "", written).replace(",", ".")
    others = [Decimal(part) for part in written.split(",") if part.count(".") < 2] if "," in written else []
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written):
        others.append(Decimal(written.replace(".", "")))
    is_dotted = re.fullmatch(DOTTED, written, re.VERBOSE)
    value = Decimal(written.replace(".", "").replace(",", ".") if is_dotted else written.replace(",", ""))
    return Reading(value, Decimal(1).scaleb(int(value.as_tuple().exponent)), tuple(others))


def fraction(written: str) -> Reading:
    parts = [Decimal(part) for part in re.findall(r"\d+", normalize("NFKC", re.sub("(?=[¼-¾⅓⅔⅛])", " ", written)))]
    return Reading(sum(parts[:-2], parts[-2] / parts[-1]), Decimal("0.01"), tuple(parts))


def english(written: str) -> Reading:
    total = group = Decimal(0)
    for word in re.findall(r"[a-z]+", written.lower()):
        if word == "half":
            group = Decimal("0.5")
        elif word in WORDS:
            group += WORDS[word]
        elif word in SCALES and SCALES[word] < 1000:
            group = (group or Decimal(1)) * SCALES[word]
        elif word in SCALES:
            total, group = total + (group or 1) * SCALES[word], Decimal(0)
    return Reading(total + group)


def eastern(written: str) -> Reading:
    """Counts by ten thousands: 1억 2천만 is 120,000,000."""
    total = group = Decimal(0)
    pending: Decimal | None = None
    last, section = Decimal(1), 0
    for token in re.findall(rf"{DIGITS}|[^\s,]", written, re.VERBOSE):
        if token not in POWERS:
            pending, last, _ = Reading(Decimal(SINO_DIGITS[token])) if token in SINO_DIGITS else digits(token)
            continue
        last *= POWERS[token]
        if POWERS[token] < 10**4:
            group += (1 if pending is None else pending) * POWERS[token]
        else:
            section = POWERS[token]
            total, group = total + (group + (pending or 0) or 1) * section, Decimal(0)
        pending = None
    rest = group + (pending or 0)
    if section == 10**8 and group:  # "3억 5천" leaves its 만 unsaid
        return Reading(total + rest * 10**4, last * 10**4, (total + rest,))
    value = total + rest
    others = [value / scale for scale in {section, 10**4} if scale and value >= scale]
    if not section and group >= 1000:  # and so may "연봉 5천"
        others.append(value * 10**4)
    return Reading(value, last, tuple(others))


def native(written: str) -> Reading:
    counts = TENS | ONES | DAY_COUNTS
    return Reading(Decimal(sum(counts[word] for word in re.findall(either(counts), written))))
