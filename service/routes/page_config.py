"""What the built-in page needs to know about this server."""

from fastapi import APIRouter, Request, Response

from flows.models.agent import Agent
from renderers.widget import Json
from service import model_choice
from service.access.gate import identity
from service.access.sessions import COOKIE
from service.assistant import current

router = APIRouter()


@router.get("/config")
async def config(request: Request, response: Response) -> Json:
    settings, assistant = request.app.state.settings, current(request.app.state)
    status = assistant.model_status()
    is_lacking = not assistant.model or status["state"] == "failed"
    choice = {"offer" if is_lacking else "chosen": True} if model_choice.is_open(settings) else {}
    is_agent = isinstance(assistant.model, Agent)  # our starters and its address mean nothing in another's product
    response.headers["cache-control"] = "no-store"
    return {
        **assistant.page,
        **({"starters": []} if is_agent and not assistant.page.get("starters") else {}),
        "model": {"name": "" if is_agent else assistant.model_name, **status, **choice},
        "user": request.state.user.name if COOKIE in request.cookies else None,
        "identity": identity(request.state.user),
        "visitorKeys": settings.visitor_keys,
        "mapTiles": settings.map_tiles,
    }
