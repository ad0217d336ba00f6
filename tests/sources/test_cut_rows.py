"""The columns of a result that was cut belong together, though its query gives another order at each run."""

from statistics import median

import duckdb
import pytest

from renderers.widget import SpecError
from service.answer_files import read_answer
from sources import keeping
from sources.catalog import of_files
from tests.sources.databases import oracle
from tests.sources.databases.test_databases import offered

SHUFFLED = "SELECT k, 2*k+1 AS y FROM t ORDER BY random()"
GROUPED = "SELECT k, 2*k+sum(one)/count(*) AS y FROM t GROUP BY 1"
COUNT, SHOWN = 3000, 50


@pytest.fixture(scope="module")
def context(tmp_path_factory):
    path = tmp_path_factory.mktemp("cut") / "t.parquet"
    duckdb.sql(f"SELECT range % {COUNT} AS k, 1 AS one FROM range(2*{COUNT})").write_parquet(str(path))
    context = of_files({"t": path})
    context.data._most = SHOWN
    return context


@pytest.mark.parametrize("sql", [SHUFFLED, GROUPED])
def test_added_columns_figures_and_lines_read_whole_rows(context, tmp_path, sql):
    table = f"```table\n# Pairs\nadd: gap = y-2*k | Gap\nadd: same = k | Same\n{sql}\n```\n{{=MAX(ABS(y-2*k))}}\n"
    chart = f"```chart\n# Line\ntype: scatter\nfit: yes\n{sql}\n```"
    (path := tmp_path / "answer.md").write_text(table + chart)
    answer = read_answer(path, context)
    rows, [line] = answer.blocks[0].widget.spec["rows"], answer.blocks[1].widget.spec["fitted"]
    assert len(rows) == SHOWN and all((gap, same) == (1, k) for k, _, gap, same in rows)
    assert answer.say.strip() == "1"
    assert (line["slope"], line["intercept"], line["r2"]) == pytest.approx((2, 1, 1))


def test_a_box_has_its_own_groups_values(context, tmp_path):
    sql = "SELECT if(k<100,'low','high') AS side, k FROM t ORDER BY random()"
    (path := tmp_path / "answer.md").write_text(f"```chart\n# Sides\ntype: box\n{sql}\n```")
    rows = read_answer(path, context).blocks[0].widget.spec["rows"]
    assert {row[0]: row[3] for row in rows} == {"low": median(range(100)), "high": median(range(100, COUNT))}


def test_every_type_is_the_same_in_a_whole_column(context):
    values = """k::HUGEINT+9007199254740993, 1.1::FLOAT, 1.10::DECIMAL(4,2), to_days(-k::INT), DATE '2026-01-01'+k::INT,
        TIMESTAMPTZ '2026-03-08 12:30:00+00', 'infinity'::TIMESTAMP, TIME '10:30', [k,1], {'a':k}, k>5, NULL,
        'x'::BLOB, 'b'::ENUM('a','b'), '00000000-0000-0000-0000-000000000001'::UUID"""
    result = context.data.query(f"SELECT {values} FROM t")
    assert [result.whole(at)[:SHOWN] for at in range(len(result.columns))] == list(
        map(list, zip(*result.rows, strict=True))
    )


def test_in_a_database(postgres):
    catalog = offered(postgres.new_database(), "CREATE TABLE t AS SELECT generate_series(1, 500) AS k")
    catalog._most = SHOWN
    with oracle.in_this_process(copied_rows=500):
        result = catalog.query(SHUFFLED)
        assert [2 * k + 1 for k in result.whole(0)] == list(result.whole(1)) and len(result.whole(1)) == 500


@pytest.mark.parametrize("is_remote", [False, True])
def test_a_wide_result_is_copied_column_by_column_and_its_rows_stay_whole(context, postgres, monkeypatch, is_remote):
    url = postgres.new_database()
    catalog = offered(url, "CREATE TABLE t AS SELECT generate_series(1, 500) AS k") if is_remote else context.data
    catalog._most, written, write = SHOWN, [], keeping._write
    monkeypatch.setattr(keeping, "FEW_CELLS", 100)
    monkeypatch.setattr(keeping, "_write", lambda *given: written.append(given[2]) or write(*given))
    cells = "nullif(k % 7, 0), k, 2*k+1, 'a', 'b', 'c', 'd', 'e', 'f' FROM t"
    with oracle.in_this_process(copied_rows=500):
        for order in ("k // 10", "k // 10, random()"):
            result = catalog.query(f"SELECT {cells} ORDER BY {order}")
            rests, ks, odd = (list(result.whole(at)) for at in range(3))
            assert rests == [k % 7 or None for k in ks] and odd == [2 * k + 1 for k in ks]
            assert [k // 10 for k in ks] == sorted(k // 10 for k in ks) and len(ks) == (500 if is_remote else 2 * COUNT)
        assert written == [[0], [0, 1], [0, 1, 2]] * 2
        changing = catalog.query(f"SELECT random(), {cells}")
        with pytest.raises(SpecError, match="The rows changed"):
            list(zip(changing.whole(0), changing.whole(1), strict=True))


def test_a_small_result_is_copied_at_once(context):
    result = context.data.query("SELECT r, -r, 3, 4, 5, 6, 7, 8 FROM (SELECT random() AS r FROM t)")
    assert [-r for r in result.whole(0)] == list(result.whole(1))
