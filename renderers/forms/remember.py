"""The `remember` form. A model can only offer a note: it is stored when the person presses the card's button."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator
from typing_extensions import TypedDict

from renderers import markup
from renderers.forms.base import Built, Form, Spec
from renderers.forms.notation import Block
from renderers.language import pick
from renderers.widget import Context, Json, Widget

MAX_CHARACTERS = 300
_JOINERS = "\u200c\u200d"
"""These cannot be seen either, but Persian and emoji need them."""


def _visible(text: str) -> str:
    """A person must be able to read all that they agree to."""
    text = " ".join(text.split())
    if not 0 < len(text) <= MAX_CHARACTERS:
        raise ValueError(f"a note has 1 to {MAX_CHARACTERS} characters")
    if any((unicodedata.category(sign)[0] == "C" and sign not in _JOINERS) or sign >= "\U000e0000" for sign in text):
        raise ValueError("a note cannot hold characters that are not shown")
    return text


Sentence = Annotated[str, AfterValidator(_visible)]


class RememberSpec(Spec):
    """A sentence, and a button with which the person keeps it for all of their later chats."""

    text: Sentence
    """Exactly what is shown and stored, of at most 300 characters."""


class RememberView(TypedDict):
    text: str


class Remember(Form[RememberSpec]):
    name = "remember"
    summary = "The person asks you to remember something for later chats."
    guide = """\
```remember
My year starts in April.
```
Only when asked to remember something: one whole sentence. It is kept if they press its button, so do not \
say that it is."""
    model = RememberSpec
    view = RememberView
    may_lead = False

    def read(self, block: Block, context: Context) -> Json:
        return {"text": " ".join(block.lines) or block.title, "title": None}

    def write(self, spec: Json) -> Block:
        return Block.of(spec, [spec["text"]])

    def build(self, spec: RememberSpec, context: Context) -> Built:
        return Built(RememberView(text=spec.text), 150 + 22 * (len(spec.text) // 90))

    def sketch(self, partial: Json, context: Context) -> tuple[Json, int]:
        return {}, 150

    def markdown(self, widget: Widget) -> str:
        english = "This is not stored yet. To keep it for later chats, add it to your notes."
        ending = pick(
            widget.language, en=english, ko="아직 저장되지 않았습니다. 다음 대화에서도 쓰려면 메모에 추가하세요."
        )
        return f"> {markup.escape(widget.compiled['text'])}\n\n{ending}"


FORM = Remember()
