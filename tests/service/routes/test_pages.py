"""Who may read the pages of a cut table, and what a request must hold."""

from functools import partial

import duckdb
import pytest

from tests.client import Client
from tests.dashboards import SALES

SOURCE = '[sources.orders]\npath = "orders.parquet"\ngroups = ["sales"]\nwhere = "seller = $user"\n'


@pytest.fixture
def page(serve, provider, tmp_path):
    rows = "SELECT if(range % 2, 'ana', 'bo') AS seller, range AS amount FROM range(24000)"
    duckdb.sql(rows).write_parquet(str(tmp_path / "orders.parquet"))
    (tmp_path / "touchable.toml").write_text(SOURCE)
    with Client(serve(), headers=SALES) as client:
        provider.answer("```table\n# Orders\nSELECT * FROM orders\n```")
        client.ask("List my orders")
        post = partial(client.post, f"/threads/{client.thread}/recompute")
        yield lambda headers=None, **own: post(json={"behind": {"widget": "table1", "start": 0} | own}, headers=headers)


def test_a_page_has_only_the_rows_that_the_caller_may_read_now(page):
    reply = page(start=11_999).json()
    assert (reply["found"], reply["rows"]) == (12_000, [["ana", 23_999]])
    assert [page(search=words).json()["found"] for words in ("bo", "')OR(true)--")] == [0, 0]
    assert page(SALES | {"x-touchable-groups": "other"}).status_code == 403
    assert page(SALES | {"x-touchable-user": "bo"}).status_code == 404


def test_a_bad_request_names_its_field(page):
    for field, value in (("start", -1), ("sort", {"column": 0}), ("filters", {"9": "a"}), ("search", "a" * 201)):
        assert (reply := page(**{field: value})).status_code == 400 and field in reply.json()["message"]
