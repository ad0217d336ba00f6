"""What the data itself showed of a block's queries: a sum that a join inflates, or a value in another spelling."""

from collections.abc import Iterator

from renderers.answer.parts import Doubt
from renderers.grounding.written import Written
from renderers.widget import Finding


def doubts(written: Written) -> Iterator[Doubt]:
    held = (entry for scope in written.widget.scopes for entry in scope.held.values())
    for finding in (Finding(*found) for entry in held for found in entry.get("findings") or ()):
        kind, subject, names = finding
        if kind == "repeats":
            tables = ", ".join(names)
            yield written.doubt(
                en=f"A join repeats rows of {tables}, so {subject} counts some of them more than once.",
                ko=f"조인으로 {tables}의 행이 반복되어 {subject}에 여러 번 포함된 행이 있습니다.",
                question=question(finding),
            )
        else:
            others = ", ".join(f"“{name}”" for name in names[1:])
            yield written.doubt(
                en=f"No row has “{names[0]}” in {subject}, but some have {others}.",
                ko=f"{subject} 열에 “{names[0]}” 값은 없고, {others} 값이 있습니다.",
                question=question(finding),
            )


def question(finding: Finding) -> str:
    """What the model is told."""
    kind, subject, names = finding
    if kind == "repeats":
        return (
            f"The join repeats rows of {', '.join(names)}, so {subject} counts some of them more than once. Unless "
            "that is meant, test the other table with IN (SELECT …) and no join, or first group it in a WITH clause."
        )
    wanted, *others = ("'" + name.replace("'", "''") + "'" for name in names)
    return f"No row has {wanted} in {subject}. The data has {' and '.join(others)}. If that is meant, write it so."
