"""What differs between two versions of a widget, read from its nodes, so that any form can be compared."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from renderers.forms import dashboard
from renderers.forms.reshaping import kinds_of
from renderers.formulas import shapes
from renderers.language import pick
from renderers.quantities import formatting
from renderers.quantities.headings import split_unit
from renderers.widget import ROWS, Cell, Json, Node, Scope, Source, Widget

Row = tuple[Cell, ...]


@dataclass
class Rows:
    headings: list[str]
    labels: list[int]
    """The places of the columns that name a row."""
    added: list[Row] = field(default_factory=list)
    removed: list[Row] = field(default_factory=list)
    changed: list[tuple[Row, Row]] = field(default_factory=list)


def of_rows(old: Source, new: Source) -> Rows:
    """Two rows are one only if no other has their labels, which are all the cells that are not quantities."""
    keys = [[(name, rows.columns[:at].count(name)) for at, name in enumerate(rows.columns)] for rows in (old, new)]
    columns = list(dict.fromkeys([*keys[1], *keys[0]]))
    labels, sides = set[int](), []
    for own, rows in zip(keys, (old, new), strict=True):
        for at, kind in enumerate(kinds_of(rows)):
            if kind != "quantity" and any(row[at] is not None for row in rows.rows):
                labels.add(columns.index(own[at]))
        places = [own.index(column) if column in own else None for column in columns]
        sides.append([tuple(None if at is None else row[at] for at in places) for row in rows.rows])
    found = Rows([name for name, _ in columns], sorted(labels))
    groups: dict[Row, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side in (1, 0):
        for row in sides[side]:
            groups[tuple(row[at] for at in found.labels)][side].append(row)
    for before, after in groups.values():
        if len(before) != 1 or len(after) != 1:
            found.added += _less(after, before)
            found.removed += _less(before, after)
        elif not is_same(before[0], after[0]):
            found.changed.append((before[0], after[0]))
    return found


def _less(rows: list[Row], others: list[Row]) -> Iterator[Row]:
    left = Counter(tuple(map(_rounded, row)) for row in others)
    for row in rows:
        left[key := tuple(map(_rounded, row))] -= 1
        if left[key] < 0:
            yield row


def _rounded(cell: Cell) -> Cell:
    if not isinstance(cell, float):
        return cell
    return round(cell, 2) if abs(cell) > 1e7 else float(f"{cell:.10g}")


def is_same(a: object, b: object) -> bool:
    """A sum's last digits depend on the order in which its rows were added. A cent in a billion is still a change."""
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(is_same, a, b))
    if isinstance(a, int | float) and isinstance(b, int | float) and float in (type(a), type(b)):
        return math.isclose(a, b, rel_tol=1e-9 if abs(a - b) < 0.001 else 1e-12)
    return a == b


def of_widget(old: Widget, new: Widget, most: int) -> Iterator[Json]:
    """For each tile, or else the one card: its counts of rows, and the first few `values` that differ."""
    for before, after, was, card in zip(old.scopes, new.scopes, _cards(old), _cards(new), strict=False):
        found: Json = {"title": after.title, "added": 0, "removed": 0, "changed": 0, "is_cut": False}
        labels = {output["name"]: output["label"] for output in card.compiled.get("outputs", ())}
        values, more = [*_method(was, card, new.language), *_results(before, after, labels, new.language)], False
        # A distribution's rows are its single names again, as text.
        if ROWS in before.nodes and ROWS in after.nodes and card.spec.get("type") != "distribution":
            first, second = before.nodes[ROWS].value(), after.nodes[ROWS].value()
            rows, report = of_rows(first, second), card.spec.get("report", {})
            read = dict(zip(report.get("headings", ()), report.get("labels", ()), strict=True))
            cells, more = _cells(rows, [read.get(name, name) for name in rows.headings], new.language, most)
            found |= {key: len(getattr(rows, key)) for key in ("added", "removed", "changed")}
            found["is_cut"], values = first.cut or second.cut, values + cells
        yield found | {"values": values, "has_more": more}


