"""Rows that sum up others, as in a waterfall or a profit and loss statement. web/src/engine/statement.ts adds them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Literal, cast

from typing_extensions import TypedDict

from renderers.forms import summing
from renderers.formulas import engine
from renderers.widget import ROWS, Cell, Json, Scope, Source, SpecError

Role = Literal["subtotal", "section", ""]
Rows = Sequence[Sequence[Cell]]


class StatementView(TypedDict):
    roles: list[Role]
    blanks: list[list[int]]
    """The row and the column of each cell that was left blank, and is worked out."""
    tallied: list[list[int]]
    """Those of each cell that is the sum of its steps."""
    gaps: list[list[float]]
    """Those of each cell that was given otherwise, and then that sum."""


def require_labels(option: str, names: Sequence[str], rows: Rows) -> None:
    labels = {str(row[0]).lower() for row in rows}
    if lacking := [name for name in names if name.lower() not in labels]:
        raise SpecError(f"{option}: no row has the label {lacking[0][:40]!r}.")


def layout(roles: Mapping[str, Role], adds: Sequence[bool], width: int) -> Json:
    return {"roles": roles, "sums": [at for at, does in enumerate(adds) if at and does], "width": width}


def worked_out(rows: Rows, shape: Json) -> tuple[list[list[Cell]], StatementView]:
    """Only the rows that sum up others come back from the engine, which would round the longest whole numbers."""
    found = engine.statement(rows, shape)
    pairs = zip(found["statement"]["roles"], rows, found["rows"], strict=True)
    return [list(filled if role else row) for role, row, filled in pairs], cast(StatementView, found["statement"])


def without_totals(source: Source, roles: Mapping[str, Role]) -> Source:
    """Other blocks get those rows blank, so that no chart or query adds them again."""
    blank = [None] * (len(source.columns) - 1)
    return replace(source, rows=[[row[0], *blank] if str(row[0]).lower() in roles else row for row in source.rows])


def with_rows(scope: Scope, headings: Sequence[str], rows: Rows, shape: Json) -> Scope:
    """Formulas read the rows as they are shown. They may pick among them, and not add them up."""
    nodes = dict(scope.nodes)
    for at in [*shape["sums"], *range(shape["width"], len(headings))]:
        name = scope.spellings[headings[at]]
        if not nodes[name].unit.startswith("date"):
            nodes[name] = replace(nodes[name], value=partial(list, [row[at] for row in rows]))
    nodes[ROWS] = replace(nodes[ROWS], value=partial(without_totals, nodes[ROWS].value(), shape["roles"]))
    if scope.model:
        scope.model["table"]["statement"] = shape
    return summing.with_totals(replace(scope, nodes=nodes))
