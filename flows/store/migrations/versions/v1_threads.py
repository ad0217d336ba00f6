"""Format 1: threads, with their messages, widgets, files and runs; rates; accounts."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def _in_thread(table: str, key: str, *columns: sa.schema.SchemaItem) -> None:
    thread = sa.Column("thread", sa.Text, sa.ForeignKey("threads.key", ondelete="CASCADE"), primary_key=True)
    op.create_table(table, thread, sa.Column(key, sa.Text, primary_key=True), *columns)


def upgrade() -> None:
    op.create_table(
        "threads",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("title", sa.JSON),
        sa.Column("updated", sa.BigInteger, nullable=False, index=True),
        sa.Column("head", sa.Text),
        sa.Column("notes", sa.JSON),
        sa.Column("claim", sa.Text),
        sa.Column("claim_until", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("owner", "id"),
    )
    _in_thread(
        "messages",
        "node",
        sa.Column("parent", sa.Text),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("body", sa.JSON, nullable=False),
    )
    _in_thread(
        "widgets",
        "message",
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("form", sa.Text, nullable=False),
        sa.Column("has_rows", sa.Boolean, nullable=False),
        sa.Column("shown", sa.JSON, nullable=False),
        sa.Column("spec", sa.JSON, nullable=False),
    )
    _in_thread("files", "digest", sa.Column("data", sa.LargeBinary, nullable=False))
    _in_thread("runs", "digest", *(sa.Column(name, sa.Text, nullable=False) for name in ("node", "router", "model")))
    op.create_table(
        "rates",
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("minute", sa.BigInteger, nullable=False),
        sa.Column("used", sa.Integer, nullable=False),
    )
    op.create_table(
        "accounts",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("password", sa.Text, nullable=False),
        sa.Column("groups", sa.JSON, nullable=False),
    )
