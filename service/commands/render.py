"""`touchable render`"""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from renderers.answer import moving
from renderers.answer.carrying import carrying
from renderers.answer.parts import Answer
from renderers.output.export import FORMATS, export_answer, export_widget
from renderers.quantities import literals
from renderers.widget import Json, Node, SpecError
from service.answer_files import is_markdown, read_answer, read_sources, source_option
from service.team.team_file import TeamFileError, theme_tokens


@click.command()
@click.argument("spec", metavar="ANSWER.md|SPEC.json", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write: .html, .docx, .pptx, .xlsx, .csv or .md.",
)
@source_option
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="Move an input, as in cap=150 or calculator1.cap=150. A list, a table's rows or a filter is written as JSON.",
)
def command(spec: Path, output: Path, sources: tuple[str, ...], settings: tuple[str, ...]) -> None:
    """Save an answer or a spec as a standalone file, with no model."""
    suffix = output.suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        raise click.BadParameter(f"{output.name} must end in .{', .'.join(FORMATS)}.", param_hint="--output")
    try:
        answer = read_answer(spec, context := read_sources(sources))
        for number, block in enumerate(answer.blocks, 1):
            block.id = f"widget{number}"
        inputs = _inputs(answer, settings)
        moved = moving.at(answer, inputs, context)
        states = {block.id: {"inputs": inputs[block.name]} for block in answer.blocks if block.name in inputs}
        answer = carrying(answer, states, context) if suffix == "html" else moved
        if is_markdown(spec) or suffix in ("docx", "pptx"):
            file = export_answer(answer, suffix, theme_tokens(), states)
        else:
            file = export_widget(answer, answer.blocks[0].id, suffix, theme_tokens(), states)
        if count := len(answer.carried or ()):
            click.echo(
                f"The file runs no queries. It holds their results at {count} settings of its controls.", err=True
            )
        output.write_bytes(file[2])
    except SpecError as error:
        raise click.ClickException("\n".join(error.reasons)) from None
    except TeamFileError as error:
        raise click.ClickException(str(error)) from None
    except OSError as error:
        raise click.ClickException(f"{output} cannot be written: {error.strerror or error}.") from None


def _inputs(answer: Answer, settings: Sequence[str]) -> dict[str, Json]:
    """A name needs its block's before it only if two blocks have it. Raises SpecError."""
    known = [(block.name, name) for block, widget in answer.widgets for name in moving.starting(widget)]
    inputs: dict[str, Json] = {}
    for setting in settings:
        written, has_value, text = map(str.strip, setting.partition("="))
        found = [place for place in known if written in (place[1], ".".join(place))]
        if len(found) != 1 or not has_value:
            problem = "should be NAME=VALUE" if not has_value else "names several inputs" if found else "names no input"
            names = ", ".join(map(".".join, found or known)) or "none"
            raise SpecError(f"--set {setting[:60]} {problem}. The inputs are: {names}.")
        [(block, name)] = found
        inputs.setdefault(block, {})[name] = _value(text, answer.graph.widgets[block].scopes[0].nodes.get(name))
    return inputs


def _value(text: str, node: Node | None) -> object:
    """A number may have its input's unit, as in `15%`."""
    number = literals.read(text)
    if node and number and number.unit and literals.is_same_unit(number.unit, node.unit):
        return number.value
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except ValueError:
        return text
