"""Runs a dashboard's stored queries again over what its filters leave of the sources. No model is called."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictFloat, StrictInt, StringConstraints
from pydantic_core import to_json

from flows.dashboards.survey import MAX_OPTIONS, Survey
from renderers.check import check
from renderers.forms import tiles
from renderers.forms.dashboard import Settled
from renderers.forms.tiles import Result
from renderers.widget import Cell, Context, Json, Source, SpecError, Widget
from sources.queries import tracing
from sources.table import Filter

ROWS_BEHIND = 1000
CARRIED_BYTES = 200_000
CARRIED_SECONDS = 2.0

Value = StrictBool | StrictInt | StrictFloat | Annotated[str, StringConstraints(max_length=10_000)] | None


class Choice(BaseModel):
    """Where one filter is set, or which mark of one tile is picked."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    values: Annotated[list[Value], Field(min_length=1, max_length=MAX_OPTIONS)] | None = None
    low: Value = None
    high: Value = None


Narrowed = dict[str, Choice]
"""By a filter's `table.column`, or by `tile 2` for a mark of the second tile."""


class Lost(SpecError):
    """A table that the dashboard was made from is gone, or is not for this person."""


class Dashboard:
    def __init__(self, spec: Json, language: str, survey: Survey) -> None:
        self._spec, self.language, self._survey = spec, language, survey
        self._settled = Settled(**spec["computed"])

    def results(self, narrowed: Narrowed) -> list[Result]:
        """A tile that fails says why, and the others stand."""
        filters = self._filters(narrowed)
        # Key figures are also worked out with no filter by time, to see whether one has cut their periods.
        asked = {}
        for at, tile in enumerate(self._settled.tiles):
            reaching, timeless = self._reaching(filters, at), self._reaching(filters, at, by_time=False)
            if reaching:
                asked[at, "filtered"] = self._sql(at), reaching
            if len(tile.periods) > 1 and timeless != reaching:
                asked[at, "whole"] = self._sql(at), timeless
        found = dict(zip(asked, self._survey.catalog.query_all(list(asked.values())), strict=True))
        return [
            self._result(at, found.get((at, "filtered")), found.get((at, "whole")))
            for at in range(len(self._settled.tiles))
        ]

    def rows_behind(self, narrowed: Narrowed, at: int, value: Cell) -> Widget:
        """A table of the first rows from which one mark of a tile was worked out."""
        if at >= len(self._settled.tiles) or (place := self._settled.tiles[at].place) is None:
            raise SpecError("This tile's marks cannot be traced to rows.")
        reaching = self._reaching(self._filters(narrowed), at)
        sql = tracing.rows_behind(self._sql(at), place, value)
        found = self._survey.catalog.query(f"{sql} LIMIT {ROWS_BEHIND + 1}", reaching)
        found = replace(found, rows=found.rows[:ROWS_BEHIND], cut=len(found.rows) > ROWS_BEHIND, query=None)
        return check({"form": "table", "from": "rows"}, Context({"rows": found}, language=self.language))

    def narrowed_to(self, narrowed: Narrowed) -> Json:
        """The spec, with its tiles as these filters leave them."""
        return self._with(shown=self._view(narrowed)) if narrowed else self._spec

    def carrying(self, first: Narrowed | None = None, *, with_others: bool = True) -> Json:
        """The spec, with `first` and as many single choices as fit, for a reader who cannot ask the server."""
        fields = sorted(self._settled.fields, key=lambda one: len(one.options))
        singles = [(one.key, value) for one in fields for value in one.options]
        for at, tile in enumerate(self._settled.tiles):
            singles += [(tiles.key(at), row[0]) for row in tile.result.rows if tile.picks_from]
        carried, deadline = [self._view(first)] if first else [], time.monotonic() + CARRIED_SECONDS
        spent = 0
        for key, value in singles if with_others else ():
            if time.monotonic() > deadline:
                break
            view = self._view({key: Choice(values=[value])})
            if (spent := spent + len(to_json(view))) > CARRIED_BYTES:
                break
            carried.append(view)
        return self._with(carried=carried)

    def _view(self, narrowed: Narrowed) -> Json:
        choices = {key: choice.model_dump(exclude_none=True) for key, choice in narrowed.items()}
        return {
            "narrowed": choices,
            "results": [one.model_dump(exclude_defaults=True) for one in self.results(narrowed)],
        }

    def _with(self, **more: object) -> Json:
        return self._spec | {"computed": self._spec["computed"] | more}

    def _filters(self, narrowed: Narrowed) -> dict[str, tuple[Filter, bool]]:
        """Each choice as a filter, and whether it goes by time. A request gives values only, never a column or SQL."""
        tables, found = self._survey.tables, {}
        for name, origin in self._settled.origins.items():
            if name not in tables or tables[name].origin != origin:  # another table may have taken its name
                raise Lost(f"this dashboard was made from {origin}, which is not available to you")
        fields = {one.key: one for one in self._settled.fields}
        marked = {tiles.key(at): (at, tile.place) for at, tile in enumerate(self._settled.tiles) if tile.picks_from}
        for key, choice in narrowed.items():
            if field := fields.get(key):
                found[key] = Filter(field.table, field.column, choice.values, choice.low, choice.high), field.is_time
                continue
            at, place = marked.get(key, (0, None))
            if place is None or not (traced := tracing.key_of(self._sql(at), place, tables)):
                raise SpecError(f"This dashboard has no filter {key[:60]!r}.")
            found[key] = Filter(traced.table, "", choice.values, expression=traced.expression), traced.is_time
        return found

    def _reaching(self, filters: dict[str, tuple[Filter, bool]], at: int, *, by_time: bool = True) -> list[Filter]:
        """A tile keeps all its marks when one of them is picked."""
        reach = self._settled.tiles[at].reach
        return [
            one
            for key, (one, is_time) in filters.items()
            if one.table in reach and key != tiles.key(at) and (by_time or not is_time)
        ]

    def _sql(self, at: int) -> str:
        return str(self._spec["tiles"][at]["query"])

    def _result(self, at: int, found: Source | SpecError | None, whole: Source | SpecError | None) -> Result:
        if found is None:
            return Result(is_unchanged=True)
        if isinstance(found, SpecError):
            return Result(failure=str(found).splitlines()[0])
        tile = self._settled.tiles[at]
        try:
            result = tiles.again(self._spec["tiles"][at], tile, found, self.language)
        except SpecError as error:
            return Result(failure=str(error))
        if isinstance(whole, Source):
            left, compared = ([row for row in one.rows if row[0] in tile.periods] for one in (found, whole))
            result.has_cut_period = not _are_alike(left, compared)
        result.has_cut_period |= isinstance(whole, SpecError)
        return result


def _are_alike(rows: list[Sequence[Cell]], others: list[Sequence[Cell]]) -> bool:
    """A sum's last digits depend on the order in which its rows were added."""
    return len(rows) == len(others) and all(
        a == b or (isinstance(a, int | float) and isinstance(b, int | float) and math.isclose(a, b, rel_tol=1e-11))
        for a, b in zip(chain(*rows), chain(*others), strict=True)
    )


def carrying(widget: Widget, survey: Survey) -> Widget:
    """Any other form than a dashboard is given back as it is."""
    if widget.form != "dashboard":
        return widget
    spec = Dashboard(widget.spec, widget.language, survey).carrying()
    return replace(widget, spec=spec, compiled=check(spec | {"say": None}, Context()).compiled)
