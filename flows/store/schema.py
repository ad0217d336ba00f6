"""The tables. A change here needs a migration in `migrations/versions`."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def _thread() -> Column[str]:
    return Column("thread", ForeignKey("threads.key", ondelete="CASCADE"), primary_key=True)


threads = Table(
    "threads",
    metadata,
    Column("key", Text, primary_key=True),  # never reused, so a late write cannot land in a thread made anew
    Column("owner", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("title", JSON),  # the start of the first question
    Column("name", Text),  # the title that the person gave it
    Column("words", Text),  # that name, as it is searched
    Column("updated", BigInteger, nullable=False, index=True),  # milliseconds
    Column("head", Text),  # the newest message of the current branch
    Column("notes", JSON),  # a thread.Notes
    Column("claim", Text),  # the turn that holds the thread, until claim_until
    Column("claim_until", BigInteger, nullable=False),
    Column("wish", Text),  # what another replica asks of that turn; see relay.py
    UniqueConstraint("owner", "id"),
)

# A tree that only grows. A node is the hash of its parent and its body, so history that is sent again adds nothing.
messages = Table(
    "messages",
    metadata,
    _thread(),
    Column("node", Text, primary_key=True),
    Column("parent", Text),
    Column("id", Text, nullable=False),
    Column("body", JSON, nullable=False),
    Column("role", Text),
    Column("words", Text),  # its text, as it is searched
    Column("added", BigInteger, nullable=False, server_default="0"),  # microseconds, to order versions
)

approvals = Table(
    "approvals",
    metadata,
    _thread(),
    Column("id", Text, primary_key=True),  # of the `touchable_approve` call that asked
    Column("call", JSON, nullable=False),
    Column("status", Text, nullable=False),
    Column("verdict", Text),
    Column("result", JSON),
    Column("added", BigInteger, nullable=False),
    Column("until", BigInteger, nullable=False),  # a call that is still running then has lost its process
    Column("source", Text),  # the name of the rows that it returned
    Column("rows", JSON),  # see rows.py
)

look_ups = Table(
    "look_ups",
    metadata,
    _thread(),
    Column("call", Text, primary_key=True),  # the call that its turn then waited for
    Column("messages", JSON, nullable=False),
    Column("sources", JSON, nullable=False),
)

# Where the person left each widget's controls.
controls = Table(
    "controls",
    metadata,
    _thread(),
    Column("widget", Text, primary_key=True),  # the id of its activity
    Column("state", JSON, nullable=False),
)

# The events of a running turn, while somebody follows it.
events = Table(
    "events",
    metadata,
    _thread(),
    Column("claim", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# An answer that is more than its text. Its message holds the prose alone.
answers = Table(
    "answers",
    metadata,
    _thread(),
    Column("message", Text, primary_key=True),
    Column("outline", JSON, nullable=False),  # a thread.Outline
    Column("document", JSON, nullable=False),  # see renderers/answer/stored.py
)

specs = Table(
    "specs",
    metadata,
    _thread(),
    Column("id", Text, primary_key=True),  # the widget's
    Column("message", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("spec", JSON, nullable=False),
)

files = Table(
    "files",
    metadata,
    _thread(),
    Column("digest", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

# Finished runs, so that one that is sent again is answered from here.
runs = Table(
    "runs",
    metadata,
    _thread(),
    Column("digest", Text, primary_key=True),
    Column("node", Text, nullable=False),
    Column("router", Text, nullable=False),
    Column("model", Text, nullable=False),
)

links = Table(
    "links",
    metadata,
    Column("id", Text, primary_key=True),  # random, and the secret part of the link's address
    Column("thread", ForeignKey("threads.key", ondelete="CASCADE"), nullable=False, index=True),
    Column("added", BigInteger, nullable=False),  # milliseconds
    Column("about", JSON, nullable=False),  # a links.About
    Column("fixed", JSON, nullable=False),  # a links.Fixed
)

remembered = Table(
    "remembered",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("added", BigInteger, nullable=False),  # microseconds
    UniqueConstraint("owner", "text"),
)

rates = Table(
    "rates",
    metadata,
    Column("subject", Text, primary_key=True),
    Column("minute", BigInteger, nullable=False),  # the last one of the period that is counted
    Column("used", Integer, nullable=False),
)

accounts = Table(
    "accounts",
    metadata,
    Column("name", Text, primary_key=True),
    Column("password", Text, nullable=False),  # an Argon2 hash
    Column("groups", JSON, nullable=False),
)

sessions = Table(
    "sessions",
    metadata,
    Column("key", Text, primary_key=True),  # a keyed hash of the cookie
    Column("account", ForeignKey("accounts.name", ondelete="CASCADE"), nullable=False),
    Column("until", BigInteger, nullable=False),
)
