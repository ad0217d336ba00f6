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
from service import limits, monitoring
from service.access import peer
from service.access.refusal import refusal
from service.access.sessions import Sessions
from service.access.tokens import Tokens
from service.run_input import is_id
from service.settings import Settings, is_loopback
from sources.digest import digest

FILES = ("", "embed.js", "static", "frames")
PUBLIC = (*FILES, "session", "healthz", "readyz")
"""First path segments that hold nothing of anyone's."""
VISITOR_COOKIE = "touchable_visitor"
EXPECTED_USER = "x-touchable-expect"
"""The header in which a page says whose threads it is showing, as `identity` gave it."""
FORWARDING = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip")


def identity(user: User) -> str:
    return digest(["user", user.name])


def origins(settings: Settings) -> list[str]:
    return [origin.strip().rstrip("/") for origin in settings.origins.split(",") if origin.strip()]


class Gate:
    def __init__(self, app: ASGIApp, settings: Settings, sessions: Sessions) -> None:
        self.app = app
        self._settings = settings
        self._sessions = sessions
        self._origins = origins(settings)
        self._tokens = Tokens(settings) if settings.jwt_secret or settings.jwks_url else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        http = HTTPConnection(scope)
        try:
            self._check_address(http)
            if (segment := get_route_path(scope).lstrip("/").partition("/")[0]) not in FILES:
                self._check_origin(http)
            if segment not in PUBLIC:
                http.state.user = user = await self._identify(http)
                if (expected := http.headers.get(EXPECTED_USER)) and expected != identity(user):
                    raise TurnError(Code.USER_CHANGED)
            elif segment == "" and self._settings.open_to_anyone and VISITOR_COOKIE not in http.cookies:
                send = _giving_cookie(send)
            most = limits.HISTORY_BYTES if get_route_path(scope) == "/conversation" else limits.BODY_BYTES
            await self.app(scope, limits.bounded(scope, receive, most), send)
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
        if not settings.is_deployment:
            await _require_owner(http)
        http.state.is_trusted = has_token or not settings.is_deployment
        http.state.is_visitor = False
        if http.state.is_trusted:
            return self._named(http) or (User("") if has_token else LOCAL_USER)
        if self._tokens and scheme.lower() == "bearer":
            return await run_in_threadpool(self._tokens.user, bearer)
        if user := await run_in_threadpool(self._sessions.user, http.cookies):
            return user
        if not settings.open_to_anyone:
            raise TurnError(Code.SIGN_IN_REQUIRED)
        http.state.is_visitor = True
        visitor = http.cookies.get(VISITOR_COOKIE)
        return User(f"visitor:{digest(visitor)}" if visitor else "")

    def _named(self, http: HTTPConnection) -> User | None:
        name, groups = _one(http, self._settings.user_header), _one(http, self._settings.groups_header)
        if not name:
            return None
        if not is_id(name):
            raise TurnError(Code.BAD_REQUEST, f"{self._settings.user_header} must be short, printable UTF-8")
        return User(name, frozenset(group.strip() for group in groups.split(",") if group.strip()))


async def _require_owner(http: HTTPConnection) -> None:
    """With no token, only the programs of the user who runs the server are served, and only for themselves."""
    # A proxy that adds no header at all, as nginx by default, still gives itself away by speaking HTTP/1.0.
    if http.scope["http_version"] == "1.0" or any(name in http.headers for name in FORWARDING):
        raise TurnError(Code.FORBIDDEN, "a request through a proxy needs TOUCHABLE_TOKEN")
    server = http.scope.get("server")
    is_tcp = http.client and server and server[1] is not None  # a Unix socket has its file's permissions
    if is_tcp and not await run_in_threadpool(peer.is_ours, tuple(http.scope["client"]), tuple(http.scope["server"])):
        raise TurnError(Code.FORBIDDEN, "without TOUCHABLE_TOKEN only the user who started the server is served")


def _one(http: HTTPConnection, header: str | None) -> str:
    values = http.headers.getlist(header) if header else []
    if len(values) > 1:  # a proxy has passed on the browser's own
        raise TurnError(Code.BAD_REQUEST, f"send one {header} header")
    return "".join(values).encode("latin-1").decode(errors="surrogateescape")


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
