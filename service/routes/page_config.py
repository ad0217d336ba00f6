"""What the built-in page needs to know about this server."""

from fastapi import APIRouter, Request, Response

from renderers.widget import Json
from service.access.gate import identity
from service.access.sessions import COOKIE

router = APIRouter()


@router.get("/config")
async def config(request: Request, response: Response) -> Json:
    settings, assistant = request.app.state.settings, request.app.state.assistant
    response.headers["cache-control"] = "no-store"
    return {
        **assistant.page,
        "model": {"name": assistant.model_name, **assistant.model_status()},
        "user": request.state.user.name if COOKIE in request.cookies else None,
        "identity": identity(request.state.user),
        "visitorKeys": settings.visitor_keys,
        "mapTiles": settings.map_tiles,
    }
