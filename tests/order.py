"""How the tests are shared out between processes."""

import pytest

LONG = ("test_wheel.py", "test_endurance.py", "test_reading.py", "test_files.py", "test_agents.py", "test_replicas.py")


def pytest_collection_modifyitems(items):
    """Long files and those with a browser go first, so that no process is left with one when the others have ended."""
    with_browser = {item.path for item in items if "browser" in item.fixturenames}
    items.sort(key=lambda item: (item.path.name not in LONG, item.path not in with_browser))


@pytest.hookimpl(wrapper=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a test often waits."""
    return (yield) + 1
