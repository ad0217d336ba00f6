"""A provider's refusal of a request, and the error that names its cause."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from flows.errors import Code, TurnError

_STATUSES = {
    401: Code.MODEL_AUTH,
    402: Code.MODEL_QUOTA,
    403: Code.MODEL_AUTH,
    404: Code.MODEL_NOT_FOUND,
    408: Code.MODEL_TIMEOUT,
    413: Code.MODEL_CONTEXT_TOO_LONG,
    429: Code.MODEL_RATE_LIMITED,
}
_CAUSES = {
    Code.MODEL_QUOTA: r"insufficient_quota|credit balance",
    Code.MODEL_RATE_LIMITED: r"rate_limit_exceeded",
    Code.MODEL_CONTEXT_TOO_LONG: r"context[ _](length|window|size)|too many tokens|prompt is too long|token count",
    Code.MODEL_REFUSED: r"content_filter|content_policy",
    Code.MODEL_NOT_FOUND: r"model_not_found|invalid.model|not a valid model|model not exist|model_decommissioned",
    Code.MODEL_AUTH: r"api.key.(is.)?(not.valid|invalid)|valid api.key|missing \w+ api.key|locate credentials",
}
"""Providers send these under other statuses than the usual ones."""


@dataclass
class Refusal(Exception):
    status: int
    said: str
    """Its code and its message, less the key."""
    retry_after: int | None = None

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, self.said, re.IGNORECASE))

    def explain(self) -> TurnError:
        usual = _STATUSES.get(self.status, Code.MODEL_SERVER_ERROR if self.status >= 500 else Code.MODEL_BAD_REQUEST)
        named = (code for code, pattern in _CAUSES.items() if self.says(pattern))
        code = usual if self.status == 401 else next(named, usual)
        if self.status == 429 and code is not Code.MODEL_QUOTA:  # its "too many tokens" are those of a minute
            code = usual
        if code is Code.MODEL_BAD_REQUEST:  # other errors' words are left out, since they quote keys and accounts
            return TurnError(code, f"HTTP {self.status}: {self.said[:300]}")
        asks = "" if self.retry_after is None else f"; it asks for {self.retry_after} s"
        return TurnError(code, f"HTTP {self.status}{asks}", retry_after=self.retry_after)


def wait_in(headers: Mapping[str, str]) -> int | None:
    after = headers.get("retry-after", "")
    return int(after) if after.isdecimal() else None


def hiding(secrets: Iterable[str], said: str) -> str:
    """A local server's key may be a single letter, which is then hidden only where it stands alone."""
    for secret in filter(None, secrets):
        said = said.replace(secret, "…") if len(secret) > 7 else re.sub(rf"\b{re.escape(secret)}\b", "…", said)
    return said


def words_of(body: object) -> str:
    """The code and message of an error's body, which may be an object, a list of them or plain text."""
    if isinstance(body, list):
        return " ".join(map(words_of, body))
    if not isinstance(body, dict):
        return str(body or "")
    parts = (body.get(key) for key in ("code", "error", "message", "detail", "loc", "msg"))
    return " ".join(words_of(part) for part in parts if part and not isinstance(part, int))
