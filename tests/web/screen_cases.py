"""Seeded, awkward tables, each with the block that shows it and the values that a person should then read."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta
from decimal import Decimal

NAMES = (
    ["North", "South", "East", "West", "Coast", "Hills", "Isles"],
    [f"Customer support and field services, region {end}" for end in ("A", "B", "C", "North", "Northeast", "D", "E")],
    [f"Quarterly maintenance of the {part} cooling towers" for part in ("old", "new", "east", "west", "top", "low")],
    [f"서울특별시 강남구 테헤란로 고객지원센터 {end}" for end in ("본점", "동관", "서관", "남관", "북관", "별관")],
    ["서울", "부산", "대구", "인천", "광주", "대전"],
)
COUNTRIES = ["France", "Spain", "Poland", "Italy", "Germany", "Sweden"]
SERIES = ["Plan", "Actual", "Forecast"]
UNITS = ["", "USD", "USD", "EUR", "%", "kg"]
SPELLINGS = ["%Y-%m-%d", "%b %-d, %Y", "%-m/%-d/%Y", "%-d.%-m.%Y", "%Y/%m/%d", "%Y년 %-m월 %-d일"]
SIZES = ("pie", "percent", "funnel", "treemap", "sankey", "bubble")
SINGLE = ("pie", "funnel", "treemap", "sankey", "waterfall", "regions", "box", "histogram", "table")
MARKED = ("bar", "line", "area", "stacked")


@dataclass
class Column:
    label: str
    unit: str
    values: list
    """Decimals, with None for a blank."""

    @property
    def heading(self):
        return f"{self.label} ({self.unit})" if self.unit else self.label


@dataclass
class Case:
    kind: str
    text: str
    names: list = field(default_factory=list)
    columns: list = field(default_factory=list)
    facts: dict = field(default_factory=dict)
    state: dict = field(default_factory=dict)


def numbers(rng, count, *, signed):
    base, spread, places = rng.choice(
        [
            (1, 9, 0),
            (10, 90, 1),
            (10, 40, 2),
            (5, 900, 2),
            (1, 98, 4),
            (9950, 49, 2),
            (1_234_000, 900, 0),
            (123_456_700, 99, 2),
            (10**9, 10**11, 0),
        ]
    )
    signs = [1, 1, -1] if signed and rng.random() < 0.3 else [1]
    return [Decimal(rng.choice(signs) * (base + rng.randrange(spread))).scaleb(-places) for _ in range(count)]


def block(form, options, headings, rows):
    lines = [" | ".join(map(str, row)) for row in [headings, *rows]]
    return "\n".join([f"```{form}", "# Figures", *options, *lines, "```"])


def days(rng, count):
    """Uneven, and the first is past the 12th, so that the order of day and month is known."""
    found = [date(2024, 1, rng.randrange(13, 28))]
    while len(found) < count:
        found.append(found[-1] + timedelta(rng.choice([9, 20, 75])))
    return found


def plotted(rng, kind):
    names = (COUNTRIES if kind == "regions" else rng.choice(NAMES))[: rng.randrange(3, 7)]
    width = 1 if kind in SINGLE else {"scatter": 2, "bubble": 3}.get(kind) or rng.randrange(1 + (kind != "bar"), 4)
    shared = rng.choice(UNITS)
    is_mixed = kind not in ("stacked", "percent") and rng.random() < 0.4
    columns = [
        Column(label, rng.choice(UNITS) if is_mixed else shared, numbers(rng, len(names), signed=kind not in SIZES))
        for label in SERIES[:width]
    ]
    blank = rng.choice(["", "N/A"])
    if kind not in ("waterfall", "scatter", "bubble", "sankey") and rng.random() < 0.5:
        rng.choice(columns).values[rng.randrange(1, len(names))] = None
    case, options, labels = Case(kind, "", names, columns), [f"type: {kind}"], names
    if kind in ("line", "area"):
        case.facts["days"] = days(rng, len(names))
        case.names = [day.strftime("%b %-d, %Y") for day in case.facts["days"]]
        labels = [day.strftime(spelling) for spelling in [rng.choice(SPELLINGS)] for day in case.facts["days"]]
    elif kind in ("bar", "stacked") and rng.random() < 0.2:
        labels = case.names = [str(2019 + at) for at in range(len(names))]
    if kind in MARKED and rng.random() < 0.4:
        case.facts["mark"] = rng.choice([columns[0].values[0], 0]) + Decimal("0.5")
        options.append(f"mark: {case.facts['mark']} | Goal")
    if kind == "waterfall":
        columns[0].values[2] = sum(columns[0].values[:2])  # a step that only looks like a subtotal
        columns[0].values += [Decimal(-2)]
        labels = case.names = [*names, "Fees"]
    rows = [
        [label, *(blank if column.values[row] is None else f"{column.values[row]:f}" for column in columns)]
        for row, label in enumerate(labels)
    ]
    headings = ["Name", *(column.heading for column in columns)]
    if kind == "sankey":
        case.facts["ends"] = [names[-1] if row < 2 else "Kept" for row in range(len(names))]
        rows = [[start, end, size] for (start, size), end in zip(rows, case.facts["ends"], strict=True)]
        headings.insert(1, "To")
    if kind == "histogram":
        headings, rows = headings[1:], [row[1:] for row in rows if row[1] != blank]
    if kind == "table":  # each label twice, as in a list of orders
        case.kind, options, rows = rng.choice(["pie", "bar"]), [], rows + rows
        columns[0].unit = ""
        headings[1] = columns[0].heading
        rows = [[label, size.lstrip("-")] for label, size in rows]
        columns[0].values = [value and 2 * abs(value) for value in columns[0].values]
        case.state = {"chart": True, "type": case.kind}
    case.text = block("table" if kind == "table" else "chart", options, headings, rows)
    return case


def dated(rng, kind):
    names = rng.choice(NAMES)[:4]
    if kind == "timeline":
        years = sorted(rng.sample(range(1900, 2020), len(names)))
        text = block("chart", ["type: timeline"], ["Event", "When"], zip(names, years, strict=True))
        return Case(kind, text, names, facts={"years": years})
    starts = days(rng, len(names))
    ends = [start + timedelta(rng.randrange(40, 90)) for start in starts]
    spelling = rng.choice(["%Y-%m", "%b %Y", "%Y-%m-%d"])
    rows = [[name, *(day.strftime(spelling) for day in span)] for name, *span in zip(names, starts, ends, strict=True)]
    if "%d" in spelling:
        lengths = [(end - start).days + 1 for start, end in zip(starts, ends, strict=True)]
    else:
        after = [(end.replace(day=28) + timedelta(4)).replace(day=1) for end in ends]
        lengths = [(end - start.replace(day=1)).days for start, end in zip(starts, after, strict=True)]
    return Case(kind, block("chart", ["type: gantt"], ["Task", "Start", "End"], rows), names, facts={"days": lengths})


def calculator(rng, kind):
    names = ["Rent", "Buy outright", "Lease", "Share"][: rng.randrange(2, 5)]
    prices = [Decimal(rng.randrange(10**6, 10 ** rng.randrange(7, 10))).scaleb(-2) for _ in names]
    lines = [
        f"scenarios: {', '.join(names)}",
        f"price = {' vs '.join(map(str, prices))} | Price (USD)",
        "start = 2030-05-01 | Commencement",
        "fee = price/137 | Fee (USD)",
        "rest = price-fee | Rest (USD)",
    ]
    columns = [
        Column("Fee", "USD", [price / 137 for price in prices]),
        Column("Rest", "USD", [price - price / 137 for price in prices]),
    ]
    state = {"pinned": {"start": 47604}} if len(names) == 2 else {}
    return Case(kind, "\n".join(["```calculator", "# Figures", *lines, "```"]), names, columns, state=state)


def dashboard(rng, kind):
    columns = [
        Column(f"Figure {letter}", rng.choice(["", "USD", "CHF", "KRW"]), [Decimal(rng.randrange(10**6, 10**7))])
        for letter in "ABCDEF"[: rng.randrange(2, 7)]
    ]
    picked = ", ".join(f'max({column.values[0]}) AS "{column.heading}"' for column in columns)
    figures = ["## Now", "type: metrics", f"SELECT {picked} FROM orders"]
    other = ["## All", "type: table", "SELECT count(*) AS n FROM orders"]
    return Case(kind, "\n".join(["```dashboard", "# Figures", *figures, *other, "```"]), columns=columns)


def summaries(rng, kind):
    """A query's averages as a ring or a stack. They have no total."""
    kind, measure = rng.choice(["pie", "stacked"]), rng.choice(["avg(qty)", "max(amount)", "count(DISTINCT customer)"])
    by = ["by: category", "SELECT region, category,"] if kind == "stacked" else ["SELECT region,"]
    lines = [f"type: {kind}", *by, f"{measure} AS Figure FROM orders GROUP BY ALL"]
    return Case("summaries", "\n".join(["```chart", "# Figures", *lines, "```"]))


