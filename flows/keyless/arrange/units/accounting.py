"""Whether the words of a question say nothing that its units do not."""

import re
from functools import cache

from flows.keyless.arrange.naming import LEFT_OUT, matters, names_in
from flows.keyless.arrange.question import Question
from flows.keyless.arrange.units.measures import MONEY, Measured
from flows.keyless.arrange.units.products import Product
from flows.keyless.arrange.vocabulary import Words, plain, texts_in, words_in
from renderers.quantities import unit_table
from renderers.quantities.amounts_in_text import PERIOD
from renderers.templates.template import builtin

SHARE = re.compile(
    r"_ (?:[a-z]+ )?(?:of|on|from) (?:an? |my |the )?_|_[가-힣]?(?:의| 중에?) _|(?:[세료]|적립)[은는이가]? _"
)
"""A percentage is a plain factor only where it is said to be of an amount."""
FEE = re.compile(
    r"\bplus\b|\+|\b(?:fees?|shipping|delivery|upfront)\b|\b(?<=[\d_] )down\b"
    r"|배송비|택배비|기본\s?요금|기본료|설치비|가입비"
)
"""An amount that stands alone is added only where the question has one of these."""
DIRECTIONS = "rise rose grow grew drop fall fell gain lose lost cut average avg 늘 줄어 떨어 평균"
"""These change what a percentage means, but a rate is the same rate whether it is gained or lost."""
ASKING = "far range distance rate 거리 꼴 합계 당"
"""More words for what is wanted."""
LINKS = r"(?<=_) (?:x|over|per) (?=_)|(?<=_) (?:[a-z]+ )?(?:left|remaining)\b(?=[,.] | and)|\bpay off\b"
"""Working words, where they only join two amounts or describe one."""
WHOLE = re.compile("total|new|final|keep|get|take|cost|price|pay|owe|with|총|합계|가격|받")
"""These may ask for an amount with its percentage added or taken off."""


def takes_percentages(asked: Question) -> bool:
    """None may be asked for. One may be given, if it is plainly a share of the other amount."""
    if "%" in asked.dimensions_asked or re.search(r"%|[률율](?![가-힣]* ?_)", asked.masked):
        return False
    if not any(one.unit == "%" for one in asked.amounts):
        return True
    is_a_share = SHARE.search(asked.masked) or _share_named(asked)
    return len(asked.amounts) == 2 and bool(is_a_share) and not WHOLE.search(asked.masked.rpartition("_")[2])


def is_accounted_for(asked: Question, read: Measured, found: list[Product]) -> bool:
    """Whether each word is part of a measure, or plain, or the name of a thing."""
    has_share = any(one.unit == "%" for one in asked.amounts)
    harmless = Words.of(
        f"tax {_share_named(asked)} {'interest' * (read.wanted.per == 'year')}" if has_share else DIRECTIONS
    )
    names = names_in(asked, plain(), Words.of(""))
    if not (read.wanted.unit or read.wanted.per) and any(name in _calculations() for name in names):
        return False  # "severance" or "yield" may be all that says what is wanted
    known = plain() | harmless | Words.of(" ".join([*names, ASKING]))
    links = re.compile("|".join([LINKS, *(LEFT_OUT.pattern,) * (not has_share), *(FEE.pattern,) * (len(found) > 1)]))
    for word in words_in(links.sub(" ", asked.masked)):
        is_a_unit = word in ("per", "every", "workday") or unit_table.symbol(word) or PERIOD.fullmatch(word)
        if matters(word) and not (is_a_unit or word in harmless):
            return False
    text = "".join("_" if any(a <= at < b for a, b in read.spans) else letter for at, letter in enumerate(read.text))
    unknown = [word for word in words_in(links.sub(" ", text)) if word not in known or word in ("per", "every")]
    # The units have settled the sum, so a last word or two may name its result: "total earnings", "교통비".
    closing = re.search(r"(?:[,.] |_[가-힣]* )((?:\S+ )?[^\s?]+)\??$", text)
    is_named = len(asked.amounts) > 1 and not has_share and (read.wanted.unit or found[0].unit == MONEY)
    return not unknown or bool(closing and is_named and len(unknown) == 1 and unknown[0] in closing[1])


def _share_named(asked: Question) -> str:
    """The word of a percentage that the question then asks for: "2% salt. Grams of salt?"."""
    given, _, tail = asked.masked.rpartition("_")
    gaps, closing = [*given.split("_"), tail], re.split(r"[,.] ", tail, maxsplit=1)[1:]
    for at, amount in enumerate(asked.amounts):
        beside = re.findall(
            r"[a-z]+", " ".join([*re.findall(r"[a-z ]+$", gaps[at]), re.split("[,.]", gaps[at + 1])[0]])
        )
        for word in beside if amount.unit == "%" and closing else ():
            if word in Words.of(closing[0]) and word not in plain() and (word == "interest" or not matters(word)):
                return str(word)
    return ""


@cache
def _calculations() -> Words:
    return Words.of(texts_in([(one.model_extra or {}).get("title") for one in builtin().values()], {}))
