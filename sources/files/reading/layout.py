"""Finds the tables among a sheet's lines: where each starts and ends, and what its headings are.

A column is *valued* if most of its cells are numbers, or most are dates. A *record* is a line that fits the valued
columns. Headings stand above the first record, and footnotes below the last.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from textwrap import shorten

from renderers.quantities.figures_in_cells import unit_of
from renderers.quantities.headings import split_unit, with_unit
from sources.files.reading.cells import MARK, Look, is_blank, is_value, is_year, look_of
from sources.terms import Note

HEAD_LINES = 60
_RULE = re.compile(r":?-{2,}:?|:-+:?|-+:")
_FOOTNOTE = re.compile(r"[※*†#`]|[(\[]?\w{1,2}[)\]] |[^:\d]{1,24}: ?\S")
_PERIOD = re.compile(r"(19|20)\d\d(\.?[0-3]\d){0,2}")


@dataclass(frozen=True)
class Line:
    at: int
    cells: tuple[str | None, ...]
    after_gap: bool = False
    """An empty line is above it."""

    @classmethod
    def of(cls, row: Sequence[str], at: int = 0) -> "Line":
        return cls(at, tuple(cell or None for cell in row))

    @cached_property
    def filled(self) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if cell is not None]

    @cached_property
    def is_lone(self) -> bool:
        """It has one text, perhaps merged over several cells."""
        first = self.cells[self.filled[0]]
        can_be_title = look_of(first) == "text" or (look_of(first) == "date" and len(self.filled) > 3)
        return len(self.filled) == 1 or (can_be_title and all(self.cells[at] == first for at in self.filled))

    @cached_property
    def values(self) -> list[str]:
        return [cell for cell in self.cells if cell and is_value(cell)]

    @cached_property
    def has_periods(self) -> bool:
        return _are_periods(self.values)

    @property
    def label(self) -> str:
        return self.cells[self.filled[0]] or ""

    def __str__(self) -> str:
        """A merged label is given once. Equal amounts are all given."""
        runs = groupby(" ".join(cell.split()) for cell in self.cells if cell)
        return " | ".join(text if look_of(text) == "text" else " | ".join(run) for text, run in runs)[:160]


@dataclass
class Layout:
    headings: list[str]
    """One for each cell of a line. Some may be empty."""
    header: list[Line]
    body: list[Line]
    notes: list[Note]


def layouts(lines: Sequence[Line], header_row: int | None = None, heading_rows: int = 0) -> list[Layout]:
    """`lines` are those that have text. Of a long sheet, they may be only the first and the last."""
    if header_row is not None:
        above = [line for line in lines if line.at < header_row - 1]
        body = [line for line in lines if line.at >= header_row]
        found = [_layout(above, list(lines[len(above) : len(lines) - len(body)]), body, _valued(body))] if body else []
    elif stated := [at for at, line in enumerate(lines) if line.at < heading_rows and not line.is_lone]:
        found = [_headed(list(lines), stated[0], stated[-1], _valued(lines[stated[-1] :]))]
    else:
        found = [_table(part) for part in _parts(lines)]
    return [layout for layout in found if layout.body]


def _parts(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Cuts the lines where headings follow records. Titles go with the table below them."""
    part: list[Line] = []
    first: Line | None = None
    last: Line | None = None
    records = width = 0
    for at, line in enumerate(lines):
        if line.is_lone:
            part.append(line)
            continue
        below = next((one for one in lines[at + 1 : at + 5] if not one.is_lone and one.values), None)
        if records > 1 and line.after_gap and _stand_apart(lines[at : at + 4], part):
            yield part
            part, first, records, width = [], None, 0, 0
        elif last and records and below and heads(line, below) and heads(line, last, loosely=True):
            titles = part[part.index(last) + 1 :] if part[-1] is not last else []
            is_wider = line.filled[-1] > width
            if is_wider and width <= 2 and records <= 12 and not (first and heads(first, last) and records > 1):
                first, records = None, 0  # all so far was a preamble of names and values, which count as titles
                part = [replace(title, cells=(str(title), *[None] * len(title.cells[1:]))) for title in part]
            elif titles or ((line.after_gap or is_wider) and not (first and first.cells == line.cells)):
                starts = max((n for n, one in enumerate(titles) if one.after_gap), default=0)
                yield part[: len(part) - len(titles) + starts]
                part, first, records, width = titles[starts:], None, 0, 0
        part.append(line)
        first, last, width = first or line, line, max(width, line.filled[-1])
        records += bool(line.values) and not (below and heads(line, below))
    if part:
        yield part


