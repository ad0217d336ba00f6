"""Tells when a question differs in substance from a template, though all its numbers fit."""

import re
from collections.abc import Collection

from flows.keyless.arrange import words
from flows.keyless.arrange.question import Question
from flows.prompting import phrases
from renderers.language import english
from renderers.quantities import unit_table
from renderers.templates.template import Slot, Template

TWISTS = [
    "tax, vat, gst, 세금, 부가세, 세후",
    "tip, tipping, gratuity, 팁, 봉사료",
    "discount, coupon, voucher, rebate, 할인, 쿠폰",
    "fee, surcharge, commission, 수수료",
    "shipping, 배송비",
    "insurance, pmi, escrow, hoa, 보험",
    "inflation, real terms, 물가",
    "down payment, trade-in, 선수금, 계약금",
    "interest, 이자, 금리",
    "overtime, 야근",
    "dividend, 배당",
    "employer match, company match, matching",
    "penalty, 위약금, 중도",
    "biweekly, bi-weekly, fortnight, 격주",
    "half, halved, 절반, 반값, 반만, 반은",
    "twice, double, times as, 두 배",
    "triple, thrice, a third, a quarter of",
    "round trip, round-trip, return trip, 왕복",
    "except, excluding, apart from, other than, but one, doesn't pay, isn't paying, not paying, didn't, "
    "빼고, 제외, 안 내, 안 먹, 안 마",
    "uneven, unequal, pays more, pays less, ratio, 더 내, 덜 내, 차등",
    "remaining, left over, is left, are left, have left, the rest, change back, 나머지, 남은, 거스름",
    "more than, less than, fewer, how many more, how much more, how much less, difference, compared, versus, "
    "vs, 보다, 차이",
    "variable rate, adjustable, 변동 금리",
    "each way, there and back",
    "quarterly, 분기",
    "annual payment, yearly payment, annual installment, pay a year, pay per year, pay each year",
    "first year, first month, first payment, 첫 달, 첫해",
]
"""Each changes a calculation. A template that never mentions one has no room for it."""
CALCULATING = re.compile(
    r"calculat|comput|figure|work$|estimat|slider|tool|explain|model$|interactive|설명|입체|모형|모습|per$"
    r"|much$|many$|should$|계산|구해|도와|얼마"
)
ROLES = {
    "tip, 팁": "_ tip, _ gratuity, tip of _",
    "tax, 세금": "_ in tax, _ tax, _ of tax, _ vat, tax of _, tax was _",
    "discount, 할인": "_ off, _ discount, _ coupon, discount of _",
    "down payment": "_ down",
    "saved, saving": "saved _",
    "profit, 이익": "_ profit, _ in profit, profit of _, profit was _",
}
"""A number in one of these phrases can go only to an input that is known by the word before it."""
SHARE_OF_INCOME = "save _, saving _, spend _, invest _, contribute _, put _"
INCLUDED = "_ including, _ includes, _ which includes, already includ, _ 포함 _, _ 포함해서 _, _ 포함된"
WAIVED = re.compile(r"(?:\b(?:no|without|before|ignor\w+|including|includes|with the|pre)[\s-](?:\w+\s)?)$")
WAIVED_AFTER = re.compile(r"\s?[은는이가도]?\s?(?:없|포함|무시|전\b|free\b|included\b)")
ASKER_TOO = re.compile(
    r"\b(?:me|myself|i) (?:and|plus|\+) (?:my )?_|_[\w ]{0,16} (?:and|plus) (?:i|me|myself)\b"
    r"|\bwith (?:my )?_ ?(?:other|$|\W)"
    r"|(?:나랑|저랑|나와|저와|나하고)[^_]{0,8}_|(?:친구|동료)들?\s?_\s?(?:이랑|랑|과|와|하고)"
)


def differs(asked: Question, template: Template, given: Collection[str]) -> bool:
    """`given` names the inputs that the question has set."""
    vocabulary = _own_words(template)[0]
    for twist in TWISTS:
        mentions = [
            match
            for match in phrases.pattern(twist).finditer(asked.masked)
            if not WAIVED.search(asked.masked[: match.start()]) and not WAIVED_AFTER.match(asked.masked, match.end())
        ]
        if not mentions:
            continue
        takers = [slot for slot in template.inputs if slot.max and phrases.found(twist, " ".join(slot.cues))]
        unset = takers and all(slot.name not in given and slot.value == 0 for slot in takers)
        if not phrases.found(twist, vocabulary) or (unset and given):
            return True
    has_percent = any(amount.unit == "%" for amount in asked.amounts)
    if has_percent and phrases.found(INCLUDED, asked.masked) and not phrases.found(INCLUDED, vocabulary):
        return True
    return not asked.dimensions_asked <= _answers(template)


def plays_another_role(asked: Question, place: int, slot: Slot, template: Template) -> bool:
    """The "$4.80 in tax" is no price, and "save 20%" is no interest rate."""
    unit = asked.amounts[place].unit
    known = f"{slot.label} {slot.cues} {template.keywords if unit == '%' else ''}".casefold()
    if unit == "%" and slot.per == "year" and asked.nearness(place, SHARE_OF_INCOME) == 1:
        return True
    played = [role for role, cues in ROLES.items() if unit in ("money", "%") and asked.nearness(place, cues) == 1]
    return bool(played) and not any(phrases.found(role, known) for role in played)


def leaves_out_the_asker(asked: Question, place: int) -> bool:
    """ "Me and 3 friends" are four people."""
    at = [match.start() for match in re.finditer("_", asked.masked)][place]
    text = asked.masked[: at + 1] + asked.masked[at + 1 :].replace("_", "#")
    companions = re.search(r"friend|other|mate|colleague|coworker|명", asked.text[asked.amounts[place].start :][:24])
    return bool(companions) and any(match.start() <= at < match.end() for match in ASKER_TOO.finditer(text))


def strange_words(asked: Question, template: Template) -> tuple[int, int]:
    """How many of the question's words the template never uses, and how many it does."""
    vocabulary = " ".join(_own_words(template))
    named = set(re.findall(r"[a-z]{3,}|[가-힣]{2,}|[^\W\d_a-z가-힣]+", asked.masked))
    named = {word for word in named if not (words.is_request(word) or word in words.LINKING or CALCULATING.match(word))}
    named = {word for word in named if not unit_table.symbol(word)}
    known = sum(word[: 5 if word.isascii() else 2] in vocabulary for word in named)
    is_converter = any(slot.of == "answer" for slot in template.inputs)
    return len(named) - known, known + is_converter * len(asked.units_named)


def _own_words(template: Template) -> tuple[str, str]:
    """All that it says, and apart from that its keywords, which only find it."""
    dumped = template.model_dump_json(exclude={"cases", "unless", "unlike", "keywords"})
    return dumped.casefold(), " ".join(template.keywords).casefold()


def _answers(template: Template) -> set[str]:
    """The dimensions of what it works out."""
    outputs = (template.model_extra or {}).get("outputs", [])
    units = [output.get("unit", "") for output in outputs if not output.get("hidden")]
    units += [option["label"] for slot in template.inputs if slot.of == "answer" for option in slot.options or []]
    names = list(map(english, units))
    if template.unit == "" and any("{unit}" in name for name in names):
        return {"%", *unit_table.UNITS} if "%" in names else set(unit_table.UNITS)
    symbols = [unit_table.symbol(name.replace("{unit}", template.unit or "")) or name for name in names]
    return {unit_table.dimension(part) for symbol in symbols for part in (symbol, symbol.partition("/")[0])}
