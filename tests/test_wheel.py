"""Builds the wheel, installs it outside the checkout, and runs the main job with no Node on the PATH."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests import servers

QUESTION = "What does each of 4 people pay on a $128 bill with a 15% tip?"


@pytest.mark.timeout(1200)
def test_the_wheel_works_by_itself(tmp_path, provider, page):
    uv, source, environment = Path(sys.executable).with_name("uv"), tmp_path / "source", tmp_path / "environment"
    tracked = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=servers.ROOT, text=True)
    for name in filter(lambda name: (servers.ROOT / name).is_file(), tracked.splitlines()):
        (source / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(servers.ROOT / name, source / name)
    as_pip_does = os.environ | {"PYTHONSAFEPATH": "1"}
    subprocess.run([uv, "build", "--quiet", "--wheel", source, "--out-dir", tmp_path], env=as_pip_does, check=True)
    shutil.rmtree(source)
    subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, environment], check=True)
    install = [uv, "pip", "install", "--quiet", "--python", environment, "-c", servers.ROOT / "requirements.lock"]
    subprocess.run([*install, *tmp_path.glob("*.whl")], check=True)

    program = str(environment / "bin" / "touchable")
    alone = {"PATH": os.fspath(environment / "bin"), "PYTHONPATH": ""}
    subprocess.run([program, "init"], cwd=tmp_path, env=servers.environment(alone), check=True)
    provider.answer({"template": "bill-split", "values": {"bill": 128, "tip": 15, "people": 4}})
    with servers.launched(servers.scripted(provider, tmp_path) | alone, tmp_path, [program, "serve"]) as server:
        page.goto(server.url)
        page.get_by_role("textbox").fill(QUESTION)
        page.get_by_role("textbox").press("Enter")
        widget = page.frame_locator("iframe")
        expect(widget.get_by_text("$36.80").first).to_be_visible(timeout=60_000)
        widget.get_by_role("slider", name="People").press("ArrowRight")
        expect(widget.get_by_text("$29.44").first).to_be_visible()
    for name in ("coast", "airplane"):
        spec = servers.ROOT / "tests" / "samples" / "specs" / f"{name}.json"
        subprocess.run(
            [program, "render", spec, "-o", f"{name}.html"], cwd=tmp_path, env=servers.environment(alone), check=True
        )
