"""`touchable route`."""

import json

import click

from flows.routing.classifier import classify
from renderers.forms import NAMES


@click.command()
@click.option("--after", type=click.Choice(["text", *NAMES]), help="Take each prompt as a follow-up to this form.")
def command(after: str | None) -> None:
    """Pick a form for each line of standard input, with the embedded classifier alone."""
    for line in click.open_file("-", encoding="utf-8-sig", errors="replace"):
        best, sure = classify(line, after)
        click.echo(json.dumps({"form": best[0], "sure": sure, "forms": best}))
