"""Runs `touchable doctor` against real llama.cpp and real Ollama, each serving a real model on loopback.

    python -m scripts.try_servers [llama.cpp] [ollama] [--model NAME]

`llama-server` and `ollama` must be on the PATH. conda-forge has both.
"""

import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click
import httpx

from flows.models.local.full import CONTEXT, RECOMMENDED
from flows.models.local.weights import locate

Settings = dict[str, str]


@contextmanager
def _running(command: list[str], ready: str, settings: Settings) -> Iterator[None]:
    with subprocess.Popen(
        command, env=os.environ | settings, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while not _answers(ready):
                if server.poll() is not None:
                    sys.exit(f"{command[0]} ended with status {server.returncode}.")
                time.sleep(0.5)
            yield
        finally:
            server.terminate()


def _answers(url: str) -> bool:
    with suppress(httpx.HTTPError):
        return httpx.get(url, trust_env=False).is_success
    return False


@contextmanager
def llama_cpp(weights: Path, port: int, folder: Path) -> Iterator[Settings]:
    options = [
        "--model",
        str(weights),
        "--port",
        str(port),
        "--ctx-size",
        str(CONTEXT),
        "--parallel",
        "1",
        "--temp",
        "0",
    ]
    with _running(["llama-server", *options, "--reasoning", "off"], f"http://127.0.0.1:{port}/health", {}):
        yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1", "TOUCHABLE_MODEL": weights.stem}


@contextmanager
def ollama(weights: Path, port: int, folder: Path) -> Iterator[Settings]:
    address = f"http://127.0.0.1:{port}"
    own = {"OLLAMA_HOST": address, "OLLAMA_MODELS": str(folder), "HOME": str(folder), "OLLAMA_NO_CLOUD": "1"}
    (folder / "Modelfile").write_text(f'FROM {weights}\nPARAMETER temperature 0\nTEMPLATE """{CHATML}"""')
    with _running(["ollama", "serve"], address, own):
        subprocess.run(["ollama", "create", "trial"], cwd=folder, env=os.environ | own, check=True, capture_output=True)
        yield {"OLLAMA_API_BASE": address, "TOUCHABLE_MODEL": "ollama/trial"}


CHATML = """<|im_start|>system
## Metadata

Reasoning Mode: /no_think

## Custom Instructions

{{ .System }}

{{ if .Tools }}### Tools

You can call these functions to answer the user:

<tools>
{{ range .Tools }}{{ json . }}
{{ end }}</tools>

To call one, reply with its name and arguments as JSON, in these tags:
<tool_call>
{"name": <function-name>, "arguments": <args-json-object>}
</tool_call>

{{ end }}<|im_end|>
{{ range .Messages }}{{ if eq .Role "user" }}<|im_start|>user
{{ .Content }}<|im_end|>
{{ else if eq .Role "tool" }}<|im_start|>user
The tool returned: {{ .Content }}<|im_end|>
{{ else if eq .Role "assistant" }}<|im_start|>assistant
{{ .Content }}{{ if .ToolCalls }}{{ range .ToolCalls -}}
{"name": "{{ .Function.Name }}", "arguments": {{ json .Function.Arguments }}}{{ end }}{{ end }}<|im_end|>
{{ end }}{{ end }}<|im_start|>assistant
<think>

</think>
"""
"""Ollama does not read the chat template in a GGUF file. This one suits SmolLM3, whose calls reach Ollama untagged."""
SERVERS = {"llama.cpp": llama_cpp, "ollama": ollama}


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(list(SERVERS)))
@click.option("--model", default=RECOMMENDED, help="A hub name or a GGUF file.")
def main(names: tuple[str, ...], model: str) -> None:
    weights, failed = locate(model, lambda step, done: None), False
    others = {
        name: value for name, value in os.environ.items() if not name.startswith(("TOUCHABLE_", "OPENAI_", "TYPESAFE_"))
    }
    for name in names or SERVERS:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        with tempfile.TemporaryDirectory() as folder, SERVERS[name](weights, port, Path(folder)) as settings:
            click.echo(name)
            settings |= {"TOUCHABLE_DATABASE_URL": f"sqlite:///{folder}/threads.db", "TOUCHABLE_MAX_TOKENS": "400"}
            doctor = [str(Path(sys.executable).with_name("touchable")), "doctor"]
            failed |= bool(subprocess.call(doctor, cwd=folder, env=others | settings))
    sys.exit(failed)


if __name__ == "__main__":
    main()
