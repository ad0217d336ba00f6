"""The `choice` form."""

import re
from typing import Annotated, Any, Literal, get_args

from pydantic import Discriminator, Field, Tag
from typing_extensions import TypedDict

from renderers import markup, maths
from renderers.forms import notation
from renderers.forms.base import UNLISTED, Built, Form, Label, Number, Part, Spec
from renderers.forms.editing import Item
from renderers.forms.inputs import Unit
from renderers.forms.notation import Block
from renderers.language import pick
from renderers.quantities.headings import less_brackets, with_unit
from renderers.widget import Context, Json, SpecError, Widget

Kind = Literal["one", "many", "checklist", "number", "date", "text"]
ITEM = re.compile(r"[-*•]\s+(?:\[([ xX])\]\s*)?(.+)")
Options = Annotated[list[Label], Field(min_length=1, max_length=60)]
Flashcard = Annotated[list[Annotated[str, Field(min_length=1, max_length=1000)]], Field(min_length=2, max_length=5)]
CARDS_HEIGHT = 380


class Pick(Part):
    """A question with options."""

    label: Label
    """The question."""
    options: Options
    """What can be picked."""
    many: bool = False
    """Several may be picked."""
    right: list[Label] | None = None
    """The right options. With these the question marks itself, as in a quiz."""
    why: dict[Label, Annotated[str, Field(max_length=1000)]] | None = None
    """For some options, what is shown once the question is marked."""


class Checklist(Part):
    """Items to tick off. The reply lists both the ticked and the others."""

    label: Label
    """The list's heading."""
    type: Literal["checklist"]
    """Marks it as a checklist."""
    options: Options
    """The items."""


class Entry(Part):
    """A question that is answered by typing."""

    label: Label
    """The question."""
    type: Literal["number", "date", "text"]
    """What is typed."""
    unit: Unit = ""
    """A number's unit."""
    min: Annotated[Number | None, UNLISTED] = None
    """A number's least value."""
    max: Annotated[Number | None, UNLISTED] = None
    """A number's greatest value."""


def _kind(question: Any) -> str:
    kind = question.get("type") if isinstance(question, dict) else getattr(question, "type", None)
    return "Pick" if kind is None else "Checklist" if kind == "checklist" else "Entry"


Question = Annotated[
    Annotated[Pick, Tag("Pick")] | Annotated[Checklist, Tag("Checklist")] | Annotated[Entry, Tag("Entry")],
    Discriminator(_kind),
]


class ChoiceSpec(Spec):
    """Questions, and a button that sends the answers as the next turn, once. Or flashcards, which send nothing."""

    questions: Annotated[list[Question], Field(max_length=20)] = Field([])
    """What is asked."""
    cards: Annotated[list[Flashcard], Field(max_length=200)] = Field([])
    """In place of questions: each card's front, and then the lines of its back."""
    submit: Annotated[str, Field(max_length=60)] = ""
    """The button's label."""


class QuestionView(TypedDict):
    label: str
    kind: Kind
    options: list[str]
    right: list[int]
    why: list[str]
    unit: str
    min: float | None
    max: float | None


class ChoiceView(TypedDict):
    questions: list[QuestionView]
    cards: list[list[str]]
    submit: str


