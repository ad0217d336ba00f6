"""Recall of document search beside plain BM25, and the time to search 10,000 pages.

Recall needs question sets in SQuAD's format: `python -m bench.documents FILE.json …`. docs/documents.md names two.
"""

import json
import random
import re
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import accumulate
from pathlib import Path

from flows.supply.passages import PASSAGES
from renderers.passage import Passage
from sources.documents.folder import DocumentFolder
from sources.documents.index import Index, search

QUESTIONS = 2000
FILES, PAGES, WORDS_A_PAGE = 100, 10_000, 500


def indexed(files: dict[str, str]) -> Index:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        (documents := DocumentFolder("bench", Path(folder))).open()
        assert documents.index and not documents.unread
        return documents.index


def plain_bm25(passages: Sequence[Passage]) -> Callable[[str], list[Passage]]:
    """SQLite's FTS5 as it comes, over the same passages and their headings."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE passages USING fts5(text)")
    db.executemany("INSERT INTO passages VALUES (?)", [(f"{one.heading} {one.text}",) for one in passages])

    def find(question: str) -> list[Passage]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        rows = db.execute("SELECT rowid FROM passages(?) ORDER BY rank LIMIT ?", [words, PASSAGES])
        return [passages[row - 1] for (row,) in rows]

    return find


def _bare(text: str) -> str:
    return "".join(text.split())


def recall(path: Path) -> None:
    """A passage is right if it is of the question's article, and has its answer at the place that the set marks."""
    files, questions = {}, []
    for number, article in enumerate(json.loads(path.read_bytes())["data"]):
        paragraphs = [one["context"] for one in article["paragraphs"]]
        body = "".join(f"<p>{one.replace('&', '&amp;').replace('<', '&lt;')}</p>" for one in paragraphs)
        files[name := f"{number}.html"] = f"<h1>{article['title'].replace('_', ' ')}</h1>{body}"
        for paragraph in article["paragraphs"]:
            for asked in paragraph["qas"]:
                text, start = paragraph["context"], asked["answers"][0]["answer_start"]
                end = start + len(asked["answers"][0]["text"])
                spots = [text[start : end + 20], text[max(0, start - 20) : end]]
                questions.append((asked["question"], name, [one for one in spots if len(one) >= 20] or spots))
    questions = random.Random(1).sample(questions, min(QUESTIONS, len(questions)))
    index = indexed(files)
    passages = [found.passage for found in index]
    print(f"{path.name}: {len(questions):,} questions, {len(passages):,} passages")
    ways = {"ours": lambda asked: [one.passage for one in search([index], asked, PASSAGES)]}
    for way, find in (ways | {"plain BM25": plain_bm25(passages)}).items():
        rights = [
            [one.file == name and any(_bare(spot) in _bare(one.text) for spot in spots) for one in find(asked)]
            for asked, name, spots in questions
        ]
        first, among = (statistics.mean(any(right[:most]) for right in rights) for most in (1, PASSAGES))
        print(f"  {way}: first {first:.1%}, among {PASSAGES} {among:.1%}")


def speed() -> None:
    """Made-up words, as frequent as Zipf's law has them. None is a function word, which would be passed over."""
    chance = random.Random(1)
    words, weights = [f"w{rank}" for rank in range(50_000)], list(accumulate(1 / rank for rank in range(1, 50_001)))

    def text(count: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=count))

    files = {
        f"{file}.md": "\n\n".join(text(WORDS_A_PAGE // 4) for _ in range(4 * PAGES // FILES)) for file in range(FILES)
    }
    started = time.perf_counter()
    index = indexed(files)
    print(f"{PAGES:,} pages, {len(index.lengths):,} passages: read in {time.perf_counter() - started:.1f} s")
    questions = [text(12) for _ in range(50)]
    ways = {"ours": lambda asked: search([index], asked, PASSAGES)}
    for way, find in (ways | {"plain BM25": plain_bm25([found.passage for found in index])}).items():
        times = []
        for question in questions:
            started = time.perf_counter()
            find(question)
            times.append(1000 * (time.perf_counter() - started))
        print(f"  {way}: median {statistics.median(times):.1f} ms, slowest {max(times):.1f} ms")


def main() -> None:
    speed()


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        recall(Path(argument))
    if not sys.argv[1:]:
        main()
