"""An analysis as a node of its answer, through the real server."""

import subprocess
import sys

import pytest

from tests import dashboards
from tests.client import Client
from tests.dashboards import SALES, alone

LARGE_ORDERS = """\
```calculator
least = 0 in 0 to 2000 | Smallest order (USD)
```
```analysis
# Bags against Kitchen
type: compare
SELECT category, amount FROM orders WHERE category IN ('Bags','Kitchen') AND amount >= $least
```
```calculator
yearly = difference*1000 | On a thousand orders
```
The gap is {=difference} over {=n} orders, or {=SUM(count)}.
"""
FILTERED = """\
```dashboard
# Orders
filters: orders.region
## Sizes
type: distribution
SELECT amount FROM orders
## By category
SELECT category, sum(amount) FROM orders GROUP BY 1
```
There are {=n}.
"""


def gap(least):
    [[difference]] = alone(
        "SELECT avg(amount) FILTER (category = 'Bags') - avg(amount) FILTER (category = 'Kitchen') "
        f"FROM orders WHERE amount >= {least}"
    )
    return pytest.approx(difference)


@pytest.fixture
def client(serve, tmp_path):
    dashboards.team(tmp_path)
    with Client(serve(), headers=SALES) as connected:
        yield connected


def moved(client, **inputs):
    return client.post(f"/threads/{client.thread}/recompute", json={"inputs": inputs}).json()["parts"]


def test_it_follows_a_slider_and_later_blocks_follow_it(client, provider):
    provider.answer(LARGE_ORDERS, "analysis")
    assert client.ask("Do Bags orders differ from Kitchen's?").answer["parts"][1]["values"]["difference"] == gap(0)
    _, found, later, _ = moved(client, calculator1={"least": 100})
    assert found["values"]["difference"] == gap(100) and later["values"]["yearly"] / 1000 == gap(100)

    _, found, _, prose = moved(client, calculator1={"least": 2000})
    assert "too few rows" in found["spec"]["report"]["verdict"] and found["values"]["p"] is None
    assert "The gap is – over – orders, or –." in prose["text"]


def test_as_a_tile_it_follows_the_filters(client, provider):
    provider.answer(FILTERED, "dashboard")
    client.ask("How large are orders?")
    [[count]] = alone("SELECT count(*) FROM orders WHERE region = 'East'")
    assert f"{count:,}." in moved(client, dashboard1={"narrowed": {"orders.region": {"values": ["East"]}}})[1]["text"]


def test_a_follow_up_changes_only_its_method(client, provider):
    provider.answer(LARGE_ORDERS, "analysis")
    client.ask("Do Bags orders differ from Kitchen's?")
    provider.answer("```analysis\nedit: analysis1\nmethod: mann-whitney\n```", "analysis")
    assert "Mann-Whitney" in client.ask("Use ranks").answer["parts"][0]["spec"]["report"]["method"]


def test_only_a_worker_loads_the_libraries(tmp_path):
    (tmp_path / "answer.md").write_text(LARGE_ORDERS)
    script = (
        "import sys, server; from service.cli import main\n"
        f"main(['render', 'answer.md', '--source', {str(dashboards.ORDERS)!r}, '-o', 'a.md'], standalone_mode=False)\n"
        "print([name for name in ('scipy', 'statsmodels', 'pandas', 'mcp') if name in sys.modules])"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert loaded.splitlines()[-1] == "[]" and "Welch" in (tmp_path / "a.md").read_text()
