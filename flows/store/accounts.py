"""The people who may sign in to the built-in page."""

from dataclasses import dataclass

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select

from flows.request import User
from flows.store.database import Database
from flows.store.schema import accounts

_hasher = PasswordHasher()


@dataclass(frozen=True)
class Account:
    user: User
    password_hash: str


def put(db: Database, user: User, password: str) -> None:
    values = {"password": _hasher.hash(password), "groups": sorted(user.groups)}
    new = db.insert(accounts).values(name=user.name, **values)
    with db.begin() as connection:
        connection.execute(new.on_conflict_do_update(index_elements=["name"], set_=values))


def remove(db: Database, name: str) -> bool:
    with db.begin() as connection:
        return bool(connection.execute(delete(accounts).filter_by(name=name)).rowcount)


def find(db: Database, name: str) -> Account | None:
    with db.begin() as connection:
        row = connection.execute(select(accounts).filter_by(name=name)).first()
    return Account(User(name, frozenset(row.groups)), row.password) if row else None


def verify(db: Database, name: str, password: str) -> Account | None:
    account = find(db, name)
    if account is None:
        _hasher.hash(password)  # takes as long as a real check, so the time does not tell which names exist
        return None
    try:
        _hasher.verify(account.password_hash, password)
    except VerificationError:
        return None
    return account
