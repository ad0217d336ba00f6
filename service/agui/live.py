"""The turns that are running, as a page that has lost its connection finds them again on any replica."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass

from starlette.concurrency import run_in_threadpool

from flows.errors import TurnError
from flows.store import relay
from flows.store.database import Database
from flows.store.relay import Live
from service.agui import wire

POLL_SECONDS = 0.15
QUIET_POLL_SECONDS = 0.6
"""How often the store is asked for wishes while nobody follows a run, which is nearly always."""


@dataclass
class _Held:
    events: list[bytes]
    cancel: Callable[[], None]
    published: int = 0


class LiveRuns:
    """A run's events go to the store only once somebody follows it, so that most turns pay nothing for this."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._here: dict[Live, _Held] = {}
        self._obeying: asyncio.Task[None] | None = None

    def add(self, live: Live, events: list[bytes], cancel: Callable[[], None]) -> None:
        self._here[live] = _Held(events, cancel)
        if self._obeying is None or self._obeying.done():
            self._obeying = asyncio.create_task(self._obey_wishes())

    async def remove(self, live: Live) -> None:
        if self._here.pop(live).published:
            with suppress(TurnError):
                await run_in_threadpool(relay.forget_ended, self._db)

    async def stop(self, live: Live) -> None:
        if held := self._here.get(live):
            held.cancel()
        else:
            await run_in_threadpool(relay.wish, self._db, live, "stop")

    async def follow(self, live: Live) -> AsyncIterator[bytes]:
        """The run's events from its first. They end when the turn does, with no last event: the thread has the rest."""
        with suppress(TurnError):
            await run_in_threadpool(relay.wish, self._db, live, "follow")
            seen, spoke = 0, time.monotonic()
            while (batches := await run_in_threadpool(relay.read, self._db, live, seen)) is not None:
                if batches or time.monotonic() - spoke > wire.KEEP_ALIVE_SECONDS:
                    seen, spoke = batches[-1][0] if batches else seen, time.monotonic()
                    yield b"".join(data for _, data in batches) or wire.KEEP_ALIVE
                await asyncio.sleep(POLL_SECONDS)

    async def _obey_wishes(self) -> None:
        while True:
            is_followed = any(held.published for held in self._here.values())
            await asyncio.sleep(POLL_SECONDS if is_followed else QUIET_POLL_SECONDS)
            if not self._here:
                return
            with suppress(TurnError):
                wishes = await run_in_threadpool(relay.wishes, self._db, list(self._here))
                for live, wish in wishes.items():
                    if (held := self._here.get(live)) and wish == "stop":
                        held.cancel()
                    elif held and (new := held.events[held.published :]):
                        count = held.published + len(new)
                        await run_in_threadpool(relay.publish, self._db, live, count, b"".join(new))
                        held.published = count