class Choice(Form[ChoiceSpec]):
    name = "choice"
    summary = "The person's preferences or details are needed first, or they want a quiz, form or checklist."
    guide = """\
```choice
# Your trip
Where to?
- Coast
- Hills
When? | date
```
Asks for what you need; the answers come back as the next message. After a question, `| many`, `| checklist`, `| \
number`, `| date` or `| text` sets its kind. In a quiz, `- [x] option | why` is the right answer. \
For flashcards, write `type: cards` and then `front | back` lines."""
    options = ("submit", "type")
    model = ChoiceSpec
    view = ChoiceView

    def read(self, block: Block, context: Context) -> Json:
        if kind := block.option("type"):
            if not kind.lower().removeprefix("flash").startswith("card"):
                raise SpecError("type: it can only be cards. For questions, leave it out.")
            has_headings = len(block.lines) > 1 and notation.RULE.fullmatch(block.lines[1])
            return {"cards": list(map(_card, block.lines[2 if has_headings else 0 :]))}
        questions: list[Json] = []
        for line in block.lines:
            if not (item := ITEM.fullmatch(line)):
                questions.append(_question(line))
            elif not questions and not block.title:
                raise notation.fault(line, "an option needs a question before it.")
            else:
                questions = questions or [{"label": block.title}]
                _add_option(questions[-1], item[1], _cells(item[2]))
        return {"questions": [_settled(question) for question in questions], "submit": block.option("submit")}

    def write(self, spec: Json) -> Block:
        if cards := spec.get("cards"):
            return Block.of(spec, map(notation.joined, cards), type="cards")
        lines = []
        for question in map(_view, spec["questions"]):
            kind = with_unit(question["kind"], question["unit"])
            lines.append(notation.joined([question["label"], *([kind] if kind != "one" else [])]))
            for at, (option, why) in enumerate(zip(question["options"], question["why"], strict=True)):
                lines.append("- " + "[x] " * (at in question["right"]) + notation.joined(filter(None, [option, why])))
        return Block.of(spec, lines, submit=spec.get("submit"))

    def items(self, block: Block) -> list[Item]:
        """A question goes with its options."""
        texts = re.split(r"\n(?![-*•]\s)", "\n".join(block.lines)) if block.lines else []
        return [Item(_cells(text.partition("\n")[0])[0], text) for text in texts]

    def build(self, spec: ChoiceSpec, context: Context) -> Built:
        if bool(spec.questions) == bool(spec.cards):
            raise SpecError("questions: it needs either questions or cards.")
        questions = [_view(question.model_dump()) for question in spec.questions]
        for index, question in enumerate(questions):
            options, least, most = question["options"], question["min"], question["max"]
            if twice := [option for option in options if options.count(option) > 1]:
                raise SpecError(f"questions[{index}].options: {twice[0]!r} is there twice.")
            written = spec.questions[index].model_dump()
            if stray := {*(written.get("right") or ()), *(written.get("why") or ())} - {*options}:
                raise SpecError(f"questions[{index}]: {min(stray)!r} is not one of its options.")
            if least is not None and most is not None and least > most:
                raise SpecError(f"questions[{index}]: its min {least} is above its max {most}.")
        submit = spec.submit or pick(context.language or "en", en="Send", ko="보내기")
        view = ChoiceView(questions=questions, cards=spec.cards, submit=submit)
        return Built(view, CARDS_HEIGHT if spec.cards else _height(questions))

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        unbounded = dict.fromkeys(("min", "max", "right", "why"))  # nothing has checked them yet
        questions = [_view(one | unbounded) for one in partial.get("questions") or [] if "label" in one]
        return {"questions": questions}, CARDS_HEIGHT if "cards" in partial else max(_height(questions), 280)

    def markdown(self, widget: Widget) -> str:
        if cards := widget.compiled["cards"]:
            headings = pick(widget.language, en="Front,Back", ko="앞면,뒷면").split(",")
            return markup.table(headings, ([front, " · ".join(back)] for front, *back in cards))
        hints = {
            "one": {"en": "pick one", "ko": "하나 선택"},
            "many": {"en": "pick any", "ko": "여러 개 선택 가능"},
            "checklist": {"en": "tick off", "ko": "체크리스트"},
            "number": {"en": "a number", "ko": "숫자"},
            "date": {"en": "a date", "ko": "날짜"},
            "text": {"en": "in your own words", "ko": "자유롭게"},
        }
        lines = []
        for number, question in enumerate(widget.compiled["questions"], 1):
            hint = ", ".join(filter(None, [pick(widget.language, **hints[question["kind"]]), question["unit"]]))
            lines.append(f"{number}. {markup.escape(question['label'])} ({markup.escape(hint)})")
            box = "[ ] " if question["kind"] == "checklist" else ""
            lines += [f"    - {box}{markup.escape(option)}" for option in question["options"]]
        keys = [
            f"{number}. " + "; ".join(markup.escape(f"{one['options'][at]}. {one['why'][at]}") for at in one["right"])
            for number, one in enumerate(widget.compiled["questions"], 1)
            if one["right"]
        ]
        ending = pick(widget.language, en="Reply with your answers.", ko="답을 적어 보내 주세요.")
        return "\n".join(
            [*lines, "", *([pick(widget.language, en="Answers:", ko="정답:"), "", *keys] if keys else [ending])]
        )


