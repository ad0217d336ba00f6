import warnings as python_warnings
from datetime import date, timedelta

import duckdb
import numpy as np
import pytest
from pytest import approx
from statsmodels.datasets import co2, elnino, macrodata, nile

from sources.analysis.forecasters import forecast
from sources.catalog import of_files
from tests.renderers.samples import answer, with_orders
from tests.sources.analysis.analysing import analysed, over, refused, warnings

MONTHS = [f"{2020 + at // 12}-{at % 12 + 1:02}-01" for at in range(60)]
SEASON = [5, -3, 0, 8, 12, -7, 1, 4, -9, 2, 20, -15]
DAYS = [date(2026, 1, 5) + timedelta(at) for at in range(400)]


def ahead(widget):
    return [row for row in widget.spec["rows"] if row[2] is not None]


def test_a_trend_with_a_season_is_carried_on_whatever_the_order_of_its_rows():
    values = [100 + 2 * at + SEASON[at % 12] for at in range(60)]
    found = analysed("forecast", over(month=MONTHS[:48][::-1], sales=values[:48][::-1]), ahead=12)
    assert [(row[0], row[2]) for row in ahead(found)] == list(zip(MONTHS[48:], map(approx, values[48:]), strict=True))
    assert found.values["naive_error"] == approx(24) and found.values["error"] == approx(0, abs=1e-9)


@pytest.mark.parametrize(
    "periods",
    [
        list(range(2000, 2022)),
        MONTHS[::3],
        [f"{2020 + at // 4}-Q{at % 4 + 1}" for at in range(13)],
        [month[:7] for month in MONTHS[:20]],
        [str(date.fromisoformat(month) - timedelta(1)) for month in MONTHS[:15]],
        [str(day) for day in DAYS[:30]],
        [str(day) for day in DAYS[::7]],
        [str(day) for day in DAYS[:29] if day.weekday() < 5],
        [f"2026-01-0{1 + at // 24} {at % 24:02}:00:00" for at in range(50)],
    ],
    ids=lambda periods: str(periods[1]),
)
def test_the_next_periods_are_those_of_its_calendar(periods):
    known = periods[:-2]
    found = analysed("forecast", over(at=known, value=[10 + at % 3 for at in range(len(known))]), ahead=2)
    assert [row[0] for row in found.spec["rows"]] == periods


def test_a_gap_is_filled_only_as_the_block_says():
    context = over(month=MONTHS[:5] + MONTHS[6:20], sales=[10 + at for at in range(20) if at != 5])
    assert "gap: 1 of 20 periods have no value, the first being 2020-06-01" in refused("forecast", context)
    found = analysed("forecast", context, gaps="line", ahead=1)
    assert found.spec["rows"][5][1] is None and ahead(found)[0][2] == approx(30) and "2020-06-01" in warnings(found)
    assert "one row for each" in refused("forecast", over(month=MONTHS[:9] * 2, sales=list(range(18))))


@pytest.mark.parametrize(("last", "is_cut"), [("2026-03-12", True), ("2026-03-31", False)])
def test_a_month_that_the_data_stops_in_is_not_taken_for_a_collapse(tmp_path, last, is_cut):
    days = f"generate_series(DATE '2025-01-01', DATE '{last}', INTERVAL 1 DAY) t(day)"
    duckdb.sql(f"SELECT day::DATE AS day, 10 AS amount FROM {days}").write_csv(str(file := tmp_path / "sales.csv"))
    sql = "SELECT date_trunc('month', day), sum(amount) FROM sales GROUP BY 1"
    found = analysed("forecast", of_files({"sales": file}), sql, ahead=1)
    assert ahead(found)[0][0] == ("2026-03-01" if is_cut else "2026-04-01") and 280 < ahead(found)[0][2] < 320
    assert ("incomplete" in warnings(found)) == is_cut


def test_a_filter_that_cuts_a_month_is_seen_and_a_tile_takes_its_options():
    sql = "SELECT date_trunc('month', day), sum(amount) FROM orders WHERE day <= '2026-06-10' GROUP BY 1"
    shown = answer(f"```dashboard\n## Next\ntype: forecast\nahead: 2\n{sql}\n```\n{{=LAST(period)}}", with_orders())
    assert "July 2026" in shown.say


def test_a_share_stays_within_the_whole():
    found = analysed("forecast", over(**{"year": list(range(2010, 2020)), "uptake (%)": list(range(52, 100, 5))}))
    assert max(row[4] for row in ahead(found)) == 100


def test_the_band_holds_most_of_what_came_next_in_public_series():
    economy = macrodata.load_pandas().data
    series = [(economy[name].to_numpy(), 4) for name in ("realgdp", "realinv", "unemp", "cpi", "tbilrate")]
    series += [(co2.load_pandas().data.co2.resample("MS").mean().interpolate().to_numpy(), 12)]
    series += [
        (elnino.load_pandas().data.to_numpy()[:, 1:].ravel(), 12),
        (nile.load_pandas().data.volume.to_numpy(), 1),
    ]
    inside = []
    with python_warnings.catch_warnings(action="ignore"):
        for values, season in series:
            for end in np.linspace(50, len(values) - 6, 8).astype(int):
                found, later = forecast(values[max(0, end - 80) : end], 6, season), values[end : end + 6]
                inside += [*((found.low <= later) & (later <= found.high))]
    assert 0.90 <= np.mean(inside) <= 0.98
