"""Every way that a turn can fail, with the sentence that says what to do about it."""

from enum import Enum


class Code(Enum):
    """A member's name is the `code` that clients see.

    Its value is the advice, whether a retry may help, and the HTTP status if the run has not started yet.
    """

    BAD_REQUEST = "The request is not valid. Correct it and send it again.", False, 400
    TOO_LARGE = "The request is past a limit. Send less.", False, 413
    SIGN_IN_REQUIRED = "Sign in, or send the server's token as `Authorization: Bearer …`.", False, 401
    FORBIDDEN = "This request is not allowed here.", False, 403
    USER_CHANGED = "Someone else has signed in since this page was opened. Reload it.", False, 409
    NOT_FOUND = "There is no such thread. It may have been deleted.", False, 404
    PASSAGE_GONE = "This passage has been changed or removed, or you may not read it.", False, 404
    LINK_GONE = "There is no such link. It may have been revoked, or its thread deleted.", False, 404
    LINK_CLOSED = "This link draws on data that is not open to you, or that is no longer there.", False, 403
    THREAD_BUSY = "This thread is still answering. Stop that turn, or wait for it to end.", True, 409
    RATE_LIMITED = "You have sent too many messages this minute. Wait a little.", True, 429
    BUDGET_SPENT = "Visitors have used all of today's turns. Come back later, or ask the operator.", True, 429
    SERVER_BUSY = "The server cannot take this on now. Try again in a moment.", True, 503
    STORE_UNAVAILABLE = "The thread store failed. Check the database and its disk, then try again.", True, 503
    invalid_keys = "The API key in this request is not valid. Enter it again.", False, 400
    credentials_required = "This server has no key of its own. Enter your OpenAI key.", False, 401

    MODEL_AUTH = "The model provider refused the API key. Check OPENAI_API_KEY, or whichever key you gave.", False
    MODEL_NOT_FOUND = "The provider has no such model. Check TOUCHABLE_MODEL and OPENAI_BASE_URL.", False
    MODEL_RATE_LIMITED = "The model provider is limiting requests. Wait a little, then try again.", True
    MODEL_QUOTA = "The model provider's quota is used up. Check the account's billing.", False
    MODEL_SERVER_ERROR = "The model provider failed. Try again in a moment.", True
    MODEL_UNREACHABLE = "The model provider cannot be reached. Check the network and OPENAI_BASE_URL.", True
    MODEL_BAD_REQUEST = "The provider rejected the request. Check the model's name and settings.", False
    MODEL_NO_IMAGE = "The model did not take the image. Ask without it, or choose another model.", False
    MODEL_TIMEOUT = "The model took too long. Try again, or raise TOUCHABLE_MODEL_TIMEOUT.", True
    MODEL_REFUSED = "The model refused to answer. Rephrase the question.", False
    MODEL_STREAM_CUT = "The model's reply broke off. Try again.", True
    MODEL_BAD_REPLY = "The model's reply could not be read. Try again, or choose another model.", True
    MODEL_TOKEN_LIMIT = "The answer hit the token limit. Ask for less, or raise TOUCHABLE_MAX_TOKENS.", False
    MODEL_CONTEXT_TOO_LONG = "The conversation is too long for the model. Send less, or start a new thread.", False
    MODEL_UNAVAILABLE = "The local model could not be loaded. Try again, or choose another model.", True

    AGENT_FAILED = "The agent that writes the answers failed. Try again, or tell the operator.", True

    ROUTER_AUTH = "TypeSafe refused the API key. Check TYPESAFE_API_KEY, or the key that you entered.", False
    ROUTER_RATE_LIMITED = "TypeSafe is limiting requests. Wait a little, then try again.", True
    ROUTER_TIMEOUT = "TypeSafe took too long to route. Try again.", True
    ROUTER_UNAVAILABLE = "TypeSafe failed or cannot be reached. Try again, or check TYPESAFE_BASE_URL.", True
    ROUTER_BAD_REPLY = "The router did not name a form. Try again, or change TOUCHABLE_ROUTER.", True

    SPEC_INVALID = "The model's answer failed its check twice, so it is not shown. Try again, or rephrase.", True
    FILE_UNREADABLE = "A data file cannot be used. Mend it, then ask again.", False
    TOOL_FAILED = "A tool failed. Try again, or tell the operator.", True
    ALREADY_DECIDED = "This call is no longer waiting for a verdict. Read the thread to see what became of it.", False
    TOOL_LIMIT = "The model kept calling tools without answering. Ask something narrower.", True
    TURN_TIMEOUT = "The turn ran for twenty minutes and was stopped. Ask for less.", True
    CANCELLED = "The turn was stopped. Send the question again to get its answer.", True
    INTERRUPTED = "This question has no answer yet. Send it again if none arrives.", True
    INTERNAL = "Touchable failed unexpectedly. Try again; the server's log has the cause.", True, 500

    def __init__(self, advice: str, retry: bool, status: int = 502) -> None:
        self.advice = advice
        self.retry = retry
        self.status = status


class TurnError(Exception):
    def __init__(self, code: Code, detail: str = "", *, retry_after: int | None = None) -> None:
        super().__init__(f"{code.advice} ({detail})" if detail else code.advice)
        self.code = code
        self.retry_after = retry_after

    def to_json(self) -> dict[str, str]:
        return {"code": self.code.name, "message": str(self)}
