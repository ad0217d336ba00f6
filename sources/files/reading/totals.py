"""Finds the rows that only add up other rows, which would double every sum.

A row is left out if a formula says that it is a total, or if it adds up and is also named or laid out as one. Adding up
is never enough: "All Saints, 300" may follow 100 and 200. Such a row stays, and the person is asked.
"""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from duckdb import DuckDBPyConnection

from renderers.quantities import formatting
from sources.files.reading import columns
from sources.files.reading.cells import look_of
from sources.files.reading.layout import Line
from sources.queries.sql import literal
from sources.terms import Note

_TOTAL = (
    r"\b((sub-?|grand ?)?tota(l|ls|le|ux|al)|\w*summe|gesamt\w*|insgesamt)\b|[합총소누] ?계|총합계?|[合総总小][計计]"
)
"""A word that names a total even among others, as in "North Total"."""
_NAMED = rf"(?i){_TOTAL}|\b(sum|suma|all|overall)\b|^계$|전체"
_MEAN = r"(?i)\b(average|avg|mean|median|moyenne|durchschnitt)\b|평균|平均"
MAX_CANDIDATES = 20_000
MAX_COLUMNS = 12
MAX_CELLS = 5_000_000
"""Fewer columns of a long table are added up."""
LABEL_CHARACTERS = 50
MAX_PARENT_ROWS = 5000
MAX_RUN = 100
MAX_ROUNDED_RUN = 30
MAX_LEVELS = 5
MAX_AFTER_TOTAL = 5


class Group(NamedTuple):
    """A run of rows whose label is written only once."""

    column: int
    """That of the label. Below 0, it shares the column of the rows' own labels, and needs a new one."""
    first: int
    last: int
    label: str


@dataclass
class Totals:
    sure: list[Line] = field(default_factory=list)
    possible: list[Line] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    parents: list[Line] = field(default_factory=list)

    def settled(self, choice: str | None, notes: list[Note]) -> list[int]:
        """The `rowid` of each row to leave out."""
        both = self.sure + self.possible
        dropped, kept = {"drop": (both, []), "keep": ([], both), None: (self.sure, self.possible)}[choice]
        for what, some in (("total", dropped), ("maybe-total", kept)):
            some.sort(key=lambda line: line.at)
            places = ", ".join(str(line.at + 1) for line in some[:12]) + ", …" * (len(some) > 12)
            notes += [Note(what, places, " / ".join(map(str, some[:12]))[:400])] if some else []
        self.groups = self.groups if dropped else []
        notes += [Note("groups")] if self.groups else []
        notes += [Note("parents", text=", ".join(line.label[:40] for line in self.parents[:8]))] if self.parents else []
        return [line.at for line in dropped]


