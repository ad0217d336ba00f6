"""Format 3 starts here. A figure in a spec's `say` is written `{=formula}`, where it was `{formula}`."""

import json
import re
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "figures_in_say"
down_revision = "links"

BATCH = 100
PLACEHOLDER = re.compile(r"\{=?((?:[^{}]|\{[^{}]*\})+)\}")
FORMS = ("calculator", "table", "chart", "dashboard")
"""Beside any other form, braces were plain text."""

specs = sa.table(
    "specs", *(sa.column(name, sa.Text) for name in ("thread", "id", "message")), sa.column("spec", sa.JSON)
)
answers = sa.table(
    "answers", sa.column("thread", sa.Text), sa.column("message", sa.Text), sa.column("outline", sa.JSON)
)
links = sa.table("links", sa.column("id", sa.Text), sa.column("fixed", sa.JSON))


def upgrade() -> None:
    connection = op.get_bind()
    for row in _rows(specs, specs.c.thread, specs.c.id):
        if (spec := _with_figures(row.spec)) != row.spec:
            connection.execute(specs.update().filter_by(thread=row.thread, id=row.id).values(spec=spec))
            _reword_outline(row.thread, row.message, row.spec["say"], spec["say"])
    for row in _rows(links, links.c.id):
        dashboards = {widget: _with_figures(spec) for widget, spec in row.fixed["dashboards"].items()}
        if dashboards != row.fixed["dashboards"]:
            connection.execute(links.update().filter_by(id=row.id).values(fixed=row.fixed | {"dashboards": dashboards}))


def _rows(table: sa.TableClause, *key: sa.ColumnClause[str]) -> Iterator[sa.Row[Any]]:
    """A few at a time, since a spec may hold megabytes of rows."""
    query, last = sa.select(table).order_by(*key).limit(BATCH), ("",) * len(key)
    while rows := op.get_bind().execute(query.where(sa.tuple_(*key) > last)).all():
        yield from rows
        last = tuple(getattr(rows[-1], column.name) for column in key)


def _with_figures(spec: dict[str, Any]) -> dict[str, Any]:
    if spec["form"] in FORMS and spec.get("say"):
        return spec | {"say": PLACEHOLDER.sub(r"{=\1}", spec["say"])}
    return spec


def _reword_outline(thread: str, message: str, before: str, after: str) -> None:
    """A model reads its earlier answers from their outlines, and copies what it sees there."""
    connection, key = op.get_bind(), {"thread": thread, "message": message}
    if outline := connection.scalar(sa.select(answers.c.outline).filter_by(**key)):
        written = outline["written"].replace(*(json.dumps(say, ensure_ascii=False) for say in (before, after)))
        connection.execute(answers.update().filter_by(**key).values(outline=outline | {"written": written}))
