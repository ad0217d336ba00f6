"""The questions of an evaluation."""

from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from service.evaluation.expected import Expected, Shown
from service.evaluation.lines import read_lines

BUILT_IN = {
    part: Path(__file__).with_name(f"{part}.jsonl") for part in ("reporting", "everyday", "calculations", "tuning")
}


class Case(Expected):
    """One line of a file of cases. With no expected result, any valid answer of the right form is right."""

    id: str = ""
    prompt: str = Field(min_length=1)
    after: list[str] = Field([])
    """Questions that come before it in the thread, or the id of a case that does."""
    attach: list[Path] = Field([])
    """Files that come with the thread's first question."""
    config: Path | None = None
    """A touchable.toml whose sources, documents and tools this case has, in place of the usual one."""
    kind: str = ""
    """Cases of one kind get their own line in the report."""
    parts: list[Expected] = Field([])
    """What else the answer must have."""

    @field_validator("after", "attach", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given

    def is_met_by(self, shown: Shown) -> bool:
        return all(expected.is_in(shown) for expected in (self, *self.parts))


def load(path: Path) -> list[Case]:
    """Raises ValueError, which names the line."""
    cases: dict[str, Case] = {}
    for number, case in read_lines(path, Case):
        case.id = case.id or f"line-{number}"
        if case.id in cases:
            raise ValueError(f"{path.name}, line {number}: the id {case.id!r} is used twice.")
        case.attach = [(path.parent / file).resolve() for file in case.attach]
        case.config = case.config and (path.parent / case.config).resolve()
        for file in filter(None, [*case.attach, case.config]):
            if not file.is_file():
                raise ValueError(f"{path.name}, line {number}: there is no file {file}.")
        for earlier in (cases[one] for one in case.after if one in cases):
            case.attach, case.config = [*dict.fromkeys([*earlier.attach, *case.attach])], case.config or earlier.config
        case.after = [
            text for one in case.after for text in ([*cases[one].after, cases[one].prompt] if one in cases else [one])
        ]
        cases[case.id] = case
    if not cases:
        raise ValueError(f"{path.name} holds no cases.")
    return list(cases.values())
