"""Random controls of generated answers. The page, `recompute`, a reload and each file must agree with plain Python."""

import csv
import io
import random
import re
import statistics

import pytest
import python_calamine
from playwright.sync_api import expect

from tests import dashboards
from tests.web.chat import Chat

with dashboards.ORDERS.open(newline="") as file:
    ORDERS = [(row["region"], int(row["qty"]), float(row["refund"] or 0)) for row in csv.DictReader(file)]
REGIONS = sorted({region for region, _, _ in ORDERS})

STEPS = [
    ("{0}+{1}", lambda a, b, _: a + b),
    ("{0}*2-{1}", lambda a, b, _: a * 2 - b),
    ("MAX({0},{1})+1", lambda a, b, _: max(a, b) + 1),
    ("IF({0}>{1},{0}-{1},7)", lambda a, b, _: a - b if a > b else 7),
    ("{0}+SUM(Count)", lambda a, _, rows: a + sum(count for _, count in rows)),
    ("(SELECT count(*) FROM orders WHERE refund > ${0})+{1}", lambda a, b, _: sum(o[2] > a for o in ORDERS) + b),
    ("(SELECT sum(least(qty,${0})) FROM orders)", lambda a, *_: sum(min(o[1], a) for o in ORDERS)),
    ("(SELECT sum(Count*${0}) FROM table1)", lambda a, _, rows: a * sum(count for _, count in rows)),
]
GRIDS = [
    (
        "SELECT region, count(*) FILTER (refund > ${0}) AS N FROM orders GROUP BY 1 ORDER BY 1",
        lambda a, _: [(region, sum(o[0] == region and o[2] > a for o in ORDERS)) for region in REGIONS],
    ),
    (
        "add: N = k+{0}\nSELECT region, count(*) AS k FROM orders GROUP BY 1 ORDER BY 1",
        lambda a, _: [(region, sum(o[0] == region for o in ORDERS) + a) for region in REGIONS],
    ),
    ("from: table1\nadd: N = Count*{0}", lambda a, rows: [(item, count * a) for item, count in rows]),
    ("SELECT Item, Count+${0} AS N FROM table1 ORDER BY 1", lambda a, rows: [(item, n + a) for item, n in rows]),
]


class Generated:
    """A typed table, two calculators and a grid, each of which reads some of what stands before it."""

    def __init__(self, seed):
        self.random = pick = random.Random(seed)
        self.rows, self.inputs, self.steps = [["A", 2], ["B", 5], ["C", 1]], {}, {}
        self.text = "```table\n# Items\nItem | Count\nA | 2\nB | 5\nC | 1\n```\n"
        for block in "pq":
            self.inputs[f"{block}x"] = pick.randint(1, 9)
            lines = [f"{block}x = {self.inputs[f'{block}x']} in 0 to 200 | Input {block}"]
            for name in (f"{block}a", f"{block}b"):
                written, work = pick.choice(STEPS)
                reads = pick.choices([*self.inputs, *self.steps], k=2)
                self.steps[name] = work, reads
                lines.append(f"{name} = {written.format(*reads)} | Result {name}")
            self.text += f"```calculator\n# Block {block}\n" + "\n".join(lines) + "\n```\n"
        written, self.grid = pick.choice(GRIDS)
        self.read_by_grid = pick.choice([*self.inputs, *self.steps])
        self.text += f"```table\n# Grid\n{written.format(self.read_by_grid)}\n```\n"
        self.text += "So {=pb}; {=qa}; {=qb+px}; {=SUM(N)}; {=MEDIAN(N)*2}."

    def value(self, name):
        if name in self.inputs:
            return self.inputs[name]
        work, reads = self.steps[name]
        return work(*map(self.value, reads), self.rows)

    @property
    def column(self):
        return [number for _, number in self.grid(self.value(self.read_by_grid), self.rows)]

    @property
    def sentence(self):
        figures = [self.value("pb"), self.value("qa"), self.value("qb") + self.value("px")]
        figures += [sum(self.column), int(statistics.median(self.column) * 2)]
        return f"So {'; '.join(f'{figure:,}' for figure in figures)}."


def expect_shown(page, made):
    frames = [page.locator("iframe").nth(at).content_frame for at in range(4)]
    expect(page.locator(".markdown").last).to_have_text(made.sentence)
    for frame, name in zip(frames[1:3], ("pb", "qb"), strict=True):
        expect(frame.locator(".answer strong")).to_have_text(f"{made.value(name):,}")
    expect(frames[3].locator("tbody td:last-child")).to_have_text([f"{number:,}" for number in made.column])


@pytest.mark.parametrize("seed", range(6))
def test_every_way_to_see_an_answer_agrees(page, serve, provider, tmp_path, seed):
    dashboards.team(tmp_path, access="")
    page.set_viewport_size({"width": 1100, "height": 2000})
    chat, made = Chat(page, serve(), provider), Generated(seed)
    chat.ask("Show me", made.text)
    chat.widget(0).get_by_role("button", name="Edit").click()
    for _ in range(5):
        place, value = made.random.randrange(3), made.random.randint(0, 60)
        if place:
            made.inputs[f"{'pq'[place - 1]}x"] = value
            chat.widget(place).get_by_role("textbox").fill(str(value))
        else:
            (row := made.random.choice(made.rows))[1] = value
            chat.widget(0).get_by_label(f"Count, {row[0]}").fill(str(value))
        expect_shown(page, made)

    with page.expect_download() as saved:
        chat.save("Save this answer", "html")
    thread = page.url.replace("#", "threads/")
    inputs = {"table1": {"rows": made.rows}} | {
        f"calculator{at}": {name: made.inputs[name]} for at, name in enumerate(made.inputs, 1)
    }
    parts = page.request.post(f"{thread}/recompute", data={"inputs": inputs}).json()["parts"]
    assert (
        parts[-1]["text"].replace("\\", "") == made.sentence
        and [row[-1] for row in parts[3]["spec"]["rows"]] == made.column
    )
    assert made.sentence in page.request.get(f"{thread}/export?format=md").text().replace("\\", "")

    def file(widget, format):
        return page.request.post(f"{thread}/export", data={"widget": widget, "format": format}).body()

    assert re.findall(r",(-?\d+)\r\n", file("table2", "csv").decode()) == list(map(str, made.column))
    sheet = python_calamine.load_workbook(io.BytesIO(file("calculator2", "xlsx"))).get_sheet_by_index(0).to_python()
    assert made.value("qb") in next(row for row in sheet if "Result qb" in row)
    page.reload()
    expect_shown(page, made)
    saved.value.save_as(tmp_path / "saved.html")
    page.goto((tmp_path / "saved.html").as_uri())
    expect_shown(page, made)
    assert chat.errors == [] and len(provider.fills) == 1
