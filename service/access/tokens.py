"""People whom an app's own sign-in names with a signed token."""

from collections.abc import Sequence

import jwt

from flows.errors import Code, TurnError
from flows.request import SIGNED, TENANT, User
from service.run_input import is_id
from service.settings import Settings
from sources.digest import digest

PUBLIC_KEY_ALGORITHMS = ["RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"]
LEEWAY_SECONDS = 10
"""For clocks that differ."""


class Tokens:
    """The setting decides which algorithms are taken, and never the token."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._secret = settings.jwt_secret.get_secret_value() if settings.jwt_secret else ""
        self._keys = jwt.PyJWKClient(settings.jwks_url, timeout=5) if settings.jwks_url else None

    def user(self, token: str) -> User:
        """It may have to fetch the keys."""
        settings = self._settings
        try:
            claims = jwt.decode(
                token,
                self._keys.get_signing_key_from_jwt(token) if self._keys else self._secret,
                PUBLIC_KEY_ALGORITHMS if self._keys else ["HS256"],
                {"require": ["sub", "exp"], "verify_aud": bool(settings.jwt_audience)},
                audience=settings.jwt_audience,
                issuer=settings.jwt_issuer,
                leeway=LEEWAY_SECONDS,
            )
        except jwt.PyJWKClientConnectionError:
            raise TurnError(Code.SERVER_BUSY, "the keys at TOUCHABLE_JWKS_URL cannot be fetched") from None
        except jwt.PyJWTError as error:
            cause = "has expired" if isinstance(error, jwt.ExpiredSignatureError) else "is not valid"
            raise TurnError(Code.SIGN_IN_REQUIRED, f"the token {cause}") from None
        if not is_id(claims["sub"]):
            raise TurnError(Code.SIGN_IN_REQUIRED, "the token's `sub` must be short, printable text")
        values = {name: text for name, value in claims.items() if (text := _as_text(value)) is not None}
        groups = values.get("groups", ())
        tenant = values.get("tenant", claims.get("tenant"))
        tenants = sorted(set(tenant)) if isinstance(tenant, list) else [tenant]
        name = SIGNED + claims["sub"] + ("" if tenant is None else TENANT + digest(tenants)[:32])
        return User(name, frozenset([groups] if isinstance(groups, str) else groups), values)


def _as_text(value: object) -> str | Sequence[str] | None:
    if isinstance(value, list):
        return [text for item in value if isinstance(text := _as_text(item), str)]
    return str(value).lower() if isinstance(value, int) else value if isinstance(value, str) else None
