"""Answer and spec files, and their `--source` option, for the commands that need no model."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from renderers.answer.composer import of_spec
from renderers.answer.parts import Answer
from renderers.check import check, source_of
from renderers.grounding.errors import on_its_own
from renderers.widget import Context, Json, Source, SpecError
from sources.catalog import of_files

source_option = click.option(
    "--source",
    "sources",
    metavar="NAME=FILE",
    multiple=True,
    help=(
        "Rows for a query or a `from`: a CSV, TSV, Excel, JSON or Parquet file, or a table's spec. NAME "
        "defaults to the stem."
    ),
)


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in (".md", ".markdown")


def read_answer(path: Path, context: Context) -> Answer:
    """A whole answer in Markdown, or a JSON spec. Raises SpecError."""
    if not is_markdown(path):
        return of_spec(_read_json(path), context)
    try:
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise SpecError(f"{path} cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise SpecError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    return on_its_own(text, context)


def read_sources(options: Sequence[str]) -> Context:
    files: dict[str, Path] = {}
    specs: dict[str, Source] = {}
    try:
        for option in options:
            name, file = option.split("=", 1) if "=" in option else (Path(option).stem, option)
            if Path(file).suffix.lower() == ".json" and _is_spec(Path(file)):
                specs[name] = _rows_of(Path(file), of_files(files, specs))
            else:
                files[name] = Path(file)
        return of_files(files, specs)
    except SpecError as error:
        raise click.ClickException(str(error)) from None


def _rows_of(path: Path, context: Context) -> Source:
    try:
        if source := source_of(check(_read_json(path), context).spec):
            return source
    except SpecError as error:
        raise SpecError(f"{path}: {error}") from None
    raise SpecError(f"{path}: this spec has no rows.")


def _is_spec(path: Path) -> bool:
    try:
        content = _read_json(path)
    except SpecError:
        return False
    return isinstance(content, dict) and content.get("form") in ("table", "chart", "calculator")


def _read_json(path: Path) -> Json:
    try:
        content: Json = json.loads(path.read_bytes())
    except OSError as error:
        raise SpecError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise SpecError(f"{path} is not valid JSON: {error}.") from None
    return content
