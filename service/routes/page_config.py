"""What the built-in page needs to know about this server."""

from fastapi import APIRouter, Request, Response

from renderers.widget import Json
from service.access.sessions import COOKIE

router = APIRouter()


@router.get("/config")
async def config(request: Request, response: Response) -> Json:
    settings, model = request.app.state.settings, request.app.state.assistant.model
    response.headers["cache-control"] = "no-store"
    return {
        **request.app.state.assistant.page,
        "model": {"name": model.name, **model.status()},
        "user": request.state.user.name if COOKIE in request.cookies else None,
        "visitorKeys": settings.visitor_keys,
        "mapTiles": settings.map_tiles,
    }
