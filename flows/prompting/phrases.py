"""Finds listed words and phrases in English or Korean text.

A list is written with commas between its phrases. An English word of five letters or more also matches the words that
it begins, so `invest` finds "investing". Korean matches inside words and across spaces. `_` stands for a number.
"""

import re
from functools import cache, lru_cache

FILLER = r"(?:\s*(?:an?|the|my|our|about|around|only|just|of|is|was|were|are)\b)*\s*"


def found(phrases: str, text: str) -> bool:
    """`text` is in lower case."""
    return any(map(_unspaced(text).__contains__, _pieces(phrases))) and bool(pattern(phrases).search(text))


@lru_cache(8)
def _unspaced(text: str) -> str:
    return "".join(text.split())


@cache
def _pieces(phrases: str) -> set[str]:
    """For each phrase, some letters that any match of it holds. Looking for them is far quicker than its pattern."""
    return {max(phrase.split(), key=len) if phrase.isascii() else _unspaced(phrase) for phrase in _listed(phrases)}


def _listed(phrases: str) -> list[str]:
    return sorted(filter(None, map(str.strip, phrases.casefold().split(","))), key=len, reverse=True)


@cache
def pattern(phrases: str) -> re.Pattern[str]:
    return re.compile("|".join(map(_phrase, _listed(phrases))) or "(?!)")


def _phrase(phrase: str) -> str:
    if not phrase.isascii():
        return r"\s?".join(map(re.escape, phrase.replace(" ", "")))
    body = re.escape(phrase).replace(r"\ _", FILLER + "_").replace(r"\ ", r"[\s-]+")
    last_word = re.search("[a-z]*$", phrase)
    ending = "" if not last_word or not 0 < len(last_word[0]) < 5 else rf"(?:s|e?d|es|ly|{phrase[-1]}?ing)?(?![a-z])"
    return ("(?<![a-z])" if phrase[0].isalpha() else "") + body + ending
