"""Tells when a number fits an input, but means something else."""

import re

from flows.keyless.arrange.question import Question
from flows.keyless.arrange.vocabulary import plain
from flows.prompting import phrases
from renderers.language import english
from renderers.quantities import unit_table
from renderers.templates.template import Slot, Template

ROLES = {
    "tip, 팁": "_ tip, _ gratuity, tip of _",
    "tax, 세금": "_ in tax, _ tax, _ of tax, _ vat, tax of _, tax was _",
    "discount, 할인": "_ off, _ discount, _ coupon, discount of _",
    "down payment": "_ down",
    "each, per": "each paid _, each pays _",
    "end, final, future, goal": "ended with _, end up with _, grew to _",
    "saved, saving": "saved _",
    "profit, 이익": "_ profit, _ in profit, profit of _, profit was _",
}
"""A number in one of these phrases can go only to an input that is known by the word before it."""
SHARE_OF_INCOME = "save _, saving _, spend _, invest _, contribute _, put _"
ASKER_TOO = re.compile(
    r"\b(?:me|myself|i) (?:and|plus|\+) (?:my )?_|_[\w ]{0,16} (?:and|plus) (?:i|me|myself)\b"
    r"|\bwith (?:my )?_ ?(?:other|$|\W)"
    r"|(?:나랑|저랑|나와|저와|나하고)[^_]{0,8}_|(?:친구|동료)들?\s?_\s?(?:이랑|랑|과|와|하고)"
)


def asks_for_another_thing(asked: Question, template: Template) -> bool:
    """ "How long" is not answered by an amount of money."""
    is_money = all(one.get("unit") == "currency" for one in template.outputs if not one.get("hidden"))
    asks_a_count = re.search(r"\bhow many\b(?! (?:dollars|bucks|euros|pounds|won|yen))", asked.masked)
    return bool(template.outputs and is_money and asks_a_count) or not asked.dimensions_asked <= _answers(template)


def plays_another_role(asked: Question, place: int, slot: Slot, template: Template) -> bool:
    """The "$4.80 in tax" is no price, and "save 20%" is no interest rate."""
    unit = asked.amounts[place].unit
    known = f"{slot.label} {slot.cues} {template.keywords if unit == '%' and not slot.per else ''}".casefold()
    if unit == "%" and slot.per == "year" and asked.nearness(place, SHARE_OF_INCOME) == 1:
        return True
    if asked.masked.split("_")[place + 1].strip() in ("of", "of my", "out of"):  # "saved 300 of 500" is a part
        return False
    played = [role for role, cues in ROLES.items() if unit in ("money", "%", "") and asked.nearness(place, cues) == 1]
    return bool(played) and not any(phrases.found(role, known) for role in played)


def counts_no_people(asked: Question, place: int, slot: Slot) -> bool:
    """ "40 shares" and "3 couples" are no number of people."""
    noun = re.match(r" ([a-z]+s)\b", asked.masked.split("_")[place + 1])
    if not noun or asked.amounts[place].unit:
        return False
    return noun[1] not in plain("people", "grammar") and not phrases.found(",".join(slot.cues), noun[1])


def leaves_out_the_asker(asked: Question, place: int) -> bool:
    """ "Me and 3 friends" are four people."""
    at = [match.start() for match in re.finditer("_", asked.masked)][place]
    text = asked.masked[: at + 1] + asked.masked[at + 1 :].replace("_", "#")
    companions = re.search(r"friend|other|mate|colleague|coworker|명", asked.text[asked.amounts[place].start :][:24])
    return bool(companions) and any(match.start() <= at < match.end() for match in ASKER_TOO.finditer(text))


def _answers(template: Template) -> set[str]:
    """The dimensions of what it works out."""
    units = [output.get("unit", "") for output in template.outputs if not output.get("hidden")]
    units += [option["label"] for slot in template.inputs if slot.of == "answer" for option in slot.options or []]
    names = list(map(english, units))
    if template.unit == "" and any("{unit}" in name for name in names):
        return {"%", *unit_table.UNITS} if "%" in names else set(unit_table.UNITS)
    symbols = [unit_table.symbol(name.replace("{unit}", template.unit or "")) or name for name in names]
    return {unit_table.dimension(part) for symbol in symbols for part in (symbol, symbol.partition("/")[0])}
