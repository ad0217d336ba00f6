"""LibreOffice as the judge of formulas."""

import shutil
import subprocess

import openpyxl
import pytest

SOFFICE = shutil.which("soffice")
needs_office = pytest.mark.skipif(not SOFFICE, reason="LibreOffice is not installed")


def recalculate(folder, *workbooks):
    """Each workbook after a pass through openpyxl, which drops our cached results, and then through LibreOffice."""
    paths = [folder / f"book{index}.xlsx" for index in range(len(workbooks))]
    for path, book in zip(paths, workbooks, strict=True):
        book.save(path)
    command = [SOFFICE, f"-env:UserInstallation={folder.as_uri()}/profile", "--headless", "--convert-to", "xlsx"]
    subprocess.run([*command, "--outdir", folder / "out", *paths], check=True, capture_output=True)
    return [openpyxl.load_workbook(folder / "out" / path.name, data_only=True) for path in paths]
