"""An answer may have several widgets among its prose. One of format 1 becomes a widget and then its sentence."""

import json
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "answers_in_parts"
down_revision = "threads_on_screen"

BATCH = 100


def _thread() -> sa.Column[str]:
    return sa.Column("thread", sa.Text, sa.ForeignKey("threads.key", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    answers = op.create_table(
        "answers",
        _thread(),
        sa.Column("message", sa.Text, primary_key=True),
        sa.Column("outline", sa.JSON, nullable=False),
        sa.Column("document", sa.JSON, nullable=False),
    )
    specs = op.create_table(
        "specs",
        _thread(),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("message", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("spec", sa.JSON, nullable=False),
    )
    texts = (sa.column(name, sa.Text) for name in ("thread", "message", "name", "form"))
    old = sa.table(
        "widgets", *texts, sa.column("has_rows", sa.Boolean), sa.column("shown", sa.JSON), sa.column("spec", sa.JSON)
    )
    key = sa.tuple_(old.c.thread, old.c.message)
    connection, last = op.get_bind(), ("", "")
    while rows := connection.execute(sa.select(old).where(key > last).order_by(*key.clauses).limit(BATCH)).all():
        for row in rows:
            own = {"thread": row.thread, "message": row.message}
            widget = {"id": row.message.removesuffix("-say"), "name": row.name}
            connection.execute(specs.insert(), own | widget | {"spec": row.spec})
            connection.execute(answers.insert(), own | _answer(widget | {"form": row.form}, row.has_rows, row.shown))
        last = rows[-1].thread, rows[-1].message
    op.drop_table("widgets")


def _answer(widget: dict[str, str], has_rows: bool, shown: dict[str, str]) -> dict[str, Any]:
    try:
        brief = json.loads(shown["brief"])
        told = {key: brief.pop(key) for key in ("name", "results", "rowCount") if key in brief}
        spec = json.dumps(brief, ensure_ascii=False)
    except ValueError:  # a very long one was cut
        spec, told = shown["brief"], {"name": widget["name"]}
    written = f"```{widget['form']}\n{spec}\n```"
    outline = {"written": written, "results": json.dumps(told, ensure_ascii=False), "said": [shown["say"]]}
    return {
        "outline": outline | {"widgets": [widget | {"has_rows": has_rows}]},
        "document": {"parts": [widget, {"segments": [shown["say"]]}], "written": written},
    }