def _stand_apart(block: Sequence[Line], above: Sequence[Line]) -> bool:
    """Whether the lines all start to the right of every record above. A few such lines may be its totals."""
    start = min(line.filled[0] for line in block)
    return len(block) > 3 and start > 1 and all(line.filled[0] < start for line in above if line.values)


def heads(line: Line, record: Line, loosely: bool = False) -> bool:
    """Whether a line has words or periods where a record has values. Loosely, another width is enough."""
    if line.values and (is_value(line.cells[0]) or len(line.values) < 2 or not line.has_periods or record.has_periods):
        return False
    over = [line.cells[at] for at, cell in enumerate(record.cells) if is_value(cell)]
    is_other_width = len(line.filled) != len(record.filled)
    return 2 * sum(look_of(cell) != "" for cell in over) >= len(over) > 0 or (loosely and is_other_width)


def _are_periods(cells: Sequence[str]) -> bool:
    cells = [re.sub(MARK, r"\1", cell) for cell in cells]
    if cells and all(map(is_year, cells)):
        is_close = all(abs(int(year) - int(after)) <= 10 for year, after in pairwise(cells))
        return is_close or sum(int(year) % 50 > 0 for year in cells) > 2
    return bool(cells) and all(_PERIOD.fullmatch(cell) or look_of(cell) == "date" for cell in cells)


