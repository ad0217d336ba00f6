"""The whole columns of a result that was cut. They stay with their source until their cells are needed."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

from renderers.widget import Cell, Json

Sample = tuple[list[list[Cell]], int]
"""Some rows, and the number of all."""


class Result(NamedTuple):
    """What a source can do with all of its rows. Each of these takes places of columns, and may raise SpecError."""

    cells: Callable[[int], Sequence[Cell]]
    sample: Callable[[Sequence[int]], Sample]
    sums: Callable[[int, int, int | None], dict[Cell, Json] | None]
    """The `Sums` of web/src/engine/trend.ts for x and y, in each group of a third column. None for text."""


@dataclass(frozen=True)
class Column(Sequence[Cell]):
    result: Result
    place: int
    by: int | None = None
    group: Cell = None
    """With `by`, it is blank in the rows where that column has another value."""

    def __iter__(self) -> Iterator[Cell]:
        cells = self.result.cells(self.place)
        return iter(cells if self.by is None else within(cells, self.result.cells(self.by), self.group))

    def __len__(self) -> int:
        return len(self.result.cells(self.place))

    def __getitem__(self, at: Any) -> Any:
        return list(self)[at]


def within(values: Sequence[Cell], groups: Sequence[Cell], group: Cell) -> Sequence[Cell]:
    """The values of one group, and blanks in the other rows."""
    if isinstance(values, Column) and isinstance(groups, Column):
        return Column(values.result, values.place, groups.place, group)
    return [cell if own == group else None for cell, own in zip(values, groups, strict=True)]


def sums(across: Sequence[Cell], values: Sequence[Cell]) -> Json | None:
    """What a fitted line needs of two columns, if their source can work it out."""
    if not (isinstance(across, Column) and isinstance(values, Column)):
        return None
    return (across.result.sums(across.place, values.place, values.by) or {}).get(values.group)


def sample(columns: Sequence[Sequence[Cell]], most: int) -> Sample:
    """The same rows in whatever order they are given, since they are sorted before they are picked."""
    if len(kept := [column for column in columns if isinstance(column, Column)]) == len(columns):
        return kept[0].result.sample([column.place for column in kept])
    rows = list(zip(*columns, strict=True))
    ranked = sorted(range(len(rows)), key=lambda at: repr(rows[at]))
    return [list(rows[at]) for at in sorted(ranked[rank] for rank in ranks(len(rows), most))], len(rows)


def ranks(count: int, most: int) -> list[int]:
    """One from each of `most` equal stretches. A fixed step would miss what repeats at that step."""
    chance, most = Random(0), min(count, most)
    return [chance.randrange(at * count // most, (at + 1) * count // most) for at in range(most)]
