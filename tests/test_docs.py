import csv
import re

import pytest

from renderers.check import check
from renderers.templates import template
from renderers.widget import Context
from scripts import write_reference, write_spec_reference
from tests.renderers.samples import answer, with_orders
from tests.servers import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_reference_is_up_to_date():
    assert write_reference.PAGE.read_text("utf-8") == write_reference.page(), "run: python -m scripts.write_reference"


@pytest.mark.parametrize("path", write_spec_reference.PAGES, ids=lambda path: path.name)
def test_the_spec_reference_is_up_to_date(path):
    assert path.read_text("utf-8") == write_spec_reference.page(path), "run: python -m scripts.write_spec_reference"


def anchors(page):
    """The names by which GitHub links to a page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, heading in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not heading or heading in anchors(target), f"{path}#{heading}"


@pytest.mark.parametrize(
    "name", ["notation", "calculators", "charts", "dashboards", "analysis", "drawings", "templates"]
)
def test_the_sample_answers_pass_their_check(name):
    samples = re.findall(r"````markdown\n(.*?)````", (ROOT / f"docs/{name}.md").read_text("utf-8"), re.DOTALL)
    assert samples
    for text in samples:
        checked = answer(text, with_orders())
        assert len(list(checked.widgets)) == 1 and "{=" not in checked.say


def test_the_tutorials_answer_gives_the_sum_that_the_file_has():
    [text] = re.findall(r"````markdown\n(.*?)````", (ROOT / "docs/tutorial.md").read_text("utf-8"), re.DOTALL)
    with (ROOT / "tests/samples/answers/orders.csv").open() as file:
        saved = sum(max(float(row["refund"]) - 100, 0) for row in csv.DictReader(file))
    assert f"saves ${saved:,.2f}, with the West first" in answer(text, with_orders()).say


def test_the_sample_template_works_and_may_round_to_its_currency(tmp_path):
    text = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/templates.md").read_text("utf-8"), re.DOTALL)[0]
    rounding = text.replace("seats*12", "ROUND(seats/3,minor_digits)")
    for written, currency, total in [(text, "USD", 480), (rounding, "USD", 13.33), (rounding, "KRW", 13)]:
        (tmp_path / "seats.toml").write_text(written, "utf-8")
        spec = template.load(tmp_path / "seats.toml").spec({"seats": 40}, currency=currency)
        assert check(spec, Context()).values == {"total": total}
