"""What differs between two versions of a widget, read from its nodes, so that any form can be compared."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from renderers.forms.reshaping import kinds_of
from renderers.formulas import shapes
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
    labels = {output["name"]: output["label"] for output in new.compiled.get("outputs", ())}
    for before, after in zip(old.scopes, new.scopes, strict=True):
        found: Json = {"title": after.title, "added": 0, "removed": 0, "changed": 0, "is_cut": False}
        values, more = list(_results(before, after, labels, new.language)), list[Json]()
        if ROWS in before.nodes and ROWS in after.nodes:
            first, second = before.nodes[ROWS].value(), after.nodes[ROWS].value()
            rows = of_rows(first, second)
            found |= {key: len(getattr(rows, key)) for key in ("added", "removed", "changed")}
            found["is_cut"], more = first.cut or second.cut, list(_cells(rows, new.language, most + 1))
        yield found | {"values": values + more[:most], "has_more": len(more) > most}


def _results(old: Scope, new: Scope, labels: Json, language: str) -> Iterator[Json]:
    for name in dict.fromkeys([*labels, *new.spellings.values()]):
        node, was = new.nodes[name], old.nodes.get(name, Node("formula"))
        is_single = not (node.is_column or node.shape - shapes.SCENARIOS - shapes.LIST)
        if is_single and node.kind != "input" and not node.is_step and not is_same(was.value(), node.value()):
            yield {"key": name, "label": labels.get(name) or name} | _pair(was.value(), node.value(), node, language)


def _cells(rows: Rows, language: str, most: int) -> Iterator[Json]:
    """The first few rows of each sort, a changed row cell by cell."""
    others = [at for at in range(len(rows.headings)) if at not in rows.labels]
    units = [split_unit(heading)[1] for heading in rows.headings]
    nodes = [Node("formula", unit=unit if formatting.currency_of(unit) else "") for unit in units]

    def named(row: Row, more: Sequence[str] = ()) -> Json:
        label = " · ".join([*("–" if row[at] is None else str(row[at]) for at in rows.labels), *more])
        return {"key": "", "label": label or "–"}

    def whole(row: Row) -> str:
        return ", ".join(f"{rows.headings[at]}: {_text(row[at], nodes[at], language)}" for at in others)

    for before, after in rows.changed[:most]:
        for at in (at for at in others if not is_same(before[at], after[at])):
            yield named(after, [rows.headings[at]]) | _pair(before[at], after[at], nodes[at], language)
    yield from (named(row) | {"before": None, "after": whole(row)} for row in rows.added[:most])
    yield from (named(row) | {"before": whole(row), "after": None} for row in rows.removed[:most])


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
