"""Scores the embedded router: `python -m training.score FILE.tsv [--misses]`.

A line is a form, a tab and a prompt. `chart<table` is a chart that is asked for after a table.
"""

import sys
from collections import defaultdict
from pathlib import Path

from flows.routing.classifier import classify
from renderers.language import language_of


def unescaped(line: str) -> str:
    return line.replace("\\n", "\n").replace("\\t", "\t")


def score(path: Path, misses: bool = False) -> dict[str, dict[str, float]]:
    """For all prompts, each language and each form: how many, and the shares right, sure, and right when sure."""
    groups = defaultdict(list)
    language = None
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("#"):
            language = line[1:].strip()
            continue
        label, prompt = line.split("\t", 1)
        expected, _, previous = label.partition("<")
        (form, second), sure = classify(unescaped(prompt), previous or None)
        for group in ("all", language or language_of(prompt), expected):
            groups[group].append((form == expected, sure, expected in (form, second)))
        if misses and form != expected:
            print(f"{expected} taken for {form}{', surely' if sure else ''}: {prompt}")
    return {
        group: {
            "prompts": len(results),
            "right": sum(right for right, _, _ in results) / len(results),
            "in best two": sum(among for _, _, among in results) / len(results),
            "sure": sum(sure for _, sure, _ in results) / len(results),
            "right when sure": sum(right and sure for right, sure, _ in results)
            / max(1, sum(s for _, s, _ in results)),
        }
        for group, results in groups.items()
    }


if __name__ == "__main__":
    for group, figures in score(Path(sys.argv[1]), "--misses" in sys.argv).items():
        count = figures.pop("prompts")
        print(f"{group:12}{count:6}", *(f"{name} {share:6.1%}" for name, share in figures.items()), sep="   ")
