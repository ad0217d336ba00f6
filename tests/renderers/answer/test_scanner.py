"""What counts as a block, a figure and maths, however the text is cut into chunks."""

import random

import pytest

from renderers import forms
from renderers.answer.parts import Figure, Mark
from renderers.answer.scanner import Body, Closed, Opened, Scanner


def scanned(*chunks):
    """The text with each block in «», each figure in ⟦⟧, and maths as a client that typesets gets it."""
    scanner = Scanner(forms.NAMES)
    tokens = [token for chunk in chunks for token in scanner.feed(chunk)] + scanner.feed("", final=True)
    shown = {
        str: lambda token: token,
        Mark: lambda token: token.typeset,
        Figure: lambda token: f"⟦{token.formula}⟧",
        Opened: lambda token: f"«{token.form}:",
        Body: lambda token: token.text,
        Closed: lambda token: "»",
    }
    return "".join(shown[type(token)](token) for token in tokens)


UNCHANGED = [
    "It costs $5 and $10, or $5-$10 with US$ 3 off; 5$ or 6$.",
    "Set $PATH and $HOME, or $a$b.",
    "Use `{=a}` or ``a ` {=b}``, and \\{=c}.",
    "```python\nprint('{=a}', '$x$')\n```\n",
    "````markdown\n```chart\na | b\n```\n{=a}\n````\n",
    "~~~\n```table\n~~~\n",
    "> ```chart\n> a | b\n> ```\n",
    "Run:\n\n    echo {=a}\n    ```chart\n",
    "[a](https://x.test/{=a}) https://x.test/?q={=a} <https://x.test/{=a}>\n[b]: {=a}\n",
    "The set {1, 2} and a {=} b.",
    "```tables\na | b\n```",
]
CHANGED = {
    "A\n```chart\n# T\n```\nB {=SUM({1,2})} C": "A\n«chart:# T\n»B ⟦SUM({1,2})⟧ C",
    '{=IF(a,"}","{")}!': '⟦IF(a,"}","{")⟧!',
    "1. Look:\n   ```Table\n   a | b\n   ```\n": "1. Look:\n«table:a | b\n»",
    "~~~map\r\na | 1 | 2\r\n~~~\r\n": "«map:a | 1 | 2\n»",
    "Here: ```chart\na | 1```\nB": "Here: «chart:a | 1»B",
    "```chart\n```sql\nSELECT 1\n```\n```\nB": "«chart:SELECT 1\n»B",
    "```chart\na\n```table\nb": "«chart:a\n»«table:b",
    "````custom\n<pre>\n```\n</pre>\n````": "«custom:<pre>\n```\n</pre>\n»",
    "Pay ${=a} or ${=b}.": "Pay $⟦a⟧ or $⟦b⟧.",
    "So $FV = {=end}$ and ${=a} + {=b} = {=c}$.": "So $$FV = ⟦end⟧$$ and $$⟦a⟧ + ⟦b⟧ = ⟦c⟧$$.",
    "${=a}-${=b}, ${=a}/${=b}, ${=a} (in US$), ${=a}$": "$⟦a⟧-$⟦b⟧, $⟦a⟧/$⟦b⟧, $⟦a⟧ (in US$), $⟦a⟧$",
    '$x {=TEXT(a,"$#")}': '$x ⟦TEXT(a,"$#")⟧',
    "${=a}.{=b}x$": "$⟦a⟧.⟦b⟧x$",
    "Cut {=a+\nNext": "Cut ⟦a+⟧\nNext",
    "[a](https://x.test)에서 {=b}": "[a](https://x.test)에서 ⟦b⟧",
    "So $x^2$, $2x + 1$ and \\(a_{=0}\\).": "So $$x^2$$, $$2x + 1$$ and $$a_{=0}$$.",
    "\\[ a \\overset{?}{=} {=b} \\]": "$$\na \\overset{?}{=} ⟦b⟧\n$$\n",
    "$\\text{so and such} = 1$ costs $3": "$$\\text{so and such} = 1$$ costs $3",
    "| Cafe | $$ | good | $$ |": "| Cafe | \\$\\$ | good | \\$\\$ |",
}


@pytest.mark.parametrize(("text", "expected"), [*((text, text) for text in UNCHANGED), *CHANGED.items()])
def test_it_reads_the_same_whole_and_a_character_at_a_time(text, expected):
    assert scanned(text) == expected
    assert scanned(*text) == expected


PIECES = [
    "```",
    "````",
    "~~~",
    "`",
    "chart",
    "sql",
    "\n",
    "\n\n",
    "\r\n",
    " ",
    "    ",
    "> ",
    "- ",
    "1.",
    "{=",
    "{",
    "}",
]
PIECES += [
    "$",
    "$$",
    "\\(",
    "\\)",
    "\\[",
    "\\]",
    "\\",
    '"',
    "a",
    "words and words",
    "5",
    "+",
    "https://",
    "](",
    ")",
    "가",
]


def test_chunks_never_change_the_result():
    for seed in range(3000):
        rng = random.Random(seed)
        text = "".join(rng.choices(PIECES, k=rng.randint(1, 20)))
        cuts = sorted(rng.choices(range(len(text) + 1), k=rng.randint(1, 8)))
        assert scanned(*(text[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True))) == scanned(text), text


@pytest.mark.parametrize("text", ["Hello there", "It is $128 for", "- one item", "{a}", "`x` and"])
def test_ordinary_prose_is_not_held_back(text):
    assert "".join(Scanner(forms.NAMES).feed(text)) == text
