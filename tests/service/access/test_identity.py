"""Nobody is taken for somebody else, and nobody spends without bound."""

import os
import socket
import subprocess

import pytest

from flows.request import User
from flows.store import accounts
from service.access import peer
from tests import programs, servers
from tests.client import Client, user
from tests.provider import Reply

OPEN = {"TOUCHABLE_OPEN_TO_ANYONE": "true"}
TEAM = '[tools.refund]\nfunction = "tools.py:refund"\ngroups = ["staff"]'


@pytest.fixture(autouse=True)
def answering(provider):
    provider.fallback = lambda body: Reply.saying("tools" if "refund" in str(body.get("tools")) else "Fine.")


def test_signing_out_ends_the_session_and_a_page_cannot_act_as_the_next_person(build):
    server = build(TOUCHABLE_TOKEN="server-token")
    for name in ("ada", "bob"):
        accounts.put(server["assistant"].threads.db, User(name), "correct horse")
    with servers.running(server["app"]) as url, Client(url) as browser:
        browser.post("/session", json={"name": "ada", "password": "correct horse"})
        copied, as_ada = dict(browser.cookies), {"x-touchable-expect": browser.get("/config").json()["identity"]}
        assert browser.send_turn("Hi", headers=as_ada).status_code == 200
        browser.delete("/session")
        assert Client(url, cookies=copied).get("/threads").status_code == 401
        browser.post("/session", json={"name": "bob", "password": "correct horse"})
        assert browser.send_turn("Ada's file", headers=as_ada).json()["code"] == "USER_CHANGED"
        assert browser.get("/threads").json() == []


@pytest.mark.parametrize("token", ["", "server-token"])
def test_no_header_names_a_user_until_the_operator_says_which(serve, token):
    made_up = {"authorization": f"Bearer {token or 'none'}", "x-touchable-user": "boss", "touchable-user": "boss"}
    boss = Client(serve(TOUCHABLE_TOKEN=token), headers=made_up)
    boss.ask("A secret")
    browser = Client(serve(TOUCHABLE_TOKEN=token, TOUCHABLE_USER_HEADER=""), headers=made_up)
    assert "secret" in boss.get("/threads").text and "secret" not in browser.get("/threads").text


def test_a_forgotten_or_doubled_header_grants_no_group(serve, tmp_path):
    (tmp_path / "touchable.toml").write_text(TEAM)
    (tmp_path / "tools.py").write_text("def refund(order: int) -> str:\n    '''Pays back.'''\n    return 'paid'")
    headers = [("x-touchable-user", "ada"), ("x-touchable-groups", "staff")]
    assert Client(serve(TOUCHABLE_GROUPS_HEADER="")).ask("Hi", headers=headers).text == "Fine."
    client = Client(serve(TOUCHABLE_GROUPS_HEADER="x-touchable-groups"))
    assert client.ask("Hi", headers=headers).text == "tools"
    assert client.send_turn("Hi", headers=[*headers, ("x-touchable-groups", "")]).status_code == 400


@pytest.mark.skipif(os.name != "posix" or os.geteuid() != 0, reason="only root can start another user's program")
def test_with_nothing_set_another_user_of_the_machine_is_refused(client):
    client.ask("A secret")
    command = ["curl", "-s", "--noproxy", "*", f"{client.base_url}/threads"]
    assert b"A secret" in subprocess.check_output(command)
    assert b"only the user who started the server" in subprocess.check_output(command, user="nobody", cwd="/")


def test_where_the_kernel_cannot_be_asked_the_owners_processes_are_searched():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with socket.create_connection(listener.getsockname()) as connection:
            ends = connection.getsockname(), listener.getsockname()
            assert peer._in_our_processes(*ends)
        assert not peer.is_ours(*ends)


def test_with_nothing_set_a_request_through_a_proxy_is_refused(client, tmp_path):
    for header in ("x-forwarded-for", "forwarded", "via"):
        assert client.get("/threads", headers={header: "127.0.0.1"}).status_code == 403
    with programs.nginx(tmp_path, [str(client.base_url)], "/chat/") as url:
        assert Client(url).get("threads").status_code == 403


HUGE = "x" * 500_000
CALL = {"id": "c", "type": "function", "function": {"name": "f", "arguments": "{}"}}
RESULT = [{"id": "a", "role": "assistant", "toolCalls": [CALL]}, {"id": "t", "role": "tool", "toolCallId": "c"}]


def test_the_size_limit_covers_all_that_the_model_would_read(client, provider):
    for more in (
        {"messages": [{"id": "s", "role": "system", "content": HUGE}, user("Hi")]},
        {"messages": [user("Hi"), RESULT[0], RESULT[1] | {"content": HUGE}]},
        {"messages": "Hi", "context": [{"description": "Notes", "value": HUGE}]},
        {"messages": "Hi", "tools": [{"name": "f", "description": HUGE, "parameters": {}}]},
    ):
        assert client.send_turn(**more).status_code == 413
    assert provider.keys == []
    assert client.ask("Hi", context=[{"description": "A2UI Component Schema", "value": HUGE}]).text == "Fine."


def test_visitors_share_a_daily_budget_of_small_turns(serve):
    url = serve(**OPEN, TOUCHABLE_VISITOR_TURNS=2, TOUCHABLE_TOKEN="server-token", TOUCHABLE_VISITOR_KEYS="true")
    assert Client(url).send_turn("Hi", state={"notes": "x" * 50_000}).status_code == 413
    replies = [Client(url).send_turn("Hi") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [200, 200, 429]
    assert replies[-1].json()["code"] == "BUDGET_SPENT"
    for paying in ({"authorization": "Bearer server-token"}, {"x-openai-api-key": "sk-own"}):
        assert Client(url).send_turn("Hi", headers=paying).status_code == 200


def test_a_made_up_address_does_not_reset_the_limit(serve):
    def statuses(url, addresses):
        return [Client(url).send_turn("Hi", headers={"x-forwarded-for": one}).status_code for one in addresses]

    assert 429 in statuses(serve(**OPEN, TOUCHABLE_RATE_LIMIT=1), ["192.0.2.1", "192.0.2.2", "192.0.2.3"])
    url = serve(**OPEN, TOUCHABLE_RATE_LIMIT=1, TOUCHABLE_ADDRESS_HEADER="x-forwarded-for")
    assert statuses(url, ["192.0.2.4", "192.0.2.5"]) == [200, 200]
    assert 429 in statuses(url, ["192.0.2.6, 192.0.2.4", "192.0.2.7, 192.0.2.4"])


def test_a_huge_call_in_the_history_does_not_reach_the_model(client, provider):
    provider.answer("Fine.")
    called = RESULT[0] | {"toolCalls": [CALL | {"function": {"name": "f", "arguments": HUGE}}]}
    client.ask([user("One"), called, RESULT[1] | {"content": "Done."}, user("Two")])
    assert len(str(provider.fills)) < len(HUGE)
