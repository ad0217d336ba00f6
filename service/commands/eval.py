"""`touchable eval`."""

import os
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.evaluation import cases, report, results
from service.evaluation.written import WrittenModel

if TYPE_CHECKING:
    from flows.assistant import Assistant

FAULTS_IN_A_ROW = 5


@click.command()
@click.argument("file", default="reporting")
@click.option(
    "-o",
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="evaluation",
    show_default=True,
    help="The folder for the results and their page. A stopped run goes on from there.",
)
@click.option("--only", default="", help="Run the cases whose id holds this text, such as chart-ko.")
@click.option("--limit", type=click.IntRange(min=1), help="Run this many cases, spread evenly over the file.")
@click.option("--again", is_flag=True, help="Run cases that already have a result too.")
@click.option(
    "--replies",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Take the model's replies from this file, and write each request to requests.jsonl in the output folder.",
)
def command(file: str, output: Path, only: str, limit: int | None, again: bool, replies: Path | None) -> None:
    """Ask the configured models a file of questions, and report how often they are right.

    FILE has a JSON line for each case, or is the name of a built-in set: reporting, everyday, calculations or tuning.
    """
    try:
        chosen = [case for case in cases.load(cases.BUILT_IN.get(file) or Path(file)) if only in case.id]
        output.mkdir(parents=True, exist_ok=True)
        written = WrittenModel(replies, output / "requests.jsonl") if replies else None
    except (OSError, ValueError) as error:
        raise click.ClickException(str(error)) from None
    if not chosen:
        raise click.ClickException(f"No case's id holds {only!r}.")
    if limit and limit < len(chosen):
        chosen = [chosen[place * len(chosen) // limit] for place in range(limit)]

    from service.startup import starting

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        os.environ["TOUCHABLE_DATABASE_URL"] = f"sqlite:///{scratch}/threads.db"  # keeps trials out of people's threads
        with starting() as (_, assistant):
            if written:
                from flows.routing.routers import EmbeddedRouter

                assistant = replace(assistant, model=written, router=EmbeddedRouter())
            while assistant.model_status()["state"] == "loading":
                time.sleep(0.2)
        done = _run(assistant, chosen, output / "results.jsonl", again or bool(written))
    click.echo(report.as_text(done))
    click.echo(f"\nEvery answer: {report.write_page(done, output)}")


def _run(assistant: "Assistant", chosen: list[cases.Case], log: Path, again: bool) -> list[results.Result]:
    from service.evaluation import trial

    known = {} if again else results.earlier(log, trial.setup(assistant))
    teams = {path: _with_team(assistant, path) for path in {case.config for case in chosen} if path}
    done: list[results.Result] = []
    with click.progressbar(chosen, label="Asking", show_pos=True, file=sys.stderr) as progress:
        for case in progress:
            if (result := known.get(case.model_dump_json())) is None:
                if isinstance(assistant.model, WrittenModel):
                    assistant.model.start(case.id)
                results.keep(log, result := trial.run(teams[case.config] if case.config else assistant, case))
            done.append(result)
            faults = [one.fault for one in done[-FAULTS_IN_A_ROW:] if one.fault]
            if len(faults) == FAULTS_IN_A_ROW:
                raise click.ClickException(f"{faults[-1]} Run the command again to go on.")
    return done


def _with_team(assistant: "Assistant", path: Path) -> "Assistant":
    from service.team.lookup import open_team
    from service.team.team_file import TeamFileError

    try:
        team = open_team(path)
    except TeamFileError as error:
        raise click.ClickException(str(error)) from None
    return replace(assistant, instructions=team.instructions, templates=team.templates, suppliers=team.suppliers)
