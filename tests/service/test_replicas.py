"""Real processes: two replicas behind nginx, and what signals and a failing store do to them."""

import resource
import signal
import socket
import threading
from contextlib import ExitStack, suppress

import httpx
import pytest

from tests import programs, servers
from tests.client import Client, Events, user
from tests.provider import Reply

ADA = {"authorization": "Bearer token", "x-touchable-user": "ada"}


def echo(body):
    return Reply.saying(f"{len(body['messages']) - 1} messages")


@pytest.mark.timeout(600)
def test_two_replicas_behind_nginx(postgres, provider, tmp_path):
    shared = {"TOUCHABLE_DATABASE_URL": postgres.new_database(), "TOUCHABLE_TOKEN": "token"}
    settings = servers.scripted(provider, tmp_path) | shared
    provider.fallback = echo
    with ExitStack() as stack:
        one, two = (stack.enter_context(servers.launched(settings, tmp_path)) for _ in range(2))
        proxy = stack.enter_context(programs.nginx(tmp_path, [one.url, two.url], "/chat/"))
        client, direct = Client(proxy, headers=ADA), Client(one.url, headers=ADA)
        direct.thread = client.thread

        # Turns alternate between the replicas, and an attachment that one took is read by the other.
        image = {"type": "image", "source": {"type": "data", "mimeType": "image/png", "value": "aGk="}}
        client.ask([user([image])])
        assert [client.ask("More").text for _ in range(3)] == ["3 messages", "5 messages", "7 messages"]

        # The first words arrive while the model is still writing, and meanwhile neither replica takes a turn.
        provider.answer("A reply that waits half way.", hold=(go := threading.Event()))
        with client.streaming("Slow") as rest:
            assert [client.send_turn("Too soon").status_code for _ in range(2)] == [409, 409]
            go.set()
            assert Events(rest).answer["say"] == "A reply that waits half way."

        # A dead replica's claim runs out, and its half turn is not shown as whole.
        provider.answer("A reply that never ends.", hold=threading.Event())
        with suppress(httpx.TransportError), direct.streaming("Lost"):
            one.kill()
        stored = client.stored()
        assert (stored["messages"][-1]["content"], stored["error"]["code"]) == ("Lost", "INTERRUPTED")
        servers.wait_for(lambda: client.send_turn("Again").status_code == 200)

        # A lost database is a clear error, and service returns with it.
        provider.answer("An answer that cannot be stored.", hold=(go := threading.Event()))
        with client.streaming("Unlucky") as rest:
            postgres.crash()
            try:
                go.set()
                assert Events(rest).code == "STORE_UNAVAILABLE"
                assert client.send_turn("Hi").json()["code"] == "STORE_UNAVAILABLE"
                assert (client.get("healthz").status_code, client.get("readyz").status_code) == (200, 503)
            finally:
                postgres.start()
        servers.wait_for(lambda: client.send_turn("Back").status_code == 200)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="only Linux can limit another process's files")
def test_a_full_disk_and_then_sigterm(provider, tmp_path):
    provider.fallback = echo
    with servers.launched(servers.scripted(provider, tmp_path), tmp_path) as server:
        client = Client(server.url)
        client.ask("A secret question")
        before = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, ((tmp_path / "threads.db-wal").stat().st_size, before[1]))
        response = client.send_turn("Two")
        assert (response.status_code, response.json()["code"]) == (503, "STORE_UNAVAILABLE")
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, before)
        assert client.ask("Two").text == "3 messages"
        assert 'touchable_turns_total{form="text",outcome="ok",router="embedded"} 2.0' in client.get("/metrics").text

        # This client never ends its request, so nothing but the server can close its connection.
        stalled = socket.create_connection(("127.0.0.1", httpx.URL(server.url).port))
        stalled.sendall(b"POST /conversation HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        provider.answer("A reply that outlasts the signal.", hold=(go := threading.Event()))
        with client.streaming("Three") as rest:
            server.send_signal(signal.SIGTERM)
            threading.Timer(1, go.set).start()
            assert Events(rest).answer["say"] == "A reply that outlasts the signal."
        server.wait(30)
        stalled.close()
    log = (tmp_path / "server.log").read_text()
    assert log.count('"outcome": "ok"') == 3
    assert "secret" not in log and "operator-key" not in log and "Traceback" not in log