def _cells(line: str) -> list[str]:
    """In a lesson a bar is often maths, as in |x|. It parts cells only between spaces, or before a kind of question,
    and never inside code or maths.
    """
    parting = rf"\s\|(?:\s|$)|\|(?=\s*(?:{'|'.join(get_args(Kind))})(?:\s*\(.*\))?$)"
    kept = {at for span in maths.spans(line) for at in range(*span.span())}
    bars = [bar.span() for bar in re.finditer(parting, line) if bar.start() not in kept]
    starts, ends = [0, *(end for _, end in bars)], [*(start for start, _ in bars), None]
    cells = (notation.plain(line[start:end].replace("\\|", "|")) for start, end in zip(starts, ends, strict=True))
    return [re.sub(r"`([^`]+)`", r"\1", cell) for cell in cells]


def _card(line: str) -> list[str]:
    """It may be an item of a list, or a row of a Markdown table."""
    text = re.sub(r"^[-*•]\s+|^\| (.*) \|$", r"\1", line)
    if len(cells := _cells(text) if " | " in text else notation.cells(text)) < 2:
        raise notation.fault(line, "a card is `front | back`.")
    return cells


def _question(line: str) -> Json:
    label, *more = _cells(re.sub(r"^(?:#+|\d+[.)]) ", "", line))
    if not more:
        return {"label": label}
    kind, unit = less_brackets(more[0]).lower(), more[0].partition("(")[2].rstrip(")")
    if len(more) > 1 or kind not in get_args(Kind):
        raise notation.fault(line, f"after a question's bar comes one of {', '.join(get_args(Kind))}.")
    marks = {"one": {}, "many": {"many": True}}.get(kind, {"type": kind})
    return {"label": label, **marks} | ({"unit": unit} if unit else {})


def _add_option(question: Json, box: str | None, cells: list[str]) -> None:
    option, why = cells[0], " | ".join(cells[1:])
    question.setdefault("options", []).append(option)
    question.setdefault("boxes", []).append(box)
    if box in ("x", "X"):
        question.setdefault("right", []).append(option)
    if why:
        question.setdefault("why", {})[option] = why


def _settled(question: Json) -> Json:
    """Boxes with none ticked make a checklist, and a question with no options is answered in words."""
    boxes, right = question.pop("boxes", None), question.get("right", ())
    if not boxes:
        return {"type": "text"} | question
    if not right and (why := question.pop("why", None)):
        question["options"] = [f"{one}: {why[one]}" if one in why else one for one in question["options"]]
    if not right and all(boxes) and "many" not in question:
        return question | {"type": "checklist"}
    return question | ({"many": True} if len(right) > 1 else {})


def _view(question: Json) -> QuestionView:
    kind: Any = question.get("type")
    options = [str(option) for option in question.get("options") or []]
    return QuestionView(
        label=str(question["label"]),
        kind=kind if kind in ("checklist", "number", "date", "text") else "many" if question.get("many") else "one",
        options=options,
        right=[at for at, option in enumerate(options) if option in (question.get("right") or ())],
        why=[str((question.get("why") or {}).get(option, "")) for option in options],
        unit=str(question.get("unit") or ""),
        min=question.get("min"),
        max=question.get("max"),
    )


def _height(questions: list[QuestionView]) -> int:
    def lines(question: QuestionView) -> int:
        if question["kind"] == "checklist":
            return 32 * len(question["options"])
        width = sum(56 + 4 * len(option.encode()) + 3 * len(option) for option in question["options"])
        return 64 if question["kind"] == "text" else 44 * (1 + width // 660) - 8

    return 118 + sum(44 + lines(question) for question in questions)


FORM = Choice()
