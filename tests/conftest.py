import os
import runpy
import shutil
from contextlib import ExitStack
from unittest.mock import Mock

import pytest

import flows  # noqa: F401  (turns telemetry off before any test imports CrewAI)
from tests import servers
from tests.client import Client
from tests.provider import Provider

# As in the server's workers. NumPy has yet to be imported, and its threads would spin for ten times the work.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
pytest_plugins = ["tests.browser", "tests.programs", "tests.savings", "tests.order"]


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """No test sees the developer's keys or threads."""
    from service.settings import Settings

    monkeypatch.setitem(Settings.model_config, "env_file", None)
    for name in [name for name in os.environ if name.startswith(servers.SETTINGS)]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TOUCHABLE_DATABASE_URL", f"sqlite:///{tmp_path}/threads.db")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))  # where a chosen model is kept
    monkeypatch.setenv("OLLAMA_API_BASE", f"http://127.0.0.1:{servers.free_port()}")


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """Past these times the server makes do with less, so on a busy machine its replies would differ."""
    for name in ("renderers.answer.carrying.MOST_SECONDS", "sources.describing.SECONDS"):
        monkeypatch.setattr(name, 60)
    monkeypatch.setattr("service.startup.PATIENCE_SECONDS", 60)


@pytest.fixture
def provider():
    scripted = Provider()
    yield scripted
    scripted.close()


@pytest.fixture
def routings(monkeypatch):
    """Each call of the embedded router in this process."""
    from flows.routing import classifier

    monkeypatch.setattr(classifier, "classify", classify := Mock(wraps=classifier.classify))
    return classify.call_args_list


@pytest.fixture
def build(provider, monkeypatch, tmp_path, empty_store):
    """Runs server.py with these settings, and gives its names: `app`, `flow`, `assistant`. "" unsets a setting."""

    def run(**settings):
        if "TOUCHABLE_DATABASE_URL" not in settings and not (tmp_path / "threads.db").exists():
            shutil.copyfile(empty_store, tmp_path / "threads.db")
        with monkeypatch.context() as patch:
            patch.chdir(tmp_path)
            for name, value in (servers.scripted(provider, tmp_path) | settings).items():
                patch.setenv(name, str(value))
            names = runpy.run_path(str(servers.ROOT / "server.py"))
        stack.callback(names["assistant"].threads.close)
        return names

    with ExitStack() as stack:
        yield run


@pytest.fixture
def serve(build):
    """Starts the real app on loopback with these settings, and gives its URL. Calls in one test share a store."""
    with ExitStack() as stack:
        yield lambda **settings: stack.enter_context(servers.running(build(**settings)["app"]))


@pytest.fixture
def client(serve):
    with Client(serve()) as connected:
        yield connected
