"""How `touchable serve` stops: running turns finish, and no client can hold it up after that."""

import asyncio
import socket

import uvicorn

from service import monitoring

GRACE_SECONDS = 3
"""How long clients get to read what is left for them, once the last turn has ended."""


class Server(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        dropping = asyncio.create_task(self._drop_stalled_clients())
        await super().shutdown(sockets)
        dropping.cancel()

    async def _drop_stalled_clients(self) -> None:
        """Uvicorn waits for every connection, even one that never reads its reply or never ends its request."""
        while True:
            was_idle = monitoring.is_idle()
            await asyncio.sleep(GRACE_SECONDS)
            if was_idle and monitoring.is_idle():
                for connection in list(self.server_state.connections):
                    connection.transport.abort()
