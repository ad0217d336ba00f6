"""A turn's hold on its thread, from storing the question to storing the answer."""

from collections.abc import Sequence
from dataclasses import dataclass

from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.prompting import history
from flows.request import Request
from flows.routing.base import Route
from flows.store import transcript
from flows.store.thread import Entry, Thread
from flows.store.threads import Threads
from flows.turn.answered import Answered
from flows.turn.approvals import refuse_second_verdict
from sources.digest import digest


@dataclass
class Claim:
    threads: Threads
    thread: Thread
    run: str
    branch: Sequence[Entry] = ()
    """The messages that the model reads, with the question or the tool's result last."""
    finished: tuple[Entry, str, str] | None = None
    """The answer, router and model, if this very run has finished before."""
    is_held: bool = True
    can_store: bool = True
    """There is one try. After a failed one, the thread in memory is ahead of the one in the store."""

    @classmethod
    def take(cls, assistant: Assistant, request: Request) -> "Claim | None":
        """Stores the question, so that it outlives any failure. None if the request asks nothing."""
        if not (sent := transcript.read(request.messages)).asks:
            return None
        run = digest([request.run_id, sent.messages[-1]])
        with assistant.threads.claim(request.user.name, request.thread_id) as thread:
            if thread.head and (finished := thread.finished_run(run)):
                return cls(assistant.threads, thread, run, finished=finished)
            refuse_second_verdict(thread, sent)
            branch = transcript.join(thread, sent, request.state)
            thread.notes["error"] = TurnError(Code.INTERRUPTED).to_json()
            branch = history.without_refused(branch, transcript.failures_on(thread, branch))
            thread.save()
        return cls(assistant.threads, thread, run, history.fitting(branch, assistant.history_characters))

    @property
    def question(self) -> str:
        return next((transcript.text_of(one.body) for one in reversed(self.branch) if one.body["role"] == "user"), "")

    def store(self, answered: Answered, route: Route, error: TurnError | None = None) -> None:
        """Stores the answer and lets the thread go. With an error, it is the part that was sent before that."""
        self.can_store = False
        self.thread.notes.update({"form": route.form, "router": route.by, "error": error.to_json() if error else None})
        with self.threads.release(self.thread):
            answered.store(self.thread)
            if not error:
                self.thread.add_run(self.run, answered.router, answered.model)
        self.is_held = False

    def pause(self) -> None:
        """Lets the thread go with no answer and no error: the person has more calls to decide on."""
        with self.threads.release(self.thread):
            self.thread.notes["error"] = None
        self.is_held = False

    def abandon(self, error: TurnError | None) -> None:
        """Lets the thread go, if no answer was stored, with the reason why."""
        if self.is_held:
            self.is_held = False
            self.threads.abandon(self.thread, error)
