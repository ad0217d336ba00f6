"""The rows of approved calls, and what a model had looked up when its turn began to wait."""

import sqlalchemy as sa
from alembic import op

revision = "tool_results"
down_revision = "figures_in_say"


def upgrade() -> None:
    op.add_column("approvals", sa.Column("source", sa.Text))
    op.add_column("approvals", sa.Column("rows", sa.JSON))
    op.create_table(
        "look_ups",
        sa.Column("thread", sa.Text, sa.ForeignKey("threads.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("call", sa.Text, primary_key=True),
        sa.Column("messages", sa.JSON, nullable=False),
        sa.Column("sources", sa.JSON, nullable=False),
    )
