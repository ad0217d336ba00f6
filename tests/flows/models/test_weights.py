"""Downloads, against a hub on loopback."""

import json
import os
import random
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from flows.models.local.convert import family
from flows.models.local.weights import choose

WEIGHTS = random.Random(0).randbytes(12 * 2**20)
REVISION = "a" * 40
SCRIPT = "from flows.models.local.weights import locate; print(locate('team/model', lambda step, done: None))"


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.start(200, len(WEIGHTS))

    def do_GET(self):
        self.server.asked.append(self.headers["range"] or self.path)
        if self.path.startswith("/api/"):
            body = json.dumps({"id": "team/model", "sha": REVISION, "siblings": [{"rfilename": "m.gguf"}]}).encode()
            self.start(200, len(body))
        elif wanted := self.headers["range"]:
            body = WEIGHTS[int(wanted.removeprefix("bytes=").rstrip("-")) :]
            self.start(206, len(body))
        else:
            self.start(200, len(WEIGHTS))
            self.wfile.write(WEIGHTS[:-1000])
            self.server.release.wait(120)
            return
        self.wfile.write(body)

    def start(self, status, length):
        self.send_response(status)
        self.send_header("content-length", str(length))
        self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked, server.release = [], threading.Event()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.release.set()
        server.shutdown()


@pytest.mark.skipif(sys.platform != "linux", reason="moves the cache with XDG_CACHE_HOME")
def test_a_killed_download_goes_on_where_it_stopped_and_is_fetched_only_once(hub, tmp_path):
    places = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(tmp_path / "hf")}
    env = os.environ | places | {"XDG_CACHE_HOME": str(tmp_path), "NO_PROXY": "127.0.0.1"}
    command, models = [sys.executable, "-c", SCRIPT], tmp_path / "touchable/models"
    with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and not any(part.stat().st_size for part in models.rglob("*.part")):
            time.sleep(0.05)
        first.kill()
    assert not list(models.glob("*.gguf"))

    second = subprocess.run(command, env=env, capture_output=True, text=True, check=True)
    assert (models / "team--model.gguf").read_bytes() == WEIGHTS
    assert "100%" in second.stderr
    assert hub.asked[-1].startswith("bytes=") and not list(models.glob("*.partial"))

    hub.asked.clear()
    assert subprocess.check_output(command, env=env, text=True) == second.stdout
    assert hub.asked == []


def test_a_repository_gives_its_usual_size_unless_another_is_named():
    files = ["m-F16.gguf", "m-Q8_0.gguf", "m-Q4_K_M.gguf", "m-Q4_K_M-00001-of-00002.gguf"]
    assert [choose(files, variant) for variant in ("", "q8_0")] == ["m-Q4_K_M.gguf", "m-Q8_0.gguf"]
    with pytest.raises(ValueError, match="Q2"):
        choose(files, "Q2")


def test_a_checkpoint_that_would_convert_wrongly_is_refused():
    with pytest.raises(ValueError, match="GGUF repository"):
        family({"model_type": "llama"}, {"pre_tokenizer": {"type": "Metaspace"}})
