import pytest

from flows.models.thinking import Thinking

CODE = "Like so:\n```\n</think>\n```\nDone."
ABOUT = "Models write <think> and then\n</think> to end."


def read(chunks, thinking):
    pieces = [piece for chunk in chunks for piece in thinking.read(chunk)] + list(thinking.end())
    return tuple("".join(piece.delta for piece in pieces if piece.kind == kind) for kind in ("reasoning", "answer"))


def splits(text):
    return [list(text), *([text[:at], text[at:]] for at in range(len(text)))]


@pytest.mark.parametrize(
    ("reply", "thought", "answer"),
    [
        ("<think>A < b.</think>\n\nHello.", "A < b.", "Hello."),
        ("\n<think></think> Hello </think>", "", "Hello </think>"),
        ("</think>\nHello.", "", "Hello."),
        ("<think>Cut sho", "Cut sho", ""),
        ("\n<b>Hi</b>\n<", "", "<b>Hi</b>\n<"),
        ("<th", "", "<th"),
        (CODE, "", CODE),
        (ABOUT, "", ABOUT),
    ],
)
def test_however_a_reply_is_split(reply, thought, answer):
    for chunks in splits(reply):
        assert read(chunks, thinking := Thinking()) == (thought, answer)
        assert not thinking.opens_unseen


def test_a_model_that_sends_only_the_closing_tag_is_known_by_it_until_it_stops():
    for chunks in splits("Hm.\n</think>\nHello."):
        assert read(chunks, first := Thinking()) == ("", "Hm.\n\nHello.")
        assert read(chunks, Thinking(first.opens_unseen)) == ("Hm.\n", "Hello.")
    assert read(["No thought."], last := Thinking(opens_unseen=True))[1] == "No thought."
    assert not last.opens_unseen


def test_the_line_break_that_closes_a_block_is_not_held():
    text = "```table\na | b\n```\n"
    for chunks in splits(text):
        thinking = Thinking()
        assert "".join(piece.delta for chunk in chunks for piece in thinking.read(chunk)) == text
