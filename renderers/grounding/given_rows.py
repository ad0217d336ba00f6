"""Rows that a model typed out, against the question, the passages and the results that it may have copied them from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from renderers.answer.parts import Doubt
from renderers.grounding.matching import Amounts, follows_from, is_comparable, is_near, is_slip
from renderers.grounding.row_origins import MAX_COMPARED_ROWS, is_number, typed_rows
from renderers.grounding.wording import Wording
from renderers.grounding.written import Written
from renderers.quantities.amounts_in_text import Quantity
from renderers.quantities.headings import split_unit

MAX_SPARE = 24
"""How many of the amounts that no cell holds are tried for each cell."""


@dataclass(frozen=True)
class Cell:
    label: str
    """Its row's first cell."""
    value: float
    unit: str


def columns_of(headings: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[list[Cell]]:
    """The numbers of each column."""
    return [
        [
            Cell(str(row[0]).strip(), row[at], split_unit(heading)[1])
            for row in rows[:MAX_COMPARED_ROWS]
            if is_number(row[at])
        ]
        for at, heading in enumerate(headings)
    ]


def changed(written: Written) -> Iterator[Doubt]:
    """Each value, sign or currency that was given, and that a row has otherwise."""
    if not (typed := typed_rows(written)):
        return
    headings, conversation = typed["columns"], written.conversation
    columns = columns_of(headings, typed["rows"])
    if not any(columns):
        return
    given = Amounts(conversation.asked.amounts)
    for heading, column in zip(headings, columns, strict=True):
        if column and (unit := column[0].unit):
            held = [amount for cell in column for amount in given.stating(cell.value, unit)]
            yield from written.other_currency(heading, unit, held)
    for wording in (conversation.asked, *conversation.sources):
        comparison = _Comparison(written, wording, columns)
        for column in columns[1:]:
            for cell, amount in chain(comparison.miscopied(column), comparison.signs(column), comparison.swaps(column)):
                # What the person has just said outranks any source.
                if wording is conversation.asked or not given.stating(cell.value, cell.unit):
                    yield written.differs(cell.label, cell.value, amount, wording)


def taken_for_headings(written: Written) -> Iterator[Doubt]:
    """`Rent | 2000` reads as headings, since 2000 may be a year."""
    typed, asked = typed_rows(written), written.conversation.asked
    first, *others = typed["columns"] if typed else [""]
    beside = _beside({first}, asked).get(first, ()) if others else ()
    if others and set(others) <= {asked.written(amount) for amount in beside if amount.unit != "date"}:
        yield written.doubt(
            en=f"“{first}” may be a row, but it stands as the headings.",
            ko=f"“{first}” 줄은 행일 수 있는데, 머리글로 쓰였습니다.",
            question=f"The first line, “{first}”, is read as the headings. Is it one of the person's rows?",
        )


class _Comparison:
    """Typed rows beside one text. Each method gives the cells of a column that differ, with what the text has."""

    def __init__(self, written: Written, wording: Wording, columns: list[list[Cell]]) -> None:
        self._conversation, self._wording = written.conversation, wording
        cells = [cell for column in columns for cell in column]
        self._beside = _beside({cell.label for cell in cells}, wording)
        self._is_asked = wording is written.conversation.asked
        numbers = Amounts(wording.numbers)
        self._held = {cell: numbers.stating(cell.value, cell.unit) for cell in cells}
        self._taken = {amount for held in self._held.values() for amount in held}
        # A source has many numbers that no row is meant to hold, so only those beside a label are looked at there.
        self._spare = [amount for amount in wording.amounts if self._is_asked and amount not in self._taken][:MAX_SPARE]

    def _near(self, cell: Cell, label: str) -> list[Quantity]:
        """Where the cell's value stands beside this label."""
        return [amount for amount in self._held[cell] if amount in self._beside.get(label, ())]

    def miscopied(self, column: list[Cell]) -> Iterator[tuple[Cell, Quantity]]:
        is_copy = 2 * sum(bool(self._held[cell]) for cell in column) >= len(column)
        for cell in column:
            if self._held[cell] or cell.value in (0, 1):
                continue
            beside = [amount for amount in self._beside.get(cell.label, ()) if amount not in self._taken]
            left = [
                amount for amount in [*beside, *(self._spare if is_copy else ())] if is_comparable(amount, cell.unit)
            ]
            slips = [amount for amount in left if is_slip(self._wording.written(amount), amount.value, cell.value)]
            for amount in sorted(slips or left, key=lambda amount: abs(abs(amount.value) - abs(cell.value))):
                is_like_it = is_near(amount.value, cell.value) or (self._is_asked and amount in beside)
                if slips or (is_like_it and is_copy):
                    if not self._is_explained(cell):
                        yield cell, amount
                    break

    def _is_explained(self, cell: Cell) -> bool:
        conversation = self._conversation
        if abs(cell.value) in conversation.earlier or conversation.gives(cell.value, cell.unit):
            return True
        # "Rent 1450, and add 50 to it" leaves both amounts over, and a miscopied value only one.
        spare = self._spare if self._is_asked else conversation.asked.amounts[:MAX_SPARE]
        return any(follows_from(amount, cell.value, spare, conversation.earlier) for amount in spare)

    def signs(self, column: list[Cell]) -> Iterator[tuple[Cell, Quantity]]:
        """A whole column may change its sign, and a cost may get one where the text has no minus signs."""
        given = {
            cell: amounts
            for cell in column
            if cell.value and (amounts := self._near(cell, cell.label) or self._held[cell])
        }
        flipped = [cell for cell, amounts in given.items() if all(amount.value * cell.value < 0 for amount in amounts)]
        has_signs = any(amounts[0].value < 0 for amounts in given.values())
        if has_signs and (len(flipped) < len(given) or len(given) == 1):
            yield from ((cell, given[cell][0]) for cell in flipped if not self._wording.is_in_brackets(given[cell][0]))

    def swaps(self, column: list[Cell]) -> Iterator[tuple[Cell, Quantity]]:
        """Two rows of which each has a value from beside the other's label, and one has none from beside its own."""
        strays = [cell for cell in column if self._held[cell] and not self._near(cell, cell.label)]
        for stray in strays:
            for other in column:
                meant = self._near(other, stray.label)
                if meant and other.label != stray.label and self._near(stray, other.label):
                    yield stray, meant[0]
                    break


def _beside(labels: set[str], wording: Wording) -> Mapping[str, list[Quantity]]:
    """For each label in the text, the numbers between the labels before and after it. Either side may be its own."""
    spots: list[tuple[int, int, str]] = []
    found = [(*match.span(), label) for label in labels if label for match in _occurrences(label, wording.text)]
    for spot in sorted(found, key=lambda spot: (spot[0], -spot[1])):
        if not spots or spot[0] >= spots[-1][1]:  # "Rent" within "Rent deposit" is no label
            spots.append(spot)
    later = [number for number in wording.numbers if spots and number.start >= spots[0][1]]
    if 1 < len(spots) == len(later) and later[0].start >= spots[-1][1]:  # "North and South had 410 and 385"
        return {label: [number] for (_, _, label), number in zip(spots, later, strict=True)}
    beside: dict[str, list[Quantity]] = {}
    for at, (start, end, label) in enumerate(spots):
        opens = spots[at - 1][1] if at else 0
        closes = spots[at + 1][0] if at + 1 < len(spots) else len(wording.text)
        beside.setdefault(label, []).extend(
            number for number in wording.numbers if opens <= number.start < start or end <= number.start < closes
        )
    return beside


def _occurrences(label: str, text: str) -> Iterator[re.Match[str]]:
    """A label of a letter or two must match in its case. A longer one may be the start of a word, as Jan is."""
    if not label.isascii():
        return re.finditer(re.escape(label), text)
    ending = r"[a-z]*" if len(label) > 2 and label[-1].isalpha() else r"(?![A-Za-z0-9]|(?<=\d)\.\d)"
    start = r"(?<![A-Za-z0-9])(?<!\d\.)"  # the label 1 is not in 79.1
    return re.finditer(f"{start}{re.escape(label)}{ending}", text, re.IGNORECASE * (len(label) > 2))
