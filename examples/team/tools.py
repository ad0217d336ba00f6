"""The sample team's tools. They are plain functions, and import nothing of Touchable's."""

import json
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent


def request_discount(customer: str, percent: int, user: Any) -> str:
    """Files a request to give a customer a discount."""
    with (HERE / "discount-requests.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps({"by": user.name, "customer": customer, "percent": percent}), file=file)
    return "The request is filed."
