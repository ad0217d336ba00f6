"""An answer and its parts: prose, which holds figures, maths and citations, and blocks, which are widgets."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from renderers import forms
from renderers.graph.graph import Graph
from renderers.language import pick
from renderers.markup import escape
from renderers.widget import Json, Ref, Source, Widget

DASH = "–"
"""Stands in the place of a figure that failed."""
TEX = {"\\": r"\textbackslash ", "^": r"\textasciicircum ", "~": r"\textasciitilde "}


@dataclass(frozen=True)
class Mark:
    """A sign of maths, as the model wrote it and as a client that typesets `$$…$$` needs it."""

    written: str
    typeset: str


@dataclass
class Figure:
    formula: str
    in_maths: bool = False
    text: str | None = None
    """None while it waits to be worked out."""
    reads: list[Ref] = field(default_factory=list)
    """The nodes of its answer that it is worked out from."""
    live: Json | None = None
    """How a browser works it out again, if it depends on a control."""
    reasons: list[str] = field(default_factory=list)

    @property
    def markdown(self) -> str:
        text = self.text or ""
        if self.in_maths:
            return r"\text{%s}" % re.sub(r"[\\^~$%&#_{}]", lambda sign: TEX.get(sign[0], f"\\{sign[0]}"), text)  # noqa: UP031
        return escape(text)


@dataclass
class Citation:
    written: str
    """The whole mark, as the model wrote it."""
    key: str
    """The passage's."""
    quote: str = ""
    text: str | None = None
    """Such as `[1]`. None while it waits to be checked."""
    number: int = 0
    """Its footnote's, once it has passed."""
    file: str = ""
    place: str = ""
    reasons: list[str] = field(default_factory=list)

    @property
    def markdown(self) -> str:
        return self.text or ""


Segment = str | Mark | Figure | Citation


def as_written(segments: Iterable[Segment]) -> str:
    def written(segment: Segment) -> str:
        if isinstance(segment, Figure):
            return f"{{={segment.formula}}}"
        return segment if isinstance(segment, str) else segment.written

    return "".join(map(written, segments))


def words_around(segments: Sequence[Segment], at: int) -> tuple[str, str]:
    """The text before a figure and after it, which may hold its unit. The dollar signs round maths are none."""

    def words(some: Sequence[Segment]) -> str:
        return "".join(s if isinstance(s, str) else "" if isinstance(s, Mark) else "\n" for s in some)

    return words(segments[max(0, at - 8) : at]), words(segments[at + 1 : at + 30])


@dataclass
class Prose:
    segments: list[Segment] = field(default_factory=list)
    is_plain: bool = False
    """It is a JSON spec's sentence, which is text and not Markdown."""
    held: list[Segment] = field(default_factory=list)
    """What the model has written after `segments`, and which may not be shown yet."""
    goes_back: bool = False
    """What is held must be written again."""

    def piece(self, segment: Segment, *, typeset: bool) -> str:
        if isinstance(segment, str):
            return escape(segment, whole=False) if self.is_plain else segment
        if isinstance(segment, Mark):
            return segment.typeset if typeset else segment.written
        return segment.markdown

    def markdown(self, *, typeset: bool = False) -> str:
        return "".join(self.piece(segment, typeset=typeset) for segment in self.segments)

    @property
    def text(self) -> str:
        """For `say`, where a JSON spec's sentence has no escapes."""
        if not self.is_plain:
            return self.markdown()
        return "".join(one.text or "" if isinstance(one, Figure) else str(one) for one in self.segments)

    @property
    def figures(self) -> list[Figure]:
        return [segment for segment in self.segments if isinstance(segment, Figure)]


@dataclass(frozen=True)
class Doubt:
    """Something that may be wrong with a widget. It never keeps the widget from being shown."""

    text: str
    """What the person is told, in their language."""
    question: str = ""
    """What the model is asked in a second look. Only a strong doubt has one."""


@dataclass
class Block:
    form: str
    text: str = ""
    """What the model wrote between the fences."""
    is_closed: bool = False
    widget: Widget | None = None
    reasons: list[str] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    had_second_look: bool = False
    is_lost: bool = False
    """It has failed for good."""
    id: str = ""
    name: str = ""
    """What later blocks call it, such as `table1`."""
    copy_of: str = ""
    """The widget whose lines the person has changed by hand, to make these."""
    component: str = ""
    """The app's own form that its fence named. Its `form` is then a table."""

    @property
    def fence(self) -> str:
        """Its form as the model and clients know it."""
        drawn = self.widget.spec.get("component") if self.widget else None
        return drawn["name"] if drawn else self.component or self.form

    @property
    def awaits_second_look(self) -> bool:
        """It passed its check, and its `reasons` are the questions of its strong doubts."""
        return not self.had_second_look and any(doubt.question for doubt in self.doubts)

    def note(self, language: str) -> str:
        """What stands in its place if it is lost."""
        english = f"A {'widget' if forms.get(self.form).is_code else self.form} failed its check, so it is not shown."
        return pick(language, en=english, ko="검사를 통과하지 못한 위젯 하나를 표시하지 않았습니다.")


