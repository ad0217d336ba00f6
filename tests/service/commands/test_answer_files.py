"""`touchable check` and `touchable render`."""

import json
import subprocess
import sys

from click.testing import CliRunner

from service.cli import main
from tests import dashboards, linked
from tests.office import read
from tests.renderers.samples import ROOT

SPECS = ROOT / "tests/samples/specs"


def touchable(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_check_prints_a_line_for_each_spec_and_fails_if_any_does(tmp_path):
    (tmp_path / "broken.json").write_text("{")
    (tmp_path / "notepad.json").write_text((SPECS / "bill-split.json").read_text("utf-8"), "utf-16")
    result = touchable("check", tmp_path / "broken.json", tmp_path / "notepad.json", tmp_path / "absent.json")
    broken, good, absent = map(json.loads, result.stdout.splitlines())
    assert good == {"ok": True, "values": {"each": 36800, "total": 147200}, "errors": []}
    assert "is not valid JSON" in broken["errors"][0] and "No such file" in absent["errors"][0]
    assert result.exit_code == 1


def test_render_takes_rows_from_a_file_or_from_a_table_s_spec(tmp_path):
    (tmp_path / "p.csv").write_bytes(
        "요금제;월 요금\n베이직;9,900원\n프로;29,000원\n엔터프라이즈;99,000원\n".encode("cp949")
    )
    for source in (tmp_path / "p.csv", SPECS / "plans.json"):
        result = touchable(
            "render", SPECS / "plans-chart.json", "--source", f"table1={source}", "-o", tmp_path / "out.csv"
        )
        assert result.exit_code == 0
        assert (tmp_path / "out.csv").read_text(
            "utf-8-sig"
        ) == "요금제,월 요금 (KRW)\n베이직,9900\n프로,29000\n엔터프라이즈,99000\n"


def test_a_failed_render_says_why_and_leaves_the_old_file(tmp_path):
    (old := tmp_path / "out.html").write_text("old")
    result = touchable("render", SPECS / "plans-chart.json", "-o", old)
    assert (result.exit_code, old.read_text()) == (1, "old")
    assert "no source named 'table1'" in result.stderr
    assert (
        "must end in .html, .docx, .pptx, .xlsx, .csv, .md"
        in touchable("render", SPECS / "plans.json", "-o", tmp_path / "a.pdf").stderr
    )


def test_neither_command_loads_the_server_s_libraries():
    script = "import sys, service.commands.check, service.commands.render\n"
    script += "print({'crewai', 'fastapi', 'duckdb'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True).stdout == "set()\n"


def test_a_saved_dashboard_of_a_file_holds_its_figures_and_single_choices(tmp_path):
    answers, saved = ROOT / "tests/samples/answers", tmp_path / "quarter.html"
    assert touchable("render", answers / "quarter.md", "--source", answers / "orders.csv", "-o", saved).exit_code == 0
    assert "$129,394" in saved.read_text() and '{"orders.region":{"values":["East"]}}' in saved.read_text()


def test_render_moves_an_input_and_what_reads_it(tmp_path):
    (tmp_path / "refunds.md").write_text(linked.REFUNDS)
    command = ["render", tmp_path / "refunds.md", "--source", dashboards.ORDERS, "-o", tmp_path / "out.md", "--set"]
    assert touchable(*command, "cap=150").exit_code == 0
    assert linked.sentence(150) in (tmp_path / "out.md").read_text().replace("\\", "")
    assert touchable(*command, "cap=$200").exit_code == 0 and touchable(*command, "cap=200%").exit_code == 1
    assert linked.sentence(200) in (tmp_path / "out.md").read_text().replace("\\", "")
    assert "calculator1.cap" in touchable(*command, "cop=150").output
    assert "should be a number" in touchable(*command, "calculator1.cap=all").output


def test_render_writes_a_document_at_the_values_set_in_the_teams_colours(tmp_path, monkeypatch):
    (tmp_path / "team.toml").write_text('[theme]\ncolors = { accent = "light-dark(#0b7a55, #5fd3a5)" }')
    monkeypatch.setenv("TOUCHABLE_CONFIG", str(tmp_path / "team.toml"))
    assert (
        touchable("render", SPECS / "bill-split.json", "--set", "people=32", "-o", tmp_path / "a.docx").exit_code == 0
    )
    saved = read((tmp_path / "a.docx").read_bytes(), "docx")
    assert "한 사람당 ₩4,600입니다." in saved.text and "0B7A55" in saved.file.element.xml
