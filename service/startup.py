"""Reads the settings, opens what they name, and says who will route and answer."""

import atexit
import gc
import logging
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from service.settings import Settings, load

if TYPE_CHECKING:
    from flows.assistant import Assistant

PATIENCE_SECONDS = 3
_until_exit = ExitStack()
atexit.register(_until_exit.close)


@contextmanager
def starting(*, is_server: bool = False) -> Iterator[tuple[Settings, "Assistant"]]:
    """The block imports CrewAI and makes the Flow. Only a server starts before its documents are read."""
    settings = load()
    log = logging.getLogger("touchable")
    log.handlers, log.propagate = [logging.StreamHandler()], False
    log.setLevel(logging.INFO)
    logging.getLogger("crewai.flow.runtime").setLevel(logging.CRITICAL)  # it would log errors that quote the thread

    gc.disable()  # nearly all that the libraries make lives for ever
    try:
        from flows.errors import TurnError
        from service.assistant import build
        from service.team.team_file import TeamFileError

        try:
            assistant = build(settings, PATIENCE_SECONDS if is_server else None)
        except (TurnError, TeamFileError) as error:
            sys.exit(str(error))
        store = assistant.threads.db.engine.url.set(query={})
        log.info("Model: %s. Router: %s. Threads: %s", assistant.model_name, assistant.router.name, store)
        if not assistant.model:
            log.info("No model is set, so rules answer. Add one in the page, or with `touchable model choose`.")
        yield settings, assistant

        from crewai.events import crewai_event_bus

        # CrewAI's own listeners only draw console panels and report usage. The bridge does not go through them.
        _until_exit.enter_context(crewai_event_bus.scoped_handlers())
        gc.freeze()
    finally:
        gc.enable()
