"""PostgreSQL, MariaDB and nginx, started on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest

from tests import servers


def find(program):
    """Skips the test on a machine that lacks the program, but fails it in CI."""
    folders = [
        os.environ["PATH"],
        "/usr/sbin",
        *map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)),
    ]
    path = shutil.which(program, path=os.pathsep.join(folders))
    return path or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


class Postgres:
    def __init__(self, folder):
        self._folder, self._port = folder, servers.free_port()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C", "--no-sync")

    def _run(self, program, *arguments):
        command = [find(program), "-D", f"{self._folder}/data", *arguments]
        subprocess.run(command, user=self._user, cwd=self._folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", f"-h 127.0.0.1 -p {self._port} -k {self._folder} -N 400")

    def crash(self):
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def new_database(self):
        name, server = f"db{uuid4().hex}", f"postgresql://test@127.0.0.1:{self._port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"


@pytest.fixture(scope="session")
def postgres():
    with tempfile.TemporaryDirectory() as folder:
        server = Postgres(folder)
        server.start()
        yield server
        server.crash()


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


@contextmanager
def running_mariadb():
    port = servers.free_port()
    with tempfile.TemporaryDirectory() as folder:
        common = ["--no-defaults", f"--datadir={folder}", *(["--user=root"] if os.geteuid() == 0 else [])]
        subprocess.run([find("mariadb-install-db"), *common], check=True, capture_output=True)
        options = [f"--port={port}", "--bind-address=127.0.0.1", f"--socket={folder}/socket", "--skip-grant-tables"]
        with listening([find("mariadbd"), *common, *options], port):
            yield f"mariadb+pymysql://test@127.0.0.1:{port}/test"


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/threads.db"
    return request.getfixturevalue("postgres").new_database()


@contextmanager
def nginx(folder, upstreams, prefix="/"):
    """A round-robin proxy with nginx's default settings, but for where it keeps its files."""
    port = servers.free_port()
    replicas = "".join(f"server {url.removeprefix('http://')};" for url in upstreams)
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    Path(folder, "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off; {scratch}
            upstream touchable {{ {replicas} }}
            server {{ listen 127.0.0.1:{port}; location {prefix} {{ proxy_pass http://touchable/; }} }}
        }}""")

    with subprocess.Popen([find("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as process:
        try:
            servers.wait_for(lambda: servers.is_up(f"http://127.0.0.1:{port}"))
            yield f"http://127.0.0.1:{port}{prefix}"
        finally:
            process.terminate()
