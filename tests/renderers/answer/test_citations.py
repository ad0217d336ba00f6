"""A citation passes only if its passage exists and has what is quoted."""

import pytest

from renderers.answer.composer import Composer
from renderers.passage import Passage
from renderers.widget import Context

TEXT = "Staff have 25 days of unpaid leave, at 1.5 times {pay}.\nIt’s “final”: -3 or 10%. 연차 휴\n가는 15일이다."
PASSAGES = {"aa": Passage("aa", "a.pdf", TEXT, 2), "bb": Passage("bb", "b.md", "Other words.")}


def said(reply, size):
    composer = Composer(Context(passages=PASSAGES))
    for at in range(0, len(reply), size):
        composer.feed(reply[at : at + size])
    composer.end()
    while part := composer.failed:
        composer.mend(part, None)
    return composer.answer.say


@pytest.mark.parametrize("quote", ["staff have 25 DAYS", "It's 'final'", "25 days … 1.5 times", "연차 휴가는 15일"])
def test_a_quotation_may_differ_in_typesetting(quote):
    assert PASSAGES["aa"].has(quote)


@pytest.mark.parametrize("quote", ["5 days", "paid leave", "15 times", "5 times", "final: 3", "times … 25", "$10", "…"])
def test_but_not_in_meaning(quote):
    assert not PASSAGES["aa"].has(quote)


@pytest.mark.parametrize("size", [1, 7, 1000])
@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ('A {@bb}. B {@aa "times {pay}"}{@bb}.', "A [1]. B [2][1]."),
        ("A {@aa, @bb} {@AA “25 days”}", "A [1][2] [1]"),
        ('A {@cc} {@} {@aa "26 days"} {@aa "26 days} B', "A [?] [?] [?] [?] B"),
        ("`{@aa}` and {@aa\nB", "`{@aa}` and [1]\nB"),
        ('It says "25 days of unpaid leave" here {@aa}.', 'It says "25 days of unpaid leave" here [1].'),
        ("It says “30 days of unpaid leave.” {@aa}", "It says “30 days of unpaid leave.” [?]"),
        ("> Staff have 30 days of leave {@aa}", "> Staff have 30 days of leave [?]"),
        ('You ask "how long is my leave". A "while" {@aa}', 'You ask "how long is my leave". A "while" [1]'),
    ],
)
def test_marks_however_they_are_chunked(reply, expected, size):
    assert said(reply, size) == expected
