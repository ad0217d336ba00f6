"""Sheets laid out for the eye: headings of several rows, and rows that add up others.

Such a sheet cannot always be read as it was meant. It is `told` only if a note names the very thing that is off.
"""

from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from random import Random
from statistics import median
from typing import Any, NamedTuple

import xlsxwriter

from bench.files.saving import PLACES, Verdict, difference, tables_of

GROUPS = ["Spring", "Summer", "Autumn"]
HEADINGS = frozenset({"headings", "no-header", "first-row"})
TOTALS = frozenset({"parents", "maybe-total"})


class Report(NamedTuple):
    grid: list[list[Any]]
    headings: list[str]
    rows: list[list[Any]]
    excuses: frozenset[str] = frozenset()
    """The notes that tell of what may be off. With none, it must be read as it was meant."""
    merges: tuple[tuple[int, int, int, int], ...] = ()


def records(random: Random, width: int, count: int = 6) -> list[list[Any]]:
    return [[name, *random.sample(range(3000, 90_000), width)] for name in random.sample(PLACES, count)]


def summed(label: str, rows: list[list[Any]]) -> list[Any]:
    return [label, *(sum(filter(None, column)) for column in list(zip(*rows, strict=True))[1:])]


def grouped(random: Random, offset: int, repeats: bool) -> Report:
    """Each group has three columns, and its label stands over one of them."""
    groups = GROUPS[: random.randint(2, 3)]
    lower = ["In", "Out", "Lost"] * len(groups) if repeats else PLACES[: 3 * len(groups)]
    upper = [group if place == offset else None for group in groups for place in range(3)]
    headings = ["Depot", *(f"{groups[place // 3]} {name}" for place, name in enumerate(lower))]
    rows = records(random, len(lower))
    excuses = frozenset() if repeats and not offset else HEADINGS
    return Report([[None, *upper], ["Depot", *lower], *rows], headings, rows, excuses)


def groups_that_repeat(random: Random) -> Report:
    return grouped(random, 0, repeats=True)


def groups_off_their_start(random: Random) -> Report:
    return grouped(random, random.randint(1, 2), repeats=random.random() < 0.5)


def groups_that_differ(random: Random) -> Report:
    return grouped(random, 0, repeats=False)


def merged_headings(random: Random) -> Report:
    rows, between = records(random, 4), ["All staff"] * random.randint(0, 1)
    grid = [[None, "North", None, "South"], *([None, name] for name in between), ["Depot", "In", "Out", "In", "Out"]]
    headings = [" ".join([group, *between, name]) for group in ("North", "South") for name in ("In", "Out")]
    merges = ((0, 1, 0, 2), (0, 3, 0, 4), *[(1, 1, 1, 4)] * len(between))
    return Report([*grid, *rows], ["Depot", *headings], rows, merges=merges)


def marked_year(random: Random) -> Report:
    years: list[Any] = list(range(2015, 2020))
    place = random.randrange(5)
    years[place] = f"{years[place]} *"
    rows = records(random, 5)
    return Report([["Depot", *years], *rows], ["Depot", *map(str, years)], rows)


def words_with_no_headings(random: Random) -> Report:
    rows = [random.sample(PLACES, 2) for _ in range(5)]
    return Report(rows, ["column 1", "column 2"], rows, HEADINGS)


def regions_by_year(random: Random) -> Report:
    grid, rows = [["Area", "Year", "Crates", "Returns"]], []
    for region in ("North", "South"):
        years = {year: records(random, 2, 3) for year in (2023, 2024)}
        for place in range(-1, 3):
            for year, towns in years.items():
                name, *figures = towns[place] if place >= 0 else summed(region, towns)
                grid.append([name, year, *figures])
                rows += [grid[-1]] if place >= 0 else []
    return Report(grid, grid[0], rows, TOTALS)


