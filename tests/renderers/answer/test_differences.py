"""The rows that differ between two tables, against changes that were made on purpose and against SQLite."""

import random
import sqlite3
from collections import Counter

import pytest

from renderers.answer.differences import of_rows
from renderers.widget import Source

COLUMNS, KINDS = ["Region", "Sales", "Year", "Cost"], ["category", "quantity", "year", "quantity"]
MATCHED = """
    SELECT a.*, b.* FROM a JOIN b ON a.r IS b.r AND a.y IS b.y WHERE (a.s IS NOT b.s OR a.c IS NOT b.c)
    AND (SELECT count(*) FROM a x WHERE x.r IS a.r AND x.y IS a.y) = 1
    AND (SELECT count(*) FROM b x WHERE x.r IS a.r AND x.y IS a.y) = 1
"""


def table(rows):
    return Source(COLUMNS, rows, kinds=KINDS)


@pytest.mark.parametrize("seed", range(4))
def test_generated_tables_differ_as_sql_says(seed):
    draw = random.Random(seed)

    def row():
        region = draw.choice(["East", "east", "West", "서울", None])
        return region, draw.choice([1, 2.5, -3, None]), draw.choice([2025, 2026]), draw.choice([0, 7])

    for _ in range(150):
        old = [row() for _ in range(draw.randrange(9))]
        new = [draw.choice([was, was, (was[0], row()[1], *was[2:]), row()]) for was in old if draw.random() < 0.9]
        new += [row() for _ in range(draw.randrange(3))]
        draw.shuffle(new)
        db = sqlite3.connect(":memory:")
        for name, rows in (("a", old), ("b", new)):
            db.execute(f"CREATE TABLE {name} (r, s, y, c)")
            db.executemany(f"INSERT INTO {name} VALUES (?, ?, ?, ?)", rows)
        pairs = [(both[:4], both[4:]) for both in db.execute(MATCHED)]
        db.close()
        found = of_rows(table(old), table(new))
        assert Counter(found.changed) == Counter(pairs)
        assert Counter(found.added) == Counter(new) - Counter(old) - Counter(after for _, after in pairs)
        assert Counter(found.removed) == Counter(old) - Counter(new) - Counter(before for before, _ in pairs)


def test_the_noise_of_a_sum_is_no_change_and_a_cent_is():
    old = table([("East", 0.1 + 0.2, 2026, 9_876_543_210.01)])
    assert not of_rows(old, table([("East", 0.3, 2026, 9_876_543_210.01)])).changed
    assert of_rows(old, table([("East", 0.3, 2026, 9_876_543_210.02)])).changed
    # Two sums of the same million rows, with labels that match them and with labels that do not.
    first, second = ([("East", total, 2026, 0)] for total in (15_952_121.4999958, 15_952_121.4999999))
    for copies in (1, 2):
        found = of_rows(table(first * copies), table(second * copies))
        assert not (found.changed or found.added or found.removed)


def test_columns_go_by_their_headings():
    old = Source(["Month", "East"], [["Jan", 1], ["Feb", 2]])
    found = of_rows(old, Source(["Month", "Mars", "East"], [["Jan", None, 1], ["Feb", 5, 2]]))
    assert found.changed == [(("Feb", None, 2), ("Feb", 5, 2))] and not (found.added or found.removed)
