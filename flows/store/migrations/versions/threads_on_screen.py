"""Threads can be renamed, searched, stepped through by version and rejoined, and they keep their widgets' controls."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "threads_on_screen"
down_revision = "sessions"

BATCH = 1_000


def _thread() -> sa.Column[str]:
    return sa.Column("thread", sa.Text, sa.ForeignKey("threads.key", ondelete="CASCADE"), primary_key=True)


def upgrade() -> None:
    for name in ("name", "words", "wish"):
        op.add_column("threads", sa.Column(name, sa.Text))
    for name in ("role", "words"):
        op.add_column("messages", sa.Column(name, sa.Text))
    op.add_column("messages", sa.Column("added", sa.BigInteger, nullable=False, server_default="0"))
    op.create_table(
        "controls",
        _thread(),
        sa.Column("widget", sa.Text, primary_key=True),
        sa.Column("state", sa.JSON, nullable=False),
    )
    op.create_table(
        "events",
        _thread(),
        sa.Column("claim", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    _index_stored_messages()


def _index_stored_messages() -> None:
    columns = (sa.column(name, sa.Text) for name in ("thread", "node", "role", "words"))
    messages = sa.table("messages", *columns, sa.column("body", sa.JSON))
    key = sa.tuple_(messages.c.thread, messages.c.node)
    page = sa.select(messages.c.thread, messages.c.node, messages.c.body).order_by(*key.clauses).limit(BATCH)
    fill = messages.update().where(messages.c.thread == sa.bindparam("t"), messages.c.node == sa.bindparam("n"))
    connection, last = op.get_bind(), ("", "")
    while rows := connection.execute(page.where(key > last)).all():
        values = [{"t": t, "n": n, "role": body["role"], "words": _words(body["content"])} for t, n, body in rows]
        connection.execute(fill, values)
        last = rows[-1].thread, rows[-1].node


def _words(content: str | list[dict[str, str]]) -> str:
    text = content if isinstance(content, str) else " ".join(p.get("text") or p.get("name", "") for p in content)
    return unicodedata.normalize("NFKC", text).casefold().replace("\0", "")
