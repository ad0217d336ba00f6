"""`correlation`: how closely two columns go together, or each pair of several."""

from itertools import combinations

import numpy as np
from scipy import stats

from renderers.widget import Json
from sources.analysis.sample import LEVEL, MAX_COLUMNS, Numbers, Result, Sample

MOST_POINTS = 1000
RANKS_DIFFER = 0.25
"""Where Pearson's r is this far from Spearman's, a curve or a few far points decide it."""
LEAST_FOR_A_BEND = 8
BEND = 0.05
"""The share of the spread that a parabola must explain, beyond a line."""
MOST_RANKED = 50_000
NAMES = {"pearson": ("Pearson's r", "피어슨 r"), "spearman": ("Spearman's rho", "스피어먼 rho")}
NAMES |= {"kendall": ("Kendall's tau-b", "켄들 tau-b")}
HEADINGS = ["x", "y", "r", "low", "high", "p", "n"]


def analyse(sample: Sample, asked: Json) -> Result:
    method = asked["method"] or "pearson"
    sample.require_columns(2, MAX_COLUMNS, "two or more, of numbers")
    places = range(len(sample.columns))
    for at in places:
        sample.require_numbers(at)
    if len(places) == 2:
        sample.leave_out_blanks()
    columns = [sample.numbers(at) for at in places]
    if any(np.isnan(column).any() for column in columns):
        sample.warn(
            en=f"Of the {sample.count:,} rows, each pair uses those that have both its values.",
            ko=f"{sample.count:,}행 중 두 값이 모두 있는 행만 쌍마다 사용했습니다.",
        )
    pairs = {pair: _pair(sample, method, pair, columns) for pair in combinations(places, 2)}
    rows = sorted(pairs.values(), key=lambda row: -abs(row["r"]))
    lead, is_one = rows[0], len(rows) == 1
    chart, caption = _one_picture(sample, method, columns, lead["r"]) if is_one else _matrix(sample, pairs)
    if not is_one:
        sample.warn(
            en=f"Among {len(rows)} pairs, chance alone gives about one in twenty a p under {LEVEL}.",
            ko=f"{len(rows)}쌍을 함께 검정했습니다. 우연만으로도 5%쯤은 p 값이 {LEVEL} 미만이 됩니다.",
        )
    english, korean = NAMES[method]
    return Result(
        f"{_verdict(sample, lead, is_one=is_one)} {sample.chance(lead['p'])}",
        sample.say(en=f"{english}. A link does not show a cause", ko=f"{korean}. 상관관계가 인과관계는 아닙니다"),
        {name: lead[name] for name in HEADINGS[2:]} if is_one else {},
        sample.key_figures(lead, "r"),
        HEADINGS,
        [[row[name] for name in HEADINGS] for row in rows],
        chart,
        caption,
    )


def _pair(sample: Sample, method: str, pair: tuple[int, int], columns: list[Numbers]) -> Json:
    """The interval is Fisher's. For ranks, its errors are those of Bonett and Wright (2000)."""
    names, (x, y) = [sample.label(at) for at in pair], (columns[at] for at in pair)
    if not (has_both := ~np.isnan(x + y)).all():
        x, y = x[has_both], y[has_both]
    sample.require_rows(3, n := len(x), ", ".join(names))
    sample.require_spread(x, names[0])
    sample.require_spread(y, names[1])
    r, p = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}[method](x, y)
    scale, lost = {"pearson": (1, 3), "spearman": (1 + r**2 / 2, 3), "kendall": (0.437, 4)}[method]
    reach = stats.norm.ppf(1 - LEVEL / 2) * np.sqrt(scale / (n - lost)) if n > lost else None
    low, high = np.tanh(np.arctanh(r) + np.array([-reach, reach])) if reach else (-1, 1)
    return dict(zip(HEADINGS, [*names, r, low, high, p, n], strict=True))