def _valued(lines: Sequence[Line]) -> dict[int, Look]:
    """Judged by the lower lines, which are least likely to be headings."""
    full = [line for line in lines if not line.is_lone] or list(lines)
    lower = full[min(len(full) // 3 or len(full) > 1, HEAD_LINES) :][:300]
    valued: dict[int, Look] = {}
    for at in range(len(lines[0].cells)):
        looks = Counter(look for line in lower if (look := look_of(line.cells[at])))
        look = "date" if looks["date"] > looks["number"] else "number"
        if looks[look] and 2 * looks[look] >= looks.total():
            valued[at] = look
    return valued


def _is_record(line: Line, valued: dict[int, Look]) -> bool:
    fits = [look == wanted for at, wanted in valued.items() if (look := look_of(line.cells[at]))]
    return 2 * sum(fits) >= len(fits) > 0


def _first_record(lines: Sequence[Line], valued: dict[int, Look], width: int) -> int | None:
    for at, line in enumerate(lines[:HEAD_LINES]):
        if not _is_record(line, valued) or (line.is_lone and width > 1):
            continue
        below = [one for one in lines[at + 1 : at + 6] if not one.is_lone or width == 1]
        if not below or not _names_periods(line, below, valued, is_top=all(one.is_lone for one in lines[:at])):
            return at
    return None


def _names_periods(line: Line, below: Sequence[Line], valued: dict[int, Look], is_top: bool) -> bool:
    """Whether its numbers are headings: years above amounts, or evenly spaced sizes."""
    places = [at for at in valued if look_of(line.cells[at]) == valued[at]]
    cells, under = [line.cells[at] or "" for at in places], [one.cells[at] or "" for one in below for at in places]
    if _are_periods(cells) and not _are_periods([cell for cell in under if look_of(cell) == valued[places[0]]]):
        return len(cells) > 1 or line.cells[0] is None or (is_top and not cells[0].endswith(("00", "50")))
    steps = {int(b) - int(a) for a, b in pairwise(cells)} if len(cells) > 2 and all(map(str.isdecimal, cells)) else {0}
    return is_top and len(steps) == 1 and 0 not in steps and places[0] > 0


def _table(lines: list[Line]) -> Layout:
    counts = [len(line.filled) for line in lines if not line.is_lone]
    # A few lines with two cells among many with one are still a table of one column.
    usual = max(Counter(counts).items(), key=lambda pair: pair[0] * pair[1])[0] if counts else 1
    valued = _valued(lines)
    record = _first_record(lines, valued, usual)
    above = lines[: HEAD_LINES if record is None else record]
    width = max(line.filled[-1] for line in lines[record or 0 :][:HEAD_LINES])
    top = _header_place(above, usual, width, is_all_valued=record is not None and list(valued) == [0, 1] and width == 1)
    before = above[top - 1] if record is None and top and not above[top].after_gap else None
    if top and before and not (before.is_lone or before.values or before.label.endswith(":")):
        top -= 1  # among words alone nothing shows which line has the headings, so none is dropped
    if top is None or (record is None and _is_like_the_rest(lines[top:])):
        start = record or top or 0
        return _layout(lines[:start], [], lines[start:], valued)
    if dated := _after_particulars(lines, record, valued):
        return _layout([*lines[:top], *lines[top + 1 : dated]], [lines[top]], lines[dated:], valued)
    bottom = top
    while top and not above[top].after_gap and _spans(above[top - 1], above[top]):
        top -= 1
    found = _headed(lines, top, bottom, valued if record else {}, len(above))
    if not (valued or found.header[1:]):
        found.notes.append(Note("first-row", text=str(lines[top])))
    return found


def _headed(lines: list[Line], top: int, bottom: int, valued: dict[int, Look], record: int = 0) -> Layout:
    """The lines from `top` to `bottom` are headings, and so may be more of those above the first record."""
    record = record or next((at for at in range(bottom + 1, len(lines)) if _is_record(lines[at], valued)), 0)
    while bottom + 1 < record and _continues(lines[top : bottom + 1], lines[bottom + 1 : bottom + 3], valued):
        bottom += 1
    return _layout(lines[:top], lines[top : bottom + 1], lines[bottom + 1 :], valued)


def _is_like_the_rest(lines: Sequence[Line]) -> bool:
    """`Table 1` is no heading for `Table 2` and `Table 3`."""
    labels = [line.label for line in lines if not line.is_lone]
    return len({re.sub(r"\d+", "0", label) for label in labels}) == 1 < len(set(labels))


def _after_particulars(lines: Sequence[Line], record: int | None, valued: dict[int, Look]) -> int | None:
    """Where dated rows start, below lines such as `Unit` and `Series start` that describe each column."""
    if record is None or valued.get(0) != "date":
        return None
    dated = next((at for at in range(record, len(lines)) if look_of(lines[at].cells[0]) == "date"), record)
    return dated if any(not line.is_lone and not _is_record(line, valued) for line in lines[record:dated]) else None


def _header_place(above: Sequence[Line], usual: int, width: int, is_all_valued: bool) -> int | None:
    """The first line that is about as full as any."""
    if usual == 1:
        return max((at for at, line in enumerate(above[:5]) if line.after_gap), default=0) if above else None
    full = [at for at, line in enumerate(above) if not line.is_lone or (usual == 2 and line.filled == [width])]
    if is_all_valued and len(full) > 2:  # names and their values, such as `Published, 14 May`
        last = above[-1]
        return len(above) - 1 if not last.is_lone and not last.values else None
    most = max((len(above[at].filled) for at in full), default=0)
    for at in full:
        line, below = above[at], above[at + 1] if at + 1 < len(above) else None
        is_narrow = len(line.filled) < most and line.filled[-1] < width
        is_pair = len(line.filled) == 2 and line.filled[0] == 0
        is_preamble = is_narrow and below and (below.after_gap or len(below.filled) < most or is_pair)
        if len(line.filled) >= 0.6 * most and not is_preamble:
            return at
    return None


def _spans(upper: Line, lower: Line) -> bool:
    """Whether the upper line groups the headings below it, or holds the first words of some."""
    corner = min(upper.filled[0], lower.filled[0])
    if upper.is_lone:
        at = upper.filled[0]
        return corner < at < lower.filled[-1] and len(upper.cells[at] or "") <= 60
    if None in (upper.cells[corner], lower.cells[corner]) or upper.cells[corner] == lower.cells[corner]:
        return True
    groups = {upper.cells[at] for at in upper.filled[1:]}
    return 1 < len(groups) <= (len(lower.filled) - 1) // 2


def _continues(header: Sequence[Line], below: Sequence[Line], valued: dict[int, Look]) -> bool:
    """Whether the line below the headings is more of them."""
    upper, lower = header[-1], below[0]
    worded = [at for at in valued if look_of(lower.cells[at])]
    names = [tuple(line.cells[at] for line in header) for at in {at for line in header for at in line.filled}]
    repeats = len(set(names)) < len(names)
    if any(look_of(lower.cells[at]) == valued[at] == "date" and upper.cells[at] for at in valued):
        return False  # a dated record, with words such as `Not held` for its figures
    if _is_rule(lower) or (repeats and worded and lower.filled[0] in valued):
        return True
    if lower.is_lone and lower.filled[0] <= upper.filled[0]:
        return False
    if _are_units(lower) and any(unit_of((lower.cells[at] or "?").strip("()[]")) for at in valued):
        return True
    if not valued:
        return repeats and lower.cells[upper.filled[0]] in (None, upper.cells[upper.filled[0]])
    if not worded:  # the headings of the labels' columns may stand a line lower than the rest
        are_labels = all(below[-1].cells[at] and at not in valued for at in lower.filled)
        return are_labels and any(upper.cells[at] is None for at in lower.filled)
    return repeats or _spans(upper, lower) or len(worded) >= max(3, 0.75 * len(valued))


def _is_rule(line: Line) -> bool:
    return all(_RULE.fullmatch(line.cells[at] or "") for at in line.filled)


def _are_units(line: Line) -> bool:
    cells = [(line.cells[at] or "").strip("()[]") for at in line.filled]
    return any(map(unit_of, cells)) and all(unit_of(cell) or is_blank(cell) for cell in cells)


def _headings(header: Sequence[Line], width: int, doubts: list[Line]) -> list[str]:
    """`doubts` gains each line that has a label of which nothing shows how many columns it covers."""
    layers = [line for line in header if not _is_rule(line)]
    units = layers.pop().cells if len(layers) > 1 and _are_units(layers[-1]) else (None,) * width
    words: list[tuple[str, ...]] = [()] * width
    for line in reversed(layers):
        cells = _over_groups(line, words)
        if any(not cells[at + 1] and words[at] and words[at + 1] for at in line.filled if 0 < at < width - 1):
            doubts.append(line)
        words = [(" ".join(cell.split()), *some) if cell else some for cell, some in zip(cells, words, strict=True)]
    headings = [" ".join(dict.fromkeys(some))[:150] for some in words]
    return [
        with_unit(heading, unit_of(unit.strip("()[]")) or "") if unit and not split_unit(heading)[1] else heading
        for heading, unit in zip(headings, units, strict=True)
    ]


def _over_groups(line: Line, below: Sequence[tuple[str, ...]]) -> list[str | None]:
    """A label covers empty cells only if the headings below start anew with each label, as `Q1, Q2, Q1, Q2` do."""
    cells = list(line.cells)
    repeated = {words for words, count in Counter(below).items() if words and count > 1}
    places = [at for at, words in enumerate(below) if words in repeated]
    if places and [at for at in places if cells[at]] == [at for at in places if below[at] == below[places[0]]]:
        for at in places[1:]:
            cells[at] = cells[at] or cells[at - 1]
    return cells


def _layout(above: Sequence[Line], header: list[Line], body: list[Line], valued: dict[int, Look]) -> Layout:
    end = _footnotes_place(body, valued)
    notes = [
        Note(what, text=shorten(" / ".join(map(str, some[:200])), 400, placeholder=" …"))
        for what, some in (("above", above), ("below", body[end:]))
        if some
    ]
    # Words where the values start may be more of the headings.
    worded = [line for line in body[:1] if any(look_of(line.cells[at]) for at in valued)]
    doubts = [line for line in worded if not _is_record(line, valued)]
    headings = _headings(header, len(body[0].cells), doubts) if body else []
    names = [headings[at] for at in sorted({at for line in body[:end] for at in line.filled})]
    is_short = names and names[0] and not names[-1]
    unsure = [*doubts, *(name for name in names if name and names.count(name) > 1), *(header if is_short else ())]
    notes += [Note("headings", text=str(part)) for part in unsure[:1]] if header else [Note("no-header")]
    return Layout(headings, header, body[:end], notes)


def _footnotes_place(body: Sequence[Line], valued: dict[int, Look]) -> int:
    """Where the lines after the last record stop looking like rows. `Notebook`, with no stock yet, is still a row."""
    is_wide = any(not line.is_lone for line in body)
    is_full = all(len(line.values) > 3 for line in body[:3] if not line.is_lone)

    def is_row(line: Line) -> bool:
        """Under records with many figures, a name with one is a result that is drawn from them."""
        is_result = is_full and len(line.filled) == 2 and look_of(line.label) == "text"
        return not (is_result or (line.is_lone and is_wide)) and (not valued or _is_record(line, valued))

    end = next((at + 1 for at in reversed(range(len(body))) if is_row(body[at])), 0)
    rows = body[:end]
    gaps_are_usual = 2 * sum(line.after_gap for line in rows[1:]) >= max(1, len(rows) - 1)
    for at, line in enumerate(body[end:] if rows else (), end):
        place = line.filled[0]
        text, labels = line.cells[place] or "", [one.cells[place] or "" for one in rows]
        is_sparse = line.is_lone or 2 * len(line.filled) <= max(len(one.filled) for one in rows[-20:])
        is_odd = (
            (look_of(text) == "text" if place in valued else is_value(text) and not any(map(is_value, labels)))
            or (text.endswith(".") and text.count(" ") > 3 and not any(one.endswith(".") for one in labels))
            or (_FOOTNOTE.match(text) and not any(map(_FOOTNOTE.match, labels)))
        )
        is_apart = line.after_gap and not gaps_are_usual
        if (is_sparse and (is_odd or is_apart) and (is_wide or is_apart)) or (is_odd and is_apart):
            return at
    return len(body)
