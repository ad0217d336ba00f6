"""The embedded router: the time that it takes to load, and to route."""

import statistics
import time
from pathlib import Path


def main() -> None:
    lines = (Path(__file__).parents[1] / "training/reporting.tsv").read_text(encoding="utf-8").splitlines()
    start = time.perf_counter()
    from flows.routing.classifier import classify

    classify("Hello")
    print(f"Import, load and first answer: {(time.perf_counter() - start) * 1000:.0f} ms")
    prompts = [line.partition("\t")[2] for line in lines if "\t" in line]
    for name, messages in (("A usual prompt", prompts), ("A message of 1 MB", ["a 1, " * 200_000] * 9)):
        times = []
        for message in messages:
            start = time.perf_counter()
            classify(message)
            times.append(time.perf_counter() - start)
        print(f"{name}: median {statistics.median(times) * 1000:.2f} ms, slowest {max(times) * 1000:.2f} ms")
