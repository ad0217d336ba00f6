"""Finds a page's ruled tables, and says of each whether its rules account for all of its text."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import combinations, pairwise
from operator import or_
from typing import Any

from pdfplumber.table import cells_to_tables, edges_to_intersections, intersections_to_cells, merge_edges

from sources.documents.reading.pieces import Rows
from sources.documents.reading.printed import THIN, Box, Word, lines_of
from sources.files.reading.cells import Span, is_value, spread
from sources.files.reading.layout import Line, heads

CELL_PADDING = 6
"""Word shades a cell with a box inside a box, which would be read as three columns."""
MAX_EDGES = 600
"""A page with more is a drawing."""


@dataclass
class Ruled:
    rows: Rows
    box: Box
    """In the frame of its text."""
    turn: int
    widths: list[float]
    is_sure: bool
    is_table: bool
    """It has two rows with several texts. Less is a frame round some text."""
    heading: Sequence[str] = ()
    """Its first row, on the page where it began."""

    def has_columns_of(self, other: "Ruled") -> bool:
        is_alike = self.turn == other.turn and len(self.widths) == len(other.widths)
        return is_alike and all(abs(own - its) < THIN for own, its in zip(self.widths, other.widths, strict=True))


def tables_among(words: Sequence[Word], rules: list[Box], shades: list[Box]) -> list[Ruled]:
    """Shading counts only where rules make no table, since it may lie behind each line of a cell."""
    found: list[Ruled] = []
    for edges in [rules, rules + shades] if shades else [rules]:
        taken = [table.box.turned(-table.turn % 4) for table in found]
        for cells in _grids(edges):
            whole = reduce(or_, cells)
            if not any(whole.holds(box) or box.holds(whole) for box in taken) and (table := _read(cells, words)):
                found.append(table)
    for table in found:
        others = [word for word in words if not any(other.box.holds(word.seen_from(other.turn)) for other in found)]
        lines = [[run.box for run in line if run.turn == table.turn] for line in lines_of(others)]
        upright = [word.seen_from(table.turn) for word in others if word.turn != table.turn]
        lines.append([box for box in upright if 0 <= table.box.top - box.bottom < box.height])  # perhaps its headings
        table.is_sure &= not any(_is_a_row_of(table, line) for line in lines)
    found.sort(key=lambda table: table.box.top)
    for upper, lower in combinations(found, 2):
        first, *rest = map(Line.of, lower.rows)
        has_headings = rest and (not first.values or any(heads(first, line) for line in rest))
        if lower.has_columns_of(upper) and not has_headings:  # stripes of one table, with bare rows between
            upper.is_sure = lower.is_sure = False
    return found


def _grids(rules: Sequence[Box]) -> list[list[Box]]:
    edges = merge_edges(list(map(_edge, rules)), CELL_PADDING, THIN, THIN, THIN)
    edges = [edge for edge in edges if edge["width"] + edge["height"] > CELL_PADDING]
    if len(edges) > MAX_EDGES:
        return []
    boxes = [Box(edge["x0"], edge["top"], edge["x1"], edge["bottom"]) for edge in edges]
    closing = [side.turned(-turn % 4) for turn in range(4) for side in _open_sides([box.turned(turn) for box in boxes])]
    edges = merge_edges([*edges, *map(_edge, closing)], CELL_PADDING, THIN, THIN, THIN)
    cells = intersections_to_cells(edges_to_intersections(edges, THIN, THIN))
    return [[Box(*cell) for cell in table] for table in cells_to_tables(cells)]


def _edge(rule: Box) -> dict[str, Any]:
    is_across = rule.right - rule.left > rule.height
    left, right = (rule.left, rule.right) if is_across else [(rule.left + rule.right) / 2] * 2
    top, bottom = [(rule.top + rule.bottom) / 2] * 2 if is_across else (rule.top, rule.bottom)
    place = {"x0": left, "x1": right, "top": top, "doctop": top, "bottom": bottom}
    return place | {"orientation": "h" if is_across else "v", "width": right - left, "height": bottom - top}


def _open_sides(rules: Sequence[Box]) -> Iterator[Box]:
    """Where the rules that cross a column's edge start together, a table has its left side, drawn or not."""
    for upright in (rule for rule in rules if rule.height):
        crossing = [
            rule
            for rule in rules
            if rule.left + CELL_PADDING < upright.left < rule.right
            and upright.top - THIN < rule.top < upright.bottom + THIN
        ]
        left = min((rule.left for rule in crossing), default=0)
        if len(tops := [rule.top for rule in crossing if rule.left < left + THIN]) > 1:
            yield Box(left, min(tops), left, max(tops))