def find(db: DuckDBPyConnection, rows: str, body: Sequence[Line], formulas: Collection[int]) -> Totals:
    """`rows` is the FROM and WHERE of the table's rows, `body` a sample of them, and `formulas` those that sum."""
    width, totals = len(body[0].cells), Totals()
    samples = [[cell for line in body[-300:] if (cell := line.cells[at]) and look_of(cell)] for at in range(width)]
    numeric = [
        at for at, cells in enumerate(samples) if 2 * sum(look_of(cell) == "number" for cell in cells) > len(cells)
    ]
    used = [at for at in range(width) if samples[at]]
    labels = [at for at in used if at not in numeric or at == used[0]][:4]
    amounts = [at for at in numeric if at != used[0] or len(used) == 1]
    if not amounts or len(body) < 2:
        return totals
    is_short = body[-1].at - body[0].at < MAX_PARENT_ROWS
    amounts = amounts if is_short else amounts[: max(1, min(MAX_COLUMNS, MAX_CELLS // (body[-1].at + 1)))]
    closed = {group.last: group for group in _closed(body, labels)} if is_short else {}
    others = [body[0].at, body[-1].at, *formulas, *closed]
    words = literal(f"{_NAMED}|{_MEAN}")
    named = " OR ".join(f"length(c{at}) < {LABEL_CHARACTERS} AND regexp_matches(c{at}, {words})" for at in labels)
    found = db.sql(
        f"SELECT rowid, * {rows} AND ({named} OR coalesce({', '.join(f'c{at}' for at in labels)}) IS NULL "
        f"OR rowid IN (SELECT unnest({others}))) ORDER BY rowid LIMIT {MAX_CANDIDATES}"
    ).fetchall()
    by_id = {line.at: line for line in body}  # these lack the cells of any table beside this one
    lines = [by_id.get(rowid) or Line(rowid, tuple(cells)) for rowid, *cells in found]
    numbers = ", ".join(f"{columns.loose_number(f'c{at}', samples[at])} AS n{at}" for at in amounts)
    ids, *values = db.sql(f"SELECT rowid, {numbers} {rows}").fetchnumpy().values()
    figures = [np.nan_to_num(np.ma.filled(column, 0), posinf=0, neginf=0) for column in values]
    sums, of_all = _Sums(figures[:MAX_COLUMNS]), np.column_stack(figures)
    places = np.searchsorted(ids, [line.at for line in lines]).tolist()
    namings = [_naming([line.cells[at] or "" for at in labels], line.at in closed) for line in lines]
    whole = [by_id[at] for at in ids.tolist() if at in by_id] if len(ids) <= MAX_PARENT_ROWS else []
    for end in (-1, 0) if len(whole) == len(ids) else ():
        if heads := _outline(of_all, places[end], least_digits=0 if namings[end] else 12):
            return _of_pivot(whole, lines[end], heads, of_all)
    are_dated = {look_of(line.cells[labels[0]]) for line in body[-50:-1]} == {"date"}
    are_many = namings.count("among words") > 1
    for line, naming, place, following in zip(lines, namings, places, [*places[1:], len(ids)], strict=True):
        following += following == len(ids) - 1 and not namings[-1]
        is_dated = any(look_of(line.cells[at]) == "date" for at in labels)
        is_apart = not any(line.cells[at] for at in labels) or (are_dated and not is_dated and line is lines[-1])
        least = 1 if naming == "alone" or (naming and are_many) else 2
        digits = sums.agreeing(place, following, least, rounded=bool(naming))
        # "Total Fitness" may be a customer, if it has a record's other labels or stands among the records.
        is_bare = len({line.cells[at] for at in labels} - {None}) == 1 and place in (0, len(ids) - 1)
        is_named = naming == "among words" and (are_many or line.at in closed or (is_bare and digits > 2))
        is_closing = place == len(ids) - 1 or following == place + 1
        is_average = re.search(_MEAN, line.label) and (is_closing or (is_short and sums.is_middling(place)))
        says_total = naming == "among words" or (naming and re.search(f"(?i){_TOTAL}", str(line)))
        is_suspect = says_total or is_average or (naming and (digits or sums.heads_a_run(place)))
        if (
            (line.at in formulas and not is_dated)
            or (digits and (naming == "alone" or is_apart or (is_named and not is_dated)))
            or (is_average and is_closing and not is_dated and sums.is_mean(place))
            or (naming == "alone" and is_apart and place == len(ids) - 1)  # whatever it adds up, it is no record
        ):
            sums.remove(place)
            totals.sure.append(line)
        elif line.at in formulas or (not is_dated and not line.is_lone and (is_suspect or digits > 2)):
            totals.possible.append(line)
    # The few rows that follow the last total are shares of it, a total of more tables, or last year's.
    after = [line for line in body if totals.sure and line.at > totals.sure[-1].at and line.values]
    for line in after if len(after) <= min(MAX_AFTER_TOTAL, len(body) // 3) and not any(map(_dates, after)) else ():
        totals.possible = [kept for kept in totals.possible if kept.at != line.at]
        if any(line.cells[at] for at in labels) and not re.search(f"(?i){_TOTAL}", line.label):
            totals.possible.append(line)
        else:
            sums.remove(int(np.searchsorted(ids, line.at)))
            totals.sure.append(line)
    totals.groups = [closed[line.at] for line in totals.sure if line.at in closed]
    if len(whole) == len(ids):
        # Where years or measures alternate, only the rows of one of them add up.
        alike = [[line.cells[at] == whole[0].cells[at] for line in whole] for at in used[:4]]
        parents = [whole[place] for place in sums.parents(alike) if whole[place] not in totals.possible]
        # A payment may settle the charges before it, but it has a date of its own.
        shared = [_dates(line) for line, after in pairwise(whole) if _dates(line) == _dates(after)]
        totals.parents = [line for line in parents if not _dates(line) or 2 * len(shared) > len(whole)]
    return totals


def _dates(line: Line) -> list[str]:
    return [cell for cell in line.values if look_of(cell) == "date"]


def _naming(labels: Sequence[str], closes_a_group: bool) -> str:
    """How a word for a total stands in a row's labels."""
    labels = [re.sub("[⁰¹²³⁴-⁹]", "", label) for label in labels]
    short = [label for label in labels if len(label) < LABEL_CHARACTERS and re.search(_NAMED, label)]
    if any(not re.search(r"\w", re.sub(_NAMED, "", label)) for label in short):
        return "alone"
    is_total = closes_a_group or re.search(f"(?i){_TOTAL}", " ".join(short))
    return "among words" if is_total else "perhaps" if short else ""


def _outline(values: np.ndarray, grand: int, least_digits: int) -> list[tuple[int, int, int]]:
    """Each group's level, head and last row, if every row is in a group whose head adds it up, as in a pivot."""
    heads: list[tuple[int, int, int]] = []
    times = (values.sum(0) - values[grand]) / np.where(values[grand], values[grand], np.inf)
    levels = next((count for count in range(2, MAX_LEVELS + 1) if np.isclose(times, count).any()), 0)
    values, end = values[:, np.isclose(times, levels)], len(values) - bool(grand)

    def after(total: np.ndarray, place: int, level: int) -> int:
        """Where the rows that make up a total end. Past the table, if they do not."""
        start, left = place, total
        while place < end and (place == start or abs(left).max() > 1e-6 or not values[place].any()):
            head, left = place, left - values[place]
            place = after(values[head], head + 1, level - 1) if level else head + 1
            heads.extend([(level, head, place - 1)] if level else [])
        return place if place > start and abs(left).max() <= 1e-6 + abs(total).max() * 1e-12 else end + 1

    is_whole = levels and after(values[grand], int(not grand), levels - 1) == end
    digits = _digits(values[[head for _, head, _ in heads]].ravel())
    return heads if is_whole and 1 < len(heads) < len(values) - 2 and digits >= least_digits else []


def _of_pivot(lines: Sequence[Line], grand: Line, heads: Sequence[tuple[int, int, int]], values: np.ndarray) -> Totals:
    totals = Totals([*(lines[head] for _, head, _ in heads), grand])
    for level, head, last in heads:
        column = lines[head].filled[0]
        is_shared = lines[last].cells[column] is not None
        filled = max((at for at in range(head, last + 1) if values[at].any()), default=head)
        last = filled if is_shared and last > filled + 1 else last  # rows with no figures may be groups of their own
        totals.groups.append(Group(-level if is_shared else column, lines[head].at, lines[last].at, lines[head].label))
    return totals


def _closed(lines: Sequence[Line], labels: Sequence[int]) -> Iterator[Group]:
    """`North Total`, in any language, repeats the label above it and has none beside it. If it also adds up, the blanks
    between the two stand for North.
    """
    last: dict[int, Line] = {}
    for line in lines:
        own = [at for at in labels if line.cells[at]]
        if own and own[-1] != labels[-1] and (head := last.get(own[-1])):
            label, name = head.cells[own[-1]] or "", line.cells[own[-1]] or ""
            if name.startswith(f"{label} ") or name.endswith(f" {label}"):
                yield Group(own[-1], head.at, line.at, label)
        last |= dict.fromkeys(own, line)


class _Sums:
    """Sums of runs of rows, less the totals that were found in them, each with its count of addends that are not 0."""

    def __init__(self, values: Sequence[np.ndarray]) -> None:
        self._values = np.column_stack(values)
        self._running = np.vstack([np.zeros(2 * len(values)), np.hstack([self._values, self._values != 0])]).cumsum(0)
        self._taken: list[int] = []
        self._running_taken = [np.zeros(2 * len(values))]
        self._last = -1

    def agreeing(self, place: int, following: int, least: int, rounded: bool) -> int:
        """In how many digits a row is the sum of `least` or more rows beside it.

        Rows are offered from the top down. `following` is the place of the next.
        """
        runs = [(start + 1, place) for start in {-1, *self._taken[-12:], self._last}]
        runs += [(place + 1, following), (place + 1, len(self._values))]
        self._last = place
        return max(_agreeing(self._values[place], self._sum(*run), least, rounded) for run in runs)

    def is_mean(self, place: int) -> bool:
        """Whether every figure of the row is the rounded mean of the rows above it."""
        row = self._values[place]
        steps = np.array([10.0 ** -min(formatting.places(float(value)), 6) for value in row])
        for start in {-1, *self._taken[-12:]}:
            sums, addends = np.split(self._sum(start + 1, place), 2)
            rows = place - start - 1 - (len(self._taken) - bisect_left(self._taken, start + 1))
            near = [abs(sums / np.maximum(count, 1) - row) <= steps / 2 + 1e-9 for count in (addends, rows)]
            if row.any() and addends.max() > 1 and (near[0] | near[1] | (row == 0)).all():
                return True
        return False

    def is_middling(self, place: int) -> bool:
        """Whether each figure of the row lies in the middle third of its column, or nearer to the mean."""
        row, others = self._values[place], np.delete(self._values, place, 0)
        marks = np.vstack([np.quantile(others, [1 / 3, 2 / 3], axis=0), others.mean(0).round(), others.mean(0)])
        return len(others) > 4 and bool(((marks.min(0) <= row) & (row <= marks.max(0)) | (row == 0)).all())

    def remove(self, place: int) -> None:
        self._taken.append(place)
        self._running_taken.append(self._running_taken[-1] + self._running[place + 1] - self._running[place])

    def heads_a_run(self, place: int) -> bool:
        """Whether one of its figures, at least, is the sum of some rows just below it."""
        sums, addends = np.hsplit(self._running[place + 1 : place + MAX_RUN] - self._running[place + 1], 2)
        return bool(((abs(sums - self._values[place]) < 1e-6) & (addends > 1) & (sums > 9)).any())

    def parents(self, subsets: Sequence[Sequence[bool]]) -> list[int]:
        """Rows that add up others, in the whole table or in a subset, and totals that its rows make several times."""
        values, is_kept = self._values, ~np.isin(range(len(self._values)), self._taken)
        for subset, column in product([is_kept, *subsets], range(min(3, values.shape[1]))):
            places = np.flatnonzero(is_kept & subset & (values[:, column] != 0)).tolist()
            found = [*_after_their_parts(values, places, column), *_after_their_parts(values, places[::-1], column)]
            covered = {place for parent, parts, _ in found for place in (parent, *parts)}
            digits = [agreed for _, _, agreed in found]
            # A long list has a few such rows by chance, so they must account for half of it, or agree in many columns.
            if sum(digits) >= 7 and (2 * len(covered) >= len(places) or max(digits) > 40):
                return sorted({parent for parent, _, _ in found})
        whole, multiples = self._sum(0, len(values)), product(self._taken[-12:], range(2, MAX_LEVELS + 1))
        return [place for place, times in multiples if _agreeing(values[place] * times, whole, times + 1) > 2][:1]

    def _sum(self, start: int, end: int) -> np.ndarray:
        taken = self._running_taken[-1] - self._running_taken[bisect_left(self._taken, start)]
        return np.asarray(self._running[end] - self._running[start] - taken)


def _after_their_parts(values: np.ndarray, places: Sequence[int], column: int) -> Iterator[tuple[int, list[int], int]]:
    """Each row that adds up those just before it, with its parts, and the digits that agree.

    It then stands for its parts, so that a country is found after its regions, and those after their towns.
    """
    counted, parts = np.hstack([values, values != 0]), list[list[int]]()
    running = np.zeros((len(places) + 1, counted.shape[1]))
    for place in places:
        end, own, standing = len(parts), values[place, column], [place]
        errors = abs(running[end, column] - own - running[: end or 1, column])
        start = int(errors.argmin())
        rounded = end - start <= MAX_ROUNDED_RUN or not start  # among long runs, some come near any figure
        if errors[start] <= 1e-6 + rounded * abs(own) / 500:
            digits = _agreeing(values[place], running[end] - running[start], 1, rounded)
            if end - start > 1 and digits > 1:
                yield place, [part for some in parts[start:] for part in some], digits
                del parts[start:]
            elif digits > 3:  # a region of one town, which proves nothing
                standing += parts.pop()
        running[len(parts) + 1] = running[len(parts)] + counted[place]
        parts.append(standing)


def _agreeing(row: np.ndarray, run: np.ndarray, least: int, rounded: bool = False) -> int:
    given, (sums, addends) = row != 0, np.split(run, 2)
    steps = np.array([10.0 ** -min(formatting.places(float(value)), 6) for value in row])
    # Published figures are rounded one by one, so their total may be off in its last digit.
    rounding = np.minimum(steps * np.sqrt(addends), abs(row) / 500) * (addends > 1) * rounded
    agree = given & (abs(sums - row) <= rounding + abs(row) * 1e-11) & (addends >= least)
    # A row that only equals the one before it must do so in every column.
    return _digits(row[agree]) if agree.sum() >= given.sum() / (1 if addends.max() == 1 else 3) else 0


def _digits(values: np.ndarray) -> int:
    """The more there are, the less likely it is that they agree by chance."""
    return sum(len(f"{abs(value):.10g}".replace(".", "").strip("0")) for value in values)
