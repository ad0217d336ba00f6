"""Runs schemathesis on the HTTP API of a server that it starts. No request may get a 5xx."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests import servers
from tests.provider import Provider, Reply


def run(url: str, folder: str, seed: int, examples: int) -> subprocess.CompletedProcess[str]:
    options = [
        "--checks",
        "not_a_server_error",
        "--max-examples",
        str(examples),
        "--seed",
        str(seed),
        "--phases",
        "fuzzing",
    ]
    command = [str(Path(sys.executable).with_name("schemathesis")), "run", f"{url}/openapi.json", *options]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def main(seconds: int = 600) -> None:
    provider = Provider()
    provider.fallback = lambda body: Reply.saying("Fine.")
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder) as server,
    ):
        deadline, seed = time.monotonic() + seconds, 0
        while time.monotonic() < deadline:
            result = run(server.url, folder, seed := seed + 1, 200)
            print(f"seed {seed}:", *(line.strip() for line in result.stdout.splitlines() if " generated," in line))
            log = Path(folder, "server.log").read_text()
            if result.returncode or "Traceback" in log:
                sys.exit(result.stdout + log[log.find("Traceback") :][:5000])
