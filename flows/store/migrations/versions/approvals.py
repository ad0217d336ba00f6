"""Each call that needs approval gets a record of its own, in place of two lists in its thread's notes."""

import json

import sqlalchemy as sa
from alembic import op

revision = "approvals"
down_revision = "answers_in_parts"


def upgrade() -> None:
    approvals = op.create_table(
        "approvals",
        sa.Column("thread", sa.Text, sa.ForeignKey("threads.key", ondelete="CASCADE"), primary_key=True),
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("call", sa.JSON, nullable=False),
        sa.Column("status", sa.Text, nullable=False),
        sa.Column("verdict", sa.Text),
        sa.Column("result", sa.JSON),
        sa.Column("added", sa.BigInteger, nullable=False),
        sa.Column("until", sa.BigInteger, nullable=False),
    )
    threads = sa.table("threads", sa.column("key"), sa.column("notes", sa.JSON))
    messages = sa.table("messages", sa.column("thread"), sa.column("body", sa.JSON))
    connection = op.get_bind()
    text = sa.cast(threads.c.notes, sa.Text)
    query = sa.select(threads).where(text.contains("function") | text.contains("outcomes"))
    for key, notes in connection.execute(query).all():
        records = {c["id"]: ({"id": c["id"], **c["function"]}, "asked", None, None) for c in notes.pop("approvals", [])}
        outcomes = notes.pop("outcomes", {})
        bodies = connection.scalars(sa.select(messages.c.body).where(messages.c.thread == key)).all()
        calls = {call["id"]: call["function"] for body in bodies for call in body.get("toolCalls", ())}
        for body in bodies:
            if body["id"] in outcomes and (call_id := body.get("toolCallId")) in calls:
                call = {"id": call_id, **_asked_for(calls[call_id])}
                records[call_id] = (call, "done", body["id"], outcomes[body["id"]])
        for call_id, record in records.items():
            row = dict(zip(("call", "status", "verdict", "result"), record, strict=True))
            connection.execute(approvals.insert(), {"thread": key, "id": call_id, "added": 0, "until": 0, **row})
        connection.execute(threads.update().where(threads.c.key == key).values(notes=notes))


def _asked_for(function: dict[str, str]) -> dict[str, str]:
    """The call that an approval was about. A client may have sent back anything in its place."""
    try:
        asked = json.loads(function["arguments"])
        return {"name": asked["tool"], "arguments": json.dumps(asked["arguments"])}
    except (ValueError, LookupError, TypeError):
        return {"name": function["name"], "arguments": "{}"}
