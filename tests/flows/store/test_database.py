"""The SQLite file, beside other users of the machine and beside a backup."""

import sqlite3
import stat
from contextlib import closing

import pytest

from tests import servers
from tests.client import Client
from tests.provider import Reply


def test_only_its_owner_can_read_a_new_store(serve, provider, tmp_path):
    provider.answer("Fine.")
    Client(serve(TOUCHABLE_DATABASE_URL=f"sqlite:///{tmp_path}/new.db")).ask("Hi")
    assert {stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("new.db", "new.db-wal")} == {0o600}


def test_a_folder_that_cannot_be_written_is_named(build, tmp_path):
    (tmp_path / "data").write_text("a file, where a folder should be")
    with pytest.raises(SystemExit, match=r"data/threads\.db and its folder must be writable"):
        build(TOUCHABLE_DATABASE_URL=f"sqlite:///{tmp_path}/data/threads.db")


def test_a_deletion_does_not_wait_for_a_backup_and_is_finished_after_it(client, provider, tmp_path):
    provider.fallback = lambda body: Reply.saying("Fine.")
    client.ask("A secret")
    with closing(sqlite3.connect(tmp_path / "threads.db")) as backup:
        backup.executescript("BEGIN; SELECT * FROM messages")
        assert client.delete(f"/threads/{client.thread}", timeout=8).status_code == 204
        assert client.ask("Hi").text == "Fine."
    files = [tmp_path / "threads.db", tmp_path / "threads.db-wal"]
    servers.wait_for(lambda: not any(b"secret" in path.read_bytes() for path in files))


def test_the_documented_backup_holds_every_finished_turn(client, provider, tmp_path):
    provider.answer("Fine.")
    client.ask("Hi")
    with closing(sqlite3.connect(tmp_path / "threads.db")) as db:
        db.execute("VACUUM INTO ?", [str(tmp_path / "copy.db")])
    with closing(sqlite3.connect(tmp_path / "copy.db")) as copy:
        assert copy.execute("SELECT count(*) FROM messages").fetchone() == (2,)
