"""Countries by their names and codes, and their outlines, which web/outlines.mjs draws."""

import json
from functools import cache, lru_cache
from typing import Any

from babel import Locale
from babel.core import get_global
from babel.localedata import exists

from renderers.bundles import bundle
from renderers.geography.gazetteer import key_of


@cache
def outlines() -> list[Any]:
    """Each has a `code`, a `name`, and `rings` of x and y in turn, each as a step from the one before."""
    return list(json.loads(bundle("countries.json")))


def code_of(name: object, language: str) -> str | None:
    """The two-letter ISO code for a name in English or in this language, or for any ISO code."""
    return _codes(language.partition("-")[0]).get(key_of(str(name)))


@lru_cache(16)
def _codes(language: str) -> dict[str, str]:
    codes = {key_of(one["name"]): one["code"] for one in outlines()}
    codes |= {key_of(alias): to[0] for alias, to in get_global("territory_aliases").items() if len(to) == 1}
    for locale in ("en", language if exists(language) else "en"):
        for code, name in Locale(locale).territories.items():
            codes |= {key_of(name): code, key_of(code): code} if code.isalpha() else {}
    return codes
