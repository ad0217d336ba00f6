"""Makes an answer of a reply as it streams: checks each block when it closes, and works out each figure."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from renderers import forms, sentence
from renderers.answer import blocks, citations, edits
from renderers.answer.parts import (
    DASH,
    Answer,
    Block,
    Citation,
    Faulty,
    Figure,
    Prose,
    Segment,
    as_written,
    words_around,
)
from renderers.answer.scanner import Body, Closed, Opened, Scanner, Token
from renderers.check import check
from renderers.graph.figures import column_quoted_by, work_out
from renderers.graph.links import table_key
from renderers.graph.names import RESTS_ON_LOST, NotYet
from renderers.widget import Component, Context, Json, SpecError, Widget

MAX_BLOCKS = 12
MAX_FIGURES = 100
WORD_ENDS = re.compile(r"\**+\s?+[^\s.,;:!?)*]*\**[\s.,;:!?)]|.{24}", re.DOTALL)

Accept = Callable[[Block, Json, Widget], Widget]
"""Is given a block that compiled, and the spec as it was written. It may mark the widget, or raise SpecError."""
Release = Callable[[Prose, bool], list[Segment]]
"""Is given prose, and whether the reply has ended. Takes out of `held` what may be shown now, and returns it."""


class Composer:
    def __init__(
        self,
        context: Context,
        accept: Accept = lambda block, spec, widget: widget,
        *,
        allowed: Collection[str] = forms.NAMES,
        release: Release | None = None,
        name: Callable[[str], str] | None = None,
    ) -> None:
        """A fence of no `allowed` form is code. With no `release`, prose is never held. `name` names a block."""
        self.answer = Answer(language=context.language or "en")
        self._context, self._accept, self._allowed = context, accept, allowed and [*allowed, *context.components]
        self._release, self._name = release, name or self._next_name
        self._counts = Counter[str]()
        self._scanner = Scanner(self._allowed, cites=context.passages is not None)
        self._blank = ""
        self._waiting: list[tuple[Figure, Prose, int]] = []
        self._deferred: set[int] = set()
        self._figures = 0
        self._has_ended = self._has_copied = False
        self._written: list[str] = []

    def feed(self, text: str) -> None:
        """Only reads. `work` does the checking, so that prose can be shown before a query runs."""
        self._written.append(text)
        self._take(self._scanner.feed(text))

    def pause(self, *, goes_on: bool) -> None:
        """The reply has ended in a call of a tool. A block that it left open rests on a guess, and is dropped."""
        self._flush()
        self.answer.parts = [part for part in self.answer.parts if isinstance(part, Prose) or part.is_closed]
        self._scanner = Scanner(self._allowed, cites=self._context.passages is not None)
        if self.answer.parts:
            self.feed("\n\n" * goes_on)
        else:
            self._written = []

    def end(self) -> None:
        """The reply has ended normally, so a last fence that it left open is closed."""
        self._flush()
        for block in self.answer.blocks:
            block.is_closed = True
        self.answer.written, self._has_ended = "".join(self._written), True

    def add(self, spec: Json) -> Block:
        """A spec that no model wrote, after the parts so far. Raises SpecError."""
        self.answer.parts.append(block := Block(spec.get("form", "") if isinstance(spec, dict) else "", is_closed=True))
        widget = check(spec, self.seen_from(block))
        if lack := forms.get(widget.form).lack(widget):
            raise SpecError(lack)
        self._take_widget(block, spec, widget)
        return block

    def add_edit(self, name: str, lines: str) -> None:
        """The person's own changed copy of an earlier widget's lines."""
        form = edits.home_of(name, self._context)[name].form
        self.answer.parts.append(Block(form, lines, is_closed=True, copy_of=name))
        self._written.append(f"```{form}\n{lines.strip()}\n```")

    def work(self) -> Iterator[None]:
        """Does what can be done now. It yields before each check of a block, and at the end."""
        for count, block in enumerate(self.answer.blocks, 1):
            if count > MAX_BLOCKS and not block.is_lost:
                block.reasons, block.is_lost = [f"An answer may have {MAX_BLOCKS} blocks."], True
            if block.is_closed and not (block.widget or block.reasons):
                self._work_out()
                yield
                self._check(block)
            if block.awaits_second_look:
                break  # later blocks may read this one
        if self._has_ended and self._is_checked and not self._has_copied:
            self._has_copied = True
            self.answer.parts += edits.copies(self.answer.blocks, self._context)
            yield from self.work()
            return
        self._work_out()
        if self._is_complete:
            self._freeze()
            if not self.answer.prose:
                self._borrow_sentence()
        yield

    @property
    def failed(self) -> Faulty | None:
        """The next part to repair. Blocks come first, since figures rest on them."""
        faulty: list[Faulty] = [block for block in self.answer.blocks if block.reasons and not block.is_lost]
        faulty += [prose for prose in self.answer.prose if prose.goes_back]
        faulty += [citation for citation in self.answer.citations if citation.text is None]
        return next(iter([*faulty, *(figure for figure, _, _ in self._waiting if figure.reasons)]), None)

    def require(self, form: str) -> None:
        """Where the answer lacks a block of this form, adds one that has failed."""
        if not any(block.form == form for block in self.answer.blocks):
            self.answer.parts.append(Block(form, is_closed=True, reasons=[f"The answer must have a `{form}` block."]))

    def mend(self, part: Faulty, reply: str | None) -> None:
        """Tries a part once more, as `reply` has it. If that fails too, or there is no reply, the part is lost."""
        if isinstance(part, Citation):
            citations.mend(part, reply, self.answer, self._context.passages or {})
        elif isinstance(part, Figure):
            fault = (part.formula, part.reasons)  # one reply mends each place that has the same fault
            for figure in [one for one, _, _ in self._waiting if (one.formula, one.reasons) == fault]:
                self._mend_figure(figure, reply)
        elif isinstance(part, Prose):
            self._mend_prose(part, reply or "")
        elif part.awaits_second_look:
            self._look_again(part, reply or "")
        else:
            if reply is not None and "\n" in reply.strip():  # one line of talk is no block
                unfenced = Block(part.form, re.sub(r"(?m)^\s*```.*$", "", reply), component=part.component)
                self._replace(part, parts_of(reply, self._context.components).blocks or [unfenced])
            part.is_lost = not (part.widget or part.awaits_second_look)

    def _look_again(self, block: Block, reply: str) -> None:
        """A doubt never costs a widget, so the first block stands unless the reply has one that passes."""
        first, block.had_second_look = (block.form, block.component, block.text), True
        if offered := parts_of(reply, self._context.components).blocks:
            self._replace(block, offered)
        if not block.widget:
            block.form, block.component, block.text = first
            self._check(block)
        block.is_lost = not block.widget

    def _replace(self, block: Block, offered: list[Block]) -> None:
        same = [other for other in offered if other.form == block.form] or offered
        # A model may send its whole answer again, in which the block to take is the one that is new.
        others = {other.text.strip() for other in self.answer.blocks if other is not block}
        if not (new := next((other for other in same if other.text.strip() not in others), None)):
            return
        before, block.form, block.text = block.text, new.form, new.text.strip() + "\n"
        block.component = new.component
        self._check(block)
        if block.widget or block.awaits_second_look:
            self._rewrite(before, block.text, f"\n\n```{block.fence}\n{block.text}```")

    def _mend_prose(self, prose: Prose, text: str) -> None:
        self._rewrite(as_written(prose.held), text, f"\n\n{text}")
        prose.held, prose.goes_back = [], False
        for token in Scanner((), cites=self._context.passages is not None).feed(text, final=True):
            assert isinstance(token, Segment)
            self._append(prose, token)
        if not prose.segments:
            self.answer.parts = [part for part in self.answer.parts if part is not prose]

    def _flush(self) -> None:
        self._take(self._scanner.feed("", final=True))

    def _take(self, tokens: list[Token]) -> None:
        parts = self.answer.parts
        for token in tokens:
            last = parts[-1] if parts else None
            if isinstance(token, Opened):
                own = self._context.components.get(token.form)
                parts.append(block := Block("table", component=own.name) if own else Block(token.form))
                forms.get(block.form).expect(self._context)
                self._blank = ""
            elif isinstance(token, Body | Closed):
                assert isinstance(last, Block)
                last.text += token.text if isinstance(token, Body) else ""
                last.is_closed = isinstance(token, Closed)
            elif isinstance(last, Prose) and not last.is_plain:
                self._receive(last, token)
            elif isinstance(token, str) and not token.strip():
                self._blank = (self._blank + token).rpartition("\n")[2]
            else:
                parts.append(prose := Prose([self._blank] if self._blank and not last else []))
                self._receive(prose, token.lstrip() if isinstance(token, str) and last else token)

    def _receive(self, prose: Prose, segment: Segment) -> None:
        if self._release:
            prose.held.append(segment)
        else:
            self._append(prose, segment)

    def _append(self, prose: Prose, segment: Segment) -> None:
        prose.segments.append(segment)
        if isinstance(segment, Citation):
            citations.check(segment, self.answer, self._context.passages or {})
        if isinstance(segment, Figure):
            self._figures += 1
            if self._figures > MAX_FIGURES:
                segment.text, segment.reasons = DASH, [f"An answer may have {MAX_FIGURES} figures."]
            else:
                self._waiting.append((segment, prose, len(prose.segments) - 1))

    def _check(self, block: Block) -> None:
        block.reasons, block.doubts = [], []
        if not block.name.startswith(block.form):  # at once, so that names follow the order of the blocks
            block.name = self._name(block.form)
        try:
            with suppress(NotYet):  # it reads a block that is being repaired, and is checked after that
                spec, widget = blocks.checked(block, self.seen_from(block))
                lack = forms.get(widget.form).lack(widget) if "edited" not in widget.spec else ""
                if lack and block is self.answer.blocks[-1]:  # any block that follows may read its inputs
                    raise SpecError(lack) if self._has_ended else NotYet
                self._take_widget(block, spec, widget)
        except SpecError as error:
            block.reasons = error.reasons
            block.is_lost = RESTS_ON_LOST in str(error)  # no repair of its own could mend it

    def _take_widget(self, block: Block, spec: Json, widget: Widget) -> None:
        block.widget, block.form = self._accept(block, spec, widget), widget.form
        if not block.name.startswith(block.form):
            block.name = self._name(block.form)
        if spec.get("say"):
            self._say(block, widget)

    def seen_from(self, part: Block | Prose) -> Context:
        before = takewhile(lambda other: other is not part, self.answer.parts)
        return replace(self._context, before=[other for other in before if isinstance(other, Block)])

    def _next_name(self, form: str) -> str:
        self._counts[form] += 1
        name = f"{form}{self._counts[form]}"
        return self._next_name(form) if name in self._context.sources else name

    def _freeze(self) -> None:
        """A tool's rows do not outlast the turn, and an earlier widget's may be changed."""
        graph = self.answer.graph
        for name, widget in graph.widgets.items():
            keys = [key for scope in widget.scopes for key, entry in scope.held.items() if not entry]
            if keys and any(
                graph.nodes[ref].kind == "input" or ref.block != name for ref in graph.upstream(graph.of_block(name))
            ):
                names = (key.removeprefix(table_key("")) for key in keys)
                self.answer.frozen |= {table: self._context.sources[table] for table in names}

    def _say(self, block: Block, widget: Widget) -> None:
        """A spec's own sentence follows its widget, as prose."""
        prose, pieces = Prose(is_plain=True), sentence.pieces(widget.spec["say"])
        for at, piece in enumerate(pieces if widget.say else ()):
            self._append(prose, Figure(piece) if at % 2 else piece)
        self.answer.parts.insert(next(at for at, part in enumerate(self.answer.parts) if part is block) + 1, prose)

    def _borrow_sentence(self) -> None:
        """An answer that says nothing takes its template's sentence."""
        for block, widget in self.answer.widgets:
            if widget.say:
                self._say(block, widget)
                self._work_out()
                return

    @property
    def _is_checked(self) -> bool:
        return all(block.widget or block.is_lost for block in self.answer.blocks)

    @property
    def _is_complete(self) -> bool:
        return self._has_copied and self._is_checked

    def _work_out(self) -> None:
        for prose in self.answer.prose:
            if self._release and prose.held and not prose.goes_back:
                for segment in self._release(prose, self._has_ended):
                    self._append(prose, segment)
        is_complete = self._is_complete
        for figure, prose, at in self._waiting:
            if not figure.reasons and (is_complete or id(figure) not in self._deferred):
                self._try(figure, prose, at)
        self._waiting = [waiting for waiting in self._waiting if waiting[0].text is None]

    def _try(self, figure: Figure, prose: Prose, at: int) -> None:
        context = self.seen_from(prose)
        if context.before and not (context.before[-1].widget or context.before[-1].is_lost):
            return
        before, after = words_around(prose.segments, at)
        if prose is self.answer.parts[-1] and not (self._has_ended or prose.is_plain or WORD_ENDS.match(after)):
            return  # the next word may be its unit
        later = self.answer.blocks[len(context.before) :] if self._is_complete else None
        try:
            worked = work_out(figure.formula, context, later, before, after)
            figure.text, figure.reads, figure.live = worked.text, worked.reads, worked.live
        except NotYet:
            self._deferred.add(id(figure))
        except SpecError as error:
            if any(block.is_lost for block in self.answer.blocks):
                figure.text = DASH
            elif column := column_quoted_by(figure.formula, context):
                figure.formula = column
                self._try(figure, prose, at)
            else:
                figure.reasons = error.reasons

    def _mend_figure(self, figure: Figure, reply: str | None) -> None:
        if reply is not None:
            bare = reply.replace("`", "")
            found = [token.formula for token in Scanner(()).feed(bare, final=True) if isinstance(token, Figure)]
            sound = {other.formula for prose in self.answer.prose for other in prose.figures if other is not figure}
            before, figure.reasons = figure.formula, []
            figure.formula = next((one for one in found if one not in sound), found[0] if found else bare.strip())
            self._try(*next(waiting for waiting in self._waiting if waiting[0] is figure))
            if figure.text is not None:
                self._rewrite(f"{{={before}}}", f"{{={figure.formula}}}", "")
        figure.text = DASH if figure.text is None else figure.text
        self._waiting = [waiting for waiting in self._waiting if waiting[0] is not figure]

    def _rewrite(self, before: str, after: str, otherwise: str) -> None:
        written = self.answer.written
        is_there = before.strip() and before.strip() in written
        self.answer.written = written.replace(before.strip(), after.strip(), 1) if is_there else written + otherwise


