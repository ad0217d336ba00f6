"""Who may ask. Every request passes here, and leaves with its user or with a refusal."""

import hmac
import secrets
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.routing import get_route_path  # type: ignore[attr-defined]
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from flows.errors import Code, TurnError
from flows.request import LOCAL_USER, User
from flows.store.thread import digest
from service import limits, monitoring
from service.access.refusal import refusal
from service.access.sessions import Sessions
from service.agui.run_input import is_id
from service.settings import Settings, is_loopback

PUBLIC = ("", "static", "frames", "session", "healthz", "readyz")
"""First path segments that hold nothing of anyone's."""
VISITOR_COOKIE = "touchable_visitor"


def origins(settings: Settings) -> list[str]:
    return [origin.strip().rstrip("/") for origin in settings.origins.split(",") if origin.strip()]


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, sessions: Sessions) -> None:
        self.app = app
        self._settings = settings
        self._sessions = sessions
        self._origins = origins(settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        http = HTTPConnection(scope)
        try:
            self._check_address(http)
            if (segment := get_route_path(scope).lstrip("/").partition("/")[0]) not in ("", "static", "frames"):
                self._check_origin(http)
            if segment not in PUBLIC:
                http.state.user = await self._identify(http)
            elif segment == "" and self._settings.open_to_anyone and VISITOR_COOKIE not in http.cookies:
                send = _giving_cookie(send)
            await self.app(scope, limits.bounded(scope, receive), send)
        except TurnError as error:
            monitoring.refusals.labels(error.code.name).inc()
            await refusal(error)(scope, receive, send)

    def _check_address(self, http: HTTPConnection) -> None:
        """A foreign Host is how a web page reaches a server on its visitor's own machine."""
        if self._settings.is_deployment:
            return
        address, port = http.scope.get("server") or ("", None)
        if port is not None and not is_loopback(address):
            raise TurnError(Code.FORBIDDEN, "without TOUCHABLE_TOKEN only this machine is served")
        if not is_loopback(_split(f"//{http.headers.get('host', '')}")[0]):
            raise TurnError(Code.FORBIDDEN, "without TOUCHABLE_TOKEN the Host must be localhost")

    def _check_origin(self, http: HTTPConnection) -> None:
        origin = http.headers.get("origin")
        if origin is None or origin in self._origins or http.headers.get("sec-fetch-site") == "same-origin":
            return
        forwarded = http.headers.get("x-forwarded-host") if self._settings.is_deployment else None
        if not _split(origin)[0] or _split(origin) != _split(f"//{forwarded or http.headers.get('host')}"):
            raise TurnError(Code.FORBIDDEN, "the page's origin is not this server, nor in TOUCHABLE_ORIGINS")

    async def _identify(self, http: HTTPConnection) -> User:
        settings = self._settings
        scheme, _, bearer = http.headers.get("authorization", "").partition(" ")
        token = settings.token.get_secret_value().encode() if settings.token else None
        has_token = (
            bool(token) and scheme.lower() == "bearer" and hmac.compare_digest(bearer.encode("latin-1"), token or b"")
        )
        http.state.is_trusted = has_token or not settings.is_deployment
        http.state.is_visitor = False
        if http.state.is_trusted:
            return self._named(http) or (User("") if has_token else LOCAL_USER)
        if user := await run_in_threadpool(self._sessions.user, http.cookies):
            return user
        if not settings.open_to_anyone:
            raise TurnError(Code.SIGN_IN_REQUIRED)
        http.state.is_visitor = True
        visitor = http.cookies.get(VISITOR_COOKIE)
        return User(f"visitor:{digest(visitor)}" if visitor else "")

    def _named(self, http: HTTPConnection) -> User | None:
        names = http.headers.getlist(self._settings.user_header)
        if not any(names):
            return None
        name, groups = (
            text.encode("latin-1").decode(errors="surrogateescape")
            for text in (names[0], http.headers.get(self._settings.groups_header, ""))
        )
        if len(names) > 1 or not is_id(name):  # two would mean that a proxy has passed on the browser's own
            raise TurnError(Code.BAD_REQUEST, f"send one {self._settings.user_header} header, in UTF-8")
        return User(name, frozenset(group.strip() for group in groups.split(",") if group.strip()))


def _split(url: str) -> tuple[str, int | None]:
    try:
        parts = urlsplit(url)
        return parts.hostname or "", parts.port
    except ValueError:
        return "", None


def _giving_cookie(send: Send) -> Send:
    cookie = f"{VISITOR_COOKIE}={secrets.token_urlsafe()}; Max-Age=31536000; Path=/; HttpOnly; SameSite=Lax"

    async def with_cookie(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [*message["headers"], (b"set-cookie", cookie.encode())]
        await send(message)

    return with_cookie
