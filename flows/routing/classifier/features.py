"""What the classifier sees of a message: its words, pieces of words, and shape."""

import re
import unicodedata
import zlib
from itertools import combinations, pairwise

from flows.routing.classifier.lexicon import MEANINGS

HEAD, TAIL = 260, 140
"""Characters read from each end. A request stands before or after pasted data, seldom inside it."""
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
PROPER = re.compile(r"(?<=[\w,:] )[A-Z][a-zà-ÿ]{2}")
TOKEN = re.compile(r"->|[\w\u0900-\u097f']+|[^\w\s]")
DENSE = re.compile("[가-힣ぁ-ヿ一-鿿]")
"""Scripts in which one or two characters already carry a meaning."""


def features(message: str) -> dict[int, float]:
    """Each feature's hash, and how much it counts."""
    text = message.strip()
    if len(text) > HEAD + TAIL:
        text = f"{text[:HEAD]} {text[-TAIL:]}"
    names = len(PROPER.findall(text))
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("→", "->")
    text = NUMBER.sub("0", re.sub(r"\b3-?d(?![a-z])|3차원", " threed ", text))
    tokens = TOKEN.findall(text)
    words = [token for token in tokens if token[0].isalnum()] or [""]
    numbers = text.count("0")

    found = {f"piece {piece}": 1.5 if DENSE.search(piece) else 0.6 for word in words for piece in _pieces(word)}
    found |= {f"word {token}": 2.0 for token in tokens}
    found |= {f"pair {left} {right}": 1.5 for left, right in pairwise(words)}
    shape = [
        f"first {words[0]}",
        f"opens {' '.join(words[:2])}",
        f"last {words[-1][-3:]}",
        f"numbers {numbers if numbers < 4 else numbers.bit_length() + 1}",
        f"words {len(words).bit_length()}",
        f"names {min(names, 3)}",
        f"commas {min(text.count(','), 4)} {min(numbers, 3)}",
        f"lines {min(text.count(chr(10)), 2)}",
    ]
    found |= dict.fromkeys(shape, 2.0)
    meanings = [name for name, pattern in MEANINGS.items() if pattern.search(text)] or ["nothing"]
    amount = "many" if numbers > 2 else numbers
    found |= {f"means {name}": 4.0 for name in meanings}
    found |= {f"means {name} with {amount}": 2.0 for name in meanings}
    found |= {f"means {one} and {other}": 2.0 for one, other in combinations(meanings, 2)}
    length = sum(weight**2 for weight in found.values()) ** 0.5
    return {hashed(name): weight / length for name, weight in found.items()}


def hashed(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))


def _pieces(word: str) -> list[str]:
    sizes = (1, 2, 3) if DENSE.search(word) else (4, 5)
    padded = f"<{word}>"
    return [padded[at : at + size] for size in sizes for at in range(len(padded) - size + 1)]
