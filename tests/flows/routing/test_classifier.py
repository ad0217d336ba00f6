import json
import subprocess
import sys

import pytest

from flows.routing.classifier import classify
from training.score import score


@pytest.fixture(scope="module")
def figures(request):
    return score(request.config.rootpath / "training/tuning.tsv")


def test_it_meets_its_targets_on_prompts_that_it_was_not_trained_on(figures):
    assert figures["all"]["right"] >= 0.9
    assert figures["all"]["in best two"] >= 0.92
    assert figures["all"]["sure"] >= 0.65
    assert figures["all"]["right when sure"] >= 0.97
    assert figures["ko"]["right"] >= figures["en"]["right"] - 0.05


def test_no_test_prompt_is_a_training_prompt(request):
    folder = request.config.rootpath / "training"
    trained = {
        line.casefold() for path in folder.glob("prompts/*.txt") for line in path.read_text("utf-8").splitlines()
    }
    lines = [
        line for name in ("reporting", "terse") for line in (folder / f"{name}.tsv").read_text("utf-8").splitlines()
    ]
    tested = {line.partition("\t")[2].casefold() for line in lines}
    assert not trained & tested


@pytest.mark.parametrize("form", ["table", "chart", "map"])
def test_a_follow_up_keeps_the_last_form(form):
    (first, _), sure = classify("remove the last one", form)
    assert (first, sure) == (form, True)


def test_route_answers_each_line_without_loading_crewai():
    script = (
        "import sys; from service.cli import main; main(['route'], standalone_mode=False); assert 'crewai' not "
        "in sys.modules"
    )
    lines = "\ufeffPlot Jan 3, Feb 9, Mar 4\r\n\r\n회식비 30만 원 6명이 나누면?\r\n".encode() + b"\xff" + b"x" * 10**6
    done = subprocess.run([sys.executable, "-c", script], input=lines, capture_output=True, check=True)
    answers = [json.loads(line) for line in done.stdout.splitlines()]
    assert len(answers) == 4
    assert [(one["form"], one["sure"]) for one in answers[::2]] == [("chart", True), ("calculator", True)]
    assert all(len(set(one["forms"])) == 2 and one["forms"][0] == one["form"] for one in answers)
