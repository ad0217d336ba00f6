"""What Open Intelligent UI asks before the first turn: whether a visitor needs keys, and whether they work."""

import asyncio

from fastapi import APIRouter, Request
from fastapi.responses import JSONResponse

from flows import loop
from flows.errors import Code, TurnError
from flows.routing.probe import try_model, try_router
from service.assistant import for_visitor

router = APIRouter()

_CODES = {Code.MODEL_AUTH: "openai_invalid", Code.MODEL_NOT_FOUND: "openai_invalid", Code.ROUTER_AUTH: "jev_invalid"}


@router.get("/conversation/credentials/status")
async def status(request: Request) -> dict[str, bool]:
    return {"required": request.app.state.settings.lacks_key}


@router.post("/conversation/credentials/validate")
async def validate(request: Request) -> JSONResponse:
    if "x-openai-api-key" not in request.headers:  # or anyone could have the operator's key tried, at a cost
        raise TurnError(Code.invalid_keys)
    assistant = for_visitor(request.app.state.assistant, request.app.state.settings, request.headers)
    assert assistant.model, "a server that takes keys has a model"
    try:
        await asyncio.wrap_future(loop.submit(try_model(assistant.model)))
        if "x-jev-api-key" in request.headers:
            await asyncio.wrap_future(loop.submit(try_router(assistant.router, assistant.model)))
    except TurnError as error:
        return JSONResponse({"code": _CODES.get(error.code, "provider_unavailable"), "message": str(error)}, 400)
    return JSONResponse({"ok": True})
