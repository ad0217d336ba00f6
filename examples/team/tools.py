"""The sample team's tools. They are plain functions, and import nothing of Touchable's."""

import json
import re
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def search_handbook(words: str) -> list[dict[str, str]]:
    """Finds passages in the staff handbook, which is in English. Give a few English keywords."""
    stems = {word[:5] for word in re.findall(r"\w+", words.lower())}
    scored = [
        (sum(stem in passage.lower() for stem in stems), passage, page.name)
        for page in (HERE / "handbook").glob("*.md")
        for passage in page.read_text("utf-8").split("\n\n")[1:]
    ]
    return [{"passage": passage, "source": name} for score, passage, name in sorted(scored, reverse=True)[:3] if score]


def request_discount(customer: str, percent: int, user: Any) -> str:
    """Files a request to give a customer a discount."""
    with (HERE / "discount-requests.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps({"by": user.name, "customer": customer, "percent": percent}), file=file)
    return "The request is filed."
