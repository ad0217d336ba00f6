"""Sends an answer's parts in their order, each as soon as it is ready. It alone decides the order of events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from flows.delivery.base import Delivery
from flows.delivery.client import Client
from flows.delivery.paragraphs import Paragraphs
from flows.delivery.stream import Stream
from flows.events import EXPECTED, PROSE
from flows.models.base import ToolCall
from flows.store.thread import SAY, id_of_widget
from renderers.answer import blocks, citations
from renderers.answer.carrying import carrying
from renderers.answer.live import Live
from renderers.answer.parts import Answer, Block, Citation, Figure, Prose
from renderers.answer.refreshing import reads_the_team
from renderers.check import draft_of
from renderers.markup import escape
from renderers.output import saved_answer
from renderers.output.markdown import notes
from renderers.widget import Context

DRAFT_GROWTH = 1.1
"""A draft is parsed and sent whole, so a long one waits until it has grown by this much. The cost stays linear."""


@dataclass
class Slot:
    """The place of one block on the client's screen."""

    block: Block
    form: str
    delivery: Delivery
    drafted: int = -1
    is_done: bool = False


@dataclass
class Passage:
    """How far a piece of prose has been sent."""

    prose: Prose
    message_id: str
    segments: int = 0

    @property
    def has_pieces(self) -> bool:
        return any(isinstance(one, Figure | Citation) for one in self.prose.segments)

    @property
    def is_waiting(self) -> bool:
        return self.segments < len(self.prose.segments) or bool(self.prose.held)


