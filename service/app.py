"""The web application around the conversation."""

from importlib.metadata import version

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware.cors import CORSMiddleware

from flows.assistant import Assistant
from flows.errors import Code, TurnError
from service import model_choice, monitoring
from service.access import allowance, sessions
from service.access.gate import Gate, origins
from service.agui.bridge import AroundBridge
from service.agui.live import LiveRuns
from service.mcp.endpoint import McpEndpoint
from service.routes import (
    answers,
    choose_model,
    file_preview,
    key_check,
    links,
    notes,
    page,
    page_config,
    passages,
    restoring,
    threads,
    widgets,
)
from service.settings import Settings


def create_app(settings: Settings, assistant: Assistant) -> FastAPI:
    """Everything but the endpoint at `/conversation` itself, which the caller registers."""
    app = FastAPI(title="Touchable", version=version("touchable"), docs_url=None, redoc_url=None)
    app.router.add_route("/mcp", McpEndpoint(), ["POST"])  # type: ignore[arg-type]
    app.state.settings, app.state.assistant = settings, assistant
    app.state.sessions = sessions.Sessions(assistant.threads.db, settings)
    app.state.choice = model_choice.load() if model_choice.is_open(settings) else None
    app.state.recomputations = allowance.Recomputations()
    app.state.live = live = LiveRuns(assistant.threads.db)
    for module in (
        page,
        page_config,
        widgets,
        answers,
        restoring,
        threads,
        links,
        notes,
        passages,
        sessions,
        key_check,
        choose_model,
        file_preview,
        monitoring,
    ):
        app.router.routes += module.router.routes  # `include_router` would build each route a second time
    app.add_exception_handler(RequestValidationError, _invalid)  # type: ignore[arg-type]

    # A request meets these from the last to the first.
    app.add_middleware(threads.EscapedIds)
    app.add_middleware(AroundBridge, path="/conversation", settings=settings, live=live)
    app.add_middleware(Gate, settings=settings, sessions=app.state.sessions)
    if allowed := origins(settings):
        app.add_middleware(
            CORSMiddleware,
            allow_origins=allowed,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["content-disposition"],
        )
    return app


def _invalid(request: Request, error: RequestValidationError) -> Response:
    """FastAPI's own reply quotes the input, be it a password or text that cannot be encoded."""
    first = error.errors()[0]
    raise TurnError(Code.BAD_REQUEST, ascii(f"{'.'.join(map(str, first['loc']))}: {first['msg']}")[1:-1])
