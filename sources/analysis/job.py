"""A worker's job that analyses the rows of a query."""

import warnings
from collections.abc import Callable
from time import monotonic
from typing import Any

from renderers.forms.analysis import Report
from renderers.widget import Json
from sources import checking, running
from sources.analysis import change, compare, correlation, distribution, forecast, regression
from sources.analysis.sample import Result, Sample, Unfit, plain
from sources.queries.repeats import may_repeat
from sources.queries.selects import Select
from sources.queries.sql import nodes, parse

TYPES: dict[str, Callable[[Sample, Json], Result]] = {
    "compare": compare.analyse,
    "correlation": correlation.analyse,
    "regression": regression.analyse,
    "forecast": forecast.analyse,
    "distribution": distribution.analyse,
    "change": change.analyse,
}
MEASURED = {"compare": 1, "regression": 0, "distribution": 0, "change": 1}
"""The column of which each row must be a separate case."""


def load(memory_mb: int) -> Json:
    """Importing this module takes a second, which can pass while the model is still writing."""
    return {}


def answer(analysis: Json, is_checked: bool, seconds: float, **query: Any) -> Json:
    """As `running.answer` gives a query's rows, but with those of the result, and its report."""
    deadline = monotonic() + seconds
    with running.session_of(**query) as session, warnings.catch_warnings(action="ignore"):
        sample = Sample(session, analysis["language"])
        has_found = sample.count > 0
        _note_sampling(sample)
        try:
            result = TYPES[analysis["type"]](sample, analysis)
            _note_repeats(sample, MEASURED.get(analysis["type"]))
            report, rows = sample.report(result), plain(result.rows)
        except Unfit as reason:
            report, rows = Report(verdict=str(reason), is_refused=True, warnings=sample.warnings), []
        left = deadline - monotonic()
        found = checking.findings(session, session.sql, left, has_found=has_found) if is_checked else []
        return {"rows": rows, "report": report.model_dump(), "measures": session.measures, "findings": found}


def _note_sampling(sample: Sample) -> None:
    tree = parse(sample.session.sql)
    if any(part.get("sample") for part in nodes(tree)):
        sample.warn(en="The query takes a sample of the rows.", ko="쿼리가 행의 일부를 표본으로 뽑습니다.")
    elif any("LIMIT" in modifier["type"] for modifier in tree["modifiers"]):
        sample.warn(
            en="The query has a LIMIT, so it may leave rows out.", ko="쿼리의 LIMIT 때문에 빠진 행이 있을 수 있습니다."
        )


def _note_repeats(sample: Sample, at: int | None) -> None:
    tree = parse(sample.session.sql)
    if at is None or tree["type"] != "SELECT_NODE" or all(part.get("type") != "JOIN" for part in nodes(tree)):
        return
    if may_repeat(Select(tree, sample.session, tree["cte_map"]["map"]), sample.columns[at].name):
        sample.warn(
            en=f"A join may repeat rows of {sample.label(at)}, and each copy counts as a case of its own.",
            ko=f"조인으로 {sample.label(at)}의 행이 반복되었을 수 있으며, 반복된 행도 따로 셉니다.",
        )