def _read(cells: Sequence[Box], words: Sequence[Word]) -> Ruled | None:
    whole = reduce(or_, cells)
    inside = [word for word in words if whole.holds(word.seen_from(0))]
    if not inside:
        return None
    usual = sorted(word.box.height for word in inside)[len(inside) // 2]
    placed = [(word, word.seen_from(0)) for word in inside if word.box.height < 3 * usual]  # larger is a watermark
    held = {cell: [word for word, box in placed if cell.holds(box)] for cell in cells}
    turns = Counter(some[0].turn for some in held.values() if some)
    turn = max(range(4), key=lambda turn: turns[turn])
    by_cell = {cell.turned(turn): some for cell, some in held.items()}
    across = sorted({edge for cell in by_cell for edge in (cell.left, cell.right)})
    down = sorted({edge for cell in by_cell for edge in (cell.top, cell.bottom)})
    rows, spans = [[""] * (len(across) - 1) for _ in down[1:]], []
    is_sure = sum(map(len, held.values())) == len(placed)
    for cell, some in by_cell.items():
        top, left = bisect_left(down, cell.top), bisect_left(across, cell.left)
        spans.append(
            span := Span(top, left, bisect_left(down, cell.bottom) - top, bisect_left(across, cell.right) - left)
        )
        lines = lines_of(some)
        rows[top][left] = "\n".join(" ".join(run.text for run in line) for line in lines).replace("\xad\n", "\xad")
        is_sure &= _is_one_cell(cell, lines, turn)
        if top and span.height > 1 and len(lines) > 1:  # labels with no rules between them, or one that wraps?
            bases = {round(word.base) for word, _ in placed if not cell.holds(word.seen_from(turn))}
            is_sure &= not all(round(line[0].base) in bases for line in lines)
    spread(rows, spans)
    parted = [_parted(row) for row in rows]
    is_sure &= all(parted) and not (len(rows) == 2 and all(cell.count("\n") > 1 for cell in rows[1]))
    rows = [part for row, parts in zip(rows, parted, strict=True) for part in parts or [row]]
    are_full = [len(set(row) - {""}) > 1 for row in rows if any(row)]
    is_sure &= 3 * sum(are_full) >= len(are_full) or len(rows) < 4  # otherwise the boxes may be a chart's bars
    widths = [right - left for left, right in pairwise(across)]
    return Ruled(rows, whole.turned(turn), turn, widths, is_sure, is_table=sum(are_full) > 1)


def _is_one_cell(cell: Box, lines: Sequence[Sequence[Word]], turn: int) -> bool:
    """No rule cuts through its text, and no value stands apart in it, as under a column that has no rule."""
    boxes = [run.seen_from(turn) for line in lines for run in line]
    is_cut = any(box.left < cell.left - CELL_PADDING or box.right > cell.right + CELL_PADDING for box in boxes)
    worded = [[run.text for run in line if any(map(str.isalnum, run.text))] for line in lines]
    return not is_cut and not any(len(texts) > 1 and any(map(is_value, texts)) for texts in worded)


def _parted(row: list[str]) -> Rows:
    """Values above each other in a cell are rows with no rule between them. Nothing, if the cells' lines differ."""
    lines = [cell.splitlines() for cell in row]
    if not any(sum(map(is_value, some)) > 1 for some in lines):
        return [row]
    count = max(map(len, lines))
    is_even = all(len(some) in (0, count) for some in lines)
    return [[some[at] if some else "" for some in lines] for at in range(count)] if is_even else []


def _is_a_row_of(table: Ruled, line: Sequence[Box]) -> bool:
    """Whether a line just above or below it has its columns, as a row that is not shaded has."""
    runs = [run for run in line if table.box.left < run.right < table.box.right + THIN]
    is_near = bool(runs) and max(runs[0].top - table.box.bottom, table.box.top - runs[0].bottom) < 1.5 * runs[0].height
    return is_near and len(runs) >= max(2, 0.6 * len(table.widths))
