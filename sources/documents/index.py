"""Finds passages by BM25. An index never changes: a change to its documents makes a new one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from renderers.passage import Passage
from sources.documents.document import Document
from sources.documents.terms import terms

SATURATION = 0.9
"""BM25's k1: how soon more uses of a term stop counting."""
LENGTH_WEIGHT = 0.6
"""BM25's b: how much a long passage is marked down."""
QUERY_CHARACTERS = 1000


class Found(NamedTuple):
    passage: Passage
    document: Document
    score: float = 0


class Index:
    def __init__(self, documents: Sequence[Document]) -> None:
        """There must be at least one."""
        self.documents = documents
        self.size = sum(one.size for one in documents)
        self._firsts = np.cumsum([0, *(one.passages for one in documents)])
        parts = []
        for document, first in zip(documents, self._firsts, strict=False):
            with np.load(document.folder.path / "index.npz") as arrays:
                parts.append(part := dict(arrays))
            part["postings"][:, 1] += np.uint32(first)
        self._keys, self._starts, self.lengths, postings = (
            np.concatenate([part.pop(name) for part in parts]) for name in ("keys", "starts", "lengths", "postings")
        )
        order = np.argsort(postings[:, 0])
        self._terms, self._places = postings[order, 0], postings[order, 1]
        self._counts = postings[order, 2].astype(np.uint16)

    def __iter__(self) -> Iterator[Found]:
        return map(self.at, range(len(self.lengths)))

    def at(self, place: int, score: float = 0) -> Found:
        document = self.documents[int(np.searchsorted(self._firsts, place, "right")) - 1]
        return Found(document.passage(int(self._starts[place])), document, score)

    def with_key(self, key: str) -> list[Found]:
        return [self.at(int(place)) for place in np.flatnonzero(self._keys == key.encode())[:20]]

    def uses(self, term: int) -> tuple[np.ndarray, np.ndarray]:
        """The passages that have a term, and how often each does."""
        wanted = np.uint32(term)  # of any other type, NumPy would convert the whole array to compare
        run = slice(self._terms.searchsorted(wanted), self._terms.searchsorted(wanted, "right"))
        return self._places[run], self._counts[run]


def search(indexes: Sequence[Index], query: str, most: int) -> list[Found]:
    """The best first. Terms are weighed over these indexes alone, so other documents leave no trace in the order."""
    if not indexes:
        return []
    if len(query) > QUERY_CHARACTERS:  # a request stands before or after what is pasted with it
        query = f"{query[: QUERY_CHARACTERS // 2]} {query[-QUERY_CHARACTERS // 2 :]}"
    total = sum(len(index.lengths) for index in indexes)
    usual = max(1, sum(index.lengths.sum() for index in indexes) / total)
    scores = [np.zeros(len(index.lengths)) for index in indexes]
    for term in set(terms(query)):
        uses = [index.uses(term) for index in indexes]
        having = sum(len(places) for places, _ in uses)
        rarity = np.log(1 + (total - having + 0.5) / (having + 0.5))
        for index, score, (places, counts) in zip(indexes, scores, uses, strict=True):
            damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * index.lengths[places] / usual)
            score[places] += rarity * counts / (counts + damping)
    best = [
        (float(score[place]), index, int(place))
        for index, score in zip(indexes, scores, strict=True)
        for place in np.sort(np.argpartition(-score, min(most, len(score) - 1))[:most])
        if score[place]
    ]
    return [index.at(place, score) for score, index, place in sorted(best, key=lambda one: -one[0])[:most]]
