"""Nothing that was made from a deleted thread's data stays in the temporary folder."""

import contextlib
import os
import subprocess
import sys
from pathlib import Path

import pytest

from flows.store import leftovers
from sources import temporary
from tests import servers
from tests.client import Client, user
from tests.documents import HANDBOOK
from tests.sources.test_sources import answer_all, document

MARKS = ("Filemark", "Passagemark", "Tablemark", "Pastemark")
HANDBOOK = f"{HANDBOOK}\nPassagemark.\n".replace("Seoul", "Tablemark")
HOLDING = "from sources import temporary; print(temporary.root(), flush=True); input()"


def question():
    text = {"type": "text", "text": "name,n\nPastemark,1\nOther,2"}
    return user([text, document("a.csv", b"name,n\nFilemark,1\n"), document("b.md", HANDBOOK.encode())])


def on_disk():
    found = b""
    for folder, _, names in os.walk(temporary.root()):
        for name in names:
            with contextlib.suppress(FileNotFoundError):
                found += Path(folder, name).read_bytes()
    return {mark for mark in MARKS if mark.encode() in found}


@pytest.mark.parametrize("how", ["here", "on another replica", "by age"])
def test_copies_go_with_the_last_thread_that_has_their_file(build, provider, monkeypatch, how):
    monkeypatch.setattr(leftovers, "CHECK_SECONDS", 0.05)
    answer_all(provider, "Fine.")
    server, other = build(), build()["assistant"].threads
    with servers.running(server["app"]) as url:
        first, second = Client(url), Client(url)
        first.ask([question()])
        second.ask([question()])
        first.delete(f"/threads/{first.thread}")
        assert on_disk() == set(MARKS)
        if how == "here":
            second.delete(f"/threads/{second.thread}")
        else:
            other.expire(-1) if how == "by age" else other.delete("local", second.thread)
            servers.wait_for(lambda: not on_disk())
        assert not on_disk()

        provider.answer("```table\n# Again\nFROM a\n```")
        assert Client(url).ask([question()]).widget["spec"]["rows"] == [["Filemark", 1]]
        other.expire(-1)
        servers.wait_for(lambda: not on_disk())


def test_a_start_clears_what_a_killed_server_left_and_nothing_else(build, tmp_path, monkeypatch):
    def holder():
        settings = servers.environment({"TMPDIR": str(tmp_path)})
        process = subprocess.Popen([sys.executable, "-c", HOLDING], env=settings, stdin=-1, stdout=-1, text=True)
        return process, Path(process.stdout.readline().strip())

    (killed, left), (running, in_use) = holder(), holder()
    (unrelated := tmp_path / "touchable-checkout").mkdir()
    with killed, running:
        killed.kill()
        killed.wait()
        assert left.exists()
        temporary.root()
        monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
        build()
        assert (left.exists(), in_use.exists(), unrelated.exists()) == (False, True, True)
        running.kill()
