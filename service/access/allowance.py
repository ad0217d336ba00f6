"""How much each caller may ask, so that nobody can spend the operator's credit without bound."""

import asyncio
import threading
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

from starlette.requests import HTTPConnection

from flows.errors import Code, TurnError
from flows.request import Request
from flows.store import rates
from flows.store.database import Database
from service import limits, run_input
from service.settings import Settings, is_loopback

DAY = 86_400
START_SECONDS, QUEUE_SECONDS = 0.1, 1.0
"""The longest that a turn holds its caller's next one back, and that a turn is held back in all."""


class Recomputations:
    """Each replica counts its own. The store would wait for its disk at every move of a slider."""

    def __init__(self) -> None:
        self._minute, self._used, self._lock = 0, Counter[str](), threading.Lock()

    def spend(self, caller: str) -> None:
        minute, second = divmod(int(time.time()), 60)
        with self._lock:
            if minute != self._minute:
                self._minute, self._used = minute, Counter()
            self._used[caller] += 1
            if self._used[caller] > (most := limits.RECOMPUTATIONS_A_MINUTE):
                raise TurnError(Code.RATE_LIMITED, f"the limit is {most}", retry_after=60 - second)


class Starts:
    """Turns share one core equally. So each caller's start one by one, or many at once would hold up everyone else."""

    def __init__(self) -> None:
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def in_turn(self, caller: str) -> AsyncIterator[Callable[[], None]]:
        """Gives what to call once the turn has started."""
        lock, is_held = self._locks.setdefault(caller, asyncio.Lock()), False
        with suppress(TimeoutError):
            async with asyncio.timeout(QUEUE_SECONDS):
                is_held = await lock.acquire()

        def let_go() -> None:
            nonlocal is_held
            if is_held:
                is_held = False
                lock.release()

        alarm = asyncio.get_running_loop().call_later(START_SECONDS, let_go)
        try:
            yield let_go
        finally:
            alarm.cancel()
            let_go()


def address_of(http: HTTPConnection, settings: Settings) -> str:
    """Where a request came from. A header is believed only if the operator has said that a proxy sets it."""
    if settings.address_header and (named := http.headers.getlist(settings.address_header)):
        return named[-1].rpartition(",")[2].strip()[: limits.ID_CHARACTERS]  # a proxy adds its word last
    host = http.client.host if http.client else ""
    # Uvicorn puts X-Forwarded-For in the address's place, and a plain proxy passes on what the browser made up.
    return "a proxy" if "x-forwarded-for" in http.headers or is_loopback(host) else host


def caller_of(http: HTTPConnection, settings: Settings) -> str:
    """Visitors can drop their cookie, and callers can name nobody, so those count by address."""
    name = http.state.user.name
    return f"user {name}" if name and not http.state.is_visitor else f"address {address_of(http, settings)}"


def spend_turn(db: Database, settings: Settings, http: HTTPConnection, request: Request) -> None:
    """Counts one turn against the caller's limits, or refuses it."""
    on_the_house = http.state.is_visitor and "x-openai-api-key" not in http.headers
    if on_the_house:
        run_input.check_size(request, limits.VISITOR_CHARACTERS, with_state=True)
    usual = limits.VISITOR_RATE if on_the_house else limits.DEPLOYED_RATE if settings.is_deployment else None
    if rate := settings.rate_limit or usual:
        rates.spend(db, caller_of(http, settings), rate)
    if on_the_house and (wait := rates.count(db, "visitors", settings.visitor_turns, DAY)):
        raise TurnError(Code.BUDGET_SPENT, retry_after=wait)
