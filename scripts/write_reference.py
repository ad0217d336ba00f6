"""Writes docs/reference.md from the code: `python -m scripts.write_reference`. A test fails when it is out of date."""

import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from flows.errors import Code
from flows.events import EVENTS
from flows.prompting import history
from flows.routing.routers import JevRouter
from flows.store import remembered
from flows.store.thread import WINDOW
from flows.supply import attachments
from flows.tools import team
from flows.turn import fill, waiting
from renderers.forms import remember
from scripts.docstrings import of_fields
from service import cli, limits
from service.settings import Settings, variable
from service.team import team_file
from sources import workers
from sources.files import copies
from sources.queries import query

PAGE = Path(__file__).parent.parent / "docs" / "reference.md"
SECTIONS: dict[str, type[BaseModel]] = {
    "": team_file.TeamFile,
    "starters[].": team_file.Starter,
    "theme.": team_file.Theme,
    "sources.NAME.": team_file.Source,
    "tools.NAME.": team_file.Function,
    "mcp.NAME.": team_file.McpServer,
}


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(' '.join(str(cell).split()) for cell in line)} |" for line in lines)


def default(field: FieldInfo) -> str:
    value = field.default
    if field.is_required():
        return "required"
    return (
        f"`{str(value).lower() if isinstance(value, bool) else value}`"
        if isinstance(value, str | int) and value != ""
        else ""
    )


def commands() -> str:
    root, blocks = click.Context(cli.main, info_name="touchable", terminal_width=110), []
    for name in cli.main.list_commands(root):
        if command := cli.main.get_command(root, name):
            lines = command.get_help(click.Context(command, root, name)).splitlines()
            kept = (line for line in lines if line.strip() and line != "Options:" and "--help" not in line)
            blocks.append(textwrap.dedent("\n".join(kept)).removeprefix("Usage: "))
    return "```text\n{}\n```".format("\n\n".join(blocks))


def page() -> str:
    sizes = {
        "A request's body": f"{limits.BODY_BYTES >> 20} MB, or {limits.HISTORY_BYTES >> 20} MB with earlier files",
        "An attachment": f"{limits.ATTACHMENT_BYTES >> 20} MB",
        "A message": f"{limits.MESSAGE_CHARACTERS:,} characters",
        "A question, its tool results, instructions, context and tools": f"{limits.REQUEST_CHARACTERS:,} characters",
        "The same with the state, from a visitor of an open server": f"{limits.VISITOR_CHARACTERS:,} characters",
        "Messages in a request": f"{limits.MESSAGES:,}",
        "Shared state": f"{limits.STATE_BYTES >> 20} MB",
        "Nesting of state, tools and props": f"{limits.NESTING} levels",
        "An id or a user's name": f"{limits.ID_CHARACTERS} printable characters",
        "Turns at once in one process": limits.TURNS_AT_ONCE,
        "A turn": f"{waiting.LONGEST_TURN} s, and {fill.MAX_TOOL_ROUNDS} model calls for each try",
        "Routing by Jev": f"{JevRouter.TIMEOUT:g} s",
        "Recomputations by one person": f"{limits.RECOMPUTATIONS_A_MINUTE} a minute",
        "One person's notes": f"{remembered.MOST}, of {remember.MAX_CHARACTERS} characters each",
        "Sign-ins to one account": f"{limits.SIGN_INS_A_MINUTE} a minute",
        "What the model reads of a thread": f"the newest {WINDOW} messages and {history.SHOWN_IMAGES} earlier images",
        "Files in a message, and a branch's newest files that are sources": attachments.FILES,
        "A query": f"{query.CAPS}; its result is cut at {query.MAX_ROWS:,} rows or {query.MAX_BYTES // 10**6} MB",
        "A query in a database": f"{query.DATABASE_SECONDS} s",
        "A formula over a result that was cut": f"{query.MAX_WHOLE_ROWS:,} rows",
        "Reading a person's file": f"{copies.OF_A_PERSON}, and {copies.OF_A_PERSON.disk_mb} MB of disk",
        "Reading a team's file": f"{copies.OF_THE_TEAM}, and {copies.OF_THE_TEAM.disk_mb:,} MB of disk",
        "Files and queries at once": f"{workers.EACH} for each user, and {workers.MOST} in one process",
        "A tool's result": f"cut at {team.RESULT_ROWS:,} rows, or {team.RESULT_CHARACTERS:,} characters",
    }
    settings = (
        (f"`{variable(name)}`", default(f), of_fields(Settings).get(name, f.description))
        for name, f in Settings.model_fields.items()
    )
    keys = (
        (f"`{prefix}{field.alias or name}`", default(field), of_fields(model).get(name, field.description))
        for prefix, model in SECTIONS.items()
        for name, field in model.model_fields.items()
    )
    codes = ((f"`{c.name}`", c.status if c.status != 502 else "", "yes" if c.retry else "no", c.advice) for c in Code)
    blocks = [
        "# Reference",
        "Generated by `python -m scripts.write_reference`. See also [specs](specs.md) and [formulas](formulas.md).",
        "## Commands",
        "In a checkout, write `./run` for `touchable`.",
        commands(),
        "## Settings",
        "Each is an environment variable, or a line of `.env` in the working folder. They are read once, at start-up.",
        table(["Variable", "Default", "Meaning"], settings),
        "## touchable.toml",
        "Paths are relative to the file. In `url`, `command`, `env` and `headers`, `${NAME}` is that variable.",
        table(["Key", "Default", "Meaning"], keys),
        "## Events",
        table(["Event", "When"], ((f"`{name}`", when) for name, when in EVENTS.items())),
        "## Error codes",
        "A failure before a run starts is an HTTP status with `{code, message}`, and perhaps `Retry-After`. "
        "After that it is the run's last event, `RUN_ERROR`, with the same two fields.",
        table(["Code", "HTTP", "A retry may help", "Message"], codes),
        "## Limits",
        "Those of a spec and a formula are in [specs](specs.md) and [formulas](formulas.md).",
        table(["What", "Limit"], sizes.items()),
    ]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
