"""The rows that an analysis reads, as arrays, and the words in which it reports on them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from renderers.forms.analysis import SMALL_P, Report
from renderers.graph.links import date_unit
from renderers.language import pick
from renderers.quantities import dates, formatting
from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Cell, Json, SpecError
from sources import running
from sources.queries import fetching
from sources.queries.kinds import is_numeric
from sources.queries.session import Session

Numbers = NDArray[np.float64]
ROWS = '"the sample"'
MAX_ROWS = 5_000_000
MAX_DATABASE_ROWS = 1_000_000
MAX_COLUMNS = 30
MAX_LEVELS = 60
LEVEL = 0.05
"""Intervals leave this share out, and a smaller p-value counts as more than chance."""
LABELS = {
    "group": ("Group", "그룹"),
    "count": ("Rows", "행 수"),
    "n": ("Rows", "행 수"),
    "mean": ("Mean", "평균"),
    "median": ("Median", "중앙값"),
    "sd": ("Standard deviation", "표준편차"),
    "low": ("95% from", "95% 하한"),
    "high": ("95% to", "95% 상한"),
    "interval": ("95% interval", "95% 구간"),
    "difference": ("Difference", "차이"),
    "statistic": ("Statistic", "통계량"),
    "share": ("Share", "비율"),
    "value": ("Value", "값"),
    "x": ("Between", "변수 1"),
    "y": ("And", "변수 2"),
    "line": ("Fitted line", "회귀선"),
    "term": ("Term", "항"),
    "effect": ("Effect", "효과"),
    "period": ("Period", "기간"),
    "actual": ("Actual", "실제"),
    "forecast": ("Forecast", "예측"),
    "dimension": ("Dimension", "구분"),
    "before": ("Before", "이전"),
    "after": ("After", "이후"),
    "change": ("Change", "증감"),
    "total_before": ("Total before", "이전 합계"),
    "total_after": ("Total after", "이후 합계"),
    "total_change": ("Change of the total", "합계 증감"),
    "r2": ("R²", "R²"),
    "adjusted_r2": ("Adjusted R²", "수정 R²"),
    "overall_p": ("p of the whole fit", "모형 전체의 p"),
    "rmse": ("Usual miss (RMSE)", "평균 오차(RMSE)"),
    "accuracy": ("Right on these rows", "이 데이터의 적중률"),
    "error": ("Back-test: mean miss", "백테스트 평균 오차"),
    "naive_error": ("Naive forecast: mean miss", "단순 예측 평균 오차"),
    "least": ("Least", "최솟값"),
    "q1": ("Lower quartile", "1사분위"),
    "q3": ("Upper quartile", "3사분위"),
    "greatest": ("Greatest", "최댓값"),
    "skew": ("Skew", "왜도"),
    "kurtosis": ("Excess kurtosis", "초과 첨도"),
    "outliers": ("Outliers, past 1.5 times the quartiles' range", "이상치(사분위 범위의 1.5배 밖)"),
    "beyond_3sd": ("Over 3 standard deviations from the mean", "평균에서 3 표준편차 밖"),
}


class Unfit(Exception):
    """These rows do not allow the method. Other rows of the same query might."""


class Levels(NamedTuple):
    """A column of categories."""

    names: list[Cell]
    """In sorted order."""
    codes: NDArray[np.int64]
    """For each row, the place of its name."""


@dataclass
class Result:
    verdict: str
    method: str
    values: dict[str, Any]
    figures: list[tuple[str, str]]
    headings: list[str]
    rows: Sequence[Sequence[Any]]
    chart: Json | None
    caption: str = ""
    units: dict[str, str] = field(default_factory=dict)
    """Of its single names and its columns alike."""
    overlaps: bool = False
    """Some of its rows count the same thing, so its columns have no sum."""


class Sample:
    def __init__(self, session: Session, language: str) -> None:
        self.session, self.language, self.columns = session, language, running.columns_of(session)
        self.warnings: list[str] = []
        if len(self.columns) > MAX_COLUMNS:
            raise SpecError(f"An analysis takes {MAX_COLUMNS} columns at most.")
        most = MAX_DATABASE_ROWS if session.places else MAX_ROWS
        running.rows_of(session, self.columns, most + 1).limit(most + 1).to_table("the sample")
        [(self.count,)] = self.ask(f"SELECT count(*) FROM {ROWS}")
        if self.count > most:
            raise SpecError(f"An analysis reads {most:,} rows at most. End its query with USING SAMPLE {most} ROWS.")

    def ask(self, sql: str) -> list[Any]:
        return self.session.db.execute(sql).fetchall()

    def cells(self, sql: str, zones_of: Sequence[int | None]) -> list[list[Cell]]:
        """The columns of a query over the rows. Each has its times in the zone of that column of the sample."""
        zones = [None if at is None else running.zone_of(self.session, self.columns[at]) for at in zones_of]
        return fetching.columns_of(self.session.db.sql(sql), MAX_ROWS, zones)

    def label(self, at: int) -> str:
        return split_unit(self.columns[at].heading)[0]

    def unit(self, at: int) -> str:
        return split_unit(self.columns[at].heading)[1]

    def is_number(self, at: int) -> bool:
        return is_numeric(self.columns[at].type)

    def is_yes_or_no(self, at: int) -> bool:
        if not self.is_number(at):
            return self.columns[at].type == "BOOLEAN"
        return not self.ask(f"FROM {ROWS} WHERE c{at} NOT IN (0, 1) LIMIT 1")

    def require_columns(self, least: int, most: int, roles: str) -> None:
        if not least <= len(self.columns) <= most:
            raise SpecError(f"Its query gives {len(self.columns)} columns. It should give {roles}.")

    def leave_out_blanks(self, places: Sequence[int] | None = None) -> None:
        """Takes away each row that lacks a value in one of these columns, or else in any, and says how many."""
        places = range(len(self.columns)) if places is None else places
        tests = [self._is_blank(at) for at in places]
        [counts] = self.ask(f"SELECT {', '.join(f'count(*) FILTER ({test})' for test in tests)} FROM {ROWS}")
        if names := ", ".join(self.label(at) for at, count in zip(places, counts, strict=True) if count):
            [(gone,)] = self.ask(f"DELETE FROM {ROWS} WHERE {' OR '.join(tests)}")
            self.warn(
                en=f"Rows left out for a blank in {names}: {gone:,} of {self.count:,}.",
                ko=f"{names} 값이 비어 {self.count:,}행 중 {gone:,}행을 제외했습니다.",
            )
            self.count -= gone

    def _is_blank(self, at: int) -> str:
        kind = self.columns[at].type
        present = f"isfinite(c{at})" if kind in ("DOUBLE", "FLOAT") else f"c{at} <> ''" if kind == "VARCHAR" else ""
        return f"({present}) IS NOT TRUE" if present else f"c{at} IS NULL"

    def require_rows(self, least: int, count: int | None = None, of: str = "") -> None:
        if (count := self.count if count is None else count) < least:
            raise self.unfit(
                en=f"There are too few rows{of and ' of '}{of}: {count:,}, where this method needs {least:,}.",
                ko=f"{of}{of and '의 '}행이 너무 적습니다. {count:,}행뿐인데, 이 방법에는 {least:,}행이 필요합니다.",
            )

    def require_spread(self, values: NDArray[Any], name: str) -> None:
        if values.min() == values.max():
            raise self.unfit(
                en=f"{name} is constant: it has the same value in every row, so nothing can be learned from it.",
                ko=f"{name} 값이 모든 행에서 같아 분석할 수 없습니다.",
            )

    def require_numbers(self, at: int) -> None:
        if not (self.is_number(at) or self.columns[at].type in ("BOOLEAN", '"NULL"')):
            problem = f"Column {at + 1}, {self.label(at)}, must hold numbers, and is {self.columns[at].type}."
            raise SpecError(f"{problem} Check the order of the columns, or use TRY_CAST(… AS DOUBLE).")

    def numbers(self, at: int) -> Numbers:
        """A blank is NaN."""
        self.require_numbers(at)
        return self.array(f"CASE WHEN {self._is_blank(at)} THEN 'NaN'::DOUBLE ELSE c{at}::DOUBLE END")

    def array(self, expression: str) -> NDArray[Any]:
        return np.asarray(self.session.db.execute(f"SELECT {expression} AS cell FROM {ROWS}").fetchnumpy()["cell"])

    def levels(self, at: int, most: int = MAX_LEVELS) -> Levels:
        distinct = f"SELECT DISTINCT c{at} AS name FROM {ROWS} ORDER BY 1 LIMIT {most + 1}"
        self.ask(f"CREATE OR REPLACE TABLE levels AS {distinct}")
        [names] = self.cells("FROM levels ORDER BY 1", [at])
        if len(names) > most:
            raise self.unfit(
                en=f"{self.label(at)} has more than {most} different values, which are too many to be categories.",
                ko=f"{self.label(at)} 값이 {most}가지를 넘어 범주로 쓸 수 없습니다.",
            )
        places = self.array(f"list_position((SELECT list(name ORDER BY name) FROM levels), c{at})")
        return Levels(names, places.astype(np.int64) - 1)

    def name_of(self, at: int, level: Cell) -> str:
        """A word names its category well enough. A number, or yes or no, needs its column's name."""
        if isinstance(level, bool):
            level = self.say(en="yes", ko="예") if level else self.say(en="no", ko="아니요")
        elif isinstance(level, str):
            return level
        return f"{self.label(at)} = {level}"

    def periods(self, labels: Sequence[Cell]) -> list[str]:
        """Days and months as prose writes them."""
        unit = date_unit(labels)
        return [self.show(dates.serial(label), unit) if unit else str(label) for label in labels]

    def say(self, **texts: str) -> str:
        return pick(self.language, **texts)

    def warn(self, **texts: str) -> None:
        self.warnings.append(self.say(**texts))

    def unfit(self, **texts: str) -> Unfit:
        return Unfit(self.say(**texts))

    def show(self, value: Any, unit: str = "", digits: int | None = None) -> str:
        return formatting.show(plain(value), unit, self.language, digits) or "–"

    def word(self, name: str, unit: str = "") -> str:
        """The heading that a person reads for one of the result's names."""
        english, korean = LABELS.get(name, (name, name))
        return with_unit(self.say(en=english, ko=korean), unit)

    def gap_unit(self, unit: str) -> str:
        """From 10% to 12% is two points, and not 2%."""
        return self.say(en="percentage points", ko="%p") if unit == "%" else unit

    def p_text(self, p: float) -> str:
        return f"< {self.show(SMALL_P)}" if p < SMALL_P else self.show(p)

    def p_clause(self, p: float) -> str:
        return f"p {'' if p < SMALL_P else '= '}{self.p_text(p)}"

    def chance(self, p: float) -> str:
        text = self.p_clause(p)
        if p < LEVEL:
            return self.say(
                en=f"That is more than chance would give ({text}).", ko=f"우연으로 보기 어렵습니다({text})."
            )
        return self.say(en=f"Chance alone could give that ({text}).", ko=f"우연으로도 나올 수 있습니다({text}).")

    def key_figures(
        self, values: Json, lead: str = "", unit: str = "", of: Sequence[str] = ()
    ) -> list[tuple[str, str]]:
        """An effect with its interval, then its p-value and its count of rows. A difference is `of` two groups."""
        figures = [(self.word("p"), self.p_text(values["p"])), (self.word("n"), self.show(values["n"]))]
        if lead not in values:
            return figures
        ends = self.span(values["low"], values["high"], unit)
        label = self.word(lead) + (f", {of[0]} − {of[1]}" if of else "")
        return [(label, self.show(values[lead], unit)), (self.word("interval"), ends), *figures]

    def estimate(self, value: Any, low: Any, high: Any, unit: str = "") -> str:
        return f"{self.show(value, unit, _decimals(low, high, unit))} ({self.span(low, high, unit)})"

    def span(self, low: Any, high: Any, unit: str = "") -> str:
        if math.isnan(low):
            return "–"
        digits = _decimals(low, high, unit)
        start = self.show(low, unit if formatting.currency_of(unit) else "", digits)
        return f"{start}{self.say(en=' to ', ko=' ~ ')}{self.show(high, unit, digits)}"

    def report(self, result: Result) -> Report:
        return Report(
            verdict=result.verdict,
            method=result.method,
            warnings=self.warnings,
            figures=result.figures,
            values=plain(result.values),
            units=result.units,
            names={name: self.word(name) for name in result.values},
            labels=[self.word(name) for name in result.headings],
            headings=[with_unit(name, result.units.get(name, "")) for name in result.headings],
            chart=plain(result.chart),
            caption=result.caption,
            overlaps=result.overlaps,
        )


def _decimals(low: float, high: float, unit: str) -> int | None:
    """As many as show three digits of an interval's width. Money has its minor unit or none, unless it is tiny."""
    if not 1e-6 < (width := high - low) < math.inf:
        return None
    digits = max(0, 2 - math.floor(math.log10(width)))
    currency = formatting.currency_of(unit)
    return max(digits, formatting.minor_digits(currency)) if currency and digits else digits


def plain(value: Any) -> Any:
    """As JSON can hold it: with no type of NumPy's, and with None for what is not finite."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [plain(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float):
        return None if not math.isfinite(value) else int(value) if value.is_integer() and abs(value) < 2**53 else value
    return value
