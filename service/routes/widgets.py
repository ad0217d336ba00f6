"""Serves each form's frame, and turns a spec into a file."""

from collections.abc import Callable
from functools import cache
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from renderers import forms
from renderers.check import check
from renderers.output import document
from renderers.output.export import Format, export
from renderers.widget import Context, Json, SpecError
from service.routes.caching import CachedFile

router = APIRouter()


class ExportRequest(BaseModel):
    spec: Json
    format: Format
    state: Json | None = None


@router.get("/frames/{form}", response_class=Response)
def frame(form: str, request: Request) -> Response:
    """A form's runtime, with no data in it."""
    if form not in forms.NAMES:
        return JSONResponse({"code": "NOT_FOUND", "message": f"The forms are {', '.join(forms.NAMES)}."}, 404)
    return _frame(form).response(request)


@router.post("/export", response_class=Response)
def save(body: ExportRequest, request: Request) -> Response:
    """A spec as a file, with its controls as `state` left them."""
    tokens = request.app.state.assistant.theme
    return as_file(lambda: export(check(body.spec, Context()), body.format, body.state, tokens))


def as_file(make: Callable[[], tuple[str, str, bytes]]) -> Response:
    try:
        name, mime, content = make()
    except SpecError as error:
        return refusal(error)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
        "Content-Security-Policy": "sandbox",
    }
    return Response(content, media_type=mime, headers=headers)


def refusal(error: SpecError) -> Response:
    return JSONResponse({"code": "SPEC_INVALID", "message": str(error).encode(errors="replace").decode()}, 422)


@cache
def _frame(form: str) -> CachedFile:
    headers = {
        "Content-Security-Policy": f"{document.policy(form)}; sandbox allow-scripts",
        "Connection-Allowlist": "()",  # the policy stops requests, but not the connections that Chromium warms up
    }
    return CachedFile(document.frame(form).encode(), "text/html", headers)
