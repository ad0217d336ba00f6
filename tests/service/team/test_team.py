"""touchable.toml."""

import subprocess

import pytest

from tests import servers
from tests.client import PROMPTS, Client, sample
from tests.flows.delivery.test_delivery import CUSTOM, SANDBOX
from tests.sources.test_sources import EXAMPLE

MISTAKES = {
    'nmae = "A"': "there is no key `nmae`; did you mean name?",
    "name = A": "line 1",
    "name = 5": "name: Input should be a valid string",
    'theme.colors.acent = "red"': "theme.colors: there is no token `acent`",
    'theme.colors.accent = "red;}</style>"': "theme.colors.accent: should be a plain CSS value",
    'theme.colors.accent = "greeen"': "theme.colors: accent should be a CSS colour",
    'theme.colors.accent = "light-dark(green, #12)"': "theme.colors: accent should be a CSS colour",
    'theme.logo = "none.png"': "theme.logo: .*No such file",
    'sources.a.path = "none.csv"': "sources.a: none.csv cannot be read",
    'sources.a = { path = "a.csv", group = ["hr"] }': "sources.a: there is no key `group`; did you mean groups?",
    'sources.a = { path = "a.csv", groups = [] }': "sources.a.groups: List should have at least 1",
    'sources.a = { url = "${UNSET_URL}", table = "t" }': "sources.a.url: the variable UNSET_URL is not set",
    'sources.a = { path = "none.db", table = "t" }': "sources.a: none.db cannot be read",
    'tools.a.function = "tools.py:none"': "tools.a: tools.py has no function `none`",
    'tools.a.function = "tools.py:untyped"': "tools.a: its parameter `x` needs a type",
    'tools.query.function = "tools.py:untyped"': "tools.query: this name is Touchable's own",
    'mcp.a.command = ["no-such-program"]': "mcp.a: .*no-such-program",
    'templates = ["none/*.json"]': "templates.0: no file matches",
    'templates = ["unknown.json"]': "templates.0: unknown: .*chairs",
    'templates = ["wrong.json"]': "templates.0: wrong: yearly is 312000 .* expects 300000",
}


@pytest.mark.parametrize("text", MISTAKES)
def test_a_mistake_stops_start_up_with_the_key_and_the_cause(build, tmp_path, text):
    quote = (EXAMPLE.parent / "templates" / "seat-quote.json").read_text("utf-8")
    (tmp_path / "unknown.json").write_text(quote.replace("seats*", "chairs*"), "utf-8")
    (tmp_path / "wrong.json").write_text(quote.replace("*2500", "*2600"), "utf-8")
    (tmp_path / "tools.py").write_text("def untyped(x):\n    'Does.'")
    (tmp_path / "touchable.toml").write_text(text)
    with pytest.raises(SystemExit, match=f"touchable.toml: .*{MISTAKES[text]}"):
        build()


def test_a_file_saved_by_notepad_is_read(serve, tmp_path):
    (tmp_path / "touchable.toml").write_bytes('name = "도우미"\r\n'.encode("utf-8-sig"))
    assert Client(serve()).get("/config").json()["name"] == "도우미"


def test_init_writes_a_set_up_that_works_and_overwrites_nothing(serve, provider, tmp_path):
    runs = [subprocess.run(servers.touchable("init"), cwd=tmp_path, capture_output=True) for _ in range(2)]
    assert [run.returncode for run in runs] == [0, 1]
    provider.answer({"form": "table", "from": "plans"})
    assert Client(serve()).ask("Compare our plans").widget["spec"]["rows"][0] == ["Basic", 9, 3, 10]
    assert "You are Team assistant. You help our team" in provider.fills[0]["messages"][0]["content"]


def test_the_teams_template_is_offered_and_used(serve, provider):
    provider.answer({"template": "seat-quote", "values": {"seats": 60}})
    assert Client(serve(TOUCHABLE_CONFIG=EXAMPLE)).ask("추가 좌석 60개 견적 내 줘").widget["values"] == {
        "yearly": 1440000
    }
    assert "seat-quote" in provider.fills[0]["messages"][-1]["content"]


def test_the_theme_reaches_the_page_and_every_widget(serve, provider, monkeypatch):
    monkeypatch.setenv("TOUCHABLE_CONFIG", str(EXAMPLE))
    client = Client(serve(TOUCHABLE_CONFIG=EXAMPLE))
    config = client.get("/config").json()
    assert config["theme"]["logo"].startswith("data:image/svg+xml")
    provider.answer(sample("budget"))
    provider.answer(CUSTOM)
    saved = client.post("/export", json={"spec": sample("budget"), "format": "html"})
    shown = [config, client.ask(PROMPTS["budget"], **SANDBOX), client.ask("A toy", **SANDBOX), saved.text]
    read = {"jsonrpc": "2.0", "id": 1, "method": "resources/read", "params": {"uri": "ui://touchable/answer"}}
    shown.append(client.post("/mcp", json=read, headers={"accept": "application/json, text/event-stream"}).text)
    assert ["#0b7a55" in str(one) for one in shown] == [True] * 5
