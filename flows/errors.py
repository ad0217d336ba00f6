"""Every way that a turn can fail, with the sentence that says what to do about it."""

from enum import Enum


class Code(Enum):
    """A member's name is the `code` of a RUN_ERROR. Its value is the advice, and whether a retry may help."""

    MODEL_UNAVAILABLE = "The local model could not be loaded. Try again, or set OPENAI_API_KEY.", True
    MODEL_TIMEOUT = "The model took too long. Try again, or raise TOUCHABLE_MODEL_TIMEOUT.", True
    MODEL_TOKEN_LIMIT = "The answer hit the token limit. Ask for less, or raise TOUCHABLE_MAX_TOKENS.", False
    MODEL_CONTEXT_TOO_LONG = "The conversation is too long for the model. Send less, or start a new thread.", False

    def __init__(self, advice: str, retry: bool) -> None:
        self.advice = advice
        self.retry = retry


class TurnError(Exception):
    def __init__(self, code: Code, detail: str = "") -> None:
        super().__init__(f"{code.advice} ({detail})" if detail else code.advice)
        self.code = code
