"""How often a right answer is doubted, and how often a fault that is put into one is caught.

The questions and replies in bench/doubted are model-written. `Q:` starts a thread, `Q@:` starts one with orders.csv
attached, and `Q+:` goes on from the case above. When a part goes back, the model sends the same reply again.
"""

import base64
import random
import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tests import servers
from tests.client import Client, user
from tests.provider import Provider, Reply

CASES = Path(__file__).with_name("doubted")
ORDERS = base64.b64encode((servers.ROOT / "tests/samples/answers/orders.csv").read_bytes()).decode()
VALUE = re.compile(r"(?m)(?<=[=|] )-?\d[\d.]*(?= \||$)")
LAST_CELL = re.compile(r"(?m)(?<=\| )-?\d[\d.]*$")
OTHER_CURRENCY = {"USD": "EUR", "EUR": "USD", "GBP": "USD", "JPY": "USD", "INR": "USD", "KRW": "JPY"}


@dataclass(frozen=True)
class Case:
    mark: str
    question: str
    reply: str


@dataclass(frozen=True)
class Outcome:
    requests: list[str]
    """What went back to the model."""
    doubts: list[str]

    def asked(self, words: str) -> bool:
        return any(words in request for request in self.requests)


def read(path: Path) -> list[Case]:
    found = re.findall(r"(?ms)^Q([@+]?): (.*?)\n\n(.*?)\s*(?=^Q[@+]?: |\Z)", path.read_text("utf-8"))
    return [Case(*fields) for fields in found]


def ask(client: Client, provider: Provider, case: Case, reply: str) -> Outcome:
    requests: list[str] = []

    def answer(body: dict) -> Reply:
        requests.append(body["messages"][-1]["content"])
        return Reply.saying(reply)

    provider.fallback = answer
    content: list[dict] = [{"type": "text", "text": case.question}]
    if case.mark == "@":
        source = {"type": "data", "mimeType": "text/csv", "value": ORDERS}
        content.append({"type": "document", "source": source, "metadata": {"filename": "orders.csv"}})
    events = client.ask([user(content)])
    doubts = events.answer["doubts"] if events[-1]["type"] == "RUN_FINISHED" else [events[-1]["message"]]
    return Outcome(requests[1:], doubts)


def put(reply: str, place: re.Match[str], text: str) -> str:
    return reply[: place.start()] + text + reply[place.end() :]


def changed_value(case: Case, rng: random.Random) -> str | None:
    """A number that stands in the question as it does in the block grows or shrinks by a tenth to a half."""
    given = re.findall(r"\d+(?:\.\d+)?", case.question.replace(",", ""))
    if not (places := [place for place in VALUE.finditer(case.reply) if place[0] in given and float(place[0]) > 2]):
        return None
    place = rng.choice(places)
    step = max(1, float(place[0]) * rng.uniform(0.1, 0.5)) * rng.choice([-1, 1])
    return put(case.reply, place, f"{float(place[0]) + step:.{len(place[0].partition('.')[2])}f}")


def miscopied_digits(case: Case, rng: random.Random) -> str | None:
    places = [
        (place, digits[0] + digits[2] + digits[1] + digits[3:])
        for place in VALUE.finditer(case.reply)
        if (digits := place[0]).isdigit() and len(digits) > 2 and digits[1] != digits[2]
    ]
    return put(case.reply, *rng.choice(places)) if places else None


def lost_sign(case: Case, rng: random.Random) -> str | None:
    places = [place for place in VALUE.finditer(case.reply) if place[0][0] == "-" and place[0] in case.question]
    return put(case.reply, place := rng.choice(places), place[0][1:]) if places else None


def other_currency(case: Case, rng: random.Random) -> str | None:
    code = next((code for code in OTHER_CURRENCY if f"({code})" in case.reply), None)
    is_named = re.search(r"[$€£¥₹]|\d\s?[천만억]?\s?원|dollars|bucks|euros|달러", case.question)
    return case.reply.replace(f"({code})", f"({OTHER_CURRENCY[code]})") if code and is_named else None


def swapped_rows(case: Case, rng: random.Random) -> str | None:
    places = [] if "```calculator" in case.reply else list(LAST_CELL.finditer(case.reply))
    pairs = [(first, last) for first in places for last in places if first.end() < last.end() and first[0] != last[0]]
    if not pairs:
        return None
    first, last = rng.choice(pairs)
    return put(put(case.reply, last, first[0]), first, last[0])


FAULTS: list[Callable[[Case, random.Random], str | None]] = [
    changed_value,
    miscopied_digits,
    lost_sign,
    other_currency,
    swapped_rows,
]


def right_answers(url: str, provider: Provider, cases: list[Case]) -> Iterator[tuple[Case, Outcome]]:
    client = Client(url)
    for case in cases:
        client = client if case.mark == "+" else Client(url)
        yield case, ask(client, provider, case, case.reply)


def measure(url: str, provider: Provider, cases: list[Case]) -> None:
    counts, undoubted = Counter[str](), []
    for case, outcome in right_answers(url, provider, cases):
        if outcome.asked("failed its check"):
            print(f"  Left out, since it has an error: {case.question[:60]!r}: {outcome.requests[0].splitlines()[-1]}")
            continue
        counts.update(all=1, looks=outcome.asked("second look"), held=outcome.asked("not shown yet"))
        counts.update(doubts=bool(outcome.doubts))
        if outcome.doubts or outcome.requests:
            print(f"  {case.question[:60]!r}: {' '.join(outcome.doubts)} Sent back: {len(outcome.requests)}")
        elif not case.mark:
            undoubted.append(case)
    for name, label in {"looks": "a second look", "doubts": "a doubt", "held": "their prose sent back"}.items():
        print(f"Right answers with {label}: {counts[name]} of {counts['all']} ({counts[name] / counts['all']:.1%})")
    for fault in FAULTS:
        replies = [(case, fault(case, random.Random(case.question))) for case in undoubted]
        outcomes = [ask(Client(url), provider, case, reply) for case, reply in replies if reply]
        looks = sum(outcome.asked("second look") for outcome in outcomes)
        doubted = sum(bool(outcome.doubts) for outcome in outcomes)
        print(f"{fault.__name__}: of {len(outcomes)}, {looks} got a second look and {doubted} a doubt")


def main() -> None:
    provider = Provider()
    with (
        tempfile.TemporaryDirectory() as folder,
        servers.launched(servers.scripted(provider, folder), folder) as server,
    ):
        for path in sorted(CASES.glob("*.txt")):
            print(path.name)
            measure(server.url, provider, read(path))
