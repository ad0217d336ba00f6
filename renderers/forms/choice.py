"""The `choice` form."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms.base import UNLISTED, Built, Form, Label, Number, Part, Spec
from renderers.forms.inputs import Unit
from renderers.language import pick
from renderers.widget import Context, Json, SpecError, Widget

Kind = Literal["one", "many", "checklist", "number", "date", "text"]
Options = Annotated[list[Label], Field(min_length=1, max_length=60)]


class Pick(Part):
    """A question with options."""

    label: Label
    """The question."""
    options: Options
    """What can be picked."""
    many: bool = False
    """Several may be picked."""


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
    """Questions, and a button that sends the answers as the next turn, once."""

    questions: Annotated[list[Question], Field(min_length=1, max_length=20)]
    """What is asked."""
    submit: Annotated[str, Field(max_length=60)] = ""
    """The button's label."""


class QuestionView(TypedDict):
    label: str
    kind: Kind
    options: list[str]
    unit: str
    min: float | None
    max: float | None


class ChoiceView(TypedDict):
    questions: list[QuestionView]
    submit: str


class Choice(Form[ChoiceSpec]):
    name = "choice"
    summary = "The person's preferences or details are needed first, or they want a quiz, form or checklist."
    prompt = (
        "Write a few short questions whose answers you need; the answers come back as the next message. Prefer 2 to 6 "
        "short options, with `many` if several may apply. `submit` labels the button. `say` is one short sentence."
    )
    model = ChoiceSpec
    view = ChoiceView

    def build(self, spec: ChoiceSpec, context: Context) -> Built:
        questions = [_view(question.model_dump()) for question in spec.questions]
        for index, question in enumerate(questions):
            options, least, most = question["options"], question["min"], question["max"]
            if twice := [option for option in options if options.count(option) > 1]:
                raise SpecError(f"questions[{index}].options: {twice[0]!r} is there twice.")
            if least is not None and most is not None and least > most:
                raise SpecError(f"questions[{index}]: its min {least} is above its max {most}.")
        submit = spec.submit or pick(context.language or "en", en="Send", ko="보내기")
        return Built(ChoiceView(questions=questions, submit=submit), _height(questions))

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        unbounded = {"min": None, "max": None}  # nothing has checked them yet
        questions = [_view(one | unbounded) for one in partial.get("questions") or [] if "label" in one]
        return {"questions": questions}, max(_height(questions), 280)

    def markdown(self, widget: Widget) -> str:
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
        return "\n".join(
            [*lines, "", pick(widget.language, en="Reply with your answers.", ko="답을 적어 보내 주세요.")]
        )


def _view(question: Json) -> QuestionView:
    kind: Any = question.get("type")
    return QuestionView(
        label=str(question["label"]),
        kind=kind if kind in ("checklist", "number", "date", "text") else "many" if question.get("many") else "one",
        options=[str(option) for option in question.get("options") or []],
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
