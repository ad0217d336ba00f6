"""`touchable ask`, `touchable doctor`, the Python example and curl."""

import json
import subprocess
import sys

import pytest

from tests import servers
from tests.client import sample
from tests.provider import Reply


@pytest.fixture
def run(provider, tmp_path):
    def in_terminal(command, **settings):
        environment = servers.environment(servers.scripted(provider, tmp_path) | settings)
        return subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)

    return in_terminal


def test_ask_continues_a_thread_and_saves_the_widget(run, serve, provider, tmp_path):
    provider.answer(sample("plans"))
    provider.answer(sample("plans-chart"))
    first = run(servers.touchable("ask", "요금제를 비교해 줘", "--url", serve()))
    assert "| 엔터프라이즈 |" in first.stdout
    thread = first.stderr.split()[-1]
    second = run(servers.touchable("ask", "이걸 차트로 바꿔 줘", "--thread", thread, "-o", "chart.html"))
    assert second.returncode == 0 and second.stdout.startswith("**요금제별 월 요금**")
    assert "99000" in (tmp_path / "chart.html").read_text("utf-8")


def test_ask_prints_an_error_and_no_terminal_codes(run, serve, provider):
    provider.answer(Reply.saying("Red\x1b[31m\x1b]0;title\x07", finish="length"))
    result = run(servers.touchable("ask", "Hi", "--url", serve()))
    assert (result.returncode, result.stdout) == (1, "Red[31m]0;title\n")
    assert "MODEL_TOKEN_LIMIT" in result.stderr


def test_the_python_example(run, serve, provider):
    provider.answer(sample("savings"))
    question = "If I put away $350 a month at 5% a year, how much do I have after 18 years?"
    result = run([sys.executable, servers.ROOT / "examples" / "ask.py", question, f"{serve()}/conversation"])
    assert "Computed: {'total': 122220.7" in result.stdout


def test_curl_needs_only_a_thread_id_and_a_message(run, serve, provider):
    provider.answer("Hello.")
    body = json.dumps({"threadId": "t", "messages": [{"role": "user", "content": "Hi"}]})
    assert '"delta":"Hello."' in run(["curl", "-sN", f"{serve()}/conversation", "-d", body]).stdout


def test_doctor_names_what_is_wrong(run, provider):
    provider.answer("```calculator\nn = 12 | Posters\nprice = 7 | Price ($)\ncost = n*price | Cost ($)\n```")
    provider.answer("```table\nSELECT depot, max(crates) AS crates FROM stock GROUP BY 1\n```")
    provider.answer(Reply.calling("gate_code", {"gate": "north"}))
    provider.answer("It is 4817.")
    assert run(servers.touchable("doctor")).stdout.splitlines()[-3:] == [
        "ok        a widget",
        "FAILED    a query over a file: its totals are wrong",
        "ok        a tool call",
    ]
    provider.route_reply = Reply(status=401)
    database = f"postgresql://me:secret@127.0.0.1:{servers.free_port()}/none"
    result = run(
        servers.touchable("doctor"), TOUCHABLE_ROUTER="jev", TYPESAFE_API_KEY="k", TOUCHABLE_DATABASE_URL=database
    )
    failed = [line.split()[1] for line in result.stdout.splitlines() if line.startswith("FAILED")]
    assert (result.returncode, failed) == (1, ["thread", "model", "router"])
    assert "OPENAI_API_KEY" in result.stdout and "secret" not in result.stdout + result.stderr


@pytest.mark.parametrize("command", ["check", "render", "route", "mcp"])
def test_commands_with_no_flow_do_not_import_crewai(run, command):
    arguments = {"check": ["none.json"], "render": ["none.json", "-o", "x.html"]}.get(command, [])
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *servers.touchable(command, *arguments)],
        input="",
        capture_output=True,
        text=True,
    )
    assert "renderers" in result.stderr or "flows" in result.stderr
    assert "crewai" not in result.stderr
