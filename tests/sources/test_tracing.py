import pytest

from sources.queries.tracing import key_of, narrowable
from sources.table import Column, Table

TABLES = {
    "a": Table("a", "a.csv", [Column("k", "VARCHAR", "category"), Column("day", "DATE", "date")], 1),
    "b": Table("b", "b.csv", [Column("k", "VARCHAR", "category"), Column("Price (USD)", "DOUBLE", "quantity")], 1),
}


@pytest.mark.parametrize(
    ("sql", "reached"),
    [
        ("FROM a JOIN b USING (k)", "ab"),
        ("FROM a LEFT JOIN b USING (k)", "a"),
        ("FROM a RIGHT JOIN (FROM b) USING (k)", "b"),
        ("FROM a FULL JOIN b USING (k)", ""),
        ("FROM a ANTI JOIN b USING (k)", "a"),
        ("FROM a WHERE k NOT IN (SELECT k FROM b)", "a"),
        ("FROM a WHERE NOT EXISTS (FROM b WHERE b.k = a.k)", "a"),
        ("SELECT k FROM a EXCEPT SELECT k FROM b", "a"),
        ("SELECT k FROM a UNION SELECT k FROM b", "ab"),
        ("WITH c AS (FROM b) FROM a LEFT JOIN c USING (k)", "a"),
        ("WITH a AS (FROM b) FROM a", "b"),
        ("WITH a AS (FROM a) FROM a", "a"),
    ],
)
def test_a_table_is_narrowed_only_where_the_result_needs_its_rows(sql, reached):
    assert narrowable(sql) == set(reached)


@pytest.mark.parametrize(
    ("sql", "found"),
    [
        ("SELECT x.K, count(*) FROM a x GROUP BY 1", ("a", "c0", False)),
        ("SELECT date_trunc('month', day) m FROM a JOIN b USING (k)", ("a", "date_trunc('month', c1)", True)),
        ("SELECT Price > 5 FROM a JOIN b USING (k)", ("b", "(c1 > 5)", False)),
        ("SELECT max(k) FROM a", None),
        ("SELECT lag(k) OVER () FROM a", None),
        ("SELECT a.k || Price FROM a, b", None),
        ("SELECT k FROM (SELECT upper(k) k FROM a)", None),
        ("WITH a AS (SELECT upper(k) k FROM a) SELECT k FROM a", None),
        ("SELECT k, count(*) FROM a GROUP BY ROLLUP (k)", None),
        ("SELECT x.k FROM a x, a y", None),
        ("SELECT Price FROM a LEFT JOIN b USING (k)", None),
    ],
)
def test_a_mark_filters_only_if_it_comes_straight_from_one_table(sql, found):
    key = key_of(sql, 0, TABLES)
    assert (key and (key.table, key.expression, key.is_time)) == found