def scatter(sample: Sample, places: tuple[int, int], x: Numbers, y: Numbers, line: Numbers | None) -> tuple[Json, str]:
    """A chart's spec and its caption. `line` has the fitted value of each point."""
    drawn = np.arange(len(x))
    if is_sampled := len(x) > MOST_POINTS:
        drawn = np.random.default_rng(0).choice(len(x), MOST_POINTS, replace=False)
    rows: list[list[float | None]] = [[x[at], y[at], *[None] * (line is not None)] for at in drawn]
    chart: Json = {"type": "scatter", "columns": [sample.columns[at].heading for at in places], "rows": rows}
    if line is not None:
        name = sample.word("line", sample.unit(places[1]))
        rows += [[x[at], None, line[at]] for at in drawn[[x[drawn].argmin(), x[drawn].argmax()]]]
        chart |= {"columns": [*chart["columns"], name], "lines": [name]}
    caption = sample.say(
        en=f"{MOST_POINTS:,} points are drawn, picked at random. The figures use all {len(x):,}.",
        ko=f"무작위로 뽑은 {MOST_POINTS:,}개 점만 그렸습니다. 수치는 {len(x):,}행 전체로 계산했습니다.",
    )
    return chart, caption if is_sampled else ""


def warn_if_bent(sample: Sample, x: Numbers, y: Numbers) -> None:
    """A parabola has no correlation at all."""
    if len(x) < LEAST_FOR_A_BEND or not (np.ptp(x) and np.ptp(y)):
        return
    straight, bent = (np.mean((np.polynomial.Polynomial.fit(x, y, degree)(x) - y) ** 2) for degree in (1, 2))
    if straight - bent > BEND * y.var() and stats.f.sf((straight - bent) / bent * (len(x) - 3), 1, len(x) - 3) < 0.01:
        sample.warn(
            en="The points follow a curve, which a straight line and its figures miss.",
            ko="점들이 곡선을 이루므로 직선과 그 수치로는 관계를 다 나타내지 못합니다.",
        )


def _one_picture(sample: Sample, method: str, columns: list[Numbers], r: float) -> tuple[Json, str]:
    x, y = columns
    some = slice(None, None, len(x) // MOST_RANKED + 1)
    if method != "pearson":
        warn_if_bent(sample, stats.rankdata(x[some]), stats.rankdata(y[some]))
        return scatter(sample, (0, 1), x, y, None)
    warn_if_bent(sample, x[some], y[some])
    if abs((ranked := stats.spearmanr(x[some], y[some]).statistic) - r) > RANKS_DIFFER:
        sample.warn(
            en=f"A curve or a few far points sway this. By ranks it is about {sample.show(ranked, digits=2)}.",
            ko=f"곡선 관계나 극단값의 영향이 큽니다. 순위 상관은 약 {sample.show(ranked, digits=2)}입니다.",
        )
    return scatter(sample, (0, 1), x, y, y.mean() + r * y.std() / x.std() * (x - x.mean()))


def _matrix(sample: Sample, pairs: dict[tuple[int, int], Json]) -> tuple[Json, str]:
    names = [sample.label(at) for at in range(len(sample.columns))]
    cells = np.full((len(names), len(names)), np.nan)
    for (first, second), row in pairs.items():
        cells[first, second] = cells[second, first] = round(row["r"], 2)
    rows = [[name, *row] for name, row in zip(names, cells, strict=True)]
    return {"type": "heatmap", "columns": ["r", *names], "rows": rows}, ""


def _verdict(sample: Sample, pair: Json, *, is_one: bool) -> str:
    x, y, size = pair["x"], pair["y"], sum(abs(pair["r"]) >= step for step in (0.1, 0.3, 0.7))
    english = ("hardly any", "a weak", "a moderate", "a strong")[size]
    korean = ("거의 없는", "약한", "중간 정도의", "강한")[size]
    lead = "" if is_one else sample.say(en="The closest pair: ", ko="가장 밀접한 쌍: ")
    way = f", and {y} tends to {'rise' if pair['r'] > 0 else 'fall'} as {x} rises" if size else ""
    return lead + sample.say(
        en=f"{x} and {y} have {english} link{way}.",
        ko=f"{x}, {y} 사이에는 {korean} {'양' if pair['r'] > 0 else '음'}의 상관관계가 있습니다.",
    )
