"""Who may ask."""

import logging
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests import servers
from tests.client import Client
from tests.provider import Reply, chat_in

TOKEN = {"TOUCHABLE_TOKEN": "server-token"}


def behind_app(url, name=None):
    return Client(url, headers={"authorization": "Bearer server-token"} | ({"x-touchable-user": name} if name else {}))


@pytest.fixture(autouse=True)
def echo(provider):
    provider.fallback = lambda body: Reply.saying("|".join(chat_in(body)))


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "evil.example"},
        {"host": "localhost.evil.example"},
        {"host": "["},
        {"origin": "https://evil.example"},
        {"origin": "null"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "https://evil.example", "x-forwarded-host": "evil.example"},
    ],
)
def test_with_no_token_a_foreign_host_or_origin_is_refused(client, provider, headers):
    assert client.send_turn("Hi", headers=headers).status_code == 403
    assert client.get("/threads", headers=headers).status_code == 403
    assert provider.keys == []


def test_the_pages_own_origin_and_listed_ones_are_served(serve):
    url = serve(TOUCHABLE_ORIGINS="http://localhost:3000/")
    assert Client(url, headers={"origin": url}).ask("Hi").text == "Hi"
    response = Client(url, headers={"origin": "http://localhost:3000"}).send_turn("Hi")
    assert response.headers["access-control-allow-origin"] == "http://localhost:3000"


def test_with_no_token_a_request_that_came_in_on_another_address_is_refused(build):
    from starlette.testclient import TestClient

    app = build()["app"]
    response = TestClient(app, base_url="http://192.0.2.1:8000").get("/threads", headers={"host": "localhost"})
    assert response.status_code == 403


@pytest.mark.parametrize("program", [servers.touchable("serve"), [sys.executable, "-m", "uvicorn", "server:app"]])
def test_listening_widely_needs_a_token(provider, tmp_path, program):
    environment = servers.environment(servers.scripted(provider, tmp_path))
    result = subprocess.run(
        [*program, "--host", "0.0.0.0"], env=environment, cwd=tmp_path, capture_output=True, timeout=60
    )
    assert result.returncode and b"needs TOUCHABLE_TOKEN" in result.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (TOKEN | {"OPENAI_API_KEY": "", "OPENAI_BASE_URL": ""}, "must name its model"),
        ({"TOUCHABLE_ROUTER": "jev"}, "needs TYPESAFE_API_KEY"),
        ({"TOUCHABLE_ROUTER": "dice"}, "TOUCHABLE_ROUTER: Input should be"),
        ({"OPENAI_API_KEY": "sk 한"}, "OPENAI_API_KEY holds a space"),
    ],
)
def test_settings_that_cannot_work_stop_start_up(build, settings, cause):
    with pytest.raises(SystemExit, match=cause):
        build(**settings)


@pytest.mark.parametrize("path", ["/conversation", "/threads", "/config", "/metrics", "/mcp", "/export"])
@pytest.mark.parametrize("authorization", ["", "Bearer wrong", "Basic server-token"])
def test_with_a_token_nothing_is_served_without_it(serve, path, authorization):
    client = Client(serve(**TOKEN), headers={"authorization": authorization, "x-touchable-user": "ada"})
    assert client.get(path).status_code == client.post(path, json={}).status_code == 401


def test_one_user_cannot_reach_anothers_thread(serve):
    url = serve(**TOKEN)
    ada, others = behind_app(url, "ada"), [behind_app(url, "bob"), behind_app(url)]
    ada.ask("Secret")
    for other in others:
        other.thread = ada.thread
        for method, path in (("GET", ""), ("GET", "/export"), ("GET", "/export?format=docx"), ("DELETE", "")):
            assert other.request(method, f"/threads/{ada.thread}{path}").status_code in (403, 404)
        assert other.ask("Mine").text == "Mine"
    assert [thread["title"] for thread in others[0].get("/threads").json()] == ["Mine"]
    assert others[1].get("/threads").status_code == 403
    assert ada.ask("More").text == "Secret|Secret|More"


def test_the_pages_sign_in(serve, provider, tmp_path):
    def user_command(*arguments, password=""):
        environment = servers.environment(servers.scripted(provider, tmp_path))
        typed = f"{password}\n{password}\n".encode()
        command = servers.touchable("user", "ada", *arguments)
        subprocess.run(command, input=typed, env=environment, cwd=tmp_path, check=True, start_new_session=True)

    user_command(password="correct horse")
    url = serve(**TOKEN)
    browser = Client(url, headers={"x-touchable-user": "bob"})
    assert browser.post("/session", json={"name": "ada", "password": "wrong"}).status_code == 401
    response = browser.post("/session", json={"name": "ada", "password": "correct horse"})
    assert "HttpOnly" in response.headers["set-cookie"] and "server-token" not in str(response.headers)
    browser.ask("Hi")
    assert len(behind_app(url, "ada").get("/threads").json()) == 1
    assert browser.get("/metrics").status_code == 401
    user_command("--remove")
    assert browser.get("/threads").status_code == 401


