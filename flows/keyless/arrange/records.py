"""Cuts data that is listed item by item into its items: "Rent 1450, food 520", or "Basic is $9 with 3 seats. Pro…"."""

import re
from collections.abc import Iterator
from itertools import pairwise

from flows.keyless.arrange import cells, fields, words
from flows.keyless.arrange.cells import Grid
from flows.keyless.arrange.fields import MARK
from renderers.language import pick
from renderers.quantities.amounts_in_text import Quantity
from renderers.widget import Cell

SENTENCE = r"\n|[.?!](?:\s|$)"
AFTER_BRACKET = r"(?<=\)),?\s(?:(?:and|or|vs\.?|versus)\s)?"
STRONG = list(map(re.compile, (r"\n", SENTENCE, rf"{SENTENCE}|;|\s[/|]\s", rf"{SENTENCE}|{AFTER_BRACKET}")))
WEAK = [re.compile(rf"{SENTENCE}|[,;、]|\s[/|]\s{more}") for more in ("", r"|\s(?:and|while|but)\s|(?<=[고며])\s")]
NUMBERED_NAME = re.compile(r"\b[a-z]?[A-Z][A-Za-z]+ (\d{1,3})(?=(?: [A-Z][a-z]+)?(?:\s?[:(]| [$€£₩]?\d))")
"""The 15 of "iPhone 15: $799" is taken for a part of the name, if its price follows or the items make no sense
otherwise."""


def read(text: str, language: str) -> Grid | None:
    amounts = cells.values(text)
    if not amounts:
        return _without_numbers(text, language)
    in_names = {name.start(1) for name in NUMBERED_NAME.finditer(text)}
    if not in_names:
        return _read(text, amounts, language)
    values = [amount for amount in amounts if amount.start not in in_names]
    is_priced = re.search(r"\d \([$€£₩]", text)
    return (None if is_priced else _read(text, amounts, language)) or _read(text, values, language)


def _read(text: str, amounts: list[Quantity], language: str) -> Grid | None:
    if len(amounts) < 2:
        return None
    marked = _marked(text, amounts)
    for parts in [*(separator.split(marked) for separator in STRONG + WEAK), *_unseparated(marked)]:
        if grid := _grid(parts, amounts, language):
            return grid
    for separator in STRONG:
        # Where some items have more numbers than others, as with "unlimited", the further ones stay text.
        counts = [count for part in separator.split(marked) if (count := part.count(MARK))]
        starts = [sum(counts[:at]) for at in range(len(counts))]
        kept = [amount for start in starts for amount in amounts[start : start + min(counts)]]
        if len(set(counts)) > 1 and all(amounts[start].currency for start in starts):
            return _grid(separator.split(_marked(text, kept)), kept, language)
    return None


def _marked(text: str, amounts: list[Quantity]) -> str:
    starts, ends = [one.start for one in amounts], [one.end for one in amounts]
    marked = MARK.join(text[a:b].replace(MARK, "") for a, b in zip([0, *ends], [*starts, None], strict=True))
    return re.sub(r"(?m)^\s*(?:[-*•]|\d\d?[.)])\s+", "", marked)


