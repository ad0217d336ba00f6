import pytest

from flows.models.base import END_OF_THOUGHTS
from flows.models.thinking import Thinking

CODE = "Like so:\n```\n</think>\n```\nDone."
ABOUT = "Models write <think> and then\n</think> to end."


def read(chunks):
    thinking = Thinking()
    pieces = [piece for chunk in chunks for piece in thinking.read(chunk)] + list(thinking.end())
    end = pieces.index(END_OF_THOUGHTS) if END_OF_THOUGHTS in pieces else 0
    kinds = ["reasoning" if at < end else piece.kind for at, piece in enumerate(pieces)]
    return tuple(
        "".join(piece.delta for piece, found in zip(pieces, kinds, strict=True) if found == kind)
        for kind in ("reasoning", "answer")
    )


def splits(text):
    return [list(text), *([text[:at], text[at:]] for at in range(len(text)))]


@pytest.mark.parametrize(
    ("reply", "thought", "answer"),
    [
        ("<think>A < b.</think>\n\nHello.", "A < b.", "Hello."),
        ("\n<think></think> Hello </think>", "", "Hello </think>"),
        ("</think>\nHello.", "", "Hello."),
        ("Hm.\n</think>\nHello.", "Hm.", "Hello."),
        ("<think>Cut sho", "Cut sho", ""),
        ("\n<b>Hi</b>\n<", "", "<b>Hi</b>\n<"),
        ("<th", "", "<th"),
        (CODE, "", CODE),
        (ABOUT, "", ABOUT),
    ],
)
def test_however_a_reply_is_split(reply, thought, answer):
    for chunks in splits(reply):
        assert read(chunks) == (thought, answer)


def test_the_line_break_that_closes_a_block_is_not_held():
    text = "```table\na | b\n```\n"
    for chunks in splits(text):
        thinking = Thinking()
        assert "".join(piece.delta for chunk in chunks for piece in thinking.read(chunk)) == text
