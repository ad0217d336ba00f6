"""Each person's notes."""

import sqlalchemy as sa
from alembic import op

revision = "remembered"
down_revision = "one_graph"


def upgrade() -> None:
    op.create_table(
        "remembered",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("added", sa.BigInteger, nullable=False),
        sa.UniqueConstraint("owner", "text"),
    )
