import pytest

from tests.sources.databases import oracle
from tests.sources.team import shop


@pytest.fixture(params=shop.KINDS)
def kind(request):
    return request.param


@pytest.fixture
def save(request, kind):
    """Saves a shop's rows in a new place of this kind."""

    def saved(rows, folder):
        if kind == "postgresql":
            return shop.save(
                kind, rows, folder, oracle.new_database(request.getfixturevalue("postgres").new_database())
            )
        url = oracle.new_database(request.getfixturevalue("mariadb")) if kind == "mariadb" else None
        return shop.save(kind, rows, folder, url)

    return saved
