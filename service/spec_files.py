"""Spec files and their `--source` option, for the commands that need no model."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

from renderers.check import check
from renderers.widget import Context, Json, Source, SpecError, Widget

source_option = click.option(
    "--source",
    "sources",
    metavar="NAME=FILE",
    multiple=True,
    help="Rows for a `from`: a CSV, TSV, Excel, JSON or Parquet file, or a table's spec. NAME defaults to the stem.",
)


def check_file(path: Path, sources: dict[str, Source]) -> Widget:
    return check(_read_json(path), Context(sources))


def read_sources(options: Sequence[str]) -> dict[str, Source]:
    sources: dict[str, Source] = {}
    for option in options:
        name, file = option.split("=", 1) if "=" in option else (Path(option).stem, option)
        try:
            sources |= _read_source(name, Path(file), sources)
        except OSError as error:
            raise click.ClickException(f"{file} cannot be read: {error.strerror}.") from None
        except SpecError as error:
            raise click.ClickException(f"{file}: {error}") from None
    return sources


def _read_source(name: str, path: Path, earlier: dict[str, Source]) -> dict[str, Source]:
    if path.suffix.lower() == ".json" and _is_spec(path):
        from renderers.check import source_of

        source = source_of(check_file(path, earlier).spec)
        if source is None:
            raise SpecError("this spec has no rows.")
        return {name: source}

    from flows.sources.catalog import of_files

    return dict(of_files({name: path})[0])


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
