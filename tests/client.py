"""A small AG-UI client."""

import json
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

import httpx

_CASES = (Path(__file__).parent.parent / "bench" / "prompts.jsonl").read_text("utf-8").splitlines()
PROMPTS = {case["id"]: case["prompt"] for case in map(json.loads, _CASES)}
"""The question that each sample spec answers."""


def sample(name):
    return json.loads((Path(__file__).parent / "samples" / "specs" / f"{name}.json").read_text("utf-8"))


def user(content, id=None):
    return {"id": id or uuid4().hex, "role": "user", "content": content}


class Events(list):
    @property
    def types(self):
        return [event["type"] for event in self]

    def of(self, kind):
        return [event for event in self if event["type"] == kind]

    @property
    def text(self):
        return "".join(event["delta"] for event in self.of("TEXT_MESSAGE_CONTENT"))

    @property
    def answer(self):
        assert self[-1]["type"] == "RUN_FINISHED", self[-1]
        (event,) = (event for event in self.of("CUSTOM") if event["name"] == "touchable.answer")
        return event["value"]

    @property
    def widgets(self):
        return [part for part in self.answer["parts"] if "spec" in part]

    @property
    def widget(self):
        """The answer's first."""
        return self.widgets[0]

    @property
    def message(self):
        """The assistant's message, as a client would send it back."""
        return {"id": self.of("TEXT_MESSAGE_START")[-1]["messageId"], "role": "assistant", "content": self.text}

    @property
    def code(self):
        assert self.types.count("RUN_ERROR") == 1 and "RUN_FINISHED" not in self.types, self.types
        return self[-1]["code"]


def events_of(lines):
    return (json.loads(line.removeprefix("data: ")) for line in lines if line.startswith("data: "))


class Client(httpx.Client):
    def __init__(self, url, **options):
        super().__init__(base_url=url, timeout=60, trust_env=False, verify=False, **options)
        self.thread = uuid4().hex

    def body(self, messages, form=None, **more):
        messages = [user(messages)] if isinstance(messages, str) else messages
        props = {"forwardedProps": {"touchable": {"form": form}}} if form else {}
        return {"threadId": self.thread, "runId": uuid4().hex, "messages": messages} | props | more

    def send_turn(self, messages, headers=None, **more):
        return self.post("/conversation", json=self.body(messages, **more), headers=headers)

    def ask(self, messages, **more):
        response = self.send_turn(messages, **more)
        assert response.status_code == 200, response.text
        return Events(events_of(response.text.splitlines()))

    @contextmanager
    def streaming(self, messages, until="TEXT_MESSAGE_CONTENT", **more):
        """Reads up to an event of this type, and gives the events that are still to come."""
        with self.stream("POST", "/conversation", json=self.body(messages, **more)) as response:
            assert response.status_code == 200, response.read()
            events = events_of(response.iter_lines())
            next(event for event in events if event["type"] == until)
            yield events

    def stored(self):
        return self.get(f"/threads/{self.thread}").json()
