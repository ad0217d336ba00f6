"""What a table or a chart does to its rows: computed columns, and one column spread into series."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import pairwise, takewhile
from typing import Annotated, Any

from pydantic import Field

from renderers.forms.base import Label, Part
from renderers.formulas.program import Axis, Formula, Program, fault
from renderers.language import pick
from renderers.quantities import dates, kinds
from renderers.quantities.headings import less_brackets, split_unit, with_unit
from renderers.widget import Cell, Kind, Named, Names, Source, SpecError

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


def names_of(source: Source, title: str, computed: Sequence[Computed] = ()) -> Names:
    """Each column, by its heading with or without its brackets. A figure sees all of it, whatever was cut."""
    named, aliases = {}, dict[str, str]()
    plain = [kind in ("identifier", "year") for kind in kinds_of(source)]
    for at, heading in reversed(list(enumerate(source.columns))):
        unit = _date_unit(source, at) or split_unit(heading)[1]
        named[heading] = Named(
            unit, cells=cache(partial(_whole, source, at, unit)), ordered=source.ordered, is_plain=plain[at]
        )
    stems = [less_brackets(heading) for heading in source.columns]
    for heading, stem in zip(source.columns, stems, strict=True):
        if stems.count(stem) == 1:
            aliases |= dict.fromkeys([stem, stem.replace(" ", "_"), stem.replace(" ", "")], heading)
    return Names(title, dict(reversed(named.items())), aliases | {one.name: one.label for one in computed})


def program_of(source: Source, computed: Sequence[Computed], today: int) -> Program:
    """Its values are empty until they are needed."""
    names = names_of(source, "")
    series = [
        Formula(f"add: {one.name}", one.formula, one.name, split_unit(one.label)[1], "schedule") for one in computed
    ]
    axis = Axis("#row", series, given=list(names.named), is_public=False)
    units = {name: one.unit for name, one in names.named.items()}
    return Program({name: [] for name in units}, units, axes={"schedule": axis}, aliases=names.aliases, today=today)


def with_computed(source: Source, computed: Sequence[Computed], today: int) -> Source:
    program, named = program_of(source, computed, today), names_of(source, "").named
    axis = program.axes["schedule"]
    used = set[str]().union(*(one.tree.names for one in axis.series))
    axis.given = [name for name in axis.given if name in used] or axis.given[:1]
    program.values = {name: read() for name in axis.given if (read := named[name].cells)}
    [[table]] = program.run([["schedule"]])
    added: list[list[Cell]] = []
    for at, formula in enumerate(axis.series[: len(computed)], 1):
        cells = [row[at] for row in table["rows"]]
        if cells and all(isinstance(cell, dict) for cell in cells):
            raise SpecError(fault(formula, cells[0], "in every row"))
        as_date = program.units[formula.name] in dates.UNITS
        added.append([None if isinstance(cell, dict) else dates.iso(cell) if as_date else cell for cell in cells])
    width, whole = len(source.columns), source.whole
    return replace(
        source,
        columns=[*source.columns, *(one.label for one in computed)],
        kinds=[
            *kinds_of(source),
            *(kinds.of_cells(one.label, cells) for one, cells in zip(computed, added, strict=True)),
        ],
        rows=[[*row, *(cells[at] for cells in added)] for at, row in enumerate(source.rows)],
        whole=whole and (lambda at: whole(at) if at < width else added[at - width]),
    )


def one_number(path: str, formula: str, source: Source) -> float:
    """What a formula over whole columns comes to."""
    cells = set(all_of(with_computed(source, [Computed(name="_", label="_", formula=formula)], 0), len(source.columns)))
    if len(cells) != 1 or not isinstance(value := cells.pop(), int | float):
        raise SpecError(f"{path}: {formula[:60]} should come to one number, as AVERAGE of a column does.")
    return value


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
        text = _name(group, language)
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
    return replace(
        source,
        columns=[*(source.columns[at] for at in kept), *(with_unit(_name(one, language), unit) for one in groups)],
        rows=[
            [*(row[at] for at in kept), *(row[value] if row[by] == one else None for one in groups)]
            for row in source.rows
        ],
        kinds=[*(known[at] for at in kept), *[known[value]] * len(groups)],
        whole=None,
    )


def _name(group: Cell, language: str) -> str:
    return pick(language, en="(blank)", ko="(빈 값)") if group is None or group == "" else str(group)[:80]


def _sorted(values: dict[Cell, None]) -> list[Cell]:
    return sorted(values, key=lambda value: (value is None, isinstance(value, str), value or 0 if value != "" else ""))


def _date_unit(source: Source, at: int) -> str:
    cells = (row[at] for row in source.rows if row[at] is not None)
    days = set()
    for cell in cells:
        if dates.serial(cell) is None:
            return ""
        days.add(cell)
    is_monthly = len(days) > 1 and all(str(day).endswith("-01") for day in days)
    return dates.MONTH if is_monthly else dates.DAY if days else ""


def _whole(source: Source, at: int, unit: str) -> list[Cell]:
    cells = all_of(source, at)
    return [dates.serial(cell) for cell in cells] if unit in dates.UNITS else list(cells)
