"""`forecast`: the periods to come, each with a 95% band, and how the method did on periods that are known."""

from renderers.widget import Json
from sources.analysis import forecasters, periods
from sources.analysis.sample import Result, Sample

USUAL_AHEAD = 6
LONGEST_USUAL = 14
NAMES = {
    "smoothing": ("Exponential smoothing (Theta and a damped trend)", "지수평활(세타와 감쇠 추세의 평균)"),
    "trend": ("A straight trend, with any season", "직선 추세와 계절성"),
}


def analyse(sample: Sample, asked: Json) -> Result:
    values, label, season, filled = periods.series_of(sample, asked)
    count, unit = len(values), sample.unit(1)
    ahead = asked["ahead"] or (season if 1 < season <= LONGEST_USUAL else USUAL_AHEAD)
    found = forecasters.forecast(values, ahead, season, asked["method"])
    if unit == "%" and values.max() <= 100:  # a share that has never passed the whole is not forecast to
        for side in (found.values, found.low, found.high):
            side.clip(max=100, out=side)
    _warn(sample, count, ahead, season, found.tested_ahead)
    past = [[label(at), None if filled[at] else values[at], None, None, None] for at in range(count)]
    future = [[label(count + at), None, found.values[at], found.low[at], found.high[at]] for at in range(ahead)]
    headings = ["period", "actual", "forecast", "low", "high"]
    columns = [sample.label(0), *(sample.word(name, unit) for name in headings[1:])]
    is_seasonal = 1 < season <= count
    naive = (
        sample.say(en="Seasonal naive", ko="계절 단순 예측") if is_seasonal else sample.say(en="Naive", ko="단순 예측")
    )
    english, korean = NAMES.get(found.method, (naive, naive))
    copied = ("the value of a season before", "한 주기 전 값") if is_seasonal else ("the last value", "마지막 값")
    first, last = (sample.estimate(found.values[at], found.low[at], found.high[at], unit) for at in (0, -1))
    _, start, end = sample.periods([label(count - 1), label(count), label(count + ahead - 1)])
    later = sample.say(en=f", and {last} for {end}", ko=f", {end}에는 {last}") * (ahead > 1)
    miss, naive_miss = (sample.show(amount, sample.gap_unit(unit)) for amount in (found.miss, found.naive_miss))
    return Result(
        sample.say(
            en=f"The forecast of {sample.label(1)} is {first} for {start}{later}.",
            ko=f"{sample.label(1)} 예측값은 {start}에 {first}{later}입니다.",
        ),
        sample.say(en=english, ko=korean),
        {"n": count, "error": found.miss, "naive_error": found.naive_miss},
        [
            (sample.word("error"), miss),
            (sample.say(en=f"{naive}: mean miss", ko=f"{naive} 평균 오차"), naive_miss),
            (sample.say(en="Periods", ko="기간 수"), sample.show(count)),
        ],
        headings,
        [*past, *future],
        {"type": "line", "columns": columns, "rows": [*past, *future], "band": columns[3:]},
        sample.say(
            en=f"The band is the 95% interval. The back-test forecast up to {found.tested_ahead} periods from each of "
            f"{found.trials} earlier points. The naive forecast repeats {copied[0]}.",
            ko=f"띠는 95% 구간입니다. 백테스트는 과거 {found.trials}개 시점에서 최대 {found.tested_ahead}개 기간을 "
            f"예측했습니다. 단순 예측은 {copied[1]}을 그대로 씁니다.",
        ),
        dict.fromkeys(headings[1:], unit) | dict.fromkeys(["error", "naive_error"], sample.gap_unit(unit)),
    )


def _warn(sample: Sample, count: int, ahead: int, season: int, tested_ahead: int) -> None:
    if season > 1 and count < 2 * season:
        sample.warn(
            en=f"There are fewer than two seasons of {season} periods, so a seasonal pattern may be missed.",
            ko=f"{season}개 기간의 주기가 두 번 채 되지 않아 계절성을 놓칠 수 있습니다.",
        )
    if ahead > tested_ahead:
        sample.warn(
            en=f"So little history can test only {tested_ahead} periods ahead. Beyond those, the band is a guess.",
            ko=f"과거 기간이 짧아 {tested_ahead}개 기간 뒤까지만 검증했습니다. 그 뒤의 구간은 불확실합니다.",
        )