def periods(rng, kind):
    """Bars by month or by year, some of which have no row."""
    places, is_monthly = sorted([0, 1, *rng.sample(range(2, 9), 4)]), rng.random() < 0.5
    labels = [f"{2024 + (8 + at) // 12}-{(8 + at) % 12 + 1:02}" if is_monthly else 2015 + at for at in places]
    rows = [[label, *numbers(rng, 2, signed=False)] for label in labels]
    options = [rng.choice(["type: bar", "type: percent", "type: stacked", "lines: Actual"])]
    return Case(kind, block("chart", options, ["When", "Plan", "Actual"], rows), facts={"places": places})


def subtotalled(rng, kind):
    """A table with its own subtotals, as a chart. Its bars are its rows, and never a mean or a sum of them."""
    parts = [numbers(rng, 2, signed=False) for _ in range(2)]
    rows = [row for a, b in parts for row in [["North", a], ["South", b], ["Subtotal", a + b]]]
    text = block("table", [], ["Name", "Plan"], rows)
    return Case(kind, text, facts={"values": [value for _, value in rows]}, state={"chart": True})


def turns(rng, kind):
    """Series that were measured on different days. Each is one line."""
    rows = [[day, SERIES[at % 3], rng.randrange(1, 90)] for at, day in enumerate(days(rng, 12))]
    return Case(kind, block("chart", ["type: line", "by: Series"], ["Day", "Series", "Size"], rows))


