"""Read-only links: make, list and revoke one's own, and open or continue anyone's."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import BaseModel
from pydantic_core import to_json

from flows.delivery.recorder import messages_of
from flows.errors import Code, TurnError
from flows.sharing import audience, copy
from flows.store import links, rates
from flows.store.links import About, Link
from renderers.widget import Json
from service import limits
from service.access.allowance import caller_of
from service.routes.threads import Controls, Owner, Store, defuse
from service.run_input import is_id

router = APIRouter(prefix="/links")


class Wanted(BaseModel):
    thread: str
    answer: str | None = None
    """The id of one of an answer's messages. With none, the link is to the whole thread."""
    files: bool = False


def _id(link_id: str) -> str:
    if not is_id(link_id):
        raise TurnError(Code.LINK_GONE)
    return link_id


def _opened(request: Request, link_id: Annotated[str, Depends(_id)], _: Owner) -> Link:
    return copy.opened(request.app.state.assistant, request.state.user, link_id)


def _spend(request: Request, store: Store) -> None:
    rates.spend(store.db, f"copies by {caller_of(request, request.app.state.settings)}", limits.COPIES_A_MINUTE)


Opened = Annotated[Link, Depends(_opened)]


@router.post("", status_code=201, dependencies=[Depends(_spend)])
def make_link(request: Request, wanted: Wanted, _: Owner) -> Json:
    if not is_id(wanted.thread):
        raise TurnError(Code.NOT_FOUND)
    link = copy.make(request.app.state.assistant, request.state.user, wanted.thread, wanted.answer, files=wanted.files)
    return _listed(request, link.id, wanted.thread, link.added, link.about)


@router.get("")
def list_links(request: Request, response: Response, store: Store, owner: Owner) -> list[Json]:
    response.headers["cache-control"] = "no-store"
    return [_listed(request, *one) for one in links.of(store.db, owner)]


@router.delete("/{link_id}", status_code=204)
def revoke_link(store: Store, owner: Owner, link_id: Annotated[str, Depends(_id)]) -> None:
    with store.db.begin() as connection:
        if not links.revoke(connection, owner, link_id):
            raise TurnError(Code.LINK_GONE)


@router.get("/{link_id}")
def open_link(link: Opened, as_written: bool = False) -> Response:
    messages: list[Json] = []
    for entry in copy.said(link):
        is_question = entry.body["role"] == "user"
        messages += (
            [copy.without_files(entry)]
            if is_question
            else messages_of(entry.body["id"], copy.answer_of(link, entry), ())
        )
    if not as_written:
        defuse(messages)
    shown = {"title": link.about["title"], "made": _time(link.added), "controls": link.fixed["controls"]}
    return Response(to_json(shown | {"messages": messages}), 200, {"cache-control": "no-store"}, "application/json")


@router.post("/{link_id}/continue", status_code=201, dependencies=[Depends(_spend)])
def continue_link(request: Request, link: Opened, moved: list[Controls] | None = None) -> Json:
    states = {controls.widget: controls.bounded() for controls in moved or ()}
    return {"thread": copy.continued(request.app.state.assistant, request.state.user, link, states)}


def _listed(request: Request, link_id: str, thread_id: str, added: int, about: About) -> Json:
    groups = audience.groups_needed(request.app.state.assistant, about["origins"])
    described: Json = {"title": about["title"], "whole": about["whole"], "files": about["files"], "groups": groups}
    described["ownRows"] = any("values" in origin for origin in about["origins"])
    return {"id": link_id, "thread": thread_id, "made": _time(added)} | described


def _time(milliseconds: int) -> datetime:
    return datetime.fromtimestamp(milliseconds / 1000, UTC)
