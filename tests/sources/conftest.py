"""MariaDB and PgBouncer, started on loopback."""

import os
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests import servers
from tests.programs import find


@contextmanager
def listening(command, port):
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            servers.wait_for(lambda: is_open(port))
            yield
        finally:
            process.kill()


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="session")
def mariadb():
    port = servers.free_port()
    with tempfile.TemporaryDirectory() as folder:
        common = ["--no-defaults", f"--datadir={folder}", *(["--user=root"] if os.geteuid() == 0 else [])]
        subprocess.run([find("mariadb-install-db"), *common], check=True, capture_output=True)
        options = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/socket", "--skip-grant-tables"]
        with listening([find("mariadbd"), *common, *options], port):
            yield f"mariadb+pymysql://test@127.0.0.1:{port}/test"


@pytest.fixture(scope="session")
def pgbouncer(postgres):
    """A database behind it, pooled by transaction."""
    port, (server, name) = servers.free_port(), postgres.new_database().rsplit("/", 1)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "bouncer.ini").write_text(
            f"[databases]\n{name} = host=127.0.0.1 port={server.rpartition(':')[2]} user=test\n[pgbouncer]\n"
            f"listen_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\n"
        )
        user = ["--user", "nobody"] if os.geteuid() == 0 else []  # it refuses to run as root
        with listening([find("pgbouncer"), *user, f"{folder}/bouncer.ini"], port):
            yield f"postgresql://test@127.0.0.1:{port}/{name}"
