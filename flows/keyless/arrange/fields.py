"""Turns items that each have the same number of values into columns."""

import re
from collections import Counter
from dataclasses import dataclass

from flows.keyless.arrange import cells, series, words
from renderers.language import language_of, pick
from renderers.quantities import unit_table
from renderers.quantities.amounts_in_text import Quantity
from renderers.widget import Cell

MARK = "\ufffc"
"""Stands for a value, so that the text around it can be cut without cutting a number."""
FIELDS = re.compile(r"[,;|\t]|\s(?:and|with|[-–/])\s")
NAME_ENDS = re.compile(
    r":|\s[-–]\s|[,(]|\s(?:is|are|has|have|costs?|at|with|gets|offers|scored|had|was)\s|(?<=\w)[은는]\s"
)
LABEL_AFTER = re.compile(r"\s(?:\w+\s)?(?:on|for|to|from|in|at)\s")
PERIOD = re.compile(r"(?<!\S)(?:매?월|연|1박|1인|하루)\s*$")
KOREAN_ENDING = re.compile(r"^(?:에|이고|이며|으로|이야|이다|입니다|이에요|예요|야)(?=\s|$)")


@dataclass
class Record:
    name: str
    amounts: list[Quantity]
    beside: list[str]
    """The words that stand with each amount."""
    notes: list[str]


def columns(items: list[str], amounts: list[Quantity], language: str) -> list[tuple[str, list[Cell]]] | None:
    """Headings and their cells, the names first. None if the items are not alike."""
    size = len(amounts) // len(items)
    records = _pairs(items, amounts) if size == 1 else None
    records = records or _aligned([_record(item, amounts[at * size :][:size]) for at, item in enumerate(items)])
    names = [record.name for record in records]
    folded = {name.casefold() for name in names}
    if not all(names) or len(folded) < len(names):
        return None
    if size == 1 and sum(name.partition(" ")[2] in folded for name in folded) > 1:
        return None  # "Ann art 7, math 9, Bob math 8, art 6" is not four items
    labels: list[Cell] = [int(name) if re.fullmatch(r"\d{4}", name) else words.capitalised(name) for name in names]
    found = [(series.kind_of(labels, language) or pick(language, en="Item", ko="항목"), labels)]
    note = pick(language, en="Note", ko="비고")
    for place in range(size):
        beside = [record.beside[place] for record in records]
        heading = _common(beside)
        column = cells.column(words.capitalised(heading), [record.amounts[place] for record in records], language)
        known = set(map(_stem, heading.split()))
        extras = [words.name(" ".join(word for word in text.split() if _stem(word) not in known)) for text in beside]
        differ = sum(map(bool, extras)) > 1
        if column is None or (
            differ and size > 1 and not heading and _kinds(records[0]).count(_kinds(records[0])[place]) > 1
        ):
            return None  # the words differ, so these numbers may not be of one kind
        found += [column, (note, [extra or None for extra in extras])] if differ else [column]
    for notes in zip(*(record.notes for record in records), strict=False):
        heading = _common(list(notes))
        found.append((words.capitalised(heading) if heading and heading not in notes else note, list(notes)))
    least = min(len(record.notes) for record in records)
    if any(record.notes[least:] for record in records):
        found.append((note, [", ".join(record.notes[least:]) or None for record in records]))
    return found


def distinct(headings: list[str]) -> list[str]:
    """Numbers those that are the same."""
    return [
        re.sub(r"( \(.*\))?$", rf" {headings[:at].count(heading) + 1}\1", heading, count=1)
        if headings.count(heading) > 1
        else heading
        for at, heading in enumerate(headings)
    ]


def _pairs(items: list[str], amounts: list[Quantity]) -> list[Record] | None:
    """One value each. Its label stands before it or after it, and what is the same in all is the heading."""
    sides = [item.split(MARK) for item in items]
    if any(
        FIELDS.search(words.name(before)) or re.search(r"[,;|]|\sand\s\w", after.rstrip(words.EDGES))
        for before, after in sides
    ):
        return None
    before, after = ([words.name(pair[side]) for pair in sides] for side in (0, 1))
    follows = [bool(LABEL_AFTER.match(pair[1])) for pair in sides]
    if (
        all(before)
        and len(set(before)) == len(before)
        and (not any(follows) or len(set(filter(None, after))) == 1 or all(after))
    ):
        names, beside = before, after
    elif all(after) and len(set(filter(None, before))) <= 1:
        names, beside = after, before
    else:  # loose prose: the language model picks a name out of each long clause
        names = [
            " ".join(item.replace(MARK, " ").split()) if one and other else one or other
            for item, one, other in zip(items, before, after, strict=True)
        ]
        beside = [""] * len(items)
    if all(amount.per for amount in amounts):
        names = [words.name(PERIOD.sub("", name)) or name for name in names]
    if counted := re.fullmatch(r"(\w+s) (?:in|on|for) .*", names[0]):  # "3 books in January, 5 in February"
        beside, names = [counted[1]] * len(names), [words.name(name.removeprefix(f"{counted[1]} ")) for name in names]
    return [Record(name, [amount], [text], []) for name, amount, text in zip(names, amounts, beside, strict=True)]


def _record(item: str, amounts: list[Quantity]) -> Record:
    head = item.partition(MARK)[0].lstrip(words.EDGES)
    ends = NAME_ENDS.search(head)
    name, rest = (head[: ends.start()], head[ends.end() :]) if ends else (head, "")
    rest += item[item.index(MARK) :]
    if not words.name(name) and (proper := re.search(r"\b[A-Za-z]*[A-Z]\w+", rest)):  # "For $799 the iPhone has…"
        name, rest = proper[0], rest.replace(proper[0], "", 1)
    is_korean = language_of(item) == "ko"  # its nouns stand before their numbers
    beside: list[str] = []
    notes: list[str] = []
    for field in FIELDS.split(rest):
        around = [words.name(PERIOD.sub("", KOREAN_ENDING.sub("", text))) for text in field.split(MARK)]
        if len(around) == 1:
            notes += filter(None, around)
        elif not around[-1] and (around[0] or is_korean or not (ends or beside)):
            beside += around[:-1]
        elif len(around) > 2 and around[0] and is_korean:
            beside += [*around[:-2], " ".join(around[-2:])]
        else:
            beside += [f"{around[0]} {around[1]}".strip(), *around[2:]]
    return Record(words.name(name), amounts, beside, notes)


def _aligned(records: list[Record]) -> list[Record]:
    """Puts each record's amounts in the order of the first one's, going by their words and units."""
    endings = [record.name.rpartition(" ")[2] for record in records]
    headings = {text for record in records for text in record.beside}
    is_heading = len(set(endings)) == 1 or not headings.isdisjoint(endings)
    if is_heading and all(" " in record.name and not record.beside[0] for record in records):
        for record in records:  # "Ann math 80": the name's last word heads the first value
            name, _, record.beside[0] = record.name.rpartition(" ")
            record.name = words.name(name)
    for record in records[1:]:
        free, order, kinds = list(range(len(record.amounts))), [], _kinds(record)
        for kind, text in zip(_kinds(records[0]), records[0].beside, strict=True):
            likeness = [
                (kinds[at] == kind, bool(record.beside[at] and _common([text, record.beside[at]]))) for at in free
            ]
            order.append(free.pop(likeness.index(max(likeness))))
        record.amounts, record.beside = [record.amounts[at] for at in order], [record.beside[at] for at in order]
    return records


def _kinds(record: Record) -> list[str]:
    return [unit_table.dimension(amount.unit) for amount in record.amounts]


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
