"""Short versions of the long runs in bench/."""

import pytest

from bench import api_fuzz, crashes, memory
from tests.provider import Reply

pytestmark = pytest.mark.timeout(600)


def test_kill_9_loses_nothing(database_url):
    counts = crashes.run(kills=4, database_url=database_url)
    assert counts["turns finished"] > 4
    faults = "missing", "half turns", "stored twice", "stuck threads", "run twice", "falsely recorded"
    assert {name: counts[name] for name in faults} == dict.fromkeys(faults, 0)


def test_memory_threads_and_sockets_stay_flat():
    idle, *_, warm, last = memory.run(turns=600, readings=3)
    assert idle["MB"] < 450
    assert last["MB"] - warm["MB"] < 10
    assert last["threads"] - warm["threads"] < 10 and last["files"] - warm["files"] < 10


def test_no_generated_request_gets_a_server_error(serve, provider, tmp_path):
    provider.fallback = lambda body: Reply.saying("Fine.")
    result = api_fuzz.run(serve(), tmp_path, seed=1, examples=20)
    assert result.returncode == 0, result.stdout
