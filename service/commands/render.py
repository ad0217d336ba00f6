"""`touchable render`"""

from pathlib import Path

import click

from flows.dashboards.narrowing import carrying
from flows.dashboards.survey import Survey
from renderers.output.export import FORMATS, export, export_answer
from renderers.widget import SpecError
from service.answer_files import is_markdown, read_answer, read_sources, source_option


@click.command()
@click.argument("spec", metavar="ANSWER.md|SPEC.json", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write: .html, .xlsx, .csv or .md.",
)
@source_option
def command(spec: Path, output: Path, sources: tuple[str, ...]) -> None:
    """Save an answer or a spec as a standalone file, with no model."""
    suffix = output.suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        raise click.BadParameter(f"{output.name} must end in .{', .'.join(FORMATS)}.", param_hint="--output")
    try:
        answer = read_answer(spec, context := read_sources(sources))
        for block, widget in answer.widgets if suffix == "html" else ():
            block.widget = carrying(widget, Survey.of(context.sources))
        file = export_answer(answer, suffix, {}) if is_markdown(spec) else export(next(answer.widgets)[1], suffix)
        output.write_bytes(file[2])
    except SpecError as error:
        raise click.ClickException("\n".join(error.reasons)) from None
    except OSError as error:
        raise click.ClickException(f"{output} cannot be written: {error.strerror or error}.") from None
