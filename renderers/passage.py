"""A passage of a document, and whether a quotation is in it."""

import re
from dataclasses import dataclass
from unicodedata import normalize

from renderers.language import pick

TELLING = re.compile(r"[^\W_]|(?<=\d)[.,](?=\d)|(?<!\w)[-−](?=\d)|[%$€£¥₩<>]")
"""What two texts must agree in. Spaces and punctuation differ with how a file was typeset."""
OMISSION = re.compile(r"\[?(?:…|\.\.\.)\]?")


@dataclass(frozen=True)
class Passage:
    key: str
    """What a model cites it by."""
    file: str
    text: str
    page: int = 0
    """From 1, if its file has pages or slides."""
    heading: str = ""
    table: int = 0
    """Which of its file's tables it is part of, from 1."""

    def place(self, language: str = "en") -> str:
        if not self.page:
            return ", ".join(filter(None, [self.file, self.heading]))
        if self.file.lower().endswith(".pptx"):
            return pick(language, en=f"{self.file}, slide {self.page}", ko=f"{self.file}, 슬라이드 {self.page}")
        return pick(language, en=f"{self.file}, page {self.page}", ko=f"{self.file}, {self.page}쪽")

    def has(self, quotation: str) -> bool:
        return bool(spans(quotation, f"{self.heading}\n{self.text}"))


def spans(quotation: str, text: str) -> list[tuple[int, int]]:
    """Where each part of a quotation stands, in order. An ellipsis divides its parts. Empty if any is missing."""
    squeezed, places = _squeezed(text)
    found, at = [], 0
    for part in filter(None, (_squeezed(one)[0] for one in OMISSION.split(normalize("NFC", quotation)))):
        while (at := squeezed.find(part, at)) >= 0:
            start, end = places[at], places[at + len(part) - 1] + 1
            if not (_splits(text, start) or _splits(text, end)):
                break
            at += 1
        else:
            return []
        found.append((start, end))
        at += len(part)
    return found


def _squeezed(text: str) -> tuple[str, list[int]]:
    """The telling characters, and where each came from."""
    signs = [(one, at.start()) for at in TELLING.finditer(text) for one in normalize("NFKC", at[0]).casefold()]
    return "".join(sign for sign, _ in signs).replace("−", "-"), [place for _, place in signs]


def _splits(text: str, at: int) -> bool:
    """ "5 days" is not in "25 days", nor "paid leave" in "unpaid leave"."""
    inside = r"(?<=\d)[.,]?\d|(?<=\d[.,])\d|(?<=[A-Za-z])[A-Za-z]"
    return bool(re.compile(inside).match(text, at))
