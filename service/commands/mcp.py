import click


@click.command()
def command() -> None:
    """Serve MCP on standard input and output. It needs no model or key."""
    import anyio
    from mcp.server.stdio import stdio_server

    from flows.request import LOCAL_USER
    from service.mcp.server import server_for
    from service.mcp.team_data import TeamData
    from service.team.lookup import open_team
    from service.team.team_file import TeamFileError, named_path

    try:
        team = open_team(named_path(), with_tools=False)
    except TeamFileError as error:
        raise click.ClickException(str(error)) from None
    server = server_for(lambda: TeamData(team.suppliers, team.instructions, LOCAL_USER))

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)
