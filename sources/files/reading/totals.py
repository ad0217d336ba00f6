"""Finds the rows that only add up other rows, which would double every sum.

Such a row must add up, and that must be no accident: it is named as a total, or its label is out of place, or too many
digits agree. So a company named Total stays, and so does the 3 in 1, 2, 3.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from duckdb import DuckDBPyConnection

from renderers.quantities import formatting
from sources.files.reading import columns
from sources.files.reading.cells import look_of
from sources.files.reading.layout import Line
from sources.queries.sql import literal
from sources.terms import Note

NAMED = r"(?i)\b((sub-?|grand ?)?tota(l|ls|le|ux|al)|sum|summe|gesamt\w*|insgesamt|suma|all|overall)\b"
NAMED += r"|[합총소누] ?계|총합|^ *계$|전체|[合総总小][計计]"
_SURELY_NAMED = r"(?i)(sub-?|grand ?)?total|[합총소] ?계|[合総总小][計计]"
_MEAN = r"(?i)\b(average|avg|mean|moyenne|durchschnitt)\b|평균|平均"
MAX_CANDIDATES = 20_000
MAX_COLUMNS = 12
MAX_CELLS = 5_000_000
"""Fewer columns of a long table are added up."""
LABEL_CHARACTERS = 50
MAX_PARENT_ROWS = 5000


class Sign(IntEnum):
    """What, besides its numbers, says that a row is a total."""

    NONE = 0
    LAYOUT = 1
    NAMED = 2
    PLAINLY_NAMED = 3


_LEAST_ADDENDS = {Sign.NONE: 3, Sign.LAYOUT: 2, Sign.NAMED: 2, Sign.PLAINLY_NAMED: 1}


def find(db: DuckDBPyConnection, rows: str, body: Sequence[Line], notes: list[Note]) -> list[int]:
    """The `rowid` of each. `rows` is the FROM and WHERE of the table's rows, and `body` a sample of them."""
    width = len(body[0].cells)
    samples = [[cell for line in body[-300:] if (cell := line.cells[at]) and look_of(cell)] for at in range(width)]
    numeric = [
        at for at, cells in enumerate(samples) if 2 * sum(look_of(one) == "number" for one in cells) > len(cells)
    ]
    used = [at for at in range(width) if samples[at]]
    labels = [at for at in used if at not in numeric or at == used[0]][:4]
    amounts = [at for at in numeric if at != used[0] or len(used) == 1]
    amounts = amounts[: max(1, min(MAX_COLUMNS, MAX_CELLS // (body[-1].at + 1)))]
    if not amounts or len(body) < 2:
        return []
    label = f"concat_ws(' ', {', '.join(f'c{at}' for at in labels)})"
    named = " OR ".join(
        f"length(c{at}) < {LABEL_CHARACTERS} AND regexp_matches(c{at}, {literal(NAMED)})" for at in labels
    )
    averaged = f"length({label}) < {LABEL_CHARACTERS} AND regexp_matches({label}, {literal(_MEAN)})"
    ends = {body[0].at: body[0], body[-1].at: body[-1]}
    found = db.sql(
        f"SELECT rowid, coalesce({named}, false), regexp_matches({label}, {literal(_SURELY_NAMED)}), * {rows} "
        f"AND ({named} OR {averaged} OR {label} = '' OR rowid IN ({body[0].at}, {body[-1].at})) "
        f"ORDER BY rowid LIMIT {MAX_CANDIDATES}"
    ).fetchall()
    numbers = ", ".join(f"{columns.loose_number(f'c{at}', samples[at])} AS n{at}" for at in amounts)
    ids, *values = db.sql(f"SELECT rowid, {numbers} {rows}").fetchnumpy().values()
    sums = _Sums([np.nan_to_num(np.ma.filled(one, 0), posinf=0, neginf=0) for one in values])
    totals = []
    places = np.searchsorted(ids, [one[0] for one in found]).tolist()
    named_places = {place for place, one in zip(places, found, strict=True) if one[1]}
    for (rowid, is_named, is_surely_named, *cells), place, following in zip(
        found, places, [*places[1:], len(ids)], strict=True
    ):
        line = Line(rowid, tuple(cells), False)
        is_marked = (
            is_named or all(cells[at] is None for at in labels) or (rowid in ends and _is_odd(line, body, labels))
        )
        is_plain = is_surely_named and len((cells[line.filled[0]] or "").split()) <= 2
        sign = (Sign.PLAINLY_NAMED if is_plain else Sign.NAMED) if is_named else Sign(bool(is_marked))
        ends_its_part = place == len(ids) - 1 or place + 1 in named_places
        is_mean = ends_its_part and re.search(_MEAN, str(line)) and sums.take_mean(place)
        if is_mean or sums.take(place, following + (following == len(ids) - 1 and not found[-1][1]), sign):
            totals.append(rowid)
            notes.append(Note("total", str(rowid + 1), str(line)))
        elif is_named and is_surely_named and rowid == body[-1].at and _is_among_dates(line, body):
            totals.append(rowid)  # whatever it adds up, it is no record
            notes.append(Note("below", text=str(line)))
        elif is_named and is_surely_named and len(line.filled) > 1 and "date" not in map(look_of, cells):
            notes.append(Note("not-total", str(rowid + 1), str(line)))
    if len(ids) <= MAX_PARENT_ROWS:
        lines = {line.at: line for line in body}
        if parents := [lines[ids[place]] for place in sums.parents() if ids[place] in lines]:
            notes.append(Note("parents", text=", ".join((one.cells[one.filled[0]] or "")[:40] for one in parents[:8])))
    return totals


def _is_among_dates(line: Line, body: Sequence[Line]) -> bool:
    at = line.filled[0]
    return look_of(line.cells[at]) == "text" and {look_of(one.cells[at]) for one in body[-4:-1]} == {"date"}


def _is_odd(line: Line, body: Sequence[Line], labels: Sequence[int]) -> bool:
    """It has a word among dates or numbers, or lacks a label that all the others have."""
    others = [{look_of(one.cells[at]) for one in body[-50:] if one.at != line.at} for at in labels]
    return len(body) > 2 and any(
        len(looks) == 1 and look_of(line.cells[at]) not in looks for at, looks in zip(labels, others, strict=True)
    )


class _Sums:
    """Sums of runs of rows, less the totals that were found in them, each with its count of addends that are not 0."""

    def __init__(self, values: Sequence[np.ndarray]) -> None:
        self._values = np.column_stack(values)
        self._running = np.vstack([np.zeros(2 * len(values)), np.hstack([self._values, self._values != 0])]).cumsum(0)
        self._taken: list[int] = []
        self._running_taken = [np.zeros(2 * len(values))]
        self._last = -1

    def take(self, place: int, following: int, sign: Sign) -> bool:
        """Rows are offered from the top down. `following` is the place of the next."""
        runs = [(start + 1, place) for start in {-1, *self._taken[-12:], self._last}]
        runs += [(place + 1, following), (place + 1, len(self._values))]
        self._last = place
        if not any(_agrees(self._values[place], self._sum(*run), sign) for run in runs):
            return False
        return self._remove(place)

    def take_mean(self, place: int) -> bool:
        """Whether every figure of the row is the rounded mean of the rows above it."""
        row = self._values[place]
        steps = np.array([10.0 ** -min(formatting.places(float(value)), 6) for value in row])
        for start in {-1, *self._taken[-12:]}:
            sums, addends = np.split(self._sum(start + 1, place), 2)
            rows = place - start - 1 - (len(self._taken) - bisect_left(self._taken, start + 1))
            near = [abs(sums / np.maximum(count, 1) - row) <= steps / 2 + 1e-9 for count in (addends, rows)]
            if row.any() and addends.max() > 1 and (near[0] | near[1] | (row == 0)).all():
                return self._remove(place)
        return False

    def _remove(self, place: int) -> bool:
        self._taken.append(place)
        self._running_taken.append(self._running_taken[-1] + self._running[place + 1] - self._running[place])
        return True

    def parents(self) -> list[int]:
        """Rows that were kept, and add up the rows just below or above them, as a region does its towns."""
        values, width = self._values, self._values.shape[1]
        running, found = self._running[:, :width], []
        ends = {round(total, 6): at for at, total in enumerate(running[:, 0].tolist())}
        for place in sorted(set(range(len(values))) - set(self._taken)):
            below = ends.get(round(running[place + 1, 0] + values[place, 0], 6), 0)
            above = ends.get(round(running[place, 0] - values[place, 0], 6), place)
            for start, end in ((place + 1, below), (above, place)):
                if width > 1 and end - start > 1:
                    agree = np.isclose(running[end] - running[start], values[place], rtol=1e-9) & (values[place] != 0)
                    if agree.sum() > 1 and _digits(values[place][agree]) >= 7:
                        found.append(place)
                        break
        return found

    def _sum(self, start: int, end: int) -> np.ndarray:
        taken = self._running_taken[-1] - self._running_taken[bisect_left(self._taken, start)]
        return np.asarray(self._running[end] - self._running[start] - taken)


def _agrees(row: np.ndarray, run: np.ndarray, sign: Sign) -> bool:
    given, (sums, addends) = row != 0, np.split(run, 2)
    steps = np.array([10.0 ** -min(formatting.places(float(value)), 6) for value in row])
    # Published figures are rounded one by one, so their total may be off in its last digit.
    rounding = np.minimum(steps * np.sqrt(addends), abs(row) / 500) * (addends > 1) * (sign >= Sign.NAMED)
    agree = given & (abs(sums - row) <= rounding + abs(row) * 1e-11) & (addends >= _LEAST_ADDENDS[sign])
    if not agree.any():
        return False
    if sign:  # a row that only equals the one before it must do so in every column
        return bool(agree.sum() >= (given.sum() if addends.max() == 1 else given.sum() / 3))
    return bool(2 * agree.sum() > given.sum() and _digits(row[agree]) >= 5)


def _digits(values: np.ndarray) -> int:
    """The more there are, the less likely it is that they agree by chance."""
    return sum(len(f"{abs(value):.10g}".replace(".", "").strip("0")) for value in values)
