"""`touchable model`."""

import socket
import threading

import click

from flows.models.local.full import CONTEXT, RECOMMENDED


@click.group()
def command() -> None:
    """Choose a model for this machine, or serve a local one."""


@command.command()
def choose() -> None:
    """Enter a key or an address, use a running Ollama, or download a local model. A running server follows at once."""
    from service import model_offer

    model_offer.offer()


@command.command()
def forget() -> None:
    """Delete the choice and its key, so that the rules answer again."""
    from service import model_choice

    model_choice.file().unlink(missing_ok=True)


@command.command()
@click.argument("name", default=RECOMMENDED)
@click.option("--port", default=8080, show_default=True)
@click.option("--context", default=CONTEXT, show_default=True, help="The tokens that a prompt and its reply may take.")
def serve(name: str, port: int, context: int) -> None:
    """Serve a hub model or a GGUF file with llama.cpp, as an OpenAI-compatible server on loopback.

    It stays loaded while Touchable restarts, and remembers the prompts that it has read.
    """
    from flows.models.local import server, weights

    try:
        socket.create_server(("127.0.0.1", port)).close()  # llama.cpp would not say that the port is taken
        running = server.on_port(weights.locate(name, lambda step, done: None), context, port, name)
    except (OSError, ValueError) as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"OPENAI_BASE_URL={running.listening_address}/v1 TOUCHABLE_MODEL={name}")
    threading.Event().wait()
