"""Which language a widget speaks."""

import re

SCRIPTS = {"ko": re.compile("[가-힣]"), "ja": re.compile("[ぁ-ヿ]"), "zh": re.compile("[一-鿿]")}
TAG = re.compile(r"[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?", re.IGNORECASE | re.ASCII)


def language_of(text: str) -> str:
    """The language that a text's script gives away, else English. A word or two of another script do not count."""
    text = text[:2000] + text[2000:][-2000:]
    latin = len(re.findall(r"(?<![\w\"])[a-z]{2,}(?![\w\"])", text))
    words = {tag: len(script.findall(text)) for tag, script in SCRIPTS.items()}
    return next(
        (tag for tag, letters in words.items() if letters and letters * 2 > latin and (letters > 5 or latin < 3)), "en"
    )


def pick(language: str, **texts: str) -> str:
    """The text in that language, else the English one."""
    return texts.get(language.partition("-")[0].lower(), texts["en"])


def english(text: str | dict[str, str]) -> str:
    """A template's text, which may be given in several languages."""
    return text if isinstance(text, str) else text.get("en") or next(iter(text.values()))
