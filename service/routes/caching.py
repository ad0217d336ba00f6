"""A file that does not change while the server runs."""

import gzip
import hashlib

from fastapi import Request, Response


class CachedFile:
    """Browsers keep it but ask after it each time, so that an upgrade never leaves an old one in use."""

    def __init__(self, content: bytes, mime: str, headers: dict[str, str]) -> None:
        self._plain, self._packed, self._mime = content, gzip.compress(content, 6), mime
        self._tag = f'W/"{hashlib.sha256(content).hexdigest()[:16]}"'
        self._headers = headers | {"Cache-Control": "no-cache", "ETag": self._tag, "Vary": "Accept-Encoding"}

    def response(self, request: Request) -> Response:
        if self._tag in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=self._headers)
        if "gzip" in request.headers.get("accept-encoding", ""):
            return Response(self._packed, media_type=self._mime, headers=self._headers | {"Content-Encoding": "gzip"})
        return Response(self._plain, media_type=self._mime, headers=self._headers)
