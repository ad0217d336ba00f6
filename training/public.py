"""Turns public data sets into files for `training.score` and `touchable eval`: `python -m training.public FOLDER`.

FOLDER holds these, which are not ours to ship:

- data_full.json of clinc/oos-eval (CLINC150: requests to an assistant, by crowd workers)
- test.jsonl of openai/grade-school-math (GSM8K: word problems)
- test.json of HKUSTDial/nvBench-2.0 (requests for charts)
- ChatbotData.csv of songys/Chatbot_data (Korean small talk)

None is labelled with our forms, so each set, or each of CLINC150's intents, gets one label.
"""

import csv
import json
import sys
from pathlib import Path

SUMS = {"calculator", "measurement_conversion"}
EITHER = {"directions", "distance", "current_location", "exchange_rate", "timer", "roll_dice", "flip_coin", "calendar"}
EITHER |= {"shopping_list", "todo_list", "reminder", "transactions", "spending_history", "ingredients_list"}
EITHER |= {"nutrition_info", "meal_suggestion", "travel_suggestion", "restaurant_suggestion"}
"""Intents that text or a widget would answer equally well. They are left out."""


def labelled(folder: Path) -> dict[str, list[tuple[str, str]]]:
    def read(name: str) -> str:
        return (folder / name).read_text(encoding="utf-8")

    requests = [(intent, text) for text, intent in json.loads(read("data_full.json"))["test"] if intent not in EITHER]
    return {
        "clinc150": [("calculator" if intent in SUMS else "text", text) for intent, text in requests],
        "gsm8k": [("calculator", json.loads(line)["question"]) for line in read("test.jsonl").splitlines()],
        "nvbench": [("chart", entry["nl_query"]) for entry in json.loads(read("test.json"))],
        "chatbot-data": [("text", row["Q"]) for row in csv.DictReader(read("ChatbotData.csv").splitlines())][1::2],
    }


if __name__ == "__main__":
    for name, prompts in labelled(Path(sys.argv[1])).items():
        lines = (f"{form}\t{' '.join(prompt.split())}\n" for form, prompt in prompts)
        Path(sys.argv[1], f"{name}.tsv").write_text("".join(lines), encoding="utf-8")
    problems = map(json.loads, Path(sys.argv[1], "test.jsonl").read_text(encoding="utf-8").splitlines())
    with Path(sys.argv[1], "gsm8k-cases.jsonl").open("w", encoding="utf-8") as cases:
        for problem in problems:
            value = float(problem["answer"].rpartition("####")[2].replace(",", ""))
            print(json.dumps({"form": "calculator", "prompt": problem["question"], "value": value}), file=cases)
