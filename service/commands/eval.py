"""`touchable eval`."""

import os
import sys
import tempfile
import time
from pathlib import Path
from typing import TYPE_CHECKING

import click

from service.evaluation import cases, report, results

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
def command(file: str, output: Path, only: str, limit: int | None, again: bool) -> None:
    """Ask the configured models a file of questions, and report how often they are right.

    FILE has a JSON line for each case, or is the name of a built-in set: reporting or tuning.
    """
    try:
        chosen = [case for case in cases.load(cases.BUILT_IN.get(file) or Path(file)) if only in case.id]
        output.mkdir(parents=True, exist_ok=True)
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
            while assistant.model_status()["state"] == "loading":
                time.sleep(0.2)
        done = _run(assistant, chosen, output / "results.jsonl", again)
    click.echo(report.as_text(done))
    click.echo(f"\nEvery answer: {report.write_page(done, output)}")


def _run(assistant: "Assistant", chosen: list[cases.Case], log: Path, again: bool) -> list[results.Result]:
    from service.evaluation import trial

    known = {} if again else results.earlier(log, trial.setup(assistant))
    done: list[results.Result] = []
    with click.progressbar(chosen, label="Asking", show_pos=True, file=sys.stderr) as progress:
        for case in progress:
            if (result := known.get(case.model_dump_json())) is None:
                results.keep(log, result := trial.run(assistant, case))
            done.append(result)
            faults = [one.error for one in done[-FAULTS_IN_A_ROW:] if one.error and one.error["code"] != "SPEC_INVALID"]
            if len(faults) == FAULTS_IN_A_ROW:
                raise click.ClickException(f"{faults[-1]['message']} Run the command again to go on.")
    return done
