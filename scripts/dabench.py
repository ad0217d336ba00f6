"""Makes cases for `touchable eval` from DABench, and scores that run: `python -m scripts.dabench FOLDER [REPORT]`.

DABench is by Hu and others (2024), under CC BY-NC: https://github.com/InfiAgent/InfiAgent. FOLDER is a copy of its
examples/DA-Agent/data. This writes cases.jsonl there, of the even-numbered questions whose table is at hand.
"""

import json
import re
import statistics
import sys
from pathlib import Path

from renderers.widget import Json

NEEDS_A_SPLIT = re.compile(r"(?is)\btrain(?:ing)?\b.*\btest|\btest(?:ing)? (?:set|data|size)|cross.validat")
NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?(?:E-?\d+)?", re.IGNORECASE)


def lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def write_cases(folder: Path) -> None:
    with (folder / "cases.jsonl").open("w", encoding="utf-8") as file:
        for asked in lines(folder / "da-dev-questions.jsonl"):
            table = Path("da-dev-tables", asked["file_name"])
            if asked["id"] % 2 == 0 and (folder / table).exists():
                prompt = f"{asked['question']}\n\n{asked['constraints']}\n\nAnswer in this format:\n{asked['format']}"
                kind = "split" if NEEDS_A_SPLIT.search(prompt) else "plain"
                case = {
                    "id": str(asked["id"]),
                    "form": "analysis",
                    "kind": kind,
                    "prompt": prompt,
                    "attach": str(table),
                }
                print(json.dumps(case), file=file)


def agrees(given: str, wanted: str) -> bool:
    """A number may have thousands marks and a unit, and must round to the label. Words must be the label's."""
    if NUMBER.fullmatch(wanted.strip()) and "," not in wanted and len(found := NUMBER.findall(given)) == 1:
        half: float = 0.5 * 10 ** -max(2, len(wanted.partition(".")[2]))
        return abs(float(found[0].replace(",", "")) - float(wanted)) <= half + 1e-12
    return re.sub(r"[\s'\"\[\]]", "", given).lower() == re.sub(r"[\s'\"\[\]]", "", wanted).lower()


def score(folder: Path, report: Path) -> None:
    labels = {str(label["id"]): label["common_answers"] for label in lines(folder / "da-dev-labels.jsonl")}
    results = {result["case"]["id"]: result for result in lines(report / "results.jsonl")}
    for kind in ("plain", "split"):
        own, right = [result for result in results.values() if result["case"]["kind"] == kind], 0
        for result in own:
            parts = result["answer"]["parts"] if result["answer"] else []
            prose = " ".join(part.get("text", "") for part in parts).replace("\\", "")
            given = re.findall(r"@(\w+)\[(.*?)\](?!\])", prose)
            wanted = labels[result["case"]["id"]]
            missed = [
                label for label in wanted if not any(n == label[0] and agrees(text, label[1]) for n, text in given)
            ]
            right += not missed
            if missed:
                print(f"{result['case']['id']}: wanted {missed}, and got {given}")
        calls = statistics.median(result["calls"] for result in own)
        print(f"{kind}: {right} of {len(own)} right, in a median of {calls:g} calls")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        score(Path(sys.argv[1]), Path(sys.argv[2]))
    else:
        write_cases(Path(sys.argv[1]))