def crowded(rng, kind):
    """Named points in pairs, which stand side by side."""
    names = NAMES[0][:6]
    rows = [[name, 10 * (at // 2) + at % 2 * rng.randrange(2, 6), at // 2, 9] for at, name in enumerate(names)]
    return Case(kind, block("chart", ["type: bubble"], ["Name", *SERIES], rows), names)


def diagram(rng, kind):
    arrows = [f"Stage {at} -> Stage {at + 1}" + rng.choice(["", " | next"]) for at in range(rng.randrange(12, 18))]
    return Case(kind, "\n".join(["```diagram", "# Figures", "steps: yes", *arrows, "```"]))


CHARTS = "bar stacked percent line area pie scatter bubble histogram box heatmap waterfall funnel treemap sankey radar"
MAKERS = dict.fromkeys([*CHARTS.split(), "regions", "table"], plotted) | {
    "gantt": dated,
    "timeline": dated,
    "calculator": calculator,
    "dashboard": dashboard,
    "diagram": diagram,
    "summaries": summaries,
    "periods": periods,
    "subtotalled": subtotalled,
    "turns": turns,
    "crowded": crowded,
}


def at_the_edge():
    """A reference line with a long label, at either end of each kind of axis."""
    rows = [[name, size] for name, size in zip(NAMES[1], [10, 20, 30, 40], strict=False)]
    return [
        Case("edge", block("chart", [f"type: {kind}", f"mark: {value} | Target for the year"], ["Name", "Plan"], rows))
        for kind in ("bar", "line", "box", "waterfall")
        for value in (0, 100)
    ] + [
        Case(
            "edge", block("chart", ["type: histogram", f"mark: {value} | Target for the year"], ["Plan"], [[10], [39]])
        )
        for value in (10, 39)
    ]


def cases(seeds):
    return [make(random.Random(f"{seed} {kind}"), kind) for kind, make in MAKERS.items() for seed in seeds]
