"""Filters a dashboard, shows the rows behind a mark, and saves it. The caller's groups decide each time."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field
from pydantic_core import to_json

from flows.dashboards import stored
from flows.dashboards.narrowing import Dashboard, Lost, Narrowed, Value
from flows.errors import Code, TurnError
from renderers.output.export import Format, export
from renderers.widget import Json, SpecError
from service.routes.threads import Id, Line, Owner, Store
from service.routes.widgets import as_file

router = APIRouter(prefix="/threads")


class Mark(BaseModel):
    tile: Annotated[int, Field(ge=1)]
    value: Value


class Asked(BaseModel):
    widget: Line
    narrowed: Narrowed = {}
    behind: Mark | None = None


class Saving(BaseModel):
    widget: Line
    format: Format
    state: Json = {}


@contextmanager
def _opened(request: Request, store: Store, owner: str, thread_id: str, widget_id: str) -> Iterator[Dashboard]:
    try:
        yield stored.opened(request.app.state.assistant, request.state.user, store.find(owner, thread_id), widget_id)
    except Lost as error:
        raise TurnError(Code.FORBIDDEN, str(error)) from None
    except SpecError as error:
        raise TurnError(Code.BAD_REQUEST, str(error).splitlines()[0]) from None


@router.post("/{thread_id:path}/dashboard")
def filter_dashboard(request: Request, store: Store, owner: Owner, thread_id: Id, asked: Asked) -> Response:
    """A dashboard's `tiles` under some filters, or the `rows` behind one mark."""
    with _opened(request, store, owner, thread_id, asked.widget) as dashboard:
        if mark := asked.behind:
            reply: Json = {"rows": dashboard.rows_behind(asked.narrowed, mark.tile - 1, mark.value).compiled}
        else:
            reply = {"tiles": [one.view(dashboard.language) for one in dashboard.results(asked.narrowed)]}
    return Response(to_json(reply), 200, {"cache-control": "no-store"}, "application/json")


@router.post("/{thread_id:path}/dashboard/export")
def save_dashboard(request: Request, store: Store, owner: Owner, thread_id: Id, saving: Saving) -> Response:
    """A dashboard as a file, with its filters as `state` left them."""
    with _opened(request, store, owner, thread_id, saving.widget) as dashboard:
        widget = stored.for_file(dashboard, saving.state, saving.format)
    return as_file(lambda: export(widget, saving.format, saving.state, request.app.state.assistant.theme))
