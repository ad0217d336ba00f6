"""The chat page at `/`, the elements for other pages, and their static files."""

from functools import cache
from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response

from renderers import bundles
from service.routes.caching import CachedFile

STATIC = Path(__file__).parent.parent / "static"
LIBRARIES = ("maths.js", "code.js", "live.js")
"""The page loads each when it first needs it. Saved answers use them too, so they are built beside the widgets."""
TYPES = {
    "page.js": "text/javascript",
    "page.css": "text/css",
    "embed.js": "text/javascript",
    "embed.css": "text/css",
    **dict.fromkeys(LIBRARIES, "text/javascript"),
    "maths.css": "text/css",
    "logo.svg": "image/svg+xml",
    "licences.txt": "text/plain",
}

PICTURE_HOSTS = (
    "https://tile.openstreetmap.org https://*.wikipedia.org https://thumb.wikimedia.org https://upload.wikimedia.org"
)
"""Where the page fetches a map's tiles and photos, once a person or the operator has allowed it."""

HEADERS = {
    # `frame-src` also stops a widget's frame from navigating itself to another site.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src data:; "
        "frame-src 'self'; "
        f"connect-src 'self' {PICTURE_HOSTS}; base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cache-Control": "no-cache",
}

DOCUMENT = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<title>Touchable</title>
<link rel="icon" href="static/logo.svg">
<link rel="stylesheet" href="static/page.css">
<script defer src="static/page.js"></script>
</head>
<body></body>
</html>
"""

router = APIRouter(include_in_schema=False)


@router.get("/")
def page() -> Response:
    return Response(DOCUMENT, media_type="text/html", headers=HEADERS)


@router.get("/embed.js")
def embed(request: Request) -> Response:
    return _file("embed.js").response(request)


@router.get("/static/{name}")
def static(name: str, request: Request) -> Response:
    if name not in TYPES:
        raise HTTPException(404)
    return _file(name).response(request)


@cache
def _file(name: str) -> CachedFile:
    folder = bundles.STATIC if name in (*LIBRARIES, "maths.css") else STATIC
    # Any page may load these, so that an element whose origin is not allowed can say so.
    return CachedFile((folder / name).read_bytes(), TYPES[name], HEADERS | {"Access-Control-Allow-Origin": "*"})