Faulty = Block | Prose | Figure | Citation
"""What can go back to the model."""


class Carried(NamedTuple):
    """The answer at one setting of the inputs that its queries read."""

    inputs: Json
    answer: "Answer"


@dataclass
class Answer:
    parts: list[Prose | Block] = field(default_factory=list)
    language: str = "en"
    written: str = ""
    """The model's own text, with any repairs in place."""
    doubts: list[str] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)
    """Those that the model ran before it wrote. A block shows its own."""
    notes: list[str] = field(default_factory=list)
    """The person's own that its model was given. No link or saved file has them."""
    notice: str = ""
    """Markdown that ends every answer of the rules, or of a small model."""
    ended: str = ""
    """The error's code, if this is only what was sent before its turn failed or was stopped."""
    frozen: dict[str, Source] = field(default_factory=dict)
    """The rows of earlier widgets and of tools as its queries read them, so that those can run again."""
    zone: str | None = None
    """The asker's, by whose days its queries group zoned times."""
    refreshed: str = ""
    """When all its queries were run again, if a source has changed since it was made."""
    made: str = ""
    """When it was made, in ISO form, if that is not when its message was stored."""
    refresh: Json | None = None
    """If it is a new version of an earlier answer, what changed. Its first and last parts then say so."""
    carried: list[Carried] | None = None
    """What a reader who cannot run queries is offered. The first is where the person left it."""

    @property
    def graph(self) -> Graph:
        return Graph({block.name: widget for block, widget in self.widgets})

    @property
    def refreshed_note(self) -> str:
        moment = self.refreshed[:16].replace("T", " ")
        english = f"The data may have changed, so the whole answer was worked out again, at {moment} UTC."
        korean = f"데이터가 바뀌었을 수 있어 {moment} UTC에 답변 전체를 다시 계산했습니다."
        return moment and pick(self.language, en=english, ko=korean)

    @property
    def figures(self) -> list[Figure]:
        return [figure for prose in self.prose for figure in prose.figures]

    def with_blocks(self, blocks: Iterable[Block]) -> "Answer":
        given = iter(blocks)
        return replace(self, parts=[next(given) if isinstance(part, Block) else part for part in self.parts])

    def with_figures(self, figures: Iterable[Figure]) -> "Answer":
        given = iter(figures)

        def filled(prose: Prose) -> Prose:
            return replace(prose, segments=[next(given) if isinstance(s, Figure) else s for s in prose.segments])

        return replace(self, parts=[filled(part) if isinstance(part, Prose) else part for part in self.parts])

    @property
    def is_plain_text(self) -> bool:
        """Its text is all that there is to it."""
        remarks = self.doubts or self.queries or self.notes or self.notice or self.ended or self.citations
        return not (remarks or self.blocks or self.figures)

    @property
    def has_lost_part(self) -> bool:
        """A block, a figure or a citation failed for good, so a note or a mark stands in its place."""
        return (
            any(block.is_lost for block in self.blocks)
            or any(figure.text == DASH for figure in self.figures)
            or any(not citation.number for citation in self.citations)
        )

    @property
    def prose(self) -> list[Prose]:
        return [part for part in self.parts if isinstance(part, Prose)]

    @property
    def citations(self) -> list[Citation]:
        return [one for prose in self.prose for one in prose.segments if isinstance(one, Citation)]

    @property
    def blocks(self) -> list[Block]:
        return [part for part in self.parts if isinstance(part, Block)]

    @property
    def widgets(self) -> Iterator[tuple[Block, Widget]]:
        return ((block, block.widget) for block in self.blocks if block.widget)

    @property
    def say(self) -> str:
        if not self.blocks:
            return "".join(prose.text for prose in self.prose)
        return "\n\n".join(filter(None, (prose.text.strip() for prose in self.prose)))

    def listed(self) -> list[Json]:
        """The parts as clients get them."""
        found: list[Json] = []
        for part in self.parts:
            if isinstance(part, Prose):
                found.append({"text": part.markdown().strip()})
            elif widget := part.widget:
                found.append(
                    {
                        "id": part.id,
                        "name": part.name,
                        "form": part.fence,
                        "spec": widget.spec,
                        "values": widget.values,
                    }
                )
            else:
                found.append({"text": f"*{part.note(self.language)}*"})
        return found
