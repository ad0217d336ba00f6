"""The dashboard that any table gets with no model, against Python's own sums."""

import csv
import random
from collections import defaultdict
from datetime import date, timedelta
from statistics import fmean

import pytest

from flows.keyless.arrange.overview import Overview
from renderers.check import check
from sources.catalog import of_files
from tests.client import Client
from tests.documents import attaching
from tests.renderers.samples import ROOT
from tests.servers import NO_KEY

MAKERS = {
    "day": lambda dice: date(2024, 1, 1) + timedelta(dice.randrange(400)),
    "stamp": lambda dice: f"2025-03-01 {dice.randrange(24):02}:10:00",
    "year": lambda dice: dice.randrange(2015, 2025),
    'te"am': lambda dice: dice.choice(["Red", "Blue", "Green"]),
    "a town, by the very long name that it has on the map": lambda dice: f"Town {dice.randrange(40)}",
    "paid": lambda dice: dice.choice(["true", "false"]),
    "order_id": lambda dice: dice.randrange(10**6),
    "Rows": lambda dice: dice.choice(["few", "many"]),
    "cost ($)": lambda dice: round(dice.expovariate(0.01), 2),
    "height (cm)": lambda dice: dice.randrange(150, 200),
    "share (%)": lambda dice: dice.randrange(100),
    "변화": lambda dice: dice.randrange(-50, 50),
    "note": lambda dice: "",
}


@pytest.mark.parametrize("seed", range(25))
def test_any_table_gets_one_and_its_figures_are_the_tables_own(tmp_path, seed):
    dice = random.Random(seed)
    names = dice.sample(sorted(MAKERS.keys() - {"note"}), dice.randint(2, 7)) + ["note"] * (seed % 2)
    rows = [{name: MAKERS[name](dice) for name in names} for _ in range(dice.choice([1, 3, 300]))]
    with (path := tmp_path / "t.csv").open("w", newline="") as file:
        (writer := csv.DictWriter(file, names)).writeheader()
        writer.writerows(rows)
    context = of_files({"t": path})
    spec = Overview("t", context.data.query, dice.choice(["en", "ko"])).spec()
    assert len(check(spec, context).compiled["tiles"]) >= 2

    def expected(heading, some):
        name = next((name for name in names if name.split(" (")[0] in heading and name != "Rows"), None)
        measure = sum if "Total" in heading or "합계" in heading else fmean
        return pytest.approx(measure([row[name] for row in some]) if name else len(some))

    figures = context.data.query(spec["tiles"][0]["query"])
    assert list(figures.rows[0]) == [expected(heading, rows) for heading in figures.columns]
    assert not [heading for heading in figures.columns if "order_id" in heading or heading == "Total share (%)"]
    for bars in (context.data.query(tile["query"]) for tile in spec["tiles"] if tile["type"] == "bar"):
        groups = defaultdict(list)
        for row in rows:
            groups[next(row[name] for name in names if name[:4] == bars.columns[0][:4])].append(row)
        assert [value for _, value in bars.rows] == [expected(bars.columns[1], groups[key]) for key, _ in bars.rows]


@pytest.mark.parametrize("question", ["", "Give me an overview", "이 파일 분석해 줘"])
def test_an_attached_table_gets_a_dashboard_that_can_be_filtered(serve, question):
    client = Client(serve(**NO_KEY))
    orders = (ROOT / "tests/samples/answers/orders.csv").read_bytes()
    assert client.ask(attaching(question, "orders.csv", orders)).widget["form"] == "dashboard"
    narrowed = {"dashboard1": {"narrowed": {"orders.region": {"values": ["Midwest"]}}}}
    parts = client.post(f"/threads/{client.thread}/recompute", json={"inputs": narrowed}).json()["parts"]
    assert parts[0]["spec"]["shown"]["results"][0]["grid"]["rows"][0][0] == 722
