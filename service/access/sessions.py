"""The built-in page's own sign-in. The browser holds a random cookie, never the token."""

import hmac
import secrets
from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from pydantic import BaseModel, Field

from flows.errors import Code, TurnError
from flows.request import User
from flows.store import accounts, rates
from flows.store.database import Database
from service import limits
from service.access.allowance import address_of
from service.run_input import is_id
from service.settings import Settings

COOKIE = "touchable_session"
LIFETIME = 14 * 86_400

router = APIRouter()


class Sessions:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        self._token = settings.token.get_secret_value().encode() if settings.token else b""

    def start(self, name: str, password: str, address: str) -> str:
        if not self._token:
            raise TurnError(Code.FORBIDDEN, "sign-in is on only when TOUCHABLE_TOKEN is set")
        if is_id(name):
            rates.spend(self._db, f"sign-ins from {address}", 10 * limits.SIGN_INS_A_MINUTE)  # each hash takes 64 MB
            rates.spend(self._db, f"sign-in {name}", limits.SIGN_INS_A_MINUTE)
            if accounts.verify(self._db, name, password):
                cookie = secrets.token_urlsafe()
                accounts.start_session(self._db, self._key(cookie), name, LIFETIME)
                return cookie
        raise TurnError(Code.SIGN_IN_REQUIRED, "the name or the password is wrong")

    def user(self, cookies: Mapping[str, str]) -> User | None:
        return accounts.in_session(self._db, self._key(cookies[COOKIE])) if COOKIE in cookies else None

    def end(self, cookies: Mapping[str, str]) -> None:
        if COOKIE in cookies:
            accounts.end_session(self._db, self._key(cookies[COOKIE]))

    def _key(self, cookie: str) -> str:
        """The store holds no cookie that works, and a new token ends every session."""
        return hmac.new(self._token, cookie.encode(), "sha256").hexdigest()


class Credentials(BaseModel):
    name: str = Field(max_length=limits.ID_CHARACTERS)
    password: str = Field(max_length=1024)


@router.post("/session", status_code=204)
def sign_in(credentials: Credentials, request: Request, response: Response) -> None:
    sessions: Sessions = request.app.state.sessions
    cookie = sessions.start(credentials.name, credentials.password, address_of(request, request.app.state.settings))
    sessions.end(request.cookies)
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    # With no path, the cookie is for the folder of this URL, which is the path prefix if there is one.
    response.set_cookie(COOKIE, cookie, LIFETIME, path=None, secure=secure, httponly=True)


@router.delete("/session", status_code=204)
def sign_out(request: Request, response: Response) -> None:
    request.app.state.sessions.end(request.cookies)
    response.set_cookie(COOKIE, "", 0, path=None, httponly=True)
