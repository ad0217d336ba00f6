"""`touchable check`"""

import json
from pathlib import Path

import click

from renderers.widget import SpecError
from service.answer_files import is_markdown, read_answer, read_sources, source_option


@click.command()
@click.argument("specs", metavar="ANSWER.md|SPEC.json...", nargs=-1, required=True, type=click.Path(path_type=Path))
@source_option
def command(specs: tuple[Path, ...], sources: tuple[str, ...]) -> None:
    """Check answers or specs. Prints a JSON line for each, and exits with 1 if any fails."""
    known, failed = read_sources(sources), False
    for path in specs:
        try:
            answer = read_answer(path, known)
            line = {"ok": True, "values": next((widget.values for _, widget in answer.widgets), {}), "errors": []}
            line |= {"say": answer.say, "parts": answer.listed()} if is_markdown(path) else {}
        except SpecError as error:
            line, failed = {"ok": False, "values": {}, "errors": error.reasons}, True
        click.echo(json.dumps(line, ensure_ascii=False).encode(errors="replace"))
    if failed:
        raise SystemExit(1)
