"""Reads the settings, opens what they name, and says who will route and answer."""

import logging
import sys

from sqlalchemy import make_url

from flows.assistant import Assistant
from flows.errors import TurnError
from service import assistant, settings


def start() -> tuple[settings.Settings, Assistant]:
    log = logging.getLogger("touchable")
    log.handlers = [logging.StreamHandler()]
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger("crewai.flow.runtime").setLevel(logging.CRITICAL)  # it would log errors that quote the thread
    chosen = settings.load()
    try:
        built = assistant.build(chosen)
    except TurnError as error:
        sys.exit(str(error))
    store = make_url(chosen.database_url).set(query={})
    log.info("Model: %s. Router: %s. Threads: %s", built.model.name, built.router.name, store)
    return chosen, built
