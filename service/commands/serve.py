import os
from contextlib import suppress

import click


@click.command()
@click.option("--host", help="The address to listen on.  [default: 127.0.0.1]")
@click.option("--port", default=8000, show_default=True)
def command(host: str | None, port: int) -> None:
    """Serve the chat page at /, AG-UI at /conversation and MCP at /mcp."""
    import uvicorn

    if host:
        os.environ["TOUCHABLE_HOST"] = host
    from server import app, settings
    from service.shutdown import Server

    click.echo(f"Open http://{f'[{settings.host}]' if ':' in settings.host else settings.host}:{port}", err=True)
    # The keep-alive outlasts the minute of common load balancers, which else reuse a connection as it closes.
    config = uvicorn.Config(app, host=settings.host, port=port, log_level="warning", timeout_keep_alive=75)
    with suppress(KeyboardInterrupt):
        Server(config).run()
