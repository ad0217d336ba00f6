"""Runs the real app on loopback: in this process, which is quick, or as a process of its own."""

import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import uvicorn

ROOT = Path(__file__).parent.parent
SETTINGS = ("TOUCHABLE_", "OPENAI_", "TYPESAFE_")
NO_KEY = {"OPENAI_API_KEY": "", "OPENAI_BASE_URL": "", "TOUCHABLE_MODEL": ""}


def scripted(provider, folder):
    """Settings that point every client at the scripted provider."""
    return {
        "OPENAI_API_KEY": "operator-key",
        "OPENAI_BASE_URL": f"{provider.url}/v1",
        "TYPESAFE_BASE_URL": provider.url,
        "TOUCHABLE_USER_HEADER": "x-touchable-user",
        "TOUCHABLE_GROUPS_HEADER": "x-touchable-groups",
        "TOUCHABLE_DATABASE_URL": f"sqlite:///{folder}/threads.db",
    }


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it did not happen in time"
        time.sleep(0.02)
    return result


def is_up(url):
    with suppress(OSError), socket.create_connection(("127.0.0.1", httpx.URL(url).port)):
        return True
    return False


@contextmanager
def running(app, port=0):
    server = uvicorn.Server(uvicorn.Config(app, port=port, log_level="warning", timeout_graceful_shutdown=2))
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    wait_for(lambda: server.started)
    try:
        yield f"http://127.0.0.1:{server.servers[0].sockets[0].getsockname()[1]}"
    finally:
        server.should_exit = True
        thread.join()


def environment(settings):
    return {k: v for k, v in os.environ.items() if not k.startswith(SETTINGS)} | {"PYTHONPATH": str(ROOT)} | settings


def touchable(*arguments):
    return [str(Path(sys.executable).with_name("touchable")), *map(str, arguments)]


@contextmanager
def launched(settings, folder, command=None, port=None):
    """Gives the process, with its `url`. Its output is in `folder`, in server.log."""
    port = port or free_port()
    command = [*(command or touchable("serve")), "--port", str(port)]
    with Path(folder, "server.log").open("ab") as log:
        process = subprocess.Popen(command, env=environment(settings), cwd=folder, stdout=log, stderr=log)
    process.url = f"http://127.0.0.1:{port}"

    try:
        wait_for(lambda: process.poll() is not None or is_up(process.url), 180)
        assert process.poll() is None, Path(folder, "server.log").read_text()
        yield process
    finally:
        process.kill()
        process.wait()
