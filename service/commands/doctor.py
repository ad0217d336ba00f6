import logging
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

import click


@click.command()
def command() -> None:
    """Try each configured part, and say what is wrong. It asks the model for a widget, a query and a tool call."""
    failed = False
    for name, attempt in _parts():
        try:
            click.echo(f"ok      {name}{attempt() or ''}")
        except Exception as error:  # whatever goes wrong is the finding
            failed = True
            click.echo(f"FAILED  {name}: {error}")
    sys.exit(failed)


def _parts() -> Iterator[tuple[str, Callable[[], str | None]]]:
    from sqlalchemy import make_url

    from flows import loop
    from flows.routing import probe
    from flows.store import rates
    from renderers import forms
    from renderers.check import check
    from renderers.output import document
    from renderers.widget import Context
    from service import assistant
    from service.settings import load
    from service.team.lookup import open_team

    settings = load()
    model, router = assistant.open_model(settings), assistant.open_router(settings)

    answering = []

    def widgets() -> None:
        for form in forms.NAMES:
            document.frame(form)
        spec = {"inputs": [{"name": "a", "label": "a", "value": 1, "min": 0, "max": 2}]}
        check(spec | {"form": "calculator", "outputs": [{"name": "b", "label": "b", "formula": "a+1"}]}, Context())

    def answers() -> str | None:
        if model is None:
            return ": none is set, so the rules answer"
        if settings.lacks_key:
            return ": not tried, since visitors bring the keys"
        while model.status()["state"] == "loading":
            time.sleep(0.2)
        if model.status()["state"] == "failed":
            raise RuntimeError(model.status().get("detail"))
        loop.submit(probe.try_model(model)).result()
        answering.append(model)
        return None

    yield "settings", lambda: None
    store = make_url(settings.database_url).set(query={})
    yield f"thread store {store}", lambda: rates.spend(assistant.open_database(settings), "doctor", sys.maxsize)
    yield "config file, with its sources, tools and templates", lambda: f": {open_team(settings.config).file.name}"
    yield "widgets and formula engine", widgets
    yield f"model {model.name}" if model else "model", answers
    if model and router.name != "model":
        yield f"router {router.name}", lambda: loop.submit(probe.try_router(router, model)).result()
    if not answering:
        return

    from flows.assistant import Assistant
    from flows.store.threads import Threads
    from service.evaluation import abilities

    logging.getLogger("crewai.flow.runtime").setLevel(logging.CRITICAL)  # it would repeat each failure
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:  # keeps trials out of people's threads
        database = assistant.open_database(
            settings.model_copy(update={"database_url": f"sqlite:///{scratch}/trials.db"})
        )
        bare = Assistant(model, router, Threads(database, None), settings.history_characters)
        for name, ability in abilities.ALL.items():
            yield f"  {name}", partial(ability, bare)
