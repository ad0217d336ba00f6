import json

import pytest
from click.testing import CliRunner

from service.commands.eval import command
from service.evaluation.cases import BUILT_IN, Case, load
from tests import servers
from tests.client import sample
from tests.provider import Reply

CASES = [
    {"id": "right", "form": "calculator", "prompt": "128,000원을 4명이 팁 15%로", "value": 36800},
    {"id": "wrong", "form": "calculator", "prompt": "128,000원을 4명이 팁 15%로 <b>", "value": 36801},
    {"id": "down", "form": "text", "prompt": "Hello"},
]


@pytest.fixture
def evaluate(provider, tmp_path):
    def run(*arguments):
        env = {name: str(value) for name, value in servers.scripted(provider, tmp_path).items()}
        return CliRunner().invoke(command, [*map(str, arguments), "-o", str(tmp_path / "out")], env=env)

    return run


def test_a_run_reports_each_outcome_and_goes_on_where_it_failed(evaluate, provider, tmp_path):
    file = tmp_path / "cases.jsonl"
    file.write_text("\n".join(map(json.dumps, CASES)))
    broken = sample("bill-split")
    broken["outputs"][0]["formula"] = "total/guests"
    provider.answer(sample("bill-split"))
    provider.answer(broken)
    provider.answer(sample("bill-split"))
    provider.answer(Reply(status=401))
    lines = [line.split() for line in evaluate(file).stdout.splitlines()]
    assert lines[1][:10] == ["calculator,", "ko", "2", "100%", "50%", "100%", "50%", "50%", "0%", "0%"]
    assert lines[2][:2] + lines[2][9:10] == ["text,", "en", "100%"]
    page = (tmp_path / "out/index.html").read_text("utf-8")
    assert page.count("<iframe") == len(list((tmp_path / "out/widgets").iterdir())) == 2 and "&lt;b&gt;" in page

    asked = len(provider.fills)
    provider.answer("Hi.")
    assert [line.split() for line in evaluate(file).stdout.splitlines()][2][6] == "100%"
    assert len(provider.fills) == asked + 1


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b'{"prompt": "a", "form": "text"}\n{"prompt": "b", "form": "pie"}', "line 2: form"),
        (b"{oops", "line 1"),
        ('{"prompt": "가"}'.encode("utf-16"), "UTF-8"),
        (b"\n", "no cases"),
    ],
)
def test_a_faulty_file_is_named_before_any_model_is_asked(evaluate, tmp_path, content, reason):
    (tmp_path / "cases.jsonl").write_bytes(content)
    result = evaluate(tmp_path / "cases.jsonl")
    assert result.exit_code == 1 and reason in result.stderr


@pytest.mark.parametrize(
    ("rows", "is_right"),
    [
        ([["Bob", "x", 3, 4], ["ann", "y", 1, 2]], True),
        ([["Ann", 1, 2], ["Bob", 4, 3]], False),
        ([["Ann", 1, 2]], False),
        ([["Ann", 1, 2], ["Bob", 3, 4], ["Cy", 5, 6]], False),
    ],
)
def test_rows_are_right_only_if_every_number_is_in_its_row_and_column(rows, is_right):
    case = Case(prompt="…", form="table", rows=[["Ann", 1, 2], ["Bob", 3, 4]])
    assert case.is_met_by({"form": "table", "spec": {"rows": rows}}) == is_right


def test_the_built_in_parts_share_no_question():
    tuning, reporting = (
        {(*case.after, case.prompt) for case in load(BUILT_IN[part])} for part in ("tuning", "reporting")
    )
    assert len(tuning | reporting) == len(tuning) + len(reporting) >= 150


def test_a_case_may_follow_another_by_its_id(request):
    cases = {case.id: case for case in load(request.config.rootpath / "bench/prompts.jsonl")}
    assert cases["plans-chart"].after == [cases["plans"].prompt]
