"""How a request is refused before any run starts."""

from starlette.responses import JSONResponse

from flows.errors import Code, TurnError


def refusal(error: TurnError) -> JSONResponse:
    headers = {"retry-after": str(error.retry_after)} if error.retry_after else {}
    if error.code is Code.SIGN_IN_REQUIRED:
        headers["www-authenticate"] = "Bearer"
    return JSONResponse(error.to_json(), error.code.status, headers)
