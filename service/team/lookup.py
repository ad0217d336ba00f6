"""Finds the team's file, if there is one."""

from pathlib import Path

from service.team.team import Team
from service.team.team_file import DEFAULT_PATH


def open_team(named: Path | None, patience: float | None = None, *, with_tools: bool = True) -> Team:
    """`patience` is the seconds to wait for each folder of documents, which is then read in the background."""
    if named is None and not DEFAULT_PATH.exists():
        return Team()
    from service.team.opening import open_file  # it brings DuckDB and MCP

    return open_file(named or DEFAULT_PATH, patience, with_tools=with_tools)
