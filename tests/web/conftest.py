import pytest

from tests.web.chat import Chat


@pytest.fixture
def chat(page, serve, provider):
    """The chat page, open on the real server. A script error on it fails the test."""
    opened = Chat(page, serve(), provider)
    yield opened
    assert opened.errors == []
