import stat

import pytest
from click.testing import CliRunner

from flows.keyless import rules
from service import model_choice
from service.cli import main
from tests.client import Client
from tests.provider import Reply
from tests.servers import NO_KEY

FACT = "Who wrote Middlemarch?"


@pytest.fixture
def typed(provider):
    return {"url": f"{provider.url}/v1", "model": "theirs", "key": "typed-key"}


def test_a_choice_needs_no_restart_and_outlasts_one(serve, provider, typed):
    provider.fallback = lambda body: Reply.saying("George Eliot.")
    client = Client(serve(**NO_KEY))
    assert client.ask(FACT).answer["model"] == rules.NAME and client.get("/config").json()["model"]["offer"]
    assert client.put("/model", json=typed).status_code == 204
    for one in (client, Client(serve(**NO_KEY))):
        assert one.ask(FACT).text == "George Eliot."
        assert "typed-key" not in one.get("/config").text + one.get("/model").text
    assert set(provider.keys) == {"typed-key"}
    assert stat.S_IMODE(model_choice.file().stat().st_mode) == 0o600


def test_a_key_that_does_not_work_is_not_kept(serve, provider, typed):
    provider.fallback = lambda body: Reply(status=401)
    assert Client(serve(**NO_KEY)).put("/model", json=typed).json()["code"] == "MODEL_AUTH"
    assert not model_choice.file().exists()


@pytest.mark.parametrize(
    "choice", [{}, {"key": "a b"}, {"url": "localhost", "model": "m"}, {"url": "http://localhost"}]
)
def test_half_a_choice_is_refused(serve, choice):
    assert Client(serve(**NO_KEY)).put("/model", json=choice).status_code == 400


def test_settings_win_and_another_site_cannot_choose(serve, client, typed):
    assert client.put("/model", json=typed).status_code == 403
    site = "http://localhost:3000"
    allowed = Client(serve(**NO_KEY, TOUCHABLE_ORIGINS=site))
    assert allowed.put("/model", json=typed, headers={"origin": site}).status_code == 403


def test_a_running_server_follows_the_terminal(serve, provider, typed):
    provider.fallback = lambda body: Reply.saying("George Eliot.")
    client = Client(serve(**NO_KEY))
    chosen = CliRunner().invoke(main, ["model", "choose"], input="\n".join(["1", *typed.values(), ""]))
    assert chosen.exit_code == 0 and "typed-key" not in chosen.output
    assert client.ask(FACT).answer["model"] == "theirs"
    CliRunner().invoke(main, ["model", "forget"])
    assert client.ask(FACT).answer["model"] == rules.NAME