def _cards(widget: Widget) -> list[Widget]:
    """What each of its scopes is drawn as."""
    if widget.form != "dashboard":
        return [widget] * len(widget.scopes)
    return [result.widget or widget for _, result in dashboard.shown_results(widget)]


def _method(old: Widget, new: Widget, language: str) -> Iterator[Json]:
    """With another method or another baseline, a result of the same name means something else."""
    before, after = (widget.spec.get("report", {}).get("method") for widget in (old, new))
    if before and after and before != after:
        label = pick(language, en="The method has changed", ko="방법이 바뀜")
        yield {"key": "method", "label": label, "before": before, "after": after}


def _results(old: Scope, new: Scope, labels: Json, language: str) -> Iterator[Json]:
    for name in dict.fromkeys([*labels, *new.spellings.values()]):
        node, was = new.nodes[name], old.nodes.get(name, Node("formula"))
        is_single = not (node.is_column or node.shape - shapes.SCENARIOS - shapes.LIST)
        if is_single and node.kind != "input" and not node.is_step and not is_same(was.value(), node.value()):
            yield {"key": name, "label": labels.get(name) or name} | _pair(was.value(), node.value(), node, language)


def _cells(rows: Rows, names: Sequence[str], language: str, most: int) -> tuple[list[Json], bool]:
    """Each column's largest changes, and rows that came or went, in turns up to `most`. And whether there are more."""
    others = [at for at in range(len(rows.headings)) if at not in rows.labels]
    units = [split_unit(heading)[1] for heading in rows.headings]
    nodes = [Node("formula", unit=unit if formatting.currency_of(unit) else "") for unit in units]

    def named(row: Row, more: Sequence[str] = ()) -> Json:
        label = " · ".join([*("–" if row[at] is None else str(row[at]) for at in rows.labels), *more])
        return {"key": "", "label": label or "–"}

    def whole(row: Row) -> str:
        return ", ".join(f"{names[at]}: {_text(row[at], nodes[at], language)}" for at in others)

    def largest(at: int) -> list[tuple[int, int, int]]:
        pairs = enumerate((before[at], after[at]) for before, after in rows.changed)
        sizes = {row: _distance(*pair) for row, pair in pairs if not is_same(*pair)}
        return [(0, row, at) for row in sorted(sizes, key=lambda row: -sizes[row])]

    def listed(sort: int, row: int, at: int) -> Json:
        if not sort:
            before, after = rows.changed[row]
            return named(after, [names[at]]) | _pair(before[at], after[at], nodes[at], language)
        cells, side = (rows.added[row], "after") if sort == 1 else (rows.removed[row], "before")
        return named(cells) | {"before": None, "after": None, side: whole(cells)}

    gone = ([(sort, row, 0) for row in range(len(own))] for sort, own in enumerate((rows.added, rows.removed), 1))
    turns = list(filter(None, chain.from_iterable(zip_longest(*gone, *map(largest, others)))))
    return [listed(*change) for change in sorted(turns[:most])], len(turns) > most


def _distance(before: Cell, after: Cell) -> float:
    """A cell that was filled or emptied has not moved by any amount."""
    return abs(after - before) if isinstance(before, int | float) and isinstance(after, int | float) else 0


def _pair(before: object, after: object, node: Node, language: str) -> Json:
    """With more decimals, where the usual ones would hide the difference."""
    for digits in (node.digits, 4, 8, 12):
        texts = [_text(value, node, language, digits) for value in (before, after)]
        if texts[0] != texts[1]:
            break
    return {"before": texts[0], "after": texts[1]}


def _text(value: object, node: Node, language: str, digits: int | None = None) -> str:
    if isinstance(value, list):
        return " / ".join(_text(item, node, language, digits) for item in value)
    if not isinstance(value, str | int | float):
        return "–"
    return dict(node.labels).get(value) or formatting.show(value, node.unit, language, digits) or "–"
