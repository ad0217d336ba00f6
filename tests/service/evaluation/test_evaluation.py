import json

import pytest
from click.testing import CliRunner

from service.commands.eval import command
from service.evaluation.cases import BUILT_IN, Case, load
from service.evaluation.expected import Shown
from service.evaluation.query_results import is_same_result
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
        (b'{"prompt": "a", "form": "table", "attach": "gone.csv"}', "line 1: there is no file"),
        (b'{"prompt": "a", "form": "table", "result": [[1], [1, 2]]}', "line 1: result"),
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
    table = {"form": "table", "spec": {"rows": rows}, "values": {}}
    assert case.is_met_by(Shown({"say": "", "parts": [table]})) == is_right


@pytest.mark.parametrize(
    ("shown", "ordered", "is_same"),
    [
        ([["x", 2.33, "Bob", "2014"], ["y", 1, "Ann", "2013"]], False, True),
        ([["x", 2.33, "Bob", "2014"], ["y", 1, "Ann", "2013"]], True, False),
        ([["Ann", 2013, 1], ["Bob", 2014, 2.3333]], True, True),
        ([["Ann", 2014, 1], ["Bob", 2013, 2.3333]], False, False),
        ([["Ann", 2013, 1], ["Bob", 2014, 2.3]], False, False),
        ([["Ann", 2013, 1.004], ["Bob", 2014, 2.3333]], False, False),
        ([["Ann", 2013, None], ["Bob", 2014, 2.3333]], False, False),
        ([["Ann", 2013], ["Bob", 2014]], False, False),
        ([["Ann", 2013, 1], ["Bob", 2014, 2.3333], ["Bob", 2014, 2.3333]], False, False),
    ],
)
def test_a_result_may_have_more_columns_in_any_order_but_only_the_expected_rows(shown, ordered, is_same):
    assert is_same_result(shown, [["Ann", 2013, 1], ["Bob", 2014, 7 / 3]], ordered) == is_same


def test_data_documents_and_several_parts_are_scored_from_written_replies(evaluate, tmp_path):
    (tmp_path / "stock.csv").write_text("depot,crates\nEast,17\nWest,25\nEast,14\n")
    (tmp_path / "rules.md").write_text("# Leave\n\nStaff get 25 days of leave.\n\n# Pay\n\nPay comes on the 25th.\n")
    (tmp_path / "team.toml").write_text('[sources.stock]\npath = "stock.csv"\ngroups = ["depot"]\n')
    sums = "SELECT depot, sum(crates) AS crates FROM stock GROUP BY 1 ORDER BY 1"
    table, calculator = f"```table\n{sums}\n```\n", "```calculator\na = 4 | Crates\nb = a*3 | Bottles\n```\n"
    look = {"tool": "query", "arguments": {"sql": "SELECT sum(crates) FROM stock"}}
    by_depot = {"form": "table", "prompt": "Crates by depot", "result": [[25, "West"], [31, "East"]]}
    both = by_depot | {"attach": "stock.csv", "parts": [{"form": "calculator", "value": 12}]}
    total = {"form": "table", "prompt": "How many crates?", "config": "team.toml", "result": [[56]]}
    leave = {"form": "text", "prompt": "Leave?", "attach": "rules.md", "facts": ["25 days"], "cites": ["days of leave"]}
    trials = {
        "both": (both, [calculator + table], "right"),
        "half": (both, [table], "wrong"),
        "dash": (both, [calculator + table + "It is {=nothing}.", "{=still_nothing}"], "right"),
        "tile": (by_depot | {"config": "team.toml"}, [f"```dashboard\n# Stock\n## By depot\n{sums}\n```"], "right"),
        "looked": (total, [look, "There are 56 crates."], "right"),
        "misread": (total, [look, "There are 560 crates."], "wrong"),
        "guessed": (total, ["There are 56 crates."], "wrong"),
        "uncited": (leave, ["You get 25 days."], "wrong"),
        "cited": (leave, [], "failed"),
    }

    def run():
        for name, lines in {
            "cases": [case | {"id": name} for name, (case, _, _) in trials.items()],
            "replies": [{"id": name, "replies": replies} for name, (_, replies, _) in trials.items()],
        }.items():
            (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
        assert evaluate(tmp_path / "cases", "--replies", tmp_path / "replies").exit_code == 0
        results = {one["case"]["id"]: one for one in read("results.jsonl")}
        assert {name: one["outcome"] for name, one in results.items()} == {k: v[2] for k, v in trials.items()}
        return results

    def read(name):
        return list(map(json.loads, (tmp_path / "out" / name).read_text("utf-8").splitlines()))

    results = run()
    assert [name for name, one in results.items() if one["has_lost_part"]] == ["dash"]
    assert [name for name, one in results.items() if one["calls"] == 2] == ["dash", "looked", "misread"]

    asked = read("requests.jsonl")[-1]["messages"][-1]["content"]
    on_leave, on_pay = (json.loads(line)["id"] for line in asked.splitlines() if line.startswith("{"))
    trials = {
        "cited": (leave, [f"You get 25 days. {{@{on_leave}}}"], "right"),
        "miscited": (leave, [f"You get 25 days. {{@{on_pay}}}"], "wrong"),
        "misstated": (leave, [f"You get 125 days. {{@{on_leave}}}"], "wrong"),
    }
    (tmp_path / "out/results.jsonl").unlink()
    run()


def test_the_built_in_parts_share_no_question():
    questions = [{(*case.after, case.prompt) for case in load(file)} for file in BUILT_IN.values()]
    assert len(set.union(*questions)) == sum(map(len, questions)) >= 150


def test_a_case_may_follow_another_by_its_id(request):
    cases = {case.id: case for case in load(request.config.rootpath / "bench/prompts.jsonl")}
    assert cases["plans-chart"].after == [cases["plans"].prompt]