def one_total_split_twice(random: Random) -> Report:
    rows, others = records(random, 2), records(random, 2, 3)
    total = summed("Total", rows)
    others.append(["Other", *(whole - part for whole, part in zip(total[1:], summed("", others)[1:], strict=True))])
    return Report([["Depot", "In", "Out"], *rows, total, *others, total], ["Depot", "In", "Out"], rows, TOTALS)


def all_above_its_parts(random: Random) -> Report:
    rows = records(random, 1, 2)
    grid = [["Group", "Pupils"], summed("All pupils", rows), *rows, *records(random, 1)]
    return Report(grid, grid[0], rows, TOTALS)


def rounded_regions(random: Random) -> Report:
    """Each figure is rounded by itself, so no region is exactly the sum of its towns."""
    grid, rows = [["Area", "Trees", "Hectares"]], []
    for region in GROUPS:
        rows += (towns := records(random, 2, 4))
        name, *sums = summed(region, towns)
        grid += [[name, *(total + random.choice([-1, 1]) for total in sums)], *towns]
    return Report(grid, grid[0], rows, TOTALS)


def median_among_its_rows(random: Random) -> Report:
    rows = sorted(records(random, 1, 8), key=lambda row: row[1])
    middle = ["Median", median(figure for _, figure in rows)]
    return Report([["Depot", "In"], *rows[:4], middle, *rows[4:]], ["Depot", "In"], rows, TOTALS)


def labels_written_twice(random: Random) -> Report:
    """A wide sheet repeats them for each printed page."""
    rows, headings = records(random, 2), ["Depot", "In", "Depot again", "Out"]
    grid = [[name, first, name, second] for name, first, second in [*rows, summed("State Totals", rows)]]
    return Report([headings, *grid], headings, grid[:-1])


def legend_beside(random: Random) -> Report:
    rows, headings = records(random, 2, 12), ["Depot", "In", "Out"]
    legend = random.choice([[["Rating", "Meaning"], [1, "Good"], [2, "Poor"]], [[], ["Counted in May."], ["Rough."]]])
    grid = [[*row, None, None, *aside] for row, aside in zip_longest([headings, *rows], legend, fillvalue=[])]
    return Report(grid, headings, rows)


def workings_below(random: Random) -> Report:
    rows, headings = records(random, 4), ["Depot", "In", "Out", "Lost", "Left"]
    workings = [[None, None, *figures] for _, *figures in records(random, 3, random.randint(4, 6))]
    return Report([headings, *rows, [], *workings], headings, rows)


def accounts_in_levels(random: Random) -> Report:
    """Each level adds up the next. A group may have one account, and most accounts are unused."""
    grid, rows = [[f"{place} {number}", None, None] for place in PLACES for number in "ABCD"], []
    for side in ("Staff", "Goods"):
        groups = [records(random, 2, count) for count in (1, random.randint(2, 3))]
        grid.append(summed(side, [row for group in groups for row in group]))
        for name, group in zip(GROUPS, groups, strict=False):
            rows += group
            grid += [summed(name, group), *group]
    return Report([["Account", "In", "Out"], *records(random, 2, 1), *grid], ["Account", "In", "Out"], rows, TOTALS)


def dated_subtotals(random: Random) -> Report:
    grid, rows = [["Depot", "Counted", "In", "Out"]], []
    for day, region in enumerate(GROUPS, 20):
        towns = records(random, 2, 4)
        grid += [[name, f"2024-03-{day}", *figures] for name, *figures in [*towns, summed(region, towns)]]
        rows += grid[-5:-1]
    return Report(grid, grid[0], rows, TOTALS)


def empty_group_in_a_pivot(random: Random) -> Report:
    """Nothing shows that `Summer` heads a group, but its rows are not those of `Spring`."""
    first, last, empty = records(random, 1, 3), records(random, 1, 3), [["Summer", None], ["Elm", None]]
    grid = [summed("Spring", first), *first, *empty, summed("Autumn", last), *last, summed("Total", first + last)]
    rows = [[group, *row] for group, some in (("Spring", first), (None, empty), ("Autumn", last)) for row in some]
    return Report([["Depot", "In"], *grid], ["group", "Depot", "In"], rows)


