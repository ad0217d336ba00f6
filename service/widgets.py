"""Serves each form's frame, and turns a spec into a file."""

import gzip
import hashlib
from functools import cache
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Header, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from renderers import document, forms
from renderers.check import check
from renderers.export import Format, export
from renderers.widget import Context, Json, SpecError

router = APIRouter()


class ExportRequest(BaseModel):
    spec: Json
    format: Format
    state: Json | None = None


@router.get("/frames/{form}", response_class=Response)
def frame(
    form: str, if_none_match: Annotated[str, Header()] = "", accept_encoding: Annotated[str, Header()] = ""
) -> Response:
    """A form's runtime, with no data in it."""
    if form not in forms.NAMES:
        return JSONResponse({"code": "NOT_FOUND", "message": f"The forms are {', '.join(forms.NAMES)}."}, 404)
    plain, packed, tag = _frame(form)
    headers = {
        "Content-Security-Policy": f"{document.policy(form)}; sandbox allow-scripts",
        "Cache-Control": "no-cache",  # kept, but asked after, so that an upgrade never leaves an old runtime in use
        "ETag": tag,
        "Vary": "Accept-Encoding",
    }
    if tag in if_none_match:
        return Response(status_code=304, headers=headers)
    if "gzip" in accept_encoding:
        return Response(packed, media_type="text/html", headers=headers | {"Content-Encoding": "gzip"})
    return Response(plain, media_type="text/html", headers=headers)


@router.post("/export", response_class=Response)
def save(request: ExportRequest) -> Response:
    """A spec as a file, with its controls as `state` left them."""
    try:
        name, mime, content = export(check(request.spec, Context()), request.format, request.state)
    except SpecError as error:
        return JSONResponse({"code": "SPEC_INVALID", "message": str(error).encode(errors="replace").decode()}, 422)
    headers = {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name)}",
        "Content-Security-Policy": "sandbox",
    }
    return Response(content, media_type=mime, headers=headers)


@cache
def _frame(form: str) -> tuple[bytes, bytes, str]:
    plain = document.frame(form).encode()
    return plain, gzip.compress(plain, 6), f'W/"{hashlib.sha256(plain).hexdigest()[:16]}"'
