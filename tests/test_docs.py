import re

import pytest

from scripts import write_reference, write_spec_reference
from tests.servers import ROOT


def test_the_reference_is_up_to_date():
    assert write_reference.PAGE.read_text("utf-8") == write_reference.page(), "run: python -m scripts.write_reference"


@pytest.mark.parametrize("path", write_spec_reference.PAGES, ids=lambda path: path.name)
def test_the_spec_reference_is_up_to_date(path):
    assert path.read_text("utf-8") == write_spec_reference.page(path), "run: python -m scripts.write_spec_reference"


@pytest.mark.parametrize("page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
