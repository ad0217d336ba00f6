"""A list that is kept as JSON text is never read by its characters."""

import pytest

from renderers.widget import SpecError
from sources.catalog import of_files
from tests.sources.databases import oracle
from tests.sources.databases.test_databases import offered

BY_CHARACTERS = [
    "SELECT tags[1] FROM t",
    "SELECT t.tags[1:2] FROM t",
    "SELECT list_extract(tags, 1) FROM t",
    "SELECT x[1] FROM (SELECT tags AS x FROM t)",
    "SELECT count(*) FROM t WHERE 'red' IN tags",
    "SELECT count(*) FROM t WHERE 'red' NOT IN tags",
    "SELECT len(tags) FROM t",
]
AS_MEANT = {
    """SELECT from_json(tags, '["VARCHAR"]')[1] FROM t ORDER BY id""": [["dark red"], ["red"]],
    """SELECT id FROM t WHERE 'red' IN from_json(tags, '["VARCHAR"]')""": [[2]],
    "SELECT title[1], title[2:3], 'raft' IN title FROM t ORDER BY id": [["[", "dr", True], ["F", "in", False]],
    "SELECT count(*) FROM t WHERE tags LIKE '%red%'": [[2]],
}


def check(catalog):
    for sql in BY_CHARACTERS:
        with pytest.raises(SpecError, match=r"from_json|json_array_length"):
            catalog.query(sql)
    assert {sql: catalog.query(sql).rows for sql in AS_MEANT} == AS_MEANT


def test_in_a_file(tmp_path):
    (path := tmp_path / "t.csv").write_text('id,tags,title\n1,"[""dark red"",""big""]",[draft]\n2,"[""red""]",Final\n')
    check(of_files({"t": path}).data)


def test_in_a_plain_text_column_of_a_database(postgres):
    rows = """(1, '["dark red","big"]', '[draft]'), (2, '["red"]', 'Final')"""
    catalog = offered(postgres.new_database(), f"CREATE TABLE t AS SELECT * FROM (VALUES {rows}) v(id, tags, title)")
    with oracle.in_this_process(copied_rows=2):
        check(catalog)
