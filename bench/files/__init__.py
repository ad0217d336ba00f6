"""Known tables and text, saved by LibreOffice and Chromium in many styles, against what is read back.

A file is `right` if all of it comes back, `told` if the reader says what it left or asks, and otherwise `wrong`.
`python -m bench.files SEED COUNT FOLDER` keeps the files in a folder, and reads them again if they are there.
"""

import tempfile
from collections import Counter
from pathlib import Path

from bench.files import documents, sheets


def main(seed: int = 1, count: int = 150, folder: Path | None = None) -> int:
    wrong = 0
    with tempfile.TemporaryDirectory() as scratch:
        for family in (sheets, documents):
            (own := (folder or Path(scratch)) / family.__name__).mkdir(parents=True, exist_ok=True)
            verdicts = list(family.verdicts(seed, count, own))
            for verdict in verdicts:
                if verdict.outcome == "wrong":
                    print(f"{verdict.file} ({', '.join(verdict.traits)}): {verdict.why[:300]}")
            outcomes = Counter(verdict.outcome for verdict in verdicts)
            print(f"{family.__name__}: {len(verdicts):,} files, {dict(outcomes)}", flush=True)
            wrong += outcomes["wrong"]
    return wrong