def parts_of(text: str, components: Mapping[str, Component] = {}) -> Answer:
    """A reply cut into its parts, none of which is checked."""
    composer = Composer(Context(components=components))
    composer.feed(text)
    composer.end()
    return composer.answer


def compose(text: str, context: Context, accept: Accept = lambda block, spec, widget: widget) -> Answer:
    """A whole answer, with no model to repair it. Raises SpecError with the reasons of every part that fails."""
    composer = Composer(context, accept)
    composer.feed(text)
    return finished(composer)


def finished(composer: Composer) -> Answer:
    """Checks all that it was given, with no model to repair it. Raises SpecError with the reasons of every part."""
    reasons = []
    composer.end()
    list(composer.work())
    while part := composer.failed:
        composer.mend(part, None)
        list(composer.work())
    for count, block in enumerate(composer.answer.blocks, 1):
        reasons += [f"Block {count} ({block.form}): {reason}" for reason in block.reasons]
    for figure in composer.answer.figures:
        reasons += [f"{{={figure.formula[:60]}}}: {reason}" for reason in figure.reasons]
    reasons += [reason for citation in composer.answer.citations for reason in citation.reasons]
    if reasons:
        raise SpecError(*list(dict.fromkeys(reasons))[:20])
    return composer.answer


def of_spec(spec: Json, context: Context) -> Answer:
    """An answer of one widget and its sentence. Raises SpecError."""
    composer = Composer(context)
    composer.add(spec)
    composer.end()
    list(composer.work())
    return composer.answer


def of_text(text: str) -> Prose:
    """Prose that is finished, in which only the maths is still to be found."""
    tokens = Scanner((), figures=False).feed(text, final=True)
    return Prose([token for token in tokens if isinstance(token, Segment)])
