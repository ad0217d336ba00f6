"""A dashboard of any table, from what its columns hold. It reads no question, so each tile's title says all of it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date

from flows.keyless.asked import Asked
from flows.prompting import phrases
from renderers.forms.summing import adding
from renderers.language import pick
from renderers.quantities.formatting import currency_of
from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Json, Kind, Source
from sources.queries.sql import apart, quoted

MOST_COLUMNS = 60
MOST_FIGURES, MOST_GROUPINGS, MOST_BARS, MOST_ROWS = 3, 3, 15, 100
UNEVEN = 0.6
"""Amounts that pile up, such as sales, vary by more than this share of their mean. Heights and ages vary less."""
LONGEST_NAME = 32


@dataclass(frozen=True)
class Column:
    heading: str
    kind: Kind
    distinct: int
    total: float = 0
    is_summed: bool = False
    """Its total says more than its average."""

    @property
    def name(self) -> str:
        name = split_unit(self.heading)[0]
        return name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…"

    @property
    def is_money(self) -> bool:
        return bool(currency_of(split_unit(self.heading)[1]))


def arrange(asked: Asked) -> Json | None:
    """Of the table that the question names, or else of the likeliest. Raises SpecError."""
    named = [
        name for name in asked.tables if phrases.found(name.replace("_", " ").casefold(), asked.question.casefold())
    ]
    tables = named or asked.likely_tables
    if not (asked.query and tables):
        return None
    en = "This is an overview of all the rows, made from the columns alone. It answers no particular question."
    ko = "열만 보고 모든 행으로 만든 개요이며, 특정 질문에 대한 답은 아닙니다."
    return Overview(tables[0], asked.query, asked.language).spec() | {"say": pick(asked.language, en=en, ko=ko)}


class Overview:
    def __init__(self, table: str, query: Callable[[str], Source], language: str) -> None:
        self._table, self._query, self._language = table, query, language
        self._from = f"FROM {quoted(table)}"
        self._count, self._columns = self._measured()
        quantities = [column for column in self._columns if column.kind == "quantity" and column.distinct]
        self._amounts = sorted(quantities, key=lambda c: (not c.is_summed, not c.is_money, -c.total * c.is_summed))
        self._time = next((c for c in self._columns if c.kind in ("date", "time", "year") and c.distinct > 1), None)
        categories = [column for column in self._columns if column.kind == "category" and column.distinct > 1]
        self._groupings = sorted(categories, key=lambda column: column.distinct > MOST_BARS)[:MOST_GROUPINGS]

    def spec(self) -> Json:
        tiles = [self._figures(), *self._over_time(), *self._by_category(), *self._spread()]
        if len(tiles) < 4:
            title = self._said("First rows", "처음 행")
            tiles.append({"title": title, "type": "table", "query": f"SELECT * {self._from} LIMIT {MOST_ROWS}"})
        narrowing = [column for column in self._groupings if column.distinct < self._count]
        return {
            "form": "dashboard",
            "title": self._table.replace("_", " ")[:80].capitalize(),
            "filters": [f"{self._table}.{column.heading}" for column in filter(None, [*narrowing, self._time])],
            "tiles": tiles,
        }

    def _measured(self) -> tuple[int, list[Column]]:
        sample = self._query(f"SELECT * {self._from} LIMIT 200")
        described = list(zip(sample.columns, sample.kinds, adding(sample, ()), strict=True))[:MOST_COLUMNS]
        measures = []
        for heading, kind, _ in described:
            number = f"{quoted(heading)}::DOUBLE" if kind == "quantity" else "0"
            measures += [f"count(DISTINCT {quoted(heading)})", f"sum({number})", f"avg({number})"]
            measures += [f"sqrt(greatest(avg({number} * {number}) - avg({number}) ** 2, 0))"]
        named = ", ".join(f"{measure} AS m{at}" for at, measure in enumerate(measures))
        [cells] = self._query(f"SELECT count(*), {named} {self._from}").rows
        count, *found = (float(cell or 0) for cell in cells)
        columns = []
        for at, (heading, kind, adds) in enumerate(described):
            distinct, total, mean, deviation = found[4 * at : 4 * at + 4]
            piles_up = bool(currency_of(split_unit(heading)[1])) or deviation > UNEVEN * mean > 0
            columns.append(Column(heading, kind, int(distinct), total, adds and piles_up))
        return int(count), columns

    def _figures(self) -> Json:
        shown = [None, *self._amounts[:MOST_FIGURES]]
        headings = apart(self._heading(column) for column in shown)
        figures = (f"{_aggregate(column)} AS {quoted(name)}" for column, name in zip(shown, headings, strict=True))
        query = f"SELECT {', '.join(figures)} {self._from}"
        return {"title": self._said("All rows", "전체"), "type": "metrics", "query": query}

    def _over_time(self) -> Iterator[Json]:
        if not (time := self._time):
            return
        key, period = quoted(time.heading), time.name
        if time.kind != "year":
            [ends] = self._query(f"SELECT min({key})::DATE AS low, max({key})::DATE AS high {self._from}").rows
            days = (date.fromisoformat(str(ends[1])) - date.fromisoformat(str(ends[0]))).days
            unit = "year" if days > 3650 else "month" if days > 92 else "day" if days > 2 else "hour"
            key = f"date_trunc('{unit}', {key})"
            period = self._said(unit, {"year": "연도", "month": "월", "day": "날짜", "hour": "시간"}[unit])
        yield self._tile("line", key, period, f"WHERE {quoted(time.heading)} IS NOT NULL GROUP BY 1 ORDER BY 1")

    def _by_category(self) -> Iterator[Json]:
        for column in self._groupings:
            if column.distinct < self._count or self._amounts:
                is_cut = column.distinct > MOST_BARS
                rest = "GROUP BY 1 ORDER BY 2 DESC, 1" + (f" LIMIT {MOST_BARS}" if is_cut else "")
                tile = self._tile("bar", f"{quoted(column.heading)}::VARCHAR", column.name, rest)
                top = self._said(f", top {MOST_BARS}", f", 상위 {MOST_BARS}개") if is_cut else ""
                yield tile | {"title": tile["title"] + top}

    def _spread(self) -> Iterator[Json]:
        for column in self._amounts[:1]:
            if column.distinct > MOST_BARS:
                title = self._said(f"Spread of {column.name}", f"{column.name} 분포")
                yield {"title": title, "type": "histogram", "query": f"SELECT {quoted(column.heading)} {self._from}"}

    def _tile(self, kind: str, key: str, name: str, rest: str) -> Json:
        lead = self._amounts[0] if self._amounts else None
        label, heading = apart([name, self._heading(lead)])
        figure = split_unit(heading)[0]
        query = f"SELECT {key} AS {quoted(label)}, {_aggregate(lead)} AS {quoted(heading)} {self._from} {rest}"
        return {"title": self._said(f"{figure} by {name}", f"{name}별 {figure}"), "type": kind, "query": query}

    def _heading(self, column: Column | None) -> str:
        if not column:
            return self._said("Rows", "행 수")
        english, korean = ("Total", "합계") if column.is_summed else ("Average", "평균")
        label = self._said(f"{english} {column.name}", f"{column.name} {korean}")
        return with_unit(label, split_unit(column.heading)[1])

    def _said(self, english: str, korean: str) -> str:
        return pick(self._language, en=english, ko=korean)


def _aggregate(column: Column | None) -> str:
    return f"{'sum' if column.is_summed else 'avg'}({quoted(column.heading)})" if column else "count(*)"
