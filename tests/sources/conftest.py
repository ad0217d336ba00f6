"""MariaDB and PgBouncer, started on loopback."""

import os
import tempfile
from pathlib import Path

import pytest

from tests import servers
from tests.programs import find, listening, running_mariadb


@pytest.fixture(scope="session")
def mariadb():
    with running_mariadb() as url:
        yield url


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
