"""Lets the person at this machine choose its model from the page."""

import asyncio

from fastapi import APIRouter, Depends, Request

from flows import loop
from flows.errors import Code, TurnError
from renderers.widget import Json
from service import assistant, model_choice
from service.access.gate import origins
from service.model_choice import Choice


def _require_open(request: Request) -> None:
    settings = request.app.state.settings
    if not model_choice.is_open(settings):
        raise TurnError(Code.FORBIDDEN, "this server's settings name its model")
    if request.headers.get("origin") in origins(settings):  # another site may ask, but not say where questions go
        raise TurnError(Code.FORBIDDEN, "only this server's own page chooses its model")


router = APIRouter(dependencies=[Depends(_require_open)])


@router.get("/model")
async def offers() -> Json:
    return await model_choice.offers()


@router.put("/model", status_code=204)
async def choose(choice: Choice, request: Request) -> None:
    await asyncio.wrap_future(loop.submit(assistant.choose(choice, request.app.state.settings)))
    if (model := assistant.current(request.app.state).model) and model.status()["state"] == "failed":
        request.app.state.choice = None  # the same choice again is a wish to try again
        assistant.current(request.app.state)
