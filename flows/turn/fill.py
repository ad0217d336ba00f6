"""Makes the answer of one turn: the model writes, each part is checked and shown, and what fails is repaired once."""

from contextlib import closing
from dataclasses import replace

from flows.delivery.presenter import Presenter
from flows.errors import Code, TurnError
from flows.keyless.asked import Ruled
from flows.models.base import ToolCall
from flows.prompting import prompts
from flows.store.thread import Thread
from flows.turn.briefing import Briefing, columns_by_table
from flows.turn.writing import Writer
from renderers import forms
from renderers.answer import citations
from renderers.answer.composer import Composer, of_text
from renderers.answer.parts import Answer, Block, Faulty, Prose, Segment
from renderers.grounding import doubts, given_inputs, unseen_results
from renderers.grounding.conversation import Conversation
from renderers.grounding.errors import require_sound
from renderers.grounding.written import Written
from renderers.widget import Json, SpecError, Widget

MAX_TOOL_ROUNDS = 8
MAX_REPAIRS = 6
MAX_REPAIR_ROUNDS = 3
ROOM_TO_REPAIR = 4000
"""Characters that the reply to a repair may have, besides twice those of the whole answer."""


class Fill:
    def __init__(self, briefing: Briefing, thread: Thread, presenter: Presenter, writer: Writer | None) -> None:
        self.repaired = False
        self.writer = writer
        self.briefing, self._presenter = briefing, presenter
        brief = briefing.brief
        allowed = () if brief.is_named and set(brief.forms) == {"text"} else forms.NAMES
        self._composer = Composer(
            briefing.context, self._accept, allowed=allowed, release=self._release, name=thread.name_widget
        )
        self._told, self.answer.zone = briefing.conversation, briefing.toolbox.catalog.zone

    @property
    def answer(self) -> Answer:
        return self._composer.answer

    def by_rule(self, ruled: Ruled) -> None:
        self.briefing.toolbox.sources.update(ruled.sources)
        if ruled.spec:
            self._composer.add(ruled.spec)
            self.answer.notice = ruled.text
        elif ruled.passages:
            self.answer.parts.append(prose := citations.of_passages(ruled.passages, self.answer.language))
            prose.segments.insert(0, ruled.text)
        else:
            self.answer.parts.append(of_text(ruled.text))
        self._composer.end()
        self._show()

    def write(self, writer: Writer) -> list[ToolCall]:
        """Returns the calls that the client must answer before the turn can go on."""
        messages, toolbox = prompts.chat(self.briefing.brief), self.briefing.toolbox
        for _ in range(MAX_TOOL_ROUNDS):
            text, calls = [], list[ToolCall]()
            for piece in writer.write([*messages, *writer.exchanges], calls, self._is_drafting):
                text.append(piece)
                self._composer.feed(piece)
                self._show()
            waiting = [call for call in calls if toolbox.needs_client(call)]
            if calls:
                self._composer.pause(goes_on=not waiting)
                self._show()
            if runnable := [call for call in calls if call not in waiting]:
                writer.exchanges += writer.run(runnable, "".join(text) if self.answer.parts else "")
            if waiting or not runnable:
                break
        else:
            raise TurnError(Code.TOOL_LIMIT)
        if not (waiting or self.answer.parts or "".join(text).strip() or self._agent_has_acted(writer)):
            raise TurnError(Code.MODEL_BAD_REPLY, "it was empty")
        self._composer.end()
        self._show()
        brief = self.briefing.brief
        if brief.is_named and brief.forms[0] != "text" and not waiting:
            self._composer.require(brief.forms[0])
        return waiting

    def _agent_has_acted(self, writer: Writer) -> bool:
        """The client has seen its tools run, so it need say nothing."""
        return self.briefing.brief.is_for_agent and bool(writer.looked_up)

    def repair(self, writer: Writer) -> None:
        """Each part that failed, is doubted or is held goes back alone, once. The turn fails if no widget is left."""
        brief, spent = self.briefing.brief, 0
        while part := self._composer.failed:
            has_failed = not (isinstance(part, Prose) or (isinstance(part, Block) and part.awaits_second_look))
            self.repaired |= has_failed
            reply = None
            try:
                if (spent := spent + 1) <= MAX_REPAIRS:
                    reply = self._send_back(writer, part)
            except TurnError as error:
                if has_failed or error.code is Code.CANCELLED:
                    raise
            if isinstance(part, Prose):
                reply = unseen_results.rewritten(part, reply or "", self.briefing.context)
            self._composer.mend(part, reply)
            if isinstance(part, Block) and part.is_lost:
                list(self._composer.work())  # the blocks that rest on it are lost too
            required = [one for one in self.answer.blocks if not brief.is_named or one.form == brief.forms[0]]
            if has_failed and isinstance(part, Block) and all(block.is_lost for block in required):
                raise TurnError(Code.SPEC_INVALID, " ".join(part.reasons) or f"it is no {brief.forms[0]}")
            self._show()

    def doubt(self, writer: Writer) -> None:
        brief = self.briefing.brief
        self.answer.queries, self.answer.notes = list(self.briefing.queries()), list(brief.notes)
        self.answer.doubts = doubts.of_answer(
            self.answer, self._conversation, was_to_compute=brief.forms == ("calculator",)
        )
        self.answer.notice = writer.model.notice(brief.language) or ""

    def _send_back(self, writer: Writer, part: Faulty) -> str | None:
        """None if the reply runs on. Tools stay on offer, since a prompt without them would miss its cache."""
        messages = [*prompts.chat(self.briefing.brief), *writer.exchanges, *prompts.repair(self.answer, part)]
        longest = 2 * len(self.answer.written) + ROOM_TO_REPAIR
        for _ in range(MAX_REPAIR_ROUNDS):
            text, calls = "", list[ToolCall]()
            with closing(writer.write(messages, calls)) as pieces:
                for piece in pieces:
                    if len(text := text + piece) > longest:
                        return None
            if not calls:
                return text
            messages += writer.run(calls, text)
        return None

    @property
    def _conversation(self) -> Conversation:
        """With all that has been looked up so far. It is made anew only when that grows, since it is slow to read."""
        looked_up = [passage.text for passage in (self.briefing.context.passages or {}).values()]
        looked_up += self.writer.looked_up if self.writer else ()
        if len(looked_up) != len(self._told.looked_up):
            tables = columns_by_table(self.briefing.toolbox.catalog)  # an agent's tools may have added some
            self._told = replace(self._told, looked_up=looked_up, tables=tables)
        return self._told

    def _is_drafting(self) -> bool:
        return any(not block.is_closed for block in self.answer.blocks)

    def _show(self) -> None:
        for _ in self._composer.work():
            self._presenter.show(self.answer)

    def _release(self, prose: Prose, has_ended: bool) -> list[Segment]:
        return unseen_results.release(prose, has_ended, self.answer, self._conversation, self.briefing.queries())

    def _accept(self, block: Block, written: Json, widget: Widget) -> Widget:
        if self.writer:
            require_sound(written, widget)
            context = self._composer.seen_from(block)
            widget, block.doubts = doubts.of_block(Written(written, widget, self._conversation, context))
            if block.awaits_second_look:
                raise SpecError(*(doubt.question for doubt in block.doubts if doubt.question))
            return widget
        return given_inputs.marked(widget, self._conversation)
