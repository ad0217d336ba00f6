"""The MCP server at `/mcp`. It keeps no session, so any replica can answer."""

from functools import partial

from starlette.requests import HTTPConnection
from starlette.types import Receive, Scope, Send

from service import limits
from service.access import allowance
from service.mcp.team_data import TeamData


class McpEndpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK takes 20 MB and most of a second to import, which a server that is never asked should not pay.
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from service.mcp.server import server_for

        http = HTTPConnection(scope)
        state = http.app.state
        state.recomputations.spend(allowance.caller_of(http, state.settings))
        server = server_for(partial(TeamData, state.assistant.suppliers, state.assistant.instructions, http.state.user))
        sessions = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=limits.BODY_BYTES
        )
        async with sessions.run():
            await sessions.handle_request(scope, receive, send)
