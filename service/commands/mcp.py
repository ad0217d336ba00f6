import click


@click.command()
def command() -> None:
    """Serve MCP on standard input and output. It needs no model or key."""
    import anyio
    from mcp.server.stdio import stdio_server

    from service.mcp.server import server

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
