"""The terms by which text is searched. No dictionary or model is needed."""

import re
from unicodedata import normalize
from zlib import crc32

import Stemmer

_UNSPACED = "가-힣ぁ-ヿ一-鿿"
WORD = re.compile(rf"([{_UNSPACED}]+)|[^\W_{_UNSPACED}]+")
ACCENTS = re.compile("[\u0300-\u036f]")
MARKS = re.compile(r"(?<=\w{2})[⁰¹²³⁴-⁹]+")
"""A footnote's, which would otherwise become a digit of the word."""
FUNCTION_WORDS = re.compile(
    "a|an|the|of|to|in|on|at|by|for|from|with|as|and|or|is|are|was|were|be|been|do|does|did|has|have|had|it|its|"
    "this|that|there|i|me|my|we|our|you|your|s|what|which|who|whom|when|where|why|how|many|much|can"
)
"""In a few pages these are as rare as any word, so their counts cannot show that they mean little."""


def terms(text: str) -> list[int]:
    """Each as a 32-bit hash, so that an index holds no strings."""
    found: list[str] = []
    stem = Stemmer.Stemmer("english").stemWord  # threads may not share one
    for word in WORD.finditer(normalize("NFC", ACCENTS.sub("", normalize("NFKD", MARKS.sub(" ", text)))).casefold()):
        if run := word[1]:
            # Korean joins particles to a word, and words to each other: 연차휴가는 must be found by 휴가를. So each
            # pair of syllables is a term. The first syllable is one too, for words that have only one.
            found += [run[0], *(run[at : at + 2] for at in range(len(run) - 1))]
        elif not FUNCTION_WORDS.fullmatch(word[0]):
            found.append(stem(word[0]))
    return [crc32(term.encode()) for term in found]