def _unseparated(marked: str) -> Iterator[list[str]]:
    """Cuts "Mon 3 Tue 5" and "Ann math 3 art 5 Bob math 4 art 2" after every so many values."""
    pieces = re.split(f"(?<={MARK})", marked)
    count = len(pieces) - 1
    if not any(WEAK[1].search(piece) for piece in pieces[1:-1]):
        for size in range(1, min(count // 2, 6) + 1):
            if count % size == 0:
                yield [*("".join(pieces[at : at + size]) for at in range(0, count, size)), pieces[-1]]


def _grid(parts: list[str], amounts: list[Quantity], language: str) -> Grid | None:
    filled = [at for at, part in enumerate(parts) if MARK in part]
    items = [part for part in parts[filled[0] : filled[-1] + 1] if part.strip(words.EDGES)]
    if len(items) < 2 or len({item.count(MARK) for item in items}) > 1:
        return None
    opening, items[0] = _opening(items)
    items[-1], closing = _closing(items[-1])
    lead = "\n".join(filter(str.strip, [*parts[: filled[0]], opening, closing, *parts[filled[-1] + 1 :]]))
    columns = fields.columns(items, amounts, language)
    if columns is None:
        return None
    headings = _headings(lead, len(columns)) or [heading for heading, _ in columns]
    return Grid(fields.distinct(headings), [list(row) for row in zip(*(c for _, c in columns), strict=True)], lead)


def _opening(items: list[str]) -> tuple[str, str]:
    """The request that the first item begins with, and the item itself."""
    head, mark, tail = items[0].partition(MARK)
    others = [item.partition(MARK)[0] for item in items[1:]]
    colons = min(other.count(":") for other in others)
    parts = re.split(r"(?<=[:?!\n])|(?<=\.)\s", head)
    ends_with_its_name = words.name(parts[-1]) or colons or not words.name(others[0])
    cut = max(0, len(parts) - (1 + colons if ends_with_its_name else 2))
    opening, tokens = " ".join(parts[:cut]), "".join(parts[cut:]).split()
    lengths = [len(other.split()) for other in others]
    if not opening and len(tokens) > max(lengths) and not fields.LABEL_AFTER.match(tail):
        asking = [at for at, token in enumerate(tokens[: len(tokens) - min(lengths)]) if words.is_request(token)]
        is_longer = len(tokens) > max(lengths) + 1 or not head.isascii()
        start = max(len(tokens) - max(lengths) if is_longer else 0, asking[-1] + 1 if asking else 0)
    else:
        start = 0
    if not opening and not any(map(words.name, others)):
        start = len(tokens)
    return " ".join([opening, *tokens[:start]]), " ".join([*tokens[start:], ""]) + mark + tail


def _closing(item: str) -> tuple[str, str]:
    """The last item, and a request that follows it with nothing between."""
    for word in re.finditer(r"(?<=\s)\S+", item[item.rindex(MARK) :]):
        if words.is_request(word[0]) and (not word[0].isascii() or word[0] in ("as", "please", "plot", "chart")):
            return item[: item.rindex(MARK) + word.start()], item[item.rindex(MARK) + word.start() :]
    return item, ""


def _headings(lead: str, count: int) -> list[str] | None:
    """Those that the person names: "with the columns name, age and city"."""
    named = re.search(r"(?i)\b(?:columns|headings|headers):?\s([^:]+)|\(([^()]+)\)", lead.replace("\n", ","))
    headings = [words.capitalised(heading) for heading in words.listed(named[1] or named[2])] if named else []
    return headings if len(headings) == count else None


def _without_numbers(text: str, language: str) -> Grid | None:
    """Reads "Ann, designer, Oslo; Bob, engineer, Lima"."""
    lead, colon, data = text.partition(":")
    if not colon or "\n" in lead or ":" in data:
        lead, data = "", text
    lines = [line.strip(" |.") for line in re.split(r"[\n;]|\.\s", data) if line.strip(words.EDGES)]
    split = [[cell.strip() for cell in re.split(r"[,|\t:]|\s[-–]\s", line)] for line in lines]
    lead = "\n".join([lead, *(row[0] for row in split[:1] + split[-1:] if len(row) == 1)])
    rows = [row for at, row in enumerate(split) if len(row) > 1 or 0 < at < len(split) - 1]
    if len(rows) < 2 or any(len(a) != len(b) for a, b in pairwise(rows)):
        return None
    if any(len(cell.split()) > 6 for row in rows for cell in row) or re.match(r"(?i)compare|list|show", rows[0][0]):
        return None
    if re.search(r"[|\t]", data) or re.fullmatch(r"(?i)name|item|이름|항목", rows[0][0]):
        headings, rows = rows[0], rows[1:]
    else:
        details = [pick(language, en="Detail", ko="내용")] * (len(rows[0]) - 1)
        headings = _headings(lead, len(rows[0])) or [pick(language, en="Item", ko="항목"), *details]
    table: list[list[Cell]] = [list(row) for row in rows]
    return Grid(fields.distinct(headings), table, lead)
