"""Work that hundreds of tests would repeat, done once in each process."""

import gc
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from flows.models.local import server
from flows.store.database import Database
from sources import workers
from sources.files import copies
from tests.dashboards import ORDERS


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What is imported lives for ever, so the collector need not visit it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.set_threshold(20_000, 5, 5)
        gc.enable()


@pytest.fixture(scope="session", autouse=True)
def frozen_once():
    """A server freezes the heap as it starts. After the first, that would only keep each test's app for ever."""
    freeze = gc.freeze

    def once():
        freeze()
        gc.freeze = lambda: None

    gc.freeze = once
    yield
    gc.freeze = freeze


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    """A SQLite file that has had its migrations."""
    path = tmp_path_factory.mktemp("store") / "threads.db"
    database = Database(f"sqlite:///{path}")
    database.migrate()
    database.engine.dispose()
    return path


@pytest.fixture(scope="session", autouse=True)
def orders_read_once():
    """The sample of orders takes a second to read. When it is asked for in the same way again, its copy is copied."""
    make, orders, kept = copies.make, ORDERS.read_bytes(), {}

    def remembering(who, caps, job, what, **arguments):
        path = Path(arguments["path"]) if job == "file" else None
        if not (path and path.stat().st_size == len(orders) and path.read_bytes() == orders):
            return make(who, caps, job, what, **arguments)
        key = repr((caps, arguments | {"path": None}))
        if key not in kept or kept[key].is_lost:
            kept[key] = make(who, caps, job, what, **arguments)
        [table], folder = kept[key].tables, workers.Folder()
        return copies.Copy([replace(table, path=shutil.copy(table.path, folder.path))], folder)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(copies, "make", remembering)
        yield


@pytest.fixture(scope="session", autouse=True)
def model_on_one_thread():
    """llama.cpp's threads spin while they wait for each other, which is most of the time on cores that are shared."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "_threads", lambda: 1)
        yield
