"""What both halves of the benchmark share: LibreOffice to save a file, and the reader to get its tables back."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

import duckdb

from sources.files import copying
from sources.queries.fetching import columns_of
from sources.terms import Note

PLACES = ["Alder", "Birch", "Cedar", "Dune", "Elm", "Fern", "Glen", "Heath", "Isle", "Juniper", "Kiln", "Larch"]


class Verdict(NamedTuple):
    file: str
    traits: Sequence[str]
    outcome: Literal["right", "told", "wrong"]
    why: str = ""


class Read(NamedTuple):
    headings: list[str]
    rows: list[list[object]]
    notes: list[Note]


def convert(paths: Sequence[Path], to: str, folder: Path) -> list[Path]:
    """All in one call, since LibreOffice is slow to start."""
    saved = [folder / "saved" / f"{path.name}.{to.partition(':')[0]}" for path in paths]
    if missing := {path: target for path, target in zip(paths, saved, strict=True) if not target.exists()}:
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", to, "--outdir", folder / "saved", *missing]
        subprocess.run(command, check=True, capture_output=True)
        for path, target in missing.items():
            target.with_name(path.stem + target.suffix).rename(target)
    return saved


def tables_of(path: Path, **choices: object) -> list[Read]:
    found = []
    with tempfile.TemporaryDirectory() as folder:
        for table in copying.of_file(path.name, str(path), "known", choices, folder, 512)["tables"]:
            columns = columns_of(duckdb.read_parquet(table.path), 10**4, [column.zone for column in table.columns])
            rows = [list(row) for row in zip(*columns, strict=True)]
            found.append(Read([column.name for column in table.columns], rows, table.notes))
    return found


def difference(read: Read, headings: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """The first, or nothing."""
    if read.headings != list(headings):
        return f"headings {read.headings} for {list(headings)}"
    for found, known in zip(read.rows, rows, strict=False):
        if _rounded(found) != _rounded(known):
            return f"row {found} for {list(known)}"
    return "" if len(read.rows) == len(rows) else f"{len(read.rows)} rows for {len(rows)}, ending {read.rows[-1:]}"


def _rounded(row: Sequence[object]) -> list[object]:
    return [round(cell, 8) if isinstance(cell, float) else cell for cell in row]
