"""Counts what each caller does in a minute, across all replicas."""

from sqlalchemy import case

from flows.errors import Code, TurnError
from flows.store.database import NOW, Database
from flows.store.schema import rates


def spend(db: Database, subject: str, per_minute: int) -> None:
    new = db.insert(rates).values(subject=subject, minute=NOW // 60, used=1)
    used = case((rates.c.minute == new.excluded.minute, rates.c.used + 1), else_=1)
    upsert = new.on_conflict_do_update(index_elements=["subject"], set_={"minute": new.excluded.minute, "used": used})
    with db.begin() as connection:
        count, second = connection.execute(upsert.returning(rates.c.used, NOW % 60)).one()
    if count > per_minute:
        raise TurnError(Code.RATE_LIMITED, f"the limit is {per_minute}", retry_after=60 - second)


def forget_old(db: Database) -> None:
    with db.begin() as connection:
        connection.execute(rates.delete().where(rates.c.minute < NOW // 60))
