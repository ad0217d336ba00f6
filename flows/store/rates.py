"""Counts what each caller does in a minute or a day, across all replicas."""

from sqlalchemy import case

from flows.errors import Code, TurnError
from flows.store.database import NOW, Database
from flows.store.schema import rates


def count(db: Database, subject: str, most: int, seconds: int) -> int:
    """Counts one use in this period. Gives the seconds until the next period if it was one too many, else 0."""
    last_minute = (NOW // seconds + 1) * seconds // 60 - 1
    new = db.insert(rates).values(subject=subject, minute=last_minute, used=1)
    used = case((rates.c.minute == new.excluded.minute, rates.c.used + 1), else_=1)
    upsert = new.on_conflict_do_update(index_elements=["subject"], set_={"minute": new.excluded.minute, "used": used})
    with db.begin() as connection:
        uses, elapsed = connection.execute(upsert.returning(rates.c.used, NOW % seconds)).one()
    return int(seconds - elapsed) if uses > most else 0


def spend(db: Database, subject: str, per_minute: int) -> None:
    if wait := count(db, subject, per_minute, 60):
        raise TurnError(Code.RATE_LIMITED, f"the limit is {per_minute}", retry_after=wait)


def forget_old(db: Database) -> None:
    with db.begin() as connection:
        connection.execute(rates.delete().where(rates.c.minute < NOW // 60))
