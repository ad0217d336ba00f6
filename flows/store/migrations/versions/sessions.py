"""Sign-ins are kept on the server, so that signing out ends them."""

import sqlalchemy as sa
from alembic import op

revision = "sessions"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "sessions",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("account", sa.Text, sa.ForeignKey("accounts.name", ondelete="CASCADE"), nullable=False),
        sa.Column("until", sa.BigInteger, nullable=False),
    )