def wide_pivot(random: Random) -> Report:
    """Two depots have figures only in the last of many columns."""
    headings, late = ["Depot", *(f"Week {number}" for number in range(1, 15))], [*[None] * 13, 4321]
    first, last = [*records(random, 14, 2), ["Quay", *late], ["Weir", *late]], records(random, 14, 3)
    grid = [summed("Spring", first), *first, summed("Autumn", last), *last, summed("Total", first + last)]
    rows = [[group, *row] for group, some in (("Spring", first), ("Autumn", last)) for row in some]
    return Report([headings, *grid], ["group", *headings], rows)


def row_after_the_total(random: Random) -> Report:
    rows, headings = records(random, 2), ["Depot", "In", "Out"]
    _, *sums = total = summed("Total", rows)
    after = random.choice([[None, None, sum(sums)], ["Total with the other sheets", sums[0] * 3, None]])
    return Report([headings, *rows, total, *[[]] * random.randint(0, 1), after], headings, rows)


def remark_after_the_total(random: Random) -> Report:
    rows, headings = records(random, 2), ["Depot", "In", "Out"]
    return Report([headings, *rows, summed("Total", rows), ["Last year", 250_000, 310_000]], headings, rows, TOTALS)


def results_below(random: Random) -> Report:
    rows, headings = records(random, 4), ["Depot", "In", "Out", "Lost", "Left"]
    results = random.choice([[[], ["Key figures"], ["Margin", 0.12], ["Payback", 7]], [[332], [51]]])
    return Report([headings, *rows, *results], headings, rows)


def beside_above_a_wider_table(random: Random) -> Report:
    rows, bands = records(random, 1, 3), records(random, 1, 6)
    top = zip_longest([["Depot", "In"], *rows], [["Band", "Fee"], *bands], fillvalue=[None, None])
    below = [["Shop", "Tea", "Jam", "Oil", "Salt"], *records(random, 4)]
    return Report([*([*left, None, *right] for left, right in top), [], *below], ["Depot", "In"], rows)


KINDS: list[Callable[[Random], Report]] = [groups_that_repeat, groups_off_their_start, groups_that_differ]
KINDS += [merged_headings, marked_year, words_with_no_headings]
KINDS += [regions_by_year, one_total_split_twice, all_above_its_parts, rounded_regions, median_among_its_rows]
KINDS += [labels_written_twice, legend_beside, workings_below]
KINDS += [accounts_in_levels, dated_subtotals, empty_group_in_a_pivot, row_after_the_total, remark_after_the_total]
KINDS += [wide_pivot, results_below, beside_above_a_wider_table]


def verdict(random: Random, number: int, folder: Path) -> Verdict:
    report = (kind := KINDS[number % len(KINDS)])(random)
    with xlsxwriter.Workbook(path := folder / f"{number}-report.xlsx") as book:
        page = book.add_worksheet()
        for merge in report.merges:
            page.merge_range(*merge, "")
        for place, cells in enumerate(report.grid):
            page.write_row(place, 0, cells)
    table = tables_of(path)[0]
    said, why = {note.what for note in table.notes}, difference(table, report.headings, report.rows)
    if not report.excuses and said & (HEADINGS | TOTALS):
        why = why or f"it is clear, but has the notes {said}"
    # No note excuses a label over a column that is not its own.
    is_mislabelled = any(
        group in found and group not in meant
        for found, meant in zip(table.headings, report.headings, strict=False)
        for group in GROUPS
    )
    is_told = said & report.excuses and not is_mislabelled
    return Verdict(path.name, [kind.__name__], "right" if not why else "told" if is_told else "wrong", why)
