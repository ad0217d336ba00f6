"""The built-in page's own sign-in. The browser holds a signed cookie, never the token."""

from collections.abc import Mapping

from fastapi import APIRouter, Request, Response
from itsdangerous import BadData, URLSafeTimedSerializer
from pydantic import BaseModel, Field

from flows.errors import Code, TurnError
from flows.request import User
from flows.store import accounts, rates
from flows.store.database import Database
from flows.store.thread import digest
from service import limits
from service.agui.run_input import is_id
from service.settings import Settings

COOKIE = "touchable_session"
LIFETIME = 14 * 86_400

router = APIRouter()


class Sessions:
    def __init__(self, db: Database, settings: Settings) -> None:
        self._db = db
        token = settings.token
        self._signer = URLSafeTimedSerializer(token.get_secret_value(), salt=COOKIE) if token else None

    def start(self, name: str, password: str, address: str) -> str:
        if self._signer is None:
            raise TurnError(Code.FORBIDDEN, "sign-in is on only when TOUCHABLE_TOKEN is set")
        if is_id(name):
            rates.spend(self._db, f"sign-ins from {address}", 10 * limits.SIGN_INS_A_MINUTE)  # each hash takes 64 MB
            rates.spend(self._db, f"sign-in {name}", limits.SIGN_INS_A_MINUTE)
            if account := accounts.verify(self._db, name, password):
                return self._signer.dumps([name, digest(account.password_hash)])
        raise TurnError(Code.SIGN_IN_REQUIRED, "the name or the password is wrong")

    def user(self, cookies: Mapping[str, str]) -> User | None:
        """A new password, or the account's removal, ends its sessions."""
        if self._signer is None or COOKIE not in cookies:
            return None
        try:
            name, stamp = self._signer.loads(cookies[COOKIE], max_age=LIFETIME)
        except BadData:
            return None
        account = accounts.find(self._db, name)
        return account.user if account and digest(account.password_hash) == stamp else None


class Credentials(BaseModel):
    name: str = Field(max_length=limits.ID_CHARACTERS)
    password: str = Field(max_length=1024)


@router.post("/session", status_code=204)
def sign_in(credentials: Credentials, request: Request, response: Response) -> None:
    cookie = request.app.state.sessions.start(
        credentials.name, credentials.password, request.client.host if request.client else ""
    )
    secure = request.headers.get("origin", request.url.scheme).startswith("https")
    # With no path, the cookie is for the folder of this URL, which is the path prefix if there is one.
    response.set_cookie(COOKIE, cookie, LIFETIME, path=None, secure=secure, httponly=True)


@router.delete("/session", status_code=204)
def sign_out(response: Response) -> None:
    response.set_cookie(COOKIE, "", 0, path=None, httponly=True)
