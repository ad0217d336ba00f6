"""How a turn waits for the providers' event loop: until its deadline, or until it is stopped."""

import asyncio
import time
from collections.abc import Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, TypeVar

from flows import loop
from flows.errors import Code, TurnError
from sources.workers import Jobs

T = TypeVar("T")

LONGEST_TURN = 1200


class Waiter:
    def __init__(self) -> None:
        self._deadline = time.monotonic() + LONGEST_TURN
        self.jobs = Jobs()
        self._work: Future[Any] | None = None

    def wait(self, work: Coroutine[Any, Any, T]) -> T:
        return self.result(self.start(work))

    def start(self, work: Coroutine[Any, Any, T]) -> Future[T]:
        async def in_time() -> T:
            async with asyncio.timeout(self._deadline - time.monotonic()):
                return await work

        self._work = future = loop.submit(in_time())
        if self.jobs.are_cancelled:
            future.cancel()
        return future

    def result(self, future: Future[T]) -> T:
        try:
            return future.result()
        except CancelledError:
            raise TurnError(Code.CANCELLED) from None
        except TimeoutError:
            raise TurnError(Code.TURN_TIMEOUT) from None

    def require_wanted(self) -> None:
        if self.jobs.are_cancelled:
            raise TurnError(Code.CANCELLED)

    def cancel(self) -> None:
        """May be called from any thread."""
        self.jobs.cancel()
        if self._work:
            self._work.cancel()
