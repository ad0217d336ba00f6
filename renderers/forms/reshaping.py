"""What a table or a chart does to its rows: computed columns, and one column spread into series."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import Annotated, Any

from pydantic import Field

from renderers import uncut
from renderers.forms.base import Label, Part
from renderers.language import pick
from renderers.quantities import kinds
from renderers.quantities.headings import split_unit, with_unit
from renderers.widget import Cell, Kind, Source, SpecError

MAX_SPREAD = 100
"""The columns that `by` may make."""


class Computed(Part):
    """A column that is worked out from the others."""

    name: Annotated[str, Field(min_length=1, max_length=60)]
    """What formulas call it."""
    label: Label
    """Its heading, which may end in `(unit)`."""
    formula: str
    """Worked out in each row. `SUM(Sales)` and the like take a whole column, and `PREV` the row before."""


def kinds_of(source: Source) -> list[Kind]:
    """What the source says of each column. Where it says nothing, or only that it is text, the cells decide."""
    told = [*source.kinds, *["category"] * len(source.columns)]
    return [
        source.kinds[at]
        if told[at] != "category"
        else kinds.of_cells(heading, [row[at] for row in source.rows], leading=not at)
        for at, heading in enumerate(source.columns)
    ]


def all_of(source: Source, at: int) -> Sequence[Cell]:
    """One column, with the rows that were cut."""
    if source.cut and not source.whole:
        raise SpecError(f"{source.columns[at]} holds only its first {len(source.rows):,} rows. Sum it up in a query.")
    return source.whole(at) if source.cut and source.whole else [row[at] for row in source.rows]


def spread(source: Source, by: int, language: str) -> Source:
    """A row for each value of the first other column, and a series for each value of the column `by`."""
    name = source.columns[by]
    across, *measures = [at for at in range(len(source.columns)) if at != by] or [by]
    known, keys = kinds_of(source), [across]
    if len({(row[across], row[by]) for row in source.rows}) < len(source.rows):  # more columns may name the rows
        keys += takewhile(lambda at: known[at] != "quantity", measures[:-1])
        measures = measures[len(keys) - 1 :]
    if not measures and by == 0 and len(source.columns) == 2:  # "totals by category", where nothing is left to spread
        return source
    if not measures:
        raise SpecError(f"by: beside {name}, it needs a column of labels and one of values.")
    if source.cut:
        raise SpecError(f"by: there are more than {len(source.rows):,} rows. Sum them up with GROUP BY.")
    cells: dict[tuple[Any, Cell], Sequence[Cell]] = {}
    for row in source.rows:
        if cells.setdefault((tuple(row[at] for at in keys), row[by]), row) is not row:
            raise SpecError(f"by: {row[across]} has more than one row for {row[by]}. Sum them up with GROUP BY.")
    order: Callable[[dict[Cell, None]], list[Cell]] = list if source.ordered else _sorted
    labels, groups = list(dict.fromkeys(label for label, _ in cells)), order(dict.fromkeys(group for _, group in cells))
    for at in () if source.ordered else reversed(range(len(keys))):
        rank = {cell: place for place, cell in enumerate(_sorted(dict.fromkeys(label[at] for label in labels)))}
        labels = [
            label for _, _, label in sorted((rank[label[at]], place, label) for place, label in enumerate(labels))
        ]
    # ORDER BY may have ordered the labels alone. The groups' order counts only if it is the same under every label.
    place = {group: at for at, group in enumerate(groups)}
    if any(one[0] == other[0] and place[one[1]] > place[other[1]] for one, other in pairwise(cells)):
        groups = _sorted(dict.fromkeys(groups))
    if len(groups) * len(measures) > MAX_SPREAD:
        raise SpecError(f"by: {name} has {len(groups):,} values, which are too many. Keep the largest few.")
    columns = [source.columns[at] for at in keys]
    for group in groups:
        text = group_name(group, language)
        for label, unit in (split_unit(source.columns[at]) for at in measures):
            columns.append(with_unit(f"{text}: {label}" if len(measures) > 1 else text, unit))
    rows = [
        [*label, *(found[at] if (found := cells.get((label, group))) else None for group in groups for at in measures)]
        for label in labels
    ]
    return replace(
        source,
        columns=columns,
        rows=rows,
        kinds=[*(known[at] for at in keys), *[known[at] for at in measures] * len(groups)],
    )


def split(source: Source, by: int, language: str) -> Source:
    """Every row stays, and its last value moves to the series of its group. A scatter's points may share an x."""
    *kept, value = [at for at in range(len(source.columns)) if at != by] or [by]
    groups = _sorted(dict.fromkeys(row[by] for row in source.rows))
    if len(groups) > MAX_SPREAD:
        raise SpecError(
            f"by: {source.columns[by]} has {len(groups):,} values, which are too many. Keep the largest few."
        )
    unit, known = split_unit(source.columns[value])[1], kinds_of(source)

    def whole(at: int) -> Sequence[Cell]:
        if at < len(kept):
            return all_of(source, kept[at])
        return uncut.within(all_of(source, value), all_of(source, by), groups[at - len(kept)])

    return replace(
        source,
        columns=[*(source.columns[at] for at in kept), *(with_unit(group_name(one, language), unit) for one in groups)],
        rows=[
            [*(row[at] for at in kept), *(row[value] if row[by] == one else None for one in groups)]
            for row in source.rows
        ],
        kinds=[*(known[at] for at in kept), *[known[value]] * len(groups)],
        whole=whole if source.whole else None,
    )


def group_name(group: Cell, language: str) -> str:
    return pick(language, en="(blank)", ko="(빈 값)") if group is None or group == "" else str(group)[:80]


def _sorted(values: dict[Cell, None]) -> list[Cell]:
    return sorted(values, key=lambda value: (value is None, isinstance(value, str), value or 0 if value != "" else ""))
