"""Reads a file that has a JSON object on each line."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

Line = TypeVar("Line", bound=BaseModel)


def read_lines(path: Path, model: type[Line]) -> Iterator[tuple[int, Line]]:
    """Each with its line's number. Raises ValueError, which names the line."""
    try:
        lines = re.split(r"\r\n?|\n", path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as UTF-8.") from None
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, model.model_validate_json(line)
        except ValidationError as error:
            reasons = "; ".join(": ".join([*map(str, problem["loc"]), problem["msg"]]) for problem in error.errors())
            raise ValueError(f"{path.name}, line {number}: {reasons}") from None
