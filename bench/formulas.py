"""Generated formulas with text, patterns, criteria and tails, against LibreOffice."""

import tempfile
from pathlib import Path

from tests.renderers.formulas.oracle import differences

SEEDS, EACH = 10, 2000


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        found = [case for seed in range(SEEDS) for case in differences(100 + seed, EACH, Path(folder))]
    for formula, ours, theirs in found:
        print(f"{formula} is {ours!r} here, and {theirs!r} there")
    print(f"{len(found)} of {SEEDS * EACH:,} generated calls differ")
    return len(found)
