"""A database in a conversation: the asker's zone, and Stop."""

import pytest

from sources.databases import connecting
from tests import servers
from tests.client import Client, Events
from tests.provider import Reply
from tests.sources.databases import oracle, tables

VISITS = {"visits": {"n": ("int", [1, 2]), "seen": ("zoned", ["2025-01-01 14:00:00", "2025-01-01 16:00:00"])}}
BY_DAY = """\
```calculator
least = 0 in 0 to 9 | Least
```
```table
SELECT seen::DATE AS day, sum(n) AS n FROM visits WHERE n >= $least GROUP BY 1 ORDER BY 1
```"""
ENDLESS = f"SELECT sum({'+'.join(f'{name}.n' for name in 'abcde')}) FROM many {', many '.join('abcde')}"


@pytest.fixture(params=["postgresql", "mariadb"])
def url(request):
    is_mariadb = request.param == "mariadb"
    server = request.getfixturevalue("mariadb") if is_mariadb else request.getfixturevalue("postgres").new_database()
    tables.load(url := oracle.new_database(server), VISITS | {"many": {"n": ("int", list(range(300)))}})
    return url


@pytest.fixture
def client(serve, url, tmp_path):
    (tmp_path / "touchable.toml").write_text(f'[sources.shop]\nurl = "{url}"\ntables = ["visits", "many"]\n')
    with Client(serve(TOUCHABLE_CONFIG=tmp_path / "touchable.toml")) as connected:
        yield connected


def running(url):
    listed = (
        "information_schema.processlist WHERE info"
        if "maria" in url
        else "pg_stat_activity WHERE state = 'active' AND query"
    )
    with connecting.engine(url).connect() as db:
        return db.exec_driver_sql(f"SELECT count(*) FROM {listed} LIKE concat('%%ma', 'ny%%')").scalar()


def test_days_are_the_askers_also_when_a_control_moves(client, provider):
    provider.answer(BY_DAY)
    answer = client.ask("Visits by day", forwardedProps={"touchable": {"timeZone": "Asia/Seoul"}})
    assert answer.widgets[1]["spec"]["rows"] == [["2025-01-01", 1], ["2025-01-02", 2]]
    moved = client.post(f"/threads/{client.thread}/recompute", json={"inputs": {"calculator1": {"least": 2}}})
    assert moved.json()["parts"][1]["spec"]["rows"] == [["2025-01-02", 2]]


@pytest.mark.parametrize(
    "reply", [f"```table\n{ENDLESS}\n```", Reply.calling("query", {"sql": ENDLESS})], ids=["block", "tool"]
)
def test_stop_ends_the_query_in_the_database_and_frees_the_thread(client, provider, url, reply):
    provider.answer(reply)
    with client.streaming("Sum them", until="RUN_STARTED") as rest:
        servers.wait_for(lambda: running(url))
        client.post(f"/threads/{client.thread}/stop")
        assert Events(rest).code == "CANCELLED"
    servers.wait_for(lambda: not running(url))
    provider.answer("Hello.")
    assert client.ask("Hi").text == "Hello."
