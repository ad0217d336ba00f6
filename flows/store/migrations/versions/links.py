"""Read-only links to an answer or a thread."""

import sqlalchemy as sa
from alembic import op

revision = "links"
down_revision = "approvals"


def upgrade() -> None:
    op.create_table(
        "links",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("thread", sa.Text, sa.ForeignKey("threads.key", ondelete="CASCADE"), nullable=False, index=True),
        sa.Column("added", sa.BigInteger, nullable=False),
        sa.Column("about", sa.JSON, nullable=False),
        sa.Column("fixed", sa.JSON, nullable=False),
    )
