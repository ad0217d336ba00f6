"""`touchable check`"""

import json
from pathlib import Path

import click

from renderers.widget import SpecError
from service.spec_files import check_file, read_sources, source_option


@click.command()
@click.argument("specs", metavar="SPEC.json...", nargs=-1, required=True, type=click.Path(path_type=Path))
@source_option
def command(specs: tuple[Path, ...], sources: tuple[str, ...]) -> None:
    """Check specs. Prints a JSON line for each, and exits with 1 if any fails."""
    known, failed = read_sources(sources), False
    for path in specs:
        try:
            line = {"ok": True, "values": check_file(path, known).values, "errors": []}
        except SpecError as error:
            line, failed = {"ok": False, "values": {}, "errors": error.reasons}, True
        click.echo(json.dumps(line, ensure_ascii=False).encode(errors="replace"))
    if failed:
        raise SystemExit(1)
