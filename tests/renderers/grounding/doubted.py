"""An answer's doubts, as they stand if its model sends each block again unchanged."""

from renderers.answer.composer import compose
from renderers.grounding.doubts import of_answer, of_block
from renderers.grounding.errors import require_sound
from renderers.grounding.written import Written
from renderers.widget import Context


def composed(text, conversation, context=None):
    context = context or Context()

    def accept(block, spec, widget):
        require_sound(spec, widget)
        block.had_second_look = True
        widget, block.doubts = of_block(Written(spec, widget, conversation, context))
        return widget

    return compose(text, context, accept)


def doubts(text, conversation, context=None):
    return of_answer(composed(text, conversation, context), conversation)


def questions(text, conversation, context=None):
    """What a second look would ask."""
    blocks = composed(text, conversation, context).blocks
    return " ".join(doubt.question for block in blocks for doubt in block.doubts if doubt.question)
