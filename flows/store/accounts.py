"""The people who may sign in to the built-in page, and their sessions."""

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import delete, select

from flows.request import User
from flows.store import links
from flows.store.database import NOW, Database
from flows.store.schema import accounts, sessions

_hasher = PasswordHasher()


def put(db: Database, user: User, password: str) -> None:
    """Adds or changes an account. Its sessions end."""
    values = {"password": _hasher.hash(password), "groups": sorted(user.groups)}
    new = db.insert(accounts).values(name=user.name, **values)
    with db.begin() as connection:
        connection.execute(new.on_conflict_do_update(index_elements=["name"], set_=values))
        connection.execute(delete(sessions).filter_by(account=user.name))


def remove(db: Database, name: str) -> bool:
    """Its links end too, also if the name has no account, as behind an SSO proxy. False if it had neither."""
    with db.begin() as connection:
        had_links = links.revoke(connection, name)
        return bool(connection.execute(delete(accounts).filter_by(name=name)).rowcount) or had_links


def verify(db: Database, name: str, password: str) -> bool:
    with db.begin() as connection:
        stored = connection.scalar(select(accounts.c.password).filter_by(name=name))
    if stored is None:
        _hasher.hash(password)  # takes as long as a real check, so the time does not tell which names exist
        return False
    try:
        return _hasher.verify(stored, password)
    except VerificationError:
        return False


def start_session(db: Database, key: str, name: str, seconds: int) -> None:
    with db.begin() as connection:
        connection.execute(delete(sessions).where(sessions.c.until < NOW))
        connection.execute(sessions.insert().values(key=key, account=name, until=NOW + seconds))


def in_session(db: Database, key: str) -> User | None:
    query = select(accounts.c.name, accounts.c.groups).join(sessions)
    with db.begin() as connection:
        row = connection.execute(query.where(sessions.c.key == key, sessions.c.until >= NOW)).first()
    return User(row.name, frozenset(row.groups)) if row else None


def end_session(db: Database, key: str) -> None:
    with db.begin() as connection:
        connection.execute(delete(sessions).filter_by(key=key))