def test_guessing_passwords_is_limited(serve, monkeypatch):
    monkeypatch.setattr("service.limits.SIGN_INS_A_MINUTE", 1)
    browser = Client(serve(**TOKEN))
    assert 429 in [browser.post("/session", json={"name": "ada", "password": "x"}).status_code for _ in range(3)]


def test_visitors_of_an_open_server_have_threads_of_their_own(serve):
    url = serve(TOUCHABLE_OPEN_TO_ANYONE="true")
    one, two = Client(url), Client(url, headers={"x-touchable-user": "local"})
    one.get("/"), two.get("/")
    one.ask("Hi")
    assert (len(one.get("/threads").json()), two.get("/threads").json()) == (1, [])


def test_turns_are_limited_for_each_user(serve):
    url = serve(**TOKEN, TOUCHABLE_RATE_LIMIT=1)
    refused = [r for r in (behind_app(url, "ada").send_turn("Hi") for _ in range(3)) if r.status_code == 429]
    assert 0 < int(refused[0].headers["retry-after"]) <= 60
    assert behind_app(url, "bob").send_turn("Hi").status_code == 200


def test_visitors_keys_are_off_until_allowed(client, provider):
    assert client.send_turn("Hi", headers={"x-openai-api-key": "visitor"}).status_code == 403
    assert provider.keys == []


def test_two_visitors_at_once_each_use_their_own_keys_and_leave_no_trace(serve, provider, tmp_path, caplog):
    url, go = serve(TOUCHABLE_VISITOR_KEYS="true"), threading.Event()
    logging.getLogger("touchable").addHandler(caplog.handler)
    used = {}

    def reply(body):
        used[chat_in(body)[-1]] = provider.keys[-1]
        if len(used) == 2:
            go.set()
        return Reply.saying("A reply that waits for the other.", hold=go)

    def visit(name):
        return Client(url, headers={"x-openai-api-key": f"sk-{name}", "x-jev-api-key": f"sk-jev-{name}"}).ask(name)

    provider.fallback = reply
    with ThreadPoolExecutor() as pool:
        turns = list(pool.map(visit, ["ada", "bob"]))
    assert used == {"ada": "sk-ada", "bob": "sk-bob"}
    assert sorted(provider.keys) == ["sk-ada", "sk-bob", "sk-jev-ada", "sk-jev-bob"]
    assert "sk-" not in str(turns) + caplog.text
    assert not any(b"sk-" in path.read_bytes() for path in tmp_path.glob("threads.db*"))


def test_a_visitors_bad_key_never_falls_back_on_the_operators(serve, provider):
    provider.fallback = lambda body: Reply(status=401, error={"message": "Incorrect key: sk-bad"})
    client = Client(serve(TOUCHABLE_VISITOR_KEYS="true"))
    events = client.ask("Hi", headers={"x-openai-api-key": "sk-bad"})
    assert events.code == "MODEL_AUTH" and "sk-bad" not in str(events)
    for key in ("", "two words"):
        response = client.send_turn("Hi", headers={"x-openai-api-key": key})
        assert (response.status_code, response.json()["code"]) == (400, "invalid_keys")
    assert set(provider.keys) == {"sk-bad"}


def test_a_server_with_no_key_asks_for_the_visitors(serve):
    response = Client(serve(TOUCHABLE_VISITOR_KEYS="true", OPENAI_API_KEY="", OPENAI_BASE_URL="")).send_turn("Hi")
    assert (response.status_code, response.json()["code"]) == (401, "credentials_required")


def test_a_front_end_can_ask_whether_keys_are_needed_and_whether_they_work(serve, provider):
    client = Client(serve(TOUCHABLE_VISITOR_KEYS="true"))
    keyless = Client(serve(TOUCHABLE_VISITOR_KEYS="true", OPENAI_API_KEY="", OPENAI_BASE_URL=""))
    assert [c.get("/conversation/credentials/status").json()["required"] for c in (client, keyless)] == [False, True]

    def validate(**more):
        keys = {"x-openai-api-key": "sk-ada", "x-jev-api-key": "sk-jev"}
        return client.post("/conversation/credentials/validate", headers=keys | more).json()

    assert validate(**{"x-jev-provider": "openrouter"})["code"] == "invalid_keys" and provider.keys == []
    assert validate() == {"ok": True} and provider.keys == ["sk-ada", "sk-jev"]
    provider.route_reply = Reply(status=401)
    assert validate()["code"] == "openai_invalid"
