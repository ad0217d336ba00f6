"""An answer that a person makes by changing a widget's lines. No model is called."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from flows.answers.stored import EarlierWidgets, StoredAnswers
from flows.assistant import Assistant
from flows.errors import Code, TurnError
from flows.request import User, new_id
from flows.store.thread import SAY, Thread, id_of_widget
from flows.turn.answered import Answered
from flows.turn.briefing import supplied
from renderers import forms
from renderers.answer.composer import Composer, finished
from renderers.answer.edits import lines_of
from renderers.answer.parts import Answer
from renderers.grounding.errors import accept_sound
from renderers.language import pick
from renderers.widget import Context, Json, Widget

NAME = "by hand"
"""What stands in its answer where a model's name would."""


def lines(answers: StoredAnswers, widget: str) -> str:
    """Those of the widget with this id or name, as the person left it."""
    return lines_of(_editable(answers, widget)[1])


class Made(NamedTuple):
    """A turn that no model has answered."""

    question: str
    answer: Answer
    states: Sequence[Json] = ()
    """Where the controls of each of its blocks start."""


def run(assistant: Assistant, user: User, thread_id: str, widget: str, changed: str) -> Answered:
    """Raises SpecError, and then nothing is stored."""

    def made(thread: Thread, head: str | None) -> Made:
        name, answer = _composed(assistant, user, thread, head, widget, changed)
        title = answer.graph.widgets[answer.blocks[0].name].spec.get("title") or name
        return Made(pick(answer.language, en=f"Edited by hand: {title}", ko=f"직접 수정: {title}"), answer)

    return add_turn(assistant, user, thread_id, made, NAME)


def add_turn(
    assistant: Assistant, user: User, thread_id: str, make: Callable[[Thread, str | None], Made], maker: str
) -> Answered:
    """Adds a question and its answer to the current branch, whose last node `make` is given."""
    store = assistant.threads
    store.find(user.name, thread_id)  # a claim would make the thread
    with store.claim(user.name, thread_id) as thread:
        pass
    try:
        head = thread.head and thread.tree().tip(thread.head)
        question, answer, states = make(thread, head)
    except BaseException:
        store.abandon(thread, None)
        raise
    answer_id = new_id()
    for count, block in enumerate(answer.blocks, 1):
        block.id = id_of_widget(answer_id, count)
    answered = Answered(answer_id + SAY, answer, "client", maker)
    with store.release(thread):
        thread.append([{"id": new_id(), "role": "user", "content": question}], after=head)
        answered.store(thread)
        for block, state in zip(answer.blocks, states, strict=False):
            if state:
                thread.keep_controls(block.id, state)
        thread.notes["error"] = None
    return answered


def _editable(answers: StoredAnswers, widget: str) -> tuple[str, Widget]:
    block, found = answers.widget(widget)
    if forms.get(found.form).is_code:
        raise TurnError(Code.BAD_REQUEST, "a free-form widget cannot be edited by hand")
    return block.name, found


def _composed(
    assistant: Assistant, user: User, thread: Thread, head: str | None, widget: str, changed: str
) -> tuple[str, Answer]:
    answers, branch = StoredAnswers(assistant, user, thread), thread.branch(head)
    name, old = _editable(answers, widget)
    if not thread.tree().leads_to((home := answers.holding(widget)).node, head):
        raise TurnError(Code.BAD_REQUEST, f"{name} is in another version of this thread; show that version first")
    earlier = EarlierWidgets(answers, [home, *branch])
    toolbox = supplied(assistant, user, thread, branch, earlier)
    context = Context(
        toolbox.sources, toolbox.catalog, earlier=earlier, edits=earlier.edits, templates=assistant.templates
    )
    composer = Composer(replace(context, language=old.language), accept_sound, name=thread.name_widget)
    composer.answer.zone = toolbox.catalog.zone = answers.as_left(home).zone
    composer.add_edit(name, changed)
    return name, finished(composer)
