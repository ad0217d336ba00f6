"""Decides whether a hyphen that ends a printed line belongs to its word, by how the document spells elsewhere.

`develop-ment` loses it, and `non-operational` and `B-52` keep it. In a document that is seen to break words,
a second half that is no word elsewhere counts as a syllable. Otherwise the hyphen stays as it was printed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from sources.documents.reading.pieces import Piece

_BROKEN = re.compile(r"\b(\w+)\xad(?=(\w+))")


def settled(pieces: Sequence[Piece]) -> Iterator[Piece]:
    """In the pieces, a soft hyphen stands for each such hyphen."""
    text = " ".join(piece.text for piece in pieces).lower()
    words = Counter(re.findall(r"[\w\xad]+", text) + re.findall(r"\b(?=(\w+-\w+))", text))
    breaks_words = any(words[head + tail] for head, tail in _BROKEN.findall(text))

    def spelled(broken: re.Match[str]) -> str:
        head, tail = broken[1].lower(), broken[2].lower()
        is_syllable = breaks_words and broken[2].islower() and not words[tail]
        return broken[1] if is_syllable or words[head + tail] > words[f"{head}-{tail}"] else f"{broken[1]}-"

    for piece in pieces:
        rows = [[_BROKEN.sub(spelled, cell) for cell in row] for row in piece.rows]
        yield replace(piece, text=re.sub("\xad$", "-", _BROKEN.sub(spelled, piece.text)), rows=rows)
