"""The event loop on which every turn talks to its providers.

CrewAI gives each turn a loop of its own and closes it afterwards, and connections would close with it.
"""

import asyncio
import sys
import threading
from collections.abc import Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

T = TypeVar("T")

_loop = new_event_loop()
threading.Thread(target=_loop.run_forever, name="touchable-providers", daemon=True).start()


def submit(work: Coroutine[Any, Any, T]) -> Future[T]:
    """Starts `work` with the caller's context variables, through which CrewAI finds the turn's event stream."""
    return asyncio.run_coroutine_threadsafe(work, _loop)
