"""Starts a real agent whose model is the scripted provider."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

from filelock import FileLock

from tests import servers
from tests.provider import Reply, call, chunk

HERE = Path(__file__).parent
QUIET = {"CREWAI_DISABLE_TELEMETRY": "true", "CREWAI_TRACING_ENABLED": "false", "CREWAI_DISABLE_VERSION_CHECK": "true"}
QUIET |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "LANGSMITH_TRACING": "false"}


def installed():
    """Their frameworks need other versions than ours, so they have an environment of their own."""
    uv, folder = Path(sys.executable).with_name("uv"), HERE / ".venv"
    with FileLock(Path(gettempdir(), "touchable-agents.lock")):
        subprocess.run([uv, "venv", "--quiet", "--allow-existing", "--python", sys.executable, folder], check=True)
        subprocess.run(
            [uv, "pip", "install", "--quiet", "--python", folder, "-r", HERE / "requirements.txt"], check=True
        )
    return folder / "bin/python"


@contextmanager
def agent(module, provider, folder, within=HERE, port=None, **more):
    python, port = sys.executable if "crewai" in module else installed(), port or servers.free_port()
    settings = QUIET | {"OPENAI_BASE_URL": f"{provider.url}/v1", "OPENAI_API_KEY": "scripted"} | more
    command = [python, "-m", "uvicorn", f"{module}:app", "--app-dir", within, "--port", str(port), "--no-access-log"]
    with subprocess.Popen(command, cwd=folder, env=servers.environment(settings)) as process:
        try:
            servers.wait_for(lambda: servers.is_up(f"http://127.0.0.1:{port}"), 90)
            yield f"agui:http://127.0.0.1:{port}/"
        finally:
            process.kill()


def calling(name, **arguments):
    """As a provider does it, with an id that no other call has."""
    opening, rest = call(name, arguments), chunk({"tool_calls": [{"index": 0, "function": {}}]})
    [first], [second] = (step["choices"][0]["delta"]["tool_calls"] for step in (opening, rest))
    second["function"]["arguments"], first["function"]["arguments"] = first["function"]["arguments"], ""
    first["id"], opening["choices"][0]["delta"]["role"] = f"call_{uuid4().hex}", "assistant"
    steps = [step | {"id": first["id"]} for step in (opening, rest, chunk(finish="tool_calls"))]
    return Reply([*steps, b"data: [DONE]\n\n"])
