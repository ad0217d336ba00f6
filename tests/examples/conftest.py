import pytest

from tests import servers
from tests.examples.copilotkit import Chat, started


@pytest.fixture(scope="session")
def example():
    """The app's address, and the port on which it expects Touchable."""
    with started(behind := servers.free_port()) as url:
        yield url, behind


@pytest.fixture
def settings():
    return {}


@pytest.fixture
def chat(example, build, page, provider, settings):
    url, behind = example
    named = {"TOUCHABLE_USER_HEADER": "touchable-user", "TOUCHABLE_GROUPS_HEADER": "touchable-groups"}
    with servers.running(build(TOUCHABLE_TOKEN="token", **named | settings)["app"], behind) as server:
        yield Chat(page, url, provider, server)
