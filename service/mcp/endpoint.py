"""The MCP server at `/mcp`. It keeps no session, so any replica can answer."""

from starlette.types import Receive, Scope, Send

from service import limits


class McpEndpoint:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The SDK takes 20 MB and most of a second to import, which a server that is never asked should not pay.
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        from service.mcp.server import server

        sessions = StreamableHTTPSessionManager(
            server, json_response=True, stateless=True, max_request_body_size=limits.BODY_BYTES
        )
        async with sessions.run():
            await sessions.handle_request(scope, receive, send)
