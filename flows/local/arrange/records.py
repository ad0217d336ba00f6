"""Reads data that is listed item by item: "Rent 1450, food 520", or "Basic is $9 with 3 seats. Pro is $29 with 15"."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from flows.local.arrange import cells, series, words
from flows.local.arrange.cells import Grid
from renderers import measures
from renderers.language import pick
from renderers.quantities import Quantity
from renderers.widget import Cell

MARK = "\ufffc"
"""Stands for a value, so that the text around it can be cut without cutting a number."""
SEPARATORS = [
    re.compile(pattern)
    for pattern in (
        r"\n",
        r"\n|[.?!](?:\s|$)",
        r"\n|[;.?!](?:\s|$)|\s[/|]\s",
        r"\n|[,;、]|[.?!](?:\s|$)|\s(?:[/|]|and|while|but)\s|(?<=[고며])\s",
    )
]
FIELDS = re.compile(r"[,;|\t]|\s(?:and|with|[-–/])\s")
PERIODS = re.compile(r"(?<!\S)(?:매?월|연|1박|1인|하루)(?=\s*$)")


@dataclass
class Record:
    name: str
    amounts: list[Quantity]
    beside: list[str]
    """The words that stand with each amount."""
    notes: list[str]


def read(text: str, language: str) -> Grid | None:
    amounts = cells.values(text)
    starts, ends = [one.start for one in amounts], [one.end for one in amounts]
    marked = MARK.join(text[a:b].replace(MARK, "") for a, b in zip([0, *ends], [*starts, None], strict=True))
    marked = re.sub(r"(?m)^\s*(?:[-*•]|\d\d?[.)])\s+", "", marked)
    if len(amounts) < 2:
        return None if amounts else _without_numbers(text, language)
    for parts in [*(separator.split(marked) for separator in SEPARATORS), *_unseparated(marked)]:
        filled = [at for at, part in enumerate(parts) if MARK in part]
        items = [part for part in parts[filled[0] : filled[-1] + 1] if part.strip(words.EDGES)]
        if len(items) >= 2 and len({item.count(MARK) for item in items}) == 1:
            opening, items[0] = _opening(items)
            lead = ". ".join(filter(str.strip, [*parts[: filled[0]], opening, *parts[filled[-1] + 1 :]]))
            if grid := _grid(items, amounts, lead, language):
                return grid
    return None


def _unseparated(marked: str) -> list[list[str]]:
    """ "Mon 3 Tue 5", and "Ann math 3 art 5 Bob math 4 art 2": cut after every so many values."""
    pieces = re.split(f"(?<={MARK})", marked)
    count = len(pieces) - 1
    sizes = [size for size in range(1, min(count // 2, 6) + 1) if count % size == 0]
    return [[*("".join(pieces[at : at + size]) for at in range(0, count, size)), pieces[-1]] for size in sizes]


def _opening(items: list[str]) -> tuple[str, str]:
    """The request that the first item begins with, and the item itself."""
    head, mark, tail = items[0].partition(MARK)
    others = [item.partition(MARK)[0] for item in items[1:]]
    colons = min(other.count(":") for other in others)
    parts = re.split(r"(?<=[:?!\n])|(?<=\.)\s", head)
    cut = (
        max(0, len(parts) - 1 - colons)
        if words.name(parts[-1]) or colons or not words.name(others[0])
        else max(0, len(parts) - 2)
    )
    opening, tokens = " ".join(parts[:cut]), "".join(parts[cut:]).split()
    usual = max(len(other.split()) for other in others)
    if not opening and len(tokens) > usual:
        asking = [
            at
            for at, token in enumerate(tokens[: len(tokens) - min(len(o.split()) for o in others)])
            if words.is_request(token)
        ]
        start = len(tokens) - usual if len(tokens) > usual + 1 or not words.name(others[0]) or not head.isascii() else 0
        start = max(start, asking[-1] + 1 if asking else 0)
        opening, tokens = " ".join(tokens[:start]), tokens[start:]
    return opening, " ".join([*tokens, ""]) + mark + tail


def _grid(items: list[str], amounts: list[Quantity], lead: str, language: str) -> Grid | None:
    size = items[0].count(MARK)
    # A request may follow the last item with nothing between.
    head, mark, tail = items[-1].rpartition(MARK)
    asking = next((word for word in re.finditer(r"(?<=\s)\S+", tail) if _starts_a_request(word[0])), None)
    if asking:
        items = [*items[:-1], head + mark + tail[: asking.start()]]
    shared = [amounts[at : at + size] for at in range(0, len(amounts), size)]
    records = _pairs(items, amounts) if size == 1 else None
    records = records or _aligned([_record(item, own) for item, own in zip(items, shared, strict=True)])
    if not records or not all(record.name for record in records) or len({r.name for r in records}) < len(records):
        return None
    labels: list[Cell] = [
        int(name) if re.fullmatch(r"\d{4}", name) else words.capitalised(name) for name in (r.name for r in records)
    ]
    columns = [(series.kind_of(labels, language) or pick(language, en="Item", ko="항목"), labels)]
    for place in range(size):
        beside = [record.beside[place] for record in records]
        heading = _common(beside)
        if (found := cells.column(words.capitalised(heading), [r.amounts[place] for r in records], language)) is None:
            return None
        columns.append(found)
        extras = [
            words.name(" ".join(w for w in text.split() if _stem(w) not in map(_stem, heading.split())))
            for text in beside
        ]
        if sum(map(bool, extras)) > 1:
            if place < size - 1 and len(set(filter(None, extras))) > 1 and not found[0].endswith(")"):
                return None  # the words differ, so these numbers may not be of one kind
            columns.append((pick(language, en="Note", ko="비고"), [extra or None for extra in extras]))
    for notes in zip(*(record.notes for record in records), strict=False):
        columns.append((words.capitalised(_common(list(notes))) or pick(language, en="Note", ko="비고"), list(notes)))
    if len({len(record.notes) for record in records}) > 1:
        least = min(len(record.notes) for record in records)
        columns.append((pick(language, en="Note", ko="비고"), [", ".join(r.notes[least:]) or None for r in records]))
    return Grid(
        _distinct([heading for heading, _ in columns]),
        [list(row) for row in zip(*(c for _, c in columns), strict=True)],
        lead,
    )


def _starts_a_request(word: str) -> bool:
    return words.is_request(word) and (
        not word.isascii() or word.casefold() in ("as", "please", "plot", "chart", "graph")
    )


def _pairs(items: list[str], amounts: list[Quantity]) -> list[Record] | None:
    """One value each. Its label stands before it or after it, and what is the same in all is the heading."""
    sides = [[words.name(item.split(MARK)[side]) for item in items] for side in (0, 1)]
    if any(FIELDS.search(text) for text in sides[0]) or any(re.search("[,;|]", text) for text in sides[1]):
        return None
    before, after = sides
    if all(before) and len(set(before)) == len(before):
        names, beside = before, after
    else:
        names, beside = [later or earlier for earlier, later in zip(before, after, strict=True)], [""] * len(items)
        if all(after) and len(set(filter(None, before))) == 1:
            beside = before
        elif any(earlier and later for earlier, later in zip(before, after, strict=True)):
            names = [f"{earlier} {later}".strip() for earlier, later in zip(before, after, strict=True)]
    if all(amount.per for amount in amounts):
        names = [words.name(PERIODS.sub("", name)) or name for name in names]
    if len({name.split()[0] for name in names if name}) == 1 and re.fullmatch(r"\w+s (?:in|on|for) .*", names[0]):
        beside, names = [names[0].split()[0]] * len(names), [words.name(name.partition(" ")[2]) for name in names]
    return [Record(name, [amount], [text], []) for name, amount, text in zip(names, amounts, beside, strict=True)]


def _record(item: str, amounts: list[Quantity]) -> Record:
    head = item.partition(MARK)[0].lstrip(words.EDGES)
    named = re.search(
        r":|\s[-–]\s|[,(]|\s(?:is|are|has|have|costs?|at|with|gets|offers|scored|had|was)\s|(?<=\w)[은는]\s", head
    )
    name, rest = (head[: named.start()], head[named.end() :]) if named else (head, "")
    beside, notes = [], []
    for field in FIELDS.split(rest + item[item.index(MARK) :]):
        around = field.split(MARK)
        if len(around) == 1:
            notes += filter(None, [words.name(field)])
            continue
        around = [
            words.name(re.sub(r"^(?:에|이고|이며|으로|이야|이다|입니다|이에요|예요|야)(?=\s|$)", "", text))
            for text in around
        ]
        words_first = (bool(around[0]) or (not named and not beside)) and not around[-1]
        own = around[:-1] if words_first else around[1:]
        if around[0] and not words_first:
            own = (
                [*around[:-2], " ".join(around[-2:])]
                if len(around) > 2 and not item.isascii()
                else [f"{around[0]} {own[0]}".strip(), *own[1:]]
            )
        beside += own
    return Record(words.name(name), amounts, beside, notes)


def _aligned(records: list[Record]) -> list[Record] | None:
    """Puts each record's amounts in the order of the first one's, going by their words and units."""
    endings = {record.name.rpartition(" ")[2] for record in records}
    if len(endings) == 1 and all(" " in record.name for record in records) and not any(r.beside[0] for r in records):
        for record in records:  # "Ann math 80": the word that ends every name is the first heading
            record.name, _, record.beside[0] = record.name.rpartition(" ")
            record.name = words.name(record.name)
    elif all(" " in record.name for record in records) and any(
        r.name.rpartition(" ")[2] in o.beside for r in records for o in records
    ):
        return None
    first = records[0]
    for record in records[1:]:
        free = list(range(len(record.amounts)))
        order = []
        for amount, text in zip(first.amounts, first.beside, strict=True):

            def likeness(
                at: int, amount: Quantity = amount, text: str = text, record: Record = record
            ) -> tuple[bool, bool]:
                return _kind(record.amounts[at]) == _kind(amount), bool(_common([text, record.beside[at]]))

            order.append(max(free, key=likeness))
            free.remove(order[-1])
        record.amounts, record.beside = [record.amounts[at] for at in order], [record.beside[at] for at in order]
    return records


def _kind(amount: Quantity) -> str:
    return measures.dimension(amount.unit)


def _stem(word: str) -> str:
    return word.casefold().removesuffix("s")


def _common(texts: list[str]) -> str:
    """The words that most of them share, or those of the first, if the others leave them unsaid."""
    if not any(texts[1:]):
        return texts[0] if len(texts[0].split()) <= 3 else ""
    counts = Counter(stem for text in texts for stem in set(map(_stem, text.split())))
    usual = {stem for stem, count in counts.items() if count > max(1, len(texts) / 2)}
    fullest = max(texts, key=lambda text: (len(usual & set(map(_stem, text.split()))), text.endswith("s")))
    return words.name(" ".join(word for word in fullest.split() if _stem(word) in usual))


def _distinct(headings: list[str]) -> list[str]:
    return [
        re.sub(r"( \(.*\))?$", rf" {headings[:at].count(heading) + 1}\1", heading, count=1)
        if headings.count(heading) > 1
        else heading
        for at, heading in enumerate(headings)
    ]


def _without_numbers(text: str, language: str) -> Grid | None:
    """ "Ann, designer, Oslo; Bob, engineer, Lima"."""
    lead, _, data = (
        text.partition("\n")
        if "\n" in text.strip() and not re.search(r"[,|\t]", text.partition("\n")[0])
        else ("", "", text)
    )
    if not lead and ":" in data.partition("\n")[0] and data.count(":") == 1:
        lead, _, data = data.partition(":")
    lines = [line.strip(" |.") for line in re.split(r"[\n;]", data) if line.strip(words.EDGES)]
    rows: list[list[Cell]] = [[cell.strip() for cell in re.split(r"[,|\t:]|\s[-–]\s", line)] for line in lines]
    if len(rows) < 2 or len(rows[0]) < 2 or any(len(a) != len(b) for a, b in pairwise(rows)):
        return None
    if any(len(str(cell).split()) > 6 for row in rows for cell in row):
        return None
    if re.search(r"[|\t]", data) or re.fullmatch(r"(?i)name|item|이름|항목", str(rows[0][0])):
        return Grid(list(map(str, rows[0])), rows[1:], lead)
    details = [pick(language, en="Detail", ko="내용")] * (len(rows[0]) - 1)
    return Grid(_distinct([pick(language, en="Item", ko="항목"), *details]), rows, lead)