class Presenter:
    """The first widget has the answer's id, and the first message has that id and `-say`. Later ones are numbered."""

    def __init__(self, client: Client, stream: Stream, answer_id: str, context: Context) -> None:
        self.stream = stream
        self.first_message_id = answer_id + SAY
        self._client, self._id, self._context = client, answer_id, context
        self._slots: dict[int, Slot] = {}
        self._passages: dict[int, Passage] = {}
        self._messages: list[str] = []
        self._widgets = 0
        self._ending = ""
        """The end of the newest message's text."""
        self._is_below_widget = False
        self._paragraphs = Paragraphs() if client.takes_whole_paragraphs else None

    @classmethod
    def replay(cls, client: Client, stream: Stream, message_id: str, answer: Answer, calls: Sequence[ToolCall]) -> None:
        presenter = cls(client, stream, message_id.removesuffix(SAY), Context())
        presenter.first_message_id = message_id
        presenter.show(answer)
        presenter.finish(answer, calls)

    def expect(self, form: str) -> None:
        """A frame takes longer to load than a short block takes to write, so the page starts before the model does."""
        if self._client.is_page and form != "text":
            self.stream.custom(
                EXPECTED, {"id": id_of_widget(self._id, 1), "content": draft_of(form, {}, self._context)}
            )

    def show(self, answer: Answer) -> None:
        """Text that waits for a figure holds back all later text. A widget that keeps its own place may pass it."""
        present = set(map(id, answer.parts))
        for key in self._slots.keys() - present:
            self._slots.pop(key).delivery.withdraw()
        is_held = False
        for part in answer.parts:
            if isinstance(part, Block):
                slot = self._slot(part)
                may_pass = slot.delivery.keeps_place and not self._paragraphs
                if (is_held and not may_pass) or not self._show_block(slot, answer):
                    return
            elif id(part) in self._passages or not any(one.is_waiting for one in self._passages.values()):
                if is_held or ((is_held := not self._show_prose(part)) and id(part) not in self._passages):
                    return
            elif is_held:
                return

    def finish(self, answer: Answer, calls: Sequence[ToolCall]) -> None:
        if answer.blocks and not self._messages:  # a client sends back only messages, so each answer needs one
            titles = (widget.spec.get("title", "") for _, widget in answer.widgets)
            self._start(" " if self._client.is_page else escape(next(titles, "")) or "…")
        if closing := notes(answer, folded=self._client.is_page):
            self._start(closing)
        self._flush()
        if self._client.has_sandbox and not self._client.is_page:
            self._link_frames(answer if "recompute" in self._client.functions else carrying(answer, {}, self._context))
        if self._client.is_page and not answer.is_plain_text:
            live = Live(answer)
            prose = {one.message_id: live.pieces(one.prose) for one in self._passages.values() if one.has_pieces}
            about = {
                "doubts": answer.doubts,
                "queries": answer.queries,
                "notes": answer.notes,
                "ended": answer.ended,
                **({"canRefresh": True} if reads_the_team(answer) else {}),
                "citations": citations.listed(answer),
            }
            self.stream.custom(PROSE, {"id": self.first_message_id, "prose": prose} | live.graph() | about)
        for call in calls:
            self.stream.tool_call(self._messages[-1] if self._messages else self.first_message_id, call)

    def withdraw(self) -> None:
        self._flush()
        for slot in self._slots.values():
            slot.delivery.withdraw()

    def sent(self, answer: Answer) -> Answer:
        """The part of the answer that the client has."""
        parts: list[Prose | Block] = []
        for part in answer.parts:
            if passage := self._passages.get(id(part)):
                parts.append(replace(passage.prose, segments=passage.prose.segments[: passage.segments]))
            elif (slot := self._slots.get(id(part))) and slot.is_done and slot.block.widget:
                parts.append(part)
        kept = Answer(parts, answer.language, zone=answer.zone)
        kept.written = "\n\n".join(
            part.text if isinstance(part, Prose) else f"```{part.fence}\n{part.text}```" for part in parts
        )
        return kept

    def _link_frames(self, answer: Answer) -> None:
        """An app's frames cannot reach each other, so widgets that follow each other share the first one's."""
        live = Live(answer)
        for names in live.groups():
            linked = [slot.delivery for slot in self._slots.values() if slot.block.name in names]
            outside = {delivery.id: delivery.outside for delivery in linked if delivery.outside}
            if len(outside) == len(linked):  # no control is on show
                continue
            first, *others = (delivery for delivery in linked if not delivery.outside)
            if len(linked) > 1:
                first.share(saved_answer.group(answer, names, self._client.look.tokens, outside))
            else:
                first.follow(live.graph(names) | {"sentences": live.sentences(names)})
            for other in others:
                other.remove()

    def _slot(self, block: Block) -> Slot:
        slot = self._slots.get(id(block))
        if not slot:
            self._widgets += 1
            block.id = block.id or id_of_widget(self._id, self._widgets)
        elif slot.form != block.fence:  # a repair has changed its form
            slot.delivery.withdraw()
        else:
            return slot
        slot = self._slots[id(block)] = Slot(
            block, block.fence, self._client.delivery(block.fence, self.stream, block.id)
        )
        return slot

    def _show_block(self, slot: Slot, answer: Answer) -> bool:
        """Whether what follows it may be shown."""
        block, delivery = slot.block, slot.delivery
        if slot.is_done:
            return True
        if slot.drafted < 0:
            self._flush()
        if block.widget or (block.is_lost and any(answer.widgets)):
            slot.is_done = True
            if text := delivery.show(block.widget) if block.widget else delivery.lose(block.note(answer.language)):
                self._start(text)
            else:
                self._is_below_widget = True
            return True
        if block.reasons and not delivery.keeps_place:
            delivery.withdraw()
        elif delivery.shows_drafts and (block.reasons or not block.is_closed or not blocks.is_quick(block.text)):
            size = len(block.text)
            if size != slot.drafted and (size < 2_000 or size > slot.drafted * DRAFT_GROWTH):
                slot.drafted = size
                delivery.draft(block.form, blocks.partial_spec(block.form, block.text), self._context)
        if passes := bool(block.reasons) and delivery.keeps_place:
            self._is_below_widget = True
        return passes

    def _show_prose(self, prose: Prose) -> bool:
        """Whether all of it so far has been sent."""
        passage = self._passages.get(id(prose))
        start = end = passage.segments if passage else 0
        while end < len(prose.segments) and not (
            isinstance(one := prose.segments[end], Figure | Citation) and one.text is None
        ):
            end += 1
        text = "".join(prose.piece(segment, typeset=self._client.typesets) for segment in prose.segments[start:end])
        if text and passage:
            self._send(passage.message_id, text)
        elif text:
            passage = self._passages[id(prose)] = Passage(prose, self._start(text))
        if passage:
            passage.segments = end
        return end == len(prose.segments) and not prose.held

    def _start(self, text: str) -> str:
        """Starts a paragraph, in a new message if a widget stands between it and the last. Returns the message's id."""
        if self._messages and not (self._is_below_widget or self._client.is_page):
            text = "\n" * (2 - len(self._ending) + len(self._ending.rstrip("\n"))) + text
        else:
            self._flush()
            self._messages.append(f"{self.first_message_id}{len(self._messages) + 1 if self._messages else ''}")
        self._is_below_widget = False
        self._send(self._messages[-1], text)
        return self._messages[-1]

    def _send(self, message_id: str, text: str) -> None:
        self._ending = (self._ending + text)[-2:]
        if ready := self._paragraphs.add(text) if self._paragraphs else text:
            self.stream.text(message_id, ready)

    def _flush(self) -> None:
        if self._paragraphs and (rest := self._paragraphs.rest):
            self._paragraphs = Paragraphs()
            self.stream.text(self._messages[-1], rest)
