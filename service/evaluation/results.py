"""What came of each case, kept a line at a time so that a run can go on after it was stopped."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from renderers.widget import Json
from service.evaluation.cases import Case

MODELS_OWN = ("SPEC_INVALID", "TOOL_LIMIT", "MODEL_TOKEN_LIMIT", "MODEL_BAD_REPLY")
"""Errors that are the model's answer to a case."""


class Result(BaseModel):
    case: Case
    setup: str
    """The model and the router."""
    outcome: Literal["right", "wrong", "declined", "failed"]
    """`wrong` was shown to the person. `declined` said that it cannot. `failed` ended in an error."""
    routed: str
    repaired: bool
    has_lost_part: bool
    calls: int
    """Of the model, in the fill step."""
    answer: Json | None
    error: Json | None
    tokens_in: int
    tokens_out: int
    first_paint: float | None
    done: float

    @property
    def is_valid(self) -> bool:
        return self.outcome in ("right", "wrong") and not self.has_lost_part

    @property
    def fault(self) -> str | None:
        """The message of an error that says nothing of how well the model answers, such as a provider's."""
        return self.error["message"] if self.error and self.error["code"] not in MODELS_OWN else None


def earlier(path: Path, setup: str) -> dict[str, Result]:
    """By case. A line that was cut short counts for nothing, and nor does a fault that was not the model's answer."""
    results = {}
    for line in path.read_bytes().splitlines() if path.exists() else []:
        with suppress(ValidationError):
            result = Result.model_validate_json(line)
            if result.setup == setup and not result.fault:
                results[result.case.model_dump_json()] = result
    return results


def keep(path: Path, result: Result) -> None:
    with path.open("ab") as file:
        file.write(f"{result.model_dump_json()}\n".encode())
